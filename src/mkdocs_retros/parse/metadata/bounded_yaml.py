"""YAML that cannot blow up: its size with every alias expanded is measured before anything is built."""

import yaml

from mkdocs_retros.diagnostics import Refused

MOST_NODES = 200_000
MOST_DEPTH = 50
# Every value stays text, so `0012` is not octal and `2026-02-31` is not an exception.
TextLoader: type[yaml.BaseLoader] = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def check_bounds(text: str, first_line: int, most_characters: int) -> None:
    """Raise `Refused` when `text` expands too far, and `yaml.YAMLError` when it is not YAML."""
    sizes: dict[str | None, tuple[int, int]] = {}
    opened: list[tuple[str | None, int, int]] = []
    nodes = characters = 0
    for event in yaml.parse(text, TextLoader):
        if isinstance(event, yaml.AliasEvent):
            # An alias inside its own anchor has no size yet, and no end.
            endless = any(anchor == event.anchor for anchor, _, _ in opened)
            more_nodes, more_characters = (MOST_NODES + 1, 0) if endless else sizes.get(event.anchor, (1, 0))
            nodes, characters = nodes + more_nodes, characters + more_characters
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = (1, len(event.value))
            nodes, characters = nodes + 1, characters + len(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes, characters))
            nodes += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, nodes_before, characters_before = opened.pop()
            sizes[anchor] = (nodes - nodes_before, characters - characters_before)
        if nodes > MOST_NODES or characters > most_characters or len(opened) > MOST_DEPTH:
            line = first_line + (event.start_mark.line if event.start_mark else 0)
            cause = f"nests deeper than {MOST_DEPTH} levels" if len(opened) > MOST_DEPTH else "expands beyond the limit"
            raise Refused("runaway-yaml", f"its YAML {cause}", line)


def explain(error: Exception, first_line: int) -> tuple[int, str]:
    """The line and cause of a YAML error."""
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return first_line + error.problem_mark.line, str(error.problem)
    return first_line, str(error).partition("\n")[0]
