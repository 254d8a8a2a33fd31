"""The words of incidents, a postmortem's named facts such as "Severity: SEV-2", and lengths of time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from mkdocs_retros.parse.formats.retro.bounds import is_placeholder
from mkdocs_retros.parse.markdown.blocks import Block, Section, list_items, walk_blocks
from mkdocs_retros.parse.markdown.fields import Field, fields, row_fields, table_fields
from mkdocs_retros.text.dates import read_range, read_stamp
from mkdocs_retros.text.fields import leading_field
from mkdocs_retros.text.headings import PART_BREAK
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import UNSPACED, normal, tables

LONGEST_NAME, LONGEST_TEXT = 90, 4000
MOST_WORDS_OF_CAUSES = 4
LONGEST_READ = 400
MINUTES_IN = {"weeks": 10080, "days": 1440, "hours": 60, "minutes": 1, "seconds": 1 / 60}
UNITS = {word: MINUTES_IN[unit] for unit, words in tables()["time_units"].items() for word in words}
COUNTS = {word: int(number) for number, words in tables()["number_words"].items() for word in words}
# "1,440", "1.5", "1,5"
NUMBER = r"\d{1,3}(?:,\d{3}){1,2}|\d{1,6}(?:[.,]\d{1,2})?"
# what stands between the terms of "1 hour, 5 minutes" and "1 hour and 5 minutes"
JOINT = re.compile(r",? ?(?:(?:and|y|e|und|et) )?")
# the "30" of "1h30"
BARE_MINUTES = re.compile(r"(?<=h)[0-5]\d(?![\w:.])")
# what follows "2 hours" in "2 hours - 3 hours", "2 hours+", "2 hours and a half" and "2 hours 30"
LEFT_OPEN = re.compile(r"(?i)\+|以上|以内|未満|半| ?(?:[-–—~〜/]|to|or) ?~?\d| or (?:more|less)| and a half| \d\d?$")
# what stands before "3 hours" in "2-3 hours", "< 3 hours" and "2 to 3 hours"
BOUNDED = re.compile(
    r"(?i)(?:\d ?(?:[-–—~〜/]|to|or)|[<>≤≥]=?|\b(?:than|least|most|under|over|up to|within|half)) ?~?$"
)
LONGEST_VALUE = 600
MOST_WORDS_OF_SEVERITY, LONGEST_SEVERITY = 3, 40
# Keys whose names mean nothing else. "Duration" and "Start" must stand among an incident's facts.
UNMISTAKABLE = frozenset({"to_recover", "to_resolve", "to_mitigate", "to_detect", "outage_length", "incident_date"})
MOMENT_OF_LENGTH = {"to_detect": "detected", "to_recover": "recovered", "to_resolve": "resolved"}
# a name and its value with no colon: "Severity - high", "Resolved 2026-03-02 09:15"
WITHOUT_A_COLON = re.compile(r"([^\W\d][^\d:\n]{2,40}?) (?:[—–=-] |(?=\d))(.+)")
# the level of "🔴 SEV-2 (checkout down)" and "High — all users"
LEVEL = re.compile(r"[^\w<\[{]*(.*?)(?: ?[(（,;。—–]| --? |[.:] |\.?$)")
# "[SEV-2]", "Sev 1", "(P1)" in a title
SEVERITY_IN_TITLE = re.compile(r"(?i:\bsev[ -]?[0-5]\b)|(?<=[(\[])P[0-4](?=[)\]])")


@cache
def _keys(table: str) -> dict[str, str]:
    return {normal(word): key for key, words in tables()[table].items() for word in words}


@lru_cache(maxsize=4096)
def named(text: str, table: str) -> str | None:
    """The key under which `table` lists this name, give or take a remark in brackets."""
    if len(text) > LONGEST_NAME:
        return None
    return _keys(table).get(normal(text)) or _keys(table).get(_without_remark(text))


@lru_cache(maxsize=4096)
def fact_key(name: str) -> str | None:
    """Which fact a name stands for. "Outage start time" and "Time of start" are both "start"."""
    if len(name) > LONGEST_NAME:
        return None
    core = " ".join(phrases("filler").sub("", _without_remark(name)).split())
    return named(name, "incident_fields") or _keys("incident_fields").get(core)


def _without_remark(name: str) -> str:
    return normal(name.replace("（", "(").partition("(")[0])


@lru_cache(maxsize=4096)
def section_kind(title: str) -> str | None:
    """What a heading is for, going by all of it or by its first part."""
    first = next((part for part in PART_BREAK.split(title[: LONGEST_NAME * 2]) if normal(part)), "")
    kind = named(title, "incident_sections") or named(first, "incident_sections")
    if kind in (None, "incident") and len(title) <= LONGEST_NAME and mentions(title, "timeline"):
        return "timeline"
    # "Blameless root cause" names causes, and "Fixing the root cause" does not.
    names_causes = mentions(first, "cause_noun") or ends_with(first, "cause")
    is_short = len(normal(first).split()) <= MOST_WORDS_OF_CAUSES
    return kind or ("causes" if names_causes and is_short and not mentions(first, "not_causes") else None)


def is_named(title: str, *kinds: str) -> bool:
    """Whether a heading is of one of these kinds of `incident_sections`."""
    return section_kind(title) in kinds


@cache
def phrases(key: str, table: str = "incident_words") -> re.Pattern[str]:
    """Finds any phrase of one list, in text that has been through `normal`."""
    words = sorted(map(normal, tables()[table][key]), key=len, reverse=True)
    return re.compile("|".join(word if UNSPACED.search(word) else rf"\b{word}\b" for word in words))


def mentions(text: str, key: str) -> bool:
    """Whether one of the phrases under this key of `incident_words` stands in a text."""
    return bool(phrases(key).search(normal(text[:LONGEST_TEXT])))


def ends_with(text: str, key: str) -> bool:
    """Whether a text's last words are one of those phrases."""
    words = normal(text[-LONGEST_NAME:])
    return any(found.end() == len(words) for found in phrases(key).finditer(words))


