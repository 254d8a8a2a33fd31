"""Causes that several incidents name in much the same words."""

from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.incidents.occurrences import Occurrence
from mkdocs_retros.insight.themes.clusters import cluster
from mkdocs_retros.model.incident import Cause
from mkdocs_retros.parse.text.terms import language_of, terms
from mkdocs_retros.parse.text.vectors import Space, dot, total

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
    each = [terms(cause.text[:LONGEST_READ], language) for _, cause in mentions]
    space = Space(each)
    vectors = [space.vector(own) for own in each]
    found = []
    for members in sorted(cluster(vectors, LEAST_LIKENESS), key=lambda members: -members[-1]):
        centre = total(vectors[index] for index in members)
        _, typical = max((round(dot(vectors[index], centre), 9), index) for index in members)
        found.append(RecurringCause(mentions[typical][1], tuple(mentions[index] for index in members)))
    return sorted((cause for cause in found if len(cause.incidents) > 1), key=lambda cause: -len(cause.incidents))
