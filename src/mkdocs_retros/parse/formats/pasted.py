"""Text that lacks Markdown's marks, as it was copied from a rendered page or typed with other bullets."""

import re
from collections.abc import Iterator

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.parse.formats.retro.bounds import says_nothing
from mkdocs_retros.parse.formats.roadmap.names import STEP_NAME
from mkdocs_retros.parse.formats.roadmap.updates import BYLINES
from mkdocs_retros.parse.front_matter import FrontMatter, texts
from mkdocs_retros.parse.metadata import MILESTONE, STAGE
from mkdocs_retros.parse.reading import Format, Translation, literal
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.headings import Vocabulary
from mkdocs_retros.text.markdown import marking_code
from mkdocs_retros.text.vocabulary import has

# "## Goal", or the line under an underlined heading
MARKDOWN_HEADING = re.compile(r"^(?:#{1,6} \S|={3,}[ \t]*$)", re.MULTILINE)
# "• text", "  ◦ text", "- text", "3. text"
BULLET = re.compile(r"(?P<indent>[ \t]{0,40})(?:(?P<dot>[•●‣·◦○▪■])[ \t\xa0]{0,4}|(?P<mark>[-*+]|\d{1,3}[.)])[ \t])")
# a key of the front matter's table: "issue_title"
KEY = re.compile(r"[a-z][a-z0-9_-]{0,30}")
# the line above the table: a file's path, or "issue, issue_title"
PAGE_CHROME = re.compile(r"\S+\.(?:md|markdown)|[a-z][\w-]*(?:, [a-z][\w-]*)*")
# "☐ ", "☑ " or "[x] " after a bullet
CHECKBOX = re.compile(r"(?:(?P<open>☐|\[ \])|☑|☒|\[[xX]\]) ")
TREE_DRAWING = ("├", "└", "│")
LONGEST_HEADING, MOST_HEADING_WORDS = 120, 9
SENTENCE_ENDS = (".", ",", ";", ":", "!", "。")
DEPTH_OF_DOT = {"◦": 1, "○": 1, "▪": 2, "■": 2}
USUAL_SECOND_KEYS = ("issue_title", "title", "draft", "date")
TOP_LINES = 12
PROSE_ROLES = ("win", "friction", "action", "change", "summary")
# "• text", "・text", "– text", "-Text" with no space, "1、text"
TYPED_BULLET = re.compile(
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
    """Give back the marks that copying lost, in a file that has no Markdown heading or line in bold."""
    path = source.path.lower()
    if not path.endswith(TEXT_ENDINGS) or MARKDOWN_HEADING.search(text) or "\n**" in text:
        return None
    lines = [line.rstrip(" ") for line in text.split("\n")]
    has_dots = any(line.lstrip().startswith("•") for line in lines)
    has_bare_headings = any(STAGE.match(line) or _is_known(line, words) for line in lines if not BULLET.match(line))
    if not (has_dots or has_bare_headings or path.endswith(".txt")):
        return None
    matter = _take_table(lines)
    return Translation("\n".join(_Restorer(lines, words, verbatim=has_dots).restore()), matter)


def _is_known(line: str, words: Vocabulary) -> bool:
    if not (line[-1:].isalnum() or line.endswith(("?", ")"))):
        return False
    meaning = words.meaning(line)
    return bool(meaning and meaning.whole)


def _take_table(lines: list[str]) -> FrontMatter:
    """Read the front matter's table, and blank it and what stands above it."""
    first = next((n for n, line in enumerate(lines[:TOP_LINES]) if line.strip() and not PAGE_CHROME.fullmatch(line)), 0)
    last = next((n for n in range(first, len(lines)) if "\t" not in lines[n]), len(lines))
    pairs = _pairs([line.rstrip().split("\t") for line in lines[first:last]])
    if not pairs:
        return FrontMatter()
    lines[:last] = [""] * last
    return FrontMatter({key: texts(value) for key, value in pairs}, {key: first + 1 for key, _ in pairs})


def _pairs(rows: list[list[str]]) -> list[tuple[str, str]]:
    """The keys and values of a table, whose keys run across or down."""
    if len(rows) == 2 and all(map(KEY.fullmatch, rows[0])) and rows[1][0] not in USUAL_SECOND_KEYS:
        return list(zip(rows[0], rows[1], strict=False))
    if all(len(row) == 2 and KEY.fullmatch(row[0]) for row in rows):
        return [(key, value) for key, value in rows]
    return []


def _is_table(run: list[str]) -> bool:
    tabs = run[0].count("\t") if run else 0
    return len(run) > 1 and all(0 < line.strip().count("\t") == tabs for line in run) and not BULLET.match(run[0])


class _Restorer:
    """With `verbatim`, the text is known to have no Markdown of its own."""

    def __init__(self, lines: list[str], words: Vocabulary, *, verbatim: bool) -> None:
        self._lines = ["", *lines, ""]
        self._text = literal if verbatim else str
        self._headings = _Headings(self._lines, words)
        self._indents: list[int] = []

    def restore(self) -> list[str]:
        out, number, last = [""], 1, len(self._lines) - 1
        while number < last:
            end = next(n for n in range(number, last + 1) if not self._lines[n].strip())
            run = self._lines[number:end]
            if any(line.lstrip().startswith(TREE_DRAWING) for line in run) and not self._indents:
                out += [f"    {line}" for line in run]
            elif number > 2 and _is_table(run):
                # The blank line above makes room for the row of dashes, so each row keeps its line.
                out[-1:] = self._table(run)
            else:
                out += map(self._line, range(number, end))
            if end < last:
                out.append("")
            number = end + 1
        return out[1:]

    def _table(self, run: list[str]) -> list[str]:
        cells = [[self._text(cell).replace("|", "\\|") for cell in line.split("\t")] for line in run]
        cells.insert(1, ["---"] * len(cells[0]))
        return [f"| {' | '.join(row)} |" for row in cells]

    def _line(self, number: int) -> str:
        line = self._lines[number].rstrip()
        if level := self._headings.level(number):
            self._indents = []
            return f"{'#' * level} {self._text(line.strip())}"
        if bullet := BULLET.match(line):
            return self._bullet(bullet, line[bullet.end() :])
        if not self._lines[number - 1].strip() and not line[0].isspace():
            self._indents = []
        return "    " * len(self._indents) + self._text(line.strip())

    def _bullet(self, bullet: re.Match[str], rest: str) -> str:
        indent = len(bullet["indent"].expandtabs(4)) + DEPTH_OF_DOT.get(bullet["dot"], 0)
        self._indents = [*(outer for outer in self._indents if outer < indent), indent]
        text = self._text(rest)
        if box := CHECKBOX.match(rest):
            text = ("[ ] " if box["open"] else "[x] ") + self._text(rest[box.end() :])
        return "    " * (len(self._indents) - 1) + f"{bullet['mark'] or '-':<3} {text}"


class _Headings:
    """Tells which lines were headings. It is asked of each line in turn, as that depends on those above."""

    def __init__(self, lines: list[str], words: Vocabulary) -> None:
        self._lines, self._words = lines, words
        self._has_meetings = sum(has(line, "retro_names") and bool(find_moment(line)) for line in lines) > 1
        self._titled = self._in_stage = self._in_comments = self._seen_steps = False
        self._role: str | None = None  # of the section that short lines would be the text of

    def level(self, number: int) -> int:
        """The heading's level, or 0 for any other line."""
        level = self._level(number)
        if level:
            self._titled = True
        elif self._role == "summary":
            self._role = None  # it has its text now, so the next short line is a heading again
        return level

    def _level(self, number: int) -> int:
        before, line, after = (text.strip() for text in self._lines[number - 1 : number + 2])
        if self._is_text(number):
            return 0
        if any(byline.fullmatch(line) for byline in BYLINES):
            self._in_comments = self._seen_steps
            return 0
        stands_alone = not before and (not after or bool(BULLET.match(after)))
        if self._is_stage(line):
            self._in_stage = True
            return 2
        if _is_known(line, self._words) and not self._in_comments:
            return self._known_level(line)
        if not self._titled:
            self._titled = True
            return int(not after or len(line) < LONGEST_HEADING)
        if self._in_comments or not stands_alone:
            return 0
        return self._unknown_level(number, line)

    def _is_text(self, number: int) -> bool:
        """A long line, a bullet, or an indented line below the title."""
        line = self._lines[number].strip()
        if len(line) > 2 * LONGEST_HEADING or BULLET.match(line):
            return True
        return self._titled and self._lines[number].startswith(("  ", "\t"))

    def _is_stage(self, line: str) -> bool:
        names_a_meeting = len(line.split()) <= MOST_HEADING_WORDS and has(line, "retro_names") and self._has_meetings
        return bool(STAGE.match(line) or MILESTONE.match(line) or (names_a_meeting and find_moment(line)))

    def _known_level(self, line: str) -> int:
        meaning = self._words.meaning(line)
        self._role = meaning.role if meaning else None
        if not self._in_stage:
            return 2
        return 4 if self._role in ("win", "friction") else 3

    def _unknown_level(self, number: int, line: str) -> int:
        if line.endswith(SENTENCE_ENDS) or len(line) > LONGEST_HEADING:
            return 0
        if (step := STEP_NAME.match(line)) and step["after"].strip():
            self._seen_steps = True
            return 3
        following = next((text for text in self._lines[number + 1 : number + 4] if text.strip()), "")
        if len(line.split()) > MOST_HEADING_WORDS or not following or says_nothing(line):
            return 0
        # A short line straight under a heading is that section's text, unless a list follows it.
        if self._role in PROSE_ROLES and not BULLET.match(following) and not self._words.meaning(line):
            return 0
        self._role = None
        return 3 if self._in_stage else 2


FORMAT = Format("pasted", Paths(TEXT_ENDINGS), translate=translate)


def mark_bullets(source: Source, text: str, words: Vocabulary, report: Report) -> Translation | None:
    """Give those lists Markdown's marks, outside code blocks."""
    is_retro = "retro" in (source.clues.folder, source.clues.name) and source.path.lower().endswith(TEXT_ENDINGS)
    if not (is_retro and (TYPED_BULLET.search(text) or EMOJI.search(text) or INDENTED.search(text))):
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
    if bullet := TYPED_BULLET.match(line):
        mark = f"{bullet['number']}." if bullet["number"] else "-"
        return f"{bullet['indent']}{mark} {line[bullet.end() :]}"
    in_run = EMOJI.match(line) and (EMOJI.match(before) or EMOJI.match(after))
    return f"- {line}" if in_run and not line.rstrip("* ").endswith(":") else line


TYPED_BULLETS = Format("typed-bullets", Paths(TEXT_ENDINGS), translate=mark_bullets)
