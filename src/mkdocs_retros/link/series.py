"""A series is the retros of one folder. What they share says how to read each, and is not content."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.diagnostics import diagnose
from mkdocs_retros.parse.result import Parsed, Series
from mkdocs_retros.text.strings import has_digit


def series_of(path: str) -> str:
    """The name of a file's series. `reports/week3/retro.md` and `reports/week4/retro.md` are in one."""
    return "/".join("*" if has_digit(folder) else folder for folder in posixpath.dirname(path).split("/"))


def copies(sources: Sequence[Source], results: Mapping[str, Parsed]) -> dict[str, Parsed]:
    """A note in place of each document that has the name and the bytes of one nearer the root."""
    originals: dict[tuple[str, bytes], str] = {}
    notes = {}
    for source in sorted(sources, key=lambda source: (source.path.count("/"), source.path)):
        if results[source.path].document:
            original = originals.setdefault((posixpath.basename(source.path), source.data), source.path)
            if original != source.path:
                note = diagnose(source.path, 1, "not-collected", f"left out: it is a copy of {original}")
                notes[source.path] = Parsed(diagnostics=(note,))
    return notes


def to_read_again(results: Mapping[str, Parsed]) -> dict[Series, set[str]]:
    """What a series says that changes how some of its files read, and those files."""
    again: defaultdict[Series, set[str]] = defaultdict(set)
    members: defaultdict[str, dict[str, Parsed]] = defaultdict(dict)
    for path, parsed in results.items():
        if parsed.clues:
            members[series_of(path)][path] = parsed
    for files in members.values():
        template, day_first = _template(files), _day_first(files)
        for path, parsed in files.items():
            if document := parsed.document:
                is_ambiguous = any(stage.possible_days for stage in document.stages)
                series = Series(_prompts_in(parsed, template), day_first if is_ambiguous else None)
                if series != Series():
                    again[series].add(path)
    return again


def _template(files: Mapping[str, Parsed]) -> set[str]:
    """The lines of a template beside the retros, and the prompts that stand in most of them."""
    clues = [parsed.clues for parsed in files.values() if parsed.clues]
    retros = [each for each in clues if not each.is_template]
    counts = Counter(prompt for each in retros for prompt in each.prompts)
    shared = {prompt for prompt, count in counts.items() if count > max(1, len(retros) // 2)}
    return shared.union(*(each.prompts for each in clues if each.is_template))


def _prompts_in(parsed: Parsed, template: set[str]) -> tuple[str, ...]:
    """Those that were read as an entry, or as the start of one."""
    document = parsed.document
    if not (document and template):
        return ()
    causes = document.incident.causes if document.incident else ()
    texts = [entry.text for entry in (*document.wins, *document.frictions, *document.actions, *document.changes)]
    texts += [cause.text for cause in causes]
    return tuple(sorted(prompt for prompt in template if any(text.startswith(prompt) for text in texts)))


def _day_first(files: Mapping[str, Parsed]) -> bool | None:
    shown = {parsed.clues.day_first for parsed in files.values() if parsed.clues} - {None}
    return shown.pop() if len(shown) == 1 else None
