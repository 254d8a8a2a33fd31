"""A page for each source file, and the list of them all."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from markupsafe import Markup

from mkdocs_retros.collect.privacy.visibility import Level
from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.wording import number
from mkdocs_retros.link.series import natural
from mkdocs_retros.model.body import Heading, fill_slots
from mkdocs_retros.model.document import Diagnostic, Document
from mkdocs_retros.render.addresses import ROOT
from mkdocs_retros.render.charts import label_counts
from mkdocs_retros.render.context import Site, Table, Values
from mkdocs_retros.render.output import Asset, Later, Page, Searchable, weight_of_number
from mkdocs_retros.render.pages.incidents import account_headings, accounts
from mkdocs_retros.render.pages.roadmaps import own_headings, roadmap_headings, roadmap_view
from mkdocs_retros.render.views.common import Link, chip, document_link, document_list, tally, tally_of
from mkdocs_retros.render.views.friction import recurrences

MOST_BACKLINKS, MOST_DOUBTS, MOST_SIBLINGS = 60, 10, 6
# "Phase 4: …", "Sprint 12 retro"
NUMBERED_TITLE = re.compile(r"^[^\W\d]{2,20} (\d{1,3})\b")
# the "PM2021-005" of "PM2021-005 - Disk full.md"
INCIDENT_ID = re.compile(r"[A-Za-z]{1,10}[-_]?\d+(?:-\d+)*")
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
CHOICES = {
    "retro": "Retros",
    "postmortem": "Postmortems",
    "plan": "Plans",
    "roadmap": "Roadmaps",
    "reviewed": "Retros with wins or friction written up",
    "unreviewed": "Retros with neither",
    "undated": "Retros with no date",
    "unlinked": "Retros with no issue",
    "inexact": "Retros with an inexact time",
}


def pages(site: Site) -> Iterator[Page | Asset | Later]:
    """Each document, and the list of them, newest first."""
    documents, doubts = site.linked.corpus.documents, defaultdict(list)
    for diagnostic in site.linked.corpus.diagnostics:
        if diagnostic.code in SHOWN_CODES:
            doubts[diagnostic.path].append(diagnostic)
    for document in documents:
        yield Later(site.links.document_keys[document.path], partial(_page, site, document, doubts[document.path]))
    newest = sorted(documents, key=lambda document: (document.date or "", natural(document.path)), reverse=True)
    has_wins = any(document.wins for document in documents)
    rows = [_row(site, document, has_wins=has_wins) for document in newest]
    columns = [column for column in COLUMNS if has_wins or column[0] != "Wins"]
    table = Table("document", ("rows.html", "document"), columns, CHOICES, list(site.links.package_keys))
    nav = "Documents" if rows else None
    yield from site.table_pages("files/", "Documents", "documents.html", table, rows, {}, nav=nav)


def reviewed(site: Site) -> Iterator[Page | Asset]:
    """The retros that every rate is divided by: a row for each, even where one file holds several."""
    ledger = site.ledger
    has_wins = any(ledger.wins_in[review] for review in ledger.reviews)
    columns = [column for column in COLUMNS[1:] if has_wins or column[0] != "Wins"]
    table = Table("retro", ("rows.html", "review"), columns, {"undated": "With no date"}, list(site.links.package_keys))
    rows = [
        {
            "name": site.name_of(review),
            "review": review,
            "wins": ledger.wins_in[review] if has_wins else None,
            "tally": tally(site, ledger.items_in[review], site.links.review(review)),
            "marks": "" if review.date else "undated",
        }
        for review in reversed(ledger.reviews)
    ]
    return site.table_pages("reviewed/", "Retros written up", "reviewed.html", table, rows, {})


def _page(site: Site, document: Document, doubts: Sequence[Diagnostic]) -> Iterator[Page]:
    """A document in full, under what is known of it."""
    linked, path, verdict = site.linked, document.path, site.linked.tree.verdict(document.path)
    labelled = [item for item in site.friction_in(document) if item.entry.labels]
    subjects = site.derived(_roadmaps_by_retro).get(path, ())
    values = {
        "document": document,
        "body": _body(site, document),
        "related": list(_related(site, document)),
        "subjects": [document_link(site, linked.documents[roadmap]) for roadmap in subjects],
        "package": Link(document.package, site.links.package(document.package)) if document.package else None,
        "edit_url": linked.repository.edit_url(path) if linked.repository else None,
        "labels": [
            chip(site, label, count, href=site.links.explore(label=label, text=f'"{path}"'))
            for label, count in label_counts(labelled).most_common()
        ],
        "doubts": doubts[:MOST_DOUBTS],
        "roadmap": roadmap_view(site, document) if document.steps else None,
        "accounts": accounts(site, document) if document.incident else [],
        "backlinks": document_list(site, linked.backlinks.get(path, ()), MOST_BACKLINKS),
        "preview_note": f"this page, because {verdict.reason}." if verdict.level is Level.LOCAL else "",
    }
    key, title = site.links.document_keys[path], document.roadmap_title or document.title
    search, toc = _searchable(title, document, linked.settings.search), _toc(document, values)
    yield site.page(key, title, "document.html", values, search=search, toc=toc, document=document)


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

    return Markup(fill_slots(str(site.prose(document.body.html, document)), fill))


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


def _toc(document: Document, values: Values) -> Iterator[Heading]:
    for account in values["accounts"]:
        yield from account_headings(account)
    if document.steps:
        yield from roadmap_headings(values["roadmap"])
    stages = {stage.anchor: stage.name for stage in document.stages}
    for heading in own_headings(document) if document.steps else document.body.headings:
        yield replace(heading, text=stages[heading.anchor]) if heading.anchor in stages else heading
    if values["backlinks"]:
        yield Heading(2, "Linked from", "rt-backlinks")


def _searchable(title: str, document: Document, mode: str) -> Searchable:
    body, boost = document.body, 1.0
    # "Phase 4" must outweigh issue 4 on both words, and not on the number alone.
    if not document.issues and (numbered := NUMBERED_TITLE.search(title)):
        boost = NUMBERED_SHARE * weight_of_number(numbered[1])
    id = INCIDENT_ID.match(posixpath.basename(document.path)) if document.incident else None
    if id and id[0] not in title:
        title = f"{id[0]} {title}"
    if mode == "full" or document.kind == "retro":
        sections = body.sections
        return Searchable(title, sections[0][2], sections[1:], boost)
    return Searchable(title, body.opening.text if body.opening else "", boost=boost)


def _row(site: Site, document: Document, *, has_wins: bool) -> Values:
    link = document_link(site, document)
    return {
        "kind": "postmortem" if document.incident else document.kind,
        "link": link,
        "document": document,
        "wins": len(document.wins) if has_wins else None,
        "tally": tally_of(site, [document], link.href),
        "marks": " ".join(_marks(site, document)),
    }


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
