"""The index of roadmaps. A roadmap's own page is its document's, with `roadmap.html` above the text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.insight.progress import Progress
from mkdocs_retros.insight.wording import cited
from mkdocs_retros.link.corpus import natural
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.roadmap import Step
from mkdocs_retros.render import graph
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page

PER_PAGE = 150


@dataclass(frozen=True)
class Work:
    """What was written for one step."""

    issues: list[tuple[str, str | None]]  # as cited, and the link
    documents: list[Document]
    items: list[FrictionRecord]
    reviewed: bool


def in_order(site: Site) -> list[Progress]:
    def order(progress: Progress) -> tuple[Any, ...]:
        document = progress.document
        return (
            document.kind != "roadmap",
            document.package or "",
            natural(document.phase or ""),
            natural(document.title),
        )

    return sorted(site.progress.values(), key=order)


def work_on(site: Site, document: Document, step: Step) -> Work:
    targets = site.linked.step_targets[document.path, step.id]
    ours = [site.linked.issues[target.value] for _, target in targets if target and target.kind == "issue"]
    documents = list(
        {d.path: d for issue in ours for d in site.documents_of(issue) if d.path != document.path}.values()
    )
    issues = [(cited(id), site.links.target(target) if target else None) for id, target in targets]
    return Work(issues, documents, site.friction_in(*documents), site.is_reviewed(*documents))


def panel(site: Site, document: Document) -> dict[str, Any]:
    """The values that `roadmap.html` needs."""
    progress = site.progress[document.path]
    issue = site.issue_of(document) if document.mission else None
    about = site.linked.retros_about.get(document.path) or (issue.documents if issue else ())
    return {
        "progress": progress,
        "graph": graph.layout(progress),
        "work": {step.id: work_on(site, document, step) for step in document.steps},
        "about": [retro for path in about if (retro := site.linked.documents[path]).kind == "retro"],
    }


def pages(site: Site) -> Iterator[Page]:
    every = in_order(site)
    friction = {
        progress.document.path: len(
            {item for step in progress.document.steps for item in work_on(site, progress.document, step).items}
        )
        for progress in every
    }
    stepless = [d for d in site.linked.corpus.documents if d.kind == "roadmap" and not d.steps]
    nav = "Roadmaps" if every or stepless else None
    yield from site.list_pages(
        "roadmaps/", "Roadmaps", "roadmaps.html", every, PER_PAGE, nav=nav, friction=friction, stepless=stepless
    )
