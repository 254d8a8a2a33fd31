"""Adding the plugin to a `mkdocs.yml` by inserting text, so that its comments, tags and layout stay as they are."""

from collections.abc import Sequence
from pathlib import Path

import yaml

from mkdocs_retros.collect.project import config_text, parse_config, plugin_options
from mkdocs_retros.settings import SettingsError


def with_plugin(text: str, file: Path, options: Sequence[str] = ()) -> str:
    """The text with the plugin listed, with options such as "root: ..". If it is listed already, the same text."""
    before = parse_config(text, file)
    if plugin_options(before) is not None:
        return text
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    edited = mark + _insert(text.removeprefix(mark), file, options)
    try:
        after = parse_config(edited, file)
    except SettingsError:
        after = {}
    if plugin_options(after) is None or after | {"plugins": None} != before | {"plugins": None}:
        raise SettingsError(
            f"{file}: could not add the plugin safely; add `retros` under `plugins` by hand, then run this again"
        )
    return edited


def _entry(text: str, name: str) -> tuple[yaml.Node, yaml.Node] | tuple[None, None]:
    root = yaml.compose(text, yaml.SafeLoader)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    return next(((key, value) for key, value in pairs if key.value == name), (None, None))


def _inherited(text: str, file: Path) -> yaml.Node | None:
    """The nearest parent's `plugins` as written: once loaded, an `!ENV` in them would be the secret that it hides."""
    if (parent := _entry(text, "INHERIT")[1]) is None:
        return None
    parent_file = file.parent / str(parent.value)
    parent_text = config_text(parent_file)
    return _entry(parent_text, "plugins")[1] or _inherited(parent_text, parent_file)


def _block_entry(options: Sequence[str], *, in_list: bool) -> list[str]:
    if in_list:
        return ["- retros:", *(f"    {option}" for option in options)] if options else ["- retros"]
    return ["retros:", *(f"  {option}" for option in options)] if options else ["retros: {}"]


def _flow_entry(options: Sequence[str], *, in_list: bool) -> str:
    entry = f"retros: {{{', '.join(options)}}}"
    if not in_list:
        return entry
    return f"{{{entry}}}" if options else "retros"


def _new_plugins(inherited: yaml.Node | None, options: Sequence[str]) -> list[str]:
    if isinstance(inherited, yaml.MappingNode):
        return _block_entry(options, in_list=False)
    # Naming any plugin turns off the default one, search. An inherited list is replaced whole, so it is repeated.
    others = ["- search"]
    if isinstance(inherited, yaml.SequenceNode):
        inherited.flow_style = False
        others = yaml.serialize(inherited, allow_unicode=True).splitlines() if inherited.value else []
    return [*others, *_block_entry(options, in_list=True)]


def _insert(text: str, file: Path, options: Sequence[str]) -> str:
    key, plugins = _entry(text, "plugins")
    if key is None or plugins is None:
        block = ["plugins:", *(f"  {line}" for line in _new_plugins(_inherited(text, file), options))]
        return _with_lines(text, len(text), ["", *block] if text.strip() else block)
    if not isinstance(plugins, yaml.CollectionNode):
        emptied = text[: plugins.start_mark.index] + text[plugins.end_mark.index :]
        return _with_lines(emptied, key.end_mark.index, _new_plugins(None, options), "  ")
    in_list = isinstance(plugins, yaml.SequenceNode)
    if plugins.flow_style:
        at, comma = (_end(plugins.value[-1]), ", ") if plugins.value else (plugins.end_mark.index - 1, "")
        return text[:at] + comma + _flow_entry(options, in_list=in_list) + text[at:]
    first = plugins.value[0] if in_list else plugins.value[0][0]
    line = text[text.rfind("\n", 0, first.start_mark.index) + 1 : first.start_mark.index]
    indent = line.removesuffix(line.lstrip())
    return _with_lines(text, _end(plugins.value[-1]), _block_entry(options, in_list=in_list), indent)


def _with_lines(text: str, index: int, lines: Sequence[str], indent: str = "") -> str:
    """`text` with more lines after the one that reaches `index`."""
    newline = "\r\n" if "\r\n" in text else "\n"
    added = "".join(indent + line + newline for line in lines)
    if end := text.find("\n", max(index - 1, 0)) + 1:
        return text[:end] + added + text[end:]
    return text + newline + added if text else added


def _end(node: yaml.Node | tuple[yaml.Node, yaml.Node]) -> int:
    """Where a node's own text ends. A block's mark lies beyond, after the comments that follow it."""
    last = node[1] if isinstance(node, tuple) else node
    if isinstance(last, yaml.CollectionNode) and not last.flow_style:
        return _end(last.value[-1])
    return int(last.end_mark.index)