def lists_entries(section: Section) -> bool:
    """Whether a section is plainly one of wins, friction or actions, and so no part of a timeline or of the causes."""
    return section.sure_role in ("win", "friction", "action")


def is_opening(section: Section, top: Section | None) -> bool:
    """Whether a section speaks of the incident as a whole, as the title, the summary and the impact do."""
    if section is top or section.parent is None or section.role == "summary":
        return True
    return is_named(section.title, "impact", "summary")


def looks_ahead(section: Section, top: Section | None) -> bool:
    """Whether a section stands among the actions, where a time is a target and a cause is one to remove."""
    return any(around.role == "action" for around in section.upwards() if around is not top)


@dataclass(frozen=True)
class Length:
    """A length of time, and where it stands in a text."""

    minutes: int
    start: int
    end: int
    exact: bool  # not one end of a range, nor a bound


@cache
def _term() -> re.Pattern[str]:
    """Matches "48 minutes", "4h", "three hours" and the "90-minute" of "a 90-minute outage"."""
    units = "|".join(sorted(map(re.escape, UNITS), key=len, reverse=True))
    counts = "|".join(COUNTS)
    return re.compile(rf"(?a)(?:(?<![\d.,:])({NUMBER})[ -]?|(?<![\w-])({counts})[ -](?=\w\w\w))({units})(?![a-z])")


def lengths(text: str) -> list[Length]:
    """Every length of time in a text, in order. "1 hour and 5 minutes" is one."""
    text = "".join(char.lower()[0] for char in text[:LONGEST_READ])
    found, position = [], 0
    while first := _term().search(text, position):
        minutes, position = _sum_of_terms(text, first)
        is_open = LEFT_OPEN.match(text, position) or BOUNDED.search(text[max(first.start() - 12, 0) : first.start()])
        found.append(Length(round(minutes), first.start(), position, exact=not is_open))
    return found


def _sum_of_terms(text: str, first: re.Match[str]) -> tuple[float, int]:
    """The minutes in a run of ever smaller units, and where the run ends."""
    minutes, last = _minutes(first), first
    while (joint := JOINT.match(text, last.end())) and (term := _term().match(text, joint.end())):
        if UNITS[term[3]] >= UNITS[last[3]]:
            break
        minutes, last = minutes + _minutes(term), term
    if bare := BARE_MINUTES.match(text, last.end()):
        return minutes + int(bare[0]), bare.end()
    return minutes, last.end()


def _minutes(term: re.Match[str]) -> float:
    if term[2]:
        return COUNTS[term[2]] * UNITS[term[3]]
    has_thousands = term[1][-4:-3] == ","
    return float(term[1].replace(",", "" if has_thousands else ".")) * UNITS[term[3]]


@dataclass(frozen=True)
class Fact:
    """The value of a field whose name is one of those under `incident_fields`."""

    key: str
    value: str
    line: int


def facts_in_text(sections: list[Section], top: Section | None) -> list[Fact]:
    """The facts in the sections of an incident whose own heading is `top`."""
    found = []
    for section in sections:
        if looks_ahead(section, top):
            continue
        for name, value, line in sorted(_pairs(section), key=lambda pair: pair[2]):
            if (fact := fact_of(name, value, line)) and _counts_here(fact, name, section, top):
                found.append(fact)
    return found


def severity(facts: list[Fact], title: str) -> str | None:
    """The level in a field, as written, or else that in the title."""
    levels = (_level(fact.value) for key in ("severity", "priority") for fact in facts if fact.key == key)
    in_title = SEVERITY_IN_TITLE.search(title)
    return next(filter(None, levels), in_title[0] if in_title else None)


def fact_of(name: str, value: str, line: int) -> Fact | None:
    """The fact that a field is, if its name is one that we know."""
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
