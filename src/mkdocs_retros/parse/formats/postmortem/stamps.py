"""A time at the start of a line, as far as it is written: "09:15", "Mar 2, 9:15 pm CET", "2026-03-02"."""

import re
from dataclasses import dataclass, replace
from datetime import date

from mkdocs_retros.text.dates import MONTH_NUMBERS, YEARS, ZONES
from mkdocs_retros.text.strings import past
from mkdocs_retros.text.vocabulary import normal

LONGEST_READ = 120
A_LEAP_YEAR = 2000
HOURS_AHEAD = ZONES | {"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "SGT": 8, "HKT": 8, "BRT": -3, "WIB": 7}
HOURS_AHEAD |= {"MSK": 3, "MEZ": 1, "MESZ": 2, "SAST": 2, "ICT": 7}
# Zones that have no one offset. Times in the same one can still be compared.
LOCAL_ZONES = "BST|IST|CST|ET|PT|CT|MT"

_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?"
_ABOUT = r"(?:at|on|around|about|approx(?:imately)?|ca|circa|from|by|between|the)\b\.?"
# what may stand before a date or a time: "[", "🔴 ", "~", "Monday, ", "at around "
LEAD = re.compile(rf"(?i)(?:[^\w#$<>+]|{_WEEKDAY}|{_ABOUT}|約){{0,12}}")
# what may stand between them: "T", ", at ", " - ", " (Mon) "
BETWEEN = re.compile(rf"(?i)(?:T(?=\d)|[ ,@~≈|()（）月火水木金土日–—-]|{_WEEKDAY}|{_ABOUT}){{0,10}}")
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|º)?"
_MONTH = r"(?P<m>[^\W\d_]{3,10})\b\.?"
_YEAR = r"(?:,?[ -](?:de )?(?P<y>\d{4})(?![\d:]))?"
DAY_FORMS = (
    # "2026-03-02", "2026/3/2", "2026年3月2日"
    re.compile(r"(?P<y>\d{4})[-/.‑–年년] ?(?P<m>\d\d?)[-/.‑–月월] ?(?P<d>\d\d?)[日일]?(?!\d)"),
    # "3月2日"
    re.compile(r"(?P<m>\d\d?)[月월] ?(?P<d>\d\d?)[日일]"),
    # "2nd March", "02-Mar-2026", "2 de marzo de 2026"
    re.compile(rf"{_DAY}\.?[ -](?:of |de )?{_MONTH}{_YEAR}"),
    # "March 2", "Mar 2nd, 2026"
    re.compile(rf"{_MONTH}[ -]{_DAY}(?!\d|:\d){_YEAR}"),
    # "16/11/2024", "11/16/24", "16.11.2024": day and month in either order
    re.compile(r"(?P<a>\d\d?)(?P<s>[-/.])(?P<b>\d\d?)(?P=s)(?P<y>\d{4}|(?<=/)\d\d)(?![\d/])"),
    # the "11/16" of "11/16 09:15"
    re.compile(r"(?P<a>\d\d?)[-/](?P<b>\d\d?)(?=,? ~?\d\d?:\d\d)"),
)
_HALF = r"(?: ?(?P<half>[AaPp])\.?[Mm]\b\.?|(?P<letter>[ap])\b)"
CLOCK_FORMS = (
    # "09:15", "9:15:20.5 pm", "9:15p"
    re.compile(rf"(?P<h>\d\d?)[:：](?P<m>\d\d)(?::\d\d(?:[.,]\d{{1,9}}|-\d\d(?![\d:]))?)?(?!\d){_HALF}?"),
    # "9 pm", "9.15am"
    re.compile(r"(?P<h>\d\d?)(?:\.(?P<m>\d\d))? ?(?P<half>[AaPp])\.?[Mm]\b\.?"),
    # "14h30", "9時15分"
    re.compile(r"(?P<h>\d\d?)[h時时시] ?(?P<m>\d\d)[分분]?(?![\dm])"),
)
# "14.43" and "1600", which are times only after a date
LOOSE_CLOCK = re.compile(r"(?P<h>\d\d)\.?(?P<m>\d\d)(?=$|[:,Z]| [A-Z–—-])")
# a time with digits left open: "14:??", "01:5x", "--:--"
VAGUE_CLOCK = re.compile(r"(?i)[\d?xh-]{1,2}:[\d?xm-]{2}(?!\w)")
_NAMES = "|".join([*(name for name in HOURS_AHEAD if len(name) > 1), LOCAL_ZONES])
_OFFSET = r"[-+−]\d\d?(?::?[0-5]\d)?(?![\d:])"
# "CET", "UTC+1", anywhere in a text
ZONE_NAME = re.compile(rf"(?<![A-Za-z])(?:(?:UTC|GMT) ?{_OFFSET}|{_NAMES})(?![A-Za-z])")
# after a time: " CET", " (UTC+1)", "Z", "+01:00", and the "-05:00" of "09:15:20-05:00"
ZONE = re.compile(
    rf"(?:頃| 頃)? ?[(（]({ZONE_NAME.pattern})[)）]| ?({ZONE_NAME.pattern}|Z\b|\+\d\d:?\d\d(?![\d:]))"
    r"|(?:(?<=T\d\d:\d\d:\d\d)|(?<=T\d\d:\d\d))(-\d\d:\d\d)(?![\d:])| (-[01]\d[03]0)\b"
)
# the "+5:30" of "UTC+5:30"
OFFSET = re.compile(r"([-+−])(\d\d?):?(\d\d)?$")
# what joins the ends of "09:15 - 09:40" and "09:15 to 09:40"
UNTIL = re.compile(r"(?i) ?(?:->|[-–—~〜→]|to\b|until\b|and\b) ?")
# what parts a time from its event: "] ", " — ", ": "
AFTER = re.compile(r"(?:[\s\])）:：|,.–—→頃-]|->){0,8}")

