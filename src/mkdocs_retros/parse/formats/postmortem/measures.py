"""When an incident began, was detected and was over, and how long that took: as stated, or from those times."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache
from itertools import product

from mkdocs_retros.diagnostics import quoted
from mkdocs_retros.model.incident import MILESTONES, Event, Milestone, MinutesSource
from mkdocs_retros.parse.formats.postmortem.facts import Fact, Length, ends_with, fact_key, lengths, mentions, phrases
from mkdocs_retros.parse.formats.postmortem.timeline import Note, Time, has_clock, resolve
from mkdocs_retros.text.dates import Stamp, read_range, read_stamp
from mkdocs_retros.text.vocabulary import normal, tables

LONGEST_READ = 600
# the breaks in "Detected: the alert fires", "Rolled back (resolved)" and "Rolled back. Service restored"
CLAUSE_BREAK = re.compile(r"[()（）\[\]:：;,、。·!—–→]|\.(?: |$)| - ")
MOST_WORDS_BEFORE, MOST_WORDS_AFTER = 2, 3
# A start further down than this is that of some later trouble.
MOST_EVENTS_BEFORE = 2
# The fields that give the time to recover. The first of them that has a value is taken.
RECOVERY_KEYS = ("to_recover", "outage_length", "length", "to_mitigate", "to_resolve")
ENDS: tuple[Milestone, ...] = ("recovered", "mitigated", "resolved")
# Lengths this close agree, since people round: by minutes, or by a share of the length.
SLACK_MINUTES, SLACK_OF_HOURS, SLACK_SHARE = 5, 15, 0.1
MOST_COMPARED = 20
# what leads into "from 09:15 to 09:40" and "between 09:15 and 09:40"
WINDOW_OPENS = re.compile(r"(?i)\b(?:from|between) ")

Sentence = tuple[int, str]  # line and text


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


@dataclass(frozen=True)
class Measure:
    """A number of minutes, and what it rests on."""

    minutes: int
    basis: MinutesSource
    line: int


@dataclass
class Measurer:
    """Takes the measures of one incident, and notes in `doubts` the line and cause of each contradiction."""

    facts: list[Fact]
    marks: list[Mark]
    day: date | None
    doubts: list[tuple[int, str]] = field(default_factory=list)

    def recovery(self, opening: list[Sentence]) -> Measure | None:
        """A field's word first, then that of the opening, then the span from start to end."""
        if stated := next(filter(None, map(self._in_facts, RECOVERY_KEYS)), None):
            return self._checked(stated, ENDS, "recover")
        if told := [measure for line, text in opening for measure in _in_sentence(text, line)]:
            # Different lengths in prose are those of different services, and no contradiction.
            is_one = all(agree(measure.minutes, told[0].minutes) for measure in told)
            return self._checked(told, ENDS, "recover") if is_one else None
        # An author who wrote "at least a day" or "unknown" knew better than a sum of ours.
        if any(fact.key in RECOVERY_KEYS for fact in self.facts):
            return None
        if self._marks_of("began") and self._marks_of(*ENDS):
            return self._computed(ENDS)
        return self._in_a_window(opening)

    def detection(self) -> Measure | None:
        """A field's word, or else the span from the start to the first detection."""
        if stated := self._in_facts("to_detect"):
            return self._checked(stated, ("detected",), "detect")
        return None if any(fact.key == "to_detect" for fact in self.facts) else self._computed(("detected",))

    def _in_facts(self, key: str) -> list[Measure]:
        return [measure for fact in self.facts if fact.key == key and (measure := self._in_fact(fact))]

    def _in_fact(self, fact: Fact) -> Measure | None:
        found, span = lengths(fact.value), self._span(fact.value, fact.line)
        if not found:
            return span
        if _is_the_value(fact.value, found):
            if span and not agree(span.minutes, found[0].minutes):
                cause = f"{quoted(fact.value)} spans {span.minutes} minutes; the stated length is used"
                self.doubts.append((fact.line, cause))
            return Measure(found[0].minutes, "stated", fact.line)
        # "Builds were unavailable for about 15 hours"
        is_a_sentence = len(found) == 1 and fact.key in RECOVERY_KEYS
        return next(iter(_in_sentence(fact.value, fact.line)), None) if is_a_sentence else None

    def _in_a_window(self, opening: list[Sentence]) -> Measure | None:
        """From "Between 09:15 and 09:40, search was down", if the opening gives no other range."""
        rests = ((line, text, text[opens.end() :]) for line, text in opening for opens in WINDOW_OPENS.finditer(text))
        windows = [(text, self._span(rest, line)) for line, text, rest in rests if has_clock(rest) and read_range(rest)]
        if len(windows) != 1:
            return None
        text, span = windows[0]
        is_hedged = mentions(text, "another_time") or mentions(text, "part_of_the_time")
        if not (span and mentions(text, "out_of_service")) or is_hedged:
            return None
        return span if all(agree(span.minutes, length.minutes) for length in lengths(text)) else None

    def _span(self, text: str, line: int) -> Measure | None:
        """Of the "09:15 to 09:40" with which a text begins, when it gives no other time."""
        both = read_range(text)
        if both is None or ":" in text[both[1].end :].rstrip(":") or (both[1].days and not both[0].days):
            return None
        start, end = resolve(both, self.day, "")
        minutes = start.minutes_until(end) if start and end else None
        return Measure(minutes, "computed", line) if minutes and minutes > 0 else None

    def _checked(self, measures: list[Measure], ends: tuple[Milestone, ...], verb: str) -> Measure | None:
        """The first of some stated lengths, unless they disagree. Times that disagree with it are only noted."""
        first = min(measures, key=lambda measure: measure.basis != "stated")
        if other := next((measure for measure in measures if not agree(measure.minutes, first.minutes)), None):
            both = f"{first.minutes} minutes on line {first.line} and as {other.minutes} on line {other.line}"
            self.doubts.append((other.line, f"the time to {verb} is given as {both}, so neither is used"))
            return None
        # Teams count from the fault, the alert or the declaration, so any of those may bear a length out.
        starts = [mark for mark in self.marks if mark.kind not in (*ends, *ENDS)][:MOST_COMPARED]
        pairs = product(starts, self._marks_of(*ends)[:MOST_COMPARED])
        spans = [span for start, end in pairs if (span := start.time.minutes_until(end.time)) is not None]
        # With no stated start, an incident may well have begun before anyone knew of it.
        is_checked = spans and (self._marks_of("began") or first.minutes < min(spans))
        if is_checked and not any(agree(span, first.minutes) for span in spans):
            given = f"the time to {verb} is stated as {first.minutes} minutes, and the times give {spans[0]}"
            self.doubts.append((first.line, f"{given}; the stated one is used"))
        return first

    def _marks_of(self, *kinds: Milestone) -> list[Mark]:
        return [mark for mark in self.marks if mark.kind in kinds]

    def _computed(self, kinds: tuple[Milestone, ...]) -> Measure | None:
        starts = self._marks_of("began")
        ends = next(filter(None, map(self._marks_of, kinds)), None)
        # An incident that began twice, or was over twice, has no one length.
        if not (starts and ends) or (ends[0].kind in ENDS and not (_are_one(starts) and _are_one(ends))):
            return None
        start, end = starts[0], ends[0]
        span = start.time.minutes_until(end.time)
        if span is not None and span < 0:
            self.doubts.append((end.line, f"it is {end.kind} before it began on line {start.line}; no length is used"))
            return None
        return None if span is None else Measure(span, "computed", end.line)


