"""One step, as it describes itself: its title, issues, fields and status."""

import re
from dataclasses import replace
from typing import Literal

from mkdocs_retros.model.entries import Fate, Passage
from mkdocs_retros.model.roadmap import Step
from mkdocs_retros.parse.formats.retro.raw_entry import RawEntry
from mkdocs_retros.parse.formats.retro.statuses import status_in
from mkdocs_retros.parse.formats.roadmap.fields import ISSUE_REMARK, own_issues, read_fields, texts
from mkdocs_retros.parse.formats.roadmap.shape import STEP_NAME, Shape
from mkdocs_retros.parse.formats.roadmap.shapes import STEPS_HEADING
from mkdocs_retros.parse.formats.roadmap.status import (
    ABANDONED,
    ALL_SYMBOLS,
    BOX,
    HELD,
    MARK,
    Said,
    heading_status,
    is_only_a_status,
    marked_status,
    said_status,
    without_icon,
)
from mkdocs_retros.parse.markdown.blocks import Section, walk_blocks
from mkdocs_retros.parse.markdown.prose import text_of
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import Vocabulary, normal

LONGEST_TITLE, LONGEST_READ = 200, 1000
AS_A_STEP: dict[Fate | None, Said] = {"done": "done", "partly": "in-progress", "open": "open", "not-done": "open"}
# what a title is shown without: "(depends on T012)", "(INSERTED)", "(2/2 plans)", "risk:low", " · Depends on: …"
NOT_TITLE = re.compile(
    r"(?i)\((?:depends on [^()]{1,100}|inserted|\d+/\d+ plans?)\)|\b(?:risk|depends):\S+(?: \w+[,\]])*| · \w[\w ]*: .*"
)
# the "[P] [US1] " of a spec-kit task, or the "3. " of a heading
TASK_TAGS = re.compile(r"(?:\[\w{1,6}\] ){1,4}|\d{1,3}[.)] ")
# a "Landed" or "Completed" that says nothing has: "not yet", "—", "2/5", "when CI passes"
NOT_YET = re.compile(
    r"(?i)\W*(?:$|(?:no|not|none|nothing|tbd|n/a|pending|when|once|part\w*)\b|\d+ ?(?:%|/ ?\d+(?![/\d])))"
)


def read_step(shape: Shape, *, icons_are_marks: bool) -> Step:
    """The step, with no dependencies yet."""
    item = shape.item
    first_line, remark = item.opening[:LONGEST_READ].partition("\n")[0], _issue_remark(item)
    fields = tuple(field for part in (item, *shape.details) for field in read_fields(part))
    step = Step(
        id=shape.id or "",
        line=item.line,
        title=_title(shape, first_line),
        name=shape.name,
        group=_group(shape.section),
        issues=own_issues(first_line, remark, fields) or _issues_of_parts(item),
        abandoned=bool(ABANDONED.search(item.text)),
        fields=fields,
    )
    marks = first_line if icons_are_marks else without_icon(first_line)
    said = _own_status(shape, f"{marks} {remark}".strip(), fields)
    if by_section := _section_status(shape, said):
        return with_status(step, by_section, "section")
    return with_status(step, said, "mark") if said else step


def with_status(step: Step, said: Said, source: Literal["mark", "update", "section"]) -> Step:
    """The step as `said`. One that is held is open."""
    if said == "blocked" or said == "deferred":
        return replace(step, status="open", held=said, status_source=source)
    return replace(step, status=said, held=None, status_source=source)


def _issue_remark(item: RawEntry) -> str:
    """The "(#337)" in a step's first line, or at the start of its second."""
    first_line, _, second_line = item.opening[:LONGEST_READ].partition("\n")
    if not second_line and len(item.blocks) > 1:
        second_line = item.blocks[1].text
    found = ISSUE_REMARK.search(first_line) or ISSUE_REMARK.match(second_line)
    return found[0] if found else ""


def _group(section: Section) -> str:
    """The heading above a step, unless it is the title or only says that steps follow."""
    if section.level < 2 or STEPS_HEADING.match(normal(section.title)):
        return ""
    return section.title


