"""What an issue's timeline shows: its documents, its stages, and the commits, marks and release between them."""

from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise
from typing import Literal

from markupsafe import Markup

from mkdocs_retros.insight.ledger import in_stage, is_counted
from mkdocs_retros.insight.story import Chapter, Landmark, StoryPart, story_of
from mkdocs_retros.insight.wording import day, rough_duration
from mkdocs_retros.link.issues.grouping import is_task_list
from mkdocs_retros.link.issues.times import is_before
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Stage
from mkdocs_retros.model.issue import Issue, Release
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.actions import ActionView, action_view
from mkdocs_retros.render.views.commits import ChangeView, CommitsView, change_view, commits_view
from mkdocs_retros.render.views.common import Link
from mkdocs_retros.render.views.friction import FrictionView, friction_views
from mkdocs_retros.render.views.progress import ProgressBar, progress_bar


@dataclass(frozen=True)
class Note:
    """A folded section of a stage."""

    name: str
    count: int | None
    html: Markup


@dataclass(frozen=True)
class StageView:
    """What was written in one sitting."""

    reviewed: bool
    notes: tuple[Note, ...]
    wins: tuple[Markup, ...]
    friction: tuple[FrictionView, ...]
    user_side: tuple[FrictionView, ...]
    lenses: tuple[tuple[str, Markup], ...]
    changes: tuple[ChangeView, ...]
    actions: tuple[ActionView, ...]


@dataclass(frozen=True, kw_only=True)
class EventView:
    """One point on the timeline."""

    kind: Literal["document", "stage", "mark", "release", "commits"]
    anchor: str = ""
    name: str
    remark: str | None = None
    at: str | None
    basis: str  # where the time comes from
    exact: bool = False
    approximate: bool = False
    elapsed: str | None = None  # since the event before
    link: Link | None = None
    shared_by: int = 1  # issues
    text: Markup | None = None
    progress: ProgressBar | None = None
    stage: StageView | None = None
    commits: CommitsView | None = None

    @property
    def heading(self) -> str:
        """Its name, and what the author added to it."""
        return f"{self.name} — {self.remark}" if self.remark else self.name


def event_views(site: Site, issue: Issue) -> tuple[EventView, ...]:
    """An issue's story. Its headed events are numbered, so that their anchors do not shift with each commit."""
    events = [_event(site, part) for part in story_of(site.linked, issue)]
    for number, index in enumerate((index for index, event in enumerate(events) if not event.commits), 1):
        events[index] = replace(events[index], anchor=f"event-{number}")
    timed = [index for index, event in enumerate(events) if event.kind in ("stage", "mark")]
    for earlier, later in pairwise(timed):
        events[later] = _after(events[earlier], events[later])
    return tuple(events)


def _event(site: Site, part: StoryPart) -> EventView:
    if isinstance(part, Landmark):
        return EventView(kind="mark", name=part.name, at=part.at, basis=f"from {part.source}", exact="T" in part.at)
    if isinstance(part, Release):
        return _of_release(site, part)
    if not isinstance(part, Chapter):
        return EventView(kind="commits", name="Commits", at=None, basis="", commits=commits_view(site, part))
    if part.stage is None:
        return _of_document(site, part.document)
    return _of_stage(site, part.document, part.stage)


def _of_release(site: Site, release: Release) -> EventView:
    event = EventView(kind="release", name=f"Released in {release.version}", at=release.at, basis="from its tag")
    if release.place is None:
        return event
    if release.basis == "retro":
        return replace(event, basis="as its retro states")
    if not site.linked.visibility.shows("commits"):
        return replace(event, basis="from the changelog")
    url = site.linked.file_url(release.place.path)
    return replace(event, basis=f"from {release.place.path}", link=Link("Read it", url) if url else None)


def _of_document(site: Site, document: Document) -> EventView:
    opening = document.body.opening
    basis = "first committed" if document.date_source == "git" else "as stated"
    return EventView(
        kind="document",
        name="Tasks" if is_task_list(document) else document.kind.capitalize(),
        at=document.date,
        basis=basis if document.date else "",
        link=Link("Read it in full", site.links.document(document)),
        text=site.prose(opening.html, document) if opening else None,
        progress=progress_bar(site.progress[document.path]) if document.steps else None,
    )


def _of_stage(site: Site, retro: Document, index: int) -> EventView:
    stage = retro.stages[index]
    return EventView(
        kind="stage",
        name=stage.name,
        remark=stage.remark,
        at=stage.at,
        basis=_basis(stage),
        exact=stage.precision == "exact",
        approximate=stage.precision == "approximate",
        link=Link("Read in the retro", site.links.document(retro, stage.anchor)),
        shared_by=len(retro.issues),
        text=site.prose(stage.summary.html, retro) if stage.summary else None,
        stage=_stage_view(site, retro, index),
    )


def _basis(stage: Stage) -> str:
    if not stage.at:
        return "no time stated"
    if stage.at_source != "git":
        return "as stated, and rounded" if stage.precision == "approximate" else "as stated"
    if stage.stated_at:
        return f"from its commit; stated as {day(stage.stated_at)}, {stage.stated_at[11:16]}"
    return "from its commit" if stage.precision == "exact" else "from a commit that added several stages"


def _stage_view(site: Site, retro: Document, index: int) -> StageView:
    stage = retro.stages[index]
    items = [site.record(item) for item in in_stage(retro.frictions, index)]
    counts = {"Observations": len(stage.observations)}
    return StageView(
        reviewed=stage.reviewed,
        notes=tuple(Note(note.name, counts.get(note.name), site.prose(note.html, retro)) for note in stage.notes),
        wins=tuple(site.prose(win.html, retro) for win in in_stage(retro.wins, index)),
        friction=friction_views(site, [item for item in items if is_counted(item.entry)]),
        user_side=friction_views(site, [item for item in items if not is_counted(item.entry)]),
        lenses=tuple(
            (", ".join(lens.names).replace("-", " ").capitalize(), site.prose(lens.html, retro))
            for lens in in_stage(retro.lenses, index)
        ),
        changes=tuple(change_view(site, site.record(change)) for change in in_stage(retro.changes, index)),
        actions=tuple(action_view(site, site.record(action)) for action in in_stage(retro.actions, index)),
    )


def _after(before: EventView, event: EventView) -> EventView:
    """An event with the time since the one before, or with a word of doubt if its own time is the earlier."""
    if not (before.at and event.at):
        return event
    if before.stage and event.stage and is_before(event.at, before.at):
        return replace(event, basis=f"{event.basis}; out of order with {before.name}")
    if not (before.exact and event.exact and event.at > before.at):
        return event
    minutes = round((datetime.fromisoformat(event.at) - datetime.fromisoformat(before.at)).total_seconds() / 60)
    return replace(event, elapsed=f"{rough_duration(minutes)} elapsed since {before.name}")