Day = tuple[int | None, int, int]


@dataclass(frozen=True)
class Stamp:
    """A written time. What it leaves out is filled in from its neighbours, in `moments`."""

    days: tuple[Day, ...] = ()  # each way to read its year, month and day
    clock: int | None = None  # minutes since midnight
    either_half: bool = False  # "1:10" may be in the afternoon; "01:10" and "1:10 am" may not
    zone: str = ""
    vague: str = ""  # "14:??"
    aside: bool = False  # a day that dates one event, and was not written to date those below it
    end: int = 0  # where it ends in its text


def read_stamp(text: str) -> Stamp | None:
    """The date, the time or both with which `text` begins."""
    text = text[:LONGEST_READ]
    start = past(LEAD, text)
    if dated := _day_at(text, start):
        timed = _clock_at(text, past(BETWEEN, text, dated.end), after_date=True)
        if timed:
            return replace(timed, days=dated.days)
        vague = VAGUE_CLOCK.match(text, dated.end + 1)
        return replace(dated, vague=vague[0], end=vague.end()) if vague else dated
    if not (timed := _clock_at(text, start, after_date=False)):
        return None
    # "09:15 UTC on March 2", but not "09:15 - March 2 backups are restored"
    gap = text[timed.end : past(BETWEEN, text, timed.end)]
    dated = None if set(gap) & set("-–—|") else _day_at(text, timed.end + len(gap))
    return replace(timed, days=dated.days, end=dated.end) if dated else timed


def read_range(text: str) -> tuple[Stamp, Stamp] | None:
    """Both ends of "09:15 to 09:40 UTC". The second's `end` is where the range ends."""
    first = read_stamp(text)
    joint = UNTIL.match(text, first.end) if first else None
    second = read_stamp(text[joint.end() :]) if joint else None
    if not (first and joint and second) or (first.clock is None) != (second.clock is None):
        return None
    return replace(first, zone=first.zone or second.zone), replace(second, end=joint.end() + second.end)


def split_stamp(text: str) -> tuple[Stamp, str] | None:
    """The time with which `text` begins, and what happened then. Of a range, the start."""
    both = read_range(text)
    stamp = both[0] if both else read_stamp(text)
    if stamp is None:
        return None
    end = both[1].end if both else stamp.end
    return stamp, text[past(AFTER, text, end) :].strip()


def offset_of(zone: str) -> int | None:
    """The minutes by which a written zone is ahead of UTC, if it means only one."""
    if zone in HOURS_AHEAD:
        return int(HOURS_AHEAD[zone] * 60)
    found = OFFSET.search(zone)
    if not found or int(found[2]) > 14 or int(found[3] or 0) > 59:
        return None
    minutes = int(found[2]) * 60 + int(found[3] or 0)
    return minutes if found[1] == "+" else -minutes


def _day_at(text: str, position: int) -> Stamp | None:
    for form in DAY_FORMS:
        if (found := form.match(text, position)) and (days := _readings(found.groupdict())):
            return Stamp(days=days, end=found.end())
    return None


def _readings(parts: dict[str, str]) -> tuple[Day, ...]:
    year = None
    if written := parts.get("y"):
        year = int(written) + 2000 if len(written) == 2 else int(written)
        if year not in YEARS:
            return ()
    orders = dict.fromkeys(_months_and_days(parts))
    return tuple((year, month, day) for month, day in orders if day_of(year or A_LEAP_YEAR, month, day))


def _months_and_days(parts: dict[str, str]) -> list[tuple[int, int]]:
    if "a" in parts:
        return [(int(parts["a"]), int(parts["b"])), (int(parts["b"]), int(parts["a"]))]
    if parts["m"].isdecimal():
        return [(int(parts["m"]), int(parts["d"]))]
    return [(MONTH_NUMBERS.get(normal(parts["m"]), 0), int(parts["d"]))]


def day_of(year: int, month: int, day: int) -> date | None:
    """That day, if the calendar has it."""
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _clock_at(text: str, position: int, *, after_date: bool) -> Stamp | None:
    forms = (*CLOCK_FORMS, LOOSE_CLOCK) if after_date else CLOCK_FORMS
    found = next(filter(None, (form.match(text, position) for form in forms)), None)
    if found is None:
        return None
    parts = found.groupdict()
    hour, minute, half = int(parts["h"]), int(parts["m"] or 0), parts.get("half") or parts.get("letter")
    if hour > 23 or minute > 59:
        return None
    if half and hour <= 12:
        hour = hour % 12 + (12 if half in "Pp" else 0)
    zone = ZONE.match(text, found.end())
    return Stamp(
        clock=hour * 60 + minute,
        either_half=not half and 0 < hour < 12 and not parts["h"].startswith("0"),
        zone=next(filter(None, zone.groups())) if zone else "",
        end=(zone or found).end(),
    )
