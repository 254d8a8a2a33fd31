"""The stages of a retro: `## Stage: Name (time)`, milestones, and sittings that repeat the same sections."""

import re

from mkdocs_retros.diagnostics import quoted
from mkdocs_retros.model.entries import Stage
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.parse.metadata.dating import date_field
from mkdocs_retros.parse.metadata.identity import MILESTONE, STAGE, looks_like_stage
from mkdocs_retros.parse.reading import Reading
from mkdocs_retros.text.dates import Moment, find_moment
from mkdocs_retros.text.headings import ENTRY_ROLES
from mkdocs_retros.text.strings import has_digit, past
from mkdocs_retros.text.vocabulary import has, tables

# "(2026-03-02T09:15:20Z)", "[2 March 2026]"
BRACKETED = re.compile(r"[(\[（]([^()\[\]（）]{1,80})[)\]）]")
# a time that was meant but cannot be read: "(2026-3)", "(03-02 09:15)"
MEANT_AS_TIME = re.compile(r"\d{4}[-/]\d|\d:\d\d")
TRIM = " —–-:,@"
REVIEW_ROLES = ("win", "friction")


def is_staged(outline: Outline) -> bool:
    """Whether this is an agent's retro, in which stages add up to one account of one issue."""
    marks = tables()["staged"]["marks"]
    return any(STAGE.match(s.title) or any(mark in s.title.lower() for mark in marks) for s in outline.sections)


def stages_of(reading: Reading, top: Section) -> dict[Section, Stage]:
    """The stages under `top`, in the order of the file; none when it is all one sitting."""
    free = [section for section in top.walk() if section is not top and _stands_free(section, reading.heading)]
    stages = [section for section in free if looks_like_stage(section) or _is_unmarked_stage(section, reading.heading)]
    if not stages and len(sittings := list(filter(_is_a_sitting, free))) > 1:
        stages = sittings
    return {section: _stage(reading, section) for section in stages}


def _stands_free(section: Section, title: Section | None) -> bool:
    """Whether it is neither the title nor inside a list of entries."""
    return section is not title and not any(up.role in ENTRY_ROLES for up in section.ancestors() if up is not title)


def _is_a_sitting(section: Section) -> bool:
    """True of "Sprint 4" above its wins. "Lessons learned" and "Patterns" may each have some, in one retro."""
    if section.role is not None or not has_digit(section.title):
        return False
    return any(child.role in REVIEW_ROLES for child in section.children)


def _is_unmarked_stage(section: Section, title: Section | None) -> bool:
    at_top = section.parent is not None and (section.parent is title or section.parent.level == 0)
    if not at_top or section.is_stand_in or section.role in ENTRY_ROLES or len(section.title) > 120:
        return False
    if any(child.title.lower().endswith("session summary") for child in section.children):
        return True
    timed = any(find_moment(found[1]) for found in BRACKETED.finditer(section.title))
    return timed and (section.role is None or has(section.title, "retro_names"))


def _stage(reading: Reading, section: Section) -> Stage:
    title = section.title[past(STAGE, section.title) or past(MILESTONE, section.title) :]
    name, remark, moment = _parts_of(title, section.line, reading)
    line = section.line
    if not moment and (field := date_field([section])):
        moment, line = field
    moment = moment and reading.dating.settled(moment)
    return Stage(
        name=name.strip(TRIM) or "Stage",
        line=section.line,
        remark=remark.strip(TRIM) or None,
        stated_at=moment.checked(line, reading.report) if moment else None,
        possible_days=moment.possible_days if moment else (),
        anchor=section.anchor,
        heading=reading.outline.source[section.line - 1],
    )


def _parts_of(title: str, line: int, reading: Reading) -> tuple[str, str, Moment | None]:
    """What stands before a heading's time, what stands after it, and the time."""
    for found in reversed(list(BRACKETED.finditer(title))):
        moment = find_moment(found[1])
        if not moment and MEANT_AS_TIME.search(found[1]):
            reading.report.add(line, "bad-date", f"{quoted(found[1])} is not a date; write it as 2026-03-02T09:15:20Z")
        elif not moment:
            continue
        return title[: found.start()], title[found.end() :], moment
    moment = find_moment(title)
    return (moment and title.replace(moment.written, "").strip(TRIM)) or title, "", moment
