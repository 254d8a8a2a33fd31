"""What a set of incidents shows: which read like one outage, which causes recur, and what was promised in between."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import pairwise
from statistics import median

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.follow_through import FollowThrough, follow_through
from mkdocs_retros.insight.trends import Period
from mkdocs_retros.link.issues.grouping import grouped
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Action, Place
from mkdocs_retros.model.incident import Cause, Incident
from mkdocs_retros.text.clusters import cluster
from mkdocs_retros.text.dates import MONTH_NUMBERS
from mkdocs_retros.text.index import Index, Vector, blend, total, typical_first
from mkdocs_retros.text.terms import language_of, terms, words
from mkdocs_retros.text.vocabulary import normal, tables

# How alike incidents must be to read like one outage, and how many of the words that they share are shown.
LEAST_LIKENESS, SHARED_WORDS = 0.22, 5
# A timeline that runs longer than this tells of the follow-up too.
LONGEST_INCIDENT_DAYS = 14
LONGEST_TEXT = 12_000
# How much the title, the summary with the causes, and the whole text each count.
WEIGHTS = (1, 1, 2)
# what a title says before its subject: "Incident on 2026-03-02 - ", "PM-014: ", "Postmortem: ", "March 2, 2026 - "
TITLE_PREFIX = re.compile(
    r"(?i)(?:(?:post-?mortem|(?:post[- ])?incident(?: report| review)?)(?: on| for)?(?: ?[:—–-] ?| (?=\d)|$))?"
    r"(?:(?:\d{4}-\d\d-\d\d|[a-z]{3,9} [\d-]{1,5},? \d{4}|[a-z]{2,3}-?\d[\d-]{1,9}(?=:| [—–-] ))[ ,:—–-]{0,4})?"
)
# How alike two causes must be to be one, and how much of each is read.
SAME_CAUSE, LONGEST_CAUSE = 0.32, 600


@dataclass(frozen=True, eq=False)
class Occurrence:
    """One incident, with the actions that were promised after it."""

    document: Document
    incident: Incident
    title: str
    date: str | None
    actions: tuple[Action, ...]
    causes: tuple[Cause, ...]  # or, where it names none, what it says went wrong
    anchor: str = ""  # of its heading, in a file of several
    line: int = 1

    @property
    def subject(self) -> str:
        """The title without its date or number. Empty when that is all there is to it."""
        return TITLE_PREFIX.sub("", self.title, count=1)

    @property
    def order(self) -> tuple[str, str, str, int]:
        """Sorts the oldest first."""
        return self.date or "", self.incident.started_at or "", self.document.path, self.line


def occurrences(documents: Iterable[Document]) -> list[Occurrence]:
    """Every incident in these documents, oldest first."""
    return sorted((found for document in documents for found in _in_document(document)), key=lambda one: one.order)


def _in_document(document: Document) -> Iterator[Occurrence]:
    if not (incident := document.incident):
        return
    if not incident.parts:
        causes = incident.causes or tuple(Cause(line=item.line, text=item.text) for item in document.frictions)
        yield Occurrence(document, incident, document.title, document.date, document.actions, causes)
    # Actions below the last of several incidents answer them all, and so were promised after the last.
    actions = grouped((action.stage, action) for action in document.actions)
    for stage, part in enumerate(incident.parts):
        began = part.incident.started_at
        day, own = began[:10] if began else document.date, tuple(actions.get(stage, ()))
        yield Occurrence(document, part.incident, part.title, day, own, part.incident.causes, part.anchor, part.line)


def severity_key(written: str) -> str:
    """What the spellings of one severity have in common."""
    return "".join(char for char in written.casefold() if char.isalnum())


def ranked(severities: Iterable[str]) -> dict[str, str]:
    """The spelling of each severity by its key, from the gravest down."""
    spelling: dict[str, str] = {}
    for written in severities:
        spelling.setdefault(severity_key(written), written)
    return {key: spelling[key] for key in sorted(spelling, key=lambda key: (_rank(spelling[key]), key))}


def _rank(written: str) -> int:
    if digit := next((char for char in written if char.isdecimal()), None):
        return int(digit)
    levels = tables()["severity_levels"]
    return next((int(level) for level, words in levels.items() if set(words) & set(normal(written).split())), 10)


@dataclass(frozen=True)
class Recurrence:
    """An incident beside an earlier one."""

    earlier: Occurrence
    later: Occurrence
    promises: FollowThrough

    @property
    def days(self) -> int | None:
        """From one to the other."""
        if not (self.earlier.date and self.later.date):
            return None
        return (date.fromisoformat(self.later.date) - date.fromisoformat(self.earlier.date)).days

    @property
    def _overlap(self) -> bool:
        """Whether the later one began on the same day, or while the earlier one's timeline was still running."""
        last = max((event.at[:10] for event in self.earlier.incident.events if event.at), default="")
        is_running = last > (self.later.date or "") and (self.days or 0) <= LONGEST_INCIDENT_DAYS
        return self.days == 0 or is_running

    @property
    def undone(self) -> tuple[Action, ...]:
        """The earlier one's actions that are known not to have been done by then. An unticked box does not show it."""
        if self.days is None or not self.later.date or self._overlap:
            return ()  # neither is known to be the earlier, or nothing had been promised yet
        return tuple(one for one in self.earlier.actions if self.promises.of(one).was_undone_on(self.later.date))


