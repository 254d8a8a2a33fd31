"""Entries: the bullets, rows, sub-headings, bold openings and paragraphs of a section. A reader says what they mean."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from typing import Literal

from markdown_it.token import Token

from mkdocs_retros.parse.markdown.blocks import LISTS, Block, Section, list_items
from mkdocs_retros.parse.markdown.fields import Field, IsKnown, Span, fields, row_fields
from mkdocs_retros.parse.markdown.prose import Prose, between
from mkdocs_retros.parse.markdown.tokens import text_of
from mkdocs_retros.text.strings import flat, past

Form = Literal["bullet", "row", "heading", "bold", "paragraph"]
# a cell that only numbers its row or is left blank: "3", "AI-2", "#4", "—"
ROW_NUMBER = re.compile(r"(?:[A-Za-z]{0,3}-?|#)\d{1,4}(?:[.-]\d{1,3})?\.?|[\W_]*")
# the "- " or "2. " of a list that is typed inside a cell
LIST_MARK = re.compile(r" *(?:[-*+•]|\d{1,2}[.)]) +")
MOST_WORDS_IN_A_CATEGORY = 2


@dataclass(frozen=True, eq=False)
class Entry:
    """A bullet, a row, a sub-heading, a bold opening or a paragraph, with all that belongs to it."""

    form: Form
    section: Section  # a sub-heading's own, or else the one that it stands in
    head: Block  # the item, row, heading or paragraph that takes its anchor
    blocks: tuple[Block, ...]  # its title's block, and then its body; of a row, the one cell that is its title
    row: tuple[Field, ...] = ()  # every cell of a row, under its column's name

    @classmethod
    def of(cls, block: Block, section: Section) -> "Entry":
        """The entry that a list item or any one block is."""
        if block.kind == "list_item":
            return cls("bullet", section, block, tuple(block.children))
        return cls("bold" if opens_in_bold(block) else "paragraph", section, block, (block,))

    @classmethod
    def headed(cls, section: Section, heading: Block) -> "Entry":
        """The entry that a section is, with all below its heading."""
        return cls("heading", section, heading, (heading,)).extended(section.content())

    @property
    def line(self) -> int:
        """The line on which it begins."""
        return self.head.line

    @cached_property
    def lead(self) -> Token | None:
        """Its first run of text, where labels stand."""
        return self.blocks[0].lead if self.blocks else None

    @property
    def title(self) -> str:
        """The words of that run; empty if the entry opens with something else, such as code."""
        return str(self.lead.meta["text"]) if self.lead else ""

    @property
    def tokens(self) -> list[Token]:
        """The words and markup of that run."""
        return (self.lead.children if self.lead else None) or []

    @property
    def body(self) -> tuple[Block, ...]:
        """The blocks after its title."""
        return self.blocks[1:]

    @property
    def checked(self) -> bool | None:
        """Whether its checkbox is ticked; None when it has none."""
        checked: bool | None = self.head.token.meta.get("checked")
        return checked

    @property
    def links_within_page(self) -> bool:
        """Whether it opens as a line of a table of contents does."""
        return any(str(token.attrs.get("href", "")).startswith("#") for token in self.tokens[:1])

    @cached_property
    def children(self) -> list["Entry"]:
        """The bullets in its body."""
        return [Entry.of(item, self.section) for item in list_items(self.body)]

    @property
    def title_cell(self) -> Field:
        """The cell of a row that is its title."""
        return next(cell for cell in self.row if cell.spans[0].block is self.blocks[0])

    @cached_property
    def cells(self) -> list[Field]:
        """The cells of a row that have text, apart from its title and its number."""
        return [c for c in self.row if c.text and c.name != "#" and c.spans[0].block is not self.blocks[0]]

    @cached_property
    def prose(self) -> str:
        """Its text without a row's other cells, with an empty line between each two blocks."""
        return "\n\n".join(filter(None, (block.text for block in self.blocks)))

    @cached_property
    def text(self) -> str:
        """Its prose, and then a row's other cells."""
        return "\n\n".join(filter(None, [self.prose, *self._cell_texts()]))

    def fields(self, is_known: IsKnown | None = None, *, others: bool = True) -> list[Field]:
        """Its cells, and its text cut into fields. A heading is a title and no field."""
        blocks = self.body if self.form == "heading" else self.blocks
        return [*self.cells, *fields(blocks, is_known, others=others)]

    def extended(self, blocks: Iterable[Block]) -> "Entry":
        """The entry with blocks that go on from it."""
        return replace(self, blocks=(*self.blocks, *(block for block in blocks if block.kind != "hr")))

    def titled_by(self, cell: Field) -> "Entry":
        """The row with another of its cells as its title."""
        return replace(self, blocks=(cell.spans[0].block,))

    def without(self, cell: Field) -> "Entry":
        """The row without one of its cells."""
        return replace(self, row=tuple(other for other in self.row if other is not cell))

    def one_line(self, skip: int = 0) -> str:
        """The text without its first `skip` characters, on one line on which a row's cells stay apart."""
        return " · ".join([flat(self.prose[skip:]), *self._cell_texts()])

    def html(self, prose: Prose, skip: int = 0) -> str:
        """The entry for another page, without its first `skip` characters."""
        blocks = self.blocks
        if self.form in ("paragraph", "bold") and self.body:  # its paragraphs make no sense without what parts them
            blocks = (blocks[0], *(one for one in self.section.blocks if self.line < one.line <= blocks[-1].line))
        spans = [Span(block, 0 if index else skip) for index, block in enumerate(blocks)]
        out = [span.html(prose) for span in spans]
        if cells := [escape(cell) for cell in self._cell_texts()]:
            out.append(f'<p class="rt-muted">{" · ".join(cells)}</p>')
        return prose.excerpt("".join(out))

    def _cell_texts(self) -> list[str]:
        return [f"{cell.name}: {flat(cell.text)}" if cell.name else flat(cell.text) for cell in self.cells]


