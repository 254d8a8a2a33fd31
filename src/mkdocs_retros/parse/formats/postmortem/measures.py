"""How long an incident took to detect and to recover from: as stated, or from a stated start and end."""

import re
from dataclasses import dataclass, field
from datetime import date
from itertools import product

from mkdocs_retros.diagnostics import quoted
from mkdocs_retros.model.incident import Milestone, MinutesSource
from mkdocs_retros.parse.formats.postmortem.durations import Length, lengths
from mkdocs_retros.parse.formats.postmortem.fields import Field
from mkdocs_retros.parse.formats.postmortem.moments import Time, resolve
from mkdocs_retros.parse.formats.postmortem.words import mentions, phrases
from mkdocs_retros.text.dates import read_range, read_stamp
from mkdocs_retros.text.vocabulary import normal

# The fields that give the time to recover. The first of them that has a value is taken.
RECOVERY_KEYS = ("to_recover", "outage_length", "length", "to_mitigate", "to_resolve")
ENDS: tuple[Milestone, ...] = ("recovered", "mitigated", "resolved")
# Lengths this close agree, since people round: by minutes, or by a share of the length.
SLACK_MINUTES, SLACK_OF_HOURS, SLACK_SHARE = 5, 15, 0.1
MOST_COMPARED = 20
# what leads into "from 09:15 to 09:40" and "between 09:15 and 09:40"
WINDOW_OPENS = re.compile(r"(?i)\b(?:from|between) ")
# the end of a sentence
SENTENCE_BREAK = re.compile(r"(?<=[.!?。])\s+")


@dataclass(frozen=True)
class TimedMilestone:
    """A milestone with its time."""

    kind: Milestone
    time: Time
    line: int


@dataclass(frozen=True)
class Measure:
    """A number of minutes, and what it rests on."""

    minutes: int
    basis: MinutesSource
    line: int


@dataclass
class Measurer:
    """Takes the measures of one incident, and notes in `doubts` the line and cause of each contradiction."""

    fields: list[Field]
    marks: list[TimedMilestone]
    day: date | None
    doubts: list[tuple[int, str]] = field(default_factory=list)

    def recovery(self, opening: list[tuple[int, str]]) -> Measure | None:
        """A field's word first, then that of the opening paragraphs, then the span from start to end."""
        for key in RECOVERY_KEYS:
            if stated := self._in_fields(key):
                return self._checked(self._agreed(stated, "recover"), ENDS, "recover")
        if told := [measure for line, text in opening for measure in _in_prose(text, line)]:
            return self._checked(self._agreed(told, "recover"), ENDS, "recover")
        # An author who wrote "at least a day" or "unknown" knew better than a sum of ours.
        if any(fact.key in RECOVERY_KEYS for fact in self.fields):
            return None
        if self._marks_of(*ENDS):
            return self._computed(ENDS)
        return self._between_dates() or self._in_a_window(opening)

    def detection(self) -> Measure | None:
        """A field's word, or else the span from the start to the first detection."""
        if stated := self._in_fields("to_detect"):
            return self._checked(self._agreed(stated, "detect"), ("detected",), "detect")
        return None if any(fact.key == "to_detect" for fact in self.fields) else self._computed(("detected",))

    def _between_dates(self) -> Measure | None:
        """From "Date of incident: 2 March 21:15 to 3 March 08:00", unless a remark makes something else of it."""
        fact = next((fact for fact in self.fields if fact.key == "incident_date"), None)
        both = read_range(fact.value) if fact else None
        if not (fact and both) or (span := self._span(fact)) is None or span <= 0:
            return None
        remark = fact.value[both[1].end :]
        if normal(remark) and not any(agree(span, length.minutes) for length in lengths(remark)):
            return None
        return Measure(span, "computed", fact.line)

    def _in_a_window(self, opening: list[tuple[int, str]]) -> Measure | None:
        """From "Between 09:15 and 09:40, search was down", if the opening gives no other range or length."""
        sentences = [(line, sentence) for line, text in opening for sentence in SENTENCE_BREAK.split(text)]
        windows = [(line, sentence, at) for line, sentence in sentences for at in _windows(sentence)]
        if len(windows) != 1:
            return None
        line, sentence, at = windows[0]
        if not mentions(sentence, "out_of_service") or lengths(sentence):
            return None
        if mentions(sentence, "another_time") or mentions(sentence, "part_of_the_time"):
            return None
        span = self._span(Field("length", sentence[at:], line))
        return Measure(span, "computed", line) if span and span > 0 else None

    def _in_fields(self, key: str) -> list[Measure]:
        return [measure for fact in self.fields if fact.key == key and (measure := self._in_field(fact))]

    def _in_field(self, fact: Field) -> Measure | None:
        found, span = lengths(fact.value), self._span(fact)
        if found and _runs_from_the_remedy(fact.value[found[0].end :]):
            return None
        if found and _is_the_value(fact.value, found):
            stated = Measure(found[0].minutes, "stated", fact.line)
            if span is not None and not agree(span, stated.minutes):
                self.doubts.append((fact.line, f"{quoted(fact.value)} spans {span} minutes; the stated length is used"))
            return stated
        if found:
            # "Builds were unavailable for about 15 hours"
            told = _in_prose(fact.value, fact.line) if len(found) == 1 and fact.key in RECOVERY_KEYS else []
            return next(iter(told), None)
        return Measure(span, "computed", fact.line) if span is not None and span >= 0 else None

    def _span(self, fact: Field) -> int | None:
        """Of "09:15 to 09:40", when the field gives no other range."""
        both = read_range(fact.value)
        if both is None or ":" in fact.value[both[1].end :] or (both[1].days and not both[0].days):
            return None
        start, end = resolve(both, self.day, "")
        return start.minutes_until(end) if start and end else None

    def _agreed(self, measures: list[Measure], verb: str) -> Measure | None:
        first = min(measures, key=lambda measure: measure.basis != "stated")
        other = next((measure for measure in measures if not agree(measure.minutes, first.minutes)), None)
        if other is None:
            return first
        both = f"{first.minutes} minutes on line {first.line} and as {other.minutes} on line {other.line}"
        self.doubts.append((other.line, f"the time to {verb} is given as {both}, so neither is used"))
        return None

    def _checked(self, stated: Measure | None, ends: tuple[Milestone, ...], verb: str) -> Measure | None:
        """Teams count from the fault, the alert or the declaration, so any of those may bear a length out."""
        spans = self._spans_to(ends)
        if stated is None or not spans or any(agree(span, stated.minutes) for span, _ in spans):
            return stated
        # With no stated start, an incident may well have begun before anyone knew of it.
        if any(start.kind == "began" for _, start in spans) or stated.minutes < min(span for span, _ in spans):
            given = f"the time to {verb} is stated as {stated.minutes} minutes, and the times give {spans[0][0]}"
            self.doubts.append((stated.line, f"{given}; the stated one is used"))
        return stated

    def _spans_to(self, ends: tuple[Milestone, ...]) -> list[tuple[int, TimedMilestone]]:
        """The minutes to each of these ends from each earlier milestone, with that milestone."""
        starts = [mark for mark in self.marks if mark.kind not in (*ends, *ENDS)]
        pairs = product(starts[:MOST_COMPARED], self._marks_of(*ends)[:MOST_COMPARED])
        return [(span, start) for start, end in pairs if (span := start.time.minutes_until(end.time)) is not None]

    def _marks_of(self, *kinds: Milestone) -> list[TimedMilestone]:
        return [mark for mark in self.marks if mark.kind in kinds]

    def _computed(self, kinds: tuple[Milestone, ...]) -> Measure | None:
        starts = self._marks_of("began")
        ends = next(filter(None, map(self._marks_of, kinds)), None)
        if not (starts and ends):
            return None
        start, end = starts[0], ends[0]
        # An incident that began twice, or was over twice, has no one length.
        if end.kind in ENDS and not (_are_one(starts) and _are_one(ends)):
            return None
        span = start.time.minutes_until(end.time)
        if span is None:
            return None
        if span < 0:
            self.doubts.append((end.line, f"it is {end.kind} before it began on line {start.line}; no length is used"))
            return None
        return Measure(span, "computed", end.line)


