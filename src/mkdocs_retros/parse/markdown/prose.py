"""One document's tokens as plain text and as HTML.

Links are not resolved here, since that takes the other files. Each is written `<a data-ref="kind:target">` and noted
as a `Reference`, so the HTML depends on this file alone and can be cached.
"""

import re
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any, Literal

from markdown_it.token import Token

from mkdocs_retros.diagnostics import Report
from mkdocs_retros.model.body import Reference
from mkdocs_retros.parse.markdown import raw_html
from mkdocs_retros.parse.markdown.highlight import code_block
from mkdocs_retros.parse.markdown.parser import parser
from mkdocs_retros.parse.text.mentions import WIDEST_RANGE, Mention, mentions

# "https:", "javascript:"
SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):")
# what a browser leaves out of a URL before it reads the scheme
URL_NOISE = re.compile(r"[\x00-\x1f]")
# a code span that may name a file: "docs/plans/0012-retry.md", "src/queue.ts:40"
FILE_NAME = re.compile(r"(?=.{3,200}$)([\w.@/-]+\.[A-Za-z]\w{0,8})(?::\d+(?:[-–]\d+)?)?")
# "mailto:pkg@1.2.3", which the autolink plugin makes of a version
VERSION_AS_MAIL = re.compile(r"mailto:.*@.*\.(?:\d[\w-]*|x)$|mailto:.*@v?\d+\.\d")
# the ' id="fnref1"' of a tag
OWN_ID = re.compile(r'(<\w[^<>]{0,500}?) id="[^"]*"')
CHECKBOX = '<input class="task-list-item-checkbox"'
# One long definition used over and over would otherwise multiply the size of a file.
MOST_LINK_CHARACTERS = 10_000_000
VISIBLE = {"text", "code_inline", "image"}
BREAKS = {"softbreak", "hardbreak"}


def flat(text: str) -> str:
    return " ".join(text.split())


def text_of(children: Sequence[Token]) -> str:
    return "".join(child.content if child.type in VISIBLE else "\n" * (child.type in BREAKS) for child in children)


def between(children: Sequence[Token], start: int, end: int | None = None) -> list[Token]:
    """The tokens that give `text_of(children)[start:end]`, with the emphasis and links around them."""
    kept: list[Token] = []
    position = 0
    for child in children:
        size = len(child.content) if child.type in VISIBLE else int(child.type in BREAKS)
        low, high = max(start - position, 0), size if end is None else min(end - position, size)
        if child.nesting < 0 and kept and kept[-1].nesting > 0:
            kept.pop()
        elif child.nesting or (low == 0 and high == size and position >= start):
            kept.append(child)
        elif low < high:
            kept.append(child.copy(content=child.content[low:high]))
        position += size
    return kept


