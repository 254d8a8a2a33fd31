"""Friction over time, always per retro: a raw count falls when fewer retros are written."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from mkdocs_retros.insight.ledger import FrictionRecord, Review

MOST_PERIODS, PERIODS_WORTH_MERGING, FEWEST_IN_A_PERIOD = 26, 14, 2.5
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
WINDOWS = (30, 90, 365)
FEWEST_TO_COMPARE = 3
# `other` has grown when it is this large a share of the later items, and this much more than of the earlier.
OTHER_SHARE, OTHER_GROWTH, FEWEST_LABELLED = 0.25, 0.15, 12


@dataclass
class Period:
    start: str
    end: str  # its last day
    reviews: list[Review] = field(default_factory=list)
    items: list[FrictionRecord] = field(default_factory=list)

    @property
    def rate(self) -> float:
        return len(self.items) / len(self.reviews) if self.reviews else 0.0

    def holds(self, day: str | None) -> bool:
        return bool(day and self.start <= day <= self.end)


@dataclass(frozen=True)
class Trend:
    unit: str
    periods: list[Period]
    undated: int  # retros left out


@dataclass(frozen=True)
class Share:
    period: Period
    count: int
    total: int

    @property
    def part(self) -> float:
        return self.count / self.total


def trend(reviews: Sequence[Review], items: Sequence[FrictionRecord]) -> Trend:
    """By week, or by a longer unit where weeks would be too many, or would each rest on a retro or two."""
    days = [date.fromisoformat(review.date) for review in reviews if review.date]
    unit, periods = "week", list[Period]()
    for unit in ("week", *MONTHS_IN) if days else ():
        periods = list(_periods(min(days), max(days), unit))
        is_thin = len(periods) > PERIODS_WORTH_MERGING and len(days) / len(periods) < FEWEST_IN_A_PERIOD
        if len(periods) <= MOST_PERIODS and not is_thin:
            break
    return Trend(unit, _filled(periods, reviews, items), len(reviews) - len(days))


def _periods(first: date, last: date, unit: str) -> Iterator[Period]:
    months = MONTHS_IN.get(unit)
    start = (
        date(first.year, (first.month - 1) // months * months + 1, 1) if months else first - timedelta(first.weekday())
    )
    while start <= last:
        month = start.month - 1 + (months or 0)
        following = date(start.year + month // 12, month % 12 + 1, 1) if months else start + timedelta(7)
        yield Period(start.isoformat(), (following - timedelta(1)).isoformat())
        start = following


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
    for days in WINDOWS if newest else ():
        ends = [date.fromisoformat(newest or "") - timedelta(days * back) for back in (1, 0)]
        windows = [Period((end - timedelta(days - 1)).isoformat(), end.isoformat()) for end in ends]
        previous, latest = _filled(windows, reviews, items)
        if min(len(previous.reviews), len(latest.reviews)) >= FEWEST_TO_COMPARE:
            return days, latest, previous
    return None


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
