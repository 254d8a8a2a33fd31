"""`retros themes`: have a reader sort the friction, or accept a suggestion."""

import codecs
import json
import os
import shlex
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

import click
import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from mkdocs_retros.hosts.cli.shared import Globs, WrongUse, put, read, sources
from mkdocs_retros.hosts.cli.writing import write_whole
from mkdocs_retros.hosts.terminal import echo
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.model.curation import THEMES_FILE
from mkdocs_retros.parse.curation import is_null

NEW_FILE = """\
# Which friction items are one problem. `retros themes` prints the items that are not sorted yet.
version: 1
"""
if TYPE_CHECKING:
    from mkdocs_retros.insight.themes.theme import Theme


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


@click.command()
@sources
@click.option("--limit", type=click.IntRange(min=1), default=60, show_default=True, help="The most items in the task.")
@click.option("--show", metavar="ID", help="Print one theme: its verdict, and its items and changes with their ids.")
@click.option("--accept", multiple=True, metavar="ID", help=f"Write this suggested theme into {THEMES_FILE}.")
def themes(root: Path, include: Globs, exclude: Globs, limit: int, show: str | None, accept: Sequence[str]) -> None:
    """Print a task, for a person or an agent: sort the next friction items into themes."""
    from mkdocs_retros.insight.analysis import Analysis
    from mkdocs_retros.insight.themes.task import sorting_task, theme_in_full

    if show and accept:
        raise WrongUse("give --show or --accept, not both")
    linked = read(root, include=include, exclude=exclude)
    for diagnostic in linked.curation.diagnostics:
        echo(diagnostic, err=True)
    found = Analysis(linked).themes
    if show:
        put(theme_in_full(_theme_with(show, found.ranked)))
        return
    if any(diagnostic.code in ("bad-themes", "not-collected") for diagnostic in linked.curation.diagnostics):
        raise WrongUse(f"{THEMES_FILE} cannot be used as it is; correct it first")
    if accept:
        _accept([_theme_with(id, found.ranked) for id in dict.fromkeys(accept)], linked)
    else:
        put(sorting_task(found, _shown(linked.settings.root / THEMES_FILE), _as_argument(root), limit))


def _theme_with(id: str, themes: Sequence["Theme"]) -> "Theme":
    by_id = {theme.id: theme for theme in themes}
    if id in by_id:
        return by_id[id]
    close = get_close_matches(id, by_id, n=1)
    advice = f"did you mean {close[0]}?" if close else "a theme's id is the end of its page's address"
    raise WrongUse(f"no theme has the id {id!r}; {advice}")


def _accept(themes: Sequence["Theme"], linked: LinkedCorpus) -> None:
    """Write all of them or none, keeping the file's mark of UTF-8 and its line ends."""
    file = linked.settings.root / THEMES_FILE
    data = file.read_bytes() if file.exists() else b""
    try:
        text = data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise WrongUse(f"{THEMES_FILE} is not UTF-8; save it as that first") from None
    for theme in themes:
        text = _with_suggestion(text, theme)
    if b"\r\n" in data:
        text = text.replace("\n", "\r\n")
    write_whole(file, text.encode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"))
    for theme in themes:
        echo(f"Added {theme.id}, with {len(theme.items):,} items, to {_shown(file)}.")
    echo("Reword its name there, give it a group, and remove any item that does not belong.")


def _with_suggestion(text: str, theme: "Theme") -> str:
    """The new text is read back, so that an unusual layout is refused and not damaged."""
    import yaml

    from mkdocs_retros.hosts.cli.themes import with_theme
    from mkdocs_retros.insight.themes.task import as_yaml

    if theme.pinned:
        where = THEMES_FILE if theme.origin == "curated" else "the `themes` option"
        raise WrongUse(f"{theme.id} is not a suggestion: it is already in {where}")
    entry = as_yaml(theme)
    try:
        edited = with_theme(text, entry)
        wanted = yaml.load(text, yaml.BaseLoader) or {}
        earlier = wanted["themes"] if isinstance(wanted.get("themes"), list) else []
        wanted["themes"] = earlier + yaml.load("\n".join(entry), yaml.BaseLoader)
        if wanted.items() <= yaml.load(edited, yaml.BaseLoader).items():
            return edited
    except yaml.YAMLError:
        pass
    raise WrongUse(f"{THEMES_FILE} has a layout that cannot be added to safely; add this by hand:\n" + "\n".join(entry))


def _shown(file: Path) -> str:
    """From the current folder, where it is inside that."""
    here = Path.cwd().resolve()
    return (file.relative_to(here) if file.is_relative_to(here) else file).as_posix()


def _as_argument(root: Path) -> str:
    return "" if root == Path() else f" {shlex.quote(os.fspath(root))}"
