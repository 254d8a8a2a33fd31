"""Incidents as the page of one and the page of all both show them. `parts/incidents.html` draws them."""

from dataclasses import dataclass

from mkdocs_retros.insight.incidents.occurrences import Occurrence
from mkdocs_retros.insight.wording import duration, shorten
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.common import Link

LONGEST_TITLE = 110
KEY = "incidents/"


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
