"""An action with what became of it, as the pages for meetings show it. `parts/promises.html` draws it."""

from dataclasses import dataclass

from markupsafe import Markup

from mkdocs_retros.insight.standings import Standing, Standings
from mkdocs_retros.insight.wording import day
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Action
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.common import Badge, Link

BADGES: dict[Standing, Badge] = {
    "not-done": Badge("error", "Not done"),
    "promised-again": Badge("came-back", "Promised again"),
    "partly": Badge("in-progress", "Partly done"),
    "open": Badge("open", "Open"),
    "dropped": Badge("dropped", "Dropped"),
    "unknown": Badge("unknown", "No record"),
    "done": Badge("done", "Done"),
}


@dataclass(frozen=True)
class PromiseView:
    """One action."""

    badge: Badge
    html: Markup
    owner: str | None
    href: str
    evidence: Link | None  # another document that says what became of it, or promises it again


def promise_view(site: Site, document: Document, action: Action) -> PromiseView:
    """An action, its standing, and where that comes from."""
    standings = site.derived(Standings)
    place = standings.evidence(document, action)
    other = site.linked.documents.get(place.path) if place and place.path != document.path else None
    evidence = None
    if other and place:
        anchor = next((e.anchor for e in (*other.answers, *other.actions) if e.line == place.line), "")
        evidence = Link(day(other.date) if other.date else other.title, site.links.document(other, anchor), other.title)
    return PromiseView(
        badge=BADGES[standings.of(document, action)],
        html=site.prose(action.html, document),
        owner=action.owner if action.owner and action.owner not in action.text else None,
        href=site.links.document(document, action.anchor),
        evidence=evidence,
    )
