"""YAML that cannot blow up: its size with every alias expanded is measured before anything is built."""

import yaml

from mkdocs_retros.diagnostics import Refused

MOST_NODES = 200_000
MOST_DEPTH = 50
# Every value stays text, so `0012` is not octal and `2026-02-31` is not an exception.
TextLoader: type[yaml.BaseLoader] = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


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
