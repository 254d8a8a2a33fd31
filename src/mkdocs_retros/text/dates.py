"""Dates as people write them, with the time that follows. One that could mean two days is reported, not guessed.

`find_moment` and `find_period` search a text for whole dates. `read_stamp` takes what a text begins with, however much
is left out, as in the lines of a timeline.
"""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from mkdocs_retros.diagnostics import Report, quoted
from mkdocs_retros.text.strings import DIGITS, flat, past
from mkdocs_retros.text.vocabulary import any_of, normal, tables

OFFSETS = {name: offset for offset, names in tables()["zones"].items() for name in names} | {"Z": "+00:00"}
MOST_HOURS_FROM_UTC = 14

_HALF = r"(?P<half> ?[AaPp]\.?[Mm]\b\.?|[ap]\b)"
CLOCK_FORMS = (
    # "09:15", "9:15:20.5 pm", "9:15p"
    re.compile(rf"(?P<h>\d\d?)[:：](?P<m>\d\d)(?::(?P<s>\d\d)(?:[.,]\d{{1,9}})?)?(?!\d){_HALF}?"),
    # "9 pm", "9.15am"
    re.compile(r"(?P<h>\d\d?)(?:\.(?P<m>\d\d))?(?P<half> ?[AaPp]\.?[Mm]\b\.?)"),
    # "14h30", "9時15分"
    re.compile(r"(?P<h>\d\d?)[h時时시] ?(?P<m>\d\d)[分분]?(?![\dm])"),
)
# "14.43" and "1600", which are times only after a date or before a zone
LOOSE_CLOCK = re.compile(r"(?P<h>\d\d)\.?(?P<m>\d\d)(?=$|[:,A-Z]| [A-Z–—-])")
_OFFSET = r"[-+−]\d\d?(?::?[0-5]\d)?(?![\d:])"
_NAMES = "|".join(name for name in OFFSETS if name != "Z")
# "CET", "UTC+1", anywhere in a text
ZONE_NAME = re.compile(rf"(?<![A-Za-z])(?:(?:UTC|GMT) ?{_OFFSET}|{_NAMES})(?![A-Za-z])")
# after a time: " CET", " (UTC+1)", "Z", "+01:00", " -0500"
ZONE = re.compile(
    rf"(?: ?頃)? ?[(（]({ZONE_NAME.pattern})[)）]"
    rf"| ?({ZONE_NAME.pattern}|(?:[Zz]|utc)\b|\+\d\d(?::?\d\d)?(?![\d:])|-[01]\d[03]0\b)"
)
# the "-05:00" of "09:15:20-05:00", which after "03:15" is the end of a range
WEST_OF_UTC = re.compile(r" ?(-(0\d|1[0-2])(?::[03]0)?)(?![\d:])")
# the "+5:30" of "UTC+5:30"
OFFSET = re.compile(r"([-+−])(\d\d?):?(\d\d)?$")
YEARS = range(1970, 2100)
A_LEAP_YEAR = 2000
LONGEST_TEXT, LONGEST_STAMP = 400, 120
MONTH_NUMBERS = {name: int(number) for number, names in tables()["months"].items() for name in names}

