"""Sentences that the pages and the digest must say alike."""

from datetime import date

from mkdocs_retros.model.issue import Issue

MONTHS = ("January February March April May June July August September October November December").split()  # noqa: SIM905
TWO_DAYS = 48 * 60  # in minutes


def count(number: int, noun: str, plural: str | None = None) -> str:
    """As "1 retro" or "1,200 retros"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def cited(issue: str) -> str:
    """An issue as people write it: "#337" or "PAY-12"."""
    return f"#{issue}" if issue.isdecimal() else issue


def number(issue: Issue) -> str:
    """An issue's number as people write it. A mission has none."""
    return cited(issue.number or "")


def full_name(issue: Issue) -> str:
    """An issue's number and title. "0091: Pilot" has both."""
    is_numbered = issue.number and issue.title.partition(" ")[0].lstrip("0").rstrip(":.") == issue.number
    return issue.title if is_numbered else f"{number(issue)} {issue.title}".strip()


def percent(part: float, whole: float) -> str:
    """Rounding never turns "some" into 0% or "nearly all" into 100%."""
    if not (part and whole):
        return "0%"
    share = int(100 * part / whole + 0.5)
    if share == 0:
        return "<1%"
    if share == 100 and part < whole:
        return ">99%"
    return f"{share}%"


def day(value: str | None, *, year: bool = True) -> str:
    """Not `strftime`, whose months follow the machine's locale."""
    if not value:
        return "undated"
    when = date.fromisoformat(value[:10])
    return f"{when.day} {MONTHS[when.month - 1][:3]}" + (f" {when.year}" if year else "")


def month(value: str) -> str:
    """As "March 2026"."""
    return f"{MONTHS[int(value[5:7]) - 1]} {value[:4]}"


def duration(minutes: int) -> str:
    """As people say it: "45 min", "2 h 5 min", "3 d 4 h"."""
    if minutes < 60:
        return f"{minutes} min" if minutes else "under 1 min"
    if minutes < TWO_DAYS:
        return f"{minutes // 60} h {minutes % 60} min".removesuffix(" 0 min")
    days, hours = divmod(round(minutes / 60), 24)
    return f"{days} d {hours} h".removesuffix(" 0 h")


def rough_duration(minutes: int) -> str:
    """The same where it is no measure, and only gives the pace of some work: "75 min", "3 days"."""
    if not minutes:
        return "Under a minute"
    if minutes < 90:
        return f"{minutes} min"
    if minutes < TWO_DAYS:
        return duration(minutes)
    return count(round(minutes / (24 * 60)), "day")


def shorten(text: str, most: int) -> str:
    """Cut between words, with an ellipsis."""
    if len(text) <= most:
        return text
    return (text[:most].rpartition(" ")[0] or text[: most - 1]).rstrip(",;:—– ") + "…"
