"""Incidents that read like the same outage, and what was promised in between."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from mkdocs_retros.insight.follow_through import STANDINGS, UNDONE, JudgedAction, Standings
from mkdocs_retros.insight.incidents.likeness import IncidentWords
from mkdocs_retros.insight.incidents.occurrences import Occurrence
from mkdocs_retros.insight.themes.clusters import cluster
from mkdocs_retros.text.index import dot, total

LEAST_LIKENESS = 0.22
SHARED_WORDS = 5
# A timeline that runs longer than this tells of the follow-up too.
LONGEST_INCIDENT_DAYS = 14


@dataclass(frozen=True)
class Recurrence:
    """An incident beside the last one like it."""

    earlier: Occurrence
    later: Occurrence
    promises: tuple[JudgedAction, ...]  # those of the earlier one, the undone first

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
    def undone(self) -> tuple[JudgedAction, ...]:
        """The promises of which something shows that they were not kept."""
        if self.days is None:
            return ()  # with no dates, neither incident is known to be the earlier
        if self._overlap:
            return ()  # nothing had been promised yet
        return tuple(promise for promise in self.promises if promise.standing in UNDONE)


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


def repeat_incidents(incidents: Sequence[Occurrence], standings: Standings) -> list[Repeat]:
    """The groups among these incidents, which come oldest first. The largest and then the latest group leads."""
    if len(incidents) < 2:
        return []
    likeness = IncidentWords(incidents)
    groups = [members for members in cluster(likeness.vectors, LEAST_LIKENESS) if len(members) > 1]
    repeats = []
    for members in sorted(groups, key=lambda members: (-len(members), -members[-1])):
        group = tuple(incidents[index] for index in members)
        words = likeness.shared_words(members, SHARED_WORDS)
        steps = tuple(recurrence(earlier, later, standings) for earlier, later in pairwise(group))
        repeats.append(Repeat(_name(likeness, members), group, words, steps))
    return repeats


def recurrence(earlier: Occurrence, later: Occurrence, standings: Standings) -> Recurrence:
    """How the promises of one incident stood when the other came."""
    promises = [standings.on(later.date, earlier.document, action) for action in earlier.actions]
    return Recurrence(earlier, later, tuple(sorted(promises, key=lambda one: STANDINGS.index(one.standing))))


def _name(likeness: IncidentWords, members: list[int]) -> str:
    """The subject of the most typical one that has a subject."""
    centre = total(likeness.vectors[index] for index in members)
    typical = sorted(members, key=lambda index: -round(dot(likeness.vectors[index], centre), 9))
    incidents = [likeness.incidents[index] for index in typical]
    return next((one.subject for one in incidents if one.subject), incidents[0].title)
