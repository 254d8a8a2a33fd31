"""What a friction item cost, inferred from its author's words."""

import re
from dataclasses import replace

from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Cost, Friction

# "no rework", "one retry"
MINOR = re.compile(r"(?i)\b(?:no rework|minor|retry)\b")


def with_costs(document: Document) -> Document:
    """The same document, with the cost of each item that makes it clear."""
    if not document.frictions:
        return document
    return replace(document, frictions=tuple(replace(item, cost=cost_of(item)) for item in document.frictions))


def cost_of(item: Friction) -> Cost | None:
    """None when the words leave it unclear."""
    return "minor" if MINOR.search(item.impact or "") else None
