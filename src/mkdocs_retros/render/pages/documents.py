"""The list of all source files, and a page for each."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.link.corpus import natural
from mkdocs_retros.model.document import Document
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.listing import Table, listing
from mkdocs_retros.render.output import Asset, Page
from mkdocs_retros.render.pages.document import document_page
from mkdocs_retros.render.views.common import Link, Tally, document_link, tally_of

COLUMNS = (("Kind", "rt-wide"), ("Title", ""), ("Date", ""), ("Wins", "rt-wide rt-number"), ("Friction", ""))
CHOICES = (
    ("retro", "Retros"),
    ("plan", "Plans"),
    ("roadmap", "Roadmaps"),
    ("reviewed", "Retros with wins or friction written up"),
    ("unreviewed", "Retros with neither"),
    ("undated", "Retros with no date"),
    ("unlinked", "Retros with no issue"),
    ("inexact", "Retros with an inexact time"),
)


@dataclass(frozen=True)
class Row:
    """A document in the list."""

    kind: str
    link: Link
    path: str
    date: str | None
    package: str | None
    wins: int
    tally: Tally
    marks: str


def pages(site: Site) -> Iterator[Page | Asset]:
    """The list, newest first, and each document."""
    documents = site.linked.corpus.documents
    newest = sorted(documents, key=lambda document: (document.date or "", natural(document.path)), reverse=True)
    table = Table("document", ("rows.html", "document"), COLUMNS, CHOICES, tuple(site.links.package_keys))
    rows = [_row(site, document) for document in newest]
    yield from listing(site, "files/", "Documents", "documents.html", table, rows, nav="Documents" if rows else None)
    diagnostics = defaultdict(list)
    for diagnostic in site.linked.corpus.diagnostics:
        diagnostics[diagnostic.path].append(diagnostic)
    for document in documents:
        yield document_page(site, document, diagnostics[document.path])


def _row(site: Site, document: Document) -> Row:
    link = document_link(site, document)
    hurt = tally_of(site, [document], link.href)
    marks = " ".join(_marks(site, document))
    return Row(document.kind, link, document.path, document.date, document.package, len(document.wins), hurt, marks)


def _marks(site: Site, document: Document) -> Iterator[str]:
    yield document.kind
    if document.kind != "retro":
        return
    yield "reviewed" if site.is_reviewed(document) else "unreviewed"
    if not document.date:
        yield "undated"
    if not site.issue_of(document):
        yield "unlinked"
    if any(stage.precision != "exact" for stage in document.stages):
        yield "inexact"
