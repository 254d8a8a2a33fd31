"""The retros that every rate is divided by: a row for each, even where one file holds several."""

from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.insight.ledger import Review
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.listing import Table, listing
from mkdocs_retros.render.output import Asset, Page
from mkdocs_retros.render.views.common import Tally, tally

COLUMNS = (("Title", ""), ("Date", ""), ("Wins", "rt-wide rt-number"), ("Friction", ""))
CHOICES = (("undated", "With no date"),)


@dataclass(frozen=True)
class Row:
    """A retro in the list."""

    name: str
    path: str
    date: str | None
    package: str | None
    wins: int | None  # None where no retro has any
    tally: Tally


def pages(site: Site) -> Iterator[Page | Asset]:
    """The list, newest first."""
    reviews = site.ledger.reviews
    has_wins = any(site.ledger.wins_in[review] for review in reviews)
    columns = tuple(column for column in COLUMNS if has_wins or column[0] != "Wins")
    choices = () if all(review.date for review in reviews) else CHOICES
    table = Table("retro", ("rows.html", "review"), columns, choices, tuple(site.links.package_keys))
    rows = [_row(site, review, has_wins=has_wins) for review in reversed(reviews)]
    yield from listing(site, "reviewed/", "Retros written up", "reviewed.html", table, rows)


def _row(site: Site, review: Review, *, has_wins: bool) -> Row:
    document = review.document
    name = review.sitting.name if review.sitting else site.short_name(document)
    hurt = tally(site, site.ledger.items_in[review], site.links.review(review))
    wins = site.ledger.wins_in[review] if has_wins else None
    return Row(name, document.path, review.date, document.package, wins, hurt)
