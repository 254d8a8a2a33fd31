"""YAML or TOML front matter, read line by line when it is broken."""

import re
import tomllib
from dataclasses import dataclass, field
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

from mkdocs_retros.collect.tree import MOST_BYTES
from mkdocs_retros.diagnostics import Refused, Report
from mkdocs_retros.text.front_matter import split_front_matter

MOST_NODES = 200_000
MOST_DEPTH = 50
# Every value stays text, so `0012` is not octal and `2026-02-31` is not an exception.
TextLoader: type[yaml.BaseLoader] = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# "issue: 12", 'title = "Retry"', "Issue Title:"
PAIR = re.compile(r"([A-Za-z_][\w -]{0,40}?)[ \t]{0,9}[:=](.*)")
# "  - 12"
LIST_ITEM = re.compile(r"[ \t]{0,9}- (.*)")
# the "#12" of "issue: #12", which YAML takes for a comment
HASH_NUMBER = re.compile(r"#\d")
# what an escape such as "\ud800" or "\0" gives, which cannot be written to a page
UNWRITABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# The cost of a dotted TOML key grows with the square of its parts.
MOST_DOTS = 100


def check_bounds(text: str, first_line: int, most_characters: int) -> None:
    """Raise `Refused` when `text` expands too far, and `yaml.YAMLError` when it is not YAML."""
    size = _Size()
    for event in yaml.parse(text, TextLoader):
        size.add(event)
        line = first_line + (event.start_mark.line if event.start_mark else 0)
        if len(size.opened) > MOST_DEPTH:
            raise Refused("runaway-yaml", f"its YAML nests deeper than {MOST_DEPTH} levels", line)
        if size.nodes > MOST_NODES or size.characters > most_characters:
            raise Refused("runaway-yaml", "its YAML expands beyond the limit", line)


class _Size:
    """Of what has been read so far, with every alias expanded."""

    def __init__(self) -> None:
        self.nodes = self.characters = 0
        self.opened: list[tuple[str | None, int, int]] = []  # each collection's anchor, and the size before it
        self._of_anchor: dict[str | None, tuple[int, int]] = {}

    def add(self, event: yaml.Event) -> None:
        if isinstance(event, yaml.AliasEvent):
            self._grow(*self._of_alias(event.anchor))
        elif isinstance(event, yaml.ScalarEvent):
            self._of_anchor[event.anchor] = (1, len(event.value))
            self._grow(1, len(event.value))
        elif isinstance(event, yaml.CollectionStartEvent):
            self.opened.append((event.anchor, self.nodes, self.characters))
            self._grow(1, 0)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, nodes, characters = self.opened.pop()
            self._of_anchor[anchor] = (self.nodes - nodes, self.characters - characters)

    def _grow(self, nodes: int, characters: int) -> None:
        self.nodes += nodes
        self.characters += characters

    def _of_alias(self, anchor: str | None) -> tuple[int, int]:
        if any(anchor == opened for opened, _, _ in self.opened):
            return MOST_NODES + 1, 0  # inside its own anchor, it has no end
        return self._of_anchor.get(anchor, (1, 0))


def explain(error: Exception, first_line: int) -> tuple[int, str]:
    """The line and cause of a YAML error."""
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return first_line + error.problem_mark.line, str(error.problem)
    return first_line, str(error).partition("\n")[0]


@dataclass
class FrontMatter:
    """Top-level values as text, each a list since a key may have several."""

    values: dict[str, list[str]] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    draft: bool = False  # or behind a password: nothing of the file is to be read

    def get(self, key: str) -> str | None:
        """A key's first value."""
        return next(iter(self.values.get(key, ())), None)

    def line(self, key: str) -> int:
        """The line that a key is on."""
        return self.lines.get(key, 1)


def split(text: str, report: Report) -> tuple[FrontMatter, str]:
    """The front matter, and the text with blank lines in its place so that line numbers hold."""
    if not (block := split_front_matter(text)):
        return FrontMatter(), text
    if not block.closed:
        last_line = block.first_line + block.text.count("\n")
        cause = f"the front matter is not closed with {block.fence}; it was read to line {last_line}"
        report.add(block.first_line - 1, "bad-front-matter", cause)
    matter = _by_line(block.text.split("\n"), block.first_line)
    _overlay(matter, block.text, block.fence, block.first_line, report)
    return matter, block.body


def _key(name: object) -> str:
    return str(name).strip().lower().replace("-", "_").replace(" ", "_")


def _by_line(lines: list[str], first_line: int) -> FrontMatter:
    matter, key = FrontMatter(), ""
    for number, line in enumerate(lines, first_line):
        if pair := PAIR.match(line.lstrip("\t")):
            key = _key(pair[1])
            matter.values[key], matter.lines[key] = texts(pair[2].strip().strip("\"'")), number
        elif key and (item := LIST_ITEM.match(line)):
            matter.values[key] += texts(item[1].strip().strip("\"'"))
    return matter


def _overlay(matter: FrontMatter, block: str, fence: str, first_line: int, report: Report) -> None:
    """Put the real parser's values over those read line by line."""
    try:
        if fence == "+++":
            if any(line.count(".") > MOST_DOTS for line in block.split("\n")):
                raise ValueError("a key has too many parts")
            loaded: Any = tomllib.loads(block)
        else:
            check_bounds(block, first_line, MOST_BYTES)
            loaded = YAMLHandler().load(block, Loader=TextLoader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        line, cause = explain(error, first_line)
        language = "TOML" if fence == "+++" else "YAML"
        last_line = first_line + block.count("\n")
        report.add(
            min(line, last_line), "bad-front-matter", f"not valid {language} ({cause}); it was read line by line"
        )
        return
    if not isinstance(loaded, dict):
        return
    for name, value in loaded.items():
        typed, parsed = matter.values.get(_key(name), []), texts(value)
        if sum(len(HASH_NUMBER.findall(text)) for text in typed) <= sum(text.count("#") for text in parsed):
            matter.values[_key(name)] = parsed


def texts(value: object, most: int = 2000) -> list[str]:
    """A value, or each of a list of values, as one line of text."""
    scalars = (item for item in (value if isinstance(value, list) else [value]) if not isinstance(item, dict | list))
    lines = (" ".join(UNWRITABLE.sub(" ", str(item)[:most]).split()) for item in scalars)
    return [text for text in lines if text not in ("", "null", "~")]
