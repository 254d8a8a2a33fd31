"""The geometry of a theme's time axis; `parts/axis.html` draws it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from mkdocs_retros.insight.ledger import FrictionRecord, Record, Review
from mkdocs_retros.insight.themes.fixes import Fix, day_made
from mkdocs_retros.insight.wording import MONTHS, day, shorten
from mkdocs_retros.model.entries import Entry

# Dots nearer than this many per cent are stacked, up to so many rows.
DOT_WIDTH, MOST_ROWS = 2.6, 7
MOST_TICKS, LONGEST_TITLE = 7, 110
ROW_HEIGHT = 15  # as in the template


@dataclass(frozen=True)
class AxisMark:
    """An occurrence or a change, so many per cent along the axis."""

    x: float
    row: int
    href: str
    title: str
    returned: bool = False


@dataclass(frozen=True)
class Axis:
    """What is drawn. Each tick is a place and a name."""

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
    href: Callable[[Record[Entry]], str],
) -> Axis:
    """Occurrences and changes between the first retro and the last, so that a quiet stretch shows as one."""
    first, last = map(date.fromisoformat, span)
    length, returned = max((last - first).days, 1), set(returns)

    def place(when: date) -> float:
        return round(2 + 96 * (when - first).days / length, 2)

    def marks(days: Iterable[tuple[Record[Entry], str | None]]) -> list[AxisMark]:
        made, taken = [], [-100.0] * MOST_ROWS
        for record, when in days:
            if when:
                x = place(date.fromisoformat(when))
                row = next((row for row, other in enumerate(taken) if x - other >= DOT_WIDTH), taken.index(min(taken)))
                taken[row] = x
                title = f"{day(when)}: {shorten(record.entry.text, LONGEST_TITLE)}"
                made.append(AxisMark(x, row, href(record), title, record in returned))
        return made

    ticks = [(place(when), name) for when, name in _ticks(first, last)]
    occurrences = marks((item, item.date) for item in items)
    return Axis(ticks, occurrences, marks((fix, day_made(fix, made)) for fix, made in changes.items()))


def _ticks(first: date, last: date) -> Iterator[tuple[date, str]]:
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
