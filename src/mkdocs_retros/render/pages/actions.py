"""Follow-ups: open, not stated, then done."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from mkdocs_retros.insight.ledger import Record, newest_first
from mkdocs_retros.insight.wording import number, shorten
from mkdocs_retros.link.titles import subject
from mkdocs_retros.model.entries import Action
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.listing import Table, listing
from mkdocs_retros.render.output import Asset, Page
from mkdocs_retros.render.views.actions import ActionView, action_view
from mkdocs_retros.render.views.common import Link

ORDER = (False, None, True)
MARKS = {True: "done", None: "undone unknown", False: "undone open"}
LONGEST_TITLE = 60
TABLE = Table(
    "action",
    ("parts/actions.html", "row"),
    (("Status", "rt-wide"), ("Action", ""), ("Age", "rt-number")),
    (("open", "Open"), ("unknown", "Not stated"), ("undone", "Open or not stated"), ("done", "Done")),
)


@dataclass(frozen=True)
class Row:
    """An action in the list."""

    action: ActionView
    date: str | None
    age: int | None  # in days, unless it is done
    issue: Link | None
    retro: Link
    marks: str


@dataclass(frozen=True)
class ActionsView:
    """The view of `actions.html`."""

    open: int
    done: int
    unstated: int
    today: str


def in_order(site: Site) -> list[Record[Action]]:
    """As the page has them."""
    return sorted(newest_first(site.ledger.actions), key=lambda action: ORDER.index(action.entry.done))


def pages(site: Site) -> Iterator[Page | Asset]:
    """The list."""
    actions = in_order(site)
    counts = Counter(action.entry.done for action in actions)
    view = ActionsView(counts[False], counts[True], counts[None], site.today.isoformat())
    rows = [_row(site, action) for action in actions]
    yield from listing(site, "actions/", "Actions", "actions.html", TABLE, rows, view, nav="Actions" if rows else None)


def _row(site: Site, action: Record[Action]) -> Row:
    issue, age = site.issue_of(action.document), None
    if action.date and not action.entry.done:
        age = max((site.today - date.fromisoformat(action.date)).days, 0)
    return Row(
        action=action_view(site, action),
        date=action.date,
        age=age,
        issue=Link(f"Issue {number(issue)}", site.links.issue(issue)) if issue and issue.number else None,
        retro=Link(shorten(subject(action.document.title), LONGEST_TITLE), site.links.entry(action)),
        marks=MARKS[action.entry.done],
    )
