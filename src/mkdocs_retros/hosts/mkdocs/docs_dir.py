"""A site's own files: where each came from, which of them the site hides, and which must leave it."""

import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from mkdocs_retros.collect.paths import ATTACHMENT_ENDINGS, PAGE_ENDINGS
from mkdocs_retros.hosts.mkdocs import drafts, peers
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.settings import Settings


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
        paths = drafts.to_remove(linked, own)
        # The blog has its own way with drafts, such as a preview under `serve`.
        paths -= self.by_path(peers.published_posts(self._config)).keys()
        removed = {own[path] for path in paths | self._attachments(linked, own, paths)}
        for file in removed:
            file.inclusion = InclusionLevel.EXCLUDED
        return {file.src_uri for file in removed}

    def _attachments(self, linked: LinkedCorpus, own: Collection[str], removed: set[str]) -> set[str]:
        attachments = {path for path in own if path.lower().endswith(ATTACHMENT_ENDINGS)}
        # Drafts that were never to be built here, as in the blog or outside `docs_dir`, may show its images too.
        private = attachments and removed | drafts.to_remove(linked, linked.tree.withheld.difference(own))
        if not private:
            return set()
        root, config = linked.settings.root, self._config
        texts = {path for path in own if path.lower().endswith((*PAGE_ENDINGS, *drafts.TEXT_ENDINGS))}
        overrides = Path(config.theme.custom_dir).rglob("*") if config.theme.custom_dir else ()
        others = [
            Path(config.config_file_path or "mkdocs.yml"),
            *(root / path for path in sorted((texts | linked.documents.keys()) - private)),
            *(file for file in overrides if file.name.endswith(drafts.TEXT_ENDINGS)),
        ]
        return drafts.shown_only_by(root, private, attachments, others)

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
