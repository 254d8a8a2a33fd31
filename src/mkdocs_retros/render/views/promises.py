"""An action with what became of it, as the pages for meetings show it. `parts/promises.html` draws it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from markupsafe import Markup

from mkdocs_retros.insight.follow_through import STANDING_NAMES, JudgedAction, Standing
from mkdocs_retros.insight.wording import day
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.actions import BADGES as BADGES
from mkdocs_retros.render.views.common import Badge, Link


@dataclass(frozen=True)
class PromiseView:
    """One action."""

    badge: Badge
    html: Markup
    owner: str | None
    href: str
    evidence: Link | None  # when and where that was stated


def promise_view(site: Site, promise: JudgedAction) -> PromiseView:
    """An action, its standing, and where that comes from."""
    document, action = promise.document, promise.action
    return PromiseView(
        badge=BADGES[promise.standing],
        html=site.prose(action.html, document),
        owner=action.owner if action.owner and action.owner not in action.text else None,
        href=site.links.document(document, action.anchor),
        evidence=_evidence(site, promise),
    )


def standings_phrase(standings: Iterable[Standing]) -> str:
    """As in "2 done, 1 open, 3 not stated"."""
    counts = Counter(standings)
    unknown = counts.pop("unknown", 0)
    parts = [f"{counts[key]:,} {STANDING_NAMES[key].lower()}" for key in reversed(STANDING_NAMES) if counts[key]]
    if unknown:
        parts.append(f"{unknown:,} not stated")
    return ", ".join(parts)


def _evidence(site: Site, promise: JudgedAction) -> Link | None:
    place = promise.evidence
    retro = site.linked.documents.get(place.path) if place else None
    if not (place and retro and promise.as_of):
        return None
    anchor = next((entry.anchor for entry in (*retro.answers, *retro.actions) if entry.line == place.line), "")
    word = "on" if promise.standing == "promised-again" else "as of"
    return Link(f"{word} {day(promise.as_of)}", site.links.document(retro, anchor), retro.title)
