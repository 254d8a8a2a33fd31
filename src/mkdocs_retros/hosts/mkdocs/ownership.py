"""Who renders a document that lies in `docs_dir`. One that the site renders gets our anchors, and is masked."""

import posixpath
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from html.parser import HTMLParser
from itertools import accumulate
from pathlib import Path
from typing import Any

from markupsafe import Markup
from mkdocs.structure.files import File
from mkdocs.utils.meta import get_data

from mkdocs_retros.collect.decode import decode
from mkdocs_retros.collect.paths import Clues, clues_of
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.collect.tree import text_of
from mkdocs_retros.diagnostics import Refused, Report
from mkdocs_retros.model.document import Document
from mkdocs_retros.settings import Redaction, Settings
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
BLOCKS = {"h1", "h2", "h3", "h4", "h5", "h6", "p", "li", "td", "th", "dt", "dd", "summary"}
# A place is known by this many of the letters that follow it, and is looked for this far past the one before.
MOST_COMPARED, FEWEST_COMPARED, MOST_SEARCHED = 40, 6, 50_000
ANCHOR = Markup('<span id="{}"></span>')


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


class Kept:
    """Their files, and the anchors that we link to in them. It outlives the corpus, so it holds no part of it."""

    def __init__(self, files: Iterable[File]) -> None:
        self._files = set(files)
        self._anchors: dict[File, tuple[str, set[str]]] = {}

    def __contains__(self, file: File) -> bool:
        return file in self._files

    def needs_anchors(self, file: File, our_html: str, anchors: set[str]) -> None:
        """Note the anchors for a file's page, which stand in our own rendering of it."""
        self._anchors[file] = (our_html, anchors)

    def place_anchors(self) -> None:
        """Once the site has rendered its pages, give them those anchors."""
        for file, (our_html, anchors) in self._anchors.items():
            if (page := file.page) and page.content:
                page.content = _with_anchors(page.content, our_html, anchors)
                page.present_anchor_ids = anchors.union(page.present_anchor_ids or ())


def mask_meta(meta: object, redaction: Redaction) -> None:
    """Mask a page's front matter in place: its title is in every page's navigation."""
    if not isinstance(meta, dict | list):
        return
    for key, value in list(meta.items() if isinstance(meta, dict) else enumerate(meta)):
        if isinstance(value, str):
            meta[key] = mask(value, redaction)
        else:
            mask_meta(value, redaction)


def mask_copy(file: File, redaction: Redaction) -> None:
    """Mask a file that MkDocs would copy as it is, such as reStructuredText or YAML."""
    try:
        text = decode(file.content_bytes, Report(file.src_uri))
    except (Refused, OSError):
        return  # it was read a moment ago; the next build will refuse it
    if (masked := mask(text, redaction)) != text:
        file.content_string = masked


class _Letters(HTMLParser):
    """A page as its letters and digits alone, which two renderers of one text agree on."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.ids: dict[str, int] = {}  # how many letters come before each
        self.blocks: list[tuple[int, int]] = [(0, 0)]  # the letters before each, and where its start tag ends
        self._parts: list[str] = []
        self._count = 0
        self._line_starts = [0, *accumulate(len(line) + 1 for line in html.split("\n"))]
        self.feed(html)
        self.close()
        self.letters = "".join(self._parts)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if name := dict(attrs).get("id"):
            self.ids.setdefault(name, self._count)
        if tag in BLOCKS:
            line, column = self.getpos()
            self.blocks.append(
                (self._count, self._line_starts[line - 1] + column + len(self.get_starttag_text() or ""))
            )

    def handle_data(self, data: str) -> None:
        self._parts.append("".join(filter(str.isalnum, data)))
        self._count += len(self._parts[-1])

    def block_at(self, letter: int) -> int:
        """The number of the innermost block that a letter is in."""
        return bisect_right(self.blocks, letter, key=lambda block: block[0]) - 1

    def opening_at(self, letter: int) -> str:
        """The first letters from a place on, within its block."""
        following = self.block_at(letter) + 1
        end = self.blocks[following][0] if following < len(self.blocks) else len(self.letters)
        return self.letters[letter : min(end, letter + MOST_COMPARED)]


def _with_anchors(theirs: str, ours: str, anchors: Collection[str]) -> str:
    """The site's HTML with each of `anchors` that it lacks, where the same words stand in our HTML of the text."""
    site, own = _Letters(theirs), _Letters(ours)
    places = _same_places(site, own)
    added: defaultdict[int, list[str]] = defaultdict(list)
    for name in sorted(set(anchors) - site.ids.keys()):
        place = places[own.ids[name]] if name in own.ids else 0
        added[site.blocks[site.block_at(place)][1]].append(ANCHOR.format(name))
    cuts = sorted(added)
    parts = (theirs[start:end] + "".join(added[end]) for start, end in zip([0, *cuts], cuts, strict=False))
    return "".join(parts) + theirs[max(cuts, default=0) :]


def _same_places(site: _Letters, own: _Letters) -> dict[int, int]:
    """Where each place with an id in our text is in theirs, or else the last place that was found."""
    places, reached = {}, 0
    for at in sorted(set(own.ids.values())):
        opening, end = own.opening_at(at), reached + MOST_SEARCHED
        if (found := site.letters.find(opening, reached, end)) >= 0:
            places[at], reached = found, found + len(opening)
        else:  # a guess, which must not lead the search for the next place astray
            places[at] = max(site.letters.find(opening[:FEWEST_COMPARED], reached, end), reached - 1, 0)
    return places
