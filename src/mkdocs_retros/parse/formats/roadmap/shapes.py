"""Finding a roadmap's steps. Each section is read in its own shape: as a step, or as a group of what it lists."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache

from mkdocs_retros.parse.formats.retro.bounds import is_placeholder, says_nothing
from mkdocs_retros.parse.formats.roadmap.dependencies import flowcharts
from mkdocs_retros.parse.formats.roadmap.marks import (
    RELEASE,
    Marks,
    describes_one_thing,
    field_role,
    first_line,
    heading_names,
    heading_phrase,
    heads_steps,
    holds_no_work,
    is_a_field,
    is_commentary,
    is_only_a_status,
    lists_things,
    status_cells,
)
from mkdocs_retros.parse.formats.roadmap.names import Name, name_of, row_name
from mkdocs_retros.parse.markdown.blocks import LISTS, Block, Section, walk_blocks
from mkdocs_retros.parse.markdown.entries import Entry, block_entries, is_row_number
from mkdocs_retros.parse.markdown.fields import fields as named_fields
from mkdocs_retros.text.vocabulary import normal

FEWEST_TOPICS = 3
# the "Phases 1-6" of a line that only sums up other steps
RANGE = re.compile(r"(?i)\bphases (\d+) ?[-–]")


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
    if entry.links_within_page:
        return True
    return is_placeholder(text) or says_nothing(text) or is_only_a_status(text) or is_a_field(text)


class Finder:
    """Finds the steps under the heading `top`.

    A step is named ("Step 4"), marked (a checkbox, "✅"), or `planned`: listed under a status, a time or a release.
    """

    def __init__(self, marks: Marks, top: Section) -> None:
        self.marks, self.top = marks, top
        self._names = heading_names(top)
        self._phase_keys = {name.key for name in self._names.values() if name.is_phase}
        listed = [step for section in top.walk() for step in self._listed(section, planned=False)]
        self._listed_names = {step.name.key: step.has_a_box for step in reversed(listed) if step.name}
        self._phases_are_steps = self._tracks_phases(listed)
        self._section = cache(self._read_section)

    def steps(self) -> list[StepEntry]:
        """The steps that are named, marked or planned, in order, each once."""
        found = self._merged(self._contents(self.top, planned=False))
        if sum(bool(step.name and not step.name.is_phase and step.is_set_out) for step in found) < 2:
            return found
        # Beside "Step 1" and "Step 2", a table of findings or measures is not more work.
        return [step for step in found if step.name or step.has_a_box or self._is_under_a_status(step)]

    def plain_steps(self) -> list[StepEntry]:
        """For a roadmap that has no others: its table of phases, or else its top-level bullets, or else its topics."""
        sections = [section for section in self.top.walk() if not self._is_in_commentary(section)]
        listed = [step for section in sections for step in self._listed(section, planned=True)]
        phases = [step for step in listed if step.entry.form == "row" and step.name]
        bullets = [step for step in listed if step.entry.form == "bullet"]
        leaves = (each for each in sections[1:] if all(child.is_stand_in for child in each.children))
        topics = [step for leaf in leaves if leaf.blocks and not leaf.is_stand_in for step in self._headed(leaf)]
        return self._merged(phases or bullets or (topics if len(topics) >= FEWEST_TOPICS else []))

    def uncounted(self, steps: list[StepEntry]) -> list[Section]:
        """The sections with unticked boxes that belong to no step, or with a plain list where steps are unnamed."""
        entries = [entry for step in steps for entry in (step.entry, *step.mentions)]
        read = set(walk_blocks(block for entry in entries for block in (entry.head, *entry.blocks)))
        homes = {section for step in steps for section in step.section.upwards()}
        are_unnamed = sum(not step.name for step in steps) * 2 > len(steps)
        found = []
        for section in self.top.walk():
            items = [item for item in walk_blocks(section.blocks) if item.kind == "list_item" and item not in read]
            is_unknown = section not in homes and not (section.is_stand_in or self._is_in_commentary(section))
            if any((are_unnamed and is_unknown) or item.token.meta.get("checked") is False for item in items):
                found.append(section)
        return found

    def around(self, section: Section) -> list[Section]:
        """A section and those around it, nearest first, without the roadmap's own."""
        return [each for each in section.upwards() if each.level > self.top.level]

    def _read_section(self, section: Section, planned: bool) -> list[StepEntry]:
        if name := self._names.get(section):
            return self._named_section(section, name)
        if holds_no_work(section):
            return []
        if is_commentary(section):
            found = self._contents(section, planned=False)
            return [step for step in found if step.name or step.has_a_box or self._is_under_a_status(step, section)]
        if self.marks.says_when(section):
            return self._contents(section, planned=True) or (self._described(section) if planned else [])
        if RELEASE.match(section.title):
            return self._contents(section, planned=True) or self._described(section)
        if planned or self.marks.of_section(section):
            is_a_step = describes_one_thing(section)
            return self._contents(section, planned=not is_a_step) or (self._headed(section) if is_a_step else [])
        found = self._contents(section, planned=False)
        return found or (self._contents(section, planned=True) if heads_steps(section) else [])

    def _named_section(self, section: Section, name: Name) -> list[StepEntry]:
        """A step's boxes are its tasks. A phase is only the group of the work in it, if that is named or marked."""
        own = self._headed(section)
        if not name.is_phase:
            return own + [s for child in section.children if child in self._names for s in self._section(child, False)]
        inner = self._contents(section, planned=name.is_priority)
        has_steps = any(step.name and (step.name.is_formal or step.entry.form == "heading") for step in inner)
        has_marks = any((step.name and step.is_set_out) or self.marks.of_entry(step.entry) for step in inner)
        is_a_group = name.is_priority or has_marks or len({step.section for step in inner}) > 1
        return inner if inner and (has_steps or (is_a_group and not self._phases_are_steps)) else own

    def _contents(self, section: Section, planned: bool) -> list[StepEntry]:
        # Where a release has checkboxes, its sub-sections without any are about something else.
        reaches_down = planned and (self.marks.says_when(section) or not _has_boxes(section))
        below = {child: self._section(child, reaches_down) for child in section.children}
        listing = [child for child, steps in below.items() if any(step.entry.form == "bullet" for step in steps)]
        found = self._listed(section, planned)
        for child, steps in below.items():
            is_unread = not steps or (child in self._names and [step.entry.head for step in steps] == [child.heading])
            if is_unread and lists_things(child) and self._is_a_list_of_steps(child, listing):
                found += self._listed(child, planned=True)
            else:
                found += steps
        return found

    def _is_a_list_of_steps(self, section: Section, listing: list[Section]) -> bool:
        """Whether a plain list is work: in a phase that is no more than that, or beside sections that list steps."""
        if name := self._names.get(section):
            is_tracked = self._phases_are_steps or name.key in self._listed_names or flowcharts(self.top.content())
            is_a_list = section.opens_with_list or any(peer in self._names for peer in listing)
            return name.is_phase and is_a_list and not is_tracked
        if not section.parent or section.parent is self.top or section.is_stand_in:
            return False
        # In a phase with checkboxes, a list without any is about something else, such as its files.
        plain = [peer for peer in listing if not (section.parent in self._names and _has_boxes(peer))]
        return len(plain) * 2 >= len(section.parent.children) and not is_commentary(section)

    def _listed(self, section: Section, planned: bool) -> list[StepEntry]:
        found = [step for block in section.blocks for step in listed_steps(block, section, self.marks, planned)]
        if self._names.keys().isdisjoint(section.upwards()):
            return found
        # Inside one phase, a box called "Phase 2" has a numbering of its own.
        return [StepEntry(s.entry) if s.has_a_box and s.name and s.name.key in self._phase_keys else s for s in found]

    def _headed(self, section: Section) -> list[StepEntry]:
        """A section as a step, without the steps under its sub-headings."""
        if not section.heading:
            return []
        parts = (each for child in section.children if child not in self._names for each in child.walk())
        inner = [block for part in parts for block in (part.heading, *part.blocks) if block]
        entry = Entry("heading", section, section.heading, (section.heading,)).extended([*section.blocks, *inner])
        return [StepEntry(entry, self._names.get(section))]

    def _described(self, section: Section) -> list[StepEntry]:
        """A release or a status with a title and prose, but no list, is itself a step: "V5: Season tickets"."""
        has_a_title = " " in section.title and not is_only_a_status(section.title)
        return self._headed(section) if has_a_title and section.blocks and not section.is_stand_in else []

    def _is_under_a_status(self, step: StepEntry, within: Section | None = None) -> bool:
        above = (each for each in self.around(step.section) if each.level > (within.level if within else 0))
        phrases = (heading_phrase(each) for each in above if not each.is_stand_in)
        return any(phrase and phrase.stands_alone for phrase in phrases)

    def _is_in_commentary(self, section: Section) -> bool:
        return any(is_commentary(each) for each in self.around(section))

    def _tracks_phases(self, listed: list[StepEntry]) -> bool:
        """Whether the phases have a checklist, say what they depend on, or have a status in place of checkboxes."""
        phases = {section: name for section, name in self._names.items() if name.is_phase}
        fields = (named_fields(phase.blocks, field_role, others=False) for phase in phases)
        in_order = sum(any(field_role(field.name) == "depends" for field in named) for named in fields)
        if in_order > 1 or sum(self._listed_names.get(name.key, False) for name in phases.values()) > 1:
            return True
        marked = {step.name.key for step in listed if step.name and self.marks.of_entry(step.entry)}
        has_a_status = any(name.key in marked or self.marks.of_section(phase) for phase, name in phases.items())
        return has_a_status and sum(map(_has_boxes, phases)) * 2 < len(phases)

    def _merged(self, found: list[StepEntry]) -> list[StepEntry]:
        """A step that stands in a checklist, under a heading and in a table is one. A phase that is a group is none."""
        headed = {step.name.key for step in found if step.name and step.entry.form == "heading"}
        groups = {name.key for name in self._names.values()} - headed
        set_out = {step.name.key for step in found if step.name and step.is_set_out}
        same: dict[object, list[StepEntry]] = {}
        seen: Counter[object] = Counter()  # a name that comes again in the same form starts a second list
        for step in found:
            if not step.name:
                covered = RANGE.search(first_line(step.entry))
                if not (covered and Name("Phase", covered[1]).key in set_out | groups):
                    same[step.entry] = [step]
            elif step.name.key not in groups or step.has_a_box:
                key, form = step.name.key, step.entry.form
                is_a_mention = key in set_out and not step.is_set_out
                same.setdefault((key, 0 if is_a_mention else seen[key, form]), []).append(step)
                seen[key, form] += not is_a_mention
        return _in_order([self._as_one(steps) for steps in same.values()])

    def _as_one(self, steps: list[StepEntry]) -> StepEntry:
        """It stands under its heading, unless it is a phase whose status is kept in a list or table above that."""
        first, fullest = steps[0], min(steps, key=lambda step: (step.entry.form != "heading", not step.is_set_out))
        main = first if first.name and first.name.is_phase and self.marks.of_entry(first.entry) else fullest
        name = fullest.name and main.name and replace(fullest.name, end=main.name.end)
        return StepEntry(main.entry, name, [step.entry for step in steps if step is not main])


def _has_boxes(section: Section) -> bool:
    return any("checked" in block.token.meta for block in walk_blocks(section.content()))


def _in_order(steps: list[StepEntry]) -> list[StepEntry]:
    """By their lines. A phase that was inserted later, and is missing from the checklist, goes by its number."""
    steps = sorted(steps, key=lambda step: step.entry.line)
    places = [n for n, step in enumerate(steps) if step.name and step.name.word == "Phase"]
    phases = {name.numbers: steps[n] for n in places if (name := steps[n].name)}
    if len(phases) == len(places) and any(step.mentions for step in phases.values()):
        for place, numbers in zip(places, sorted(phases), strict=True):
            steps[place] = phases[numbers]
    return steps
