"""What was promised: every action with its fate, and the sheet for the next retro."""

from collections.abc import Iterator, Sequence
from datetime import date

from mkdocs_retros.insight.agenda import Agenda, Raised, is_a_meeting
from mkdocs_retros.insight.follow_through import STANDING_NAMES, STANDINGS, Promise, Standing, follow_through
from mkdocs_retros.insight.ledger import Review
from mkdocs_retros.insight.wording import count, day, number, shorten
from mkdocs_retros.link.fates import SETTLED
from mkdocs_retros.link.issues.grouping import subject
from mkdocs_retros.render.context import Site, Table, Values
from mkdocs_retros.render.output import Asset, Page
from mkdocs_retros.render.views.actions import BADGES, BAR_ORDER, ActionView, action_view, actions_href, fates_phrase
from mkdocs_retros.render.views.common import Badge, Link, headings_over

LIST_ORDER: tuple[Standing, ...] = ("not-done", "promised-again", "partly", "open", "unknown", "done", "dropped")
LONGEST_TITLE = 60
MOST_LEADING = 5
COLUMNS = (("Status", "rt-wide"), ("Action", ""), ("Age", "rt-number"))
CHOICES = {
    **{str(standing): name for standing, name in STANDING_NAMES.items()},
    "unsettled": "Last said to be unfinished",
    "undone": "Not known to be done or dropped",
    "overdue": "Past its date",
    "again": "Unfinished, and promised more than once",
}
MOST_PROMISES, FEWEST_EARLIER, MOST_LAST = 18, 8, 12
MOST_TWICE, MOST_RAISED, MOST_STOPPED = 5, 5, 4
TO_ANSWER = Badge("open", "To answer")
RETROS_DRAWN = 10
LONGEST_QUOTE, LONGEST_NAME, LONGEST_TOPIC = 130, 70, 100


def pages(site: Site) -> Iterator[Page | Asset]:
    """Every promise and its fate, after their counts and those that most need a decision."""
    every = site.derived(follow_through)
    overdue, again = every.overdue(site.today), [promise for promise in every.unsettled if promise.times > 1]
    marked = {"unsettled": set(every.unsettled), "overdue": set(overdue), "again": set(again)}
    rows = [_row(site, one, marked) for one in sorted(every.promises, key=lambda one: LIST_ORDER.index(one.standing))]
    table = Table("action", ("parts/actions.html", "row"), COLUMNS, CHOICES)
    values = {
        "done": every.counts["done"],
        "unstated": every.counts["unknown"],
        "known": every.known,
        "share": every.share,
        "slices": [(BADGES[one], every.counts[one], actions_href(site, one)) for one in BAR_ORDER if every.counts[one]],
        "overdue": _leading(site, overdue, "overdue"),
        "again": _leading(site, again, "again"),
        "today": site.today.isoformat(),
    }
    nav = "Actions" if rows else None
    yield from site.table_pages("actions/", "Actions", "actions.html", table, rows, values, nav=nav)


def _leading(site: Site, promises: Sequence[Promise], mark: str) -> Values:
    shown = [action_view(site, promise.last) for promise in promises[:MOST_LEADING]]
    return {"shown": shown, "total": len(promises), "href": actions_href(site, mark)}


def _row(site: Site, promise: Promise, marked: dict[str, set[Promise]]) -> Values:
    """A promise as it was last made. Its age is from when it was first made."""
    action, since, is_settled = promise.last, promise.made[0].date, promise.standing in SETTLED
    issue = site.issue_of(action.document)
    marks = [promise.standing, *(mark for mark, promises in marked.items() if promise in promises)]
    return {
        "action": action_view(site, action),
        "age": max((site.today - date.fromisoformat(since)).days, 0) if since and not is_settled else None,
        "issue": Link(f"Issue {number(issue)}", site.links.issue(issue)) if issue and issue.number else None,
        "retro": Link(shorten(subject(action.document.title), LONGEST_TITLE), site.links.entry(action)),
        "marks": " ".join(marks if is_settled else [*marks, "undone"]),
    }


