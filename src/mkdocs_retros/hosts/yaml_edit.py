"""Adding to a user's YAML file, so that its comments and its layout stay."""

import json
import textwrap
from collections.abc import Iterator
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

WIDTH = 110
# From where to where the text is replaced, and by what.
Edit = tuple[int, int, str]


def data_of(text: str) -> Any:
    """With every value as text, as our parsers read it."""
    return yaml.load(text, yaml.BaseLoader)


def edited(text: str, wanted: dict[str, Any]) -> str | None:
    """`text`, a mapping, changed to hold `wanted`, which has all its keys and entries. None if its layout forbids."""
    text = text if text.endswith("\n") else f"{text}\n"
    root: Any = yaml.compose(text, yaml.BaseLoader)
    edits = _Editor(text, is_json=bool(root.flow_style)).edits(root, data_of(text), wanted, root)
    # Of two insertions at one place, the inner one was found first, and must end up first.
    for start, end, new in sorted(edits, key=lambda edit: edit[0])[::-1]:
        text = text[:start] + new + text[end:]
    try:
        return text if data_of(text) == wanted else None
    except yaml.YAMLError:
        return None


class _Editor:
    def __init__(self, text: str, *, is_json: bool) -> None:
        self._text, self._is_json = text, is_json

    def edits(self, node: Any, old: Any, new: Any, parent: Any) -> Iterator[Edit]:
        if old == new:
            return
        if isinstance(old, dict) and isinstance(new, dict):
            for key, value in node.value:
                yield from self.edits(value, old[key.value], new[key.value], node)
            yield from self._added(node, {key: value for key, value in new.items() if key not in old})
        elif isinstance(old, list) and isinstance(new, list) and old:
            for entry, before, after in zip(node.value, old, new, strict=False):
                yield from self.edits(entry, before, after, node)
            yield from self._added(node, new[len(old) :])
        elif parent.flow_style or not (isinstance(new, list) and new and isinstance(new[0], dict)):
            space = " " if self._text[node.start_mark.index - 1] == ":" else ""
            yield node.start_mark.index, node.end_mark.index, space + self._flow(new)
        else:  # `themes:`, `themes: []` or `themes: null`, perhaps before a comment
            yield node.start_mark.index, node.end_mark.index, ""
            yield self._lines_after(node, new, parent.start_mark.column + 2)

    def _added(self, node: MappingNode | SequenceNode, more: Any) -> Iterator[Edit]:
        if not more:
            return
        if not node.flow_style:
            yield self._lines_after(node, more, node.start_mark.column)
            return
        end = _end(node.value[-1]) if node.value else node.start_mark.index + 1
        added = (", " if node.value else "") + self._flow(more)[1:-1]
        if isinstance(more, list) and isinstance(more[0], str):  # ids, which may be hundreds
            used, indent = end - self._text.rfind("\n", 0, end) - 1, " " * (node.start_mark.column + 1)
            added = textwrap.fill(
                "_" * used + added, WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
            )[used:]
        yield end, end, added

    def _lines_after(self, node: Node, value: Any, column: int) -> Edit:
        at = self._text.index("\n", _end(node) - 1) + 1
        block = yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=WIDTH - column)
        if block.startswith("["):  # more ids for a list that has one on each line
            block = yaml.safe_dump(value)
        return at, at, textwrap.indent(block, " " * column)

    def _flow(self, value: Any) -> str:
        if self._is_json:
            return json.dumps(value, ensure_ascii=False)
        return yaml.safe_dump([value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=2**30)[1:-2]


class _Dumper(yaml.SafeDumper):
    """Writes a list of ids in brackets, and indents any other list."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_sequence(self, tag: str, sequence: Any, flow_style: bool | None = None) -> SequenceNode:
        return super().represent_sequence(tag, sequence, all(isinstance(entry, str) for entry in sequence))


def _end(node: Any) -> int:
    """Where the last value of a node, or of a key and its value, ends. A block's own end is after any comment."""
    node = node[1] if isinstance(node, tuple) else node
    return int(node.end_mark.index) if isinstance(node, ScalarNode) or node.flow_style else _end(node.value[-1])
