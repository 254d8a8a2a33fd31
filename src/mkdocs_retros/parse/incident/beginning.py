"""The day on which an incident began, which is often not the day on which it was written up."""

from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from mkdocs_retros.parse.incident.measures import Mark
from mkdocs_retros.parse.incident.moments import Time

# Events further apart than this are not of one stretch: the earlier ones are the incident's history.
MOST_DAYS_APART = 1
MOST_DAYS_OF_HISTORY = 14


@dataclass(frozen=True)
class Dates:
    """The days that a postmortem gives outside its timeline."""

    named: date | None = None  # in its title or its path, or in a field such as "Incident date"
    written: date | None = None  # in a plain "Date" field, which may be that of the review
    told: date | None = None  # the first in its opening

    @property
    def best(self) -> date | None:
        """The day to take bare times to be on."""
        return self.named or self.told or self.written


def beginning(dates: Dates, marks: list[Mark], times: list[Time]) -> Time | None:
    """A stated start; or a stated day that the timeline bears out; or the timeline's own first day."""
    if began := next((mark.time for mark in marks if mark.kind == "began" and mark.time.dated), None):
        return began
    days = sorted({time.day for time in [*times, *(mark.time for mark in marks)] if time.dated})
    if dates.named and (not days or dates.named <= days[-1] or (dates.named - days[-1]).days > 300):
        return Time(dates.named)
    if not days:
        return Time(dates.best) if dates.best else None
    if dates.told in days and dates.told:
        return Time(dates.told)
    if dates.written and dates.written in days[:-1]:
        return Time(_start_of_stretch(days, dates.written, MOST_DAYS_APART))
    busiest = max(days, key=[time.day for time in times[:500]].count)
    return Time(_start_of_stretch(days, busiest, MOST_DAYS_OF_HISTORY))


def _start_of_stretch(days: list[date], within: date, most_apart: int) -> date:
    starts = [later for earlier, later in pairwise(days) if (later - earlier).days > most_apart and later <= within]
    return starts[-1] if starts else days[0]
