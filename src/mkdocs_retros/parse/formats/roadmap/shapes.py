"""Finding the steps of a roadmap or plan: headings, numbered bold items, checkboxes, table rows or status lists."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from mkdocs_retros.parse.formats.retro.raw_entry import RawEntry
from mkdocs_retros.parse.formats.retro.tables import rows as table_rows
from mkdocs_retros.parse.formats.roadmap.comments import is_discussion, term_name
from mkdocs_retros.parse.formats.roadmap.fields import read_fields, texts
from mkdocs_retros.parse.formats.roadmap.names import family
from mkdocs_retros.parse.formats.roadmap.shape import STEP_NAME, Shape, named, table_shapes
from mkdocs_retros.parse.formats.roadmap.status import has_sure_mark, heading_status, is_only_a_status
from mkdocs_retros.parse.markdown.blocks import LISTS, Block, Section, list_items, walk_blocks
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.vocabulary import any_of, normal

__all__ = ["STEPS_HEADING", "STEP_NAME", "Shape", "find_shapes"]

# a heading over a numbered list of steps: "Steps", "Implementation steps", "Dependency-ordered PR plan"
STEPS_HEADING = re.compile(
    r"(?i)^(?!next)(?:[\w-]+ ){0,2}(?:steps|pr plan|tasks|work packages|roadmap|milestones|phases|slices)\b(?! to)"
    r"|^(?:implementation|execution|build) order$"
)
# headings that say when, in a roadmap with no marks: "Now", "Next", "Q3 2026", "v2.0"
HORIZON = re.compile(
    rf"(?:{any_of('horizon', 'is')}|future|upcoming|(?:high|medium|low) (?:priority|value)|q[1-4]|h[12]|v\d+)\b"
)
# "V5: Season tickets", "v1.2 — Refunds"
NAMED_VERSION = re.compile(r"(?i)v\d[\d.]{0,8} ?[:—–-] ?\w")
# a heading over a list that is not work: "Known risks", "Open questions", "Requests to other teams"
NOT_WORK = re.compile(r"(?:\w+ )?(?:risks|questions|assumptions|principles|legend|references)$|requests to ")
# "🚀 Wave 1 — ", "Etap 2: "
COUNTED = re.compile(r"\W{0,5}(?P<word>[^\W\d]{2,12}) (?P<number>\d{1,2})(?:$| ?[:：.—–] ?| - | (?=\())")
# "T9: Pay"
NINTH = re.compile(r"\W{0,5}T9\b")
# each number of "2.10a"
DIGITS = re.compile(r"\d+")


def find_shapes(outline: Outline, title: Section | None, *, formal_only: bool) -> list[Shape]:
    """The steps, in the first shape that the document has. With `formal_only`, only those with codes like `IC-05`."""
    sections = [section for section in outline.sections if _may_list_work(section, title)]
    headed = _headed(outline, [section for section in sections if section is not title])
    boxes = list(_checkboxes(outline, sections))
    if formal_only:
        headed, boxes = _without_tail(headed, sections), _without_tail(boxes, sections)
        return [s for s in headed if s.is_formal or s.word == "PR"] or [box for box in boxes if box.is_formal]
    return next(filter(None, _candidates(outline, sections, headed, boxes)), [])


def _without_tail(shapes: list[Shape], sections: list[Section]) -> list[Shape]:
    """After "T9", "T10" is the author's own count and no tool's code. To keep it would count only the last few."""
    if not any(shape.id == "T10" for shape in shapes):
        return shapes
    openings = (text for s in sections for text in (s.title, *(item.text for item in list_items(s.blocks))))
    if not any(map(NINTH.match, openings)):
        return shapes
    return [shape for shape in shapes if family(shape.id or "") != "t"]


def _candidates(
    outline: Outline, sections: list[Section], headed: list[Shape], boxes: list[Shape]
) -> Iterator[list[Shape]]:
    """The steps in each way of writing them, the surest way first."""
    yield _with_bare_phases([shape for shape in headed if not shape.is_minor], headed)
    yield [box for box in boxes if box.id and not (box.word or box.is_minor)]
    yield list(_numbered(outline, sections))
    rows = list(_rows(outline, sections))
    yield _phases(boxes, headed, rows)
    marked_phases = [shape for shape in headed if heading_status(shape.item.opening)]
    if len(marked_phases) < 2 or _of_the_phases(boxes, headed):
        yield _with_bare_phases(_with_marked_items(outline, sections, boxes), headed)
    yield _with_bare_phases(_of_the_phases(rows, headed), headed)
    yield headed or _series(outline, sections)
    yield _listed(outline, [section for section in sections if _says_when(section) or _has_marked_items(section)])
    yield _listed(outline, list(filter(_is_a_topic, sections)))


def _rows(outline: Outline, sections: list[Section]) -> Iterator[Shape]:
    for section in sections:
        for block in section.blocks:
            if block.kind == "table":
                yield from table_shapes(outline, section, block)


def _may_list_work(section: Section, title: Section | None) -> bool:
    if any(is_discussion(up) for up in section.upwards() if up is not title):
        return False
    return section is title or not NOT_WORK.match(normal(section.title))


def _headed(outline: Outline, sections: list[Section]) -> list[Shape]:
    """A bold line that repeats a real heading's "Phase 2" only speaks of it."""
    shapes = [shape for section in sections if (shape := _heading(outline, section))]
    real = {(shape.word, shape.id) for shape in shapes if shape.item.blocks[0].kind == "heading"}
    return [shape for shape in shapes if shape.item.blocks[0].kind == "heading" or (shape.word, shape.id) not in real]


