"""A friction item in a list, and friction over time."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from mkdocs_retros.insight.comparison import TELLING_SHARE
from mkdocs_retros.insight.ledger import FrictionRecord, is_counted
from mkdocs_retros.insight.trends import Period, all_time, history
from mkdocs_retros.render.charts import Columns, Series, columns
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
