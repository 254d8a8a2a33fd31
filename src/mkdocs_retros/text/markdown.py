"""Markdown source that is not parsed yet: its front matter, its code, and changes to what lies outside code."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from frontmatter.default_handlers import BaseHandler

# "## Steps"
HEADING = re.compile(r"(#{1,6}) ")
# Stands for each character of code. Decoding removes it from every file.
BLANK = "\0"
# "```python", "  > ~~~", "- ```"
FENCE = re.compile(r"[ \t>]*+(?:[-*+] +|\d{1,9}[.)] +)?(`{3,}+(?=[^`]*$)|~{3,}+)(.*)")
# "`a`", "``a ` b``"
CODE_SPAN = re.compile(r"``(?:[^`]|`(?!`)){1,1000}+``|`[^`]{1,1000}+`")
# The library's own boundaries swallow the blank lines after a fence, which would shift every line number.
HANDLERS = {
    "---": BaseHandler(re.compile(r"(?m)^(?:---|\.\.\.)[ \t\r]*$")),
    "+++": BaseHandler(re.compile(r"(?m)^\+\+\+[ \t\r]*$")),
}
# blank lines, "<!-- markdownlint-disable -->", and the "```markdown" of a file saved from a chat
PREAMBLE = re.compile(r"(?:[\s\ufeff]++|<!--(?>.*?-->)|`{3,5}(?:markdown|md)\b)*+", re.DOTALL)
# "issue: 12", 'title = "Retry"', "Issue Title:", "'état': ouvert", "{title: x}"
KEY = re.compile(r"""\{|["']?[$@\w][\w$. -]{0,40}["']?[ \t]{0,9}[:=]""")


def fence_after(line: str, fence: str) -> str:
    """The fence that is open after a line, given the one that was open before it. Outside code it is empty."""
    if not (found := ("```" in line or "~~~" in line) and FENCE.match(line)):
        return fence
    if not fence:
        return found[1]
    return "" if found[1].startswith(fence) and not found[2].strip() else fence


def marking_code(lines: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it belongs to a fenced code block."""
    fence = ""
    for line in lines:
        before, fence = fence, fence_after(line, fence)
        yield line, bool(before or fence)


def without_code(text: str) -> str:
    """The text at the same length and with the same lines, but with code blocks and code spans blanked."""
    return "\n".join(
        BLANK * len(line) if is_code else CODE_SPAN.sub(lambda span: BLANK * len(span[0]), line)
        for line, is_code in marking_code(text.split("\n"))
    )


def replace_in_prose(pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str], text: str) -> str:
    """As `pattern.sub`, outside code. Each replacement is followed by the line ends of what it replaces."""
    if not pattern.search(text):
        return text
    out, position = [], 0
    for found in pattern.finditer(without_code(text)):
        out += [text[position : found.start()], replace(found).replace(BLANK, ""), "\n" * found[0].count("\n")]
        position = found.end()
    return "".join(out) + text[position:]


def remove_from_prose(pattern: re.Pattern[str], text: str) -> str:
    """The text without what matches outside code."""
    return replace_in_prose(pattern, lambda _: "", text)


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
