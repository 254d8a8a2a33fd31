"""Who renders a document that lies in `docs_dir`. It is read and counted either way."""

import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

from mkdocs.utils.meta import get_data

from mkdocs_retros.collect.paths import Clues, clues_of
from mkdocs_retros.collect.tree import text_of
from mkdocs_retros.model.document import Document
from mkdocs_retros.settings import Settings
from mkdocs_retros.text.markdown import without_code

# By the extension or plugin that gives each a meaning. GitHub's own syntax is not here, since we render that too.
IN_PROSE = {
    "admonition": r"^[ \t>]*+!!! ?\w",  # !!! note
    "pymdownx.details": r"^[ \t>]*+\?\?\?\+? ?[\w\"]",  # ???+ note
    "pymdownx.tabbed": r'^[ \t]*+===[!+]{0,2} "',  # === "Linux"
    "pymdownx.blocks": r"^[ \t]*+/{3,9} ?\w",  # /// note
    "attr_list": r"\{:? ?(?:[.#][A-Za-z]|[a-z-]{2,30}=)[^{}\n]{0,200}\}",  # { #limits }, {: width=300 }
    "md_in_html": r"<[a-z]{1,12} [^<>\n]{0,200}?\bmarkdown\b",  # <div class="grid" markdown>
    "def_list": r"^:[ \t]{1,3}\S",  # :   A definition
    "abbr": r"^\*\[[^\]\n]{1,80}\] ?:",  # *[SLO]: Service level objective
    "toc": r"^\[TOC\]",
    "wikilinks": r"\[\[[\w -]{1,80}\]\]",  # [[Release notes]]
    "pymdownx.arithmatex": r"\$\$|\\[(\[]|(?<![\w$])\$[A-Za-z\\][^$\n]{0,80}(?<! )\$",  # $$x$$, \(x\), $x$
    "pymdownx.caret": r"\^\^\w|\w\^\w{1,20}\^",  # ^^new^^, x^2^
    "pymdownx.critic": r"\{(?:\+\+|--|~~|==|>>)",  # {++added++}
    "pymdownx.emoji": r":(?:material|fontawesome|octicons|simple)-[\w-]{1,60}:",  # :material-check:
    "pymdownx.keys": r"\+\+[\w+-]{1,40}\+\+",  # ++ctrl+c++
    "pymdownx.mark": r"(?<![=\w])==\w[^=\n]{0,200}==",  # ==this==
    "pymdownx.progressbar": r"\[=+ ?\d",  # [=80% "Done"]
    "pymdownx.tilde": r"\w~\w{1,20}~(?!~)",  # H~2~O
    "mkdocstrings": r"^::: ?\w",  # ::: shop.basket
    "autorefs": r"\]\[\w{1,40}\.[\w.]{1,200}\]",  # [Basket][shop.Basket]
    "markdown": r"<(?:iframe|video|audio)\b[^<>]{0,300}(?:src=\"https:|controls)",  # any site embeds these as they are
}
# These act on code, too.
ANYWHERE = {
    "pymdownx.snippets": r"^[ \t>]*+-++8<-++(?:[ \t]|$)",  # --8<-- "contacts.md"
    "pymdownx.superfences": r'^[ \t]*+`{3,9} ?(?:\{|[\w+-]{0,20} (?:title|hl_lines|linenums)=")',  # ```py title="a.py"
    "pymdownx.inlinehilite": r"`#!\w{1,20} ",  # `#!py print()`
    "macros": r"(?<!\$)\{\{|\{%",  # {{ version }}, but not a workflow's ${{ github.ref }}
    "markdownextradata": r"(?<!\$)\{\{|\{%",
    "include-markdown": r"\{%-?\s{0,9}include",  # {% include-markdown "a.md" %}
    "markdown_include.include": r"\{![^!\n]{1,200}!\}",  # {!a.md!}
    "table-reader": r"\{\{ ?read_\w",  # {{ read_csv("a.csv") }}
    "plantuml_markdown": r"^(?:::uml::|`{3,9}plantuml)",
}
# Our own pages draw these as well, in their own way.
ALSO_DRAWN = {"admonition", "pymdownx.details", "pymdownx.tabbed"}
# What "extra" and "pymdownx.extra" switch on.
IN_EXTRA = ("abbr", "attr_list", "def_list", "md_in_html")
# Front matter that MkDocs or Material would obey, and our page would not.
SITE_KEYS = {"template", "hide", "search", "icon", "comments", "social", "render_macros"}
HOME_PAGES = ("index.md", "README.md")


def syntax_used(text: str, enabled: Collection[str]) -> set[str]:
    """Those of a site's extensions and plugins whose syntax is in `text`."""
    names = set(_with_parts(enabled))
    tables = ((IN_PROSE, without_code(text)), (ANYWHERE, text))
    return {name for table, part in tables for name in names & table.keys() if re.search(table[name], part, re.M)}


def _with_parts(enabled: Collection[str]) -> Iterator[str]:
    yield "markdown"
    for name in enabled:
        yield name.removeprefix("markdown.extensions.")
        if name.startswith("pymdownx.blocks."):
            yield "pymdownx.blocks"
        if name.rpartition(".")[2] == "extra":
            yield from IN_EXTRA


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
