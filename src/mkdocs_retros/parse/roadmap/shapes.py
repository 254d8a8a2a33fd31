"""Finding the steps of a roadmap or plan: headings, numbered bold items, checkboxes, table rows or status lists."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mkdocs_retros.parse.markdown.outline import LISTS, Outline, Section
from mkdocs_retros.parse.retro.entries import RawEntry, rows
from mkdocs_retros.parse.roadmap.comments import is_discussion, term_name
from mkdocs_retros.parse.roadmap.dependencies import NAMED
from mkdocs_retros.parse.roadmap.status import said_status
from mkdocs_retros.parse.vocabulary import normal

# "✅ Step 4: ", "Step 1 ✅ — ", "PR 2 — ", "IC-05 — ", "T001 "
STEP_NAME = re.compile(rf"(?:\[[ xX]\] )?\W{{0,5}}?(?:{NAMED})(?!\w)(?P<after>[^\w(\[`'\"#]{{0,8}})")
# a heading over a numbered list of steps: "Steps", "Implementation steps", "Dependency-ordered PR plan"
STEPS_HEADING = re.compile(
    r"(?i)^(?!next)(?:[\w-]+ ){0,2}(?:steps|pr plan|tasks|work packages|roadmap|milestones|phases)\b(?! to)"
)
# headings that say when, in a roadmap with no marks: "Now", "Next", "Q3 2026", "v2.0"
HORIZON = re.compile(r"(?:now|next|later|future|upcoming|(?:short|near|mid|medium|long) term|q[1-4]|h[12]|v\d+)\b")
# a heading over a list that is not work: "Known risks", "Open questions", "Requests to other teams"
NOT_WORK = re.compile(r"(?:\w+ )?(?:risks|questions|assumptions|principles|legend|references)$|requests to ")
MINOR_WORDS = ("phase", "milestone", "stage")


@dataclass
class Shape:
    """One step as it is written."""

    item: RawEntry
    section: Section  # the one that it stands in
    id: str | None = None
    word: str = ""  # the "Step" of "Step 4"
    title_at: int = 0
    details: RawEntry | None = None  # a later section about the same step


def find_shapes(outline: Outline, title: Section | None, *, formal_only: bool) -> list[Shape]:
    """The steps, in the first shape that the document has. With `formal_only`, only those with codes like `IC-05`."""
    sections = [
        s for s in outline.sections if not any(is_discussion(up) for up in (s, *s.ancestors()) if up is not title)
    ]
    sections = [section for section in sections if section is title or not NOT_WORK.match(normal(section.title))]
    headed = [shape for section in sections if section is not title and (shape := _heading(outline, section))]
    boxes = list(_checkboxes(outline, sections))
    coded_boxes = [box for box in boxes if box.id and not box.word]
    if formal_only:
        return [shape for shape in headed if shape.word in ("", "PR")] or coded_boxes
    finders: list[Callable[[], list[Shape]]] = [
        lambda: [shape for shape in headed if shape.word.lower() not in MINOR_WORDS],
        lambda: coded_boxes,
        lambda: list(_numbered(outline, sections)),
        lambda: _phases(boxes, headed),
        lambda: boxes,
        lambda: list(_table_rows(outline, sections)),
        lambda: headed,
        lambda: list(_by_status(outline, sections)),
    ]
    return next(filter(None, (find() for find in finders)), [])


def _named(item: RawEntry, section: Section, *, needs_separator: bool) -> Shape:
    found = STEP_NAME.match(item.opening)
    if not found or (
        needs_separator and not found["after"].strip() and found.end() < len(item.opening) and found["word"]
    ):
        return Shape(item, section)
    word = "PR" if (found["word"] or "").upper() == "PR" else (found["word"] or "").capitalize()
    if word.endswith("s"):
        return Shape(item, section)  # "Steps 1-3" is about steps, and is not one
    return Shape(item, section, found["number"] or found["code"], word, found.end())


def _heading(outline: Outline, section: Section) -> Shape | None:
    if not (section.heading and section.parent and STEP_NAME.match(section.title)):
        return None
    # A bold line such as "**Goal:**" opens a section of its own, and is still part of the step above it.
    blocks = [section.heading, *section.content()]
    item = RawEntry(outline, section.line, section.heading.token, section.heading.lead, blocks)
    shape = _named(item, section.parent, needs_separator=True)
    return shape if shape.id else None


def _list_items(outline: Outline, section: Section) -> Iterator[RawEntry]:
    return (RawEntry.of(outline, item) for block in section.blocks if block.kind in LISTS for item in block.children)


def _numbered(outline: Outline, sections: list[Section]) -> Iterator[Shape]:
    counts: dict[Section, int] = {}
    for section in sections:
        home = next(
            (s for s in (section, section.parent) if s and s.level > 1 and STEPS_HEADING.match(normal(s.title))), None
        )
        for block in section.blocks if home else ():
            if home is None or block.kind not in LISTS:
                continue
            # Where every item is typed "1.", count as a reader would.
            as_typed = len({child.token.info for child in block.children}) == len(block.children)
            for child in block.children:
                item = RawEntry.of(outline, child)
                shape = _named(item, section, needs_separator=True)
                bold = any(token.type == "strong_open" for token in ((item.lead and item.lead.children) or [])[:2])
                if block.kind == "ordered_list" and (bold or normal(home.title) in ("steps", "pr plan")):
                    counts[home] = int(child.token.info) if as_typed else counts.get(home, 0) + 1
                    yield shape if shape.id else Shape(item, section, str(counts[home]), "Step")
                elif shape.id and shape.word.lower() not in MINOR_WORDS:
                    yield shape


def _checkboxes(outline: Outline, sections: list[Section]) -> Iterator[Shape]:
    for section in sections:
        if any(term_name(up.title) for up in (section, *section.ancestors()) if up.level > 1):
            continue
        for block in (part for top in section.blocks for part in top.walk()):
            if "checked" in block.token.meta and block.text:
                item = RawEntry.of(outline, block)
                item.blocks = [b for b in item.blocks if not any("checked" in c.token.meta for c in b.children)]
                yield _named(item, section, needs_separator=True)


def _phases(boxes: list[Shape], headed: list[Shape]) -> list[Shape]:
    """A checklist of phases, each of which may have a section further down."""
    details = {shape.id: shape.item for shape in headed}
    phases = [box for box in boxes if box.word.lower() in MINOR_WORDS]
    for phase in phases:
        phase.details = details.get(phase.id)
    return phases if len(phases) > 1 else []


def _table_rows(outline: Outline, sections: list[Section]) -> Iterator[Shape]:
    for section in sections:
        for table in (block for block in section.blocks if block.kind == "table"):
            for item in rows(outline, table):
                if any(outline.words.means(name, "status") for name in item.cells):
                    yield _named(item, section, needs_separator=True)


def _by_status(outline: Outline, sections: list[Section]) -> Iterator[Shape]:
    for section in sections:
        if section.level > 1 and (said_status(section.title) or HORIZON.match(normal(section.title))):
            yield from (Shape(item, section) for item in _list_items(outline, section))
