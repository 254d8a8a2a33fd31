"""What `retros themes` prints: a task of bounded size for a person or an agent, and one theme in full."""

import json
from collections.abc import Iterator, Sequence
from importlib.resources import files

from mkdocs_retros.insight.ledger import FrictionRecord, Record
from mkdocs_retros.insight.themes.catalogue import Themes
from mkdocs_retros.insight.themes.theme import Theme, sequel_sentence, verdict_sentence
from mkdocs_retros.insight.wording import count, day, shorten
from mkdocs_retros.link.friction_ids import id_of
from mkdocs_retros.model.entries import Entry

LONGEST_ITEM, LONGEST_EXAMPLE, LONGEST_NAME = 420, 140, 130
MOST_THEMES, MOST_SHOWN = 150, 200


def unsorted_items(themes: Themes) -> list[FrictionRecord]:
    """Those that neither a reader nor a pattern has placed: suggestions by rank, then the rest from the latest."""
    undecided = set(themes.undecided)
    by_pattern = {item for theme in themes.ranked if theme.pinned for item in theme.items if item not in theme.placed}
    grouped = [item for theme in themes.ranked for item in theme.items]
    in_order = dict.fromkeys([*grouped, *reversed(themes.undecided)])
    return [item for item in in_order if item in undecided and item not in by_pattern]


def sorting_task(themes: Themes, file: str, root: str, limit: int) -> str:
    """The instructions, the themes so far, and at most `limit` items. `root` is as a command would be given it."""
    unsorted = unsorted_items(themes)
    if not unsorted:
        return "Every friction item is sorted. There is nothing to do.\n"
    batch = unsorted[:limit]
    instructions = files(__package__).joinpath("task.md").read_text("utf-8").format(file=file, root=root).rstrip()
    heading = f"## Items to sort ({len(batch):,} of {len(unsorted):,})"
    return "\n".join([instructions, "", *_themes_so_far(themes, batch), "", heading, *_batch(themes, batch)]) + "\n"


def theme_in_full(theme: Theme) -> str:
    """Its verdict, and its latest items and changes with the ids that the file names them by."""
    lines = [f"# {_one_line(theme.name, LONGEST_NAME)}", "", verdict_sentence(theme)]
    lines += ["", f"## Items ({len(theme.items):,})", ""]
    for item in theme.items[-MOST_SHOWN:]:
        lines.append(_entry(item.entry.id, item) + (" Suggested." if item in theme.placed else ""))
    if theme.fixes:
        lines += ["", f"## Changes ({len(theme.fixes):,})", ""]
        for fix in theme.fixes[-MOST_SHOWN:]:
            lines.append(f"{_entry(id_of(fix.entry.text), fix)} {sequel_sentence(theme, fix)}".rstrip())
    if theme.declined_fixes:
        lines += ["", "## Fixes that were proposed and declined", ""]
        lines += [
            f"- {_one_line(fix.entry.text, LONGEST_ITEM)} {_cited(fix)}" for fix in theme.declined_fixes[-MOST_SHOWN:]
        ]
    if theme.doubts:
        lines += ["", "## Similar items, which may be returns", ""]
        lines += [_entry(item.entry.id, item) for item in theme.doubts[-MOST_SHOWN:]]
    if theme.unsure_changes:
        lines += ["", "## Similar changes, which may be for it", ""]
        lines += [_entry(id_of(fix.entry.text), fix) for fix in theme.unsure_changes[-MOST_SHOWN:]]
    return "\n".join(lines) + "\n"


def as_yaml(theme: Theme) -> list[str]:
    """The lines of a theme's entry in `retro-themes.yml`, with the id that keeps its page's address."""
    ids = [_as_yaml_id(item.entry.id) for item in theme.items]
    rows = [", ".join(ids[start : start + 8]) for start in range(0, len(ids), 8)]
    items = "  items: [" + ",\n          ".join(rows) + "]"
    name, id = (json.dumps(text, ensure_ascii=False) for text in (_one_line(theme.name, LONGEST_NAME), theme.id))
    return [f"- name: {name}", f"  id: {id}", *items.split("\n")]


def _as_yaml_id(id: str) -> str:
    """In quotes where another program would take it for a number, as it would 00123456, 123e4567 and 0b101010."""
    return f'"{id}"' if id.replace("e", "", 1).removeprefix("0b").isdecimal() else id


def _themes_so_far(themes: Themes, batch: Sequence[FrictionRecord]) -> Iterator[str]:
    """When there are too many, those that this batch resembles are among the ones shown."""
    chosen = [theme for theme in themes.ranked if theme.pinned]
    resembled = {theme for item in batch for theme in themes.of_item.get(item, ())}
    shown = sorted(chosen, key=lambda theme: theme not in resembled)[:MOST_THEMES]
    yield from ("## Themes so far", "")
    if not chosen:
        yield "None yet."
    for theme in sorted(shown, key=lambda theme: (theme.group or "", theme.name)):
        facts = [f"group: {_one_line(theme.group, LONGEST_NAME)}"] if theme.group else []
        facts.append(count(len(theme.items) - len(theme.placed), "item"))
        if theme.origin == "pinned":
            facts.append(f"pinned in mkdocs.yml; to add to it, list it in the file with `id: {theme.id}`")
        example = f": {_one_line(theme.sentence, LONGEST_EXAMPLE)}" if theme.sentence else ""
        yield f"- **{_one_line(theme.name, LONGEST_NAME)}** ({'; '.join(facts)}){example}"
    if len(chosen) > len(shown):
        yield f"- The file has {len(chosen) - len(shown):,} more."


def _batch(themes: Themes, batch: Sequence[FrictionRecord]) -> Iterator[str]:
    last_heading = ""
    for item in batch:
        found = themes.of_item.get(item)
        heading = _heading(found[0]) if found else "Like no other"
        if heading != last_heading:
            yield from ("", f"### {heading}", "")
            last_heading = heading
        yield _entry(item.entry.id, item)


def _heading(theme: Theme) -> str:
    if theme.pinned:
        return f"Worded like the theme “{_one_line(theme.name, LONGEST_NAME)}”"
    return f"Suggestion `{theme.id}` ({'firm' if theme.firm else 'loose'}, {count(len(theme.items), 'item')})"


def _entry(id: str, record: Record[Entry]) -> str:
    return f"- `{id}` {_one_line(record.entry.text, LONGEST_ITEM)} {_cited(record)}"


def _cited(record: Record[Entry]) -> str:
    return f"({day(record.date)}, {_one_line(record.citation, LONGEST_ITEM)})"


def _one_line(text: str, most: int) -> str:
    """An author's words cannot start a heading or an instruction of their own."""
    return shorten(" ".join(text[: most * 2].split()), most)
