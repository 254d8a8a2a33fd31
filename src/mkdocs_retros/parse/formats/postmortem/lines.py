"""A document as a flat run of lines, each of which knows what it stands in."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from mkdocs_retros.parse.markdown.blocks import LISTS, Block, Section
from mkdocs_retros.text.strings import flat

Form = Literal["heading", "item", "prose", "row", "code"]


@dataclass(frozen=True, eq=False)
class Line:
    """A heading, a table's row, or one line of a paragraph, a list item or a code block."""

    text: str
    number: int
    form: Form
    section: Section
    block: Block  # the heading, row, paragraph or list item that it is a line of
    opens: bool = True  # whether it is that block's first line
    parent: "Line | None" = None  # the list item that it is nested in
    cells: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()  # the header of its table; empty for the header itself


def lines_of(sections: list[Section]) -> list[Line]:
    """The lines of these sections, without those of their sub-sections."""
    found: list[Line] = []
    for section in sections:
        if section.heading:
            found.append(Line(section.title, section.line, "heading", section, section.heading))
        for block in section.blocks:
            found += _lines(block, section, None)
    return found


def _lines(block: Block, section: Section, parent: Line | None) -> Iterator[Line]:
    if block.kind == "table":
        yield from _rows(block, section, parent)
    elif block.kind in LISTS:
        for item in block.children:
            yield from _item(item, section, parent)
    elif block.kind in ("fence", "code_block"):
        first = block.line + (block.kind == "fence")
        yield from _split(block.text, first, "code", section, block, parent)
    elif block.kind in ("paragraph", "html_block", "heading"):
        yield from _split(block.text, block.line, "prose", section, block, parent)
    else:
        for child in block.children:
            yield from _lines(child, section, parent)


def _split(text: str, first: int, form: Form, section: Section, block: Block, parent: Line | None) -> Iterator[Line]:
    for index, line in enumerate(text.split("\n")):
        if line.strip():
            yield Line(flat(line), first + index, form, section, block, not index, parent)


def _item(item: Block, section: Section, parent: Line | None) -> Iterator[Line]:
    rest, own = item.children, []
    if rest and rest[0].kind == "paragraph":
        own = list(_split(rest[0].text, item.line, "item", section, item, parent))
        rest = rest[1:]
    yield from own
    for block in rest:
        yield from _lines(block, section, own[0] if own else parent)


def _rows(table: Block, section: Section, parent: Line | None) -> Iterator[Line]:
    columns: tuple[str, ...] = ()
    for row in table.rows:
        cells = tuple(row.cells)
        yield Line(" | ".join(cells), row.line, "row", section, row, True, parent, cells, columns)
        columns = columns or cells