_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|º)?"
_MONTH = r"(?P<m>[^\W\d_]{3,10})\b\.?"
_YEAR = r"(?P<y>(?:19[7-9]|20\d)\d)"
_ANY_YEAR = rf"(?:,?[ -](?:de )?{_YEAR}(?!\d))?"
DAY_FORMS = (
    # "2026-03-02", "2026/3/2", "2026年3月2日"
    re.compile(rf"(?<![\d.]){_YEAR}(?:[-/_‑–]|[年년.] ?)(?P<m>\d\d?)(?:[-/_‑–]|[月월.] ?)(?P<d>\d\d?)[日일]?(?!\d)"),
    # "3月2日"
    re.compile(r"(?<!\d)(?P<m>\d\d?)[月월] ?(?P<d>\d\d?)[日일]"),
    # "2nd March", "02-Mar-2026", "2 de marzo de 2026"
    re.compile(rf"(?<!\d){_DAY}\.?[ -](?:of |de )?{_MONTH}{_ANY_YEAR}"),
    # "March 2", "Mar 2nd, 2026"
    re.compile(rf"(?<![^\W\d_]){_MONTH}[ -]{_DAY}(?!\d|:\d){_ANY_YEAR}"),
    # "11/16/2024", "16.11.2024", "11/16/24": day and month in either order
    re.compile(r"(?<![\d./-])(?P<a>\d\d?)(?P<s>[-/.])(?P<b>\d\d?)(?P=s)(?P<y>(?:19[7-9]|20\d|(?<=/)\d)\d)(?![\d/])"),
    # the "11/16" of "11/16 09:15"
    re.compile(r"(?<![\d./:-])(?P<a>\d\d?)[-/](?P<b>\d\d?)(?=,? ~?\d\d?:\d\d)"),
    # "20260302"
    re.compile(r"(?<![^\W_])(?P<y>20\d\d)(?P<m>0[1-9]|1[0-2])(?P<d>[0-3]\d)(?![^\W_T])"),
)
# the "T" or ", at " that ties a time to its date in running text
TIME_FOLLOWS = re.compile(r"(?:[Tt]|,? (?:at )?)(?=\d)")
# what was meant as a time or a zone, and is none that we know: "25:00", " XYZT"
OTHER_TIME, OTHER_ZONE = re.compile(r"\d\d?:\d\d(?::\d\d)?"), re.compile(r" ?([A-Z]{3,4})\b")
_FILLER = rf"(?:{any_of('date_words', 'weekdays')}|{any_of('date_words', 'before')})\b\.?"
# what may stand before a stamp: "[", "🔴 ", "~", "Monday, ", "at around "
LEAD = re.compile(rf"(?i)(?:[^\w#$<>+]|{_FILLER}|約){{0,12}}")
# what may stand between the date and the time of a stamp: "T", ", at ", " - ", " (Mon) "
BETWEEN = re.compile(rf"(?i)(?:T(?=\d)|: |[ ,@~≈|()（）月火水木金土日–—-]|{_FILLER}){{0,10}}")
# a time with digits left open: "14:??", "01:5x", "--:--"
VAGUE_CLOCK = re.compile(r"(?i)[\d?xh-]{1,2}:[\d?xm-]{2}(?!\w)")
# what joins the ends of "09:15 - 09:40" and "2 March to 13 March"
UNTIL = re.compile(rf"(?i) ?(?:->|--|[-–—~〜～→]|(?:{any_of('date_words', 'until')})\b) ?")
# "March 2–13" and "2–13 March", with one month for two days
MONTH_FIRST = re.compile(r"\b([^\W\d_]{3,10}\.?) (\d\d?)(?:st|nd|rd|th)? ?[-–—] ?(\d\d?)(?=(?:st|nd|rd|th)?,? \d{4})")
MONTH_LAST = re.compile(r"(?<![\w:/.-])(\d\d?)(?:st|nd|rd|th)?[-–—](\d\d?)(?:st|nd|rd|th)? ([^\W\d_]{3,10})")

Day = tuple[int | None, int, int]  # year, month and day


@dataclass(frozen=True)
class Clock:
    """A time of day in a text."""

    minutes: int  # since midnight
    seconds: int
    either_half: bool  # "1:10" may be in the afternoon; "01:10" and "1:10 am" may not
    zone: str  # as written
    end: int


