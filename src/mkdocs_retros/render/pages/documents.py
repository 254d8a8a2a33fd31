"""A page for each source file, and the list of them all."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from markupsafe import Markup

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.wording import number
from mkdocs_retros.link.corpus import natural
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.document import Diagnostic, Document
from mkdocs_retros.render import charts, links
from mkdocs_retros.render.addresses import ROOT
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.listing import Table, listing
from mkdocs_retros.render.output import Asset, Later, Page, Searchable, weight_of_number
from mkdocs_retros.render.pages.incident import IncidentView, incident_view
from mkdocs_retros.render.pages.roadmap import RoadmapView, roadmap_view
from mkdocs_retros.render.views.common import (
    Chip,
    DocumentList,
    Link,
    Tally,
    chip,
    document_link,
    document_list,
    offered,
    tally_of,
)
from mkdocs_retros.render.views.themes import recurrences
from mkdocs_retros.render.views.visibility import document_note

KEY = "files/"
MOST_BACKLINKS, MOST_DOUBTS, MOST_SIBLINGS = 60, 10, 6
# "Phase 4: …", "Sprint 12 retro"
NUMBERED_TITLE = re.compile(r"^[^\W\d]{2,20} (\d{1,3})\b")
NUMBERED_SHARE = 0.5
# These change what the page's own figures mean, so the reader is told on the spot.
SHOWN_CODES = (
    "nothing-recognised",
    "unclosed-block",
    "dependency-cycle",
    "unknown-dependency",
    "ambiguous-date",
    "bad-date",
    "merge-conflict",
    "unknown-heading",
)
COLUMNS = (("Kind", "rt-wide"), ("Title", ""), ("Date", ""), ("Wins", "rt-wide rt-number"), ("Friction", ""))
CHOICES = (
    ("retro", "Retros"),
    ("postmortem", "Postmortems"),
    ("plan", "Plans"),
    ("roadmap", "Roadmaps"),
    ("reviewed", "Retros with wins or friction written up"),
    ("unreviewed", "Retros with neither"),
    ("undated", "Retros with no date"),
    ("unlinked", "Retros with no issue"),
    ("inexact", "Retros with an inexact time"),
)


@dataclass(frozen=True)
class DocumentView:
    """The view of `document.html`."""

    document: Document
    body: Markup
    related: tuple[Link, ...]  # its issues, and their other documents
    subjects: tuple[Link, ...]  # the roadmaps that a retro is about
    package: Link | None
    edit_url: str | None
    labels: tuple[Chip, ...]
    doubts: tuple[Diagnostic, ...]
    roadmap: RoadmapView | None
    incident: IncidentView | None
    backlinks: DocumentList | None


def document_page(site: Site, document: Document, diagnostics: Sequence[Diagnostic]) -> Page:
    """A document in full, under what is known of it."""
    view = _view(site, document, diagnostics)
    return site.page(
        site.links.document_keys[document.path],
        document.roadmap_title or document.title,
        "document.html",
        view,
        document_note(site.linked, document.path),
        search=_searchable(document, site.linked.settings.search),
        toc=[*_toc(view)],
        document=document,
    )


def _view(site: Site, document: Document, diagnostics: Sequence[Diagnostic]) -> DocumentView:
    linked = site.linked
    labelled = [item for item in site.friction_in(document) if item.entry.labels]
    subjects = site.derived(_roadmaps_by_retro).get(document.path, ())
    return DocumentView(
        document=document,
        body=_body(site, document),
        related=tuple(_related(site, document)),
        subjects=tuple(document_link(site, linked.documents[path]) for path in subjects),
        package=Link(document.package, site.links.package(document.package)) if document.package else None,
        edit_url=linked.repository.edit_url(document.path) if linked.repository else None,
        labels=tuple(
            chip(site, label, count, href=site.links.explore(label=label, text=f'"{document.path}"'))
            for label, count in charts.label_counts(labelled).most_common()
        ),
        doubts=tuple(diagnostic for diagnostic in diagnostics if diagnostic.code in SHOWN_CODES)[:MOST_DOUBTS],
        roadmap=roadmap_view(site, document) if document.steps else None,
        incident=incident_view(site, document) if document.incident else None,
        backlinks=document_list(site, linked.backlinks.get(document.path, ()), MOST_BACKLINKS),
    )


def _roadmaps_by_retro(analysis: Analysis) -> dict[str, list[str]]:
    roadmaps = defaultdict(list)
    for roadmap, retros in analysis.linked.retros_about.items():
        for retro in dict.fromkeys(retros):
            roadmaps[retro].append(roadmap)
    return roadmaps


def _body(site: Site, document: Document) -> Markup:
    draw_chip = site.templates.macro("parts.html", "chip")
    draw_recurrences = site.templates.macro("parts/themes.html", "recurrences")

    def fill(slot: str, value: str) -> str:
        if slot == "label":
            return str(draw_chip(chip(site, value.lstrip("~"), inferred=value.startswith("~"))))
        return str(draw_recurrences(recurrences(site, site.record(document.frictions[int(value)]))))

    return links.with_slots(links.with_links(document.body.html, document, site.linked, site.links), fill)


def _related(site: Site, document: Document) -> Iterator[Link]:
    if own_page := site.links.addresses.own_files.get(document.path):
        yield Link("The page on this site", ROOT + own_page)
    for issue in site.linked.issues_of.get(document.path, ()):
        yield Link(f"Timeline of {number(issue) or 'the mission'}", site.links.issue(issue))
        if len(document.issues) > 1:
            continue
        for other in site.documents_of(issue)[:MOST_SIBLINGS]:
            if other.path != document.path:
                kind = "tasks" if other.path.endswith("/tasks.md") else other.kind
                yield Link(f"Its {kind}", site.links.document(other), other.title)


def _toc(view: DocumentView) -> Iterator[Heading]:
    if view.incident:
        yield from view.incident.toc
    if view.roadmap:
        yield from view.roadmap.toc
    stages = {stage.anchor: stage.name for stage in view.document.stages}
    for heading in view.roadmap.headings if view.roadmap else view.document.body.headings:
        yield replace(heading, text=stages[heading.anchor]) if heading.anchor in stages else heading
    if view.backlinks:
        yield Heading(2, "Linked from", "rt-backlinks")


def _searchable(document: Document, mode: str) -> Searchable:
    title, body = document.roadmap_title or document.title, document.body
    boost = 1.0
    # "Phase 4" must outweigh issue 4 on both words, and not on the number alone.
    if not document.issues and (numbered := NUMBERED_TITLE.search(title)):
        boost = NUMBERED_SHARE * weight_of_number(numbered[1])
    if mode == "full" or document.kind == "retro":
        sections = body.sections
        return Searchable(title, sections[0][2], sections[1:], boost)
    return Searchable(title, body.opening.text if body.opening else "", boost=boost)


@dataclass(frozen=True)
class Row:
    """A document in the list."""

    kind: str
    link: Link
    path: str
    date: str | None
    package: str | None
    wins: int | None  # None where no retro has any
    tally: Tally
    marks: str


def pages(site: Site) -> Iterator[Page | Asset | Later]:
    """Each document, and the list of them, newest first."""
    documents, diagnostics = site.linked.corpus.documents, defaultdict(list)
    for diagnostic in site.linked.corpus.diagnostics:
        diagnostics[diagnostic.path].append(diagnostic)
    for document in documents:
        key = site.links.document_keys[document.path]
        yield Later(key, partial(document_page, site, document, diagnostics[document.path]))
    newest = sorted(documents, key=lambda document: (document.date or "", natural(document.path)), reverse=True)
    has_wins = any(document.wins for document in documents)
    rows = [_row(site, document, has_wins=has_wins) for document in newest]
    columns = tuple(column for column in COLUMNS if has_wins or column[0] != "Wins")
    choices = offered(CHOICES, (row.marks for row in rows))
    table = Table("document", ("rows.html", "document"), columns, choices, tuple(site.links.package_keys))
    yield from listing(site, KEY, "Documents", "documents.html", table, rows, nav="Documents" if rows else None)


def _row(site: Site, document: Document, *, has_wins: bool) -> Row:
    link = document_link(site, document)
    hurt = tally_of(site, [document], link.href)
    marks = " ".join(_marks(site, document))
    kind = "postmortem" if document.incident else document.kind
    wins = len(document.wins) if has_wins else None
    return Row(kind, link, document.path, document.date, document.package, wins, hurt, marks)


def _marks(site: Site, document: Document) -> Iterator[str]:
    yield document.kind
    if document.kind != "retro":
        return
    if document.incident:
        yield "postmortem"
    yield "reviewed" if site.is_reviewed(document) else "unreviewed"
    if not document.date:
        yield "undated"
    if not site.issue_of(document):
        yield "unlinked"
    if any(stage.precision != "exact" for stage in document.stages):
        yield "inexact"
