"""One step as it is written."""

import re
from dataclasses import dataclass, field

from mkdocs_retros.parse.formats.retro.raw_entry import RawEntry
from mkdocs_retros.parse.formats.retro.tables import rows
from mkdocs_retros.parse.formats.roadmap.names import (
    FORMAL_CODE,
    LETTER,
    MINOR_WORDS,
    NAMED,
    NUMBER,
    STEP_WORDS,
    family,
    plain,
)
from mkdocs_retros.parse.markdown.blocks import Block, Section
from mkdocs_retros.parse.markdown.outline import Outline

# "✅ Step 4: ", "Step 1 ✅ — ", "PR 2 — ", "IC-05 — ", "T001 ", "[x] S01: "
STEP_NAME = re.compile(rf"(?:\[[ xX]\] )?\W{{0,5}}?{NAMED}(?P<after>[^\w(\[`'\"#]{{0,8}})")
# a column of steps: "Phase"
STEP_COLUMN = re.compile(rf"(?i){STEP_WORDS}")
# what a cell of that column begins with: "2.1. ", "3 — ", or "B" alone
ROW_NUMBER = re.compile(rf"({NUMBER}|(?:{LETTER})(?=[.:)]|$))(?:$|[.:) ][ —–-]{{0,3}})")


@dataclass
class Shape:
    """A heading, a list item or a table row that is a step."""

    item: RawEntry
    section: Section  # the one that it stands in
    id: str | None = None
    word: str = ""  # the "Step" of "Step 4"
    title_at: int = 0
    details: list[RawEntry] = field(default_factory=list)  # other sections and rows about the same step
    own_name: str = ""  # when it is not the word and the id

    @property
    def name(self) -> str:
        """As its author says it."""
        return self.own_name or f"{self.word} {self.id}".strip()

    @property
    def key(self) -> str:
        """Its id, in the one spelling by which ids are compared."""
        return plain(self.id or "")

    @property
    def is_minor(self) -> bool:
        """Whether it is a phase or the like, which may be only a group of steps."""
        return self.word.lower() in MINOR_WORDS or family(self.id or "") == "m"

    @property
    def is_formal(self) -> bool:
        """Whether it has a code that a planning tool gave it."""
        return bool(self.id and FORMAL_CODE.fullmatch(self.id))


def named(item: RawEntry, section: Section) -> Shape:
    """An entry as a step, with the id that it begins with, if any."""
    found = STEP_NAME.match(item.opening)
    if not found or (found["word"] or "").lower().endswith("s"):
        return Shape(item, section)  # "Steps 1-3" is about steps, and is not one
    shape = Shape(item, section, found["number"] or found["code"], _word(found["word"] or ""), found.end())
    if shape.word == "Work package" and found["number"].isdecimal():
        shape = Shape(item, section, f"WP{found['number']:0>2}", "", found.end())  # as the rest of its file calls it
    runs_on = not found["after"].strip() and item.opening[found.end() :][:1] not in ("", "(")
    return Shape(item, section) if runs_on and not shape.is_formal else shape


def table_shapes(outline: Outline, section: Section, table: Block) -> list[Shape]:
    """Each row of a table that has a status for it."""
    header, *body = table.rows
    columns = header.cells
    if not any(outline.words.means(name, "status") for name in columns[1:]):
        return []
    entries = {item.line: item for item in rows(outline, table)}
    shapes = (_row(outline, section, row, columns, entries.get(row.line)) for row in body)
    return [shape for shape in shapes if shape]


def _row(outline: Outline, section: Section, row: Block, columns: list[str], entry: RawEntry | None) -> Shape | None:
    first = row.children[0]
    cells = dict(zip(columns[1:], row.cells[1:], strict=False))
    shape = named(RawEntry(outline, row.line, row.token, first.lead, [first], cells), section)
    if not shape.id and STEP_COLUMN.fullmatch(columns[0]) and (number := ROW_NUMBER.match(first.text)):
        shape = Shape(shape.item, section, number[1], _word(columns[0]), number.end())
    if shape.id and (entry is None or first.text[shape.title_at :].strip()):
        return shape
    if shape.id and entry and entry.lead is not first.lead:
        return Shape(entry, section, shape.id, shape.word)  # its title is in another column
    return named(entry, section) if entry else None


def _word(written: str) -> str:
    return "PR" if written.upper() == "PR" else written.capitalize()
