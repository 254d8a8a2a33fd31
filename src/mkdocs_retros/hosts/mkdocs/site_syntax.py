"""Whether a text is written in Markdown that only its own site can render."""

import re
from collections.abc import Collection, Iterator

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
# "```python", "  ~~~"
FENCE = re.compile(r"[ \t>]*+(`{3,}+|~{3,}+)")
# "`a == b`"
CODE_SPAN = re.compile(r"`[^`\n]*+`")


def syntax_used(text: str, enabled: Collection[str]) -> set[str]:
    """Those of a site's extensions and plugins whose syntax is in `text`."""
    names = set(_with_parts(enabled))
    prose = "\n".join(_prose(text))
    tables = ((IN_PROSE, prose), (ANYWHERE, text))
    return {name for table, part in tables for name in names & table.keys() if re.search(table[name], part, re.M)}


def _with_parts(enabled: Collection[str]) -> Iterator[str]:
    yield "markdown"
    for name in enabled:
        yield name.removeprefix("markdown.extensions.")
        if name.startswith("pymdownx.blocks."):
            yield "pymdownx.blocks"
        if name.rpartition(".")[2] == "extra":
            yield from IN_EXTRA


def _prose(text: str) -> Iterator[str]:
    """The lines that are not code, without their code spans."""
    opened = ""
    for line in text.splitlines():
        fence = FENCE.match(line)
        if not opened and fence:
            opened = fence[1]
        elif not opened:
            yield CODE_SPAN.sub("code", line)
        elif fence and fence[1].startswith(opened):
            opened = ""
