"""The day on which an incident began, which is often not the day on which it was written up."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from mkdocs_retros.parse.formats.postmortem.facts import Fact
from mkdocs_retros.parse.formats.postmortem.measures import RECOVERY_KEYS, Sentence
from mkdocs_retros.parse.formats.postmortem.milestones import Mark
from mkdocs_retros.parse.formats.postmortem.moments import DAY, HALF_DAY, Time, resolve
from mkdocs_retros.text.dates import find_moment, find_period, read_stamp

# Events this many days before the rest of a timeline are the incident's history.
MOST_DAYS_OF_HISTORY = 14
# A file that is dated this long after its timeline has a timeline that was copied from an older one.
MOST_DAYS_TO_WRITE_UP = 90
# what follows the first time in "20:20 UTC → 00:20 UTC 2026-03-03", where the only date is that of the end
RANGE_END = re.compile(r"(?<=\d:\d\d)[^\d]{0,30}?(?:→|->|–|—| - | to | until ).*")


@dataclass(frozen=True)
class Dates:
    """The days that a postmortem gives outside its timeline."""

    named: date | None = None  # in its title, or in a field such as "Incident date"
    filed: date | None = None  # in its path or a plain "Date" field, and so perhaps that of the review
    told: date | None = None  # the first in its opening
    agreed: bool = False  # whether its title, its path and a field all give one day

    def with_text(self, facts: list[Fact], opening: list[Sentence]) -> "Dates":
        """These, and the days in an incident's facts and its opening."""
        filed = day_in_facts(facts, "date") or self.filed
        told = [RANGE_END.sub("", fact.value) for fact in facts if fact.key in RECOVERY_KEYS]
        days = (first_day(text, filed) for text in [*told, *(text for _, text in opening)])
        named = day_in_facts(facts, "incident_date") or self.named
        return Dates(named, filed, next(filter(None, days), None), self.agreed)

    @property
    def best(self) -> date | None:
        """The day to take bare times to be on."""
        if self.told and self.filed and not 0 <= (self.filed - self.told).days <= MOST_DAYS_OF_HISTORY:
            return self.named or self.filed
        return self.named or self.told or self.filed

    def belie(self, times: list[Time]) -> bool:
        """Whether a timeline is too far from these days to be this incident's."""
        days = [time.day for time in times if time.dated]
        if not (days and self.best):
            return False
        is_weeks_away = min(abs((day - self.best).days) for day in days) > MOST_DAYS_OF_HISTORY
        return (self.agreed and is_weeks_away) or (self.best - max(days)).days > MOST_DAYS_TO_WRITE_UP


def first_day(text: str, near: date | None = None) -> date | None:
    """The first day that a text gives. One that opens it may take its year from `near`."""
    moment = find_moment(text)
    if (period := find_period(text)) and moment and moment.day == period[1].day:
        moment = period[0]
    whole = date.fromisoformat(moment.day) if moment and moment.day else None
    stamp = read_stamp(text)
    time = resolve([stamp], whole or near, "")[0] if stamp and stamp.days else None
    return time.day if time and time.dated else whole


def day_in_facts(facts: list[Fact], key: str) -> date | None:
    """The first day that a field of this kind gives."""
    return next(filter(None, (first_day(fact.value) for fact in facts if fact.key == key)), None)


def beginning(dates: Dates, marks: list[Mark], times: list[Time], unnoticed: int | None) -> Time | None:
    """A stated start, a stated day that the timeline bears out, or else the timeline's own first day.

    `unnoticed` is how many minutes the incident is said to have gone undetected.
    """
    if start := next((mark.time for mark in marks if mark.kind == "began" and mark.time.dated), None):
        return start
    if dated := sorted((time for time in [*times, *(mark.time for mark in marks)] if time.dated), key=_minute):
        return Time(_day_by_timeline(dates, dated, unnoticed))
    return Time(dates.best) if dates.best else None


def _day_by_timeline(dates: Dates, times: list[Time], unnoticed: int | None) -> date:
    busy = Counter(time.day for time in times)
    busiest, last = busy.most_common(1)[0][0], times[-1].day
    if dates.named and (times[0].day - dates.named).days <= 1 and dates.named <= last:
        return dates.named
    if dates.told and dates.told in busy:
        return dates.told
    if dates.filed and dates.filed in busy and (dates.filed != last or busiest == last):
        return _stretch(times, dates.filed, DAY + HALF_DAY)[0].day
    # A release two days earlier is not the start of an incident that was detected within the hour.
    stretch = _stretch(times, busiest, MOST_DAYS_OF_HISTORY * DAY)
    for one, other in pairwise(stretch):
        if unnoticed is None or _minute(other) - _minute(one) <= max(2 * unnoticed, HALF_DAY):
            return one.day
    return stretch[-1].day


def _minute(time: Time) -> int:
    return time.day.toordinal() * DAY + (HALF_DAY if time.clock is None else time.clock)


def _stretch(times: list[Time], day: date, longest_gap: int) -> list[Time]:
    """The times from the last long gap before `day`."""
    gaps = enumerate(pairwise(times), 1)
    starts = [n for n, (one, other) in gaps if other.day <= day and _minute(other) - _minute(one) > longest_gap]
    return times[max(starts, default=0) :]
