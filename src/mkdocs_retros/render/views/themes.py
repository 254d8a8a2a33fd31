"""A theme, as other pages mention it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.ledger import FrictionRecord, Review
from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.insight.themes.theme import VERDICTS
from mkdocs_retros.insight.wording import day, number, shorten
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.common import Badge, Link

EARLIER_SHOWN, LONGEST_NAME, MOST_THEMES = 3, 28, 8


@dataclass(frozen=True)
class RecurringTheme:
    """A theme that an item is in, and the earlier items like it."""

    theme: Link
    is_suggested: bool  # only its wording says that the item belongs
    before: int
    latest: tuple[Link, ...]
    has_earlier: bool  # than those in `latest`


@dataclass(frozen=True)
class ThemeShare:
    """How many of a theme's items are among some others."""

    theme: Link
    count: int
    total: int
    badge: Badge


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


def themes_among(site: Site, items: Sequence[FrictionRecord]) -> tuple[ThemeShare, ...]:
    """The themes that recur in some items, the largest first."""
    counts = Counter(theme for item in reversed(items) for theme in site.themes.of_item.get(item, ()))
    return tuple(
        ThemeShare(theme_link(site, theme), count, len(theme.items), verdict_badge(theme))
        for theme, count in counts.most_common(MOST_THEMES)
        if count > 1
    )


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
    if sitting := item.review.sitting:
        name = day(item.date) if item.date else shorten(sitting.name, LONGEST_NAME)
    return Link(name, site.links.entry(item))
