"""One step, as it describes itself: its title, status, tasks, fields and issues."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from mkdocs_retros.model.entries import Passage
from mkdocs_retros.model.roadmap import Step, Task
from mkdocs_retros.parse.formats.roadmap.marks import (
    LONGEST_READ,
    Marks,
    field_role,
    first_line,
    heads_steps,
    is_backlog,
    remarks,
)
from mkdocs_retros.parse.formats.roadmap.shapes import Finder, StepEntry
from mkdocs_retros.parse.markdown.blocks import Section, walk_blocks
from mkdocs_retros.parse.markdown.entries import Entry, bold_opening
from mkdocs_retros.parse.markdown.prose import Prose
from mkdocs_retros.text.mentions import AND, THROUGH, Mention, mentions
from mkdocs_retros.text.statuses import HELD, Status
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import any_of

LONGEST_TITLE, MOST_WORDS_IN_A_NAME = 200, 3
# what a title is shown without: "(depends on T012)", "(INSERTED)", "(2/2 plans)", "risk:low", " · Depends on: …"
NOT_TITLE = re.compile(
    r"(?i)\((?:depends on [^()]{1,100}|inserted|\d+/\d+ plans?)\)|\b(?:risk|depends):\S+(?: \w+[,\]])*| · \w[\w ]*: .*"
)
# the "[P] [US1] " of a spec-kit task, or the "3. " of a heading
TASK_TAGS = re.compile(r"^(?:(?:\[\w{1,6}\] ){1,4}|\d{1,3}[.)] )")
# a "Landed" or "Completed" that says nothing has: "not yet", "—", "2/5", "when CI passes"
NOT_YET = re.compile(
    r"(?i)\W*(?:$|(?:no|not|none|nothing|tbd|n/a|pending|when|once|part\w*)\b|\d+ ?(?:%|/ ?\d+(?![/\d])))"
)
# "was reverted", "closed as not planned"
ABANDONED = re.compile(r"(?i)\b(?:was|were|been|is|then|and|later|now) reverted\b|[(—] ?reverted\b|\bnot[ _-]planned\b")
# "(#337)", "(#581 → superseded by #591)", "(PAY-12)"
ISSUE_REMARK = re.compile(
    r"\(\[?(?:issues? )?(?:#\d|(?!FR-|NFR-|SC-|WP-|IC-|C-|US-|ADR-|RFC-)[A-Z]{2,10}-\d)[^()]{0,100}\)"
)
# what stands before an issue that is only mentioned: the "from " of "the regression from #10"
MENTIONED = re.compile(rf"(?i)\b(?:{any_of('step_mention', 'is')})\.?:? (?:(?:the|issue|pr) )?$")
# what stands around one within a sentence: the "the " and the " b" of "Undo the #10 bypass"
WORD_BEFORE = re.compile(rf"(?i)\b(?!(?:{any_of('step_mention', 'settles')})s? )[^\W\d]+ $")
WORD_AFTER = re.compile(r"['’]s\b| (?!and #)[a-z]")


def read_step(found: StepEntry, finder: Finder) -> Step:
    """The step, with no id or dependencies yet."""
    entry, marks, around = found.entry, finder.marks, finder.around(found.section)
    parts = (entry, *found.mentions)
    fields = tuple(field for part in parts for field in _fields(part, marks.prose))
    step = Step(
        id="",
        line=entry.line,
        title=_title(entry, found.name.end if found.name else 0, marks),
        group=next((section.title for section in around[:1] if not heads_steps(section)), ""),
        issues=_issues(entry, fields),
        abandoned=bool(ABANDONED.search(entry.text)),
        backlog=any(map(is_backlog, around)),
        tasks=tuple(task for part in parts for task in _tasks(part, bool(found.name), marks)),
        fields=fields,
    )
    own = _own_status(step, parts, marks)
    if by_section := _section_status(found, own, around, marks):
        return with_status(step, by_section, "section")
    return with_status(step, own, "mark") if own else step


def with_status(step: Step, status: Status, source: Literal["mark", "update", "section"]) -> Step:
    """The step with this status. One that is held is open."""
    if status == "blocked" or status == "deferred":
        return replace(step, status="open", held=status, status_source=source)
    return replace(step, status=_unheld(status), held=None, status_source=source)


def texts(fields: Iterable[Passage], role: str) -> list[str]:
    """The text of each field with this role."""
    return [field.text for field in fields if field_role(field.name) == role]


def _unheld(status: Status) -> Literal["done", "in-progress", "open", "dropped"]:
    return status if status == "done" or status == "in-progress" or status == "dropped" else "open"


def _own_status(step: Step, parts: tuple[Entry, ...], marks: Marks) -> Status | None:
    """By its marks, else by a field such as "Landed: in a1b2c3d", else by its tasks."""
    # Where a phase is written in several places, the one that was kept up to date says more than "open".
    stated = min(filter(None, map(marks.of_entry, parts)), key=lambda status: status == "open", default=None)
    if stated == "done" and any(ABANDONED.search(text[:60]) for text in texts(step.fields, "status")):
        return "dropped"
    if stated or any(not NOT_YET.match(text) for text in texts(step.fields, "landed")):
        return stated or "done"
    if any(task.status == "done" for task in step.tasks):
        return "in-progress" if step.tasks_left else "done"
    return None


def _section_status(found: StepEntry, own: Status | None, around: list[Section], marks: Marks) -> Status | None:
    """What the nearest heading that has a status or says when adds to what a step says of itself."""
    above = next((section for section in around if marks.of_section(section) or marks.says_when(section)), None)
    if not above or own not in (None, "open"):
        return None
    status = marks.of_section(above)
    # An empty box under "In progress" is in progress, but not one under "Phase 2 (in progress)".
    is_started = status == "in-progress" and found.has_a_box and marks.says_when(above)
    return status if own is None or status in (*HELD, "dropped") or is_started else None


def _tasks(entry: Entry, is_named: bool, marks: Marks) -> Iterator[Task]:
    """The boxes inside a step. Those inside a box with no name are steps themselves."""
    if entry.checked is not None and not is_named:
        return
    for block in walk_blocks(entry.body):
        task = Entry.of(block, entry.section)
        if "checked" in block.token.meta and task.title:
            yield Task(task.line, _title(task, 0, marks), _unheld(marks.of_entry(task) or "open"))


def _title(entry: Entry, start: int, marks: Marks) -> str:
    bold, line = bold_opening(entry.lead) or "", first_line(entry)
    end = line.find(bold) + len(bold) if bold and bold in line else 0
    title = flat(line[start : end if end > start + 3 else None])
    title = NOT_TITLE.sub("", ISSUE_REMARK.sub("", title))
    title = title[: next((place for place, _ in remarks(title) if place > 3), None)]
    title = flat(TASK_TAGS.sub("", title.rstrip(" (").strip(f" .:—–-·\ufe0f{''.join(marks.icons)}")))
    if len(title) > LONGEST_TITLE:
        return title[:LONGEST_TITLE].rpartition(" ")[0] + "…"
    return title or flat(line)


def _fields(entry: Entry, prose: Prose) -> Iterator[Passage]:
    """A row's cells, lines such as "Target: …", and what first follows a heading such as "Dependencies"."""
    for field in entry.fields(field_role):
        span = next((span for span in field.spans if span.is_prose), None)
        is_a_name = field_role(field.name) or (
            field.name[:1].isupper() and len(field.name.split()) <= MOST_WORDS_IN_A_NAME
        )
        is_the_title = not entry.row and field.line == entry.line and field.name in first_line(entry).split(" · ")[0]
        if span and field.name and (entry.row or is_a_name) and (field_role(field.name) or not is_the_title):
            text = span.text if span.block.items else flat(span.text)
            html = span.html(prose) if span.block.items else prose.inline(span.tokens)
            yield Passage(field.name, text, prose.excerpt(html))


