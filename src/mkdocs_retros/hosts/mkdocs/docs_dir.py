"""A site's own files: where each came from, which of them the site hides, and which must leave it."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from mkdocs_retros.collect.paths import ATTACHMENT_ENDINGS, PAGE_ENDINGS
from mkdocs_retros.collect.privacy.visibility import REFUSED
from mkdocs_retros.collect.tree import text_of
from mkdocs_retros.hosts.common import like_documents
from mkdocs_retros.hosts.mkdocs import peers
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.settings import Settings, composed

# What may stand right before a path: the "(" of "![a](b.png)", the quote of 'src="b.png"', the space of "[a]: b.png".
BEFORE_PATH = re.compile(r"""[\s(<"'=,]""")
LONGEST_PATH = 300
# Files that may name an image without being a page.
TEXT_ENDINGS = (".html", ".htm", ".css", ".js", ".json", ".yml", ".yaml", ".xml", ".webmanifest")


class DocsDir:
    """Made before any plugin has removed a file, so that it can tell afterwards what they did."""

    def __init__(self, files: Files, config: MkDocsConfig, settings: Settings) -> None:
        self._config, self._settings = config, settings
        self._root = settings.root.as_posix().rstrip("/") + "/"
        self._folders = peers.copied_folders(config) or [("", Path(config.docs_dir).resolve())]
        self._sources: dict[str, list[str]] = {}
        self._at_first = {source for file in files for source in self._sources_of(file)}

    def built(self, files: Files) -> list[File]:
        """The files that `mkdocs build` will publish."""
        posts = peers.published_posts(self._config)
        hidden = (InclusionLevel.EXCLUDED, InclusionLevel.DRAFT)
        return [file for file in files if file.inclusion not in hidden or file in posts]

    def by_path(self, files: Iterable[File]) -> dict[str, File]:
        """Those of `files` that come from under the root, by their path from it."""
        own = [(file, file) for file in files]
        translated = [(other, file) for file, _ in own for other in peers.translations(file)]
        return {
            source.removeprefix(self._root): file
            for origin, file in [*translated, *own]
            for source in self._sources_of(origin)
            if source.startswith(self._root)
        }

    def with_hidden(self, files: Files) -> Settings:
        """The settings, with whatever MkDocs or any plugin has kept out of the site withheld from us too."""
        host = self._settings.host
        hidden = self._at_first - {source for file in self.built(files) for source in self._sources_of(file)}

        def hides(path: str) -> bool:
            return path in hidden or bool(host.hides and host.hides(path))

        return replace(self._settings, host=replace(host, hides=hides, site_url=self._config.site_url))

    def remove_drafts(self, files: Files, linked: LinkedCorpus) -> set[str]:
        """Take drafts and refused files out of the site, with what only they show. Gives their `src_uri`s."""
        own = self.by_path(self.built(files))
        paths = to_remove(linked, own)
        # The blog has its own way with drafts, such as a preview under `serve`.
        paths -= self.by_path(peers.published_posts(self._config)).keys()
        removed = {own[path] for path in paths | self._attachments(linked, own, paths)}
        for file in removed:
            file.inclusion = InclusionLevel.EXCLUDED
        return {file.src_uri for file in removed}

    def _attachments(self, linked: LinkedCorpus, own: Collection[str], removed: set[str]) -> set[str]:
        attachments = {path for path in own if path.lower().endswith(ATTACHMENT_ENDINGS)}
        # Drafts that were never to be built here, as in the blog or outside `docs_dir`, may show its images too.
        private = attachments and removed | to_remove(linked, linked.tree.withheld.difference(own))
        if not private:
            return set()
        root, config = linked.settings.root, self._config
        texts = {path for path in own if path.lower().endswith((*PAGE_ENDINGS, *TEXT_ENDINGS))}
        overrides = Path(config.theme.custom_dir).rglob("*") if config.theme.custom_dir else ()
        others = [
            Path(config.config_file_path or "mkdocs.yml"),
            *(root / path for path in sorted((texts | linked.documents.keys()) - private)),
            *(file for file in overrides if file.name.endswith(TEXT_ENDINGS)),
        ]
        return _shown_only_by(root, private, attachments, others)

    def _sources_of(self, file: File) -> list[str]:
        """Whole paths. Through a link in `docs_dir`, a page may be one of our documents under another name."""
        if file.src_dir != self._config.docs_dir:
            return []
        if file.src_uri not in self._sources:
            self._sources[file.src_uri] = list(self._origins(file.src_uri))
        return self._sources[file.src_uri]

    def _origins(self, src_uri: str) -> Iterator[str]:
        for alias, folder in self._folders:
            source = folder / src_uri.removeprefix(f"{alias}/")
            if not alias or (src_uri.startswith(f"{alias}/") and os.path.lexists(source)):
                yield source.as_posix()
                yield Path(os.path.realpath(source)).as_posix()
                return


def to_remove(linked: LinkedCorpus, paths: Iterable[str]) -> set[str]:
    """Of `paths`, those that look like ours and are drafts or were refused, whether or not they were to be read."""
    visibility = linked.visibility
    unread = {path: visibility.marks(path) for path in paths if path not in linked.documents}
    # A page with a password is the site's to lock, and one with any other mark is the site's to publish or not.
    refused = {
        path for path, marks in unread.items() if visibility.recorded.get(path) == REFUSED and not marks.password
    }
    return refused | like_documents(linked, {path for path, marks in unread.items() if marks.draft})


def _shown_only_by(
    root: Path, drafts: Collection[str], attachments: Collection[str], others: Iterable[Path]
) -> set[str]:
    """Those of `attachments`, such as images, that a draft refers to and none of the `others` does."""
    by_name: dict[str, list[str]] = {}
    for path in attachments:
        by_name.setdefault(composed(posixpath.basename(path)), []).append(path)
    private = {path for draft in drafts for path in _referred_to(root, root / draft, by_name)}
    for file in others if private else ():
        by_name = {name: paths for name, paths in by_name.items() if not private.isdisjoint(paths)}
        private.difference_update(_referred_to(root, file, by_name))
    return private


def _referred_to(root: Path, file: Path, by_name: Mapping[str, list[str]]) -> Iterator[str]:
    text = composed(unquote(unescape(text_of(file))))
    for name, paths in by_name.items():
        for folder in _folders_written_before(name, text):
            yield from (path for path in paths if _may_mean(file, folder + name, root / path))


def _folders_written_before(name: str, text: str) -> set[str]:
    """For each mention of a file's name, the "../images/" before it, which may be empty."""
    befores = text.split(name)[:-1]
    folders = {BEFORE_PATH.split(before[-LONGEST_PATH:])[-1] for before in befores}
    return {folder for folder in folders if not folder or folder.endswith("/")}


def _may_mean(file: Path, written: str, target: Path) -> bool:
    wanted = composed(target.as_posix())
    # Raw HTML is relative to the page's address, which is one folder deeper than its source.
    bases = (file.parent.as_posix(), file.with_suffix("").as_posix())
    if any(composed(posixpath.normpath(posixpath.join(base, written))) == wanted for base in bases):
        return True
    if file.suffix in TEXT_ENDINGS or written.startswith(("/", "http")):
        return True  # there is no telling where these start from
    # A space in a folder's name has cut the path short.
    return "/" in written and wanted.endswith(f" {written}")
