"""A postmortem's sections, read into an `Incident`."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from mkdocs_retros.model.incident import Cause, Incident, Part
from mkdocs_retros.parse.formats.postmortem.causes import cause_in_a_sentence, cause_text, listed_causes
from mkdocs_retros.parse.formats.postmortem.facts import (
    Fact,
    fact_of,
    facts_in_text,
    is_named,
    is_opening,
    severity,
)
from mkdocs_retros.parse.formats.postmortem.measures import (
    RECOVERY_KEYS,
    SLACK_MINUTES,
    Mark,
    Measurer,
    Sentence,
    events_of,
    facts_in_sentences,
    marks_in_facts,
    marks_in_timeline,
    unsettled,
)
from mkdocs_retros.parse.formats.postmortem.timeline import (
    DAY,
    HALF_DAY,
    MOST_MINUTES_OUT_OF_ORDER,
    Time,
    read_timeline,
    resolve,
    stated_zone,
)
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.markdown.entries import Entry, entries
from mkdocs_retros.parse.markdown.fields import facts as named_fields
from mkdocs_retros.parse.reading import Reading, once
from mkdocs_retros.text.dates import find_moment, find_period, read_stamp
from mkdocs_retros.text.sentences import sentences
from mkdocs_retros.text.strings import flat

# Events this many days before the rest of a timeline are the incident's history.
MOST_DAYS_OF_HISTORY = 14
# A file that is dated this long after its timeline has a timeline that was copied from an older one.
MOST_DAYS_TO_WRITE_UP = 90
# what follows the first time in "20:20 UTC → 00:20 UTC 2026-03-03", where the only date is that of the end
RANGE_END = re.compile(r"(?<=\d:\d\d)[^\d]{0,30}?(?:→|->|–|—| - | to | until ).*")
OPENING_PARAGRAPHS = 4
LONGEST_SUMMARY = 1200
# "Incident 2: …", "Outage #3"
NUMBERED_INCIDENT = re.compile(r"(?i)\W{0,3}(?:incident|outage|inc)[ #-]{0,2}\d")

Doubt = tuple[int, str]  # line and message


@dataclass(frozen=True)
class Dates:
    """The days that a postmortem gives outside its timeline."""

    named: date | None = None  # in its title, or in a field such as "Incident date"
    filed: date | None = None  # in its path or a plain "Date" field, and so perhaps that of the review
    told: date | None = None  # the first in its opening
    agreed: bool = False  # whether its title, its path and a field all give one day

    def with_text(self, facts: list[Fact], opening: list[Sentence]) -> "Dates":
        """These, and the days in an incident's facts and its opening."""
        filed = day_in_facts(facts, "date") or self.filed
        told = [RANGE_END.sub("", fact.value) for fact in facts if fact.key in RECOVERY_KEYS]
        days = (first_day(text, filed) for text in [*told, *(text for _, text in opening)])
        named = day_in_facts(facts, "incident_date") or self.named
        return Dates(named, filed, next(filter(None, days), None), self.agreed)

    @property
    def best(self) -> date | None:
        """The day to take bare times to be on."""
        if self.told and self.filed and not 0 <= (self.filed - self.told).days <= MOST_DAYS_OF_HISTORY:
            return self.named or self.filed
        return self.named or self.told or self.filed

    def belie(self, times: list[Time]) -> bool:
        """Whether a timeline is too far from these days to be this incident's."""
        days = [time.day for time in times if time.dated]
        if not (days and self.best):
            return False
        is_weeks_away = min(abs((day - self.best).days) for day in days) > MOST_DAYS_OF_HISTORY
        return (self.agreed and is_weeks_away) or (self.best - max(days)).days > MOST_DAYS_TO_WRITE_UP


def first_day(text: str, near: date | None = None) -> date | None:
    """The first day that a text gives. One that opens it may take its year from `near`."""
    moment = find_moment(text)
    if (period := find_period(text)) and moment and moment.day == period[1].day:
        moment = period[0]
    whole = date.fromisoformat(moment.day) if moment and moment.day else None
    stamp = read_stamp(text)
    time = resolve([stamp], whole or near, "")[0] if stamp and stamp.days else None
    return time.day if time and time.dated else whole


def day_in_facts(facts: list[Fact], key: str) -> date | None:
    """The first day that a field of this kind gives."""
    return next(filter(None, (first_day(fact.value) for fact in facts if fact.key == key)), None)


