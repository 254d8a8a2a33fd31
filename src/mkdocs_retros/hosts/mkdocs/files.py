"""Putting our pages among a site's own files, without costing it any of them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from mkdocs_retros.hosts.mkdocs.pages import RetroPage, forwarding_file, page_file, static_file
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.render import output
from mkdocs_retros.render.addresses import Addresses

HOME = "index.html"


class Merger:
    def __init__(self, linked: LinkedCorpus, files: Files, config: MkDocsConfig) -> None:
        self.linked, self.files, self.config = linked, files, config
        self.in_docs = dict(self._under_root())
        self.withheld = {file for path, file in self.in_docs.items() if path in linked.withheld}
        for file in self.withheld:
            file.inclusion = InclusionLevel.EXCLUDED
        # A site's home page stays where it is, even when it is also a roadmap.
        self.taken_over = {
            path: file
            for path, file in self.in_docs.items()
            if path in linked.documents and file.is_documentation_page() and file.dest_uri != HOME
        }
        ours = set(self.taken_over.values())
        own = {file for file in files if file not in ours and _is_built(file)}
        self._written = {file.dest_uri for file in own}
        self.addresses = Addresses(
            linked.settings.prefix,
            config.use_directory_urls,
            taken=frozenset(file.url for file in own if file.dest_uri.endswith(".html")),
            own_files={path: file.url for path, file in self.in_docs.items() if file in own},
        )
        self._nav_titles = dict(_titles(config.nav))

    def _under_root(self) -> Iterator[tuple[str, File]]:
        """The files of `docs_dir`, by their path from the root."""
        docs, root = Path(self.config.docs_dir).resolve(), self.linked.settings.root
        for file in self.files:
            if file.src_dir == self.config.docs_dir:
                # Through a link in `docs_dir`, a page may be one of our documents under another name.
                for full in (docs / file.src_uri, Path(os.path.realpath(docs / file.src_uri))):
                    if full.is_relative_to(root):
                        yield full.relative_to(root).as_posix(), file

    def add(self, made: Iterable[output.Page | output.Asset]) -> list[RetroPage]:
        pages: list[RetroPage] = []
        for thing in made:
            if isinstance(thing, output.Page):
                if not pages and HOME not in self._written:
                    self._add_home(thing)
                pages.append(self._add_page(thing))
            elif (path := self.addresses.asset(thing.name)) not in self._written:
                self._put(static_file(self.config, path, thing.data))
        for page in pages:
            old = self.taken_over.get(page.ours.document or "")
            if old and _is_built(old) and old.dest_uri not in self._written:
                self._put(forwarding_file(self.config, old, page.url))
        return pages

    def _add_page(self, page: output.Page) -> RetroPage:
        # A file that we take over keeps its name, so the site's own links and `nav:` still find it.
        old = self.taken_over.get(page.document or "")
        source = old.src_uri if old else self.addresses.source(page.key)
        while not old and source in self.files.src_uris:
            source = f"{source.removesuffix('.md')}_.md"
        file = self._put(page_file(self.config, source, self.addresses.url(page.key)))
        # MkDocs gives a title from `nav:` only to the pages that it makes itself.
        made = RetroPage(page, file, self.config, self._nav_titles.get(source))
        if page.document and self.linked.repository:
            made.edit_url = self.linked.repository.edit_url(page.document)
        return made

    def _add_home(self, overview: output.Page) -> None:
        """A site with no home page opens on the overview."""
        copy = output.Page(overview.key, overview.title, overview.html)
        RetroPage(copy, self._put(page_file(self.config, "index.md", "")), self.config)

    def _put(self, file: File) -> File:
        if existing := self.files.src_uris.get(file.src_uri):
            self.files.remove(existing)
        self.files.append(file)
        self._written.add(file.dest_uri)
        return file


def _is_built(file: File) -> bool:
    return file.inclusion not in (InclusionLevel.EXCLUDED, InclusionLevel.DRAFT)


def _titles(nav: Any) -> Iterator[tuple[str, str]]:
    for entry in nav if isinstance(nav, list) else [nav] if isinstance(nav, dict) else []:
        for title, value in entry.items() if isinstance(entry, dict) else ():
            yield from [(value.lstrip("/").removeprefix("./"), title)] if isinstance(value, str) else _titles(value)
