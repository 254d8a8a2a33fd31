"""BMAD's `sprint-status.yaml`, which lies beside the retros of epics and keeps the status of their actions."""

import posixpath
import re
from collections.abc import Iterator

import yaml

from mkdocs_retros.collect.decode import as_text
from mkdocs_retros.collect.tree import MOST_BYTES
from mkdocs_retros.diagnostics import diagnose
from mkdocs_retros.model.entries import Answer, Place
from mkdocs_retros.parse.formats.retro.actions import OWN_FATES
from mkdocs_retros.parse.formats.spec_kitty.record import yaml_fields, yaml_list, yaml_text
from mkdocs_retros.parse.metadata.front_matter import TextLoader, check_bounds, explain
from mkdocs_retros.parse.reading import Reading
from mkdocs_retros.text.statuses import step_status

NAME, KEY = "sprint-status.yaml", "action_items"
# "epic-4-retro-2026-03-06.md"
EPIC_RETRO = re.compile(r"(?:^|/)epic-(?P<epic>[\w.-]{1,20}?)-retro[^/]*\.md$")


def tracked(reading: Reading) -> Iterator[Answer]:
    """The status of each action that the file lists for this retro's epic."""
    source, text = reading.source, as_text(dict(reading.source.beside).get(NAME, b""))
    path, named = posixpath.join(posixpath.dirname(source.path), NAME), EPIC_RETRO.search(source.path.lower())
    if not named or f"{KEY}:" not in text:
        return
    try:
        items = _items(text)
    except (yaml.YAMLError, ValueError) as error:
        line, cause = explain(error, 1)
        cause = f"is not valid YAML ({cause}), so no action has its status from it"
        reading.report.found.append(diagnose(path, line, "bad-meta", cause))
        return
    for line, item in items.items():
        if item.get("epic", "").lower() != named["epic"]:
            continue
        status = OWN_FATES.get(step_status(written := item.get("status", "")))
        if written and not status:
            cause = "this action's status is not a known one; write open, in-progress, done or dropped"
            reading.report.found.append(diagnose(path, line, "unknown-status", cause))
        action, owner, place = item.get("action", ""), item.get("owner"), Place(path, line)
        yield Answer(line=line, text=action, status=status, owner=owner, about=source.path, place=place)


def _items(text: str) -> dict[int, dict[str, str]]:
    """The plain values of each listed action, by its line."""
    check_bounds(text, 1, 2 * MOST_BYTES)
    listed = yaml_fields(yaml.compose(text, TextLoader))
    items = {item.start_mark.line + 1: yaml_fields(item) for item in yaml_list(listed, KEY)}
    return {line: {key: yaml_text(item, key) for key in item} for line, item in items.items()}
