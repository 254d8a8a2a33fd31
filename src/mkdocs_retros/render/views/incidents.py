"""Incidents as the page of one and the page of all both show them. `parts/incidents.html` draws them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from mkdocs_retros.insight.follow_through import Standing
from mkdocs_retros.insight.incidents.archive import Archive, middle
from mkdocs_retros.insight.incidents.occurrences import Occurrence, ranked, severity_key
from mkdocs_retros.insight.wording import day, duration, shorten
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.common import Link
from mkdocs_retros.render.views.incident_charts import Dot, Quarters, Series, Spread, quarters, spread
from mkdocs_retros.render.views.promises import BADGES

LONGEST_TITLE = 110
KEY = "incidents/"
MOST_SEVERITIES = 5
NOT_STATED = Series("Not stated", "none", 0)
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


def table_href(site: Site, **filters: str) -> str:
    """The table, with these filters set."""
    return site.links.filtered(KEY, filters) + "#rt-all"


def severity_series(site: Site) -> dict[str | None, Series]:
    """The series of each severity by its key, gravest first. None is the key of those that state none."""
    written = [one.incident.severity for one in site.derived(Archive).incidents]
    counts = Counter(severity and severity_key(severity) for severity in written)
    series: dict[str | None, Series] = {}
    for rank, (key, name) in enumerate(ranked(filter(None, written)).items(), 1):
        series[key] = Series(name, str(min(rank, MOST_SEVERITIES)), counts[key], table_href(site, show=f"level-{rank}"))
    if counts[None] and series:
        series[None] = replace(NOT_STATED, count=counts[None], href=table_href(site, show=f"level-{len(series) + 1}"))
    return series or {None: Series("incidents", "plain", counts[None])}


def series_of(one: Occurrence, severities: dict[str | None, Series]) -> Series:
    """The series that an incident is drawn in."""
    return severities[one.incident.severity and severity_key(one.incident.severity)]


def by_quarter(site: Site, severities: dict[str | None, Series]) -> Quarters | None:
    """How many incidents each quarter had, by severity."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for one in site.derived(Archive).incidents:
        if one.quarter:
            counts[one.quarter][series_of(one, severities).name] += 1
    return quarters(counts, list(severities.values()), lambda first, last: table_href(site, from_=first, to=last))


def recoveries(site: Site, severities: dict[str | None, Series]) -> Spread | None:
    """Each time to recover as a dot. None when no incident gives one."""
    archive, points = site.derived(Archive), []
    for one in archive.incidents:
        if (minutes := one.incident.minutes) is not None:
            link = incident_line(site, one).link
            title = f"{duration(minutes)}: {link.text}, {day(one.date)}"
            points.append((minutes, Dot(0, 0, series_of(one, severities).shade, title, link.href)))
    return spread(points, middle(archive.recoveries) or 0) if points else None


def actions_by_quarter(site: Site) -> Quarters | None:
    """None when nothing is known of any action, since a chart of "not stated" says no more than a sentence."""
    archive = site.derived(Archive)
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for one in archive.incidents:
        if not one.quarter:
            continue
        for action in one.actions:
            counts[one.quarter][BADGES[archive.standings.of(one.document, action)].text] += 1
    totals = sum(counts.values(), Counter[str]())
    legend = [Series(BADGES[key].text, key, totals[BADGES[key].text]) for key in FOLLOW_THROUGH]
    legend = [series for series in legend if series.count]
    if all(series.shade == "unknown" for series in legend):
        return None
    return quarters(counts, legend, lambda first, last: site.links.filtered("actions/", {"from": first, "to": last}))
