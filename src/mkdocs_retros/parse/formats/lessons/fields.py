"""A lesson cut into its fields, whether they are sub-headings, bullets, or words before a colon."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from mkdocs_retros.parse.markdown.blocks import LISTS, Block, Section
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.parse.markdown.prose import between
from mkdocs_retros.text.vocabulary import Vocabulary

RULE_FIELDS = ("lesson_rule", "lesson_action", "lesson_fix")
TROUBLE, DETAIL, FILING = "lesson_trouble", "lesson_detail", "lesson_filing"
# "Rule: " or "✅ Root cause: ", at the start of a line or of a sentence
FIELD = re.compile(r"(?:^|(?<=[.!?→|] )|(?<=。))[^\w\n]{0,3}([^\W\d][^:：.\n|]{0,30})[:：]\s?", re.MULTILINE)
# where "Root causes & fixes", "Fix (temporary)" and "Pattern: retries" stop naming a field
NAME_END = re.compile(r"[:：(（&/]| and | [—–-] ")
# the "2. " of a sub-heading "2. Pin the version"
LIST_NUMBER = re.compile(r"\d{1,2}[.)] ")
# Drawing each field takes a pass over its paragraph.
MOST_IN_A_PARAGRAPH = 20


@dataclass(frozen=True)
class Piece:
    """A block, or a stretch of a paragraph, and the field that it belongs to."""

    field: str | None
    block: Block
    line: int
    start: int = 0
    end: int | None = None

    @property
    def text(self) -> str:
        """The words, without the field's name."""
        return self.block.text[self.start : self.end].strip()

    @property
    def is_prose(self) -> bool:
        """Whether it has words, and is not code."""
        return bool(self.text) and self.block.kind not in ("fence", "code_block")

    def html(self, outline: Outline) -> str:
        """The piece for another page."""
        if self.block.kind not in ("paragraph", "heading"):
            return outline.prose.html(self.block.start, self.block.end)
        tokens = between(self.block.children[0].token.children or [], self.start, self.start + len(self._untrimmed))
        inline = outline.prose.inline(tokens)
        return f"<p><strong>{inline}</strong></p>" if self.block.kind == "heading" else f"<p>{inline}</p>"

    @property
    def _untrimmed(self) -> str:
        return self.block.text[self.start : self.end].rstrip()


def field_named(name: str, words: Vocabulary) -> str | None:
    """The kind of field that a heading, or the words before a colon, name."""
    first = NAME_END.split(name, maxsplit=1)[0]
    return next((field for field in (*RULE_FIELDS, TROUBLE, DETAIL, FILING) if words.means(first, field)), None)


def opening_field(block: Block, words: Vocabulary) -> str | None:
    """The field with which a paragraph or a bullet begins."""
    found = FIELD.match(block.text) if block.kind in ("paragraph", "list_item") else None
    return field_named(found[1], words) if found else None


def pieces_of_section(section: Section, words: Vocabulary, field: str | None = None) -> Iterator[Piece]:
    """All below a heading. A sub-heading that names no field goes on with that of the heading above it."""
    yield from pieces(section.blocks, words, field)
    for child in section.children:
        own = field_named(child.title, words)
        if child.heading and (own is None or NAME_END.search(child.title.rstrip(":："))):
            number = LIST_NUMBER.match(child.heading.text)
            yield Piece(own or field or DETAIL, child.heading, child.line, number.end() if number else 0)
        yield from pieces_of_section(child, words, own or field or DETAIL)


def pieces(blocks: Iterable[Block], words: Vocabulary, field: str | None = None) -> Iterator[Piece]:
    """These blocks, each in the field that was last named."""
    for block in blocks:
        if block.kind in LISTS and any(opening_field(item, words) for item in block.children):
            for item in block.children:
                yield from pieces(item.children, words, field)
        elif block.kind == "paragraph":
            for piece in _stretches(block, words, field):
                field = piece.field
                yield piece
        elif block.kind != "hr":
            yield Piece(field, block, block.line)


def _stretches(block: Block, words: Vocabulary, field: str | None) -> Iterator[Piece]:
    start, line = 0, block.line
    names = ((found, named) for found in FIELD.finditer(block.text) if (named := field_named(found[1], words)))
    for found, named in islice(names, MOST_IN_A_PARAGRAPH):
        if found.start() > start:
            yield Piece(field, block, line, start, found.start())
        line = block.line + block.text.count("\n", 0, found.end(1))
        field, start = named, found.end()
    yield Piece(field, block, line, start)