def beginning(dates: Dates, marks: list[Mark], times: list[Time], unnoticed: int | None) -> Time | None:
    """A stated start, a stated day that the timeline bears out, or else the timeline's own first day.

    `unnoticed` is how many minutes the incident is said to have gone undetected.
    """
    if start := next((mark.time for mark in marks if mark.kind == "began" and mark.time.dated), None):
        return start
    if dated := sorted((time for time in [*times, *(mark.time for mark in marks)] if time.dated), key=_minute):
        return Time(_day_by_timeline(dates, dated, unnoticed))
    return Time(dates.best) if dates.best else None


def _day_by_timeline(dates: Dates, times: list[Time], unnoticed: int | None) -> date:
    busy = Counter(time.day for time in times)
    busiest, last = busy.most_common(1)[0][0], times[-1].day
    if dates.named and (times[0].day - dates.named).days <= 1 and dates.named <= last:
        return dates.named
    if dates.told and dates.told in busy:
        return dates.told
    if dates.filed and dates.filed in busy and (dates.filed != last or busiest == last):
        return _stretch(times, dates.filed, DAY + HALF_DAY)[0].day
    # A release two days earlier is not the start of an incident that was detected within the hour.
    stretch = _stretch(times, busiest, MOST_DAYS_OF_HISTORY * DAY)
    for one, other in pairwise(stretch):
        if unnoticed is None or _minute(other) - _minute(one) <= max(2 * unnoticed, HALF_DAY):
            return one.day
    return stretch[-1].day


def _minute(time: Time) -> int:
    return time.day.toordinal() * DAY + (HALF_DAY if time.clock is None else time.clock)


def _stretch(times: list[Time], day: date, longest_gap: int) -> list[Time]:
    """The times from the last long gap before `day`."""
    gaps = enumerate(pairwise(times), 1)
    starts = [n for n, (one, other) in gaps if other.day <= day and _minute(other) - _minute(one) > longest_gap]
    return times[max(starts, default=0) :]


@dataclass(frozen=True)
class Account:
    """An incident as it was read, with what its recogniser needs to know."""

    incident: Incident
    lists_causes: bool  # under a heading or a label, and not only in a sentence
    doubts: list[Doubt]
    fact_keys: frozenset[str]

    @property
    def has_facts(self) -> bool:
        """Whether it has causes, a stated length or a severity."""
        return bool(self.lists_causes or self.incident.minutes_source == "stated" or self.incident.severity)


@once
def account_of(reading: Reading) -> Account:
    """What a file says of its incident or, if it tells of several, of each."""
    sections, top = reading.outline.sections, reading.heading
    matter = reading.matter
    in_matter = (fact_of(name, matter.get(name) or "", matter.line(name)) for name in matter.values)
    facts = [*filter(None, in_matter), *facts_in_text(sections, top)]
    whole = _read(sections, top, facts, _dates_of_file(reading), reading.title)
    if not (parts := _parts(reading, first_day(whole.incident.started_at or ""))):
        return whole
    each = [account.incident for account in parts.values()]
    incident = Incident(
        started_at=min(filter(None, (one.started_at for one in each)), default=whole.incident.started_at),
        events=tuple(event for one in each for event in one.events),
        causes=whole.incident.causes,
        summary=whole.incident.summary,
        parts=tuple(Part(title=s.title, anchor=s.anchor, line=s.line, incident=parts[s].incident) for s in parts),
    )
    return replace(whole, incident=incident, doubts=[doubt for account in parts.values() for doubt in account.doubts])


def _dates_of_file(reading: Reading) -> Dates:
    in_title, in_path = first_day(reading.title), first_day(reading.source.path[-200:])
    values = [reading.matter.get(name) or "" for name in reading.matter.values if name != "title"]
    values += [field.value for section in reading.outline.sections[:3] for field in named_fields(section.blocks)]
    agreed = in_title is not None and in_title == in_path and in_title in map(first_day, values)
    return Dates(named=in_title, filed=in_path, agreed=agreed)


