"""The day on which an incident began, which is often not the day on which it was written up."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from mkdocs_retros.parse.formats.postmortem.measures import TimedMilestone
from mkdocs_retros.parse.formats.postmortem.moments import DAY, HALF_DAY, Time

# Events this many days before the rest of a timeline are the incident's history.
MOST_DAYS_OF_HISTORY = 14
# A file that is dated this long after its timeline has a timeline that was copied from an older one.
MOST_DAYS_TO_WRITE_UP = 90


@dataclass(frozen=True)
class Dates:
    """The days that a postmortem gives outside its timeline."""

    named: date | None = None  # in its title, or in a field such as "Incident date"
    told: date | None = None  # the first in its opening
    filed: date | None = None  # in its path or a plain "Date" field, and so perhaps that of the review

    @property
    def best(self) -> date | None:
        """The day to take bare times to be on."""
        if self.told and self.filed and not 0 <= (self.filed - self.told).days <= MOST_DAYS_OF_HISTORY:
            return self.named or self.filed
        return self.named or self.told or self.filed


def beginning(dates: Dates, marks: list[TimedMilestone], times: list[Time], unnoticed: int | None) -> Time | None:
    """A stated start, a stated day that the timeline bears out, or else the timeline's own first day.

    `unnoticed` is how many minutes the incident is said to have gone undetected.
    """
    for mark in marks:
        if mark.kind == "began" and mark.time.dated:
            return mark.time
    every = times + [mark.time for mark in marks]
    if dated := sorted((time for time in every if time.dated), key=_minute):
        return Time(_day_by_timeline(dates, dated, unnoticed))
    return Time(dates.best) if dates.best else None


def _day_by_timeline(dates: Dates, times: list[Time], unnoticed: int | None) -> date:
    busy = Counter(time.day for time in times)
    busiest, last = busy.most_common(1)[0][0], times[-1].day
    if dates.named and times[0].day <= dates.named <= last:
        return dates.named
    if dates.told and dates.told in busy:
        return dates.told
    if dates.filed and dates.filed in busy and (dates.filed != last or busiest == last):
        return _stretch(times, dates.filed, DAY + HALF_DAY)[0].day
    if dates.best and (dates.best - last).days > MOST_DAYS_TO_WRITE_UP:
        return dates.best
    return _first_day(_stretch(times, busiest, MOST_DAYS_OF_HISTORY * DAY), unnoticed)


def _minute(time: Time) -> int:
    return time.day.toordinal() * DAY + (HALF_DAY if time.clock is None else time.clock)


def _stretch(times: list[Time], day: date, longest_gap: int) -> list[Time]:
    """The times from the last long gap before `day`."""
    gaps = enumerate(pairwise(times), 1)
    starts = [n for n, (one, other) in gaps if other.day <= day and _minute(other) - _minute(one) > longest_gap]
    return times[max(starts, default=0) :]


def _first_day(times: list[Time], unnoticed: int | None) -> date:
    """A release two days earlier is not the start of an incident that was detected within the hour."""
    for one, other in pairwise(times):
        if unnoticed is None or _minute(other) - _minute(one) <= max(2 * unnoticed, HALF_DAY):
            return one.day
    return times[-1].day
