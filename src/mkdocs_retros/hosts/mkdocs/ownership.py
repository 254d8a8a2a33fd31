"""Who renders a document that lies in `docs_dir`. It is read and counted either way."""

import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

from mkdocs.utils.meta import get_data

from mkdocs_retros.collect.discovery import Clues, clues_of
from mkdocs_retros.collect.tree import text_of
from mkdocs_retros.hosts.mkdocs.site_syntax import ALSO_DRAWN, syntax_used
from mkdocs_retros.model.document import Document
from mkdocs_retros.settings import Settings

# Front matter that MkDocs or Material would obey, and our page would not.
SITE_KEYS = {"template", "hide", "search", "icon", "comments", "social", "render_macros"}
HOME_PAGES = ("index.md", "README.md")


class Owner(Enum):
    """Whose page a document gets."""

    US = auto()  # it moves under the prefix, and its old address forwards
    SITE = auto()  # it stays as it is, and our address forwards
    BOTH = auto()  # it stays as it is, and we keep a page for what only we draw: a graph of steps, a timeline


@dataclass(frozen=True)
class Ownership:
    """The rules of one site, from its configuration alone."""

    settings: Settings
    extensions: Collection[str]
    plugins: Collection[tuple[str, Any]]  # names and options

    def of(self, document: Document, src_uri: str, *, claimed: bool = False) -> Owner:
        """`claimed` says that another plugin has already made its page."""
        text = text_of(self.settings.root / document.path)
        syntax = syntax_used(text, {*self.extensions, *(name for name, _ in self.plugins)})
        keys = get_data(text)[1].keys()
        if not (claimed or syntax or self._is_the_sites(document, src_uri, keys)):
            return Owner.US
        # A template of the site's need not show the text at all.
        if (document.steps or document.incident or "template" in keys) and syntax <= ALSO_DRAWN:
            return Owner.BOTH
        return Owner.SITE

    def is_post(self, src_uri: str) -> bool:
        """Whether a page is in one of Material's blogs."""
        blogs = (
            {"blog_dir": "blog", "post_dir": "{blog}/posts", **given} for name, given in self.plugins if name == "blog"
        )
        folders = (str(blog["post_dir"]).replace("{blog}", str(blog["blog_dir"])) for blog in blogs)
        return src_uri.startswith(tuple(map(posixpath.normpath, folders)))

    def _is_the_sites(self, document: Document, src_uri: str, keys: Collection[str]) -> bool:
        if src_uri in HOME_PAGES or SITE_KEYS.intersection(keys):
            return True
        clues = clues_of(document.path, self.settings.root.name, bool(self.settings.include))
        if not (clues.included or "kind" in keys or _is_plainly_ours(document, clues)):
            return True
        return any(self._is_used_by(name, options, src_uri, keys) for name, options in self.plugins)

    def _is_used_by(self, plugin: str, options: Any, src_uri: str, keys: Collection[str]) -> bool:
        match plugin:
            case "i18n":
                return True
            case "tags":
                return "tags" in keys
            case "rss":
                return _matches(options.get("match_path") or ".*", src_uri)
            case "blog":
                return self.is_post(src_uri)
            case "meta":
                docs, name = self.settings.host.docs_dir or self.settings.root, self.settings.host.meta_file
                return any((docs / folder / name).is_file() for folder in Path(src_uri).parents)
        return False


def _is_plainly_ours(document: Document, clues: Clues) -> bool:
    """Whether its author would expect it to move. A guide or a product's page can have a record's name and headings."""
    if document.kind == "retro" and not clues.sure:
        return False
    if document.issues or document.date_source == "stated":
        return True
    has_entries = bool(document.wins or document.frictions or document.actions)
    return clues.folder == document.kind and (has_entries or document.kind != "retro")


def _matches(pattern: str, src_uri: str) -> bool:
    try:
        return bool(re.match(pattern, src_uri))
    except re.error:
        return False  # the plugin whose option it is will say so
