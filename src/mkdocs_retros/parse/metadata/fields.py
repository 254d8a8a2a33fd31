"""Dates that a document states in a field, such as "**Date:** 2026-01-11"."""

import re
from collections.abc import Iterator

from mkdocs_retros.parse.markdown.blocks import Block, Section
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.dates import Moment, find_moment

# "Date: 2026-07-11" at the start of a line, or after a bar as in "Branch: x | Date: 2026-07-11"
FIELD = re.compile(r"(?:^|[|·•] ?)\W{0,3}(\w[\w ]{0,28}?) ?[:：] ?([^|·•\n]{1,80})", re.MULTILINE)
# what is left of "Monday, 2 March 2026" without its date
AROUND_A_DATE = re.compile(r"(?i)\W*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\W*)?")
# the break in "2026-03-02 to 2026-03-13" or "March 2, 2026 – March 13, 2026"
RANGE_BREAK = re.compile(r" (?:to|through|until|al?|até|bis|au|-) |[–—→~〜～]")
# "March 2–13, 2026"
DAYS_OF_A_MONTH = re.compile(r"\b(?P<month>[^\W\d]{3,10})\.? \d\d? ?[-–—] ?(?P<last>\d\d?),? (?P<year>\d{4})\b")
SECTIONS_READ, BLOCKS_READ = 3, 8
LONGEST_DATE = 60


def date_field(outline: Outline, sections: list[Section]) -> tuple[Moment, int] | None:
    """The first date field near the top of these sections, and its line."""
    for section in sections:
        for block in section.blocks[:BLOCKS_READ]:
            if outline.words.means(section.title, "date") and (moment := find_moment(block.text)):
                return moment, block.line
            for name, value, line in _fields(block):
                if outline.words.means(name, "date") and (moment := find_moment(value)):
                    return moment, min(line, len(outline.source))
    return None


def closing_date(outline: Outline) -> Moment | None:
    """The day on which the period under review ended: "Sprint end date: …", "Period: 2 March 2026 to 13 March 2026"."""
    blocks = (block for section in outline.sections[:SECTIONS_READ] for block in section.blocks[:BLOCKS_READ])
    for name, value, _ in (field for block in blocks for field in _fields(block)):
        if outline.words.means(name, "closing_date") and (moment := find_moment(value)) and moment.value:
            return moment
        if outline.words.means(name, "period_field") and (moment := _end_of_range(value)):
            return moment if moment.value else None
    return None


def signed_date(outline: Outline) -> Moment | None:
    """The date in a retro's last lines: "Retrospective completed: 2026-03-02"."""
    paragraphs = (block for block in outline.blocks[-BLOCKS_READ:] if block.kind == "paragraph")
    for name, value, _ in (field for block in paragraphs for field in _fields(block)):
        names_a_day = outline.words.means(name, "date") or outline.words.means(name, "closing_date")
        if names_a_day and outline.words.has(name, "retro_names") and (moment := find_moment(value)) and moment.value:
            return moment
    return None


def end_of_period(title: str, start: Moment) -> Moment | None:
    """The last day in "Sprint 4 (2026-03-02 to 2026-03-13)", given the first."""
    rest = title.partition(start.written)[2]
    end = find_moment(rest)
    if not (end and end.day and start.day and end.day > start.day):
        return None
    between = rest.partition(end.written)[0].strip()
    return end if RANGE_BREAK.fullmatch(between) or RANGE_BREAK.fullmatch(f" {between} ") else None


def _end_of_range(text: str) -> Moment | None:
    if found := DAYS_OF_A_MONTH.search(text):
        return find_moment(f"{found['month']} {found['last']}, {found['year']}")
    parts = RANGE_BREAK.split(text)
    return find_moment(parts[1]) if parts[1:] else None


def bare_date(outline: Outline, title: Section | None) -> tuple[Moment, int] | None:
    """A date that is all of a line under the title, or all of the first heading and of no other."""
    top = title or outline.root
    lines = [(block.text, block.line) for block in top.blocks[:2] if block.kind == "paragraph"]
    if top.children and not any(_only_a_date(section.title) for section in top.children[1:BLOCKS_READ]):
        lines.append((top.children[0].title, top.children[0].line))
    return next(((moment, line) for text, line in lines if (moment := _only_a_date(text.partition("\n")[0]))), None)


def _only_a_date(text: str) -> Moment | None:
    moment = find_moment(text) if len(text) < LONGEST_DATE else None
    return moment if moment and AROUND_A_DATE.fullmatch(text.replace(moment.written, "")) else None


def _fields(block: Block) -> Iterator[tuple[str, str, int]]:
    """The name, value and line of each field, in a table's row or column or in running text."""
    rows = block.rows
    if len(rows) == 2:
        yield from ((a.text, b.text, rows[1].line) for a, b in zip(rows[0].children, rows[1].children, strict=False))
    for part in block.walk():
        if part.kind == "tr" and len(part.children) == 2:
            yield part.children[0].text, part.children[1].text, part.line
        elif part.kind == "inline":
            text = part.text[:2000]
            for found in FIELD.finditer(text):
                yield found[1], found[2], part.line + text.count("\n", 0, found.end(1))
