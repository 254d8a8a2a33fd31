"""The index of roadmaps. A roadmap's own page is its document's."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mkdocs_retros.insight.progress import Progress
from mkdocs_retros.insight.wording import count
from mkdocs_retros.link.corpus import natural
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.listing import Table, listing
from mkdocs_retros.render.output import Asset, Page
from mkdocs_retros.render.pages.roadmap import written_for
from mkdocs_retros.render.views.common import DocumentList, Link, document_link, document_list, offered
from mkdocs_retros.render.views.progress import ProgressBar, progress_bar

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


@dataclass(frozen=True)
class Row:
    """A roadmap, or a plan with steps."""

    kind: str
    link: Link
    facts: tuple[str, ...]
    progress: ProgressBar
    per_cent: int | None  # done, for sorting
    choices: tuple[str, ...]
    package: str | None
    date: str | None


@dataclass(frozen=True)
class RoadmapsView:
    """The view of `roadmaps.html`."""

    stepless: DocumentList | None
    is_short: bool  # and so needs no filter


def pages(site: Site) -> Iterator[Page | Asset]:
    """The index."""
    rows = [_row(site, progress) for progress in in_order(site)]
    stepless = [d for d in site.linked.corpus.documents if d.kind == "roadmap" and not d.steps]
    view = RoadmapsView(document_list(site, stepless, MOST_STEPLESS), len(rows) < FEWEST_FILTERED)
    nav = "Roadmaps" if rows or stepless else None
    choices = offered(CHOICES.items(), (choice for row in rows for choice in row.choices))
    packages = tuple(sorted({row.package for row in rows if row.package}))
    noun = "document" if any(row.kind == "plan" for row in rows) else "roadmap"
    table = Table(noun, ("parts/progress.html", "row"), COLUMNS, choices, packages)
    yield from listing(site, "roadmaps/", "Roadmaps", "roadmaps.html", table, rows, view, nav=nav)


def in_order(site: Site) -> list[Progress]:
    """Roadmaps before plans and the unfinished first, then by package, phase and title."""
    return sorted(site.progress.values(), key=_order)


def _order(progress: Progress) -> tuple[Any, ...]:
    document = progress.document
    place = document.package or "", natural(document.phase or ""), natural(document.title)
    return document.kind != "roadmap", not progress.is_open, not progress.is_stated, *place


def _row(site: Site, progress: Progress) -> Row:
    document, bar = progress.document, progress_bar(progress)
    return Row(
        kind=document.kind,
        link=document_link(site, document),
        facts=tuple(_facts(site, progress)),
        progress=bar,
        per_cent=100 * bar.done // bar.total if bar.is_stated and bar.total else None,
        choices=tuple(_choices(progress)),
        package=document.package,
        date=document.date,
    )


def _choices(progress: Progress) -> Iterator[str]:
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
    if hurt := {item for step in document.steps for item in site.friction_in(*written_for(site, document, step))}:
        yield f"{count(len(hurt), 'friction item')} in its steps"