def next_retro(site: Site) -> Iterator[Page]:
    """One page to bring to the next retro. Every list is cut short, so that it prints on a sheet or two."""
    agenda = site.derived(Agenda)
    if agenda.last_promises or agenda.earlier_promises or agenda.twice or agenda.still_raised:
        view = _sheet(site, agenda)
        toc = headings_over(
            ("rt-promised", "What we promised", view["promised"] or view["earlier"]),
            ("rt-twice", "Promised more than once", view["twice"]),
            ("rt-raised", "What we keep raising", view["raised"]),
            ("rt-stopped", "What has stopped", view["stopped"]),
        )
        meetings = sum(map(is_a_meeting, agenda.retros))
        meets = meetings > 1 or 2 * meetings > len(site.ledger.reviews)
        yield site.page(
            "next-retro/", "The next retro", "next-retro.html", view, nav="Next retro" if meets else None, toc=toc
        )


def _sheet(site: Site, agenda: Agenda) -> Values:
    last = agenda.last_promises[:MOST_LAST]
    earlier = agenda.earlier_promises[: max(MOST_PROMISES - len(last), FEWEST_EARLIER)]
    earlier.sort(key=lambda promise: STANDINGS.index(promise.standing))
    return {
        "last": _retro(site, agenda.retros[-1]),
        "last_date": agenda.retros[-1].date,
        "retros": len(agenda.retros),
        "drawn": min(len(agenda.retros), RETROS_DRAWN),
        "record": _record(agenda),
        "promised_in": _retro(site, last[0].last.review) if last else None,
        "promised": tuple(_line(site, promise) for promise in last),
        "earlier": tuple(_line(site, promise) for promise in earlier),
        "more_promises": len(agenda.last_promises) + len(agenda.earlier_promises) - len(last) - len(earlier),
        "twice": tuple(_line(site, promise) for promise in agenda.twice[:MOST_TWICE]),
        "more_twice": len(agenda.twice[MOST_TWICE:]),
        "raised": tuple(_topic(site, agenda, raised) for raised in agenda.still_raised[:MOST_RAISED]),
        "more_raised": len(agenda.still_raised[MOST_RAISED:]),
        "stopped": tuple(_topic(site, agenda, raised) for raised in agenda.stopped[:MOST_STOPPED]),
        "more_stopped": len(agenda.stopped[MOST_STOPPED:]),
    }


def _retro(site: Site, review: Review) -> Link:
    return Link(shorten(site.name_of(review), LONGEST_NAME), site.links.review(review))


def _record(agenda: Agenda) -> str:
    """What became of the promises that have had a retro to be answered in."""
    before = agenda.promises.where(lambda action: action.review is not agenda.retros[-1])
    if not any(promise.is_followed_up for promise in before.promises):
        return ""
    return f"Of {count(len(before.promises), 'action')} last promised in the retros before it: {fates_phrase(before)}."


def _line(site: Site, promise: Promise) -> ActionView:
    view = action_view(site, promise.last)
    is_due = promise.standing == "unknown" and promise.last.review is site.derived(Agenda).retros[-1]
    return view._replace(badge=TO_ANSWER) if is_due else view


def _topic(site: Site, agenda: Agenda, raised: Raised) -> Values:
    """A theme, which of the last retros raised it, and its latest wording."""
    total, quiet, latest = len(agenda.retros), agenda.quiet_for(raised), raised.items[-1]
    standing = f"In {len(raised.places)} of {count(total, 'retro')}"
    if quiet >= len(agenda.lately):
        standing += f", and in none of the {quiet} since {day(latest.date)}"
    quote = Link(shorten(latest.entry.text, LONGEST_QUOTE), site.links.entry(latest))
    says_more = not quote.text.casefold().startswith(raised.theme.name.casefold().rstrip("…."))
    return {
        "name": Link(shorten(raised.theme.name, LONGEST_TOPIC), site.links.theme(raised.theme)),
        "suggested": not raised.theme.firm,
        "standing": standing,
        "marks": tuple(place in raised.places for place in range(max(total - RETROS_DRAWN, 0), total)),
        "quote": quote if says_more and quiet < len(agenda.lately) else None,
    }
