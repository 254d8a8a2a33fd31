"""Times of day and their zones, as people write them: "09:15", "9:15 pm CET", "14h30"."""

import re
from dataclasses import dataclass

from mkdocs_retros.text.vocabulary import tables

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
    # the time of "20260302T091520Z"
    re.compile(r"(?<=\dT)(?P<h>\d\d)(?P<m>\d\d)(?P<s>\d\d)(?!\d)"),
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
    found = next(filter(None, (form.match(text, position) for form in CLOCK_FORMS)), None)
    if not found and (found := LOOSE_CLOCK.match(text, position)) and not (loose or ZONE.match(text, found.end())):
        return None
    if not found:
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
