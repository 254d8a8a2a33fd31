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
from mkdocs_retros.render.views.common import Link, Tally, document_link, offered, tally_of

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


def pages(site: Site) -> Iterator[Page | Asset]:
    """The list, newest first, and each document."""
    documents = site.linked.corpus.documents
    newest = sorted(documents, key=lambda document: (document.date or "", natural(document.path)), reverse=True)
    has_wins = any(document.wins for document in documents)
    rows = [_row(site, document, has_wins=has_wins) for document in newest]
    columns = tuple(column for column in COLUMNS if has_wins or column[0] != "Wins")
    choices = offered(CHOICES, (row.marks for row in rows))
    table = Table("document", ("rows.html", "document"), columns, choices, tuple(site.links.package_keys))
    yield from listing(site, "files/", "Documents", "documents.html", table, rows, nav="Documents" if rows else None)
    diagnostics = defaultdict(list)
    for diagnostic in site.linked.corpus.diagnostics:
        diagnostics[diagnostic.path].append(diagnostic)
    for document in documents:
        yield document_page(site, document, diagnostics[document.path])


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
