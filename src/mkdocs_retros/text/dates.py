"""Dates and times as people write them. One that could mean two days is reported, not guessed."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from mkdocs_retros.diagnostics import Report, quoted
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import normal, tables

YEARS = range(1970, 2100)
LONGEST_TEXT = 400
MONTH_NUMBERS = {name: int(number) for number, names in tables()["months"].items() for name in names}
# Only abbreviations that mean one zone: "CST", "IST" and "BST" each mean several.
ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "KST": 9}
ZONES |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}

_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|º)?"
_MONTH = r"(?P<m>[^\W\d_]{3,10})\.?"
DATE_FORMS = (
    # "2026-03-02", "2026/3/2", "2026年3月2日"
    re.compile(
        r"(?<![\d.])(?P<y>\d{4})(?:[-/._‑–]|[年년.] ?)(?P<m>\d\d?)(?:[-/._‑–]|[月월.] ?)(?P<d>\d\d?)[日일]?(?!\d)"
    ),
    # "2nd March 2026", "02-Mar-2026", "2 de marzo de 2026"
    re.compile(rf"(?<!\d){_DAY}\.?[ -](?:of |de )?{_MONTH},?[ -](?:de )?(?P<y>\d{{4}})(?!\d)"),
    # "March 2, 2026"
    re.compile(rf"(?<![^\W\d_]){_MONTH}[ -]{_DAY},?[ -](?P<y>\d{{4}})(?!\d)"),
    # "11/16/2024", "16.11.2024", "11/16/24": day and month in either order
    re.compile(r"(?<![\d./-])(?P<a>\d\d?)(?P<s>[-/.])(?P<b>\d\d?)(?P=s)(?P<y>\d{4}|(?<=/)\d\d)(?![\d/])"),
    # "20260302"
    re.compile(r"(?<![^\W_])(?P<y>20\d\d)(?P<m>0[1-9]|1[0-2])(?P<d>[0-3]\d)(?![^\W_T])"),
)
# the time of "20260302T091520Z"
COMPACT_TIME = re.compile(r"(?<=\d{8})T(\d\d)(\d\d)(\d\d)(?!\d)")
# "Mar 2 09:15:20 UTC 2026", as `date` prints it
YEAR_LAST = re.compile(r"([A-Z][a-z]{2} \d\d?) (\d\d:\d\d:\d\d(?: [A-Z]{3,4})?) (\d{4})(?!\d)")
# "T09:15:20Z", " at 9:15 pm CET", " 10:15:20.5+01:00"
TIME = re.compile(
    r"(?:[Tt]|,? (?:at )?)(?P<h>\d\d?):(?P<min>\d\d)(?::(?P<s>\d\d)(?:[.,]\d{1,9})?)?"
    r"(?: ?(?P<half>[AaPp])\.?[Mm]\b\.?)?"
    r"(?: ?(?P<zone>[A-Z]{3,4}\b|[Zz]\b))?(?: ?(?P<sign>[-+−])(?P<oh>\d\d?)(?::?(?P<om>\d\d))?(?![\d:]))?"
)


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


def find_moment(text: str) -> Moment | None:
    """The first date in `text`, with the time that follows it."""
    text = flat(text[:LONGEST_TEXT])
    text = COMPACT_TIME.sub(r"T\1:\2:\3", YEAR_LAST.sub(r"\1 \3 \2", text))
    found = [match for form in DATE_FORMS for match in form.finditer(text) if _is_date(match)]
    if not found:
        return None
    match = min(found, key=lambda match: match.start())
    time = TIME.match(text, match.end())
    written = text[match.start() : (time or match).end()]
    days = _readings(match)
    if not days:
        return Moment(written, problem=("bad-date", "is not a day in the calendar"))
    if len(days) > 1:
        cause = f"may be {days[0]} or {days[1]}, so it is not used; write it in one of those forms"
        return Moment(written, problem=("ambiguous-date", cause), possible_days=tuple(map(str, days)))
    day = days[0].isoformat()
    try:
        return Moment(written, _with_time(days[0], time) if time else day, day=day)
    except ValueError as error:
        return Moment(written, day, ("bad-date", f"has a time that cannot be read ({error})"), day)


def _is_date(match: re.Match[str]) -> bool:
    month = match.groupdict().get("m") or "1"
    return (month.isdecimal() or normal(month) in MONTH_NUMBERS) and (len(match["y"]) == 2 or int(match["y"]) in YEARS)


def _readings(match: re.Match[str]) -> list[date]:
    parts = match.groupdict()
    year = int(parts["y"]) + (2000 if len(parts["y"]) == 2 else 0)
    if "a" in parts:
        orders = {(int(parts["a"]), int(parts["b"])), (int(parts["b"]), int(parts["a"]))}
    else:
        orders = {(int(parts["m"]) if parts["m"].isdecimal() else MONTH_NUMBERS[normal(parts["m"])], int(parts["d"]))}
    days = []
    for month, day in sorted(orders):
        try:
            days.append(date(year, month, day))
        except ValueError:
            continue
    return days


def _with_time(day: date, time: re.Match[str]) -> str:
    hour, minute, second = int(time["h"]), int(time["min"]), int(time["s"] or 0)
    if time["half"]:
        hour = hour % 12 + (12 if time["half"] in "Pp" else 0)
    if hour == minute == second == 0:
        return day.isoformat()  # midnight is how a tool writes a date when it does not know the time
    zone = (time["zone"] or "Z").upper()
    if zone not in ZONES:
        raise ValueError(f"the zone {zone} is not known; use an offset such as +01:00")
    offset = timedelta(hours=int(time["oh"] or 0), minutes=int(time["om"] or 0)) * (1 if time["sign"] == "+" else -1)
    local = datetime(day.year, day.month, day.day, hour, minute, second, tzinfo=UTC)
    return (local - offset - timedelta(hours=ZONES[zone])).strftime("%Y-%m-%dT%H:%M:%SZ")