def agree(one: int, other: int) -> bool:
    """Whether two lengths differ by no more than rounding."""
    in_whole_hours = any(minutes and not minutes % 60 for minutes in (one, other))
    return abs(one - other) <= max(SLACK_OF_HOURS if in_whole_hours else SLACK_MINUTES, SLACK_SHARE * max(one, other))


def _are_one(marks: list[Mark]) -> bool:
    spans = (mark.time.minutes_until(marks[0].time) for mark in marks[1:])
    return all(span is not None and abs(span) <= SLACK_MINUTES for span in spans)


def _is_the_value(value: str, found: list[Length]) -> bool:
    """Whether the first length is a field's answer, as in "about 2 hours (…)" and "09:15 to 09:40 (25 min)"."""
    first = found[0]
    before, after = phrases("about").sub("", value[: first.start].lower()), normal(value[first.end :])
    # "5 minutes (from the restart to the first request)" is how long the remedy took.
    if not first.exact or (phrases("since").match(after) and mentions(after.partition(" to ")[0], "remedy")):
        return False
    if normal(before):
        return len(found) == 1 and before.rstrip(" ~≈.").endswith(("(", "（", "=")) and bool(read_stamp(value))
    if len(found) == 1 or phrases("in_all").match(after):
        return True
    # A second length must be an aside. In "20 min (API), 3 hours (search)", neither is the incident's.
    between = value[first.end : found[1].start].replace("（", "(").replace("）", ")")
    return between.count("(") > between.count(")") or ". " in between or "。" in between


def _in_sentence(sentence: str, line: int) -> list[Measure]:
    """From "an outage lasting 2 hours", "was down for 20 minutes" and "a 90-minute outage"."""
    found = [] if mentions(sentence, "another_time") else lengths(sentence)
    return [Measure(each.minutes, "stated", line) for each in found if each.exact and _is_the_outages(each, sentence)]


def _is_the_outages(length: Length, sentence: str) -> bool:
    before = phrases("about").sub("", normal(sentence[: length.start])).strip()
    if phrases("of_outage").match(normal(sentence[length.end :])) or ends_with(before, "outage_of"):
        return True
    if ends_with(before, "lasted"):
        return mentions(before, "incident") or mentions(before, "out_of_service")
    if before == "for":
        return mentions(sentence, "trouble")
    # In "down for 2 hours, and slow for a day", the clause of the second has no outage.
    clause = sentence[: length.start].rpartition(", ")[2]
    is_cut_short = phrases("until").match(normal(sentence[length.end :]))
    return before.endswith(" for") and mentions(clause, "out_of_service") and not is_cut_short
