"""Reading one file with no disk and no exception net, for the parser's tests and the fuzzer."""

import dataclasses
import json
import re

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.paths import clues_of
from mkdocs_retros.parse.document import read
from mkdocs_retros.parse.result import ReadingOptions

RETRO, PLAN, ROADMAP = "docs/retros/sync.md", "docs/plans/sync.md", "ROADMAP.md"
PATHS = (RETRO, PLAN, ROADMAP, "docs/retros/sync.txt", "docs/roadmaps/sync.txt", "specs/sync/retrospective.yaml")
# "\n", "\r\n" or "\r"
LINE_END = re.compile(rb"\r\n?|\n")
SHOWN = {
    "stage": ("name", "stated_at", "remark"),
    "win": ("text",),
    "friction": ("text", "labels", "side", "caught_by", "impact"),
    "change": ("text", "targets", "made"),
    "action": ("text", "owner", "done"),
    "step": ("title", "id", "issues", "depends_on", "better_after", "status"),
    "update": ("text", "author", "date"),
}


def parsed(text, path=RETRO, **rules):
    data = text if isinstance(text, bytes) else text.encode()
    return read(Source(path, data, clues_of(path, "shop", False)), ReadingOptions(**rules))


def document(text, path=RETRO, **rules):
    result = parsed(text, path, **rules)
    assert result.document, result.diagnostics
    return result.document


def codes(text, path=RETRO):
    return [(found.code, found.line) for found in parsed(text, path).diagnostics]


def values(tree, name):
    """Every value of the fields with this name, at any depth of what `dataclasses.asdict` gave."""
    if isinstance(tree, dict):
        for key, value in tree.items():
            yield from [value] if key == name else values(value, name)
    elif isinstance(tree, list | tuple):
        for item in tree:
            yield from values(item, name)


def assert_sound(data, path):
    """Reading does not raise, every line lies in the file, and all text can be written as UTF-8."""
    tree = dataclasses.asdict(parsed(data, path))
    last = len(LINE_END.findall(data)) + 1
    assert all(1 <= line <= last for line in values(tree, "line")), sorted(values(tree, "line"))
    json.dumps(tree, ensure_ascii=False, default=list).encode()


def facts(text, path=RETRO):
    """What was read, one line for each thing."""
    result = parsed(text, path)
    lines = [f"{found.line}: {found.severity} {found.code}" for found in result.diagnostics]
    if not (read := result.document):
        return ["no document", *lines]
    for kind, (main, *more) in SHOWN.items():
        lines += [
            f"{part.line}: {kind} {getattr(part, main)}{_stated(part, more)}" for part in getattr(read, f"{kind}s")
        ]
    lines += [f"{part.line}: lens {part.text}{_stated(part, ['names', 'notable'])}" for part in read.lenses]
    return [f"{read.kind} {read.title}{_stated(read, ['issues', 'date'])}", *lines]


def _stated(part, names):
    given = {name: value for name in names if (value := getattr(part, name)) not in (None, ())}
    return "".join(
        f" | {name}={','.join(value) if isinstance(value, tuple) else value}" for name, value in given.items()
    )
