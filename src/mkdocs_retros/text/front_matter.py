"""Splitting a file into its front matter and its body."""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile

from frontmatter.default_handlers import BaseHandler

# The library's own boundaries swallow the blank lines after a fence, which would shift every line number.
HANDLERS = {
    "---": BaseHandler(re.compile(r"(?m)^(?:---|\.\.\.)[ \t\r]*$")),
    "+++": BaseHandler(re.compile(r"(?m)^\+\+\+[ \t\r]*$")),
}
# blank lines, "<!-- markdownlint-disable -->", and the "```markdown" of a file saved from a chat
PREAMBLE = re.compile(r"(?:[\s\ufeff]++|<!--(?>.*?-->)|`{3,5}(?:markdown|md)\b)*+", re.DOTALL)
# "issue: 12", 'title = "Retry"', "Issue Title:", "'état': ouvert", "{title: x}"
KEY = re.compile(r"""\{|["']?[$@\w][\w$. -]{0,40}["']?[ \t]{0,9}[:=]""")


@dataclass(frozen=True)
class FrontMatterBlock:
    """Front matter as it is written, and what follows it."""

    fence: str  # "---" for YAML, "+++" for TOML
    text: str  # between the fences
    first_line: int  # the number of the first line of `text`
    closed: bool  # if not, `text` ends before the first blank line or heading
    body: str  # the file with blank lines in place of the block, so that line numbers hold


def without_preamble(text: str) -> str:
    """A file from where its front matter may begin."""
    found = PREAMBLE.match(text)
    return text[found.end() :] if found else text


def split_front_matter(text: str) -> FrontMatterBlock | None:
    """None when a file has no front matter, as when it opens with a horizontal rule."""
    top = without_preamble(text)
    fence = top.partition("\n")[0].rstrip()
    if fence not in HANDLERS:
        return None
    try:
        block, body = HANDLERS[fence].split(top)
        lines = block.split("\n")[1:-1]
        closed = not _has_prose(lines)
    except ValueError:  # there is no second fence
        closed = False
    if not closed:
        rest = top.split("\n")[1:]
        lines = list(takewhile(lambda line: line.strip()[:1] not in ("", "#"), rest))
        body = "\n".join(rest[len(lines) :])
    opening = next((line.strip() for line in lines if _is_content(line)), None)
    if not (KEY.match(opening) if opening else closed):
        return None
    first_line = text.count("\n", 0, len(text) - len(top)) + 2
    blank_lines = text.count("\n") - body.count("\n")
    return FrontMatterBlock(fence, "\n".join(lines), first_line, closed, "\n" * blank_lines + body)


def _is_content(line: str) -> bool:
    return bool(line.strip()) and not line.startswith("#")


def _has_prose(lines: list[str]) -> bool:
    """Whether the second fence is only a rule in the body: "## Notes" is a comment when a key follows it."""
    kept = [line for line in lines if _is_content(line) or line.startswith("## ")]
    return any(
        line.startswith("## ") and _is_content(below) and not KEY.match(below.lstrip()) and not below[0].isspace()
        for line, below in pairwise(kept)
    )
