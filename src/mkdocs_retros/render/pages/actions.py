"""Every promise and its fate, after their counts and those that most need a decision."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from mkdocs_retros.insight.follow_through import STANDING_NAMES, Promise, Standing, follow_through
from mkdocs_retros.insight.wording import number, shorten
from mkdocs_retros.link.actions.fates import SETTLED
from mkdocs_retros.link.issues.grouping import subject
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.listing import Table, listing
from mkdocs_retros.render.output import Asset, Page
from mkdocs_retros.render.views.actions import ActionView, FateCount, action_view, actions_href, fate_counts
from mkdocs_retros.render.views.common import Link, offered

LIST_ORDER: tuple[Standing, ...] = ("not-done", "promised-again", "partly", "open", "unknown", "done", "dropped")
LONGEST_TITLE = 60
MOST_LEADING = 5
COLUMNS = (("Status", "rt-wide"), ("Action", ""), ("Age", "rt-number"))
OTHER_CHOICES = (
    ("unsettled", "Last said to be unfinished"),
    ("undone", "Not known to be done or dropped"),
    ("overdue", "Past its date"),
    ("again", "Unfinished, and promised more than once"),
)


@dataclass(frozen=True)
class Row:
    """A promise in the list, as it was last made."""

    action: ActionView
    age: int | None  # in days since it was first made, unless it is settled
    issue: Link | None
    retro: Link
    marks: str


@dataclass(frozen=True)
class LeadingActions:
    """The first few promises of one kind, and the way to all of them."""

    shown: tuple[ActionView, ...]
    total: int
    href: str


@dataclass(frozen=True)
class ActionsView:
    """The view of `actions.html`."""

    done: int
    unstated: int
    known: int
    share: int | None  # per cent of the known, when those are enough
    slices: tuple[FateCount, ...]
    overdue: LeadingActions
    again: LeadingActions
    today: str


def pages(site: Site) -> Iterator[Page | Asset]:
    """The list."""
    every = site.derived(follow_through)
    overdue, again = every.overdue(site.today), [promise for promise in every.unsettled if promise.times > 1]
    marked = {"unsettled": set(every.unsettled), "overdue": set(overdue), "again": set(again)}
    rows = [_row(site, one, marked) for one in sorted(every.promises, key=lambda one: LIST_ORDER.index(one.standing))]
    choices = offered((*STANDING_NAMES.items(), *OTHER_CHOICES), (row.marks for row in rows))
    table = Table("action", ("parts/actions.html", "row"), COLUMNS, choices)
    view = ActionsView(
        done=every.counts["done"],
        unstated=every.counts["unknown"],
        known=every.known,
        share=every.share,
        slices=fate_counts(site, every),
        overdue=_leading(site, overdue, "overdue"),
        again=_leading(site, again, "again"),
        today=site.today.isoformat(),
    )
    yield from listing(site, "actions/", "Actions", "actions.html", table, rows, view, nav="Actions" if rows else None)


def _leading(site: Site, promises: Sequence[Promise], mark: str) -> LeadingActions:
    shown = tuple(action_view(site, promise.last) for promise in promises[:MOST_LEADING])
    return LeadingActions(shown, len(promises), actions_href(site, mark))


def _row(site: Site, promise: Promise, marked: dict[str, set[Promise]]) -> Row:
    action, since, is_settled = promise.last, promise.made[0].date, promise.standing in SETTLED
    issue = site.issue_of(action.document)
    marks = [promise.standing, *(mark for mark, promises in marked.items() if promise in promises)]
    return Row(
        action=action_view(site, action),
        age=max((site.today - date.fromisoformat(since)).days, 0) if since and not is_settled else None,
        issue=Link(f"Issue {number(issue)}", site.links.issue(issue)) if issue and issue.number else None,
        retro=Link(shorten(subject(action.document.title), LONGEST_TITLE), site.links.entry(action)),
        marks=" ".join(marks if is_settled else [*marks, "undone"]),
    )
