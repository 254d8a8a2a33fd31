"""A timeline's lines and the times in an incident's fields, put together as events and milestones."""

from dataclasses import dataclass, replace
from datetime import date

from mkdocs_retros.model.incident import Event, Milestone
from mkdocs_retros.parse.formats.postmortem.fields import MOMENT_KEYS, Field
from mkdocs_retros.parse.formats.postmortem.lines import Line
from mkdocs_retros.parse.formats.postmortem.measures import SLACK_MINUTES, TimedMilestone
from mkdocs_retros.parse.formats.postmortem.milestones import milestone_of
from mkdocs_retros.parse.formats.postmortem.moments import MOST_MINUTES_OUT_OF_ORDER, Time, resolve
from mkdocs_retros.parse.formats.postmortem.timeline import TimelineLine, read_notes, stated_zone
from mkdocs_retros.parse.formats.postmortem.words import phrases
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.text.dates import Stamp, read_stamp
from mkdocs_retros.text.vocabulary import normal


@dataclass(frozen=True)
class Course:
    """How an incident went."""

    events: list[Event]
    times: list[Time]  # of the events that have one
    marks: list[TimedMilestone]
    doubts: list[tuple[int, str]]  # line and message


def read_course(lines: list[Line], top: Section | None, fields: list[Field], day: date | None) -> Course:
    """Bare times are taken to be on `day`. A milestone that a field states is not taken from the timeline."""
    notes = read_notes(lines, top)
    zone = stated_zone(lines, notes)
    resolved = resolve([note.stamp for note in notes], day, zone, {n for n, note in enumerate(notes) if note.aside})
    told = [(note, time) for note, time in zip(notes, resolved, strict=True) if note.text]
    times = [time for _, time in told]
    stated = _marks_in_fields(fields, day, zone)
    events = _events(told, stated)
    return Course(
        events=events,
        times=list(filter(None, times)),
        marks=stated + _marks_in_events(events, times, stated),
        doubts=_out_of_order(events) + _told_otherwise(told, stated),
    )


def _marks_in_fields(fields: list[Field], day: date | None, zone: str) -> list[TimedMilestone]:
    """From "Start: 09:15" and "End: 09:40", taken in the order in which such things happen."""
    facts = [(kind, fact) for kind in MOMENT_KEYS for fact in fields if fact.key == kind]
    times = resolve([_sure_stamp(fact.value) for _, fact in facts], day, zone)
    return [TimedMilestone(kind, time, fact.line) for (kind, fact), time in zip(facts, times, strict=True) if time]


def _sure_stamp(value: str) -> Stamp | None:
    """Of "2 March 09:15 or earlier", only the day."""
    stamp = read_stamp(value)
    if stamp and phrases("or_so").match(normal(value[stamp.end :])):
        return replace(stamp, clock=None) if stamp.days else None
    return stamp


def _marks_in_events(
    events: list[Event], times: list[Time | None], stated: list[TimedMilestone]
) -> list[TimedMilestone]:
    settled = {mark.kind for mark in stated}
    return [
        TimedMilestone(event.milestone, time, event.line)
        for event, time in zip(events, times, strict=True)
        if time and event.milestone and event.milestone not in settled
    ]


def _events(told: list[tuple[TimelineLine, Time | None]], stated: list[TimedMilestone]) -> list[Event]:
    """A milestone that a field states goes to the first event at its time."""
    unplaced = {(mark.time.day, mark.time.clock): mark.kind for mark in reversed(stated)}
    settled = {mark.kind for mark in stated}
    events, last = [], None
    for note, time in told:
        event = _event(note, time, settled)
        if time and time.clock is not None:
            event = replace(
                event,
                clock=f"{time.clock // 60:02}:{time.clock % 60:02}",
                zone=time.zone,
                gap=last.minutes_until(time) if last else None,
                milestone=unplaced.pop((time.day, time.clock), event.milestone),
            )
            last = time
        events.append(event)
    return events


def _event(note: TimelineLine, time: Time | None, settled: set[Milestone]) -> Event:
    """All of an event that does not need a time of day."""
    milestone = milestone_of(note.text)
    return Event(
        line=note.line.number,
        at=time.iso if time else None,
        text=note.text,
        clock=note.stamp.vague if note.stamp else note.written,
        milestone=None if milestone in settled else milestone,
    )


def _out_of_order(events: list[Event]) -> list[tuple[int, str]]:
    return [
        (event.line, f"the event on line {event.line} is dated before the one above it")
        for event in events
        if event.gap is not None and event.gap < -MOST_MINUTES_OUT_OF_ORDER
    ][:1]


def _told_otherwise(
    told: list[tuple[TimelineLine, Time | None]], stated: list[TimedMilestone]
) -> list[tuple[int, str]]:
    """Where a field and the timeline give different times for the start or the recovery."""
    doubts = []
    for mark in [mark for mark in stated if mark.kind in ("began", "recovered")][:2]:
        said = [(note, time) for note, time in told if time and milestone_of(note.text) == mark.kind]
        gaps = [gap for _, time in said if (gap := mark.time.minutes_until(time)) is not None]
        if gaps and min(map(abs, gaps)) > SLACK_MINUTES:
            lines = f"lines {mark.line} and {said[0][0].line.number}"
            doubts.append((mark.line, f"{lines} give different times for when it {mark.kind}; the first is used"))
    return doubts
