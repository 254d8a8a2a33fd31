"""A postmortem's outline, read into an `Incident`."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

from mkdocs_retros.model.incident import Cause, Incident, Part
from mkdocs_retros.parse.formats.postmortem.beginning import Dates, beginning
from mkdocs_retros.parse.formats.postmortem.causes import cause_in_a_sentence, read_causes
from mkdocs_retros.parse.formats.postmortem.events import read_course
from mkdocs_retros.parse.formats.postmortem.fields import Field, matter_fields, read_fields
from mkdocs_retros.parse.formats.postmortem.lines import Line, lines_of
from mkdocs_retros.parse.formats.postmortem.measures import RECOVERY_KEYS, Measurer
from mkdocs_retros.parse.formats.postmortem.moments import resolve
from mkdocs_retros.parse.formats.postmortem.words import is_named, mentions, named
from mkdocs_retros.parse.formats.retro.blanks import is_placeholder
from mkdocs_retros.parse.formats.retro.raw_entry import RawEntry
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.parse.metadata.front_matter import FrontMatter
from mkdocs_retros.text.dates import find_moment, read_range, read_stamp
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import normal

OPENING_PARAGRAPHS = 4
LONGEST_SUMMARY = 1200
MOST_WORDS_OF_SEVERITY, LONGEST_SEVERITY = 3, 40
# what follows the level in "SEV-2 (checkout down)" and "High — all users"
SEVERITY_REMARK = re.compile(r" ?[(（,;。—–]| - |\. |\.$|: ")
# the break in "High for billing, low for search"
RATING_BREAK = re.compile(r"[,;] ")
# the "🔴 " of "🔴 P1"
LEADING_SIGN = re.compile(r"^\W+")
# "[SEV-2]", "Sev 1", "(P1)" in a title
SEVERITY_IN_TITLE = re.compile(r"(?i:\bsev[ -]?[0-5]\b)|(?<=[(\[])P[0-4](?=[)\]])")
# "Incident 2: …", "Outage #3"
NUMBERED_INCIDENT = re.compile(r"(?i)\W{0,3}(?:incident|outage|inc)[ #-]{0,2}\d")
# what follows the first time in "20:20 UTC → 00:20 UTC 2026-03-03"
RANGE_END = re.compile(r"(?<=\d:\d\d)[^\d]{0,30}?(?:→|->|–|—| - | to | until ).*")
# "Root cause: ", before the cause itself
CAUSE_LABEL = re.compile(r"([^:：]{2,40})[:：] ?|\d{1,2}[.)] ")


@dataclass(frozen=True)
class Account:
    """An incident as it was read, with what the rest of the reading needs of it."""

    incident: Incident
    causes: list[RawEntry]
    lists_causes: bool  # under a heading or a label, and not only in a sentence
    doubts: list[tuple[int, str]]  # line and message
    field_keys: frozenset[str]


def read_incident(outline: Outline, top: Section | None, matter: FrontMatter, title: str, path: str) -> Account:
    """What a file says of its incident or, if it tells of several, of each."""
    whole = _read(outline, top, matter_fields(matter), Dates(named=_day_in(title), filed=_day_in(path[-200:])), title)
    known = _day_in(whole.incident.started_at or "")
    parts = _parts(outline, top, known)
    if not parts:
        return whole
    each = [account.incident for _, account in parts]
    incident = Incident(
        started_at=min(filter(None, (one.started_at for one in each)), default=whole.incident.started_at),
        events=tuple(event for one in each for event in one.events),
        causes=whole.incident.causes,
        summary=whole.incident.summary,
        parts=tuple(_part(section, account.incident) for section, account in parts),
    )
    return replace(whole, incident=incident, doubts=[doubt for _, account in parts for doubt in account.doubts])


def _parts(outline: Outline, top: Section | None, known: date | None) -> list[tuple[Section, Account]]:
    """Headings of one level, each dated or numbered, with facts or causes of its own."""
    levels: defaultdict[int, list[Section]] = defaultdict(list)
    for section in outline.sections[1:]:
        stamp = read_stamp(section.title)
        is_dated = find_moment(section.title) or (stamp and stamp.days)
        if not section.is_stand_in and (is_dated or NUMBERED_INCIDENT.match(section.title)):
            levels[section.level].append(section)
    for _, sections in sorted(levels.items()):
        if len(sections) < 2:
            continue
        read = [
            (s, _read(outline, s, [], Dates(named=_first_day(s.title, known)), s.title, part=True)) for s in sections
        ]
        if sum(_stands_alone(account) for _, account in read) > max(1, len(read) // 2):
            return read
    return []


def _stands_alone(account: Account) -> bool:
    return bool(account.lists_causes or account.incident.minutes_source == "stated" or account.incident.severity)


def _first_day(text: str, near: date | None) -> date | None:
    """Of "Between March 2 and March 5, 2026" the first, although only the second has a year."""
    in_brackets = read_range(text.partition("(")[2])
    whole, stamp = _day_in(text), read_stamp(text) or (in_brackets[0] if in_brackets else None)
    time = resolve([stamp], whole or near, "")[0] if stamp and stamp.days else None
    return time.day if time and time.dated else whole


def _part(section: Section, incident: Incident) -> Part:
    return Part(title=section.title, anchor=section.anchor, line=section.line, incident=incident)


def _read(
    outline: Outline, top: Section | None, stated: list[Field], dates: Dates, title: str, *, part: bool = False
) -> Account:
    lines = lines_of(list(top.walk()) if top and part else outline.sections)
    fields = stated + read_fields(lines, top)
    opening = _opening(lines, top)
    dates = _with_dates_in_text(dates, fields, opening)
    day = _day_in_fields(fields, "began") or dates.best or _day_in_fields(fields, "detected")
    course = read_course(lines, top, fields, day)
    measurer = Measurer(fields, course.marks, day, [*course.doubts])
    recovery, detection = measurer.recovery(opening), measurer.detection()
    began = beginning(dates, course.marks, course.times, detection.minutes if detection else None)
    listed = [(entry, _without_label(_in_one_line(entry))) for entry in read_causes(outline, lines, top)]
    causes = listed or cause_in_a_sentence(outline, lines)
    incident = Incident(
        severity=_severity(fields, title),
        started_at=began.iso if began else None,
        minutes=recovery.minutes if recovery else None,
        minutes_source=recovery.basis if recovery else None,
        detect_minutes=detection.minutes if detection else None,
        detect_source=detection.basis if detection else None,
        events=tuple(course.events),
        causes=tuple(Cause(line=entry.line, text=text) for entry, text in causes),
        summary=" ".join(text for _, text in opening)[:LONGEST_SUMMARY],
        doubts=tuple(message for _, message in measurer.doubts),
    )
    return Account(
        incident, [entry for entry, _ in causes], bool(listed), measurer.doubts, frozenset(fact.key for fact in fields)
    )


def _opening(lines: list[Line], top: Section | None) -> list[tuple[int, str]]:
    """The first paragraphs under the title, the summary or the impact, each with its line."""
    found = islice((line for line in lines if line.opens and _is_opening(line, top)), OPENING_PARAGRAPHS)
    return [(line.number, flat(line.block.text)[:LONGEST_SUMMARY]) for line in found]


def _is_opening(line: Line, top: Section | None) -> bool:
    section = line.section
    at_the_top = section is top or section.parent is None or section.role == "summary"
    if line.form == "item":
        return at_the_top and is_named(line.text, "impact")
    return line.form == "prose" and (at_the_top or is_named(section.title, "impact"))


def _with_dates_in_text(dates: Dates, fields: list[Field], opening: list[tuple[int, str]]) -> Dates:
    # In "20:20 to 00:20 on 3 March", the only date is that of the end.
    told = [RANGE_END.sub("", fact.value) for fact in fields if fact.key in RECOVERY_KEYS]
    told += [text for _, text in opening]
    filed = _day_in_fields(fields, "date") or dates.filed
    return Dates(
        named=_day_in_fields(fields, "incident_date") or dates.named,
        told=next(filter(None, (_first_day(text, filed) for text in told)), None),
        filed=filed,
    )


def _day_in(text: str) -> date | None:
    moment = find_moment(text)
    return date.fromisoformat(moment.day) if moment and moment.day else None


def _day_in_fields(fields: list[Field], key: str) -> date | None:
    return next(filter(None, (_day_in(fact.value) for fact in fields if fact.key == key)), None)


def _severity(fields: list[Field], title: str) -> str | None:
    for key in ("severity", "priority"):
        for fact in fields:
            if fact.key == key and (level := _level(fact.value)):
                return level
    found = SEVERITY_IN_TITLE.search(title)
    return found[0] if found else None


def _level(value: str) -> str | None:
    """None for what a template leaves to be chosen, and for a sentence."""
    level = SEVERITY_REMARK.split(value, maxsplit=1)[0].strip()
    if is_placeholder(level) or _rates_several_things(value):
        return None
    level = LEADING_SIGN.sub("", level)
    if "/" in level or "|" in level or is_placeholder(level) or mentions(level, "unknown"):
        return None
    if not any(map(str.isalnum, level)) or len(level.split()) > MOST_WORDS_OF_SEVERITY:
        return None
    return level[:LONGEST_SEVERITY]


def _rates_several_things(value: str) -> bool:
    """True of "High for billing, low for search", where neither level is the incident's."""
    ratings = [normal(SEVERITY_REMARK.split(part)[0]).split() for part in RATING_BREAK.split(value)]
    levels = [named(words[0], "severity_levels") if len(words) > 1 else None for words in ratings]
    return levels[0] is not None and len(set(levels) - {None}) > 1


def _in_one_line(entry: RawEntry) -> str:
    if entry.cells:
        return flat(entry.text.replace("\n\n", " · "))
    heading, _, rest = entry.text.partition("\n\n")
    return flat(f"{heading} — {rest}" if rest and entry.blocks[0].kind == "heading" else entry.text)


def _without_label(text: str) -> str:
    found = CAUSE_LABEL.match(text)
    if found and (found[1] is None or is_named(found[1], "causes")):
        return text[found.end() :] or text
    return text