class Prose:
    def __init__(self, tokens: list[Token], env: dict[str, Any], report: Report) -> None:
        self.tokens, self.env, self.report = tokens, env, report
        self.references: dict[tuple[str, str], Reference] = {}
        self.anchors: set[str] = set()
        self.has_raw_html = False
        self._raw = raw_html.Sorter(self._point, self.anchors)
        self._link_characters = 0
        self._claims: dict[str, int] = {}
        self._line = 1
        for token in tokens:
            self._line = token.map[0] + 1 if token.map else self._line
            if token.type == "inline":
                token.children = list(self._settled(token.children or []))
                token.meta["line"], token.meta["text"] = self._line, text_of(token.children)
            elif token.type == "html_block":
                self._settle_block(token)
            elif style := token.attrs.pop("style", None):
                token.attrs["align"] = str(style).removeprefix("text-align:")

    def claim(self, wanted: str) -> str:
        """An anchor that nothing else on the page has."""
        anchor, count = wanted, self._claims.get(wanted, 0)
        while anchor in self.anchors:
            count += 1
            anchor = f"{wanted}-{count}"
        self._claims[wanted] = count
        self.anchors.add(anchor)
        return anchor

    def html(self, start: int, end: int, *, in_page: bool = False) -> str:
        """The tokens from `start` up to `end`. Only the page carries anchors, so an excerpt can stand anywhere."""
        renderer, out = parser().renderer, []
        rules, options = renderer.rules, parser().options  # type: ignore[attr-defined]
        for index in range(start, end):
            token = self.tokens[index]
            if token.type == "inline":
                if "html" not in token.meta:
                    token.meta["html"] = self.inline(token.children or [], token.meta["line"])
                out.append(token.meta.get("in_page", token.meta["html"]) if in_page else token.meta["html"])
            elif token.type == "html_block":
                out.append(token.meta["html"])
            elif token.type in ("fence", "code_block"):
                out.append(code_block(token.content, token.info))
            elif token.type in ("heading_open", "heading_close") and not in_page:
                out.append("<p><strong>" if token.nesting > 0 else "</strong></p>")
            elif token.type in rules:
                out.append(rules[token.type](self.tokens, index, options, self.env))
            else:
                out.append(renderer.renderToken(self.tokens, index, options, self.env))  # type: ignore[attr-defined]
            if in_page and "after" in token.meta:
                out.append(token.meta["after"])
        html = "".join(out).replace(CHECKBOX, f'{CHECKBOX} aria-label="Done"')
        return self.safe(html) if in_page else html

    def safe(self, html: str) -> str:
        return raw_html.balanced(html) if self.has_raw_html else html

    def excerpt(self, html: str) -> str:
        """HTML that is fit to show on another page."""
        return self.safe(OWN_ID.sub(r"\1", html) if ' id="' in html else html).strip()

    def inline(self, children: Sequence[Token], line: int) -> str:
        text = text_of(children)
        found = list(mentions(text))
        found.reverse()
        out, position, in_link = [], 0, False
        self._line = line
        for child in children:
            kind, here = child.type, []
            end = position + (len(child.content) if kind in VISIBLE else kind in BREAKS)
            while found and found[-1].start < end:
                mention = found.pop()
                if mention.end <= end and (kind == "text" or (mention.start, mention.end) == (position, end)):
                    here.append(mention)
                    self._note_range(mention)
            if kind == "text":
                out.append(self._text(child.content, position, [] if in_link else here))
            elif kind == "code_inline":
                out.append(self._code(child.content, here, in_link))
            elif kind in BREAKS:
                out.append("\n" if kind == "softbreak" else "<br>\n")
                self._line += not self.env.get("translated")
            elif kind == "link_open":
                in_link = True
                out.append(f"<a {self._point('link', str(child.attrs['href']))}{_title(child)}>")
            elif kind == "image":
                source = self._point("image", str(child.attrs["src"]))
                out.append(
                    f'<img {source} alt="{escape(child.content)}"{_title(child)}>' if source else escape(child.content)
                )
            elif kind == "tag":
                in_link = child.content.startswith("<a data-ref") or (in_link and child.content != "</a>")
                out.append(child.content)
            elif kind == "footnote_ref":
                number = child.meta["id"] + 1
                anchor = f"fnref{number}" + (f":{child.meta['subId']}" if child.meta.get("subId") else "")
                out.append(f'<sup id="{anchor}"><a {self._refer("link", f"#fn{number}")}>{number}</a></sup>')
            else:
                in_link = in_link and kind != "link_close"
                out.append(f"<{child.tag}>" if child.nesting > 0 else f"</{child.tag}>" * (child.nesting < 0))
            position = end
        return "".join(out)

    def _settled(self, children: list[Token]) -> Iterator[Token]:
        """Raw HTML sorted into text and safe tags, and false e-mail links undone."""
        false_link = False
        for child in children:
            if child.attrs:
                self._link_characters += sum(len(str(value)) for value in child.attrs.values())
            too_many = self._link_characters > MOST_LINK_CHARACTERS
            if child.type == "image" and too_many:
                yield Token("text", "", 0, content=child.content)
            elif child.type == "html_inline":
                for kind, content in self._raw.pieces(child.content):
                    self.has_raw_html |= kind == "tag"
                    if content:
                        yield Token("hardbreak" if (kind, content) == ("tag", "<br>") else kind, "", 0, content=content)
            elif child.type == "link_open" and (too_many or VERSION_AS_MAIL.match(str(child.attrs["href"])[:300])):
                false_link = True
            elif child.type == "link_close" and false_link:
                false_link = False
            elif child.type != "text" or child.content:
                yield child

    def _settle_block(self, token: Token) -> None:
        pieces = list(self._raw.pieces(token.content))
        html = "".join(content if kind == "tag" else escape(content, False) for kind, content in pieces)
        has_tags = any(kind == "tag" for kind, _ in pieces)
        self.has_raw_html |= has_tags
        token.meta["text"] = "".join(content for kind, content in pieces if kind == "text")
        token.meta["html"] = html if has_tags else f'<p class="rt-typed">{html.strip()}</p>\n' * bool(html.strip())

    def _text(self, text: str, offset: int, here: list[Mention]) -> str:
        out, position = [], 0
        for mention in here:
            start, end = mention.start - offset, mention.end - offset
            link = self._refer(mention.kind, mention.id)
            out += [escape(text[position:start]), f"<a {link}>{text[start:end].strip('[]')}</a>"]
            position = end
        return "".join(out) + escape(text[position:])

    def _code(self, code: str, here: list[Mention], in_link: bool) -> str:
        html = f"<code>{escape(code)}</code>"
        if here and not in_link and not code.startswith("["):
            return f"<a {self._refer(here[0].kind, here[0].id)}>{html}</a>"
        if "." in code and not in_link and (name := FILE_NAME.fullmatch(code)):
            return f"<a {self._refer('code', name[1])}>{html}</a>"
        return html

    def _note_range(self, mention: Mention) -> None:
        if len(mention.between) > WIDEST_RANGE:
            cause = (
                f"the range ending at #{mention.id} covers more than {WIDEST_RANGE} issues, so only its ends are linked"
            )
            self.report.add(self._line, "wide-range", cause)
            return
        for number in mention.between:
            self._refer("issue", str(number))

    def _point(self, kind: Literal["link", "image"], url: str) -> str:
        url = URL_NOISE.sub("", url).strip()
        scheme = SCHEME.match(url)
        return "" if scheme and scheme[1].lower() not in raw_html.SCHEMES else self._refer(kind, url)

    def _refer(self, kind: Literal["issue", "key", "link", "code", "image"], target: str) -> str:
        if (kind, target) not in self.references:
            self.references[kind, target] = Reference(kind, target, self._line)
        return f'data-ref="{kind}:{escape(target)}"'


def _title(token: Token) -> str:
    return f' title="{escape(str(token.attrs["title"]))}"' if token.attrs.get("title") else ""
