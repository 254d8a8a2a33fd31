"""The explorer's page, and the data that its script filters."""

import re
from collections.abc import Iterator
from html import unescape

from mkdocs_retros.insight.ledger import newest_first
from mkdocs_retros.render.addresses import ROOT
from mkdocs_retros.render.context import TAG, Site
from mkdocs_retros.render.exports.friction_csv import CSV_COLUMNS
from mkdocs_retros.render.links import NO_PACKAGE
from mkdocs_retros.render.listing import script
from mkdocs_retros.render.output import Asset, Page, Searchable
from mkdocs_retros.render.palette import labels_of
from mkdocs_retros.render.templating import CATCHERS

WITHOUT_SCRIPT = 30
# "<code>" and "</code>", which the script finds again as U+0002 and so never has to trust HTML
CODE_TAG = re.compile(r"</?code>")
# "</p>", "<li>" or "<br>": where words must not run together
BLOCK_TAG = re.compile(r"</?(?:p|li|br|td|th|pre|div)\b[^>]*>")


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
                " ".join(unescape(TAG.sub("", BLOCK_TAG.sub(" ", CODE_TAG.sub("\x02", entry.html)))).split()),
            ]
            for item in items
            for entry in [item.entry]
        ],
    }
    yield script("explore/items.js", data)
    yield site.page(
        "explore/",
        "Explore",
        "explore.html",
        nav="Explore" if items else None,
        search=Searchable("Explore", "Filter every friction item"),
        total=len(items),
        newest=items[:WITHOUT_SCRIPT],
        packages=sorted({(d.package or NO_PACKAGE, d.package or "No package") for d in documents}),
        themes=[*((theme.id, theme.name) for theme in site.themes.ranked), ("-", "In no theme")],
        sides={item.entry.side for item in items},
        has_catchers=any(item.entry.caught_by for item in items),
    )
