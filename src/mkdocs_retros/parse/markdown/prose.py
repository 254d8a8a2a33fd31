"""One document's tokens as HTML. Rendering changes nothing and collects nothing.

Links are not resolved here, since that takes the other files. Each is left as a marker, so the HTML depends on this
file alone and can be cached.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from html import escape
from typing import cast

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from pygments import format as format_tokens
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import Text

from mkdocs_retros.model.body import pointer
from mkdocs_retros.parse.markdown import raw_html
from mkdocs_retros.parse.markdown.parser import parser
from mkdocs_retros.parse.markdown.tokens import Settled, shown

# Some lexers slow down badly on long input, and colour is not worth a stalled build.
LONGEST_BLOCK = 12_000
LONGEST_LINE = 400
PLAIN = {"text", "txt", "plain", "plaintext"}
FORMATTER = HtmlFormatter(nowrap=True)
RENDERER, OPTIONS = cast(RendererHTML, parser().renderer), parser().options

# the "Impact:" that begins a sentence of an item, as in "It failed. Impact: none."
IMPACT = re.compile(r"(?<=[.)!?])\s+Impact:")
IMPACT_APART = '<br><b class="rt-impact">Impact:</b>'
TITLES = {"heading_open", "heading_close", "box_title_open", "box_title_close"}
BREAK_TAGS = {"softbreak": "\n", "hardbreak": "<br>\n"}


def code_block(code: str, info: str) -> str:
    """A block as HTML, highlighted by the first word of `info`."""
    language = next(iter(info.lower().split()), "")
    if language == "mermaid":
        return f'<pre class="mermaid"><code>{escape(code, False)}</code></pre>\n'
    modest = len(code) <= LONGEST_BLOCK and max(map(len, code.split("\n"))) <= LONGEST_LINE
    lexer = _lexer(language) if language and language not in PLAIN and modest else None
    html = escape(code, False)
    if lexer:
        # Spaces need no span, and they are half of all tokens.
        tokens = ((Text if text.isspace() else kind, text) for kind, text in lexer.get_tokens(code))
        html = format_tokens(tokens, FORMATTER)
    return f'<div class="highlight"><pre><span></span><code>{html}</code></pre></div>\n'


@lru_cache(maxsize=256)
def _lexer(language: str) -> Lexer | None:
    language = {"jsonc": "json", "yml": "yaml"}.get(language, language)
    is_known = any(language in aliases for _, aliases, _, _ in get_all_lexers(plugins=False))
    return get_lexer_by_name(language, stripnl=False) if is_known else None


def between(children: Sequence[Token], start: int, end: int | None = None) -> list[Token]:
    """The tokens that give `text_of(children)[start:end]`, with the emphasis and links around them."""
    kept: list[Token] = []
    position = 0
    for child in children:
        size = len(shown(child))
        low, high = max(start - position, 0), size if end is None else min(end - position, size)
        if child.nesting < 0 and kept and kept[-1].nesting > 0:
            kept.pop()
        elif child.nesting or (low == 0 and high == size and position >= start):
            kept.append(child)
        elif low < high:
            kept.append(_cut(child, low, high))
        position += size
    return kept


def _cut(child: Token, low: int, high: int) -> Token:
    whole = (each for each in child.meta.get("mentions", ()) if low <= each.start and each.end <= high)
    mentions = [replace(each, start=each.start - low, end=each.end - low) for each in whole]
    return child.copy(content=child.content[low:high], meta={**child.meta, "mentions": mentions})


class Prose:
    """Excerpts of a document. They carry no anchors, and so can stand on any page."""

    def __init__(self, settled: Settled) -> None:
        self.tokens = settled.tokens
        self._has_raw_html = settled.sorter.has_tags

    def html(self, start: int, end: int) -> str:
        """The tokens from `start` up to `end`."""
        out = []
        for index in range(start, end):
            token = self.tokens[index]
            if token.type == "inline":
                out.append(self.inline(token.children or []))
            elif token.type in TITLES:
                out.append("<p><strong>" if token.nesting > 0 else "</strong></p>")
            else:
                out.append(block_html(self.tokens, index, with_anchors=False))
        return "".join(out)

    def inline(self, children: Sequence[Token]) -> str:
        """A run of text, in which a sentence that states the impact begins a line."""
        if (impact := _impact(children)) is None:
            return inline_html(children, with_anchors=False)
        sides = between(children, 0, impact.start()), between(children, impact.end())
        return IMPACT_APART.join(inline_html(side, with_anchors=False) for side in sides)

    def excerpt(self, html: str) -> str:
        """Pieces that were put together, made fit to show."""
        return self.safe(html).strip()

    def safe(self, html: str) -> str:
        """The HTML with every tag closed that the author left open."""
        return raw_html.balanced(html) if self._has_raw_html else html


def _impact(children: Sequence[Token]) -> re.Match[str] | None:
    """The first "Impact:" that is plain text, and follows a sentence in plain text."""
    if not any("Impact:" in child.content for child in children):
        return None
    texts = []
    for child in children:
        is_plain = child.type in ("text", "softbreak") and child.level == 0 and "in_link" not in child.meta
        texts.append(shown(child) if is_plain else "x" * len(shown(child)))
    return IMPACT.search("".join(texts))


def block_html(tokens: Sequence[Token], index: int, *, with_anchors: bool) -> str:
    """One token that is not inline text. Its neighbours decide where lines break."""
    token = tokens[index]
    if token.hidden:
        return ""
    if token.type == "html_block":
        return _raw_block(token.children or [], with_anchors)
    if token.type in ("fence", "code_block"):
        return code_block(token.content, token.info)
    if token.type == "footnote_open" and not with_anchors:
        return '<li class="footnote-item">'
    if token.type == "list_item_open":
        return RENDERER.renderToken(tokens, index, OPTIONS, {}) + _checkbox(token)
    return str(RENDERER.rules.get(token.type, RENDERER.renderToken)(tokens, index, OPTIONS, {}))


def _checkbox(item: Token) -> str:
    if "checked" not in item.meta:
        return ""
    checked = ' checked=""' if item.meta["checked"] else ""
    label = item.meta.get("mark", "done").replace("-", " ").capitalize()
    return f'<input class="task-list-item-checkbox" aria-label="{label}" disabled="" type="checkbox"{checked}> '


def _raw_block(pieces: list[Token], with_anchors: bool) -> str:
    html = "".join(_tag(each, with_anchors) if each.type == "tag" else escape(each.content, False) for each in pieces)
    if any(piece.type == "tag" for piece in pieces):
        return html
    return f'<p class="rt-typed">{html.strip()}</p>\n' if html.strip() else ""


def inline_html(children: Sequence[Token], *, with_anchors: bool) -> str:
    """Inline tokens, with a marker for each reference."""
    return "".join([_inline_token(child, with_anchors) for child in children])


def _inline_token(child: Token, with_anchors: bool) -> str:
    match child.type:
        case "text":
            return _with_mentions(child) if "mentions" in child.meta else escape(child.content)
        case "code_inline":
            html = f"<code>{escape(child.content)}</code>"
            return f"<a {_pointer(child)}>{html}</a>" if "reference" in child.meta else html
        case "softbreak" | "hardbreak":
            return BREAK_TAGS[child.type]
        case "link_open":
            return f"<a {_pointer(child)}{_title(child)}>"
        case "image":
            alt = escape(child.content)
            return f'<img {_pointer(child)} alt="{alt}"{_title(child)}>' if "reference" in child.meta else alt
        case "tag":
            return _tag(child, with_anchors)
        case "footnote_ref":
            return _footnote(child, with_anchors)
    if child.nesting == 0:
        return ""
    return f"<{child.tag}>" if child.nesting > 0 else f"</{child.tag}>"


def _with_mentions(child: Token) -> str:
    if "in_link" in child.meta:
        return escape(child.content)
    text, out, position = child.content, [], 0
    for mention in child.meta["mentions"]:
        words = text[mention.start : mention.end].strip("[]")
        out += [escape(text[position : mention.start]), f"<a {pointer(mention.kind, mention.id)}>{words}</a>"]
        position = mention.end
    return "".join(out) + escape(text[position:])


def _tag(tag: Token, with_anchors: bool) -> str:
    if with_anchors and "anchor" in tag.meta:
        return f'{tag.content[:-1]} id="{tag.meta["anchor"]}">'
    return tag.content


def _footnote(child: Token, with_anchors: bool) -> str:
    number = child.meta["id"] + 1
    link = f"<a {_pointer(child)}>{number}</a>"
    if not with_anchors:
        return f"<sup>{link}</sup>"
    again = f":{child.meta['subId']}" if child.meta.get("subId") else ""
    return f'<sup id="fnref{number}{again}">{link}</sup>'


def _pointer(token: Token) -> str:
    return pointer(*token.meta["reference"]) if "reference" in token.meta else ""


def _title(token: Token) -> str:
    return f' title="{escape(str(token.attrs["title"]))}"' if token.attrs.get("title") else ""
