"""The geometry of the charts; `charts.html` draws them.

Across, everything is in per cent, and down, in pixels. So a chart fills any width and its text keeps its size.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.insight.trends import Period, Trend
from mkdocs_retros.insight.wording import MONTHS, day, month
from mkdocs_retros.render.palette import Swatch, labels_of

HEIGHT, WIDEST_COLUMN = 190, 12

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
    series: list[tuple[Swatch, str]]  # each with its link, if it has one
    width: float
    ticks: list[tuple[float, str]]
    columns: list[Column]
    stacked: bool
    height: int = HEIGHT


def columns(
    trend: Trend,
    series: Sequence[Swatch],
    measure: Measure,
    *,
    stacked: bool = True,
    href: Callable[[Swatch], str] = lambda swatch: "",
) -> Columns | None:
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
        for place, (swatch, (number, _, url), rate) in enumerate(
            zip(series, measured[index], rates[index], strict=True)
        ):
            if rate:
                y = (y if stacked else HEIGHT) - rate * scale
                aside = 0 if stacked else (place - (len(series) - 1) / 2) * width
                segments.append(Segment(swatch, number, round(x + aside, 2), round(y, 1), round(rate * scale, 1), url))
        short, name = _names(period, trend.unit)
        made.append(Column(round(x, 2), short, name, len(period.reviews), sum(rates[index]), round(y, 1), segments))
    ticks = [(round(HEIGHT - n * step * scale, 1), f"{n * step:g}") for n in range(steps + 1)]
    shown = {segment.swatch.id for column in made for segment in column.segments}
    used = [(swatch, href(swatch)) for swatch in series if swatch.id in shown]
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


def label_counts(items: Sequence[FrictionRecord]) -> Counter[str]:
    return Counter(label for item in items for label in labels_of(item))
