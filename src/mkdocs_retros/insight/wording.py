"""Sentences that the pages and the digest must say alike."""

from datetime import date

from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.model.issue import Issue

MONTHS = ("January February March April May June July August September October November December").split()  # noqa: SIM905


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def cited(issue: str) -> str:
    """An issue as people write it: "#337" or "PAY-12"."""
    return f"#{issue}" if issue.isdecimal() else issue


def number(issue: Issue) -> str:
    """An issue's number as people write it. A mission has none."""
    return cited(issue.number or "")


def full_name(issue: Issue) -> str:
    """An issue's number and title."""
    return f"{number(issue)} {issue.title}".strip()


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
    return f"{MONTHS[int(value[5:7]) - 1]} {value[:4]}"


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else (text[:most].rpartition(" ")[0] or text[: most - 1]).rstrip(",;:—– ") + "…"


def verdict(theme: Theme) -> str:
    """What followed the changes for a theme. It gives order in time, and never cause."""
    outcome, several = theme.outcome, len(theme.fixes) > 1
    change = f"the first of {len(theme.fixes)} changes" if several else "the change"
    since = count(outcome.since_first, "retro")
    if outcome.kind == "no-change":
        return f"Recurring with no change: {count(len(theme.items), 'time')} in {count(theme.retros, 'retro')}."
    if outcome.kind == "undated":
        return f"{count(len(theme.fixes), 'change')} made, but the dates do not show whether it came back."
    if outcome.kind == "quiet":
        return (
            f"Quiet for {since} since {change}."
            if outcome.since_first
            else f"No retro has been written since {change}."
        )
    times = "once" if len(outcome.returns) == 1 else count(len(outcome.returns), "time")
    returned = f"Came back {times}, in {outcome.return_retros} of the {since} after {change}."
    if several and outcome.since_last and not outcome.returns_since_last:
        return f"{returned} Not seen in the {count(outcome.since_last, 'retro')} since the latest."
    return returned
