"""Promises and actions, with their fate, its date and the way to its evidence. `parts/actions.html` draws them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.follow_through import (
    STANDING_NAMES,
    ActionRecord,
    FollowThrough,
    Promise,
    Standing,
    follow_through,
)
from mkdocs_retros.insight.wording import shorten
from mkdocs_retros.model.entries import Action, Answer, Change, Place, Statement
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.common import Badge, Link, plain_text
from mkdocs_retros.text.strings import has_digit

LONGEST_NAME, LONGEST_QUOTATION = 36, 140
MOST_OTHER_TIMES = 5
# what parts a retro's name from its subtitle: the " — " of "Epic 4 — Billing"
SUBTITLE = re.compile(r" [—–-] |: ")
# The standings that are drawn as some other kind of badge.
BADGE_KINDS = {"promised-again": "came-back", "partly": "in-progress"}
BADGES = {standing: Badge(BADGE_KINDS.get(standing, standing), name) for standing, name in STANDING_NAMES.items()}
BAR_ORDER: tuple[Standing, ...] = ("done", "partly", "not-done", "promised-again", "open", "dropped", "unknown")
IN_THE_TRACKER = {"done": "is closed", "dropped": "was closed as not planned", "open": "is open"}


class ActionView(NamedTuple):
    """One wording of a promise, with the fate of that promise."""

    badge: Badge
    as_of: str | None
    headline: Link
    date: str | None  # of its retro
    html: Markup
    owner: str | None
    due: str | None
    evidence: Link | None  # where its fate comes from, with a quotation as its title
    times: int
    is_decided: bool  # by a reader
    before: tuple[Link, ...]  # the latest places where it was promised before
    again: Link | None  # where it was promised last


def actions_href(site: Site, show: str = "", **filters: str) -> str:
    """The list of promises. `show` is a standing or "unsettled"; `from_` and `to` bound the day last promised."""
    return site.links.filtered("actions/", {"show": show, **filters}) + "#all"


def action_view(site: Site, action: ActionRecord) -> ActionView:
    """An action. For a whole promise, give its `last`; the macro `brief` then draws it in a few lines."""
    entry, promise = action.entry, site.derived(follow_through).of(action.entry)
    earlier = promise.made[: promise.made.index(action)]
    return ActionView(
        badge=BADGES[promise.standing],
        as_of=promise.as_of,
        headline=Link(_headline(entry), site.links.entry(action)),
        date=action.date,
        html=site.prose(entry.html, action.document),
        owner=entry.owner,
        due=entry.due,
        evidence=_evidence(site, promise),
        times=promise.times,
        is_decided=promise.last.entry.basis == "reader",
        before=tuple(_promised_in(site, record) for record in earlier[-MOST_OTHER_TIMES:]),
        again=None if action is promise.last else _promised_in(site, promise.last),
    )


def action_views(site: Site, actions: Iterable[Action]) -> tuple[ActionView, ...]:
    """For the macro `promises`."""
    return tuple(action_view(site, site.record(action)) for action in actions)


def fates_phrase(promises: FollowThrough) -> str:
    """As in "2 done, 1 dropped, 3 not stated"."""
    return ", ".join(f"{n:,} {STANDING_NAMES[one].lower()}" for one in BAR_ORDER if (n := promises.counts[one]))


def _headline(action: Action) -> str:
    """An action without its details: its opening words in bold, or else its title."""
    bold = action.html.partition("</strong>")[0] if action.html.startswith("<p><strong>") else ""
    texts = (text.rstrip(":") for text in (plain_text(bold, ""), action.title))
    return shorten(next((text for text in texts if " " in text), action.text), LONGEST_QUOTATION)


def _promised_in(site: Site, action: ActionRecord) -> Link:
    name = brief(site.name_of(action.review))
    return Link(name, site.links.entry(action), shorten(action.entry.title, LONGEST_QUOTATION))


def brief(name: str) -> str:
    """Of "Epic 4 — A long subtitle", only what tells it from its neighbours."""
    first = SUBTITLE.split(name)[0]
    return shorten(first if has_digit(first) else name, LONGEST_NAME)


def _evidence(site: Site, promise: Promise) -> Link | None:
    action, entry = promise.last, promise.last.entry
    if promise.standing == "promised-again" and entry.basis in (None, "own"):
        return None  # the places where it was promised are all that there is
    if entry.basis == "own":
        return Link("As its retro states", site.links.entry(action))
    if entry.basis == "reader" and entry.commit:
        return Link(f"A reader’s decision, with commit {entry.commit[:7]}", site.linked.commit_url(entry.commit) or "")
    if entry.basis == "reader":
        return Link("A reader’s decision", "")
    if entry.basis == "tracker":
        return _in_the_tracker(site, action)
    retro = site.linked.documents.get(entry.evidence.path) if entry.evidence else None
    if not (retro and entry.evidence):
        return None
    if entry.basis == "issue":
        anchor = next((stage.anchor for stage in retro.stages if stage.line == entry.evidence.line), "")
        return Link(f"Final retro of #{entry.settled_by}", site.links.document(retro, anchor))
    name = "its retro" if retro is action.document and not retro.serial else brief(site.short_name(retro))
    source = site.derived(_entries_by_place).get(entry.evidence)
    href = site.links.document(retro, source.anchor if source else "")
    if isinstance(source, Change):
        return Link(f"Changed in {name}", href, shorten(source.text, LONGEST_QUOTATION))
    if isinstance(source, Answer):
        return Link(f"Reviewed in {name}", href, shorten(source.remark, LONGEST_QUOTATION))
    return Link(f"Stated in {name}", href)


def _entries_by_place(analysis: Analysis) -> dict[Place, Statement]:
    retros = analysis.ledger.retros
    return {Place(retro.path, entry.line): entry for retro in retros for entry in (*retro.changes, *retro.answers)}


def _in_the_tracker(site: Site, action: ActionRecord) -> Link:
    number = action.entry.settled_by
    if number is None:
        return Link("As the sprint’s status file states", "")
    target = site.linked.targets[action.document.path].get(f"issue:{number}")
    issue = site.linked.issues.get(number or "")
    href = site.links.target(target) if target else None
    state = IN_THE_TRACKER.get(action.entry.status or "", "is one of its issues")
    return Link(f"#{number} {state}", href or (site.links.issue(issue) if issue else ""))
