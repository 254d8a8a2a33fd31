"""The retros that every rate is divided by: a row for each, even where one file holds several."""

from collections.abc import Iterator

from mkdocs_retros.render.context import Site
from mkdocs_retros.render.listing import listing
from mkdocs_retros.render.output import Asset, Page


def pages(site: Site) -> Iterator[Page | Asset]:
    yield from listing(site, "reviewed/", "Retros written up", "reviewed.html", site.ledger.reviews[::-1])
