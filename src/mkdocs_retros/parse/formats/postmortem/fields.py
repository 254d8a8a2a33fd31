"""The named facts of a postmortem, such as "Severity: SEV-2", in front matter, lists, tables or under headings."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import get_args

from mkdocs_retros.model.incident import Milestone
from mkdocs_retros.parse.formats.postmortem.durations import lengths
from mkdocs_retros.parse.formats.postmortem.lines import Line
from mkdocs_retros.parse.formats.postmortem.words import LONGEST_NAME, is_named, mentions, named, phrases
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.metadata.front_matter import FrontMatter
from mkdocs_retros.text.dates import read_range, read_stamp
from mkdocs_retros.text.vocabulary import normal

LONGEST_LINE = 600
MOMENT_KEYS: tuple[Milestone, ...] = get_args(Milestone)
# Keys whose names mean nothing else. "Duration" and "Start" must stand among an incident's facts.
UNMISTAKABLE = frozenset({"to_recover", "to_resolve", "to_mitigate", "to_detect", "outage_length", "incident_date"})
MOMENT_OF_LENGTH = {"to_detect": "detected", "to_recover": "recovered", "to_resolve": "resolved"}
# "Severity: high", "Time to detect (TTD): 5 min"; not the colon of "09:15"
PAIR = re.compile(r"((?:[^:：]|(?<=\d):(?=\d)){2,60}?) ?(?:：|:(?!(?<=\d:)\d)| [—–=-] ) ?(.*)")
# the bars of "Date: 2 March | Severity: high"
BAR = re.compile(r" [|·•] ")
# "Resolved 2026-03-02 09:15", with no colon
NAME_THEN_TIME = re.compile(r"([^\W\d][^\d:]{2,30}) (\d.*)")


@dataclass(frozen=True)
class Field:
    """A fact whose name is one of those under `incident_fields`."""

    key: str
    value: str
    line: int


def matter_fields(matter: FrontMatter) -> list[Field]:
    """The facts in the front matter. The "minutes" of `duration_minutes: 45` goes to its value."""
    fields = []
    for name in matter.values:
        bare, _, unit = name.rpartition("_")
        if unit not in ("minutes", "min", "mins", "hours", "seconds"):
            bare, unit = name, ""
        if key := named(bare, "incident_fields"):
            fields.append(Field(key, f"{matter.get(name) or ''} {unit}".strip(), matter.line(name)))
    return fields


def read_fields(lines: list[Line], top: Section | None) -> list[Field]:
    """The facts in the text of an incident whose own heading is `top`."""
    fields = []
    rows = Counter(id(line.columns) for line in lines if line.columns)
    of_a_run = {line.section for line in lines if _is_a_runs_figure(line)}
    for line, following in zip_longest(lines, lines[1:]):
        if line.form == "code" or _is_about_the_future(line.section, top):
            continue
        pairs = _in_row(line, is_only_row=rows[id(line.columns)] == 1) if line.cells else _in_text(line, following)
        for name, value, number in pairs:
            key = named(name, "incident_fields")
            if line.section in of_a_run and key == "length" and not mentions(name, "postmortem"):
                continue
            if key and value and _counts_here(key, line, top):
                fields.append(Field(_key_by_value(key, value), _with_unit(name, value), number))
    return fields


def _is_a_runs_figure(line: Line) -> bool:
    """True of "Epochs: 12", as a line or as a row."""
    name = line.cells[0] if line.cells else line.text.partition(":")[0]
    return len(name) <= LONGEST_NAME and bool(phrases("run_figures").fullmatch(normal(name)))


def _counts_here(key: str, line: Line, top: Section | None) -> bool:
    if key in UNMISTAKABLE or _is_among_facts(line, top):
        return True
    # A part of "Impact" may give the severity, while its "Duration" is only that part's.
    return key == "severity" and any(is_named(up.title, "impact") for up in line.section.ancestors())


def _key_by_value(key: str, value: str) -> str:
    """In "Detection time: 09:20 UTC", the time is a moment and no length."""
    stamp = read_stamp(value)
    if stamp and (stamp.days or stamp.zone) and not (read_range(value) or lengths(value)):
        return MOMENT_OF_LENGTH.get(key, key)
    return key


def _with_unit(name: str, value: str) -> str:
    """Reads "Duration (minutes): 45" as 45 minutes."""
    if value.isdecimal() and "(" in name:
        return f"{value} {name.rpartition('(')[2].rstrip(')').removeprefix('in ')}"
    return value


def _is_about_the_future(section: Section, top: Section | None) -> bool:
    return any(up.role == "action" for up in section.upwards() if up is not top)


def _is_among_facts(line: Line, top: Section | None) -> bool:
    if line.parent and not is_named(line.parent.text, "facts", "timeline", "key_events"):
        return False
    section = line.section
    if line.form == "heading" and section.parent:
        section = section.parent
    while section.parent and section is not top and named(section.title, "incident_fields"):
        section = section.parent
    if section is top or section.parent is None or section.role == "summary":
        return True
    return is_named(section.title, "facts", "impact", "timeline", "key_events")


def _in_text(line: Line, following: Line | None) -> Iterator[tuple[str, str, int]]:
    for part in BAR.split(line.text[:LONGEST_LINE]):
        if pair := _pair_in(part, line):
            yield pair[1], pair[2], line.number
        elif following and _is_value_of(line, following):
            yield part.rstrip(":： "), following.text, following.number


def _pair_in(text: str, line: Line) -> re.Match[str] | None:
    if (pair := PAIR.match(text)) and pair[2] and _is_field_name(pair[1]):
        return pair
    pair = NAME_THEN_TIME.match(text)
    return pair if pair and line.form == "item" and read_stamp(pair[2]) else None


def _is_value_of(line: Line, following: Line) -> bool:
    """Whether a name stands alone, as a heading or before a colon, with its value on the next line."""
    if following.form not in ("prose", "item") or following.section is not line.section:
        return False
    if line.form == "heading":
        return sum(len(block.children) for block in line.section.blocks[:1]) == 1
    return line.text.endswith((":", "：")) and following.block is line.block


def _in_row(row: Line, *, is_only_row: bool) -> Iterator[tuple[str, str, int]]:
    if is_only_row and sum(map(_is_field_name, row.columns)) > 1:
        yield from ((name, value, row.number) for name, value in zip(row.columns, row.cells, strict=False))
    if len(row.cells) < 2 or (_is_field_name(row.cells[1]) and not row.columns):
        return
    values = _value_columns(row)
    if sum(bool(lengths(cell)) for n, cell in enumerate(row.cells) if n in values) > 1:
        return  # a comparison, as of this incident with the last
    yield row.cells[0].rstrip(":： "), row.cells[min(values[0], len(row.cells) - 1)], row.number


def _value_columns(row: Line) -> list[int]:
    """In "Metric | Target | Actual", the fact is in the last column."""
    return [n for n, name in enumerate(row.columns[1:], 1) if not is_named(name, "target")] or [1]


def _is_field_name(text: str) -> bool:
    return named(text, "incident_fields") is not None
