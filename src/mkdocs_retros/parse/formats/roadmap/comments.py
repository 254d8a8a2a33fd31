"""What a tracking issue has around its steps: the terms of the work, and the comments below it."""

import re
from collections.abc import Iterator

from mkdocs_retros.model.entries import Passage
from mkdocs_retros.model.roadmap import Update
from mkdocs_retros.parse.formats.roadmap.sections import is_discussion, term_name
from mkdocs_retros.parse.markdown.annotations import Annotations
from mkdocs_retros.parse.markdown.blocks import KNOWN_LINE, Block, Section
from mkdocs_retros.parse.markdown.entries import Entry, entries
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import tables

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

# A comment, its byline and its author.
Comment = tuple[Entry, str, str | None]


def read_terms(outline: Outline, sections: list[Section]) -> Iterator[Passage]:
    """The acceptance criteria, constraints and non-goals among these sections."""
    for section in sections:
        if 1 < section.level < KNOWN_LINE and section.blocks and (name := term_name(section.title)):
            lines = (flat(point.text) for block in section.blocks for point in block.points)
            yield Passage(name, "\n".join(lines), outline.html(section.blocks))


def read_updates(outline: Outline, after_line: int, annotations: Annotations) -> list[Update]:
    """The comments that follow the last step. A byline above the steps is the issue's own author."""
    updates = []
    for number, (entry, byline, author) in enumerate(_by_byline(outline, after_line) or _under_heading(outline), 1):
        moment = find_moment(byline)
        updates.append(
            Update(
                line=entry.line,
                text="\n".join(map(flat, entry.text.split("\n\n"))),
                html=entry.html(outline.prose),
                anchor=annotations.anchor(entry.head.token, f"update-{number}"),
                author=author,
                date=moment.day if moment else None,
            )
        )
    return updates


def _by_byline(outline: Outline, after_line: int) -> list[Comment]:
    comments: list[tuple[Block, re.Match[str], list[Block]]] = []
    level = None
    for block in outline.blocks:
        line = block.text[:200].strip() if block.kind in ("paragraph", "heading") and block.line > after_line else ""
        if found := next(filter(None, (byline.fullmatch(line) for byline in BYLINES)), None):
            comments.append((block, found, []))
            level = block.token.tag if block.kind == "heading" else "h1"
        elif block.kind == "heading" and level and block.token.tag <= level:
            level = None
        elif level and block.kind != "hr":
            comments[-1][2].append(block)
    return [
        (Entry("paragraph", outline.root, head, tuple(body)), byline[0], byline["author"])
        for head, byline, body in comments
        if body
    ]


def _under_heading(outline: Outline) -> Iterator[Comment]:
    for section in filter(is_discussion, outline.sections):
        for entry in entries(section, ["heading"] if section.children else ["bullet", "paragraph"]):
            byline = entry.title[:60]
            handle = HANDLE.search(byline)
            author = handle and (handle[1] or handle[2])
            body = entry.body if entry.form == "heading" else entry.blocks
            if body:
                comment = Entry(entry.form, section, entry.head, body)
                yield comment, byline, None if author and author.lower() in NO_AUTHORS else author
