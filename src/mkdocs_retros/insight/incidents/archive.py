"""All of a corpus's incidents, with the conclusions that pages and exports share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.follow_through import follow_through
from mkdocs_retros.insight.incidents.occurrences import Occurrence, occurrences
from mkdocs_retros.insight.incidents.repeats import Repeat, repeat_incidents
from mkdocs_retros.insight.trends import Period
from mkdocs_retros.model.incident import Cause
from mkdocs_retros.text.clusters import cluster
from mkdocs_retros.text.index import Index, typical_first
from mkdocs_retros.text.terms import language_of, terms

LEAST_LIKENESS = 0.32
LONGEST_READ = 600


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
    vectors = Index(terms(cause.text[:LONGEST_READ], language) for _, cause in mentions).vectors()
    found = []
    for members in sorted(cluster(vectors, LEAST_LIKENESS), key=lambda members: -members[-1]):
        typical = typical_first(vectors, members[::-1])[0]
        found.append(RecurringCause(mentions[typical][1], tuple(mentions[index] for index in members)))
    return sorted((cause for cause in found if len(cause.incidents) > 1), key=lambda cause: -len(cause.incidents))


class Archive:
    """Ask for it as `analysis.derived(Archive)`, so that it is worked out once."""

    def __init__(self, analysis: Analysis) -> None:
        self.incidents = occurrences(analysis.ledger.retros)
        self.promises = analysis.derived(follow_through)
        self.in_file: dict[str, list[Occurrence]] = {}
        for one in self.incidents:
            self.in_file.setdefault(one.document.path, []).append(one)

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
