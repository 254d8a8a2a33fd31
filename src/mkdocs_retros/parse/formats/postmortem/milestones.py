"""When an incident began, was detected and was over, from its fields and from the words of its events."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from mkdocs_retros.model.incident import MILESTONES, Event, Milestone
from mkdocs_retros.parse.formats.postmortem.facts import Fact
from mkdocs_retros.parse.formats.postmortem.moments import Time, resolve
from mkdocs_retros.parse.formats.postmortem.timeline import Note
from mkdocs_retros.parse.formats.postmortem.words import fact_key, mentions, phrases
from mkdocs_retros.text.dates import Stamp, read_stamp
from mkdocs_retros.text.vocabulary import normal, tables

LONGEST_READ = 600
# the breaks in "Detected: the alert fires", "Rolled back (resolved)" and "Rolled back. Service restored"
CLAUSE_BREAK = re.compile(r"[()（）\[\]:：;,、。·!—–→]|\.(?: |$)| - ")
MOST_WORDS_BEFORE, MOST_WORDS_AFTER = 2, 3
# A start further down than this is that of some later trouble.
MOST_EVENTS_BEFORE = 2


@dataclass(frozen=True)
class Mark:
    """A milestone with its time."""

    kind: Milestone
    time: Time
    line: int


def marks_in_facts(facts: list[Fact], day: date | None, zone: str) -> list[Mark]:
    """From "Start: 09:15" and "End: 09:40", taken in the order in which such things happen."""
    stated = [(kind, fact) for kind in MILESTONES for fact in facts if fact.key == kind]
    times = resolve([_sure_stamp(fact.value) for _, fact in stated], day, zone)
    return [Mark(kind, time, fact.line) for (kind, fact), time in zip(stated, times, strict=True) if time]


def facts_in_sentences(opening: list[tuple[int, str]]) -> Iterator[Fact]:
    """From "The outage began at 09:15 and was resolved at 09:40"."""
    for line, sentence in opening:
        start = _statement("began").search(text := sentence.lower())
        if not start or len(text[: start.start()].split()) > MOST_WORDS_BEFORE or mentions(text, "another_time"):
            continue
        verbs = [(kind, phrases(kind, "incident_fields").search(text, start.start())) for kind in MILESTONES]
        for kind, verb in verbs:
            is_plain = verb and not mentions(text[start.start() : verb.start()], "hedge")
            if verb and is_plain and (stamp := read_stamp(sentence[verb.end() :])) and stamp.clock is not None:
                yield Fact(kind, sentence[verb.end() :], line)


def marks_in_timeline(timed: list[tuple[Note, Time | None]]) -> list[Mark]:
    """From the events that say what they mark. If none says "began", the first trouble may: "Logins start failing"."""
    marks = [Mark(kind, time, note.line) for note, time in timed if time and (kind := _milestone_of(note.text))]
    onsets = [(note, time) for note, time in timed if mentions(note.text, "onset")]
    if len(onsets) != 1 or any(mark.kind == "began" for mark in marks):
        return marks
    note, time = onsets[0]
    earlier = [each.text for each, _ in timed[: timed.index(onsets[0])]]
    is_first = not any(mentions(text, "trouble") or _milestone_of(text) for text in earlier)
    is_plain = len(earlier) <= MOST_EVENTS_BEFORE and not mentions(note.text, "hedge")
    return [Mark("began", time, note.line), *marks] if time and is_first and is_plain else marks


def events_of(timed: list[tuple[Note, Time | None]], stated: list[Mark], told: list[Mark]) -> list[Event]:
    """A milestone that a field states goes to the first event at its time, and to no other."""
    unplaced = {(mark.time.day, mark.time.clock): mark.kind for mark in reversed(stated)}
    by_line = {mark.line: mark.kind for mark in unsettled(told, stated)}
    events, last = [], None
    for note, time in timed:
        event = Event(
            line=note.line,
            at=time.iso if time else None,
            text=note.text,
            clock=note.stamp.vague if note.stamp else note.written,
            milestone=by_line.get(note.line),
        )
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


def unsettled(marks: list[Mark], stated: list[Mark]) -> list[Mark]:
    """The marks of the kinds that are not among those stated."""
    return [mark for mark in marks if all(mark.kind != each.kind for each in stated)]


def _sure_stamp(value: str) -> Stamp | None:
    """Of "2 March 09:15 or earlier", only the day."""
    stamp = read_stamp(value)
    if stamp and phrases("or_so").match(normal(value[stamp.end :])):
        return replace(stamp, clock=None) if stamp.days else None
    return stamp


def _milestone_of(text: str) -> Milestone | None:
    """Only a label or a plain statement counts: "the rollback started" begins no incident."""
    clauses = [clause.strip() for clause in CLAUSE_BREAK.split(text[:LONGEST_READ]) if clause.strip()]
    # A closing "(resolved)" is about the incident, but a closing "started" is as often about a job.
    labels = {*map(_label, clauses[:1]), *({*map(_label, clauses[-1:])} - {"began"})}
    said = (kind for clause in map(normal, clauses) for kind in MILESTONES if _is_plainly_said(kind, clause))
    return next((kind for kind in MILESTONES if kind in labels), None) or next(said, None)


def _label(clause: str) -> str | None:
    """A bare "Resolution:" or "Mitigation:" opens the work, and does not end the incident."""
    return None if phrases("resolution").fullmatch(normal(clause)) else fact_key(clause)


@cache
def _statement(kind: Milestone) -> re.Pattern[str]:
    """Finds "outage begins", "the incident was marked as resolved", "end of the outage" or a set phrase."""
    verb, incident = phrases(kind, "incident_fields").pattern, phrases("incident").pattern
    subject = f"{incident}|{phrases('service').pattern}" if kind == "recovered" else incident
    says = rf"(?:{subject})(?: (?:{phrases('auxiliary').pattern})){{0,4}} (?:{verb})"
    set_phrases = map(normal, tables()["incident_milestones"].get(kind, ()))
    return re.compile("|".join([says, rf"(?:{verb}) of (?:the )?(?:{incident})", *(rf"\b{p}\b" for p in set_phrases)]))


def _is_plainly_said(kind: Milestone, clause: str) -> bool:
    if not (found := _statement(kind).search(clause)) or mentions(clause, "hedge"):
        return False
    if kind == "began" and len(clause[: found.start()].split()) > MOST_WORDS_BEFORE:
        return False  # "our search for the cause of the outage began"
    after = clause[found.end() :].split()
    if kind != "began" and after and mentions(after[0], "by_means"):
        return True
    # "The outage begins to ease" and "the incident started at noon" are about something else.
    return len(after) <= MOST_WORDS_AFTER and not (after and (after[0] in ("to", "at") or after[0].endswith("ing")))