def clock_at(text: str, position: int, *, after_date: bool = False, loose: bool = False) -> Clock | None:
    """The time of day that stands at `position`, with its zone. `loose` also takes "14.43" and "1600"."""
    found = next(filter(None, (form.match(text, position) for form in (*CLOCK_FORMS, LOOSE_CLOCK))), None)
    if not found or (found.re is LOOSE_CLOCK and not (loose or ZONE.match(text, found.end()))):
        return None
    parts = found.groupdict()
    hour, minute, second = int(parts["h"]), int(parts["m"] or 0), int(parts.get("s") or 0)
    if hour > 23 or minute > 59 or second > 59:
        return None
    half = (parts.get("half") or "").strip().lower()
    if half and hour <= 12:
        hour = hour % 12 + (12 if half[0] == "p" else 0)
    zone = ZONE.match(text, found.end())
    if not zone and (west := WEST_OF_UTC.match(text, found.end())):
        is_machine_written = parts.get("s") or text[position - 1 : position] == "T"
        zone = west if is_machine_written or (after_date and int(west[2]) < hour) else None
    return Clock(
        minutes=hour * 60 + minute,
        seconds=second,
        either_half=not half and 0 < hour < 12 and not parts["h"].startswith("0"),
        zone=next(filter(None, zone.groups())).upper() if zone else "",
        end=(zone or found).end(),
    )


def offset_of(zone: str) -> int | None:
    """The minutes by which a written zone is ahead of UTC, if it means only one."""
    found = OFFSET.search(OFFSETS.get(zone, zone))
    if not found or int(found[2]) > MOST_HOURS_FROM_UTC or int(found[3] or 0) > 59:
        return None
    minutes = int(found[2]) * 60 + int(found[3] or 0)
    return minutes if found[1] == "+" else -minutes


@dataclass(frozen=True)
class Moment:
    """A date found in a text: its value, or why it has none."""

    written: str
    value: str | None = None
    problem: tuple[str, str] | None = None  # code and cause
    day: str | None = None  # where the author was, which may not be the day in UTC
    possible_days: tuple[str, ...] = ()  # the two that "03/04/2026" may mean

    def checked(self, line: int, report: Report) -> str | None:
        """The value, with any problem reported at this line."""
        if self.problem:
            report.add(line, self.problem[0], f"{quoted(self.written)} {self.problem[1]}")
        return self.value


@dataclass(frozen=True)
class Stamp:
    """A date, a time or both, as far as they are written."""

    days: tuple[Day, ...] = ()  # each way to read its date
    clock: int | None = None  # minutes since midnight
    either_half: bool = False  # "1:10" may be in the afternoon
    zone: str = ""
    vague: str = ""  # "14:??"
    end: int = 0  # where it ends in its text


def find_moment(text: str) -> Moment | None:
    """The first date in `text` that has a year, with the time that follows it."""
    if not DIGITS.search(text, 0, LONGEST_TEXT):
        return None
    text = flat(text[:LONGEST_TEXT])
    return next((_moment(found, year) for found in _dates_in(text) if (year := _year(found))), None)


def find_period(text: str) -> tuple[Moment, Moment] | None:
    """The first and last day of "2 March 2026 to 13 March 2026", "March 2 – March 13, 2026" or "March 2–13, 2026"."""
    text = MONTH_LAST.sub(r"\1 \3 – \2 \3", MONTH_FIRST.sub(r"\1 \2 – \1 \3", flat(text[:LONGEST_TEXT])))
    for first in _dates_in(text):
        joint = UNTIL.match(text, first.end())
        last = _date_at(text, past(LEAD, text, joint.end())) if joint else None
        if last and (year := _year(last)):
            over_new_year = _orders(first)[0] > _orders(last)[0]
            return _moment(first, _year(first) or year - over_new_year), _moment(last, year)
    return None


def read_stamp(text: str) -> Stamp | None:
    """The date, the time or both with which `text` begins."""
    text = text[:LONGEST_STAMP]
    start = past(LEAD, text)
    if dated := _stamp_of_day(text, start):
        if clock := clock_at(text, past(BETWEEN, text, dated.end), after_date=True, loose=True):
            return _with_clock(dated, clock)
        vague = VAGUE_CLOCK.match(text, dated.end + 1)
        return replace(dated, vague=vague[0], end=vague.end()) if vague else dated
    if not (clock := clock_at(text, start)):
        return None
    # "09:15 UTC on March 2", but not "09:15 - March 2 backups are restored"
    gap = text[clock.end : past(BETWEEN, text, clock.end)]
    dated = None if set(gap) & set("-–—|") else _stamp_of_day(text, clock.end + len(gap))
    return _with_clock(dated or Stamp(), clock)


