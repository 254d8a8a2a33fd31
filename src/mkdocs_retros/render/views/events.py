"""What an issue's page shows: how it ended, and the events of its timeline."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from markupsafe import Markup

from mkdocs_retros.insight.ledger import in_stage, is_counted
from mkdocs_retros.insight.progress import Progress
from mkdocs_retros.insight.story import Chapter, Landmark, TimedPart, undoing
from mkdocs_retros.insight.themes.theme import costliest
from mkdocs_retros.insight.wording import count, day, rough_duration, shorten
from mkdocs_retros.link.issues.grouping import is_task_list
from mkdocs_retros.link.issues.times import is_before
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Stage
from mkdocs_retros.model.issue import Commit, Issue, Release
from mkdocs_retros.render.context import Site, Values
from mkdocs_retros.render.views.actions import action_views
from mkdocs_retros.render.views.commits import change_view, commits_view
from mkdocs_retros.render.views.common import Badge, Link
from mkdocs_retros.render.views.friction import friction_views
from mkdocs_retros.text.sentences import first_sentence
from mkdocs_retros.text.vocabulary import has

LONGEST_QUOTE = 240
RELEASE_BASES = {
    "changelog": "from the changelog",
    "batch": "from the changelog, which lists only the commits around it",
    "tag": "from its tag",
    "retro": "as its retro states",
}
# What the tracker says, if its list was given.
STATES = {
    "open": Badge("open", "Open"),
    "closed": Badge("done", "Closed"),
    "not-planned": Badge("dropped", "Not planned"),
}
Story = Sequence[Chapter | TimedPart]


class EventView(NamedTuple):
    """One point on the timeline."""

    kind: Literal["document", "stage", "mark", "release", "commits"]
    anchor: str = ""
    name: str = ""
    remark: str | None = None
    at: str | None = None
    basis: str = ""  # where the time comes from
    exact: bool = False
    approximate: bool = False
    elapsed: str | None = None  # since the event before
    links: tuple[Link, ...] = ()
    shared_by: int = 1  # issues
    text: Markup | None = None
    progress: Progress | None = None
    stage: Values | None = None  # what was written in it
    commits: Values | None = None

    @property
    def heading(self) -> str:
        """Its name, and what the author added to it."""
        return f"{self.name} — {self.remark}" if self.remark else self.name


class EndingLine(NamedTuple):
    """One line of how an issue ended."""

    name: str
    badge: Badge | None = None
    text: str = ""
    link: Link | None = None
    note: str = ""


def ending(site: Site, issue: Issue, story: Story, events: Sequence[EventView]) -> Iterator[EndingLine]:
    """What came of it, how long it took, and its worst friction, as far as each is known."""
    last = next((part for part in reversed(story) if isinstance(part, Chapter)), None)
    release = next((event for event in events if event.kind == "release"), None)
    if last and last.stage is not None and (sentence := undoing(site.linked, issue, last)):
        badge = Badge("dropped", "Reverted" if has(sentence, "undoing", "reverted") else "Dropped")
        href = site.links.document(last.document, last.document.stages[last.stage].anchor)
        yield EndingLine("Result", badge, link=Link(f"“{shorten(sentence, LONGEST_QUOTE)}”", href))
    elif release:
        note = f"{day(release.at)}, {release.basis}" if release.at else release.basis
        yield EndingLine("Result", Badge("done", release.name), note=note)
    elif {step.status for _, step in site.linked.steps_of.get(issue.key, ())} == {"dropped"} and not issue.state:
        yield EndingLine("Result", Badge("dropped", "Dropped"), note="on its roadmap")
    elif issue.state:
        yield EndingLine("Result", STATES[issue.state], note="in the tracker")
    elif site.linked.work.releases and issue.documents:
        yield EndingLine("Result", text="No release found")
    yield from _time_taken(site, issue, events)
    items = site.friction_in(*site.documents_of(issue))
    if worst := next(iter(costliest(items)), None):
        link = Link(shorten(first_sentence(worst.entry.text), LONGEST_QUOTE), site.links.entry(worst))
        badge = Badge(worst.entry.cost or "", "Cost rework" if worst.entry.cost == "rework" else "Reached users")
        yield EndingLine("Worst friction", badge, link=link, note="inferred from its wording")
    elif items:
        yield EndingLine("Friction", text=count(len(items), "item"), note="with no rework or worse stated")


def _time_taken(site: Site, issue: Issue, events: Sequence[EventView]) -> Iterator[EndingLine]:
    """From the first trusted time to the last stage or mark. A commit before the plan may only mention the issue."""
    timed = [event for event in events if event.kind in ("stage", "mark")]
    if issue.state == "open" or not (timed and timed[-1].exact and timed[-1].at):
        return
    starts = [(event.at, event.name) for event in timed[:1] if event.exact and event.at and event is not timed[-1]]
    plans = (site.linked.work.clock.added(plan) for plan in site.documents_of(issue) if plan.kind == "plan")
    first = [(commit.at, "its first commit") for commit in issue.commits[:1] if len(issue.commits) > 1]
    starts += [(commit.at, "its plan") for commit in plans if commit] or first
    if starts and (minutes := _minutes(min(starts)[0], timed[-1].at)) > 0:
        yield EndingLine("Time", text=rough_duration(minutes), note=f"from {min(starts)[1]} to {timed[-1].name}")


def event_views(site: Site, story: Story) -> tuple[EventView, ...]:
    """The headed events are numbered, so that their anchors do not shift with each commit."""
    events: list[EventView] = []
    for are_commits, run in groupby(story, key=lambda part: isinstance(part, Commit)):
        if are_commits:
            commits = commits_view(site, [part for part in run if isinstance(part, Commit)])
            events.append(EventView(kind="commits", commits=commits))
        else:
            events += (_event(site, part) for part in run if not isinstance(part, Commit))
    for number, index in enumerate((index for index, event in enumerate(events) if not event.commits), 1):
        events[index] = events[index]._replace(anchor=f"event-{number}")
    timed = [index for index, event in enumerate(events) if event.kind in ("stage", "mark")]
    for earlier, later in pairwise(timed):
        events[later] = _after(events[earlier], events[later])
    return tuple(events)


def _event(site: Site, part: Chapter | Landmark | Release) -> EventView:
    if isinstance(part, Landmark):
        return EventView(kind="mark", name=part.name, at=part.at, basis=f"from {part.source}", exact="T" in part.at)
    if isinstance(part, Release):
        return _of_release(site, part)
    return _of_document(site, part.document) if part.stage is None else _of_stage(site, part, part.stage)


def _of_release(site: Site, release: Release) -> EventView:
    is_linked = release.basis != "retro" and site.linked.visibility.shows("commits")
    url = site.linked.file_url(release.place.path) if release.place and is_linked else None
    name, links = f"Released in {release.version}", (Link("Read it", url),) if url else ()
    basis = RELEASE_BASES[release.basis]
    if release.place and is_linked:
        basis = basis.replace("the changelog", release.place.path)
    return EventView(kind="release", name=name, at=release.at, basis=basis, links=links)


def _of_document(site: Site, document: Document) -> EventView:
    name, opening = "tasks" if is_task_list(document) else document.kind, document.body.opening
    basis = "first committed" if document.date_source == "git" else "as stated"
    return EventView(
        kind="document",
        name=name.capitalize(),
        at=document.date,
        basis=basis if document.date else "",
        links=(Link(f"Read the {name}", site.links.document(document)),),
        text=site.prose(opening.html, document) if opening else None,
        progress=site.progress.get(document.path),
    )


def _of_stage(site: Site, chapter: Chapter, index: int) -> EventView:
    retro, stage = chapter.document, chapter.document.stages[index]
    plan = _of_document(site, chapter.plan) if chapter.plan else EventView(kind="document")
    return EventView(
        kind="stage",
        progress=plan.progress,
        name=stage.name,
        remark=stage.remark,
        at=stage.at,
        basis=_basis(stage, chapter),
        exact=stage.precision == "exact" and not (chapter.contradicted_by and stage.at_source == "stated"),
        approximate=stage.precision == "approximate",
        links=(*plan.links, Link("Read in the retro", site.links.document(retro, stage.anchor))),
        shared_by=len(retro.issues),
        text=site.prose(stage.summary.html, retro) if stage.summary else None,
        stage=_stage_view(site, retro, index),
    )


def _basis(stage: Stage, chapter: Chapter) -> str:
    if not stage.at:
        return "no time stated"
    if (commit := chapter.contradicted_by) and stage.at_source == "stated":
        return f"as stated, which git contradicts; placed by its commit of {day(commit.day)}"
    if commit:
        return f"from its commit; git contradicts the stated {day(stage.stated_at)}"
    if stage.at_source != "git":
        return "as stated, and rounded" if stage.precision == "approximate" else "as stated"
    if stage.stated_at:
        return f"from its commit; stated as {day(stage.stated_at)}, {stage.stated_at[11:16]}"
    return "from its commit" if stage.precision == "exact" else "from a commit that added several stages"


def _stage_view(site: Site, retro: Document, index: int) -> Values:
    stage = retro.stages[index]
    items = [site.record(item) for item in in_stage(retro.frictions, index)]
    counts = {"Observations": len(stage.observations)}
    return {
        "reviewed": stage.reviewed,
        "notes": [(note.name, counts.get(note.name), site.prose(note.html, retro)) for note in stage.notes],
        "wins": [site.prose(win.html, retro) for win in in_stage(retro.wins, index)],
        "friction": friction_views(site, [item for item in items if is_counted(item.entry)]),
        "user_side": friction_views(site, [item for item in items if not is_counted(item.entry)]),
        "lenses": [
            (", ".join(lens.names).replace("-", " ").capitalize(), site.prose(lens.html, retro))
            for lens in in_stage(retro.lenses, index)
        ],
        "changes": [change_view(site, site.record(change)) for change in in_stage(retro.changes, index)],
        "actions": action_views(site, in_stage(retro.actions, index)),
    }


def _after(before: EventView, event: EventView) -> EventView:
    """An event with the time since the one before, or with a word of doubt if its own time is the earlier."""
    if not (before.at and event.at):
        return event
    if before.stage and event.stage and is_before(event.at, before.at):
        return event._replace(basis=f"{event.basis}; out of order with {before.name}")
    if not (before.exact and event.exact and event.at > before.at):
        return event
    return event._replace(elapsed=f"{rough_duration(_minutes(before.at, event.at))} elapsed since {before.name}")


def _minutes(start: str, end: str) -> int:
    return round((datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds() / 60)
