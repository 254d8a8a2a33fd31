"""What an issue's timeline shows: its documents, its stages, and the marks between them."""

from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise

from markupsafe import Markup

from mkdocs_retros.insight.ledger import in_stage, is_counted
from mkdocs_retros.insight.wording import count, day
from mkdocs_retros.model.document import Document, Mission
from mkdocs_retros.model.entries import Stage
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.actions import ActionView, action_view
from mkdocs_retros.render.views.changes import ChangeView, change_view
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

    @property
    def heading(self) -> str:
        """Its name, and what the author added to it."""
        return f"{self.name} — {self.remark}" if self.remark else self.name


def event_views(site: Site, documents: list[Document]) -> tuple[EventView, ...]:
    """Plans first, then stages in their authors' order, with a mission's own times where they belong."""
    events = [_of_document(site, document) for document in documents if document.kind != "retro"]
    for retro in documents:
        if retro.kind == "retro":
            events += [_of_stage(site, retro, index) for index in range(len(retro.stages))]
    if mission := documents[0].mission:
        events = _with_marks(events, mission)
    timed = [index for index, event in enumerate(events) if event.stage or not event.link]
    for earlier, later in pairwise(timed):
        events[later] = replace(events[later], elapsed=_elapsed(events[earlier], events[later]))
    return tuple(events)


def _of_document(site: Site, document: Document) -> EventView:
    opening = document.body.opening
    basis = "first committed" if document.date_source == "git" else "as stated"
    return EventView(
        name="Tasks" if document.path.endswith("/tasks.md") else document.kind.capitalize(),
        at=document.date,
        basis=basis if document.date else "",
        link=Link("Read it in full", site.links.document(document)),
        text=site.prose(opening.html, document) if opening else None,
        progress=progress_bar(site.progress[document.path]) if document.steps else None,
    )


def _of_stage(site: Site, retro: Document, index: int) -> EventView:
    stage = retro.stages[index]
    return EventView(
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


def _with_marks(events: list[EventView], mission: Mission) -> list[EventView]:
    if mission.created_at:
        events = [_mark("Mission created", mission.created_at), *events]
    if accepted := mission.accepted_at:
        later = (place for place, event in enumerate(events) if event.stage and (event.at or "") > accepted)
        place = next(later, len(events))
        events = [*events[:place], _mark("Mission accepted", accepted), *events[place:]]
    return events


def _mark(name: str, at: str) -> EventView:
    return EventView(name=name, at=at, basis="from meta.json", exact="T" in at)


def _elapsed(before: EventView, event: EventView) -> str | None:
    if not (before.exact and event.exact and before.at and event.at and event.at > before.at):
        return None
    minutes = round((datetime.fromisoformat(event.at) - datetime.fromisoformat(before.at)).total_seconds() / 60)
    return f"{_duration(minutes)} elapsed since {before.name}"


def _duration(minutes: int) -> str:
    if not minutes:
        return "Under a minute"
    if minutes < 90:
        return f"{minutes} min"
    if minutes < 48 * 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return count(round(minutes / (24 * 60)), "day")
