"""From the text of `retro-themes.yml` to a reader's decisions. What is wrong is reported, and the rest is kept."""

import re
from collections.abc import Iterator

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from mkdocs_retros.diagnostics import Refused, Report, quoted
from mkdocs_retros.model.curation import THEMES_FILE, CuratedTheme, Curation, ListedId
from mkdocs_retros.parse.metadata.front_matter import TextLoader, check_bounds, explain
from mkdocs_retros.settings import slug

FILE_KEYS = ("version", "themes", "one_offs")
THEME_KEYS = ("name", "id", "group", "match", "items", "changes")
MOST_CHARACTERS = 5_000_000
NULLS = ("", "~", "null")


def parse_curation(text: str) -> Curation:
    """Every value is read as text, so the id `00123456` is not a number."""
    reader = _Reader()
    fields = reader.mapping(reader.root(text), "the file", FILE_KEYS)
    version = reader.text(fields.get("version"), "`version`")
    if version not in (None, "1"):
        reader.complain(fields["version"], "only `version: 1` can be read, so no theme of this file is used")
        fields = {}
    themes = tuple(reader.themes(fields.get("themes")))
    one_offs = reader.mentions(fields.get("one_offs"), "`one_offs`")
    return Curation(themes, one_offs, tuple(reader.report.found))


def is_null(node: Node | None) -> bool:
    """Whether a value is missing, or left empty."""
    return node is None or (isinstance(node, ScalarNode) and not node.style and node.value in NULLS)


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1


class _Reader:
    def __init__(self) -> None:
        self.report = Report(THEMES_FILE)

    def complain(self, node: Node, message: str) -> None:
        self.report.add(_line(node), "bad-themes", message)

    def root(self, text: str) -> Node | None:
        try:
            check_bounds(text, 1, MOST_CHARACTERS)
            node: Node | None = yaml.compose(text, TextLoader)
        except Refused as refusal:
            self.report.add(refusal.line, "bad-themes", f"{refusal}, so none of its themes is used")
            return None
        except yaml.YAMLError as error:
            line, cause = explain(error, 1)
            line = min(line, text.rstrip("\n").count("\n") + 1)
            self.report.add(line, "bad-themes", f"is not valid YAML, so none of its themes is used: {cause}")
            return None
        return node

    def mapping(self, node: Node | None, what: str, keys: tuple[str, ...]) -> dict[str, Node]:
        if node is None or is_null(node):
            return {}
        if not isinstance(node, MappingNode):
            self.complain(node, f"{what} should be a mapping, with the keys {', '.join(keys)}")
            return {}
        fields: dict[str, Node] = {}
        for key, value in node.value:
            name = key.value if isinstance(key, ScalarNode) else "?"
            if name not in keys:
                self.complain(key, f"{what} has an unknown key {quoted(name)}; the keys are {', '.join(keys)}")
            elif name in fields:
                self.complain(key, f"{what} has `{name}` twice, and only the first is used; join the two")
            else:
                fields[name] = value
        return fields

    def sequence(self, node: Node | None, what: str) -> list[Node]:
        if node is None or is_null(node):
            return []
        if not isinstance(node, SequenceNode):
            self.complain(node, f"{what} should be a list")
            return []
        return list(node.value)

    def text(self, node: Node | None, what: str) -> str | None:
        if node is None or is_null(node):
            return None
        if not isinstance(node, ScalarNode):
            self.complain(node, f"{what} should be text; put it in quotes")
            return None
        return " ".join(node.value.split()) or None

    def mentions(self, node: Node | None, what: str) -> tuple[ListedId, ...]:
        """A list of ids. One id may stand alone."""
        nodes = [node] if isinstance(node, ScalarNode) else self.sequence(node, what)
        written = ((self.text(one, f"each id of {what}"), one) for one in nodes)
        return tuple(ListedId(id.lower(), _line(one)) for id, one in written if id)

    def themes(self, node: Node | None) -> Iterator[CuratedTheme]:
        first_lines: dict[str, int] = {}
        for entry in self.sequence(node, "`themes`"):
            if theme := self._theme(entry):
                if theme.id in first_lines:
                    where = f"line {first_lines[theme.id]}"
                    self.complain(entry, f"has the same id as the theme on {where}; join them, or give one an `id`")
                first_lines.setdefault(theme.id, theme.line)
                yield theme

    def _theme(self, node: Node) -> CuratedTheme | None:
        fields = self.mapping(node, "a theme", THEME_KEYS)
        name = self.text(fields.get("name"), "`name`")
        if not name:
            if isinstance(node, MappingNode):
                self.complain(node, "a theme needs a `name`, so this one is not used")
            return None
        return CuratedTheme(
            id=slug(self.text(fields.get("id"), "`id`") or name) or "theme",
            name=name,
            line=_line(node),
            group=self.text(fields.get("group"), "`group`"),
            match=self._pattern(fields.get("match")),
            items=self.mentions(fields.get("items"), "`items`"),
            changes=self.mentions(fields["changes"], "`changes`") if "changes" in fields else None,
        )

    def _pattern(self, node: Node | None) -> str | None:
        """One regular expression, or a list of them, as in the `themes` option."""
        if node is None:
            return None
        ways = node.value if isinstance(node, SequenceNode) else [node]
        pattern = "|".join(filter(None, (self.text(way, "`match`") for way in ways)))
        try:
            re.compile(pattern)
        except (re.error, OverflowError, RecursionError) as error:
            self.complain(node, f"`match` is not a regular expression, so it is not used: {error}")
            return None
        return pattern or None
