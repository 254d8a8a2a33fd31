"""The fields of an entry or a section, whether they are words before a colon, bullets, cells or sub-headings."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from markdown_it.token import Token

from mkdocs_retros.parse.markdown.blocks import LISTS, Block, Section
from mkdocs_retros.parse.markdown.prose import Prose, between
from mkdocs_retros.text.fields import leading_field, named_values

# Says whether a reader knows a field's name.
IsKnown = Callable[[str], object]
INLINE = ("paragraph", "heading", "td", "th")


@dataclass(frozen=True)
class Span:
    """A block, or a stretch of the text of a paragraph or a heading."""

    block: Block
    start: int = 0
    end: int | None = None

    @property
    def line(self) -> int:
        """The line on which it begins."""
        return self.block.line + self.block.text.count("\n", 0, self.start)

    @property
    def text(self) -> str:
        """Its plain words."""
        return self.block.text[self.start : self.end].strip()

    @property
    def is_prose(self) -> bool:
        """Whether it has words, and is not code."""
        return bool(self.text) and self.block.kind not in ("fence", "code_block")

    @property
    def tokens(self) -> list[Token]:
        """The words and markup of a stretch of text."""
        lead = self.block.lead
        return between(lead.children or [], self.start, self.end) if lead else []

    def html(self, prose: Prose) -> str:
        """The span for another page."""
        if self.block.kind not in INLINE:
            return prose.html(self.block.start, self.block.end)
        inline = prose.inline(self.tokens).strip()
        return f"<p><strong>{inline}</strong></p>" if self.block.kind == "heading" else f"<p>{inline}</p>"


@dataclass(frozen=True)
class Field:
    """A name and what stands under it. What stands under no name is a field whose name is empty."""

    name: str
    line: int
    spans: list[Span] = field(default_factory=list)

    @property
    def text(self) -> str:
        """Its value, with an empty line between each two blocks."""
        return "\n\n".join(filter(None, (span.text for span in self.spans)))

    @property
    def value(self) -> str:
        """The first line of its value, which is all of a short one such as a date."""
        return self.text.partition("\n")[0]


def fields(blocks: Iterable[Block], is_known: IsKnown | None = None, *, others: bool = True) -> list[Field]:
    """All of these blocks, cut into fields, in order.

    A known name may be a heading or open any clause. `others` count only before a colon at the start of a line.
    """
    return _Cutter(is_known, others).cut(blocks)


def row_fields(names: list[str], row: Block) -> list[Field]:
    """Each cell of a table's row, under the name of its column."""
    return [Field(name, row.line, [Span(cell)]) for name, cell in zip(names, row.children, strict=False)]


def table_fields(table: Block) -> Iterator[Field]:
    """The facts of a table that has one row under its header, or a name and a value in each row."""
    rows = table.rows
    if len(rows) == 2:
        yield from row_fields(rows[0].cells, rows[1])
    for row in rows:
        if len(row.children) == 2:
            yield Field(row.cells[0].rstrip(":： "), row.line, [Span(row.children[1])])


def facts(blocks: Iterable[Block], is_known: IsKnown | None = None) -> Iterator[Field]:
    """The named fields of these blocks, with those of their tables."""
    for found in fields(blocks, is_known):
        if found.name:
            yield found
        for span in found.spans:
            if span.block.kind == "table":
                yield from table_fields(span.block)


class _Cutter:
    """Walks blocks once. Each goes to the field that was last named, while that field's heading or bullet lasts."""

    def __init__(self, is_known: IsKnown | None, others: bool) -> None:
        self._is_known, self._others = is_known, others
        self._found: list[Field] = []
        self._name = ""
        self._heading_names: dict[Section | None, str] = {}

    def cut(self, blocks: Iterable[Block]) -> list[Field]:
        for block in blocks:
            if block.opens:
                self._heading(block, block.opens)
            elif block.kind == "paragraph":
                self._paragraph(block)
            elif block.kind == "blockquote" and self._has_a_name(block):
                self._each([block])
            elif block.kind in LISTS and any(map(self._has_a_name, block.children)):
                self._each(block.children)
            elif block.kind != "hr":
                self._add(Span(block))
        return self._found

    def _heading(self, block: Block, section: Section) -> None:
        """A heading that names no field goes on with that of the heading above it."""
        named = leading_field(block.text)
        name = named.name if named else section.title
        if self._accepts(name) if named else self._is_known and self._is_known(name):
            self._open(name, block.line)
            if named and named.value:
                self._add(Span(block, named.value_start))
        else:
            self._name = self._heading_names.get(section.parent, "")
            self._add(Span(block))
        self._heading_names[section] = self._name

    def _paragraph(self, block: Block) -> None:
        named = named_values(block.text, self._is_known, others=self._others)
        if not named or named[0].start:
            self._add(Span(block, 0, named[0].start if named else None))
        for each in named:
            self._open(each.name, Span(block, each.start).line)
            self._add(Span(block, each.value_start, each.end))

    def _each(self, holders: list[Block]) -> None:
        around = self._name
        for holder in holders:
            self.cut(holder.children)
            self._name = around

    def _has_a_name(self, holder: Block) -> bool:
        named = leading_field(holder.text)
        return bool(named and self._accepts(named.name))

    def _accepts(self, name: str) -> bool:
        return self._others or bool(self._is_known and self._is_known(name))

    def _open(self, name: str, line: int) -> None:
        self._name = name
        self._found.append(Field(name, line))

    def _add(self, span: Span) -> None:
        if not self._found or self._found[-1].name != self._name:
            self._open(self._name, span.line)
        self._found[-1].spans.append(span)
