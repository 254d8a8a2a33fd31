"""The geometry of the incidents' charts, in percent of the width. `parts/incident-charts.html` draws them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from mkdocs_retros.insight.wording import duration
from mkdocs_retros.model.incident import Event

TICKS = (1, 10, 60, 360, 1440, 10080, 43200, 525600)
# Dots nearer than this, in percent, would touch on a phone.
DOT_ROOM, DOT_STEP, TALLEST_PILE = 3.4, 12, 160


@dataclass(frozen=True)
class Dot:
    """A point that leads somewhere."""

    x: float
    y: float
    shade: str
    title: str
    href: str = ""


@dataclass(frozen=True)
class Spread:
    """Lengths of time as dots on a log scale."""

    dots: tuple[Dot, ...]
    ticks: tuple[tuple[float, str], ...]
    median: tuple[float, str]
    height: int


@dataclass(frozen=True)
class Strip:
    """An incident's events to scale."""

    dots: tuple[Dot, ...]
    outage: tuple[float, float] | None  # the start and the width of the stretch from beginning to recovery
    length: str
    first: str
    last: str


def spread(points: Sequence[tuple[int, Dot]], median: int) -> Spread:
    """Place each dot by its minutes, piling up those that would touch."""
    points = sorted(points, key=lambda point: point[0])
    low = max(tick for tick in TICKS if tick <= max(points[0][0], 1))
    high = next((tick for tick in TICKS if tick >= points[-1][0] and tick > low), max(points[-1][0], 2 * low))

    def x_of(minutes: int) -> float:
        return round(5 + 90 * math.log(max(minutes, 1) / low) / math.log(high / low), 2)

    rows = _piled([x_of(minutes) for minutes, _ in points])
    step = min(DOT_STEP, TALLEST_PILE / (max(rows) + 1))
    height = round(step * max(rows)) + 42
    dots = [
        Dot(x_of(minutes), round(height - 10 - step * row, 1), dot.shade, dot.title, dot.href)
        for (minutes, dot), row in zip(points, rows, strict=True)
    ]
    ticks = tuple((x_of(tick), duration(tick)) for tick in TICKS if low <= tick <= high)
    return Spread(tuple(dots), ticks, (x_of(median), duration(median)), height)


def _piled(places: list[float]) -> list[int]:
    """The lowest row with room, for each of some rising places."""
    ends: list[float] = []
    rows = []
    for place in places:
        row = next((row for row, end in enumerate(ends) if place - end >= DOT_ROOM), len(ends))
        ends[row : row + 1] = [place]
        rows.append(row)
    return rows


def strip(events: Sequence[Event]) -> Strip | None:
    """None unless three events or more have times, in order, that can all be compared."""
    timed = _from_the_beginning([event for event in events if event.clock.replace(":", "", 1).isdecimal()])
    gaps = [event.gap for event in timed[1:] if event.gap is not None]
    if len(timed) < 3 or len(gaps) < len(timed) - 1:
        return None
    offsets = list(accumulate(gaps, initial=0))
    whole = offsets[-1]
    if not whole or min(offsets) < 0 or max(offsets) > whole:
        return None
    dots = [_event_dot(event, offset, whole) for event, offset in zip(timed, offsets, strict=True)]
    milestones_on_top = sorted(dots, key=lambda dot: dot.shade != "event")
    return Strip(tuple(milestones_on_top), _outage(dots), duration(whole), timed[0].clock, timed[-1].clock)


def _from_the_beginning(events: list[Event]) -> list[Event]:
    """What led up to a stated beginning would squeeze the incident itself into a corner."""
    start = next((index for index, event in enumerate(events) if event.milestone == "began"), 0)
    return events[start:]


def _event_dot(event: Event, offset: int, whole: int) -> Dot:
    return Dot(round(2 + 96 * offset / whole, 2), 0, event.milestone or "event", f"{event.clock} {event.text[:80]}")


def _outage(dots: list[Dot]) -> tuple[float, float] | None:
    first = {dot.shade: dot.x for dot in reversed(dots)}
    began, over = first.get("began"), first.get("recovered") or first.get("mitigated") or first.get("resolved")
    if began and over and over > began:
        return began, round(over - began, 2)
    return None
