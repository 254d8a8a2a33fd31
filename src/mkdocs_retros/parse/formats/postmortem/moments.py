"""Written times made whole: a bare time takes the day and zone of the one before, and rolls over at midnight."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta, timezone

from mkdocs_retros.text.dates import Day, Stamp, day_of, offset_of

DAY, HALF_DAY = 1440, 720
# A bare time this little before the last one was written out of order. One further back is on the next day.
MOST_MINUTES_OUT_OF_ORDER = 180
# "03/04" is settled by a known day only when one reading is this near to it.
NEAR = timedelta(days=14)
# A day with no time that lies this far back tells of what led up to the incident.
HISTORY = timedelta(days=7)
# Stands in for the day in a file that states none, so that its times can still be compared.
SOME_DAY = date(2000, 6, 15)


@dataclass(frozen=True)
class Time:
    """A day and, if one is written, a time of day."""

    day: date
    clock: int | None = None
    zone: str = ""
    dated: bool = True  # false when the year or the whole day is a stand-in

    @property
    def iso(self) -> str | None:
        """As the author's clock showed it, with an offset if the zone has one."""
        if not self.dated:
            return None
        if self.clock is None:
            return self.day.isoformat()
        offset = offset_of(self.zone)
        zone = None if offset is None else timezone(timedelta(minutes=offset))
        return datetime.combine(self.day, time(*divmod(self.clock, 60)), zone).isoformat()

    def minutes_until(self, later: "Time") -> int | None:
        """None unless both have a time of day, in zones that can be compared."""
        if self.clock is None or later.clock is None or self.dated != later.dated:
            return None
        minutes = (later.day - self.day).days * DAY + later.clock - self.clock
        if self.zone == later.zone or not (self.zone and later.zone):
            return minutes
        here, there = offset_of(self.zone), offset_of(later.zone)
        return None if here is None or there is None else minutes + here - there


def resolve(
    stamps: Sequence[Stamp | None], known: date | None, zone: str, asides: Container[int] = ()
) -> list[Time | None]:
    """The times of a sequence of stamps, given the day and the zone that the file states elsewhere."""
    last = _before_the_first(list(filter(None, stamps)), known, zone)
    times: list[Time | None] = []
    afternoon = False  # whether the last time was only taken to be in the afternoon, or said so with "pm"
    for index, stamp in enumerate(stamps):
        found = _next(stamp, last, zone, twelve_hours=afternoon) if stamp else None
        times.append(found)
        if stamp and found and _dates_those_below(found, last, aside=index in asides):
            afternoon = stamp.either_half and found.clock != stamp.clock
            last = found
    return times


def _before_the_first(stamps: list[Stamp], known: date | None, zone: str) -> Time:
    """What the first stamp is completed from. Where the file states no day or zone, a later stamp may."""
    day = known or next(filter(None, map(sure_day, stamps)), None)
    zone = zone or next((stamp.zone for stamp in stamps if stamp.zone), "")
    return Time(day or SOME_DAY, zone=zone, dated=bool(day))


def _dates_those_below(found: Time, last: Time, *, aside: bool) -> bool:
    if aside and last.dated and last.day - found.day > HISTORY:
        return False
    return found.clock is not None or found.day != last.day


def sure_day(stamp: Stamp) -> date | None:
    """The day of a stamp that has a year and only one reading."""
    if len(stamp.days) != 1:
        return None
    year, month, day = stamp.days[0]
    return day_of(year, month, day) if year else None


def _next(stamp: Stamp, last: Time, zone: str, *, twelve_hours: bool) -> Time | None:
    zone = stamp.zone or zone or last.zone
    if not stamp.days:
        return _bare(stamp, last, zone, twelve_hours=twelve_hours)
    if day := sure_day(stamp):
        return Time(day, stamp.clock, zone)
    days = sorted((_nearest(reading, last.day) for reading in stamp.days), key=lambda day: abs(day - last.day))
    if len(days) > 1 and not (last.dated and abs(days[0] - last.day) <= NEAR):
        return Time(days[0], stamp.clock, zone, dated=False) if days[0] == last.day else _unsettled(stamp, last, zone)
    return Time(days[0], stamp.clock, zone, last.dated)


def _unsettled(stamp: Stamp, last: Time, zone: str) -> Time | None:
    """The first "03/04/2026" is no known day, but times on that same day can be compared with it."""
    if last.day != SOME_DAY:
        return None
    return Time(_nearest(stamp.days[0], last.day), stamp.clock, zone, dated=False)


def _nearest(reading: Day, near: date) -> date:
    year, month, day = reading
    years = [year] if year else range(near.year - 4, near.year + 2)
    days = filter(None, (day_of(year, month, day) for year in years))
    return min(days, key=lambda day: abs(day - near))


def _bare(stamp: Stamp, last: Time, zone: str, *, twelve_hours: bool) -> Time:
    found = Time(last.day, stamp.clock, zone, last.dated)
    gap = last.minutes_until(found)
    if gap is None or stamp.clock is None or last.clock is None:
        return found
    # A change of zone can put the same moment on the day before.
    if gap >= DAY - MOST_MINUTES_OUT_OF_ORDER and zone != last.zone:
        return replace(found, day=found.day - timedelta(days=1))
    if gap >= -MOST_MINUTES_OUT_OF_ORDER:
        return found
    if stamp.either_half and gap + HALF_DAY >= 0 and (twelve_hours or gap + HALF_DAY <= HALF_DAY // 2):
        return replace(found, clock=stamp.clock + HALF_DAY)
    return replace(found, day=found.day + timedelta(days=1))
