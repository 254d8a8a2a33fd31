"""Incidents as the page of one and the page of all both show them. `parts/incidents.html` draws them."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from mkdocs_retros.insight.comparison import Comparison
from mkdocs_retros.insight.follow_through import STANDING_NAMES, follow_through
from mkdocs_retros.insight.incidents import Archive, Occurrence, middle, ranked, severity_key
from mkdocs_retros.insight.trends import History, Period
from mkdocs_retros.insight.wording import day, duration, shorten
from mkdocs_retros.model.incident import Event
from mkdocs_retros.render.charts import Columns, Series, columns
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.actions import BAR_ORDER, actions_href
from mkdocs_retros.render.views.common import Link

TICKS = (1, 10, 60, 360, 1440, 10080, 43200, 525600)
# Dots nearer than this, in percent, would touch on a phone.
DOT_ROOM, DOT_STEP, TALLEST_PILE = 3.4, 12, 160
LONGEST_TITLE = 110
KEY = "incidents/"
MOST_SEVERITIES = 5


class Dot(NamedTuple):
    """A point that leads somewhere."""

    x: float
    y: float
    shade: str
    title: str
    href: str = ""


class Spread(NamedTuple):
    """Lengths of time as dots on a log scale."""

    dots: tuple[Dot, ...]
    ticks: tuple[tuple[float, str], ...]
    median: tuple[float, str]
    height: int


class Strip(NamedTuple):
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
        dot._replace(x=x_of(minutes), y=round(height - 10 - step * row, 1))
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


class IncidentLine(NamedTuple):
    """An incident in a line."""

    link: Link
    date: str | None
    severity: str | None
    recovery: str  # empty when it gives none


class FactCard(NamedTuple):
    """A fact in a card."""

    name: str
    value: str
    remark: str = ""
    href: str = ""


def incident_line(site: Site, one: Occurrence) -> IncidentLine:
    """An incident by its subject."""
    link = Link(shorten(one.subject or one.title, LONGEST_TITLE), site.links.document(one.document, one.anchor))
    minutes = one.incident.minutes
    return IncidentLine(link, one.date, one.incident.severity, "" if minutes is None else duration(minutes))


def table_href(site: Site, key: str = KEY, **filters: str) -> str:
    """The table of all incidents, or that of a quarter's page, with these filters set."""
    return site.links.filtered(key, filters) + "#rt-all"


def quarter_key(day: str) -> str:
    """The key of the page for a day's quarter."""
    return f"{KEY}{day[:4]}-q{(int(day[5:7]) + 2) // 3}"


class Severities:
    """A series for each severity, the gravest first and "not stated" last."""

    def __init__(self, incidents: Sequence[Occurrence]) -> None:
        written = [one.incident.severity for one in incidents]
        self._by_key = {
            key: Series(name, str(min(rank, MOST_SEVERITIES)))
            for rank, (key, name) in enumerate(ranked(filter(None, written)).items(), 1)
        }
        self.are_stated = bool(self._by_key)
        self._unstated = Series("Not stated", "none") if self.are_stated else Series("severity not stated", "plain")
        self.series = [*self._by_key.values(), *([] if all(written) else [self._unstated])]

    def of(self, one: Occurrence) -> Series:
        """The series that an incident is drawn in."""
        return self._by_key[severity_key(one.incident.severity)] if one.incident.severity else self._unstated

    def mark(self, series: Series) -> str:
        """What a table's filter knows a severity by."""
        return f"level-{self.series.index(series) + 1}"


def incidents_chart(site: Site, drawn: History, compared: Comparison | None = None) -> Columns | None:
    """Incidents by severity. A quarter leads to its own page."""
    archive = site.derived(Archive)
    severities = Severities(archive.incidents)

    def measure(period: Period, series: Series) -> tuple[int, str]:
        show = {"show": severities.mark(series) if severities.are_stated else ""}
        href = table_href(site, **show | period.dates)
        if drawn.unit == "quarter":
            href = site.links.filtered(quarter_key(period.start), show)
        return sum(severities.of(one) == series for one in archive.within(period)), href

    return columns(drawn, severities.series, measure, noun="incident", compared=compared)


def promises_chart(site: Site, drawn: History, compared: Comparison | None = None) -> Columns | None:
    """Promises by when they were last made. None when a chart of "not stated" would say no more than a sentence."""
    every = site.derived(follow_through)

    def measure(period: Period, series: Series) -> tuple[int, str]:
        number = sum(one.standing == series.shade and period.holds(one.last.date) for one in every.promises)
        return number, actions_href(site, series.shade, **period.dates)

    series = [Series(STANDING_NAMES[standing].lower(), standing) for standing in BAR_ORDER]
    return columns(drawn, series, measure, noun="promise", compared=compared) if every.known else None


def recoveries(site: Site, incidents: Sequence[Occurrence], severities: Severities) -> Spread | None:
    """Each time to recover as a dot. None when no incident gives one."""
    points = []
    for one in incidents:
        if (minutes := one.incident.minutes) is not None:
            link = incident_line(site, one).link
            title = f"{duration(minutes)}: {link.text}, {day(one.date)}"
            points.append((minutes, Dot(0, 0, severities.of(one).shade, title, link.href)))
    return spread(points, middle([minutes for minutes, _ in points]) or 0) if points else None
