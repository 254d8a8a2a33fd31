"""Columns over time. `charts.html` draws them as HTML, so they fill any width and each mark is a plain link."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.comparison import Comparison
from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.insight.trends import History, Period, days_between
from mkdocs_retros.insight.wording import MONTHS, count, day, month
from mkdocs_retros.render.palette import labels_of

ABOUT_TICKS, MOST_NAMES = 4, 8


@dataclass(frozen=True)
class Series:
    """One colour of a chart."""

    name: str
    shade: str  # the class `rt-shade-<shade>`
    colour: str = ""  # a label's own, in place of the shade's


@dataclass(frozen=True)
class Mark:
    """One series in one period."""

    series: Series
    value: float
    title: str
    href: str


@dataclass(frozen=True)
class Column:
    """One period."""

    name: str  # empty where there is no room for it
    marks: tuple[Mark, ...]
    is_blank: bool  # nothing was written, which is not a rate of nought


@dataclass(frozen=True)
class Band:
    """One of the two periods that are compared, in per cent of the width."""

    left: float
    width: float
    name: str
    text: str
    level: float | None  # its rate


@dataclass(frozen=True)
class Columns:
    """A chart of stacked columns."""

    unit: str
    columns: tuple[Column, ...]
    ticks: tuple[float, ...]  # from nought to the top
    legend: tuple[Series, ...]
    bands: tuple[Band, ...]


def columns(
    history: History,
    series: Sequence[Series],
    measure: Callable[[Period, Series], tuple[int, str]],
    *,
    noun: str = "item",
    per_retro: bool = False,
    compared: Comparison | None = None,
) -> Columns | None:
    """`measure` gives a count and the link to what it counts. None unless there is something in several periods."""
    made, every = [], math.ceil(len(history.periods) / MOST_NAMES)
    for number, period in enumerate(history.periods):
        short, name = period_names(period, history.unit)
        retros, marks = len(period.reviews), []
        for one in series:
            found, href = measure(period, one)
            if found:
                title = count(found, noun) + (f" in {count(retros, 'retro')}" if per_retro else "")
                marks.append(Mark(one, found / retros if per_retro else found, f"{title}: {one.name}, {name}", href))
        made.append(Column("" if number % every else short, tuple(marks), per_retro and not retros))
    used = {mark.series for column in made for mark in column.marks}
    if not used or sum(not column.is_blank for column in made) < 2:
        return None
    bands = tuple(_bands(history, compared, per_retro)) if compared else ()
    heights = [sum(mark.value for mark in column.marks) for column in made] + [band.level or 0 for band in bands]
    ticks = _ticks(max(heights), least_step=0 if per_retro else 1)
    return Columns(history.unit, tuple(made), ticks, tuple(one for one in series if one in used), bands)


def label_counts(items: Sequence[FrictionRecord]) -> Counter[str]:
    """How many items have each label, or none."""
    return Counter(label for item in items for label in labels_of(item))


def period_names(period: Period, unit: str) -> tuple[str, str]:
    """A short name for an axis, and a whole one."""
    year, number = period.start[:4], int(period.start[5:7])
    if unit == "week":
        return day(period.start, year=False), f"week of {day(period.start)}"
    if unit == "month":
        return f"{MONTHS[number - 1][:3]} ’{year[2:]}", month(period.start)
    if unit == "quarter":
        return f"Q{number // 3 + 1} ’{year[2:]}", f"Q{number // 3 + 1} {year}"
    return year, year


def _ticks(highest: float, least_step: int) -> tuple[float, ...]:
    """Round numbers from nought to the first that `highest` does not pass."""
    least = max(highest / ABOUT_TICKS, least_step)
    size = 10.0 ** math.floor(math.log10(least))
    step = next(size * factor for factor in (1, 2, 5, 10) if size * factor >= least)
    return tuple(number * step for number in range(math.ceil(highest / step - 1e-9) + 1))


def _bands(history: History, compared: Comparison, with_levels: bool) -> Iterator[Band]:
    if not compared.previous:
        return
    first, last = history.periods[0].start, history.periods[-1].end
    scale = 100 / (days_between(first, last) + 1)
    for name, figure in (("before", compared.previous), ("latest", compared.latest)):
        start, end = max(figure.period.start, first), min(figure.period.end, last)
        left, width = days_between(first, start) * scale, (days_between(start, end) + 1) * scale
        yield Band(round(left, 2), round(width, 2), name, figure.text, figure.value if with_levels else None)
