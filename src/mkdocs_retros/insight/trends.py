"""Periods: the latest, the one before it, and a history cut into weeks, months, quarters or years."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from mkdocs_retros.insight.ledger import FrictionRecord, Ledger, Review
from mkdocs_retros.insight.wording import count, day

MOST_PERIODS, PERIODS_WORTH_MERGING, FEWEST_IN_A_PERIOD = 26, 14, 2.5
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
UNITS = ("week", *MONTHS_IN)
# Lengths of the latest period in days, in the order that they are tried. The last two are for a short history.
WINDOWS, INCIDENT_WINDOWS = (30, 90, 365, 14, 7), (365, 90, 30)
# With three retros on each side, no result is rare enough to rule chance out.
FEWEST_TO_COMPARE = 4
# A chart goes back this many periods, so that the two that are compared stay wide enough to name.
PERIODS_DRAWN = 5


@dataclass(frozen=True, eq=False)
class Period:
    """A stretch of days, and what was written in it. With no `start` and `end`, it is all time."""

    start: str
    end: str  # its last day
    reviews: Sequence[Review]
    items: Sequence[FrictionRecord]

    @property
    def days(self) -> int:
        """Its length."""
        return days_between(self.start, self.end) + 1

    @property
    def name(self) -> str:
        """As "the 30 days to 15 Jul 2026"."""
        return f"the {count(self.days, 'day')} to {day(self.end)}" if self.start else "all time"

    @property
    def dates(self) -> dict[str, str]:
        """The filters of a link to what is in it."""
        return {"from": self.start, "to": self.end}

    def holds(self, when: str | None) -> bool:
        """Whether a day is in it. What has no date is only in all time."""
        return not self.start or bool(when and self.start <= when <= self.end)

    def is_past(self, ledger: Ledger) -> bool:
        """Whether a retro was written after it."""
        return bool(ledger.span and self.end and self.end < ledger.span[1])

    def between(self, start: str, end: str) -> "Period":
        """The part from one day to another, both included."""
        reviews = [review for review in self.reviews if start <= (review.date or "") <= end]
        return Period(start, end, reviews, [item for item in self.items if start <= (item.date or "") <= end])

    def of_package(self, package: str | None) -> "Period":
        """The part that is in one package, or in none."""
        reviews = [review for review in self.reviews if review.document.package == package]
        return Period(self.start, self.end, reviews, [item for item in self.items if item.document.package == package])


def days_between(first: str, last: str) -> int:
    """From one day to another."""
    return (date.fromisoformat(last) - date.fromisoformat(first)).days


def days_before(when: str, days: int) -> str:
    """An earlier day, but none before the calendar begins."""
    return date.fromordinal(max(date.fromisoformat(when).toordinal() - days, 1)).isoformat()


def all_time(ledger: Ledger) -> Period:
    """Every retro, with or without a date."""
    return Period("", "", ledger.reviews, ledger.items)


def period_between(ledger: Ledger, start: str, end: str) -> Period:
    """The retros from one day to another, both included."""
    return all_time(ledger).between(start, end)


def month_period(ledger: Ledger, month: str) -> Period:
    """The retros of a month that is given as "2026-03"."""
    return period_between(ledger, *next(_spans(f"{month}-01", f"{month}-01", "month")))


def latest_period(ledger: Ledger) -> Period:
    """The first window ending at the newest retro that can be compared with the one before. Failing that, all time."""
    if ledger.span and 2 * sum(bool(review.date) for review in ledger.all_reviews) > len(ledger.all_reviews):
        for days in INCIDENT_WINDOWS if ledger.is_of_incidents else WINDOWS:
            period = period_between(ledger, days_before(ledger.span[1], days - 1), ledger.span[1])
            if previous_period(ledger, period):
                return period
    return all_time(ledger)


def previous_period(ledger: Ledger, period: Period) -> Period | None:
    """As many days again, just before a period. None when the two cannot be compared."""
    if not (period.start and ledger.span):
        return None
    previous = period_between(ledger, days_before(period.start, period.days), days_before(period.start, 1))
    if ledger.is_of_incidents:
        # Incidents are counted, so days from before the first report would pass for quiet ones.
        in_both = sum(previous.start <= (review.date or "") <= period.end for review in ledger.all_reviews)
        return previous if previous.start >= ledger.span[0] and in_both >= FEWEST_TO_COMPARE else None
    return previous if min(len(period.reviews), len(previous.reviews)) >= FEWEST_TO_COMPARE else None


@dataclass(frozen=True)
class History:
    """Periods of one length, oldest first."""

    unit: str
    periods: list[Period]


def history(whole: Period, dates: Iterable[str | None], latest: Period, units: Sequence[str] = UNITS) -> History:
    """Some dates up to the latest period, in the first unit that gives neither too many periods nor too thin."""
    first = days_before(latest.end, PERIODS_DRAWN * latest.days) if latest.start else ""
    days = [when for when in dates if when and when > first]
    for unit in units:
        spans = list(_spans(min(days), max(days), unit)) if days else []
        is_thin = len(spans) > PERIODS_WORTH_MERGING and len(days) / len(spans) < FEWEST_IN_A_PERIOD
        if len(spans) <= MOST_PERIODS and not is_thin:
            break
    return History(unit, [whole.between(*span) for span in spans])


def _spans(first: str, last: str, unit: str) -> Iterator[tuple[str, str]]:
    start, months = date.fromisoformat(first), MONTHS_IN.get(unit)
    if months:
        start = date(start.year, (start.month - 1) // months * months + 1, 1)
    else:
        start -= timedelta(start.weekday())
    while start.isoformat() <= last:
        month = start.month - 1 + (months or 0)
        following = date(start.year + month // 12, month % 12 + 1, 1) if months else start + timedelta(7)
        yield start.isoformat(), (following - timedelta(1)).isoformat()
        start = following
