"""A table that a reader can sort and filter, over as many pages as it needs."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Asset, Page

ROWS_PER_PAGE = 300


def script(name: str, value: object) -> Asset:
    """Data for `retros.js`. It is a script because a page opened from disk may load one, and may not fetch JSON."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return Asset(name, f"retrosData(document.currentScript,{text});\n".encode())


def listing(
    site: Site, key: str, title: str, template: str, entries: Sequence[object], **values: Any
) -> Iterator[Page | Asset]:
    """Each entry is drawn by the macro in `rows.html` that has the template's name."""
    row = site.macro("rows.html", template.removesuffix(".html"))
    rows = [row(entry) for entry in entries]
    everything = f"{key}rows.js" if len(rows) > ROWS_PER_PAGE else None
    if everything:
        yield script(everything, rows)
    yield from site.list_pages(key, title, template, rows, ROWS_PER_PAGE, all_rows=everything, **values)
