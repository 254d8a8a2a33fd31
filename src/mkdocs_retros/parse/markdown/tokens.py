"""The last step of parsing, after which nothing writes to a token.

It leaves in `meta` what readers and the renderer look up:

- on a run of inline text or an HTML block, its plain `text` (inline, with no no-break spaces) and its `line`;
- on a run of inline text, that text as it was `typed`, with emoji codes in place of emoji;
- on a link, an image, a tag or a code span, the `reference` that it makes, as a kind and a target;
- on a piece of text or code, the `mentions` of issues in it, and whether it is `in_link`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from markdown_it.token import Token

from mkdocs_retros.diagnostics import Report
from mkdocs_retros.model.body import Reference
from mkdocs_retros.parse.markdown.raw_html import Sorter, file_named, safe_image_url, safe_url
from mkdocs_retros.text.mentions import WIDEST_RANGE, Mention, mentions

# ":white_check_mark:", ":+1:"; not the ":30:" of "10:30:45" or the ":x:" of "std::x::y"
CODE = re.compile(r"(?<![A-Za-z0-9:/])(?::[a-z0-9_+-]{1,40}:)++(?![A-Za-z0-9:])")
# "mailto:pkg@1.2.3", which the autolink plugin makes of a version
VERSION_AS_MAIL = re.compile(r"mailto:.*@.*\.(?:\d[\w-]*|x)$|mailto:.*@v?\d+\.\d")
# One long definition used over and over would otherwise multiply the size of a file.
MOST_LINK_CHARACTERS = 10_000_000
VISIBLE = {"text", "code_inline", "image"}
BREAKS = {"softbreak", "hardbreak"}


def _emoji(codes: re.Match[str]) -> str:
    import emoji  # slow to import, and few files need it

    return emoji.emojize(codes[0], language="alias")


def shown(child: Token) -> str:
    """What one inline token adds to the plain text."""
    if child.type in VISIBLE:
        return child.content
    return "\n" if child.type in BREAKS else ""


def text_of(children: Sequence[Token]) -> str:
    """The plain text of inline tokens."""
    return "".join(map(shown, children))


class Settled:
    """The tokens that the parser has just made, finished in one walk, with what that walk found."""

    def __init__(self, tokens: list[Token], report: Report, *, translated: bool) -> None:
        self.tokens, self.sorter = tokens, Sorter()
        self.references: dict[tuple[str, str], Reference] = {}  # each with the first line that has it
        self.footnotes: set[str] = set()  # their anchors
        self._report, self._link_characters = report, 0
        self._lines_in_break = 0 if translated else 1  # a translation's line break is not one of the source
        line = 1
        for token in tokens:
            if token.map:
                line = token.map[0] + 1
            if token.type == "inline":
                token.children = list(self._inline(token.children or []))
                typed = text_of(token.children)
                text = _with_emoji(token.children) if typed.count(":") > 1 else typed
                token.meta.update(line=line, text=text.replace("\xa0", " "), typed=typed)
                self._note_references(token.children, text, line)
            elif token.type == "html_block":
                token.children = list(self.sorter.tokens(token.content))
                token.meta.update(line=line, text=text_of(token.children))
                self._note_references(token.children, "", line)
            elif token.type == "footnote_open":
                self.footnotes.add(f"fn{token.meta['id'] + 1}")
            elif style := token.attrs.pop("style", None):
                token.attrs["align"] = str(style).removeprefix("text-align:")

    def _inline(self, children: list[Token]) -> Iterator[Token]:
        """Raw HTML sorted into text and safe tags, and false e-mail links undone."""
        false_link = False
        for child in children:
            if child.type in ("text", "code_inline"):  # nearly all
                if child.content:
                    yield child
                continue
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
            else:
                yield child

    def _raw(self, html: str) -> Iterator[Token]:
        for token in self.sorter.tokens(html):
            if token.type == "tag" and token.content == "<br>":
                yield Token("hardbreak", "br", 0)
            elif token.content:
                yield token

    def _note_references(self, children: list[Token], text: str, line: int) -> None:
        waiting = list(mentions(text))[::-1]
        position, in_link = 0, False
        for child in children:
            if child.type in BREAKS:
                line += self._lines_in_break
            if child.type == "link_close" or child.tag == "a":
                in_link = child.type == "link_open" or "reference" in child.meta
            elif in_link:
                child.meta["in_link"] = True
            if waiting:
                start, position = position, position + len(shown(child))
                for mention in _take_mentions(waiting, child, start, position):
                    self._note_mention(mention, child, line)
            if child.type != "text" and (reference := child.meta.get("reference") or _reference(child)):
                child.meta["reference"] = reference
                self._add(reference[0], reference[1], line)

    def _note_mention(self, mention: Mention, child: Token, line: int) -> None:
        child.meta.setdefault("mentions", []).append(mention)
        if len(mention.between) > WIDEST_RANGE:
            cause = f"the range ending at #{mention.id} covers more than {WIDEST_RANGE} issues"
            self._report.add(line, "wide-range", f"{cause}, so only its ends are linked")
        else:
            for number in mention.between:  # as between the ends of "#3–#5"
                self._add("issue", str(number), line)
        if child.type == "text" and "in_link" not in child.meta:
            self._add(mention.kind, mention.id, line)

    def _add(self, kind: Any, target: str, line: int) -> None:
        if (kind, target) not in self.references:
            self.references[kind, target] = Reference(kind, target, line)


def _with_emoji(children: list[Token]) -> str:
    for child in children:
        if child.type == "text":
            child.content = CODE.sub(_emoji, child.content)
    return text_of(children)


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
