"""Text copied from a rendered page: bare headings, `•` bullets, and front matter as a table. Restored line for line."""

import re

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.marks import marks_in
from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.parse.format import Format, literal
from mkdocs_retros.parse.metadata.front_matter import FrontMatter, texts
from mkdocs_retros.parse.reading import Translation
from mkdocs_retros.parse.retro.blank_entries import says_nothing
from mkdocs_retros.parse.retro.stages import MILESTONE, STAGE
from mkdocs_retros.parse.roadmap.comments import BYLINES
from mkdocs_retros.parse.roadmap.shapes import STEP_NAME
from mkdocs_retros.parse.text.dates import find_moment
from mkdocs_retros.parse.vocabulary import Vocabulary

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
TOP_LINES = 12
PROSE_ROLES = ("win", "friction", "action", "change", "summary")


def translate(source: Source, text: str, words: Vocabulary, report: Report) -> Translation | None:
    if not source.path.lower().endswith(TEXT_ENDINGS) or MARKDOWN_HEADING.search(text):
        return None
    lines = [line.rstrip(" ") for line in text.split("\n")]
    has_dots = any(line.lstrip().startswith("•") for line in lines)
    has_bare_headings = any(STAGE.match(line) or _is_known(line, words) for line in lines if not BULLET.match(line))
    if not (has_dots or has_bare_headings or source.path.lower().endswith(".txt")) or "\n**" in text:
        return None
    matter = _take_table(lines)
    return Translation("\n".join(_Restorer(lines, words, verbatim=has_dots).restore()), matter)


def _is_known(line: str, words: Vocabulary) -> bool:
    meaning = words.meaning(line) if line[-1:].isalnum() or line.endswith(("?", ")")) else None
    return bool(meaning and meaning.whole)


def _take_table(lines: list[str]) -> FrontMatter:
    """Read the front matter's table, with keys across or down, and blank it and what stands above it."""
    first = next((n for n, line in enumerate(lines[:TOP_LINES]) if line.strip() and not PAGE_CHROME.fullmatch(line)), 0)
    last = next((n for n in range(first, len(lines)) if "\t" not in lines[n]), len(lines))
    rows = [line.rstrip().split("\t") for line in lines[first:last]]
    if (
        len(rows) == 2
        and all(map(KEY.fullmatch, rows[0]))
        and rows[1][0] not in ("issue_title", "title", "draft", "date")
    ):
        pairs = list(zip(*rows, strict=False))
    elif rows and all(len(row) == 2 and KEY.fullmatch(row[0]) for row in rows):
        pairs = [(row[0], row[1]) for row in rows]
    else:
        return FrontMatter()
    lines[:last] = [""] * last
    marks = marks_in("\n".join(f"{key}: {value}" for key, value in pairs))
    return FrontMatter({key: texts(value) for key, value in pairs}, {key: first + 1 for key, _ in pairs}, marks.private)


class _Restorer:
    def __init__(self, lines: list[str], words: Vocabulary, *, verbatim: bool) -> None:
        self.lines, self.words = ["", *lines, ""], words
        self.text = literal if verbatim else str
        self.titled = self.in_stage = self.in_comments = self.seen_steps = False
        self.role: str | None = None  # of the section that short lines would be the text of
        self.indents: list[int] = []

    def restore(self) -> list[str]:
        out = [""]
        number = 1
        while number < len(self.lines) - 1:
            end = next(n for n in range(number, len(self.lines)) if not self.lines[n].strip())
            run = self.lines[number:end]
            if any(line.lstrip().startswith(TREE_DRAWING) for line in run) and not self.indents:
                out += [f"    {line}" for line in run]
            elif (
                len(run) > 1
                and number > 2
                and all(0 < line.strip().count("\t") == run[0].count("\t") for line in run)
                and not BULLET.match(run[0])
            ):
                # The blank line above makes room for the row of dashes, so each row keeps its line.
                rows = [
                    "| " + " | ".join(self.text(cell).replace("|", "\\|") for cell in line.split("\t")) + " |"
                    for line in run
                ]
                out[-1:] = [rows[0], "|" + " --- |" * (run[0].count("\t") + 1), *rows[1:]]
            else:
                out += [self._line(n) for n in range(number, end)]
            out += [""] * (end < len(self.lines) - 1)
            number = end + 1
        return out[1:]

    def _line(self, number: int) -> str:
        line = self.lines[number].rstrip()
        if level := self._heading_level(number):
            self.titled, self.indents = True, []
            return f"{'#' * level} {self.text(line.strip())}"
        if self.role == "summary":
            self.role = None  # it has its text now, so the next short line is a heading again
        if bullet := BULLET.match(line):
            return self._bullet(bullet, line[bullet.end() :])
        if not self.lines[number - 1].strip() and not line[0].isspace():
            self.indents = []
        return "    " * len(self.indents) + self.text(line.strip())

    def _bullet(self, bullet: re.Match[str], rest: str) -> str:
        indent = len(bullet["indent"].expandtabs(4)) + {"◦": 1, "○": 1, "▪": 2, "■": 2}.get(bullet["dot"], 0)
        self.indents = [*(outer for outer in self.indents if outer < indent), indent]
        box = CHECKBOX.match(rest)
        text = ("[ ] " if box["open"] else "[x] ") + self.text(rest[box.end() :]) if box else self.text(rest)
        return "    " * (len(self.indents) - 1) + f"{bullet['mark'] or '-':<3} {text}"

    def _heading_level(self, number: int) -> int:
        before, line, after = (text.strip() for text in self.lines[number - 1 : number + 2])
        if len(line) > 2 * LONGEST_HEADING or BULLET.match(line) or (self.titled and self.lines[number][0].isspace()):
            return 0
        if any(byline.fullmatch(line) for byline in BYLINES):
            self.in_comments = self.seen_steps
            return 0
        stands_alone = not before and (not after or bool(BULLET.match(after)))
        if (
            STAGE.match(line)
            or MILESTONE.match(line)
            or (stands_alone and self.titled and line.endswith(")") and find_moment(line[line.rfind("(") :]))
        ):
            self.in_stage = True
            return 2
        if _is_known(line, self.words) and not self.in_comments:
            meaning = self.words.meaning(line)
            self.role = meaning.role if meaning else None
            return 2 if not self.in_stage else 4 if self.role in ("win", "friction") else 3
        if not self.titled:
            self.titled = True
            return int(not after or len(line) < LONGEST_HEADING)
        if (
            not stands_alone
            or self.in_comments
            or line.endswith((".", ",", ";", ":", "!", "。"))
            or len(line) > LONGEST_HEADING
        ):
            return 0
        if (step := STEP_NAME.match(line)) and step["after"].strip():
            self.seen_steps = True
            return 3
        # A short line straight under a heading is that section's text, unless a list follows it.
        following = next((text for text in self.lines[number + 1 : number + 4] if text.strip()), "")
        is_text = self.role in PROSE_ROLES and not BULLET.match(following) and not self.words.meaning(line)
        if len(line.split()) > MOST_HEADING_WORDS or not following or is_text or says_nothing(line, self.words):
            return 0
        self.role = None
        return 3 if self.in_stage else 2


FORMAT = Format("pasted", Paths(TEXT_ENDINGS), translate=translate)
