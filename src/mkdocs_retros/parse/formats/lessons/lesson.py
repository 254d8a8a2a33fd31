"""One entry of a lesson file."""

from dataclasses import dataclass

from markdown_it.token import Token

from mkdocs_retros.parse.formats.lessons.fields import (
    RULE_FIELDS,
    TROUBLE,
    Piece,
)
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.text.dates import Moment


@dataclass(frozen=True)
class Lesson:
    """One entry of a lesson file, before it is split into what hurt and its rule."""

    line: int
    holder: Token  # the tag that takes its anchor
    pieces: tuple[Piece, ...]
    section: Section  # its own, or the one in which it is listed
    date: Moment | None = None
    role: str = "friction"
    titled: bool = False  # the section is its own

    @property
    def has_fields(self) -> bool:
        """Whether it names what went wrong or its rule, as no topic of a course does."""
        return any(piece.field in (*RULE_FIELDS, TROUBLE) for piece in self.pieces)