def entries(section: Section, forms: Sequence[Form]) -> list[Entry]:
    """The entries of these forms that stand directly in a section, in order.

    What follows a bold opening is its body, up to the next one. Where "bold" is not asked for, it is a paragraph.
    """
    found: list[Entry] = []
    openings = [n for n, block in enumerate(section.blocks) if "bold" in forms and opens_in_bold(block)]
    for block in section.blocks[: openings[0] if openings else None]:
        found += block_entries(block, section, forms)
    for start, end in zip(openings, [*openings[1:], None], strict=False):
        found.append(Entry.of(section.blocks[start], section).extended(section.blocks[start + 1 : end]))
    if "heading" in forms:
        found += [Entry.headed(child, child.heading) for child in section.children if child.heading]
    return found


def block_entries(block: Block, section: Section, forms: Sequence[Form]) -> list[Entry]:
    """The bullets of a list, the rows of a table, or a paragraph itself. A quoted list is a list."""
    if block.kind in LISTS and "bullet" in forms:
        return [Entry.of(item, section) for item in block.children]
    if block.kind == "table" and "row" in forms:
        return _rows(block, section)
    if block.kind == "paragraph" and "paragraph" in forms:
        return [Entry.of(block, section)]
    if block.kind == "blockquote" and all(child.kind in LISTS for child in block.children):
        return [entry for child in block.children for entry in block_entries(child, section, forms)]
    return []


def _rows(table: Block, section: Section) -> list[Entry]:
    header, *body = table.rows
    names = header.cells
    rows = ((row, row_fields(names, row)) for row in body)
    return [Entry("row", section, row, (title_cell(cells).spans[0].block,), tuple(cells)) for row, cells in rows]


def cell_entries(cell: Field, section: Section) -> list[Entry]:
    """Each item of a list inside a cell, as Confluence exports one; or else the cell whole."""
    block = cell.spans[0].block
    lines: list[list[Token]] = [[]]
    for token in (block.lead.children if block.lead else None) or []:
        if token.type == "hardbreak" or (token.type == "tag" and token.content.startswith("<li")):
            lines.append([])
        elif token.type != "tag":
            lines[-1].append(token)
    items = [line for line in lines if text_of(line).strip()]
    marks = [past(LIST_MARK, text_of(item)) for item in items]
    if not (items and (all(marks) or (block.lead and "<li" in block.lead.content))):
        return [Entry("row", section, block, (block,))]
    paragraphs = (as_paragraph(between(item, mark), block) for item, mark in zip(items, marks, strict=True))
    return [Entry("bullet", section, block, (paragraph,)) for paragraph in paragraphs]


def title_cell(cells: Sequence[Field]) -> Field:
    """The first that holds more than a category, or else the first that holds more than a number."""
    return min(cells, key=lambda cell: (is_row_number(cell), len(cell.text.split()) <= MOST_WORDS_IN_A_CATEGORY))


def is_row_number(cell: Field) -> bool:
    """Whether a cell only numbers its row, or is left blank."""
    return bool(ROW_NUMBER.fullmatch(cell.text))


def opens_in_bold(block: Block) -> bool:
    """Whether a paragraph begins with words in bold, after at most a symbol."""
    return block.kind == "paragraph" and bold_opening(block.lead) is not None


def bold_opening(lead: Token | None) -> str | None:
    """The words in bold with which a run of text begins: "Pin versions." of "✅ **Pin versions.** They drift."."""
    tokens = (lead.children if lead else None) or []
    before = tokens[0].content if tokens and tokens[0].type == "text" else ""
    if 0 < len(before) <= 4 and not before.strip()[:1].isalnum():
        tokens = tokens[1:]
    if not tokens or tokens[0].type != "strong_open":
        return None
    end = next(n for n, token in enumerate(tokens) if token.type == "strong_close" and token.level == tokens[0].level)
    return text_of(tokens[:end])


def in_italics(lead: Token | None) -> bool:
    """Whether all of a run of text is, as the question that a template leaves above its answer is."""
    marks = [token.type for token in (lead.children if lead else None) or []]
    return marks[:1] == ["em_open"] and marks[-1] == "em_close" and marks.count("em_open") == 1


def as_paragraph(tokens: list[Token], within: Block) -> Block:
    """Some of the words of a paragraph or a cell, as a paragraph of their own."""
    inline = Token("inline", "", 0, children=tokens, meta={"text": text_of(tokens).strip()})
    return replace(within, kind="paragraph", children=[replace(within.children[0], token=inline)])
