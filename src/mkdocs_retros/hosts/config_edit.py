"""Adding the plugin to a `mkdocs.yml` by inserting text, so that its comments, tags and layout stay as they are."""

from pathlib import Path

import yaml

from mkdocs_retros.collect.project import parse_config, plugin_options
from mkdocs_retros.settings import SettingsError


def with_plugin(text: str, file: Path) -> str:
    before = parse_config(text, file)
    if plugin_options(before) is not None:
        return text
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    edited = mark + _insert(text.removeprefix(mark), before.get("plugins"))
    try:
        after = parse_config(edited, file)
    except SettingsError:
        after = {}
    if plugin_options(after) is None or after | {"plugins": None} != before | {"plugins": None}:
        raise SettingsError(
            f"{file}: could not add the plugin safely; add `retros` under `plugins` by hand, then run this again"
        )
    return edited


def _insert(text: str, inherited: object) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    root = yaml.compose(text, yaml.SafeLoader)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    key, plugins = next(((key, value) for key, value in pairs if key.value == "plugins"), (None, None))

    def lines(*added: str) -> str:
        return "".join(line + newline for line in added)

    def after_line_of(index: int, added: str) -> str:
        end = text.find("\n", max(index - 1, 0)) + 1
        return text[:end] + added + text[end:] if end else text + newline * bool(text) + added

    if key is None or plugins is None:
        # Naming any plugin turns off the default one, search. An inherited list is replaced whole, so it is repeated.
        added = (
            {"retros": {}}
            if isinstance(inherited, dict)
            else [*(inherited if isinstance(inherited, list) else ["search"]), "retros"]
        )
        block = yaml.safe_dump(added, sort_keys=False, allow_unicode=True).splitlines()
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
