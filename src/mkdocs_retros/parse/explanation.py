"""How one file was classified, and what each of its sections was taken for."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse.document import classify, parsed, start_reading
from mkdocs_retros.parse.format import Recognition
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.reading import Reading
from mkdocs_retros.parse.result import ReadingOptions


@dataclass(frozen=True)
class ExplainedSection:
    """A heading, and what was counted directly under it."""

    line: int
    depth: int
    title: str
    counts: Counter[str]  # by the name of one, such as "win"
    taken_for: str | None  # in the retro reader's words, where that read the file


@dataclass(frozen=True)
class Explanation:
    """All that was decided about a file that discovery passed on."""

    verdict: Recognition
    translated_by: tuple[str, ...] = ()
    sections: tuple[ExplainedSection, ...] = ()


def explain(source: Source, rules: ReadingOptions) -> Explanation:
    """Read the file again, and keep the reasons. Raises `Refused` as reading does."""
    reading = start_reading(source, rules)
    _, verdict = classify(reading)
    document = parsed(reading).document
    return Explanation(verdict, reading.translated_by, tuple(_sections(reading, document)) if document else ())


def _sections(reading: Reading, document: Document) -> Iterator[ExplainedSection]:
    sections = sorted(reading.outline.sections, key=lambda section: section.line)
    lines = [section.line for section in sections]
    counts: dict[Section, Counter[str]] = {section: Counter() for section in sections}
    for name, line in _counted(document):
        counts[sections[max(bisect_right(lines, line) - 1, 0)]][name] += 1
    for section in sections:
        if section.heading or counts[section]:
            depth = max(len(list(section.ancestors())) - 1, 0)
            taken_for = "the title" if section is reading.heading else reading.taken_for.get(section)
            yield ExplainedSection(section.line, depth, section.title or "(no heading)", counts[section], taken_for)


def _counted(document: Document) -> Iterator[tuple[str, int]]:
    parts: dict[str, Sequence[Any]] = {
        "win": document.wins,
        "friction item": document.frictions,
        "change": document.changes,
        "action": document.actions,
        "lens": document.lenses,
        "earlier action": document.answers,
        "step": document.steps,
        "event": document.incident.events if document.incident else (),
    }
    return ((name, part.line) for name, found in parts.items() for part in found)
