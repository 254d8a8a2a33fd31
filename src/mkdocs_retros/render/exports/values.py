"""Small values that the exports share."""

from collections.abc import Iterable
from typing import Any

from mkdocs_retros.insight.ledger import Record
from mkdocs_retros.model.entries import Entry
from mkdocs_retros.render.addresses import ROOT


def address(link: str) -> str:
    """A page's address, from the root of the site."""
    return link.removeprefix(ROOT)


def pick(value: object, names: str) -> dict[str, Any]:
    """The attributes whose names are listed, with spaces between them."""
    return {name: getattr(value, name) for name in names.split()}


def places(records: Iterable[Record[Entry]]) -> list[dict[str, Any]]:
    """Where each entry was written."""
    return [{"path": record.document.path, "line": record.entry.line} for record in records]
