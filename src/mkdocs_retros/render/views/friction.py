"""A friction item in a list, and the friction's labels over time."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from mkdocs_retros.insight.ledger import FrictionRecord, Review, is_counted
from mkdocs_retros.insight.trends import growth_of_other, trend
from mkdocs_retros.render import charts
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.common import Badge, Chip, Citation, chip, colour_of, source
from mkdocs_retros.render.views.themes import RecurringTheme, recurrences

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


@dataclass(frozen=True)
class FrictionView:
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


@dataclass(frozen=True)
class OtherShare:
    """How many of a period's labelled items are `other`."""

    count: int
    total: int
    start: str
    end: str
    href: str


@dataclass(frozen=True)
class OtherGrowth:
    """The label `other`, earlier and lately."""

    label: Chip
    shares: tuple[OtherShare, ...]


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


def other_growth(site: Site, items: Sequence[FrictionRecord], package: str | None = None) -> OtherGrowth | None:
    """None unless the share of `other` has grown."""
    shares = []
    for share in growth_of_other(items) or ():
        start, end = share.period.start, share.period.end
        href = site.links.explore(label="other", package=package, from_=start, to=end)
        shares.append(OtherShare(share.count, share.total, start, end, href))
    return OtherGrowth(chip(site, "other"), tuple(shares)) if shares else None


def label_trend(
    site: Site,
    reviews: Sequence[Review],
    items: Sequence[FrictionRecord],
    package: str | None = None,
    only: str | None = None,
) -> charts.Columns | None:
    """Friction per retro, stacked by label, or for `only` one label."""
    if not items:
        return None
    measure = charts.by_label(
        lambda period, swatch: site.links.explore(label=swatch.id, package=package, from_=period.start, to=period.end),
        shared=only is None,
    )
    series = [swatch for swatch in site.swatches.values() if only in (None, swatch.id)]
    return charts.columns(trend(reviews, items), series, measure, href=lambda swatch: site.links.label(swatch.id))
