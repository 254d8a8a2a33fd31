"""Front matter in YAML or TOML, read line by line when it is broken, and whole files of YAML."""

import re
import tomllib
from dataclasses import dataclass, field
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

from mkdocs_retros.collect.privacy.secrets import UNPRINTABLE
from mkdocs_retros.collect.tree import MOST_BYTES
from mkdocs_retros.diagnostics import Refused, Report
from mkdocs_retros.text.markdown import split_front_matter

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
# The cost of a dotted TOML key grows with the square of its parts.
MOST_DOTS = 100


def _check_bounds(text: str, first_line: int) -> None:
    """Raise `Refused` when `text`, with its aliases expanded, is too large, and `yaml.YAMLError` if it is not YAML."""
    nodes = characters = 0
    opened: list[tuple[str | None, int, int]] = []  # each collection's anchor, and the size before it
    sizes: dict[str | None, tuple[int, int]] = {}  # by anchor
    for event in yaml.parse(text, TextLoader):
        more = (0, 0)
        if isinstance(event, yaml.AliasEvent):
            more = sizes.get(event.anchor, (1, 0))
        elif isinstance(event, yaml.ScalarEvent):
            more = sizes[event.anchor] = (1, len(event.value))
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes, characters))
            more, sizes[event.anchor] = (1, 0), (MOST_NODES, 0)  # inside its own anchor, an alias has no end
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, nodes_before, characters_before = opened.pop()
            sizes[anchor] = (nodes - nodes_before, characters - characters_before)
        nodes, characters = nodes + more[0], characters + more[1]
        line = first_line + (event.start_mark.line if event.start_mark else 0)
        if len(opened) > MOST_DEPTH:
            raise Refused("runaway-yaml", f"its YAML nests deeper than {MOST_DEPTH} levels", line)
        if nodes > MOST_NODES or characters > MOST_BYTES:
            raise Refused("runaway-yaml", "its YAML expands beyond the limit", line)


def yaml_root(text: str) -> yaml.Node | None:
    """A whole file of YAML, with the line of each value. Raises `Refused` if it is not valid, or is too large."""
    try:
        _check_bounds(text, 1)
        root: yaml.Node | None = yaml.compose(text, TextLoader)
    except (yaml.YAMLError, ValueError) as error:
        line, cause = _explain(error, 1)
        last_line = text.rstrip("\n").count("\n") + 1  # YAML puts what is missing at the end on a line after it
        raise Refused("bad-yaml", f"is not valid YAML ({cause})", min(line, last_line)) from None
    return root


def _explain(error: Exception, first_line: int) -> tuple[int, str]:
    """The line and cause of a YAML error."""
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return first_line + error.problem_mark.line, str(error.problem)
    return first_line, str(error).partition("\n")[0]


@dataclass
class FrontMatter:
    """Top-level values as text, each a list since a key may have several."""

    values: dict[str, list[str]] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)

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
            _check_bounds(block, first_line)
            loaded = YAMLHandler().load(block, Loader=TextLoader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        line, cause = _explain(error, first_line)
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
    lines = (" ".join(UNPRINTABLE.sub(" ", str(item)[:most]).split()) for item in scalars)
    return [text for text in lines if text not in ("", "null", "~")]


def yaml_fields(node: yaml.Node | None) -> dict[str, yaml.Node]:
    """The values of a mapping by their keys. Anything else has none."""
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {key.value: value for key, value in pairs if isinstance(key, yaml.ScalarNode)}


def yaml_list(fields: dict[str, yaml.Node], key: str) -> list[yaml.Node]:
    """The items of a value, if it is a list."""
    node = fields.get(key)
    return list(node.value) if isinstance(node, yaml.SequenceNode) else []


def yaml_text(fields: dict[str, yaml.Node], key: str) -> str:
    """A value, if it is plain text."""
    node = fields.get(key)
    return "".join(texts(node.value, MOST_BYTES)) if isinstance(node, yaml.ScalarNode) else ""


def yaml_line(node: yaml.Node) -> int:
    """The line on which a value begins."""
    return int(node.start_mark.line) + 1