def agree(one: int, other: int) -> bool:
    """Whether two lengths differ by no more than rounding."""
    in_whole_hours = any(minutes and not minutes % 60 for minutes in (one, other))
    return abs(one - other) <= max(SLACK_OF_HOURS if in_whole_hours else SLACK_MINUTES, SLACK_SHARE * max(one, other))


def _windows(sentence: str) -> list[int]:
    """Where each range with a time of day at both ends begins."""
    starts = (found.end() for found in WINDOW_OPENS.finditer(sentence))
    return [at for at in starts if (both := read_range(sentence[at:])) and both[0].clock is not None]


def _are_one(marks: list[TimedMilestone]) -> bool:
    spans = (mark.time.minutes_until(marks[0].time) for mark in marks[1:])
    return all(span is not None and abs(span) <= SLACK_MINUTES for span in spans)


def _runs_from_the_remedy(remark: str) -> bool:
    """True of what follows the length in "5 minutes (from the restart to the first request)"."""
    start = normal(remark).partition(" to ")[0]
    return bool(phrases("since").match(start)) and mentions(start, "remedy")


def _is_the_value(value: str, found: list[Length]) -> bool:
    """Whether the first length is the field's answer, as in "about 2 hours (…)" and "09:15 to 09:40 (25 min)"."""
    first = found[0]
    before, after = value[: first.start], value[first.end :]
    if not first.exact:
        return False
    if phrases("about").sub("", normal(before)).strip() == "":
        # In "20 min (API), 3 hours (search)", neither is the incident's.
        return len(found) == 1 or _is_aside(after, found[1].start - first.end)
    in_brackets = phrases("about").sub("", before.lower()).rstrip(" ~≈.").endswith(("(", "（", "="))
    return len(found) == 1 and in_brackets and read_stamp(value) is not None


def _is_aside(after: str, position: int) -> bool:
    """Whether what stands at `position` is in brackets, or in a later sentence."""
    between = after[:position].replace("（", "(").replace("）", ")")
    return between.count("(") > between.count(")") or ". " in between or "。" in between


def _in_prose(text: str, line: int) -> list[Measure]:
    """From "an outage lasting 2 hours", "was down for 20 minutes" and "a 90-minute outage"."""
    found = []
    for sentence in SENTENCE_BREAK.split(text)[:20]:
        if mentions(sentence, "another_time"):
            continue
        for length in lengths(sentence):
            if length.exact and _is_the_outages(length, sentence):
                found.append(Measure(length.minutes, "stated", line))
    return found


def _is_the_outages(length: Length, sentence: str) -> bool:
    before = phrases("about").sub("", normal(sentence[: length.start])).split()
    if any(phrases("lasted").fullmatch(" ".join(before[-size:])) for size in range(1, 5)):
        return True
    if phrases("for").fullmatch(" ".join(before)) and mentions(sentence, "trouble"):
        return True
    return bool(phrases("of_outage").match(normal(sentence[length.end :])))
