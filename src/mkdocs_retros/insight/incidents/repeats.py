"""Incidents that read like the same outage, and what was promised in between. Likeness is no proof of one cause."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import pairwise

from mkdocs_retros.insight.follow_through import FollowThrough
from mkdocs_retros.insight.incidents.occurrences import Occurrence
from mkdocs_retros.model.entries import Action, Place
from mkdocs_retros.text.clusters import cluster
from mkdocs_retros.text.dates import MONTH_NUMBERS
from mkdocs_retros.text.index import Index, Vector, blend, total, typical_first
from mkdocs_retros.text.terms import language_of, terms, words

LEAST_LIKENESS = 0.22
SHARED_WORDS = 5
# A timeline that runs longer than this tells of the follow-up too.
LONGEST_INCIDENT_DAYS = 14
LONGEST_TEXT = 12_000
# How much the title, the summary with the causes, and the whole text each count.
WEIGHTS = (1, 1, 2)
# "https://status.example.com/12", whose words two incidents share only because one team wrote both
URL = re.compile(r"https?://\S+")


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
    return URL.sub(" ", " ".join(texts)[:LONGEST_TEXT])
