"""The geometry of the charts; `charts.html` draws them.

Across, everything is in per cent, and down, in pixels. So a chart fills any width and its text keeps its size.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.insight.trends import Period, Trend
from mkdocs_retros.insight.wording import MONTHS, day, month
from mkdocs_retros.render.palette import Swatch, labels_of
from mkdocs_retros.render.views.common import Chip

HEIGHT = 190
WIDEST_COLUMN = 12.0
# How much of its period's room a column takes.
COLUMN_SHARE = 0.7
ABOUT_TICKS = 4
# With more columns than these, some names and values are left out: the first on a phone, the others everywhere.
SEVERAL, MANY_SIDE_BY_SIDE, MANY_STACKED = 6, 7, 13

# For one period and one series: how many there are, how much of a column they make, and the link to them.
Measured = tuple[int, float, str]
Measure = Callable[[Period, Swatch], Measured]


@dataclass(frozen=True)
class Segment:
    """One series in one period. `x` is its middle, and `y` its top."""

    swatch: Swatch
    count: int
    x: float
    y: float
    height: float
    href: str


@dataclass(frozen=True)
class Column:
    """One period."""

    x: float
    short: str
    name: str
    retros: int
    rate: float
    top: float
    segments: list[Segment]


@dataclass(frozen=True)
class Columns:
    """A chart of columns over time."""

    unit: str
    undated: int
    series: list[tuple[Swatch, str]]  # each with its link, if it has one
    width: float
    ticks: list[tuple[float, str]]
    columns: list[Column]
    stacked: bool
    height: int = HEIGHT

    @property
    def crowding(self) -> str:
        """The class that thins out the names, if there are too many of them."""
        if len(self.columns) > (MANY_STACKED if self.stacked else MANY_SIDE_BY_SIDE):
            return "rt-many"
        return "rt-several" if len(self.columns) > SEVERAL else ""


@dataclass(frozen=True)
class _Value:
    swatch: Swatch
    count: int
    rate: float
    href: str


@dataclass(frozen=True)
class _Layout:
    unit: str
    stacked: bool
    scale: float  # pixels for one item per retro
    width: float  # of one segment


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
    rows = [[_value(period, swatch, measure) for swatch in series] for period in trend.periods]
    marks = _axis_marks(max(_column_rate(row, stacked) for row in rows))
    room = 100 / len(trend.periods)
    width = min(room * COLUMN_SHARE, WIDEST_COLUMN)
    if not stacked:
        width /= len(series)
    layout = _Layout(trend.unit, stacked, HEIGHT / marks[-1], width)
    made = [_column(period, rows[index], (index + 0.5) * room, layout) for index, period in enumerate(trend.periods)]
    ticks = [(round(HEIGHT - mark * layout.scale, 1), f"{mark:g}") for mark in marks]
    shown = {segment.swatch.id for column in made for segment in column.segments}
    used = [(swatch, href(swatch)) for swatch in series if swatch.id in shown]
    return Columns(trend.unit, trend.undated, used, round(width, 2), ticks, made, stacked)


def by_label(href: Callable[[Period, Swatch], str], *, shared: bool = True) -> Measure:
    """With `shared`, an item with two labels gives half to each, so that the stack adds up to the rate."""

    def measure(period: Period, swatch: Swatch) -> Measured:
        held = [labels_of(item) for item in period.items if swatch.id in labels_of(item)]
        if not held:
            return 0, 0, ""
        weight = sum(1 / len(labels) for labels in held) if shared else len(held)
        return len(held), weight, href(period, swatch)

    return measure


def label_counts(items: Sequence[FrictionRecord]) -> Counter[str]:
    """How many items have each label, or none."""
    return Counter(label for item in items for label in labels_of(item))


def _value(period: Period, swatch: Swatch, measure: Measure) -> _Value:
    count, weight, href = measure(period, swatch)
    return _Value(swatch, count, weight / (len(period.reviews) or 1), href)


def _column_rate(values: Sequence[_Value], stacked: bool) -> float:
    rates = [value.rate for value in values]
    return sum(rates) if stacked else max(rates)


def _axis_marks(highest: float) -> list[float]:
    """Round numbers from nought to the first that `highest` does not pass."""
    least = highest / ABOUT_TICKS or 1
    size = 10.0 ** math.floor(math.log10(least))
    step = next(size * factor for factor in (1, 2, 5, 10) if size * factor >= least)
    steps = max(math.ceil(highest / step - 1e-9), 1)
    return [number * step for number in range(steps + 1)]


def _column(period: Period, values: Sequence[_Value], x: float, layout: _Layout) -> Column:
    place = _stacked if layout.stacked else _side_by_side
    segments = list(place(values, x, layout))
    top = min((segment.y for segment in segments), default=float(HEIGHT))
    short, name = _names(period, layout.unit)
    return Column(round(x, 2), short, name, len(period.reviews), sum(value.rate for value in values), top, segments)


def _stacked(values: Sequence[_Value], x: float, layout: _Layout) -> Iterator[Segment]:
    bottom = float(HEIGHT)
    for value in values:
        if value.rate:
            yield _segment(value, x, bottom, layout)
            bottom -= value.rate * layout.scale


def _side_by_side(values: Sequence[_Value], x: float, layout: _Layout) -> Iterator[Segment]:
    middle = (len(values) - 1) / 2
    for index, value in enumerate(values):
        if value.rate:
            yield _segment(value, x + (index - middle) * layout.width, HEIGHT, layout)


def _segment(value: _Value, x: float, bottom: float, layout: _Layout) -> Segment:
    height = value.rate * layout.scale
    return Segment(value.swatch, value.count, round(x, 2), round(bottom - height, 1), round(height, 1), value.href)


def _names(period: Period, unit: str) -> tuple[str, str]:
    """A short name for the axis, and a whole one."""
    year, number = period.start[:4], int(period.start[5:7])
    if unit == "week":
        return day(period.start, year=False), f"Week of {day(period.start)}"
    if unit == "month":
        return f"{MONTHS[number - 1][:3]} ’{year[2:]}", month(period.start)
    if unit == "quarter":
        quarter = f"Q{number // 3 + 1}"
        return f"{quarter} ’{year[2:]}", f"{quarter} {year}"
    return year, year


@dataclass(frozen=True)
class Bar:
    """One part. A label's bar has its chip in place of its name."""

    name: str
    count: int
    href: str
    colour: str = "var(--rt-bar)"
    chip: Chip | None = None


@dataclass(frozen=True)
class Bars:
    """The parts, and the whole that their shares are of."""

    rows: tuple[Bar, ...]
    total: int

    def width(self, bar: Bar) -> float:
        """In per cent of the longest."""
        return round(100 * bar.count / (max(row.count for row in self.rows) or 1), 1)