def _issues_of_parts(item: RawEntry) -> tuple[str, ...]:
    """A step may be done in parts, each under a heading such as "A1. Registry (#108)"."""
    remarks = (ISSUE_REMARK.search(block.text[:LONGEST_READ]) for block in item.blocks[1:] if block.kind == "heading")
    return tuple(dict.fromkeys(issue for remark in remarks if remark for issue in own_issues("", remark[0], ())))


def _own_status(shape: Shape, marks: str, fields: tuple[Passage, ...]) -> Said | None:
    item = shape.item
    said, ticked = _stated_status(shape, marks, fields), _ticked(item)
    if _is_struck(item) and not ticked:
        return "done" if said == "done" else "dropped"
    if ticked:
        return "dropped" if said == "dropped" else "done"
    if ticked is False:
        return item.holder.meta.get("mark") or said or "open"
    if said is None and (_all_ticked(item) or any(not NOT_YET.match(text) for text in texts(fields, "landed"))):
        return "done"
    return said


def _stated_status(shape: Shape, marks: str, fields: tuple[Passage, ...]) -> Said | None:
    stated = [marked_status(marks)]
    for other in shape.details:
        cells = (Passage(name, value) for name, value in other.cells.items())
        stated.append(marked_status(without_icon(other.opening[:LONGEST_READ])))
        stated += map(said_status, texts(cells, "status"))
    stated += (_field_status(text, shape.item.outline.words) for text in texts(fields, "status")[:1])
    # Where a phase is written in several places, the one that was kept up to date says more than "open".
    return min(filter(None, stated), key=lambda said: said == "open", default=None)


def _field_status(text: str, words: Vocabulary) -> Said | None:
    """The words for an action's status are known in more languages than those for a step's."""
    return said_status(text) or AS_A_STEP.get(status_in(text, words))


def _section_status(shape: Shape, own: Said | None) -> Said | None:
    """What the heading above says, where that adds to what the step says of itself."""
    section = shape.section
    if section.level < 2 or own not in (None, "open"):
        return None
    said = marked_status(section.title) if STEP_NAME.match(section.title) else heading_status(section.title)
    if own is None or said in (*HELD, "dropped"):
        return said
    # An empty box under "In progress" is in progress, but not one under "Phase 2 (in progress)".
    is_started = said == "in-progress" and shape.item.checked is False and is_only_a_status(section.title)
    return said if is_started else None


def _ticked(item: RawEntry) -> bool | None:
    box = BOX.match(item.opening)
    return box[1] != " " if box else item.checked


def _all_ticked(item: RawEntry) -> bool:
    boxes = [block.token.meta["checked"] for block in walk_blocks(item.blocks) if "checked" in block.token.meta]
    return bool(boxes) and all(boxes)


def _is_struck(item: RawEntry) -> bool:
    opening = next((n for n, token in enumerate(item.tokens[:4]) if token.type == "s_open"), None)
    return opening is not None and len(text_of(item.tokens[:opening])) < 12


def _title(shape: Shape, first_line: str) -> str:
    bold = _bold_opening(shape.item)
    title = flat((bold if len(bold) > shape.title_at + 3 else first_line)[shape.title_at :])
    title = NOT_TITLE.sub("", ISSUE_REMARK.sub("", title))
    if (mark := MARK.search(title)) and mark.start() > 3:
        title = title[: mark.start()]
    if tags := TASK_TAGS.match(title):
        title = title[tags.end() :]
    title = flat(title.strip(f" .:—–-{ALL_SYMBOLS}"))
    if len(title) > LONGEST_TITLE:
        return title[:LONGEST_TITLE].rpartition(" ")[0] + "…"
    return title or flat(first_line)


def _bold_opening(item: RawEntry) -> str:
    if not any(token.type == "strong_open" for token in item.tokens[:2]):
        return ""
    closing = next((n for n, token in enumerate(item.tokens) if token.type == "strong_close"), 0)
    return text_of(item.tokens[:closing])
