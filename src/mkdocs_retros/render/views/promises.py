"""An action with what became of it, as the pages for meetings show it. `parts/promises.html` draws it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from markupsafe import Markup

from mkdocs_retros.insight.standings import Promise, Standing
from mkdocs_retros.insight.wording import day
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


def promise_view(site: Site, promise: Promise) -> PromiseView:
    """An action, its standing, and where that comes from."""
    document, action = promise.document, promise.action
    return PromiseView(
        badge=BADGES[promise.standing],
        html=site.prose(action.html, document),
        owner=action.owner if action.owner and action.owner not in action.text else None,
        href=site.links.document(document, action.anchor),
        evidence=_evidence(site, promise),
    )


def tally(standings: Iterable[Standing]) -> str:
    """As in "2 done, 1 open, 3 with no record"."""
    counts = Counter(standings)
    known = [
        f"{counts[key]:,} {BADGES[key].text.lower()}" for key in reversed(BADGES) if counts[key] and key != "unknown"
    ]
    return ", ".join([*known, f"{counts['unknown']:,} with no record"] if counts["unknown"] else known)


def _evidence(site: Site, promise: Promise) -> Link | None:
    place = promise.evidence
    other = site.linked.documents.get(place.path) if place else None
    if not (place and other) or other is promise.document:
        return None
    anchor = next((entry.anchor for entry in (*other.answers, *other.actions) if entry.line == place.line), "")
    word = "on" if promise.standing == "promised-again" else "as of"
    text = f"{word} {day(other.date)}" if other.date else "in a later retro"
    return Link(text, site.links.document(other, anchor), other.title)
