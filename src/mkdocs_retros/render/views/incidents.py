"""Incidents as the page of one and the page of all both show them. `parts/incidents.html` draws them."""

from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.comparison import Comparison
from mkdocs_retros.insight.follow_through import STANDING_NAMES, Standing, follow_through
from mkdocs_retros.insight.incidents.archive import Archive, middle
from mkdocs_retros.insight.incidents.occurrences import Occurrence, ranked, severity_key
from mkdocs_retros.insight.trends import History, Period
from mkdocs_retros.insight.wording import day, duration, shorten
from mkdocs_retros.render.charts import Columns, Series, columns
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.actions import actions_href
from mkdocs_retros.render.views.common import Link
from mkdocs_retros.render.views.incident_charts import Dot, Spread, spread

LONGEST_TITLE = 110
KEY = "incidents/"
MOST_SEVERITIES = 5
FOLLOW_THROUGH: tuple[Standing, ...] = ("done", "partly", "not-done", "promised-again", "open", "dropped", "unknown")


@dataclass(frozen=True)
class IncidentLine:
    """An incident in a line."""

    link: Link
    date: str | None
    severity: str | None
    recovery: str  # empty when it gives none


@dataclass(frozen=True)
class FactCard:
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

    series = [Series(STANDING_NAMES[standing].lower(), standing) for standing in FOLLOW_THROUGH]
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
