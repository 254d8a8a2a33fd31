"""The named facts of a postmortem, such as "Severity: SEV-2", in front matter, lists, tables or under headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.parse.formats.postmortem.durations import lengths
from mkdocs_retros.parse.formats.postmortem.words import fact_key, is_named, is_opening, looks_ahead, mentions, named
from mkdocs_retros.parse.formats.retro.blanks import is_placeholder
from mkdocs_retros.parse.markdown.blocks import Block, Section, list_items, walk_blocks
from mkdocs_retros.parse.markdown.fields import Field, fields, row_fields, table_fields
from mkdocs_retros.parse.metadata.front_matter import FrontMatter
from mkdocs_retros.text.dates import read_range, read_stamp
from mkdocs_retros.text.fields import leading_field
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import normal

LONGEST_VALUE = 600
MOST_WORDS_OF_SEVERITY, LONGEST_SEVERITY = 3, 40
# Keys whose names mean nothing else. "Duration" and "Start" must stand among an incident's facts.
UNMISTAKABLE = frozenset({"to_recover", "to_resolve", "to_mitigate", "to_detect", "outage_length", "incident_date"})
MOMENT_OF_LENGTH = {"to_detect": "detected", "to_recover": "recovered", "to_resolve": "resolved"}
# a name and its value with no colon: "Severity - high", "Resolved 2026-03-02 09:15"
WITHOUT_A_COLON = re.compile(r"([^\W\d][^\d:\n]{2,40}?) (?:[—–=-] |(?=\d))(.+)")
# the level of "🔴 SEV-2 (checkout down)" and "High — all users"
LEVEL = re.compile(r"[^\w<\[{]*(.*?)(?: ?[(（,;。—–]| - |[.:] |\.?$)")
# "[SEV-2]", "Sev 1", "(P1)" in a title
SEVERITY_IN_TITLE = re.compile(r"(?i:\bsev[ -]?[0-5]\b)|(?<=[(\[])P[0-4](?=[)\]])")


@dataclass(frozen=True)
class Fact:
    """The value of a field whose name is one of those under `incident_fields`."""

    key: str
    value: str
    line: int


def facts_in_matter(matter: FrontMatter) -> list[Fact]:
    """The facts in the front matter."""
    found = (_fact(name, matter.get(name) or "", matter.line(name)) for name in matter.values)
    return list(filter(None, found))


def facts_in_text(sections: list[Section], top: Section | None) -> list[Fact]:
    """The facts in the sections of an incident whose own heading is `top`."""
    found = []
    for section in sections:
        if looks_ahead(section, top):
            continue
        for name, value, line in sorted(_pairs(section), key=lambda pair: pair[2]):
            if (fact := _fact(name, value, line)) and _counts_here(fact, name, section, top):
                found.append(fact)
    return found


def severity(facts: list[Fact], title: str) -> str | None:
    """The level in a field, as written, or else that in the title."""
    levels = (_level(fact.value) for key in ("severity", "priority") for fact in facts if fact.key == key)
    in_title = SEVERITY_IN_TITLE.search(title)
    return next(filter(None, levels), in_title[0] if in_title else None)


def _fact(name: str, value: str, line: int) -> Fact | None:
    value = flat(value[:LONGEST_VALUE])
    bare, _, unit = normal(name).rpartition(" ")
    if value.replace(".", "", 1).isdecimal() and lengths(f"{value} {unit}"):
        name, value = bare, f"{value} {unit}"  # "Duration (minutes): 45", "duration_minutes: 45"
    if not (value and (key := fact_key(name))):
        return None
    # In "Detection time: 09:20 UTC", the time is a moment and no length.
    stamp = read_stamp(value)
    if stamp and (stamp.days or stamp.zone) and not (read_range(value) or lengths(value)):
        key = MOMENT_OF_LENGTH.get(key, key)
    return Fact(key, value, line)


def _counts_here(fact: Fact, name: str, section: Section, top: Section | None) -> bool:
    if fact.key in UNMISTAKABLE or mentions(name, "incident"):
        return True
    # A part of "Impact" may give the severity, while its "Duration" is only that part's.
    if fact.key == "severity" and any(is_named(around.title, "impact") for around in section.ancestors()):
        return True
    while section.parent and section is not top and _is_a_field(section):
        section = section.parent
    return is_opening(section, top) or is_named(section.title, "facts", "timeline", "key_events")


def _is_a_field(section: Section) -> bool:
    """True of "## Duration" and of "## Severity: high"."""
    field = leading_field(section.title)
    return bool(fact_key(field.name if field else section.title))


def _pairs(section: Section) -> Iterator[tuple[str, str, int]]:
    """Each name in a section, with its value and its line."""
    if (in_title := leading_field(section.title)) and in_title.value:
        yield in_title.name, in_title.value, section.line
    elif section.blocks and len(section.blocks[0].points) == 1:
        yield section.title, section.blocks[0].text.partition("\n")[0], section.blocks[0].line
    found = fields(section.blocks, fact_key)
    found += [field for table in section.blocks if table.kind == "table" for field in _in_table(table)]
    yield from ((field.name, field.value, field.line) for field in found if field.name)
    for item in list_items(walk_blocks(section.blocks)):
        if pair := WITHOUT_A_COLON.match(item.text):
            yield pair[1], pair[2], item.line


def _in_table(table: Block) -> Iterator[Field]:
    """In "Metric | Target | Actual", the fact is in the last column. Two lengths in a row are a comparison."""
    yield from table_fields(table)
    header, *rows = table.rows
    for row in rows if len(header.cells) > 2 else ():
        values = [cell for cell in row_fields(header.cells, row)[1:] if not is_named(cell.name, "target")]
        if values and sum(bool(lengths(cell.text)) for cell in values) < 2:
            yield Field(row.cells[0], row.line, values[0].spans)


def _level(value: str) -> str | None:
    """None for what a template leaves to be chosen, for a sentence, and for "High for billing, low for search"."""
    level = found[1].strip() if (found := LEVEL.match(value)) else ""
    if is_placeholder(level) or "/" in level or "|" in level or mentions(level, "unknown"):
        return None
    rated = {named(part.strip().partition(" ")[0], "severity_levels") for part in value.split(",")} - {None}
    if len(level.split()) > (1 if len(rated) > 1 else MOST_WORDS_OF_SEVERITY):
        return None
    return level[:LONGEST_SEVERITY]
