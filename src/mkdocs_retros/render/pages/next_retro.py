"""One page to bring to the next retro. Every list is cut short, so that it prints on a sheet or two."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from mkdocs_retros.insight.agenda import Agenda, Raised, is_a_meeting
from mkdocs_retros.insight.follow_through import STANDINGS, Promise
from mkdocs_retros.insight.ledger import Review
from mkdocs_retros.insight.wording import count, day, shorten
from mkdocs_retros.link.issues.grouping import subject
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page
from mkdocs_retros.render.views.actions import ActionView, action_view, fates_phrase
from mkdocs_retros.render.views.common import Badge, Link, headings_over

KEY = "next-retro/"
MOST_PROMISES, FEWEST_EARLIER, MOST_LAST = 18, 8, 12
MOST_TWICE, MOST_RAISED, MOST_STOPPED = 5, 5, 4
TO_ANSWER = Badge("open", "To answer")
RETROS_DRAWN = 10
LONGEST_QUOTE, LONGEST_NAME, LONGEST_TOPIC = 130, 70, 100


@dataclass(frozen=True)
class RaisedTheme:
    """A theme, and which of the last retros raised it."""

    name: Link
    suggested: bool
    standing: str
    marks: tuple[bool, ...]
    quote: Link | None  # its latest wording


@dataclass(frozen=True)
class NextRetroView:
    """The view of `next-retro.html`."""

    last: Link
    last_date: str | None
    retros: int
    drawn: int
    record: str  # what became of the promises that have had a retro to be answered in
    promised_in: Link | None
    promised: tuple[ActionView, ...]
    earlier: tuple[ActionView, ...]
    more_promises: int
    twice: tuple[ActionView, ...]
    more_twice: int
    raised: tuple[RaisedTheme, ...]
    more_raised: int
    stopped: tuple[RaisedTheme, ...]
    more_stopped: int


def has_next_retro(site: Site) -> bool:
    """Whether there is anything to start a retro from."""
    agenda = site.derived(Agenda)
    return bool(agenda.last_promises or agenda.earlier_promises or agenda.twice or agenda.still_raised)


def pages(site: Site) -> Iterator[Page]:
    """The page, unless it would be empty. Only a team that meets has it in the navigation."""
    if has_next_retro(site):
        view = _view(site, site.derived(Agenda))
        toc = headings_over(
            ("rt-promised", "What we promised", view.promised or view.earlier),
            ("rt-twice", "Promised more than once", view.twice),
            ("rt-raised", "What we keep raising", view.raised),
            ("rt-stopped", "What has stopped", view.stopped),
        )
        meetings = sum(map(is_a_meeting, site.derived(Agenda).retros))
        nav = "Next retro" if meetings > 1 or 2 * meetings > len(site.ledger.reviews) else None
        yield site.page(KEY, "The next retro", "next-retro.html", view, nav=nav, toc=list(toc))


def _view(site: Site, agenda: Agenda) -> NextRetroView:
    last = agenda.last_promises[:MOST_LAST]
    earlier = agenda.earlier_promises[: max(MOST_PROMISES - len(last), FEWEST_EARLIER)]
    earlier.sort(key=lambda promise: STANDINGS.index(promise.standing))
    return NextRetroView(
        last=_retro(site, agenda.retros[-1]),
        last_date=agenda.retros[-1].date,
        retros=len(agenda.retros),
        drawn=min(len(agenda.retros), RETROS_DRAWN),
        record=_record(agenda),
        promised_in=_retro(site, last[0].last.review) if last else None,
        promised=tuple(_line(site, promise) for promise in last),
        earlier=tuple(_line(site, promise) for promise in earlier),
        more_promises=len(agenda.last_promises) + len(agenda.earlier_promises) - len(last) - len(earlier),
        twice=tuple(_line(site, promise) for promise in agenda.twice[:MOST_TWICE]),
        more_twice=len(agenda.twice[MOST_TWICE:]),
        raised=tuple(_topic(site, agenda, raised) for raised in agenda.still_raised[:MOST_RAISED]),
        more_raised=len(agenda.still_raised[MOST_RAISED:]),
        stopped=tuple(_topic(site, agenda, raised) for raised in agenda.stopped[:MOST_STOPPED]),
        more_stopped=len(agenda.stopped[MOST_STOPPED:]),
    )


def _retro(site: Site, review: Review) -> Link:
    name = review.sitting.name if review.sitting else subject(review.document.title)
    return Link(shorten(name, LONGEST_NAME), site.links.review(review))


def _record(agenda: Agenda) -> str:
    before = agenda.promises.where(lambda action: action.review is not agenda.retros[-1])
    if not any(promise.is_followed_up for promise in before.promises):
        return ""
    return f"Of {count(len(before.promises), 'action')} last promised in the retros before it: {fates_phrase(before)}."


def _line(site: Site, promise: Promise) -> ActionView:
    view = action_view(site, promise.last)
    is_due = promise.standing == "unknown" and promise.last.review is site.derived(Agenda).retros[-1]
    return replace(view, badge=TO_ANSWER) if is_due else view


def _topic(site: Site, agenda: Agenda, raised: Raised) -> RaisedTheme:
    total, quiet, latest = len(agenda.retros), agenda.quiet_for(raised), raised.items[-1]
    standing = f"In {len(raised.places)} of {count(total, 'retro')}"
    if quiet >= len(agenda.lately):
        standing += f", and in none of the {quiet} since {day(latest.date)}"
    quote = Link(shorten(latest.entry.text, LONGEST_QUOTE), site.links.entry(latest))
    says_more = not quote.text.casefold().startswith(raised.theme.name.casefold().rstrip("…."))
    return RaisedTheme(
        name=Link(shorten(raised.theme.name, LONGEST_TOPIC), site.links.theme(raised.theme)),
        suggested=not raised.theme.firm,
        standing=standing,
        marks=tuple(place in raised.places for place in range(max(total - RETROS_DRAWN, 0), total)),
        quote=quote if says_more and quiet < len(agenda.lately) else None,
    )
