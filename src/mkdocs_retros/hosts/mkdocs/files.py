"""Putting our pages among a site's own files, without costing it any of them."""

from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from mkdocs_retros.hosts.common import held_back
from mkdocs_retros.hosts.mkdocs import peers
from mkdocs_retros.hosts.mkdocs.docs_dir import DocsDir
from mkdocs_retros.hosts.mkdocs.ownership import Kept, Owner, Ownership, mask_copy
from mkdocs_retros.hosts.mkdocs.pages import PackedPage, RetroPage, destination, forwarding_file, page_file, static_file
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.render import output
from mkdocs_retros.render.addresses import Addresses, document_keys
from mkdocs_retros.render.site import SCRIPT, STYLESHEET

# Beyond this, memory matters more than the time that it takes to compress the pages, and to free the corpus.
MANY_DOCUMENTS = 2000


class Merger:
    """Gives the addresses to render with, and then adds what was rendered to the site."""

    def __init__(self, linked: LinkedCorpus, files: Files, docs: DocsDir, config: MkDocsConfig) -> None:
        self._linked, self._files, self._config = linked, files, config
        self._language = peers.language_folder(config)
        self._is_translated = bool(peers.named(config, "i18n"))
        built = docs.built(files)
        self._in_docs = docs.by_path(built)
        self._owners = self._decide_owners()
        moved = {self._in_docs[path] for path, owner in self._owners.items() if owner is Owner.US}
        own = set(built) - moved
        self._written = {file.dest_uri for file in own}
        # What we hold back and the site goes on building is masked too, or excluding a file would unmask it.
        self._masked = {*linked.documents, *held_back(linked, self._in_docs)}
        self.kept = Kept(file for path, file in self._in_docs.items() if path in self._masked and file not in moved)
        self.pages: list[RetroPage] = []  # in their order
        self.ours: dict[str, tuple[str, File]] = {}  # by where it is written: the key or name of each, and its file
        self.is_very_large = len(linked.documents) > MANY_DOCUMENTS
        keys = document_keys(linked.documents) if self._owners else {}
        self.addresses = Addresses(
            self._language + linked.settings.prefix,
            config.use_directory_urls,
            taken=frozenset(file.url for file in own if file.dest_uri.endswith(".html")),
            own_files={path: file.url for path, file in self._in_docs.items() if file in own},
            site_pages={keys[p]: self._in_docs[p].url for p, owner in self._owners.items() if owner is Owner.SITE},
            has_data=not peers.locks_every_page(config),
        )

    def add(self, made: Iterable[output.Page | output.Asset]) -> None:
        """Add all that the site has of ours."""
        for thing in made:
            self.add_one(thing)
        for page in self.pages:
            if old := self._taken_over(page.ours):
                self._forward(old.dest_uri, page.url)
        for path, file in self._in_docs.items():
            if path in self._masked and not file.is_documentation_page():
                mask_copy(file, self._linked.settings.redact)
        peers.allow_redirects_to([page.file for page in self.pages], self._config)

    def add_one(self, thing: output.Page | output.Asset) -> None:
        """Add a page or a file."""
        if isinstance(thing, output.Asset):
            self._add_asset(thing)
        elif thing.document and self._owners.get(thing.document) is Owner.SITE:
            self._leave_to_site(thing, thing.document)
        else:
            if not self.pages:
                self._add_home(thing)
            self.pages.append(self._add_page(thing))

    def as_searchable(self, page: output.Page) -> output.Page:
        """Search does not get a document that the site shows too, or that asks to be left out."""
        path = page.document
        if path and (self._owners.get(path) is Owner.BOTH or self._linked.visibility.marks(path).unsearched):
            return replace(page, search=None)
        return page

    def _decide_owners(self) -> dict[str, Owner]:
        plugins = [(name, getattr(plugin, "config", {})) for name, plugin in peers.enabled(self._config)]
        extensions = [name for name in self._config.markdown_extensions if isinstance(name, str)]
        ownership = Ownership(self._linked.settings, extensions, plugins)
        return {
            path: ownership.of(self._linked.documents[path], file.src_uri, claimed=_is_claimed(file))
            for path, file in self._in_docs.items()
            if path in self._linked.documents and file.is_documentation_page()
        }

    def _taken_over(self, page: output.Page) -> File | None:
        return self._in_docs[page.document] if page.document and self._owners.get(page.document) is Owner.US else None

    def _add_page(self, page: output.Page) -> RetroPage:
        old, path = self._taken_over(page), page.document
        file = page_file(
            self._config, old.src_uri if old else self._free_source(page.key), self.addresses.url(page.key)
        )
        if self._is_translated:
            peers.offer_in_each_language(file, self._config)
        if old and path:
            # It keeps its name and its source, so the site's links, its `nav:` and its git plugins still find it.
            file.generated_by, file.abs_src_path = None, str(self._linked.settings.root / path)
        title_anchor = self._linked.documents[path].body.title_anchor if path else "title"
        kind = PackedPage if self.is_very_large else RetroPage
        made = kind(self.as_searchable(page), self._put(file, page.key), self._config, title_anchor)
        if old or page.nav:
            file.page = None  # MkDocs gives a title from `nav:` only to a page that it makes; see `take_places`
        if path and self._linked.repository:
            made.edit_url = self._linked.repository.edit_url(path)
        return made

    def _free_source(self, key: str) -> str:
        source = self.addresses.source(key).removeprefix(self._language)
        while source in self._files.src_uris:
            source = f"{source.removesuffix('.md')}_.md"
        return source

    def _add_home(self, overview: output.Page) -> None:
        """A site with no home page opens on the overview."""
        if f"{self._language}index.html" not in self._written:
            file = self._put(page_file(self._config, "index.md", self._language), overview.key)
            RetroPage(replace(overview, nav=None, search=None), file, self._config)

    def _add_asset(self, asset: output.Asset) -> None:
        # On a site behind one password, the data, the digest and the feed would give away what its pages lock.
        if not (self.addresses.has_data or asset.name in (STYLESHEET, SCRIPT) or asset.name.startswith("files/")):
            return
        if (path := self.addresses.asset(asset.name)) not in self._written:
            self._put(static_file(self._config, path, asset.data), asset.name)

    def _leave_to_site(self, page: output.Page, path: str) -> None:
        body = self._linked.documents[path].body
        anchors = {body.title_anchor, *body.anchors, *(heading.anchor for heading in page.toc)}
        self.kept.needs_anchors(self._in_docs[path], body.html, anchors)
        self._forward(destination(self.addresses.usual_url(page.key)), self.addresses.url(page.key))

    def _forward(self, dest_uri: str, url: str) -> None:
        if dest_uri not in self._written:
            self._put(forwarding_file(self._config, dest_uri, url))

    def _put(self, file: File, name: str | None = None) -> File:
        if name is not None:
            self.ours[file.dest_uri] = name, file
        if existing := self._files.src_uris.get(file.src_uri):
            self._files.remove(existing)
        self._files.append(file)
        self._written.add(file.dest_uri)
        return file


def _is_claimed(file: File) -> bool:
    """Whether another plugin has made a file's page, changed its text or given it an address."""
    plain = File(file.src_uri, file.src_dir, file.dest_dir, file.use_directory_urls)
    return file.page is not None or file.abs_src_path != plain.abs_src_path or unquote(file.url) != unquote(plain.url)
