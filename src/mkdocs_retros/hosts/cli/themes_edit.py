"""Adding a theme to the text of `retro-themes.yml`. Only lines are added, so comments and layout stay as they are."""

import json
from collections.abc import Sequence

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from mkdocs_retros.parse.curation import is_null

NEW_FILE = """\
# Which friction items are one problem. `retros themes` prints the items that are not sorted yet.
version: 1
"""


def with_theme(text: str, entry: Sequence[str]) -> str:
    """`text`, which is sound, with the lines of one more entry at the end of its `themes`."""
    text = _ended(text)
    root = yaml.compose(text, yaml.BaseLoader)
    if not isinstance(root, MappingNode):
        return f"{text}{NEW_FILE}themes:\n{_indented(entry, 2)}"
    key, themes = next(((key, value) for key, value in root.value if key.value == "themes"), (None, None))
    if key is None or themes is None:
        return _with_list(text, root, entry)
    if isinstance(themes, SequenceNode) and themes.value:
        return _appended(text, themes, entry)
    if root.flow_style:
        return _replaced(text, themes, f"[{_as_json(entry)}]")
    # `themes:`, `themes: []` or `themes: null`, perhaps before a comment
    rest = _replaced(text, themes, "") if not is_null(themes) or themes.value else text
    return _inserted(rest, _next_line(rest, key.end_mark.index), _indented(entry, key.start_mark.column + 2))


def _with_list(text: str, root: MappingNode, entry: Sequence[str]) -> str:
    if root.flow_style:
        comma = ", " if root.value else ""
        return _inserted(text, root.start_mark.index + 1, f'"themes": [{_as_json(entry)}]{comma}')
    lines = ["themes:", *(f"  {line}" for line in entry)]
    return _inserted(text, _next_line(text, _end(root)), _indented(lines, root.start_mark.column))


def _appended(text: str, themes: SequenceNode, entry: Sequence[str]) -> str:
    if themes.flow_style:
        return _inserted(text, themes.value[-1].end_mark.index, f", {_as_json(entry)}")
    return _inserted(text, _next_line(text, _end(themes)), _indented(entry, themes.start_mark.column))


def _end(node: Node) -> int:
    """Where its last value ends. A block's own end is after any comment that belongs to what follows."""
    if isinstance(node, ScalarNode) or getattr(node, "flow_style", False):
        return int(node.end_mark.index)
    last = node.value[-1]
    return _end(last[1] if isinstance(node, MappingNode) else last)


def _next_line(text: str, index: int) -> int:
    return text.index("\n", index - 1) + 1


def _as_json(entry: Sequence[str]) -> str:
    return json.dumps(yaml.load("\n".join(entry), yaml.BaseLoader)[0], ensure_ascii=False)


def _indented(lines: Sequence[str], columns: int) -> str:
    return "".join(f"{' ' * columns}{line}\n" for line in lines)


def _inserted(text: str, index: int, more: str) -> str:
    return text[:index] + more + text[index:]


def _replaced(text: str, node: Node, other: str) -> str:
    return text[: node.start_mark.index] + other + text[node.end_mark.index :]


def _ended(text: str) -> str:
    return text if not text or text.endswith("\n") else f"{text}\n"