def _heading(outline: Outline, section: Section) -> Shape | None:
    if not (section.heading and section.parent and STEP_NAME.match(section.title)):
        return None
    # A bold line such as "**Goal:**" opens a section of its own, and is still part of the step above it.
    parts = (part for part in section.children if part.is_stand_in or not STEP_NAME.match(part.title))
    inner = (block for part in parts for each in part.walk() for block in (each.heading, *each.blocks) if block)
    shape = named(RawEntry.headed(outline, section.heading, [*section.blocks, *inner]), section.parent)
    return shape if shape.id else None


def _numbered(outline: Outline, sections: list[Section]) -> Iterator[Shape]:
    counts: dict[Section, int] = {}
    for section in sections:
        home = next(filter(_heads_steps, (section, section.parent)), None)
        for block in section.blocks:
            if home and block.kind in LISTS:
                yield from _in_list(outline, section, block, home, counts)


def _heads_steps(section: Section | None) -> bool:
    return bool(section and section.level > 1 and STEPS_HEADING.match(normal(section.title)))


def _in_list(
    outline: Outline, section: Section, block: Block, home: Section, counts: dict[Section, int]
) -> Iterator[Shape]:
    # Where every item is typed "1.", count as a reader would.
    as_typed = len({child.token.info for child in block.children}) == len(block.children)
    for child in block.children:
        shape = named(RawEntry.of(outline, child), section)
        bold = any(token.type == "strong_open" for token in shape.item.tokens[:2])
        if block.kind == "ordered_list" and (bold or normal(home.title) in ("steps", "pr plan")):
            counts[home] = int(child.token.info) if as_typed else counts.get(home, 0) + 1
            yield shape if shape.id else Shape(shape.item, section, str(counts[home]), "Step")
        elif shape.id and not shape.is_minor:
            yield shape


def _checkboxes(outline: Outline, sections: list[Section]) -> Iterator[Shape]:
    for section in sections:
        if any(term_name(up.title) for up in section.upwards() if up.level > 1):
            continue
        for block in walk_blocks(section.blocks):
            if "checked" in block.token.meta and block.text:
                item = RawEntry.of(outline, block)
                item.blocks = [b for b in item.blocks if not any("checked" in c.token.meta for c in b.children)]
                yield named(item, section)


def _with_marked_items(outline: Outline, sections: list[Section], boxes: list[Shape]) -> list[Shape]:
    """What is finished often loses its box, as "✅ Search" beside boxes or a plain item under "Done" has."""
    if not boxes:
        return []
    boxed = {box.section for box in boxes}
    marked = []
    for section in sections:
        is_a_status = section.level > 1 and is_only_a_status(section.title)
        for item in list_items(section.blocks):
            has_boxes = any("checked" in block.token.meta for block in walk_blocks([item]))
            if not has_boxes and (has_sure_mark(item.text) if section in boxed else is_a_status):
                marked.append(Shape(RawEntry.of(outline, item), section))
    return sorted([*boxes, *marked], key=lambda shape: shape.item.line)


def _series(outline: Outline, sections: list[Section]) -> list[Shape]:
    """Headings that count up under one word of any language: "Wave 1", "Wave 2"."""
    series: dict[str, list[Shape]] = {}
    for section in sections:
        found = COUNTED.match(section.title)
        if found and section.heading and section.parent and not outline.words.means(found["word"], "no_step_name"):
            blocks = [section.heading, *section.content()]
            item = RawEntry(outline, section.line, section.heading.token, section.heading.lead, blocks)
            word = found["word"].capitalize()
            series.setdefault(word, []).append(Shape(item, section.parent, found["number"], word, found.end()))
    return max(filter(_counts_up, series.values()), key=len, default=[])


