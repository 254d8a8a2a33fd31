"""The index of roadmaps, and what stands above the text of each on its document's page."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import Any

from mkdocs_retros.insight.lookup.related import Related
from mkdocs_retros.insight.progress import Progress
from mkdocs_retros.insight.wording import cited, count, shorten
from mkdocs_retros.link.corpus import issue_keys
from mkdocs_retros.link.series import natural
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.roadmap import Step
from mkdocs_retros.render.context import Site, Table, Values
from mkdocs_retros.render.graph import layout
from mkdocs_retros.render.output import Asset, Page
from mkdocs_retros.render.views.common import (
    STATUS_BADGES,
    Link,
    document_link,
    document_list,
    headings_over,
    step_badge,
    tally_of,
)
from mkdocs_retros.render.views.friction import friction_views

MOST_STEPLESS, FEWEST_FILTERED = 100, 12
COLUMNS = (("Title", ""), ("Progress", ""))
CHOICES = {
    "roadmap": "Roadmaps",
    "plan": "Plans with steps",
    "open": "Not finished",
    "finished": "Finished",
    "ready": "With a step ready to start",
    "held": "With a blocked or deferred step",
}
SOURCES = {
    "mark": "as marked",
    "update": "by an update",
    "section": "by its section",
    "retro": "by its final retro",
    "tracker": "by the tracker",
}
MOST_STANDING, LONGEST_TITLE = 6, 80


def pages(site: Site) -> Iterator[Page | Asset]:
    """The index."""
    rows = [_row(site, progress) for progress in in_order(site)]
    stepless = [d for d in site.linked.corpus.documents if d.kind == "roadmap" and not d.steps]
    view = {"stepless": document_list(site, stepless, MOST_STEPLESS), "is_short": len(rows) < FEWEST_FILTERED}
    nav = "Roadmaps" if rows or stepless else None
    packages = sorted({row["package"] for row in rows if row["package"]})
    noun = "document" if any(row["kind"] == "plan" for row in rows) else "roadmap"
    table = Table(noun, ("parts/progress.html", "row"), COLUMNS, CHOICES, packages)
    yield from site.table_pages("roadmaps/", "Roadmaps", "roadmaps.html", table, rows, view, nav=nav)


def in_order(site: Site) -> list[Progress]:
    """Roadmaps before plans and the unfinished first, then by package, phase and title."""
    return sorted(site.progress.values(), key=_order)


def _order(progress: Progress) -> tuple[Any, ...]:
    document = progress.document
    place = document.package or "", natural(document.phase or ""), natural(document.title)
    return document.kind != "roadmap", not progress.is_open, not progress.is_stated, *place


def _row(site: Site, progress: Progress) -> Values:
    document, done = progress.document, progress.counts["done"]
    return {
        "kind": document.kind,
        "link": document_link(site, document),
        "facts": tuple(_facts(site, progress)),
        "progress": progress,
        "per_cent": 100 * done // progress.total if progress.is_stated and progress.total else None,  # for sorting
        "marks": " ".join(_marks(progress)),
        "package": document.package,
        "date": document.date,
    }


def _marks(progress: Progress) -> Iterator[str]:
    yield progress.document.kind
    yield "open" if progress.is_open else "finished"
    if progress.ready:
        yield "ready"
    if progress.deferred or progress.blocked:
        yield "held"


def _facts(site: Site, progress: Progress) -> Iterator[str]:
    document = progress.document
    yield document.package or document.path
    if progress.ready:
        yield f"{len(progress.ready)} ready to start"
    if progress.closed:
        yield "mission finished"
    if hurt := {item for step in document.steps for item in site.friction_in(*_written_for(site, document, step))}:
        yield f"{count(len(hurt), 'friction item')} in its steps"


def roadmap_view(site: Site, document: Document) -> Values:
    """Above the text of a document that has steps: where it stands, its graph and its steps."""
    progress = site.progress[document.path]
    next_up = {step.id for step in (progress.ready + progress.unhindered)[:MOST_STANDING]}
    rows = {step.id: _step_row(site, progress, step, is_next=step.id in next_up) for step in document.steps}
    groups = tuple((name, tuple(some)) for name, some in groupby(rows.values(), key=lambda row: row["step"].group))
    states = {
        "In progress": progress.active,
        "Ready to start": progress.ready,
        "Waits for no step": progress.unhindered,
        "Waiting": progress.waiting,
        "Blocked": progress.blocked,
        "Deferred": progress.deferred,
        "Backlog": progress.backlog,
    }
    return {
        "progress": progress,
        "finished_unmarked": progress.closed and progress.counts["done"] < progress.total,
        "standing": tuple(_standing(name, steps, progress) for name, steps in states.items() if steps),
        "uncounted": tuple(Link(each.text or document.title, f"#{each.anchor}") for each in document.uncounted),
        "retros": tuple(document_link(site, retro) for retro in _retros_about(site, document)),
        "graph": layout(progress),
        "rows": rows,
        "groups": groups,
        "has_work": any(row["documents"] for row in rows.values()),
        "terms": tuple((term.name, site.prose(term.html, document)) for term in document.terms),
        "updates": tuple((update, site.prose(update.html, document)) for update in document.updates),
    }


def roadmap_headings(view: Values) -> Iterator[Heading]:
    """The headings that the template writes."""
    return headings_over(
        ("rt-graph", "Dependencies", view["graph"]),
        ("rt-steps", count(len(view["rows"]), "step"), True),
        ("rt-updates", "Updates, in order", view["updates"]),
    )


def _written_for(site: Site, roadmap: Document, step: Step) -> list[Document]:
    """The documents of a step's issues."""
    keys = issue_keys(site.linked.step_targets[roadmap.path, step.id])
    paths = dict.fromkeys(path for key in keys for path in site.linked.issues[key].documents)
    return [site.linked.documents[path] for path in paths if path != roadmap.path]


def own_headings(document: Document) -> tuple[Heading, ...]:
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


def _standing(name: str, steps: Sequence[Step], progress: Progress) -> Values:
    """The first few steps in one state, each with the names of those that it waits for."""
    shown = []
    for step in steps[:MOST_STANDING]:
        link = Link(f"{step.name}: {shorten(step.title, LONGEST_TITLE)}", f"#row-{step.anchor}")
        blockers = [] if step.status == "in-progress" else progress.blockers(step)
        shown.append((link, ", ".join(blocker.name for blocker in blockers)))
    return {"name": name, "steps": shown, "more": len(steps) - len(shown)}


def _step_row(site: Site, progress: Progress, step: Step, *, is_next: bool) -> Values:
    roadmap = progress.document
    documents = _written_for(site, roadmap, step)
    targets = site.linked.step_targets[roadmap.path, step.id]
    issues = tuple(Link(cited(id), (target and site.links.target(target)) or "") for id, target in targets)
    href = issues[0].href if issues else ""
    return {
        "step": step,
        "badge": step_badge(step),
        "basis": SOURCES.get(step.status_source or ""),
        "issues": issues,
        "documents": tuple(Link(other.kind, site.links.document(other), other.title) for other in documents),
        "needs": tuple(Link(needed.name, f"#row-{needed.anchor}") for needed in progress.needs(step)),
        "fields": tuple((field.name, site.prose(field.html, roadmap)) for field in step.fields),
        "tasks": tuple((task.title, STATUS_BADGES[task.status]) for task in step.tasks if task.status != "dropped"),
        "tasks_done": sum(task.status == "done" for task in step.tasks),
        "tally": tally_of(site, documents, href),
        "lessons": friction_views(site, site.derived(Related).bearing_on(roadmap, step)) if is_next else (),
    }
