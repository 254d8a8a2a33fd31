"""A document's rendered text, and what it refers to."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from mkdocs_retros.model.dataclass_tools import Packed
from mkdocs_retros.model.entries import Passage


@dataclass(frozen=True)
class Reference:
    """A mention of something outside the text. `key` is how `html` fields name it."""

    kind: Literal["issue", "key", "link", "code", "image", "wiki", "embed"]  # the last two are Obsidian's
    target: str
    line: int

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.target}"


@dataclass(frozen=True)
class Heading:
    """A line of a table of contents."""

    level: int
    text: str
    anchor: str


class Paragraph(NamedTuple):
    """A heading, paragraph, bullet or row. A tuple, since the cache holds very many."""

    line: int
    text: str
    role: str  # of its section, or "heading"
    anchor: str  # of the nearest heading above it


@dataclass(frozen=True)
class Body:
    """A whole document, rendered."""

    html: Packed[str] = Packed("")  # noqa: RUF009
    title_anchor: str = ""
    headings: tuple[Heading, ...] = ()
    anchors: frozenset[str] = frozenset()
    references: tuple[Reference, ...] = ()
    issue_urls: tuple[tuple[str, str], ...] = ()  # the file's own `[#N]: url` definitions
    # anchor, title and plain text, for search
    sections: Packed[tuple[tuple[str, str, str], ...]] = Packed(())  # noqa: RUF009
    paragraphs: Packed[tuple[Paragraph, ...]] = Packed(())  # noqa: RUF009
    opening: Passage | None = None
    hashes: tuple[str, ...] = ()  # of the commits that it may cite
