"""What a page depends on, for `memory.py`.

Nearly all pages are of a document or of an issue. Each shows its own documents in full, and knows the others only by
what `surroundings` lists. A template that comes to show more of another document must add that here.
"""

from collections.abc import Iterable

from mkdocs_retros.insight.wording import verdict
from mkdocs_retros.model.diagnostic import Diagnostic
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.render.context import Site


def surroundings(site: Site) -> object:
    linked = site.linked
    return (
        [(d.path, d.kind, d.title, d.roadmap_title) for d in linked.corpus.documents],
        [(issue.key, issue.number, issue.title, issue.documents) for issue in linked.corpus.issues],
        linked.retros_about,
        linked.repository,
        linked.settings.search,
        site.links.addresses,
        site.links.image_names,
        site.links.package_keys,
        site.swatches,
        [(file, file.read_bytes()) for folder in site.overrides for file in (folder / "retros").glob("*.html")],
    )


def of_document(site: Site, document: Document, doubts: list[Diagnostic]) -> object:
    return _as_shown(site, [document]), doubts, [other.path for other in site.linked.backlinks.get(document.path, ())]


def of_issue(site: Site, issue: Issue) -> object:
    roadmaps = [roadmap for roadmap, _ in site.linked.steps_of.get(issue.key, ())]
    mentioned_in = [document.path for document in site.linked.mentions.get(issue.key, ())]
    return issue, _as_shown(site, [*site.documents_of(issue), *roadmaps]), mentioned_in


def _as_shown(site: Site, documents: Iterable[Document]) -> object:
    """Documents, with all that is drawn into them: where their links lead, and what is said of their themes."""
    return [
        (document, site.linked.targets[document.path], _recurrences(site, document), _fixes(site, document))
        for document in documents
    ]


def _recurrences(site: Site, document: Document) -> object:
    return [
        (
            item.entry.anchor,
            theme.id,
            theme.name,
            before,
            [(other.document.path, other.entry.anchor) for other in latest],
            theme.items[0] in latest,
        )
        for item in site.friction_in(document)
        for theme in site.themes.of_item.get(item, ())
        for before, latest in [site.earlier(item, theme)]
    ]


def _fixes(site: Site, document: Document) -> object:
    return [
        (
            [(theme.id, theme.name, verdict(theme)) for theme in site.themes.of_fix.get(fix, ())],
            [item.entry.anchor for item in site.themes.answers.get(fix, ())],
        )
        for fix in map(site.record, document.changes)
    ]
