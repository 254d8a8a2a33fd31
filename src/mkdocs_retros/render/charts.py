"""The geometry of the charts; `charts.html` draws them.

Across, everything is in per cent, and down, in pixels. So a chart fills any width and its text keeps its size.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from mkdocs_retros.insight.ledger import FrictionRecord, Record
from mkdocs_retros.insight.trends import Period, Trend
from mkdocs_retros.insight.wording import MONTHS, day, month, shorten
from mkdocs_retros.model.entries import Entry
from mkdocs_retros.render.palette import Swatch, labels_of

HEIGHT, WIDEST_COLUMN = 190, 12
# Dots nearer than this many per cent are stacked, up to so many rows.
DOT_WIDTH, MOST_ROWS = 2.6, 7
MOST_TICKS = 7

# For one period and one series: how many there are, how much of a column they make, and the link to them.
Measure = Callable[[Period, Swatch], tuple[int, float, str]]


@dataclass(frozen=True)
class Segment:
    swatch: Swatch
    count: int
    x: float
    y: float
    height: float
    href: str


@dataclass(frozen=True)
class Column:
    x: float
    short: str
    name: str
    retros: int
    rate: float
    top: float
    segments: list[Segment]


@dataclass(frozen=True)
class Columns:
    unit: str
    undated: int
    series: list[Swatch]
    width: float
    ticks: list[tuple[float, str]]
    columns: list[Column]
    stacked: bool
    height: int = HEIGHT


@dataclass(frozen=True)
class Mark:
    x: float
    row: int
    href: str
    title: str
    returned: bool = False


@dataclass(frozen=True)
class Axis:
    ticks: list[tuple[float, str]]
    occurrences: list[Mark]
    changes: list[Mark]


def columns(trend: Trend, series: Sequence[Swatch], measure: Measure, *, stacked: bool = True) -> Columns | None:
    """Columns of a rate per retro, stacked or side by side. None when there are not two periods to compare."""
    if sum(bool(period.reviews) for period in trend.periods) < 2:
        return None
    measured = [[measure(period, swatch) for swatch in series] for period in trend.periods]
    rates = [
        [weight / (len(period.reviews) or 1) for _, weight, _ in row]
        for period, row in zip(trend.periods, measured, strict=True)
    ]
    highest = max(sum(row) if stacked else max(row) for row in rates)
    step = _round_step(highest / 4 or 1)
    steps = max(math.ceil(highest / step - 1e-9), 1)
    scale, room = HEIGHT / (steps * step), 100 / len(trend.periods)
    width = min(room * 0.7, WIDEST_COLUMN) / (1 if stacked else len(series))
    made = []
    for index, period in enumerate(trend.periods):
        x, y, segments = (index + 0.5) * room, float(HEIGHT), []
        for place, (swatch, (number, _, href), rate) in enumerate(
            zip(series, measured[index], rates[index], strict=True)
        ):
            if rate:
                y = (y if stacked else HEIGHT) - rate * scale
                aside = 0 if stacked else (place - (len(series) - 1) / 2) * width
                segments.append(Segment(swatch, number, round(x + aside, 2), round(y, 1), round(rate * scale, 1), href))
        short, name = _names(period, trend.unit)
        made.append(Column(round(x, 2), short, name, len(period.reviews), sum(rates[index]), round(y, 1), segments))
    ticks = [(round(HEIGHT - n * step * scale, 1), f"{n * step:g}") for n in range(steps + 1)]
    shown = {segment.swatch.id for column in made for segment in column.segments}
    used = [swatch for swatch in series if swatch.id in shown]
    return Columns(trend.unit, trend.undated, used, round(width, 2), ticks, made, stacked)


def by_label(href: Callable[[Period, Swatch], str], *, shared: bool = True) -> Measure:
    """With `shared`, an item with two labels gives half to each, so that the stack adds up to the rate."""

    def measure(period: Period, swatch: Swatch) -> tuple[int, float, str]:
        held = [labels_of(item) for item in period.items if swatch.id in labels_of(item)]
        weight = sum(1 / len(labels) for labels in held) if shared else len(held)
        return len(held), weight, href(period, swatch) if held else ""

    return measure


def _round_step(least: float) -> float:
    size = 10.0 ** math.floor(math.log10(least))
    return next(size * factor for factor in (1, 2, 5, 10) if size * factor >= least)


def _names(period: Period, unit: str) -> tuple[str, str]:
    year, number = period.start[:4], int(period.start[5:7])
    if unit == "week":
        return day(period.start, year=False), f"Week of {day(period.start)}"
    if unit == "month":
        return f"{MONTHS[number - 1][:3]} ’{year[2:]}", month(period.start)
    return (f"Q{number // 3 + 1} ’{year[2:]}", f"Q{number // 3 + 1} {year}") if unit == "quarter" else (year, year)


def time_axis(
    span: tuple[str, str],
    items: Sequence[FrictionRecord],
    returns: Sequence[FrictionRecord],
    changes: Sequence[Record[Entry]],
    href: Callable[[Record[Entry]], str],
) -> Axis:
    """Occurrences and changes between the first retro and the last, so that a quiet stretch shows as one."""
    first, last = map(date.fromisoformat, span)
    days, returned = max((last - first).days, 1), set(returns)

    def place(when: date) -> float:
        return round(2 + 96 * (when - first).days / days, 2)

    def marks(entries: Sequence[Record[Entry]]) -> list[Mark]:
        made, taken = [], [-100.0] * MOST_ROWS
        for record in entries:
            if record.date:
                x = place(date.fromisoformat(record.date))
                row = next((row for row, other in enumerate(taken) if x - other >= DOT_WIDTH), taken.index(min(taken)))
                taken[row] = x
                made.append(
                    Mark(
                        x,
                        row,
                        href(record),
                        f"{day(record.date)}: {shorten(record.entry.text, 110)}",
                        record in returned,
                    )
                )
        return made

    return Axis([(place(when), name) for when, name in _ticks(first, last)], marks(items), marks(changes))


def _ticks(first: date, last: date) -> Iterator[tuple[date, str]]:
    days = (last - first).days
    if days < 100:
        gap = next(gap for gap in (1, 2, 7, 14, 21) if days / gap < MOST_TICKS)
        yield from (
            (first + timedelta(n), day((first + timedelta(n)).isoformat(), year=False)) for n in range(0, days + 1, gap)
        )
        return
    gap = next(gap for gap in (1, 2, 3, 6, 12, 24, 60, 120, 240) if days / 30.4 / gap < MOST_TICKS)
    for number in range(first.year * 12 + first.month - 1, last.year * 12 + last.month):
        if number % gap == 0 and (when := date(number // 12, number % 12 + 1, 1)) >= first:
            yield when, str(when.year) if gap >= 12 else f"{MONTHS[when.month - 1][:3]} ’{when.year % 100:02}"


def label_counts(items: Sequence[FrictionRecord]) -> Counter[str]:
    return Counter(label for item in items for label in labels_of(item))