def read_range(text: str) -> tuple[Stamp, Stamp] | None:
    """Both ends of the "09:15 to 09:40 UTC" with which `text` begins. The second's `end` is where the range ends."""
    first = read_stamp(text)
    joint = UNTIL.match(text, first.end) if first else None
    second = read_stamp(text[joint.end() :]) if joint else None
    if not (first and joint and second) or (first.clock is None) != (second.clock is None):
        return None
    return replace(first, zone=first.zone or second.zone), replace(second, end=joint.end() + second.end)


def day_of(year: int, month: int, day: int) -> date | None:
    """That day, if the calendar has it."""
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _dates_in(text: str) -> list[re.Match[str]]:
    found = (match for form in DAY_FORMS for match in form.finditer(text) if _orders(match))
    return sorted(found, key=lambda match: match.start())


def _date_at(text: str, position: int) -> re.Match[str] | None:
    return next((found for form in DAY_FORMS if (found := form.match(text, position)) and _orders(found)), None)


def _year(found: re.Match[str]) -> int | None:
    written = found.groupdict().get("y")
    return int(written) + (2000 if len(written) == 2 else 0) if written else None


def _orders(found: re.Match[str]) -> list[tuple[int, int]]:
    """Each month and day that a match may mean. There is none if its word is no month."""
    parts = found.groupdict()
    if "a" in parts:
        return sorted({(int(parts["a"]), int(parts["b"])), (int(parts["b"]), int(parts["a"]))})
    month = int(parts["m"]) if parts["m"].isdecimal() else MONTH_NUMBERS.get(normal(parts["m"]))
    return [] if month is None else [(month, int(parts["d"]))]


def _stamp_of_day(text: str, position: int) -> Stamp | None:
    if not (found := _date_at(text, position)):
        return None
    year = _year(found)
    days = tuple((year, month, day) for month, day in _orders(found) if day_of(year or A_LEAP_YEAR, month, day))
    return Stamp(days=days, end=found.end()) if days else None


def _with_clock(stamp: Stamp, clock: Clock) -> Stamp:
    end = max(stamp.end, clock.end)
    return replace(stamp, clock=clock.minutes, either_half=clock.either_half, zone=clock.zone, end=end)


def _moment(found: re.Match[str], year: int) -> Moment:
    text = found.string
    position = past(TIME_FOLLOWS, text, found.end())
    clock = clock_at(text, position, after_date=True) if position > found.end() else None
    other = OTHER_TIME.match(text, position) if clock is None else None
    if clock and not clock.zone and (named := OTHER_ZONE.match(text, clock.end)):
        clock = replace(clock, zone=named[1], end=named.end())
    written = text[found.start() : clock.end if clock else (other or found).end()]
    days = [str(real) for order in _orders(found) if (real := day_of(year, *order))]
    if not days:
        return Moment(written, problem=("bad-date", "is not a day in the calendar"))
    if len(days) > 1:
        cause = f"may be {days[0]} or {days[1]}, so it is not used; write it in one of those forms"
        return Moment(written, problem=("ambiguous-date", cause), possible_days=tuple(days))
    day = days[0]
    if other:
        return Moment(written, day, ("bad-date", "has a time that cannot be read (the clock has no such time)"), day)
    # Midnight is how a tool writes a date when it does not know the time.
    if not (clock and (clock.minutes or clock.seconds)):
        return Moment(written, day, day=day)
    if (offset := offset_of(clock.zone or "Z")) is None:
        cause = f"has a time that cannot be read (the zone {clock.zone} is not known; use an offset such as +01:00)"
        return Moment(written, day, ("bad-date", cause), day)
    utc = datetime.fromisoformat(day) + timedelta(minutes=clock.minutes - offset, seconds=clock.seconds)
    return Moment(written, f"{utc.isoformat()}Z", day=day)
