"""A table that a reader can sort and filter, over as many pages as it needs."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Asset, Page

ROWS_PER_PAGE = 300


@dataclass(frozen=True)
class Table:
    """What stands around the rows."""

    noun: str
    row: tuple[str, str]  # the template and the macro that draw a row's view
    columns: Sequence[tuple[str, str]]  # a name and a class
    choices: Sequence[tuple[str, str]] = ()  # a mark in a row's `data-show`, and its name
    packages: Sequence[str] = ()


@dataclass(frozen=True)
class Listing:
    """What `parts.listing` needs, beside the `list_page`."""

    table: Table
    all_rows: str | None  # the script with every row, when they do not fit on one page


def script(name: str, value: object) -> Asset:
    """Data for `retros.js`. It is a script because a page opened from disk may load one, and may not fetch JSON."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return Asset(name, f"retrosData(document.currentScript,{text});\n".encode())


def listing(
    site: Site,
    key: str,
    title: str,
    template: str,
    table: Table,
    rows: Sequence[object],
    *views: object,
    nav: str | None = None,
) -> Iterator[Page | Asset]:
    """The pages of a table. Its template calls `parts.listing(list_page, table, all_rows)`."""
    drawn = list(map(site.templates.macro(*table.row), rows))
    all_rows = None
    if len(drawn) > ROWS_PER_PAGE and site.links.addresses.has_data:
        all_rows = f"{key}rows.js"
        yield script(all_rows, drawn)
    yield from site.list_pages(key, title, template, drawn, ROWS_PER_PAGE, Listing(table, all_rows), *views, nav=nav)
