"""A Markdown retro whose lists are typed with marks that Markdown does not know, and would run into one paragraph."""

import re

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.parse.format import Format
from mkdocs_retros.parse.reading import Translation
from mkdocs_retros.text.vocabulary import Vocabulary

# "• text", "・text", "– text", "-Text" with no space, "1、text"
BULLET = re.compile(
    r"^(?P<indent> {0,3})(?:[•・●◦▪‣][ \t\xa0\u3000]{0,4}|– |-(?=[A-Z][a-z ])"
    r"|(?P<number>\d{1,2})[、）．] ?)(?=\S)",
    re.MULTILINE,
)
# "✅ Fast reviews", which is a bullet only beside another such line
EMOJI = re.compile(r"^[✅✔✓❌⚠👍👎]\ufe0f? ", re.MULTILINE)
# a list under a heading that is indented so far that it would be code
INDENTED_LIST = re.compile(r"^(#[^\n]*+\n\n?)((\t| {4,8})[-*+] [^\n]*+(?:\n\n?\3[^\n]*+)*+)", re.MULTILINE)
FENCES = ("```", "~~~")


def translate(source: Source, text: str, words: Vocabulary, report: Report) -> Translation | None:
    """Give those lists Markdown's marks, outside code blocks."""
    is_retro = "retro" in (source.clues.folder, source.clues.name) and source.path.lower().endswith(TEXT_ENDINGS)
    if not (is_retro and (BULLET.search(text) or EMOJI.search(text) or INDENTED_LIST.search(text))):
        return None
    lines = INDENTED_LIST.sub(_dedented, text).split("\n")
    out, in_code = [], False
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        in_code ^= line.lstrip().startswith(FENCES)
        out.append(line if in_code else _as_markdown(before, line, after))
    return Translation("\n".join(out))


def _dedented(found: re.Match[str]) -> str:
    return found[1] + "\n".join(line.removeprefix(found[3]) for line in found[2].split("\n"))


def _as_markdown(before: str, line: str, after: str) -> str:
    if bullet := BULLET.match(line):
        mark = f"{bullet['number']}." if bullet["number"] else "-"
        return f"{bullet['indent']}{mark} {line[bullet.end() :]}"
    in_run = EMOJI.match(line) and (EMOJI.match(before) or EMOJI.match(after))
    return f"- {line}" if in_run and not line.rstrip("* ").endswith(":") else line


FORMAT = Format("typed-bullets", Paths(TEXT_ENDINGS), translate=translate)
