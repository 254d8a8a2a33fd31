"""A page for each source file, and the list of them all."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mkdocs_retros.link.corpus import natural
from mkdocs_retros.model.diagnostic import Diagnostic
from mkdocs_retros.model.document import Document
from mkdocs_retros.render import charts, prose
from mkdocs_retros.render.context import Site, headings
from mkdocs_retros.render.inputs import of_document
from mkdocs_retros.render.listing import listing
from mkdocs_retros.render.output import Asset, Page, Searchable, weight_of_number
from mkdocs_retros.render.pages import roadmaps

MOST_BACKLINKS = 60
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
)


def pages(site: Site) -> Iterator[Page | Asset]:
    documents = site.linked.corpus.documents
    newest = sorted(documents, key=lambda document: (document.date or "", natural(document.path)), reverse=True)
    yield from listing(site, "files/", "Documents", "documents.html", newest, nav="Documents" if documents else None)
    doubts = defaultdict(list)
    for diagnostic in site.linked.corpus.diagnostics:
        if diagnostic.code in SHOWN_CODES:
            doubts[diagnostic.path].append(diagnostic)
    for document in documents:
        make = partial(_page, site, document, doubts[document.path])
        inputs = partial(of_document, site, document, doubts[document.path])
        # A roadmap shows the friction of all its steps' retros, so it is always made anew.
        yield make() if document.steps else site.remembered(site.links.document_keys[document.path], inputs, make)


def _page(site: Site, document: Document, doubts: list[Diagnostic]) -> Page:
    linked, body = site.linked, document.body

    def fill(slot: str, value: str) -> str:
        if slot == "label":
            return str(site.parts.chip(value.lstrip("~"), inferred=value.startswith("~")))
        return str(site.parts.recurrence(site.record(document.frictions[int(value)])))

    html = prose.with_slots(prose.with_links(body.html, document, linked, site.links), fill)
    page = site.page(
        site.links.document_keys[document.path],
        document.roadmap_title or document.title,
        "document.html",
        search=_searchable(document, linked.settings.search),
        document=document,
        body=html,
        labels=charts.label_counts([item for item in site.friction_in(document) if item.entry.labels]).most_common(),
        edit_url=linked.repository and linked.repository.edit_url(document.path),
        doubts=doubts[:10],
        backlinks=linked.backlinks.get(document.path, ()),
        most_backlinks=MOST_BACKLINKS,
        subjects=[linked.documents[path] for path, about in linked.retros_about.items() if document.path in about],
        **(roadmaps.panel(site, document) if document.steps else {}),
    )
    before, _, after = page.html.rpartition(html) if html.strip() else (page.html, "", "")
    stages = {stage.anchor: stage.name for stage in document.stages}
    own = (replace(heading, text=stages.get(heading.anchor, heading.text)) for heading in body.headings)
    toc = (*headings(before), *own, *headings(after))
    return replace(page, toc=toc, anchors=body.anchors, document=document.path)


def _searchable(document: Document, mode: str) -> Searchable:
    title, sections = document.roadmap_title or document.title, document.body.sections
    # "Phase 4" must outweigh issue 4 on both words, and not on the number alone.
    numbered = None if document.issues else NUMBERED_TITLE.search(title)
    boost = NUMBERED_SHARE * weight_of_number(numbered[1]) if numbered else 1
    if mode == "full" or document.kind == "retro":
        return Searchable(title, sections[0][2], sections[1:], boost)
    return Searchable(title, document.body.opening.text if document.body.opening else "", boost=boost)
