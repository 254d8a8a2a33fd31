"""The stages of a retro: `## Stage: Name (time)`, milestones, and sittings that repeat the same sections."""

import re
from dataclasses import dataclass

from mkdocs_retros.diagnostics import quoted
from mkdocs_retros.parse.markdown.outline import KNOWN_LINE, Outline, Section
from mkdocs_retros.parse.metadata.fields import date_field
from mkdocs_retros.parse.text.dates import find_moment
from mkdocs_retros.parse.vocabulary import ENTRY_ROLES, tables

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
    free = [
        section
        for section in outline.sections[1:]
        if section is not title and not any(up.role in ENTRY_ROLES for up in section.ancestors() if up is not title)
    ]
    stages = [section for section in free if looks_like_stage(section) or _is_unmarked_stage(outline, section, title)]
    if not stages:
        sittings = [s for s in free if s.role not in ENTRY_ROLES and any(c.role in REVIEW_ROLES for c in s.children)]
        # "Lessons learned" and "Patterns" may each hold a list of wins, and are still one retro.
        stages = [s for s in sittings if s.role is None and any(char.isdigit() for char in s.title)]
        stages = stages if len(stages) > 1 else []
    return [_read(outline, section) for section in stages]


def _is_unmarked_stage(outline: Outline, section: Section, title: Section | None) -> bool:
    at_top = section.parent is not None and (section.parent is title or section.parent.level == 0)
    if not at_top or section.level >= KNOWN_LINE or section.role in ENTRY_ROLES or len(section.title) > 120:
        return False
    if any(child.title.lower().endswith("session summary") for child in section.children):
        return True
    timed = any(find_moment(found[1]) for found in BRACKETED.finditer(section.title))
    return timed and (section.role is None or outline.words.has(section.title, "retro_names"))


def _read(outline: Outline, section: Section) -> StageHeading:
    prefix = STAGE.match(section.title) or MILESTONE.match(section.title)
    title, line, report = section.title[prefix.end() if prefix else 0 :], section.line, outline.report
    for found in reversed(list(BRACKETED.finditer(title))):
        moment = find_moment(found[1])
        if moment or MEANT_AS_TIME.search(found[1]):
            if not moment:
                report.add(line, "bad-date", f"{quoted(found[1])} is not a date; write it as 2026-03-02T09:15:20Z")
            name, remark = title[: found.start()].strip(TRIM), title[found.end() :].strip(TRIM)
            return StageHeading(
                section, name or "Stage", remark or None, moment.checked(line, report) if moment else None
            )
    if moment := find_moment(title):
        name = title.replace(moment.written, "").strip(TRIM)
        return StageHeading(section, name or title, None, moment.checked(line, report))
    field = date_field(outline, [section])
    return StageHeading(section, title.strip(TRIM) or "Stage", None, field and field[0].checked(field[1], report))
