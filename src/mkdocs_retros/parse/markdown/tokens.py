"""The last step of parsing, after which nothing writes to a token.

It leaves in `meta` what readers and the renderer look up:

- on a run of inline text or an HTML block, its plain `text` (inline, with no no-break spaces) and its `line`;
- on a run of inline text, that text as it was `typed`, with emoji codes in place of emoji;
- on a link, an image, a tag or a code span, the `reference` that it makes, as a kind and a target;
- on a piece of text or code, the `mentions` of issues in it, and whether it is `in_link`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from markdown_it.token import Token

from mkdocs_retros.parse.markdown.raw_html import Sorter, file_named, safe_image_url, safe_url
from mkdocs_retros.text.mentions import Mention, mentions

# ":white_check_mark:", ":+1:"; not the ":30:" of "10:30:45" or the ":x:" of "std::x::y"
CODE = re.compile(r"(?<![A-Za-z0-9:/])(?::[a-z0-9_+-]{1,40}:)++(?![A-Za-z0-9:])")
# "mailto:pkg@1.2.3", which the autolink plugin makes of a version
VERSION_AS_MAIL = re.compile(r"mailto:.*@.*\.(?:\d[\w-]*|x)$|mailto:.*@v?\d+\.\d")
# One long definition used over and over would otherwise multiply the size of a file.
MOST_LINK_CHARACTERS = 10_000_000
VISIBLE = {"text", "code_inline", "image"}
BREAKS = {"softbreak", "hardbreak"}


def with_emoji(text: str) -> str:
    """The text with each known code as its emoji."""
    return CODE.sub(_emoji, text) if ":" in text else text


def _emoji(codes: re.Match[str]) -> str:
    import emoji  # slow to import, and few files need it

    return emoji.emojize(codes[0], language="alias")


@dataclass(frozen=True)
class Settled:
    """A document's tokens, with the anchors that its author's own HTML defines."""

    tokens: list[Token]
    anchors: frozenset[str]
    has_raw_html: bool


def shown(child: Token) -> str:
    """What one inline token adds to the plain text."""
    if child.type in VISIBLE:
        return child.content
    return "\n" if child.type in BREAKS else ""


def text_of(children: Sequence[Token]) -> str:
    """The plain text of inline tokens."""
    return "".join(map(shown, children))


def settle(tokens: list[Token]) -> Settled:
    """Finish the tokens that the parser has just made."""
    settler = _Settler()
    line = 1
    for token in tokens:
        if token.map:
            line = token.map[0] + 1
        if token.type == "inline":
            token.children = list(settler.inline(token.children or []))
            typed = text_of(token.children)
            text = _with_emoji(token.children) if ":" in typed else typed
            token.meta.update(line=line, text=text.replace("\xa0", " "), typed=typed)
            _note_references(token.children, text)
        elif token.type == "html_block":
            token.children = list(settler.sorter.tokens(token.content))
            token.meta.update(line=line, text=text_of(token.children))
        elif style := token.attrs.pop("style", None):
            token.attrs["align"] = str(style).removeprefix("text-align:")
    return Settled(tokens, frozenset(settler.sorter.anchors), settler.sorter.has_tags)


class _Settler:
    def __init__(self) -> None:
        self.sorter = Sorter()
        self._link_characters = 0

    def inline(self, children: list[Token]) -> Iterator[Token]:
        """Raw HTML sorted into text and safe tags, and false e-mail links undone."""
        false_link = False
        for child in children:
            if child.attrs:
                self._link_characters += sum(len(str(value)) for value in child.attrs.values())
            too_many = self._link_characters > MOST_LINK_CHARACTERS
            if child.type == "image" and too_many:
                yield Token("text", "", 0, content=child.content)
            elif child.type == "html_inline":
                yield from self._raw(child.content)
            elif child.type == "link_open" and (too_many or VERSION_AS_MAIL.match(str(child.attrGet("href"))[:300])):
                false_link = True
            elif child.type == "link_close" and false_link:
                false_link = False
            elif child.type != "text" or child.content:
                yield child

    def _raw(self, html: str) -> Iterator[Token]:
        for token in self.sorter.tokens(html):
            if token.type == "tag" and token.content == "<br>":
                yield Token("hardbreak", "br", 0)
            elif token.content:
                yield token


def _with_emoji(children: list[Token]) -> str:
    for child in children:
        if child.type == "text":
            child.content = with_emoji(child.content)
    return text_of(children)


def _note_references(children: list[Token], text: str) -> None:
    waiting = list(mentions(text))[::-1]
    position, in_link = 0, False
    for child in children:
        end = position + len(shown(child))
        if waiting and (here := _take_mentions(waiting, child, position, end)):
            child.meta["mentions"] = here
        position = end
        if child.type == "link_close" or child.tag == "a":
            in_link = child.type == "link_open" or "reference" in child.meta
        elif in_link:
            child.meta["in_link"] = True
        if child.type != "text" and "reference" not in child.meta and (reference := _reference(child)):
            child.meta["reference"] = reference


def _take_mentions(waiting: list[Mention], child: Token, start: int, end: int) -> list[Mention]:
    """Those that lie within one piece of text, or are all of a code span, counted from its start."""
    here = []
    while waiting and waiting[-1].start < end:
        mention = waiting.pop()
        is_inside = start <= mention.start and mention.end <= end
        if is_inside and (child.type == "text" or (mention.start, mention.end) == (start, end)):
            here.append(replace(mention, start=mention.start - start, end=mention.end - start))
    return here


def _reference(child: Token) -> tuple[str, str] | None:
    if child.type == "code_inline":
        return None if "in_link" in child.meta else _named_by_code(child)
    if child.type == "footnote_ref":
        return "link", f"#fn{child.meta['id'] + 1}"
    if child.type == "image" and (url := safe_image_url(str(child.attrs["src"]))) is not None:
        return "image", url
    if child.type == "link_open" and (url := safe_url(str(child.attrs["href"]))) is not None:
        return "link", url
    return None


def _named_by_code(code: Token) -> tuple[str, str] | None:
    if "mentions" in code.meta and not code.content.startswith("["):
        return code.meta["mentions"][0].kind, code.meta["mentions"][0].id
    name = file_named(code.content)
    return ("code", name) if name else None
