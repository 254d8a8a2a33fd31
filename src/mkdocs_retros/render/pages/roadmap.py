"""What stands above the text of a document that has steps."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from markupsafe import Markup

from mkdocs_retros.insight.lookup.related import Related
from mkdocs_retros.insight.progress import Progress
from mkdocs_retros.insight.wording import cited, count, shorten
from mkdocs_retros.link.corpus import issue_keys
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.roadmap import Step, Update
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.graph import Graph, layout
from mkdocs_retros.render.views.common import Badge, Link, Tally, document_link, tally_of
from mkdocs_retros.render.views.friction import FrictionView, friction_views
from mkdocs_retros.render.views.progress import ProgressBar, progress_bar, status_badge, step_badge

SOURCES = {
    "mark": "as marked",
    "update": "by an update",
    "section": "by its section",
    "retro": "by its final retro",
    "tracker": "by the tracker",
}
MOST_STANDING, LONGEST_TITLE = 6, 80


@dataclass(frozen=True)
class StepList:
    """The first few steps that are in progress, ready, waiting, held or in the backlog."""

    name: str
    steps: tuple[tuple[Link, str], ...]  # each with the names of those that it waits for
    more: int


@dataclass(frozen=True)
class StepRow:
    """A step, and what was written for it."""

    step: Step
    badge: Badge
    basis: str | None
    issues: tuple[Link, ...]  # with no `href` where the issue is not known
    documents: tuple[Link, ...]
    needs: tuple[Link, ...]
    fields: tuple[tuple[str, Markup], ...]
    tasks: tuple[tuple[str, Badge], ...]
    tasks_done: int
    tally: Tally
    lessons: tuple[FrictionView, ...]  # for a step that is ready to start


@dataclass(frozen=True)
class RoadmapView:
    """The view of `roadmap.html`."""

    progress: ProgressBar
    finished_unmarked: bool
    standing: tuple[StepList, ...]
    uncounted: tuple[Link, ...]
    headings: tuple[Heading, ...]  # of the text, for the contents
    retros: tuple[Link, ...]
    graph: Graph | None
    rows: Mapping[str, StepRow]  # by a step's id
    groups: tuple[tuple[str, tuple[StepRow, ...]], ...]
    has_work: bool
    terms: tuple[tuple[str, Markup], ...]
    updates: tuple[tuple[Update, Markup], ...]

    @property
    def toc(self) -> Iterator[Heading]:
        """The headings that the template writes."""
        if self.graph:
            yield Heading(2, "Dependencies", "rt-graph")
        yield Heading(2, count(len(self.rows), "step"), "rt-steps")
        if self.updates:
            yield Heading(2, "Updates, in order", "rt-updates")


def roadmap_view(site: Site, document: Document) -> RoadmapView:
    """Where a roadmap stands, its graph and its steps."""
    progress = site.progress[document.path]
    next_up = {step.id for step in (progress.ready + progress.unhindered)[:MOST_STANDING]}
    rows = {step.id: _row(site, progress, step, is_next=step.id in next_up) for step in document.steps}
    groups = tuple((name, tuple(some)) for name, some in groupby(rows.values(), key=lambda row: row.step.group))
    states = {
        "In progress": progress.active,
        "Ready to start": progress.ready,
        "Waits for no step": progress.unhindered,
        "Waiting": progress.waiting,
        "Blocked": progress.blocked,
        "Deferred": progress.deferred,
        "Backlog": progress.backlog,
    }
    return RoadmapView(
        progress=progress_bar(progress),
        finished_unmarked=progress.closed and progress.counts["done"] < progress.total,
        standing=tuple(_standing(name, steps, progress) for name, steps in states.items() if steps),
        uncounted=tuple(Link(each.text or document.title, f"#{each.anchor}") for each in document.uncounted),
        headings=_own_headings(document),
        retros=tuple(document_link(site, retro) for retro in _retros_about(site, document)),
        graph=layout(progress),
        rows=rows,
        groups=groups,
        has_work=any(row.documents for row in rows.values()),
        terms=tuple((term.name, site.prose(term.html, document)) for term in document.terms),
        updates=tuple((update, site.prose(update.html, document)) for update in document.updates),
    )


def written_for(site: Site, roadmap: Document, step: Step) -> list[Document]:
    """The documents of a step's issues."""
    keys = issue_keys(site.linked.step_targets[roadmap.path, step.id])
    paths = dict.fromkeys(path for key in keys for path in site.linked.issues[key].documents)
    return [site.linked.documents[path] for path in paths if path != roadmap.path]


def _own_headings(document: Document) -> tuple[Heading, ...]:
    """Of a roadmap that is one section of a longer file, only that section's."""
    headings = document.body.headings
    start = next((n for n, heading in enumerate(headings) if heading.text == document.roadmap_title), None)
    if start is None:
        return headings
    return headings[start], *takewhile(lambda heading: heading.level > headings[start].level, headings[start + 1 :])


def _retros_about(site: Site, document: Document) -> list[Document]:
    paths = site.linked.retros_about.get(document.path, ())
    if not paths and document.mission and (issue := site.issue_of(document)):
        paths = issue.documents
    return [retro for path in paths if (retro := site.linked.documents[path]).kind == "retro"]


def _standing(name: str, steps: Sequence[Step], progress: Progress) -> StepList:
    shown = []
    for step in steps[:MOST_STANDING]:
        link = Link(f"{step.name}: {shorten(step.title, LONGEST_TITLE)}", f"#row-{step.anchor}")
        blockers = [] if step.status == "in-progress" else progress.blockers(step)
        shown.append((link, ", ".join(blocker.name for blocker in blockers)))
    return StepList(name, tuple(shown), len(steps) - len(shown))


def _row(site: Site, progress: Progress, step: Step, *, is_next: bool) -> StepRow:
    roadmap = progress.document
    documents = written_for(site, roadmap, step)
    targets = site.linked.step_targets[roadmap.path, step.id]
    issues = tuple(Link(cited(id), (target and site.links.target(target)) or "") for id, target in targets)
    href = issues[0].href if issues else ""
    return StepRow(
        step=step,
        badge=step_badge(step),
        basis=SOURCES.get(step.status_source or ""),
        issues=issues,
        documents=tuple(Link(other.kind, site.links.document(other), other.title) for other in documents),
        needs=tuple(Link(needed.name, f"#row-{needed.anchor}") for needed in progress.needs(step)),
        fields=tuple((field.name, site.prose(field.html, roadmap)) for field in step.fields),
        tasks=tuple((task.title, status_badge(task.status)) for task in step.tasks if task.status != "dropped"),
        tasks_done=sum(task.status == "done" for task in step.tasks),
        tally=tally_of(site, documents, href),
        lessons=friction_views(site, site.derived(Related).bearing_on(roadmap, step)) if is_next else (),
    )
