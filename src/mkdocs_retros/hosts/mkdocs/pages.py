"""Our pages and assets as MkDocs's own files and pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from html import escape
from typing import Any
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc

from mkdocs_retros.model.body import Heading
from mkdocs_retros.render import output
from mkdocs_retros.render.addresses import placed

DEEPEST_IN_TOC = 3


class RetroPage(Page):
    """A page whose HTML is ready. No author's front matter reaches `meta`, since MkDocs would obey its `template`."""

    def __init__(self, page: output.Page, file: File, config: MkDocsConfig, title: str | None = None) -> None:
        super().__init__(title or escape(page.nav or page.title), file, config)
        # The HTML is most of a build's memory, so only the placed copy is kept.
        self.ours, self._html = replace(page, html=""), placed(page.html, self.url)
        # Material unescapes `title` on its way into <title>, unless `meta` has one too.
        self.meta = {"title": escape(page.title), "hide": [] if len(page.toc) > 1 else ["toc"]}

    def read_source(self, config: MkDocsConfig) -> None:
        self.markdown = ""

    def render(self, config: MkDocsConfig, files: Any) -> None:
        self.content = self._html
        self.toc = get_toc(_nested(self.ours.toc))
        self.present_anchor_ids = set(self.ours.anchors) if self.ours.document else None

    @contextmanager
    def as_searched(self, mode: str) -> Iterator[None]:
        """While a search plugin looks, the page is only the words worth finding, which keeps the index small."""
        shown, meta, title = self.content, self.meta, self.title
        search = None if mode == "off" else self.ours.search
        if search is None:
            self.content, self.meta = "", {**meta, "search": {"exclude": True}}
        else:
            sections = (f'<h2 id="{id}">{escape(name)}</h2>{escape(text, False)}' for id, name, text in search.sections)
            self.content = f"<h1>{escape(search.title)}</h1>{escape(search.text, False)}{''.join(sections)}"
            self.meta = {
                **meta,
                "title": escape(search.title),
                "search": {"boost": search.boost} if search.boost != 1 else {},
            }
            self.meta |= {"tags": list(search.tags)} if search.tags else {}
            self.title = self.meta["title"]
        try:
            yield
        finally:
            self.content, self.meta, self.title = shown, meta, title


def _nested(headings: tuple[Heading, ...]) -> list[Any]:
    top: list[Any] = []
    path: list[Any] = []
    for heading in headings:
        if heading.level <= DEEPEST_IN_TOC:
            entry = {"level": heading.level, "id": heading.anchor, "name": escape(heading.text), "children": []}
            path = [outer for outer in path if outer["level"] < heading.level]
            (path[-1]["children"] if path else top).append(entry)
            path.append(entry)
    return top


def page_file(config: MkDocsConfig, source: str, url: str) -> File:
    file = File.generated(config, source, content="", inclusion=InclusionLevel.NOT_IN_NAV)
    file.dest_uri = unquote(url) + ("index.html" if url.endswith("/") or not url else "")
    return file


def static_file(config: MkDocsConfig, path: str, content: bytes) -> File:
    # MkDocs would make a page of any source that ends in ".md".
    file = File.generated(
        config, f"{path}.txt" if path.endswith(".md") else path, content=content, inclusion=InclusionLevel.INCLUDED
    )
    file.dest_uri = path
    return file


def forwarding_file(config: MkDocsConfig, old: File, url: str) -> File:
    """Keeps the address that a file in `docs_dir` had before it became one of ours."""
    target = escape("../" * old.dest_uri.count("/") + url)
    html = (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Moved</title>'
        '<meta name="robots" content="noindex">'
        f'<link rel="canonical" href="{target}">'
        '<script>location.replace(document.querySelector("link").href+location.hash)</script>'
        f'<meta http-equiv="refresh" content="0;url={target}"><a href="{target}">This page has moved.</a></html>'
    )
    return static_file(config, old.dest_uri, html.encode())