def _issues(entry: Entry, fields: tuple[Passage, ...]) -> tuple[str, ...]:
    """A step's own issues: by a remark such as "(#337)", else by a field, else by its title, else by its parts."""
    line, _, second = entry.title[:LONGEST_READ].partition("\n")
    remark = ISSUE_REMARK.search(line) or ISSUE_REMARK.match(second or (entry.body[0].text if entry.body else ""))
    parts = (ISSUE_REMARK.search(block.text) for block in entry.body if block.kind == "heading")
    found = (
        _own(remark[0] if remark else next(iter(texts(fields, "issue")), ""))
        or [mention for mention in _own(line) if mention.kind == "issue"]
        or [mention for part in parts if part for mention in _own(part[0])]
    )
    return tuple(dict.fromkeys(mention.id for mention in found))


def _own(text: str) -> list[Mention]:
    """The issues in a text that it does not only mention, as it does in "Fix the regression from #10 and #11"."""
    own, is_own, end = [], False, 0
    for mention in mentions(text.partition("→")[0]):
        if not (end and any(joint.fullmatch(text, end, mention.start) for joint in (AND, THROUGH))):
            before = text[max(mention.start - 30, 0) : mention.start]
            is_own = not (
                MENTIONED.search(before) or (WORD_BEFORE.search(before) and WORD_AFTER.match(text, mention.end))
            )
        end = mention.end
        if is_own:
            own.append(mention)
    return own