def _parts(reading: Reading, known: date | None) -> dict[Section, Account]:
    """Headings of one level, each dated or numbered, and most with facts or causes of their own."""
    levels: defaultdict[int, list[Section]] = defaultdict(list)
    for section in reading.outline.sections[1:]:
        stamp = read_stamp(section.title)
        is_dated = find_moment(section.title) or (stamp and stamp.days)
        if not section.is_stand_in and (is_dated or NUMBERED_INCIDENT.match(section.title)):
            levels[section.level].append(section)
    for tops in (tops for _, tops in sorted(levels.items()) if len(tops) > 1):
        parts = {top: _read_part(top, known) for top in tops}
        if sum(part.has_facts for part in parts.values()) > max(1, len(parts) // 2):
            return parts
    return {}


def _read_part(top: Section, known: date | None) -> Account:
    sections, dates = list(top.walk()), Dates(named=first_day(top.title, known))
    return _read(sections, top, facts_in_text(sections, top), dates, top.title)


def _read(sections: list[Section], top: Section | None, facts: list[Fact], dates: Dates, title: str) -> Account:
    opening = _opening(sections, top)
    said = _sentences(opening)
    dates = dates.with_text(facts, _sentences([entry for entry in opening if _is_prose(entry)]))
    day = day_in_facts(facts, "began") or dates.best or day_in_facts(facts, "detected")

    notes = read_timeline(sections, top)
    zone = stated_zone(sections, notes)
    asides = {index for index, note in enumerate(notes) if note.text and not note.has_clock}
    resolved = resolve([note.stamp for note in notes], day, zone, asides)
    timed = [(note, time) for note, time in zip(notes, resolved, strict=True) if note.text]
    stated, told = marks_in_facts(facts, day, zone), marks_in_timeline(timed)
    stated += unsettled(marks_in_facts(list(facts_in_sentences(said)), day, zone), stated)
    events, times = events_of(timed, stated, told), [time for _, time in timed if time]
    too_early = [event.line for event in events if (event.gap or 0) < -MOST_MINUTES_OUT_OF_ORDER]
    doubts = [(line, f"the event on line {line} is dated before the one above it") for line in too_early[:1]]
    if dates.belie(times):
        doubts.append((events[0].line, f"the timeline is weeks away from the file's date, {dates.best}, which is used"))
        told, times = [], []
    doubts += _told_otherwise(stated, told)

    marks = stated + unsettled(told, stated)
    measurer = Measurer(facts, marks, day, doubts)
    recovery, detection = measurer.recovery(said), measurer.detection()
    began = beginning(dates, marks, times, detection.minutes if detection else None)
    listed = listed_causes(sections, top)
    incident = Incident(
        severity=severity(facts, title),
        started_at=began.iso if began else None,
        minutes=recovery.minutes if recovery else None,
        minutes_source=recovery.basis if recovery else None,
        detect_minutes=detection.minutes if detection else None,
        detect_source=detection.basis if detection else None,
        events=tuple(events),
        causes=tuple(Cause(line=each.line, text=cause_text(each)) for each in listed or cause_in_a_sentence(sections)),
        summary=" ".join(flat(entry.prose) for entry in opening if _is_prose(entry))[:LONGEST_SUMMARY],
        doubts=tuple(message for _, message in doubts),
    )
    return Account(incident, bool(listed), doubts, frozenset(fact.key for fact in facts))


def _opening(sections: list[Section], top: Section | None) -> list[Entry]:
    """The first paragraphs under the title, the summary or the impact, with the bullets among them."""
    found: list[Entry] = []
    for section in sections:
        if is_opening(section, top):
            quoted = [block for quote in section.blocks if quote.kind == "blockquote" for block in quote.children]
            own = entries(replace(section, blocks=[*section.blocks, *quoted]), ["paragraph", "bullet"])
            found += sorted(own, key=lambda entry: entry.line)
    prose = [index for index, entry in enumerate(found) if _is_prose(entry)]
    return found[: prose[OPENING_PARAGRAPHS]] if len(prose) > OPENING_PARAGRAPHS else found


def _is_prose(entry: Entry) -> bool:
    return entry.form != "bullet" or is_named(entry.title, "impact")


def _sentences(found: list[Entry]) -> list[Sentence]:
    return [(entry.line, text) for entry in found for text in sentences(flat(entry.prose)[:LONGEST_SUMMARY])]


def _told_otherwise(stated: list[Mark], told: list[Mark]) -> list[Doubt]:
    """Where a field and the timeline give different times for the start or the recovery."""
    doubts = []
    for mark in [mark for mark in stated if mark.kind in ("began", "recovered")][:2]:
        others = [other for other in told if other.kind == mark.kind and other.line != mark.line]
        gaps = [gap for other in others if (gap := mark.time.minutes_until(other.time)) is not None]
        if gaps and min(map(abs, gaps)) > SLACK_MINUTES:
            lines = f"lines {mark.line} and {others[0].line}"
            doubts.append((mark.line, f"{lines} give different times for when it {mark.kind}; the first is used"))
    return doubts