def _counts_up(shapes: list[Shape]) -> bool:
    numbers = [int(shape.id or 0) for shape in shapes]
    return len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _phases(boxes: list[Shape], headed: list[Shape], rows: list[Shape]) -> list[Shape]:
    """Phases that are tracked as such: by a checklist, by a table of progress, or by what each depends on.

    Each may be written in all three places, or, as one that was inserted later often is, in only one.
    """
    checklist, table = ([shape for shape in shapes if shape.is_minor] for shapes in (boxes, rows))
    in_order = sum(bool(texts(read_fields(shape.item), "depends")) for shape in headed)
    if len(checklist) < 2 and len(table) < 2 and in_order < 2:
        return []
    first, *others = filter(None, (checklist, headed, table))
    return _merged(first, chain.from_iterable(others))


def _merged(first: list[Shape], others: Iterable[Shape]) -> list[Shape]:
    """Each of the others is more about a phase of the first list, or a phase that it lacks."""
    phases = [replace(shape, details=[]) for shape in first]
    by_id = {shape.key: shape for shape in phases}
    ids_repeat = len(by_id) < len(phases)
    for shape in others:
        if known := by_id.get(shape.key):
            known.details.append(shape.item)
        elif shape.word == phases[0].word:
            by_id[shape.key] = replace(shape, details=[])
            phases.append(by_id[shape.key])
    if ids_repeat or len(phases) == len(first):
        return phases
    return sorted(phases, key=_by_number)


def _by_number(shape: Shape) -> tuple[list[int], str | None]:
    return [int(number) for number in DIGITS.findall(shape.id or "")], shape.id


def _of_the_phases(rows: list[Shape], headed: list[Shape]) -> list[Shape]:
    """Beside headings such as "Phase 1", a table or list that is under none and names none is of something else."""
    lines = {shape.item.line for shape in headed}
    if len(headed) < 2 or any(row.id or lines.intersection(_heading_lines(row)) for row in rows):
        return rows
    return []


def _with_bare_phases(steps: list[Shape], headed: list[Shape]) -> list[Shape]:
    """A later phase that is not yet broken down is one step, or else the roadmap would seem finished without it."""
    if any(step.is_formal for step in steps):
        return steps
    filled = {line for step in steps for line in _heading_lines(step)}
    begun: set[tuple[Section, str]] = set()
    bare = []
    for phase in (shape for shape in headed if shape.is_minor):
        if phase.item.line in filled:
            begun.add((phase.section, phase.word))
        elif (phase.section, phase.word) in begun:
            bare.append(replace(phase, id=phase.name.lower().replace(" ", "-"), own_name=phase.name))
    return sorted([*steps, *bare], key=lambda shape: shape.item.line)


def _heading_lines(shape: Shape) -> list[int]:
    return [section.line for section in shape.section.upwards()]


def _says_when(section: Section) -> bool:
    return section.level > 1 and bool(heading_status(section.title) or HORIZON.match(normal(section.title)))


def _has_marked_items(section: Section) -> bool:
    """As in a list of "✅ Search" and "🚧 Alerts"."""
    items = list_items(section.blocks)
    return sum(has_sure_mark(item.text) for item in items) > max(len(items) // 2, 1)


def _is_a_topic(section: Section) -> bool:
    return bool(
        section.parent and section.parent.level > 1 and normal(section.parent.title) in ("milestones", "roadmap")
    )


def _listed(outline: Outline, sections: list[Section]) -> list[Shape]:
    """What these sections list. Their sub-headings are items too, or groups of items."""
    chosen, shapes = set(sections), []
    for section in sections:
        own = _items(outline, section, section)
        if _says_when(section):
            for part in section.children:
                if part.heading and not part.is_stand_in and part not in chosen:
                    own += _part(outline, part, part.heading, section)
            own = own or _without_a_list(outline, section, chosen)
        shapes += own
    return sorted(shapes, key=lambda shape: shape.item.line)


def _without_a_list(outline: Outline, section: Section, chosen: set[Section]) -> list[Shape]:
    """A named version is itself a step, and "Now" or "Later" may hold a table of work."""
    if not (section.heading and section.parent) or not chosen.isdisjoint(section.children):
        return []
    if NAMED_VERSION.match(section.title):
        return [Shape(RawEntry.headed(outline, section.heading, section.content()), section.parent)]
    if not outline.words.means(section.title, "horizon"):
        return []
    tables = (block for block in section.blocks if block.kind == "table")
    return [named(item, section) for table in tables for item in table_rows(outline, table)]


def _part(outline: Outline, part: Section, heading: Block, home: Section) -> list[Shape]:
    if NOT_WORK.match(normal(part.title)) or term_name(part.title):
        return []
    if part.opens_with_list and not part.title[:1].isdigit():
        return _items(outline, part, home)
    return [Shape(RawEntry.headed(outline, heading, part.content()), home)]


def _items(outline: Outline, section: Section, home: Section) -> list[Shape]:
    return [Shape(RawEntry.of(outline, item), home) for item in list_items(section.blocks)]
