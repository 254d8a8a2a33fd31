"""All of a corpus's incidents, with the conclusions that pages and exports share."""

from functools import cached_property

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.incidents.causes import RecurringCause, recurring_causes
from mkdocs_retros.insight.incidents.occurrences import Occurrence, occurrences
from mkdocs_retros.insight.incidents.repeats import Repeat, promised_again, repeat_incidents


class Archive:
    """Ask for it as `analysis.derived(Archive)`, so that it is worked out once."""

    def __init__(self, analysis: Analysis) -> None:
        self.incidents = occurrences(analysis.ledger.retros)
        self.promised_again = promised_again(self.incidents)
        self.in_file: dict[str, list[Occurrence]] = {}
        for one in self.incidents:
            self.in_file.setdefault(one.document.path, []).append(one)

    @cached_property
    def repeats(self) -> list[Repeat]:
        """The groups of incidents that read like one outage."""
        return repeat_incidents(self.incidents)

    @cached_property
    def repeat_of(self) -> dict[Occurrence, Repeat]:
        """The group of each incident that is in one."""
        return {one: repeat for repeat in self.repeats for one in repeat.incidents}

    @cached_property
    def causes(self) -> list[RecurringCause]:
        """The causes that several incidents name."""
        return recurring_causes(self.incidents)
