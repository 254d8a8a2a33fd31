"""The explorer's page, and the data that its script filters."""

from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.insight.ledger import newest_first
from mkdocs_retros.render.addresses import ROOT
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.exports.friction_csv import CSV_COLUMNS
from mkdocs_retros.render.links import NO_PACKAGE
from mkdocs_retros.render.listing import script
from mkdocs_retros.render.output import Asset, Page, Searchable
from mkdocs_retros.render.palette import Swatch, labels_of
from mkdocs_retros.render.prose import plain_text
from mkdocs_retros.render.views.friction import CATCHERS, WHO_CAUGHT, FrictionView, friction_views

WITHOUT_SCRIPT = 30
# Stands around a code span, so that the script never has to trust HTML.
CODE_MARK = "\x02"

Options = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Explorer:
    """The view of `explore.html`."""

    total: int
    newest: tuple[FrictionView, ...]
    swatches: tuple[Swatch, ...]
    catchers: Options
    sides: tuple[str, ...]
    packages: Options
    themes: Options


def pages(site: Site) -> Iterator[Page | Asset]:
    items, links = newest_first(site.ledger.all_items), site.links
    retros = {review: index for index, review in enumerate(dict.fromkeys(item.review for item in items))}
    documents = [review.document for review in retros]
    data = {
        "columns": CSV_COLUMNS,
        "catchers": CATCHERS,
        "labels": {swatch.id: [swatch.name, swatch.colour] for swatch in site.swatches.values()},
        "themes": {theme.id: [theme.name, links.theme(theme).removeprefix(ROOT)] for theme in site.themes.ranked},
        "retros": [
            [d.path, links.document(d).removeprefix(ROOT), site.short_name(d), d.issue, d.package or NO_PACKAGE]
            for d in documents
        ],
        "items": [
            [
                *(
                    retros[item.review],
                    entry.line,
                    entry.anchor,
                    item.date,
                    item.document.stages[entry.stage].name,
                ),
                *(labels_of(item), entry.inferred, entry.side, entry.caught_by, entry.impact),
                [theme.id for theme in site.themes.of_item.get(item, ())],
                plain_text(entry.html, CODE_MARK),
            ]
            for item in items
            for entry in [item.entry]
        ],
    }
    yield script("explore/items.js", data)
    sides, has_catchers = {item.entry.side for item in items}, any(item.entry.caught_by for item in items)
    view = Explorer(
        total=len(items),
        newest=friction_views(site, items[:WITHOUT_SCRIPT]),
        swatches=tuple(site.swatches.values()),
        catchers=tuple((who, name) for who, name in WHO_CAUGHT.items() if has_catchers or who == "-"),
        sides=tuple(side for side in ("agent", "team", "user") if side in sides),
        packages=tuple(sorted({(d.package or NO_PACKAGE, d.package or "No package") for d in documents})),
        themes=(*((theme.id, theme.name) for theme in site.themes.ranked), ("-", "In no theme")),
    )
    search = Searchable("Explore", "Filter every friction item")
    yield site.page("explore/", "Explore", "explore.html", view, nav="Explore" if items else None, search=search)
