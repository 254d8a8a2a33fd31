"""A page for each label."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.ledger import FrictionRecord, newest_first, retros_with
from mkdocs_retros.insight.trends import all_time
from mkdocs_retros.render.charts import Columns
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.palette import UNLABELLED, Swatch, labels_of
from mkdocs_retros.render.views.friction import friction_chart, friction_views
from mkdocs_retros.render.views.themes import ThemeShare, themes_among

ITEMS_PER_PAGE = 60
# A label's name must find its page before any issue with those words in its title.
LABEL_BOOST = 1000


@dataclass(frozen=True)
class LabelView:
    """The view of `label.html`."""

    swatch: Swatch
    all_items: int
    retros: int
    all_retros: int
    inferred: int
    chart: Columns | None
    themes: tuple[ThemeShare, ...]


def pages(site: Site) -> Iterator[Page]:
    """Each label's items, newest first."""
    by_label = defaultdict(list)
    for item in site.ledger.items:
        for label in labels_of(item):
            by_label[label].append(item)
    for swatch in site.swatches.values():
        if swatch.id == UNLABELLED:
            continue
        yield from site.list_pages(
            site.links.key("friction", swatch.id),
            swatch.name,
            "label.html",
            friction_views(site, newest_first(by_label[swatch.id])),
            ITEMS_PER_PAGE,
            _view(site, swatch, by_label[swatch.id]),
            # Without its colon, "other" is a stop word and is never indexed.
            search=Searchable(f"{swatch.name}: label", swatch.description, boost=LABEL_BOOST),
        )


def _view(site: Site, swatch: Swatch, items: Sequence[FrictionRecord]) -> LabelView:
    ledger = site.ledger
    return LabelView(
        swatch=swatch,
        all_items=len(ledger.items),
        retros=retros_with(items),
        all_retros=len(ledger.reviews),
        inferred=sum(item.entry.inferred for item in items),
        chart=friction_chart(site, all_time(ledger), label=swatch.id),
        themes=themes_among(site, items),
    )
