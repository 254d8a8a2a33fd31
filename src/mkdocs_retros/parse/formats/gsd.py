"""A plan of GSD: sections and tasks in tags such as `<objective>` and `<task>`, with Markdown inside them."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.formats.roadmap.format import whole_file, with_steps
from mkdocs_retros.parse.front_matter import FrontMatter
from mkdocs_retros.parse.reading import Format, Reading, Recognition, Translation
from mkdocs_retros.text.headings import Vocabulary
from mkdocs_retros.text.markdown import HEADING, fence_after

NAME = "gsd-plan"
# "01-02", "04b-01", or the "260327-k2f" of a quick task
NUMBER = r"\d[a-z\d.-]{0,14}"
# "01-02-PLAN.md", beside which "01-02-SUMMARY.md" is written once its tasks are carried out
NUMBERED_PLAN = re.compile(rf"(?:^|/)({NUMBER}-|)plan\.md$")
PATHS = Paths(TEXT_ENDINGS, pattern=NUMBERED_PLAN, beside=(r"\1SUMMARY.md",))
# "status: partial" in a summary's front matter, or a check of its own that failed
UNFINISHED = re.compile(rb"(?im)^status: ?\W?(?!complete|done|success|pass|shipped)\w|self-check: failed")
# "@.planning/STATE.md", a file that the plan draws on
FILE_MENTION = re.compile(r"@[^\s`]+")
# "<objective>" on a line of its own, and the first sentence below it
OBJECTIVE = re.compile(r"^<objective>\s*+(?P<sentence>(?:[^\n.<]|\.(?=\S)|<(?!/)){0,300})", re.MULTILINE)
# '<task type="auto">' or "<read_first>" at the start of a line
OPENING = re.compile(r"[ \t]{0,12}<(?P<tag>[a-z][a-z_-]{1,30})(?: [^<>\n]{0,200})?>")
# "</action>"
CLOSING = re.compile(r"</([a-z][a-z_-]{1,30})>")
# "Task 2: "
TASK_NUMBER = re.compile(r"(?i)task \d")
HTML_TAGS = ("details", "summary", "div", "table", "span", "code", "pre", "script", "style", "template", "button")
DEEPEST = 8
LONGEST_TITLE = 80

Line = tuple[int, str]


def translate(source: Source, text: str, words: Vocabulary, report: Report) -> Translation | None:
    """Tags become headings and labels. The objective's first sentence is the title."""
    objective = OBJECTIVE.search(text) if "plan" in (source.clues.name, source.clues.folder) else None
    if not objective or "</objective>" not in text:
        return None
    lines = list(_dedented(_Untagger(text).lines()))
    number = NUMBERED_PLAN.search(source.path.lower())
    sentence = textwrap.shorten(
        objective["sentence"].replace("`", "").replace("**", ""), LONGEST_TITLE, placeholder="…"
    )
    title = ": ".join(filter(None, (number and number[1] and f"Plan {number[1][:-1]}", sentence)))
    matter = FrontMatter({"title": [title]} if title else {})
    return Translation("\n".join(text for _, text in lines), matter, [line for line, _ in lines])


class _Untagger:
    """Gives each line with whether it is the author's own text, which may be indented to suit the tags."""

    def __init__(self, text: str) -> None:
        self._source = text.split("\n")
        self._closed = set(CLOSING.findall(text)).difference(HTML_TAGS)
        self._depth: list[str] = []
        self._tasks = 0

    def lines(self) -> Iterator[tuple[bool, Line]]:
        fence = indent = ""
        for number, line in enumerate(self._source, 1):
            if fence and self._depth and line.strip() == f"</{self._depth[-1]}>" and "task" in self._depth:
                yield True, (number, indent + fence)  # a code block that was never closed ends with its tag
                fence = ""
            before, fence = fence, fence_after(line, fence)
            if not before:
                indent = line[: len(line) - len(line.lstrip())]
            if before or fence:
                yield True, (number, line)
            else:
                yield from ((own, (number, text)) for own, text in self._untagged(line))

    def _untagged(self, line: str) -> Iterator[tuple[bool, str]]:
        opened = []
        while (opening := OPENING.match(line)) and opening["tag"] in self._closed and len(self._depth) < DEEPEST:
            self._depth.append(opening["tag"])
            opened.append(self._label(opening["tag"], line[opening.end() :]))
            line = line[opening.end() :].lstrip()
        depth = len(self._depth)
        while self._depth and line.rstrip().endswith(f"</{self._depth[-1]}>"):
            line = line.rstrip().removesuffix(f"</{self._depth.pop()}>")
        if opened:
            yield from ((False, text) for text in ("", " ".join(filter(None, [*opened, line])), ""))
            return
        if depth and (heading := HEADING.match(line)):
            line = f"###### {line[heading.end() :]}"
        elif FILE_MENTION.fullmatch(line.strip()):
            line = f"- `{line.strip()[1:]}`"
        yield True, line
        if depth > len(self._depth):
            yield False, ""

    def _label(self, tag: str, rest: str) -> str:
        name = tag.replace("_", " ").replace("-", " ").capitalize()
        if tag == "task":
            self._tasks += 1
            return ""
        if tag == "name" and "task" in self._depth:
            return "###" if TASK_NUMBER.match(rest.strip()) else f"### Task {self._tasks}:"
        if len(self._depth) == 1 and not rest.strip():
            return f"## {name}"
        return f"**{name}:**"


def _dedented(lines: Iterator[tuple[bool, Line]]) -> Iterator[Line]:
    for _, group in groupby(lines, key=lambda line: line[0]):
        numbers, texts = zip(*(line for _, line in group), strict=True)
        yield from zip(numbers, textwrap.dedent("\n".join(texts)).split("\n"), strict=True)


def read(reading: Reading, document: Document) -> Document:
    """Add the tasks as steps. They are done when the plan has its summary."""
    finder = whole_file(reading)
    tasks = [step for step in finder.steps() if step.entry.form == "heading" and step.name and step.name.word == "Task"]
    document = with_steps(reading, document, finder, tasks)
    summaries = (data for name, data in reading.source.beside if name.endswith("SUMMARY.md"))
    if not any(summary and not UNFINISHED.search(summary) for summary in summaries):
        return document
    steps = (step if step.status else replace(step, status="done", status_source="update") for step in document.steps)
    return replace(document, steps=tuple(steps))


TESTS = (
    (lambda reading: NAME not in reading.translated_by, None),
    *kinds.objections(),
    (lambda _: True, Recognition("plan", "it has a plan's objective and tasks, in tags")),
)
FORMAT = Format(NAME, PATHS, translate, tests=TESTS, read=read)
