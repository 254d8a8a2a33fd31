"""One colour for each label, the same on every page; columns over time; and a theme's time axis."""

import math
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from mkdocs_retros.insight.comparison import Comparison
from mkdocs_retros.insight.ledger import FrictionRecord, Record, Review
from mkdocs_retros.insight.themes.fixes import Fix, day_made
from mkdocs_retros.insight.trends import History, Period, days_between
from mkdocs_retros.insight.wording import MONTHS, count, day, month, shorten
from mkdocs_retros.model.entries import Statement
from mkdocs_retros.settings import Label

ABOUT_TICKS, MOST_NAMES = 4, 8
UNLABELLED = "-"
GREY = "#a9afb8"
# For the labels that have no colour of their own. None is green, since each is a kind of fault.
SPARE = ("#6699cc", "#882255", "#ddaa33", "#5b4bb7", "#cc6677", "#8c613c", "#88ccee", "#aa4499", "#ee8866")
# Dots nearer than this many per cent are stacked, up to so many rows.
DOT_WIDTH, MOST_ROWS = 2.6, 7
MOST_TICKS, LONGEST_TITLE = 7, 110
ROW_HEIGHT = 15  # as in the template


class Series(NamedTuple):
    """One colour of a chart."""

    name: str
    shade: str  # the class `rt-shade-<shade>`
    colour: str = ""  # a label's own, in place of the shade's


class Mark(NamedTuple):
    """One series in one period."""

    series: Series
    value: float
    title: str
    href: str


class Column(NamedTuple):
    """One period."""

    name: str  # empty where there is no room for it
    marks: tuple[Mark, ...]
    is_blank: bool  # nothing was written, which is not a rate of nought


class Band(NamedTuple):
    """One of the two periods that are compared, in per cent of the width."""

    left: float
    width: float
    name: str
    text: str
    level: float | None  # its rate


class Columns(NamedTuple):
    """A chart of stacked columns. `charts.html` draws it as HTML, so it fills any width and each mark is a link."""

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


class Swatch(NamedTuple):
    """How a label is shown."""

    id: str
    name: str
    colour: str
    description: str = ""


def labels_of(item: FrictionRecord) -> tuple[str, ...]:
    """An item's labels, or the one that stands for having none."""
    return item.entry.labels or (UNLABELLED,)


def label_counts(items: Iterable[FrictionRecord]) -> Counter[str]:
    """How many items have each label, or none."""
    return Counter(label for item in items for label in labels_of(item))


def swatches(declared: tuple[Label, ...], items: Iterable[FrictionRecord]) -> dict[str, Swatch]:
    """The labels in use: declared ones in their order, then the rest by name, then "no label"."""
    used = label_counts(items)
    known = {label.name: label for label in declared}
    names = [*(name for name in known if name in used), *sorted(used.keys() - known.keys() - {UNLABELLED})]
    taken: set[str] = set()
    found = {}
    for name in names:
        label = known.get(name, Label(name))
        colour = label.colour
        if colour is None:
            colour = _spare_colour(name, taken)
            taken.add(colour)
        found[name] = Swatch(name, name, colour, label.description)
    if UNLABELLED in used:
        found[UNLABELLED] = Swatch(UNLABELLED, "no label", GREY, "The author gave no label.")
    return found


def _spare_colour(name: str, taken: set[str]) -> str:
    """Chosen by name, so that a new label seldom moves the colours of the others."""
    wanted = zlib.crc32(name.encode()) % len(SPARE)
    return next((spare for spare in SPARE[wanted:] + SPARE[:wanted] if spare not in taken), SPARE[wanted])


class AxisMark(NamedTuple):
    """An occurrence or a change, so many per cent along the axis."""

    x: float
    row: int
    href: str
    title: str
    returned: bool = False


class Axis(NamedTuple):
    """A theme's time axis, which `parts/axis.html` draws. Each tick is a place and a name."""

    ticks: list[tuple[float, str]]
    occurrences: list[AxisMark]
    changes: list[AxisMark]

    @property
    def base(self) -> int:
        """The height of the lowest row of occurrences, in pixels from the top."""
        return 26 + ROW_HEIGHT * max((mark.row for mark in self.occurrences), default=0)

    @property
    def foot(self) -> int:
        """Where the rows of changes end, and the names of the ticks begin."""
        if not self.changes:
            return self.base + 16
        return self.base + 40 + ROW_HEIGHT * max(mark.row for mark in self.changes)

    @property
    def has_returns(self) -> bool:
        """Whether any occurrence came after the latest change."""
        return any(mark.returned for mark in self.occurrences)


def time_axis(
    span: tuple[str, str],
    items: Sequence[FrictionRecord],
    returns: Sequence[FrictionRecord],
    changes: Mapping[Fix, Review],
    href: Callable[[Record[Statement]], str],
) -> Axis:
    """Occurrences and changes between the first retro and the last, so that a quiet stretch shows as one."""
    first, last = map(date.fromisoformat, span)
    length, returned = max((last - first).days, 1), set(returns)

    def place(when: date) -> float:
        return round(2 + 96 * (when - first).days / length, 2)

    def marks(days: Iterable[tuple[Record[Statement], str | None]]) -> list[AxisMark]:
        made, taken = [], [-100.0] * MOST_ROWS
        for record, when in days:
            if when:
                x = place(date.fromisoformat(when))
                row = next((row for row, other in enumerate(taken) if x - other >= DOT_WIDTH), taken.index(min(taken)))
                taken[row] = x
                title = f"{day(when)}: {shorten(record.entry.text, LONGEST_TITLE)}"
                made.append(AxisMark(x, row, href(record), title, record in returned))
        return made

    ticks = [(place(when), name) for when, name in _dated_ticks(first, last)]
    occurrences = marks((item, item.date) for item in items)
    return Axis(ticks, occurrences, marks((fix, day_made(fix, made)) for fix, made in changes.items()))


def _dated_ticks(first: date, last: date) -> Iterator[tuple[date, str]]:
    days = (last - first).days
    if days < 100:
        gap = next(gap for gap in (1, 2, 7, 14, 21) if days / gap < MOST_TICKS)
        for number in range(0, days + 1, gap):
            when = first + timedelta(number)
            yield when, day(when.isoformat(), year=False)
        return
    gap = next(gap for gap in (1, 2, 3, 6, 12, 24, 60, 120, 240) if days / 30.4 / gap < MOST_TICKS)
    for number in range(first.year * 12 + first.month - 1, last.year * 12 + last.month):
        if number % gap == 0 and (when := date(number // 12, number % 12 + 1, 1)) >= first:
            yield when, str(when.year) if gap >= 12 else f"{MONTHS[when.month - 1][:3]} ’{when.year % 100:02}"
