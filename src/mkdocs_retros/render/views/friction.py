"""A friction item in a list, the themes that it is in, and friction over time."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_retros.insight.comparison import TELLING_SHARE
from mkdocs_retros.insight.ledger import FrictionRecord, Review, is_counted
from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.insight.themes.theme import VERDICTS
from mkdocs_retros.insight.trends import Period, all_time, history
from mkdocs_retros.insight.wording import day, number, shorten
from mkdocs_retros.render.charts import Columns, Series, columns
from mkdocs_retros.render.context import Site, Values
from mkdocs_retros.render.views.common import Badge, Chip, Citation, Link, chip, colour_of, source

EARLIER_SHOWN, LONGEST_NAME, MOST_THEMES = 3, 28, 8
# In a query of the explorer: none, or not stated.
NONE = "-"
CATCHERS = {"self": "self-caught", "tool": "tool-caught", "reviewer": "reviewer-caught", "user": "user-caught"}
WHO_CAUGHT = {
    "self": "The agent itself",
    "tool": "A tool",
    "reviewer": "A reviewer",
    "user": "The user",
    NONE: "Not stated",
}


class RecurringTheme(NamedTuple):
    """A theme that an item is in, and the earlier items like it."""

    theme: Link
    is_suggested: bool  # only its wording says that the item belongs
    before: int
    latest: tuple[Link, ...]
    has_earlier: bool  # than those in `latest`


def theme_link(site: Site, theme: Theme) -> Link:
    """A theme by its name."""
    return Link(theme.name, site.links.theme(theme))


def verdict_badge(theme: Theme) -> Badge:
    """The verdict in a word or two, or that there is none."""
    if theme.verdict:
        return Badge(theme.verdict.kind, VERDICTS[theme.verdict.kind])
    return Badge("undated", "Cannot tell") if theme.firm else Badge("loose", "Loose suggestion")


def recurrences(site: Site, item: FrictionRecord) -> tuple[RecurringTheme, ...]:
    """One for each theme that the item is in."""
    return tuple(_recurrence(site, item, theme) for theme in site.themes.of_item.get(item, ()))


def themes_among(site: Site, items: Sequence[FrictionRecord]) -> list[Values]:
    """The themes that recur in some items, the largest first."""
    counts = Counter(theme for item in reversed(items) for theme in site.themes.of_item.get(item, ()))
    return [
        {"theme": theme_link(site, theme), "count": count, "total": len(theme.items), "badge": verdict_badge(theme)}
        for theme, count in counts.most_common(MOST_THEMES)
        if count > 1
    ]


def _recurrence(site: Site, item: FrictionRecord, theme: Theme) -> RecurringTheme:
    before = at = _first_in(theme, item.review)
    latest: list[Link] = []
    while at and len(latest) < EARLIER_SHOWN:
        at = _first_in(theme, theme.items[at - 1].review)
        latest.append(_cited(site, theme.items[at]))
    link = Link(theme.keywords, site.links.theme(theme), theme.name)
    return RecurringTheme(link, not theme.firm or item in theme.placed, before, tuple(latest), at > 0)


def _first_in(theme: Theme, review: Review) -> int:
    return bisect_left(theme.items, review.order, key=lambda item: item.review.order)


def _cited(site: Site, item: FrictionRecord) -> Link:
    """By its issue or its retro. The retros of one file have one title, so there its day or its heading is used."""
    issue = site.issue_of(item.document)
    name = (issue and number(issue)) or shorten(site.short_name(item.document), LONGEST_NAME)
    if meeting := item.review.meeting:
        name = day(item.date) if item.date else shorten(meeting.name, LONGEST_NAME)
    return Link(name, site.links.entry(item))


class FrictionView(NamedTuple):
    """One item."""

    colour: str
    remark: Badge | None
    labels: tuple[Chip, ...]
    user_side: bool
    caught: str | None
    cost: str | None
    source: Citation
    html: Markup
    recurrences: tuple[RecurringTheme, ...]


def friction_view(
    site: Site, item: FrictionRecord, *, themes: bool = True, remark: Badge | None = None
) -> FrictionView:
    """An item, with the themes that it is in unless the page is that of one."""
    entry = item.entry
    return FrictionView(
        colour=colour_of(site, item),
        remark=remark,
        labels=tuple(chip(site, label, inferred=entry.inferred) for label in entry.labels),
        user_side=not is_counted(entry),
        caught=CATCHERS.get(entry.caught_by or ""),
        cost=entry.cost,
        source=source(site, item),
        html=site.prose(entry.html, item.document),
        recurrences=recurrences(site, item) if themes else (),
    )


def friction_views(site: Site, items: Sequence[FrictionRecord]) -> tuple[FrictionView, ...]:
    """Several items."""
    return tuple(friction_view(site, item) for item in items)


def tells_catchers(site: Site) -> bool:
    """Whether the team says who caught its friction. In a postmortem, "the user" is a customer."""
    told = sum(bool(item.entry.caught_by) and not item.document.incident for item in site.ledger.items)
    return told > 0 and told >= TELLING_SHARE * len(site.ledger.items)


def friction_chart(site: Site, latest: Period, package: str | None = None, label: str | None = None) -> Columns | None:
    """Items per retro up to the latest period: all, or those of a package or a label."""
    whole = all_time(site.ledger).of_package(package) if package else all_time(site.ledger)
    series = Series(label, "plain", site.swatches[label].colour) if label else Series("friction", "plain")

    def measure(period: Period, _: Series) -> tuple[int, str]:
        href = site.links.explore(label=label, package=package, **period.dates)
        return sum(not label or label in item.entry.labels for item in period.items), href

    return columns(history(whole, [one.date for one in whole.reviews], latest), [series], measure, per_retro=True)
