"""The stages of a retro: `## Stage: Name (time)`, milestones, and sittings that repeat the same sections."""

import re
from dataclasses import dataclass

from mkdocs_retros.diagnostics import quoted
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.parse.metadata.fields import date_field
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.strings import has_digit, past
from mkdocs_retros.text.vocabulary import ENTRY_ROLES, tables

# "Stage: ", "Stage 2 — ", "✅ stage - "
STAGE = re.compile(r"(?i)\W{0,4}stage(?: \d{1,2})? ?(?:[:：]|[—–-] ) ?")
# "Milestone: v1.0 — MVP"
MILESTONE = re.compile(r"(?i)\W{0,4}milestone ?[:：] ?")
# "(2026-03-02T09:15:20Z)", "[2 March 2026]"
BRACKETED = re.compile(r"[(\[（]([^()\[\]（）]{1,80})[)\]）]")
# a time that was meant but cannot be read: "(2026-3)", "(03-02 09:15)"
MEANT_AS_TIME = re.compile(r"\d{4}[-/]\d|\d:\d\d")
TRIM = " —–-:,@"
REVIEW_ROLES = ("win", "friction")


@dataclass(frozen=True)
class StageHeading:
    """The heading of a stage, in its parts."""

    section: Section
    name: str
    remark: str | None
    stated_at: str | None


def is_staged(outline: Outline) -> bool:
    """Whether this is an agent's retro, in which stages add up to one account of one issue."""
    marks = tables()["staged"]["marks"]
    return any(STAGE.match(s.title) or any(mark in s.title.lower() for mark in marks) for s in outline.sections)


def looks_like_stage(section: Section) -> bool:
    """Whether a heading calls itself a stage or a milestone."""
    return bool(STAGE.match(section.title) or MILESTONE.match(section.title))


def stage_headings(outline: Outline, title: Section | None) -> list[StageHeading]:
    """The stages in the order of the file; none when the whole file is one sitting."""
    free = [section for section in outline.sections[1:] if _stands_free(section, title)]
    stages = [section for section in free if looks_like_stage(section) or _is_unmarked_stage(outline, section, title)]
    if not stages and len(sittings := list(filter(_is_a_sitting, free))) > 1:
        stages = sittings
    return [_read(outline, section) for section in stages]


def _stands_free(section: Section, title: Section | None) -> bool:
    """Whether it is neither the title nor inside a list of entries."""
    return section is not title and not any(up.role in ENTRY_ROLES for up in section.ancestors() if up is not title)


def _is_a_sitting(section: Section) -> bool:
    """True of "Sprint 4" above its wins. "Lessons learned" and "Patterns" may each have some, in one retro."""
    if section.role is not None or not has_digit(section.title):
        return False
    return any(child.role in REVIEW_ROLES for child in section.children)


def _is_unmarked_stage(outline: Outline, section: Section, title: Section | None) -> bool:
    at_top = section.parent is not None and (section.parent is title or section.parent.level == 0)
    if not at_top or section.is_stand_in or section.role in ENTRY_ROLES or len(section.title) > 120:
        return False
    if any(child.title.lower().endswith("session summary") for child in section.children):
        return True
    timed = any(find_moment(found[1]) for found in BRACKETED.finditer(section.title))
    return timed and (section.role is None or outline.words.has(section.title, "retro_names"))


def _read(outline: Outline, section: Section) -> StageHeading:
    start = past(STAGE, section.title) or past(MILESTONE, section.title)
    title, line, report = section.title[start:], section.line, outline.report
    for found in reversed(list(BRACKETED.finditer(title))):
        name, remark = title[: found.start()].strip(TRIM) or "Stage", title[found.end() :].strip(TRIM) or None
        if moment := find_moment(found[1]):
            return StageHeading(section, name, remark, moment.checked(line, report))
        if MEANT_AS_TIME.search(found[1]):
            report.add(line, "bad-date", f"{quoted(found[1])} is not a date; write it as 2026-03-02T09:15:20Z")
            return StageHeading(section, name, remark, None)
    if moment := find_moment(title):
        name = title.replace(moment.written, "").strip(TRIM)
        return StageHeading(section, name or title, None, moment.checked(line, report))
    field = date_field(outline, [section])
    return StageHeading(section, title.strip(TRIM) or "Stage", None, field and field[0].checked(field[1], report))
