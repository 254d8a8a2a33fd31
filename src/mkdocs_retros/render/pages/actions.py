"""Every action and its fate, after the share that was followed through and what most needs a decision."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from mkdocs_retros.insight.follow_through import ActionRecord, FollowThrough, follow_through
from mkdocs_retros.insight.ledger import newest_first
from mkdocs_retros.insight.wording import number, shorten
from mkdocs_retros.link.actions.fates import SETTLED
from mkdocs_retros.link.issues.grouping import subject
from mkdocs_retros.model.entries import Fate, Place
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.listing import Table, listing
from mkdocs_retros.render.output import Asset, Page
from mkdocs_retros.render.views.actions import BADGES, ActionView, action_view
from mkdocs_retros.render.views.common import Badge, Link, offered

LIST_ORDER: tuple[Fate | None, ...] = ("not-done", "partly", "open", None, "done", "dropped")
LONGEST_TITLE, LONGEST_LEAD = 60, 160
MOST_LEADING = 5
COLUMNS = (("Status", "rt-wide"), ("Action", ""), ("Age", "rt-number"))
OTHER_CHOICES = (("undone", "Neither done nor dropped"), ("overdue", "Overdue"), ("again", "Promised again"))


@dataclass(frozen=True)
class Row:
    """An action in the list."""

    action: ActionView
    date: str | None
    age: int | None  # in days, unless it is settled
    issue: Link | None
    retro: Link
    marks: str


@dataclass(frozen=True)
class FateCount:
    """The actions of one fate."""

    badge: Badge
    count: int
    href: str


@dataclass(frozen=True)
class LeadingAction:
    """An action above the list, in a line."""

    title: Link
    action: ActionView
    figure: int  # of days overdue, or of times promised


@dataclass(frozen=True)
class LeadingActions:
    """The first few actions of one kind, and the way to all of them."""

    shown: tuple[LeadingAction, ...]
    total: int
    href: str


@dataclass(frozen=True)
class ActionsView:
    """The view of `actions.html`."""

    open: int
    done: int
    unstated: int
    known: int
    share: int | None  # per cent of those whose fate is known
    slices: tuple[FateCount, ...]
    overdue: LeadingActions
    again: LeadingActions
    today: str


def pages(site: Site) -> Iterator[Page | Asset]:
    """The list."""
    promises = site.derived(follow_through)
    overdue, again = promises.overdue(site.today), promises.promised_again()
    flagged = {"overdue": {one.place for one in overdue}, "again": {one.place for one in again}}
    actions = sorted(newest_first(promises.actions), key=lambda action: LIST_ORDER.index(action.entry.status))
    rows = [_row(site, action, flagged) for action in actions]
    choices = (*((_mark(fate), badge.text) for fate, badge in BADGES.items()), *OTHER_CHOICES)
    table = Table("action", ("parts/actions.html", "row"), COLUMNS, offered(choices, (row.marks for row in rows)))
    view = _view(site, promises, overdue, again)
    yield from listing(site, "actions/", "Actions", "actions.html", table, rows, view, nav="Actions" if rows else None)


def _view(site: Site, promises: FollowThrough, overdue: list[ActionRecord], again: list[ActionRecord]) -> ActionsView:
    counts = promises.counts
    return ActionsView(
        open=counts["open"],
        done=counts["done"],
        unstated=counts[None],
        known=promises.known,
        share=round(100 * counts["done"] / promises.known) if promises.known else None,
        slices=tuple(FateCount(BADGES[f], counts[f], _showing(site, _mark(f))) for f in BADGES if counts[f]),
        overdue=_leads(site, overdue, [_days_since(site, action.entry.due) for action in overdue], "overdue"),
        again=_leads(site, again, [len(action.entry.repeats) + 1 for action in again], "again"),
        today=site.today.isoformat(),
    )


def _leads(site: Site, actions: Sequence[ActionRecord], figures: Sequence[int], mark: str) -> LeadingActions:
    shown = (
        LeadingAction(
            Link(shorten(action.entry.title, LONGEST_LEAD), site.links.entry(action)), action_view(site, action), figure
        )
        for action, figure in zip(actions[:MOST_LEADING], figures, strict=False)
    )
    return LeadingActions(tuple(shown), len(actions), _showing(site, mark))


def _showing(site: Site, mark: str) -> str:
    return site.links.filtered("actions/", {"show": mark}) + "#all"


def _mark(fate: Fate | None) -> str:
    return fate or "unknown"


def _days_since(site: Site, day: str | None) -> int:
    return max((site.today - date.fromisoformat(day)).days, 0) if day else 0


def _row(site: Site, action: ActionRecord, flagged: dict[str, set[Place]]) -> Row:
    issue, is_settled = site.issue_of(action.document), action.entry.status in SETTLED
    marks = [_mark(action.entry.status), *(mark for mark, places in flagged.items() if action.place in places)]
    return Row(
        action=action_view(site, action),
        date=action.date,
        age=_days_since(site, action.date) if action.date and not is_settled else None,
        issue=Link(f"Issue {number(issue)}", site.links.issue(issue)) if issue and issue.number else None,
        retro=Link(shorten(subject(action.document.title), LONGEST_TITLE), site.links.entry(action)),
        marks=" ".join(marks if is_settled else [*marks, "undone"]),
    )
