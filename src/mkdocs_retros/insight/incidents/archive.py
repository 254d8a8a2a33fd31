"""All of a corpus's incidents, with the conclusions that pages and exports share."""

from functools import cached_property
from statistics import median

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.incidents.causes import RecurringCause, recurring_causes
from mkdocs_retros.insight.incidents.occurrences import Occurrence, occurrences
from mkdocs_retros.insight.incidents.repeats import Repeat, repeat_incidents
from mkdocs_retros.insight.standings import Standings


class Archive:
    """Ask for it as `analysis.derived(Archive)`, so that it is worked out once."""

    def __init__(self, analysis: Analysis) -> None:
        self.incidents = occurrences(analysis.ledger.retros)
        self.standings = analysis.derived(Standings)
        self.in_file: dict[str, list[Occurrence]] = {}
        for one in self.incidents:
            self.in_file.setdefault(one.document.path, []).append(one)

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
        return repeat_incidents(self.incidents, self.standings)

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
