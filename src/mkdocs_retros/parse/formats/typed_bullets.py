"""A Markdown retro whose lists are typed with marks that Markdown does not know, and would run into one paragraph."""

import re
from collections.abc import Iterator

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.parse.format import Format
from mkdocs_retros.parse.reading import Translation
from mkdocs_retros.text.fences import marking_code
from mkdocs_retros.text.headings import Vocabulary

# "• text", "・text", "– text", "-Text" with no space, "1、text"
BULLET = re.compile(
    r"^(?P<indent> {0,3})(?:[•・●◦▪‣][ \t\xa0\u3000]{0,4}|– |-(?=[^\W\d_][a-zà-ÿ ])"
    r"|(?P<number>\d{1,2})[、）．] ?)(?=\S)",
    re.MULTILINE,
)
# "✅ Fast reviews", which is a bullet only beside another such line
EMOJI = re.compile(r"^[✅✔✓❌⚠👍👎]\ufe0f? ", re.MULTILINE)
# "    - text", which is code or a part of the line above, unless a list is open
INDENTED = re.compile(r"^(?:\t| {4})[ \t]*[-*+] ", re.MULTILINE)
# what holds the indented lines below it: "- text", "12. text", "!!! note"
ITEM = re.compile(r"[ \t]*(?:[-*+]|\d{1,3}[.)]|[!?=]{3}\+?) ")


def translate(source: Source, text: str, words: Vocabulary, report: Report) -> Translation | None:
    """Give those lists Markdown's marks, outside code blocks."""
    is_retro = "retro" in (source.clues.folder, source.clues.name) and source.path.lower().endswith(TEXT_ENDINGS)
    if not (is_retro and (BULLET.search(text) or EMOJI.search(text) or INDENTED.search(text))):
        return None
    lines = list(_dedented(text.split("\n")))
    around = zip(["", *lines], marking_code(lines), [*lines[1:], ""], strict=False)
    marked = (line if is_code else _as_markdown(before, line, after) for before, (line, is_code), after in around)
    return Translation("\n".join(marked))


def _dedented(lines: list[str]) -> Iterator[str]:
    """With each list that no other holds moved to the margin, and so the line that leads into it."""
    margin = None  # of the list that is open
    for (line, is_code), following in zip(marking_code(lines), [*lines[1:], ""], strict=True):
        indent = line[: len(line) - len(line.lstrip())]
        if is_code or not line.strip():
            yield line.removeprefix(margin or "")
        elif margin is not None and line.startswith(margin) and (ITEM.match(line) or indent != margin):
            yield line.removeprefix(margin)
        else:
            margin = indent if ITEM.match(line) else None
            yield line.lstrip() if ITEM.match(line) or ITEM.match(following) else line


def _as_markdown(before: str, line: str, after: str) -> str:
    if bullet := BULLET.match(line):
        mark = f"{bullet['number']}." if bullet["number"] else "-"
        return f"{bullet['indent']}{mark} {line[bullet.end() :]}"
    in_run = EMOJI.match(line) and (EMOJI.match(before) or EMOJI.match(after))
    return f"- {line}" if in_run and not line.rstrip("* ").endswith(":") else line


FORMAT = Format("typed-bullets", Paths(TEXT_ENDINGS), translate=translate)