@dataclass(frozen=True)
class Repeat:
    """Two or more incidents that are much alike in their words, oldest first."""

    name: str
    incidents: tuple[Occurrence, ...]
    shared_words: tuple[str, ...]
    recurrences: tuple[Recurrence, ...]

    @property
    def paths(self) -> list[str]:
        """The files that tell of them."""
        return list(dict.fromkeys(one.document.path for one in self.incidents))


class IncidentWords:
    """The words of each incident, weighed against those of the others."""

    def __init__(self, incidents: Sequence[Occurrence]) -> None:
        self.incidents = incidents
        self.language = language_of(one.incident.summary for one in incidents)

    @cached_property
    def vectors(self) -> list[Vector]:
        """One for each incident, of length 1."""
        each = [self._terms(one) for one in self.incidents]
        # An archive shares a template, so even among a few incidents a word that all of them have says nothing.
        index = Index(([term for part in parts for term in part] for parts in each), unseen=1)
        return [blend(*zip(map(index.vector, parts), WEIGHTS, strict=True)) for parts in each]

    def _terms(self, one: Occurrence) -> list[list[str]]:
        """Without its actions: that two incidents led to the same promise must not be what makes them alike."""
        title, gist, whole = (terms(text, self.language) for text in _texts(one))
        promised = Counter(terms(_joined(action.text for action in one.actions), self.language))
        return [title, gist, whole if one.anchor else list((Counter(whole) - promised).elements())]

    def shared_words(self, members: Sequence[int], most: int) -> tuple[str, ...]:
        """The weightiest words that most of these incidents have, as one of them spells each."""
        vectors = [self.vectors[index] for index in members]
        needed = max(2, len(vectors) // 2 + 1)
        weights = {t: w for t, w in total(vectors).items() if sum(t in vector for vector in vectors) >= needed}
        texts = (text for index in members[:3] for text in _texts(self.incidents[index]))
        spelling = {word.stem: word.written for text in texts for word in words(text, self.language)}
        telling = {term for term in weights.keys() & spelling.keys() if spelling[term].lower() not in MONTH_NUMBERS}
        ranked = sorted(telling, key=lambda term: (-weights[term], term))
        return tuple(spelling[term] for term in ranked[:most])


def repeat_incidents(incidents: Sequence[Occurrence], promises: FollowThrough) -> list[Repeat]:
    """The groups among these incidents, which come oldest first. The largest and then the latest group leads."""
    if len(incidents) < 2:
        return []
    likeness = IncidentWords(incidents)
    groups = [members for members in cluster(likeness.vectors, LEAST_LIKENESS) if len(members) > 1]
    repeats = []
    for members in sorted(groups, key=lambda members: (-len(members), -members[-1])):
        group = tuple(incidents[index] for index in members)
        words = likeness.shared_words(members, SHARED_WORDS)
        steps = tuple(Recurrence(earlier, later, promises) for earlier, later in pairwise(group))
        repeats.append(Repeat(_name(likeness, members), group, words, steps))
    return repeats


def unkept(incidents: Sequence[Occurrence], repeats: Sequence[Repeat], promises: FollowThrough) -> list[Recurrence]:
    """Each incident with a promise that was undone at a later one, which is like it or made that promise again."""
    at = {Place(one.document.path, action.line): one for one in incidents for action in one.actions}
    pairs = [(step.earlier, step.later) for repeat in repeats for step in repeat.recurrences]
    pairs += [(at[a.repeats[-1]], one) for one in incidents for a in one.actions if a.repeats and a.repeats[-1] in at]
    steps = (Recurrence(earlier, later, promises) for earlier, later in dict.fromkeys(pairs))
    return sorted((step for step in steps if step.undone), key=lambda step: step.later.order, reverse=True)


def _name(likeness: IncidentWords, members: list[int]) -> str:
    """The subject of the most typical one that has a subject."""
    incidents = [likeness.incidents[index] for index in typical_first(likeness.vectors, members)]
    return next((one.subject for one in incidents if one.subject), incidents[0].title)


def _texts(one: Occurrence) -> tuple[str, str, str]:
    gist = _joined([one.incident.summary, *(cause.text for cause in one.causes)])
    if one.anchor:
        return one.subject, gist, _joined([gist, *(event.text for event in one.incident.events)])
    return one.subject, gist, _joined(text for _, _, text in one.document.body.sections)


def _joined(texts: Iterable[str]) -> str:
    """Without addresses, whose words two incidents share only because one team wrote both."""
    return " ".join(word for word in " ".join(texts)[:LONGEST_TEXT].split() if "://" not in word)


@dataclass(frozen=True)
class RecurringCause:
    """Causes that read alike, from two incidents or more, oldest first."""

    typical: Cause
    mentions: tuple[tuple[Occurrence, Cause], ...]

    @property
    def incidents(self) -> list[Occurrence]:
        """Those that name it."""
        return list(dict.fromkeys(one for one, _ in self.mentions))


def recurring_causes(incidents: Sequence[Occurrence]) -> list[RecurringCause]:
    """Those of the most incidents first, and of equals the latest."""
    mentions = [(one, cause) for one in incidents for cause in one.causes]
    language = language_of(cause.text for _, cause in mentions)
    vectors = Index(terms(cause.text[:LONGEST_CAUSE], language) for _, cause in mentions).vectors()
    found = []
    for members in sorted(cluster(vectors, SAME_CAUSE), key=lambda members: -members[-1]):
        typical = typical_first(vectors, members[::-1])[0]
        found.append(RecurringCause(mentions[typical][1], tuple(mentions[index] for index in members)))
    return sorted((cause for cause in found if len(cause.incidents) > 1), key=lambda cause: -len(cause.incidents))


class Archive:
    """Ask for it as `analysis.derived(Archive)`, so that it is worked out once."""

    def __init__(self, analysis: Analysis) -> None:
        self.incidents = occurrences(analysis.ledger.retros)
        self.promises = analysis.derived(follow_through)
        self.in_file = grouped((one.document.path, one) for one in self.incidents)

    def within(self, period: Period) -> list[Occurrence]:
        """The incidents that began in a period."""
        return [one for one in self.incidents if period.holds(one.date)]

    @cached_property
    def recoveries(self) -> list[int]:
        """The minutes to recover, of the incidents that give them."""
        return [one.incident.minutes for one in self.incidents if one.incident.minutes is not None]

    @cached_property
    def detections(self) -> list[int]:
        """The minutes to detect, of the incidents that give them."""
        return [one.incident.detect_minutes for one in self.incidents if one.incident.detect_minutes is not None]

    @cached_property
    def repeats(self) -> list[Repeat]:
        """The groups of incidents that read like one outage."""
        return repeat_incidents(self.incidents, self.promises)

    @cached_property
    def repeat_of(self) -> dict[Occurrence, Repeat]:
        """The group of each incident that is in one."""
        return {one: repeat for repeat in self.repeats for one in repeat.incidents}

    @cached_property
    def causes(self) -> list[RecurringCause]:
        """The causes that several incidents name."""
        return recurring_causes(self.incidents)

    @cached_property
    def recurring_of(self) -> dict[tuple[Occurrence, int], RecurringCause]:
        """By an incident and the line of one of its causes."""
        return {(one, cause.line): group for group in self.causes for one, cause in group.mentions}


def middle(minutes: list[int]) -> int | None:
    """The median. A mean would be the story of the one worst outage."""
    return round(median(minutes)) if minutes else None
