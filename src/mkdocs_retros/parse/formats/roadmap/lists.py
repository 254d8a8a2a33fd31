"""The steps in one list or table. Where it is `planned`, as under "Next", they need no mark."""

from dataclasses import dataclass, field, replace

from mkdocs_retros.parse.formats.retro.blanks import is_placeholder, says_nothing
from mkdocs_retros.parse.formats.roadmap.marks import Marks, is_only_a_status, status_cells
from mkdocs_retros.parse.formats.roadmap.names import Name, name_of, row_name
from mkdocs_retros.parse.formats.roadmap.sections import heads_steps, is_a_field
from mkdocs_retros.parse.markdown.blocks import LISTS, Block, Section
from mkdocs_retros.parse.markdown.entries import Entry, block_entries, is_row_number
from mkdocs_retros.text.vocabulary import normal


@dataclass
class StepEntry:
    """An entry that is a step."""

    entry: Entry
    name: Name | None = None
    mentions: list[Entry] = field(default_factory=list)  # the other entries about the same step

    @property
    def section(self) -> Section:
        """The section that it stands in."""
        own = self.entry.section
        return (own.parent or own) if self.entry.form == "heading" else own

    @property
    def has_a_box(self) -> bool:
        """Whether it is a checkbox."""
        return self.entry.checked is not None

    @property
    def is_set_out(self) -> bool:
        """Whether it is a heading, a checkbox or a numbered item, and not a line of an overview."""
        return self.entry.form == "heading" or self.has_a_box or bool(self.entry.head.token.info)


def listed_steps(block: Block, section: Section, marks: Marks, planned: bool) -> list[StepEntry]:
    """The steps of a list or a table, or of those inside a quotation or a box."""
    if block.kind == "table":
        return _rows(block_entries(block, section, ["row"]), marks, planned)
    if block.kind not in LISTS:
        return [step for child in block.children for step in listed_steps(child, section, marks, planned=False)]
    entries = block_entries(block, section, ["bullet"])
    return (block.kind == "ordered_list" and _numbered(entries, section)) or _bullets(entries, marks, planned)


def _numbered(entries: list[Entry], section: Section) -> list[StepEntry]:
    """A numbered list under "Steps", or one of bold items under a like heading, has its numbers as ids."""
    home = next(filter(heads_steps, section.upwards()[:2]), None)
    is_bold = any(token.type == "strong_open" for token in entries[0].tokens[:3])
    if not home or not (is_bold or normal(home.title) in ("steps", "pr plan")):
        return []
    typed = [entry.head.token.info for entry in entries]
    if len(set(typed)) < len(typed):  # where every item is typed "1.", count as a reader would
        typed = [str(number) for number in range(1, len(typed) + 1)]
    return [
        StepEntry(entry, name_of(entry.title) or Name("Step", id)) for entry, id in zip(entries, typed, strict=True)
    ]


def _bullets(entries: list[Entry], marks: Marks, planned: bool) -> list[StepEntry]:
    """Every checkbox, and every bullet of a planned or mostly marked list. One above marked bullets is their group."""
    statuses = {entry: status for entry in entries if (status := marks.of_entry(entry))}
    has_boxes = any(entry.checked is not None for entry in entries)
    if not (planned or has_boxes) and set(statuses.values()) == {"dropped"}:
        return []  # crosses alone list what is forbidden or missing
    planned = planned or (not has_boxes and len(statuses) > max(len(entries) // 2, 1))
    found = []
    for entry in entries:
        step = StepEntry(entry, name_of(entry.title, listed=True))
        inner = [] if step.name else _bullets(entry.children, marks, planned=False)
        is_marked = entry in statuses and (step.name or has_boxes or entry.title[:1] in marks.icons)
        if step.has_a_box and entry.title:
            found += [step, *(child for child in inner if child.has_a_box)]
        elif inner and entry not in statuses:
            found += inner
        elif (planned or is_marked or (step.name and heads_steps(entry.section))) and not _is_blank(entry, marks):
            found.append(step)
    return found


def _rows(rows: list[Entry], marks: Marks, planned: bool) -> list[StepEntry]:
    if not planned and sum(bool(status_cells(row)) for row in rows) * 2 <= len(rows):
        return []
    steps = [_row(row) for row in rows]
    names = [step.name.key for step in steps if step.name]
    if len(set(names)) < len(names):  # the first column only says to which phase each row belongs
        steps = [StepEntry(step.entry) for step in steps]
    return [step for step in steps if not _is_blank(step.entry, marks)]


def _row(row: Entry) -> StepEntry:
    """Its title is in the first cell that holds more than a name, a number or a status."""
    first, statuses = row.row[0], status_cells(row)
    cells = [cell for cell in row.row if not (is_row_number(cell) or cell in statuses)] or [first]
    name = row_name(first.text, first.name, cells[0].name)
    if name and not first.text[name.end :].strip():
        cells, name = [cell for cell in cells if cell is not first] or [first], replace(name, end=0)
    return StepEntry(row.titled_by(cells[0]), name)


def _is_blank(entry: Entry, marks: Marks) -> bool:
    """True of "None yet", of a field, of a line of a legend, and of a link in a table of contents."""
    text = entry.title
    if any(str(token.attrs.get("href", "")).startswith("#") for token in entry.tokens[:1]):
        return True
    return is_placeholder(text) or says_nothing(text) or is_only_a_status(text) or is_a_field(text)
