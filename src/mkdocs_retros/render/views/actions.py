"""An action in a list, with its fate and the way to the evidence for it."""

import re
from dataclasses import dataclass

from markupsafe import Markup

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.follow_through import follow_through
from mkdocs_retros.insight.ledger import Record
from mkdocs_retros.insight.wording import shorten
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Action, Answer, Change, Entry, Fate, Place
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.common import Badge, Link
from mkdocs_retros.text.strings import has_digit

LONGEST_NAME, LONGEST_QUOTATION = 36, 140
# what parts a retro's name from its subtitle: the " — " of "Epic 4 — Billing"
SUBTITLE = re.compile(r" [—–-] |: ")
BADGES: dict[Fate | None, Badge] = {
    "done": Badge("done", "Done"),
    "partly": Badge("in-progress", "Partly done"),
    "not-done": Badge("not-done", "Not done"),
    "open": Badge("open", "Open"),
    "dropped": Badge("dropped", "Dropped"),
    None: Badge("unknown", "Not stated"),
}
IN_THE_TRACKER = {"done": "is closed", "dropped": "was closed as not planned", "open": "is open"}
MOST_BEFORE = 5


@dataclass(frozen=True)
class Evidence:
    """Where a fate comes from."""

    text: str
    href: str | None
    quotation: str = ""


@dataclass(frozen=True)
class ActionView:
    """One follow-up."""

    badge: Badge
    owner: str | None
    html: Markup
    due: str | None
    evidence: Evidence | None
    before: tuple[Link, ...]  # the latest places where it was promised before
    again: Link | None  # where it was promised last


def action_view(site: Site, action: Record[Action]) -> ActionView:
    """An action and its fate."""
    entry, promises = action.entry, site.derived(follow_through)
    later = promises.again.get(action.place)
    earlier = [place for place in entry.repeats if place in promises.at]
    return ActionView(
        badge=BADGES[entry.status],
        owner=entry.owner,
        html=site.prose(entry.html, action.document),
        due=entry.due,
        evidence=_evidence(site, action),
        before=tuple(_promise_link(site, promises.at[place]) for place in earlier[-MOST_BEFORE:]),
        again=_promise_link(site, later[-1]) if later else None,
    )


def _promise_link(site: Site, action: Record[Action]) -> Link:
    sitting = action.review.sitting
    name = _brief(sitting.name if sitting else site.short_name(action.document))
    return Link(name, site.links.entry(action), shorten(action.entry.title, LONGEST_QUOTATION))


def _brief(name: str) -> str:
    """Of "Epic 4 — A long subtitle", only what tells it from its neighbours."""
    first = SUBTITLE.split(name)[0]
    return shorten(first if has_digit(first) else name, LONGEST_NAME)


def _evidence(site: Site, action: Record[Action]) -> Evidence | None:
    entry = action.entry
    if entry.basis == "own":
        return Evidence("As its retro states", site.links.entry(action))
    if entry.basis == "tracker":
        return _in_the_tracker(site, action)
    retro = site.linked.documents.get(entry.evidence.path) if entry.evidence else None
    if not (retro and entry.evidence):
        return None
    if entry.basis == "issue":
        anchor = next((stage.anchor for stage in retro.stages if stage.line == entry.evidence.line), "")
        return Evidence(f"Final retro of #{entry.settled_by}", site.links.document(retro, anchor))
    return _in_an_entry(site, retro, entry.evidence, is_own=retro.path == action.document.path)


def _in_an_entry(site: Site, retro: Document, place: Place, *, is_own: bool) -> Evidence:
    name = "its retro" if is_own and not retro.serial else _brief(site.short_name(retro))
    said = site.derived(_entries_by_place).get(place)
    href = site.links.document(retro, said.anchor if said else "")
    if isinstance(said, Change):
        return Evidence(f"Changed in {name}", href, shorten(said.text, LONGEST_QUOTATION))
    if isinstance(said, Answer):
        return Evidence(f"Reviewed in {name}", href, shorten(said.remark, LONGEST_QUOTATION))
    return Evidence(f"Stated in {name}", href)


def _entries_by_place(analysis: Analysis) -> dict[Place, Entry]:
    """Every entry that may be evidence. An action stands for the heading that gave it its status, too."""
    found: dict[Place, Entry] = {}
    for retro in analysis.ledger.retros:
        found |= {action.evidence: action for action in retro.actions if action.evidence and action.basis == "own"}
        found |= {Place(retro.path, entry.line): entry for entry in (*retro.actions, *retro.changes, *retro.answers)}
    return found


def _in_the_tracker(site: Site, action: Record[Action]) -> Evidence:
    number = action.entry.settled_by
    target = site.linked.targets[action.document.path].get(f"issue:{number}")
    issue = site.linked.issues.get(number or "")
    href = site.links.target(target) if target else None
    state = IN_THE_TRACKER.get(action.entry.status or "", "is one of its issues")
    return Evidence(f"#{number} {state}", href or (site.links.issue(issue) if issue else None))
