"""The index of roadmaps. A roadmap's own page is its document's."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mkdocs_retros.insight.progress import Progress
from mkdocs_retros.insight.wording import count
from mkdocs_retros.link.corpus import natural
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page
from mkdocs_retros.render.pages.roadmap import written_for
from mkdocs_retros.render.views.common import DocumentList, Link, document_link, document_list
from mkdocs_retros.render.views.progress import ProgressBar, progress_bar

PER_PAGE, MOST_STEPLESS = 150, 100


@dataclass(frozen=True)
class Row:
    """A roadmap, or a plan with steps."""

    kind: str
    link: Link
    facts: tuple[str, ...]
    progress: ProgressBar


@dataclass(frozen=True)
class RoadmapsView:
    """The view of `roadmaps.html`."""

    stepless: DocumentList | None


def pages(site: Site) -> Iterator[Page]:
    """The index."""
    rows = [
        Row(each.document.kind, document_link(site, each.document), tuple(_facts(site, each)), progress_bar(each))
        for each in in_order(site)
    ]
    stepless = [d for d in site.linked.corpus.documents if d.kind == "roadmap" and not d.steps]
    view = RoadmapsView(document_list(site, stepless, MOST_STEPLESS))
    nav = "Roadmaps" if rows or stepless else None
    yield from site.list_pages("roadmaps/", "Roadmaps", "roadmaps.html", rows, PER_PAGE, view, nav=nav)


def in_order(site: Site) -> list[Progress]:
    """Roadmaps before plans, then by package, phase and title."""
    return sorted(site.progress.values(), key=_order)


def _order(progress: Progress) -> tuple[Any, ...]:
    document = progress.document
    return document.kind != "roadmap", document.package or "", natural(document.phase or ""), natural(document.title)


def _facts(site: Site, progress: Progress) -> Iterator[str]:
    document = progress.document
    yield document.package or document.path
    if progress.ready and not progress.is_assumed:
        yield f"{len(progress.ready)} ready to start"
    if progress.blocked and not progress.is_assumed:
        yield f"{len(progress.blocked)} blocked"
    if progress.closed:
        yield "mission finished"
    if hurt := {item for step in document.steps for item in site.friction_in(*written_for(site, document, step))}:
        yield f"{count(len(hurt), 'friction item')} in its steps"
