"""What a tracking issue has around its steps: the terms of the work, and the comments below it."""

import re
from collections.abc import Iterator

from mkdocs_retros.model.entries import Passage
from mkdocs_retros.model.roadmap import Update
from mkdocs_retros.parse.formats.retro.raw_entry import RawEntry
from mkdocs_retros.parse.markdown.annotations import Annotations
from mkdocs_retros.parse.markdown.blocks import KNOWN_LINE, LISTS, Block, Section
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import normal, tables

TERMS = {
    "Acceptance": re.compile(r"\bacceptance\b|definition of done|exit criteria|success criteria"),
    "Constraints": re.compile(r"\bconstraints\b"),
    "Non-goals": re.compile(r"\bnon ?goals\b|out of scope"),
}
DISCUSSIONS = frozenset(tables()["step_comments"]["headings"])
NO_AUTHORS = frozenset(tables()["step_comments"]["no_author"])
_USER = r"@?(?P<author>[\w][\w.-]{0,38}(?:\[bot\])?)"
# "[octo-cat]", "octo-cat commented on 2026-05-20", "Comment by @octo-cat (2026-05-20)"
BYLINES = (
    re.compile(rf"\[{_USER}\]:?"),
    re.compile(rf"{_USER} (?:commented|wrote|replied)\b[^\n]{{0,50}}"),
    re.compile(rf"(?i)(?:comment|update)(?: \d{{1,3}})? (?:by|from|[—–-]) {_USER}[^\n]{{0,50}}"),
)
# the author in a heading or bullet under "Comments": "@octo-cat — 2026-05-20", "octo-cat"
HANDLE = re.compile(r"(?<!\w)@([\w.-]{1,39}\w)|^([^\W\d][\w.-]{0,38})(?:$| [—–(-]|, |:)")


def term_name(title: str) -> str | None:
    """Which of the terms of the work a heading stands over, if any."""
    return next((name for name, pattern in TERMS.items() if pattern.search(normal(title))), None)


def is_discussion(section: Section) -> bool:
    """Whether a section holds comments or updates."""
    return normal(section.title) in DISCUSSIONS


def read_terms(outline: Outline, step_lines: set[int]) -> Iterator[Passage]:
    """The acceptance criteria, constraints and non-goals of the whole roadmap."""
    for section in outline.sections:
        in_step = any(up.line in step_lines for up in section.upwards())
        if 1 < section.level < KNOWN_LINE and section.blocks and not in_step and (name := term_name(section.title)):
            yield Passage(name, "\n".join(_lines(section.blocks)), outline.html(section.blocks))


def _lines(blocks: list[Block]) -> Iterator[str]:
    return (flat(part.text) for block in blocks for part in block.points)


def read_updates(outline: Outline, after_line: int, annotations: Annotations) -> list[Update]:
    """The comments that follow the last step. A byline above the steps is the issue's own author."""
    comments = list(_by_byline(outline, after_line)) or list(_under_heading(outline))
    updates = []
    for number, (item, byline, author) in enumerate(comments, 1):
        moment = find_moment(byline)
        date = moment.value[:10] if moment and moment.value else None
        text = "\n".join(map(flat, item.text.split("\n\n")))
        anchor = annotations.anchor(item.holder, f"update-{number}")
        updates.append(Update(line=item.line, text=text, html=item.html(), anchor=anchor, author=author, date=date))
    return updates


def _by_byline(outline: Outline, after_line: int) -> Iterator[tuple[RawEntry, str, str | None]]:
    comments: list[tuple[RawEntry, str, str | None]] = []
    level = None
    for block in outline.blocks:
        line = block.text[:200].strip() if block.kind in ("paragraph", "heading") and block.line > after_line else ""
        if found := next(filter(None, (byline.fullmatch(line) for byline in BYLINES)), None):
            comments.append((RawEntry(outline, block.line, block.token, None, []), line, found["author"]))
            level = block.token.tag if block.kind == "heading" else "h1"
        elif block.kind == "heading" and level and block.token.tag <= level:
            level = None
        elif level and block.kind != "hr":
            comments[-1][0].blocks.append(block)
    return (comment for comment in comments if comment[0].blocks)


def _under_heading(outline: Outline) -> Iterator[tuple[RawEntry, str, str | None]]:
    for section in filter(is_discussion, outline.sections):
        for child in section.children:
            if child.heading and (blocks := [block for block in child.content() if block.kind != "hr"]):
                yield (
                    RawEntry(outline, child.line, child.heading.token, None, blocks),
                    child.title,
                    _author(child.title),
                )
        if not section.children:
            for part in _remarks(section.blocks):
                yield RawEntry.of(outline, part), part.text[:60], _author(part.text[:60])


def _remarks(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        if block.kind in LISTS:
            yield from block.children
        elif block.kind in ("paragraph", "blockquote"):
            yield block


def _author(byline: str) -> str | None:
    found = HANDLE.search(byline)
    name = found and (found[1] or found[2])
    return None if name and name.lower() in NO_AUTHORS else name
