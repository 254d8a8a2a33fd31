"""Adding the plugin to a `mkdocs.yml` by inserting text, so that its comments, tags and layout stay as they are."""

from pathlib import Path

import yaml

from mkdocs_retros.collect.project import config_text, parse_config, plugin_options
from mkdocs_retros.settings import SettingsError


def with_plugin(text: str, file: Path) -> str:
    before = parse_config(text, file)
    if plugin_options(before) is not None:
        return text
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    edited = mark + _insert(text.removeprefix(mark), file)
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


def _new_plugins(inherited: yaml.Node | None) -> list[str]:
    if isinstance(inherited, yaml.MappingNode):
        return ["retros: {}"]
    # Naming any plugin turns off the default one, search. An inherited list is replaced whole, so it is repeated.
    if not isinstance(inherited, yaml.SequenceNode):
        return ["- search", "- retros"]
    inherited.flow_style = False
    return [*(yaml.serialize(inherited, allow_unicode=True).splitlines() if inherited.value else []), "- retros"]


def _insert(text: str, file: Path) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    key, plugins = _entry(text, "plugins")

    def lines(*added: str) -> str:
        return "".join(line + newline for line in added)

    def after_line_of(index: int, added: str) -> str:
        end = text.find("\n", max(index - 1, 0)) + 1
        return text[:end] + added + text[end:] if end else text + newline * bool(text) + added

    if key is None or plugins is None:
        block = _new_plugins(_inherited(text, file))
        return after_line_of(len(text), lines(*[""] * bool(text.strip()), "plugins:", *(f"  {line}" for line in block)))
    if not isinstance(plugins, yaml.CollectionNode):
        text = text[: plugins.start_mark.index] + text[plugins.end_mark.index :]
        return after_line_of(key.end_mark.index, lines("  - search", "  - retros"))
    entry = "retros" if isinstance(plugins, yaml.SequenceNode) else "retros: {}"
    if plugins.flow_style:
        at = _end(plugins.value[-1]) if plugins.value else plugins.end_mark.index - 1
        return text[:at] + (", " if plugins.value else "") + entry + text[at:]
    first = plugins.value[0][0] if isinstance(plugins, yaml.MappingNode) else plugins.value[0]
    line = text[text.rfind("\n", 0, first.start_mark.index) + 1 : first.start_mark.index]
    indent = line[: len(line) - len(line.lstrip())]
    return after_line_of(_end(plugins.value[-1]), lines(indent + ("- " if entry == "retros" else "") + entry))


def _end(node: yaml.Node | tuple[yaml.Node, yaml.Node]) -> int:
    """Where a node's own text ends. A block's mark lies beyond, after the comments that follow it."""
    last = node[1] if isinstance(node, tuple) else node
    if isinstance(last, yaml.CollectionNode) and not last.flow_style:
        return _end(last.value[-1])
    return int(last.end_mark.index)
