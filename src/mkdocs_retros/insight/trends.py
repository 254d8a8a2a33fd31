"""Friction over time, always per retro: a raw count falls when fewer retros are written."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from mkdocs_retros.insight.ledger import FrictionRecord, Ledger, Review

MOST_PERIODS, PERIODS_WORTH_MERGING, FEWEST_IN_A_PERIOD = 26, 14, 2.5
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
WINDOWS = (30, 90, 365)
FEWEST_TO_COMPARE = 3
# `other` has grown when it is this large a share of the later items, and this much more than of the earlier.
OTHER_SHARE, OTHER_GROWTH, FEWEST_LABELLED = 0.25, 0.15, 12


@dataclass
class Period:
    """A stretch of days, and what was written in it. With no `start` and `end`, it is all time."""

    start: str
    end: str  # its last day
    reviews: list[Review] = field(default_factory=list)
    items: list[FrictionRecord] = field(default_factory=list)

    @property
    def rate(self) -> float:
        """Friction per retro."""
        return len(self.items) / len(self.reviews) if self.reviews else 0.0

    def holds(self, day: str | None) -> bool:
        """Whether a day is in it."""
        return bool(day and self.start <= day <= self.end)


@dataclass(frozen=True)
class Trend:
    """Periods of one length, from the first retro to the last."""

    unit: str
    periods: list[Period]
    undated: int  # retros left out


@dataclass(frozen=True)
class Share:
    """How many of a period's labelled items are `other`."""

    period: Period
    count: int
    total: int

    @property
    def part(self) -> float:
        """From 0 to 1."""
        return self.count / self.total


def trend(reviews: Sequence[Review], items: Sequence[FrictionRecord]) -> Trend:
    """By week, or by a longer unit where weeks would be too many, or would each rest on a retro or two."""
    days = [date.fromisoformat(review.date) for review in reviews if review.date]
    if not days:
        return Trend("week", [], len(reviews))
    for unit in ("week", *MONTHS_IN):
        periods = list(_periods(min(days), max(days), unit))
        is_thin = len(periods) > PERIODS_WORTH_MERGING and len(days) / len(periods) < FEWEST_IN_A_PERIOD
        if len(periods) <= MOST_PERIODS and not is_thin:
            break
    return Trend(unit, _filled(periods, reviews, items), len(reviews) - len(days))


def _periods(first: date, last: date, unit: str) -> Iterator[Period]:
    start = first - timedelta(first.weekday())
    if months := MONTHS_IN.get(unit):
        start = date(first.year, (first.month - 1) // months * months + 1, 1)
    while start <= last:
        following = _following(start, unit)
        yield Period(start.isoformat(), (following - timedelta(1)).isoformat())
        start = following


def _following(start: date, unit: str) -> date:
    if unit == "week":
        return start + timedelta(7)
    month = start.month - 1 + MONTHS_IN[unit]
    return date(start.year + month // 12, month % 12 + 1, 1)


def _filled(periods: list[Period], reviews: Sequence[Review], items: Sequence[FrictionRecord]) -> list[Period]:
    starts = [period.start for period in periods]

    def period_of(day: str | None) -> Period | None:
        index = bisect_right(starts, day or "") - 1
        return periods[index] if index >= 0 and periods[index].holds(day) else None

    for review in reviews:
        if period := period_of(review.date):
            period.reviews.append(review)
    for item in items:
        if period := period_of(item.date):
            period.items.append(item)
    return periods


def latest_against_previous(
    reviews: Sequence[Review], items: Sequence[FrictionRecord]
) -> tuple[int, Period, Period] | None:
    """The shortest window ending at the newest retro which, like the one before it, has enough retros to compare."""
    newest = max((review.date for review in reviews if review.date), default=None)
    if newest is None:
        return None
    for days in WINDOWS:
        ends = [date.fromisoformat(newest) - timedelta(days * back) for back in (1, 0)]
        windows = [Period((end - timedelta(days - 1)).isoformat(), end.isoformat()) for end in ends]
        previous, latest = _filled(windows, reviews, items)
        if min(len(previous.reviews), len(latest.reviews)) >= FEWEST_TO_COMPARE:
            return days, latest, previous
    return None


def latest_period(ledger: Ledger) -> Period:
    """The shortest window ending at the newest retro that has enough retros to review. Failing that, all time."""
    dated = sum(bool(review.date) for review in ledger.reviews)
    if ledger.span and 2 * dated > len(ledger.reviews):
        end = date.fromisoformat(ledger.span[1])
        for days in WINDOWS:
            period = period_between(ledger, (end - timedelta(days - 1)).isoformat(), ledger.span[1])
            if FEWEST_TO_COMPARE <= len(period.reviews) < len(ledger.reviews):
                return period
    return Period("", "", ledger.reviews, ledger.items)


def period_between(ledger: Ledger, start: str, end: str) -> Period:
    """The retros from one day to another, both included."""
    return _filled([Period(start, end)], ledger.reviews, ledger.items)[0]


def month_period(ledger: Ledger, month: str) -> Period:
    """The retros of a month that is given as "2026-03"."""
    first = date.fromisoformat(f"{month}-01")
    return period_between(ledger, first.isoformat(), (_following(first, "month") - timedelta(1)).isoformat())


def growth_of_other(items: Sequence[FrictionRecord]) -> tuple[Share, Share] | None:
    """`other` among the first and the last third of the labelled items, when it has grown from one to the other."""
    labelled = [item for item in items if item.entry.labels and item.date]
    if len(labelled) < FEWEST_LABELLED:
        return None
    days, third = [item.date or "" for item in labelled], len(labelled) // 3
    if days[third - 1] >= days[-third]:
        return None
    early, late = (
        Share(period, sum("other" in item.entry.labels for item in period.items), len(period.items))
        for period in _filled([Period(days[0], days[third - 1]), Period(days[-third], days[-1])], (), labelled)
    )
    return (early, late) if late.part >= OTHER_SHARE and late.part - early.part >= OTHER_GROWTH else None
