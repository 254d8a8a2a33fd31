"""A postmortem: a retro of an incident, with its timeline, its causes and how long it lasted."""

import re
from bisect import bisect_right
from dataclasses import replace
from typing import TypeVar

from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Entry, Stage
from mkdocs_retros.model.incident import Part
from mkdocs_retros.parse.format import Format
from mkdocs_retros.parse.formats.postmortem.causes import causes_of
from mkdocs_retros.parse.formats.postmortem.reader import account_of
from mkdocs_retros.parse.formats.postmortem.recogniser import TESTS
from mkdocs_retros.parse.formats.retro.reader import read_retro, with_findings
from mkdocs_retros.parse.reading import Reading
from mkdocs_retros.text.vocabulary import tables

AnEntry = TypeVar("AnEntry", bound=Entry)

_DOWN = "|".join(word.replace(" ", "[-_ ]") for word in tables()["incident_words"]["down"])
# "2026-03-02-api-outage.md", "2026-03-02-search-down.md", "rca/0012-disk.md"
PATH = re.compile(rf"(?<![a-z])(?:outages?|rcas?|after[-_ ]action|is[-_ ]down)(?![a-z])|[-_ ](?:{_DOWN})\.")
_HINTS = {name: tuple(words) for name, words in tables()["incident_hints"].items()}
_STEPS = tuple(map(tuple, tables()["incident_steps"].values()))
HINTS = ((_HINTS["timeline"], _HINTS["facts"]), (_HINTS["name"],), _STEPS)


def read(reading: Reading, document: Document) -> Document:
    """Add the incident and the usual entries. The document's date is the day on which the incident began."""
    account = account_of(reading)
    for line, doubt in account.doubts:
        reading.report.add(line, "contradictory-times", doubt)
    document = with_findings(reading, document, read_retro(reading, causes_of(reading)))
    document = replace(document, incident=account.incident)
    if account.incident.parts:
        document = _with_a_stage_each(document, account.incident.parts)
    if not (began := account.incident.started_at):
        return document
    if len(document.stages) == 1:
        document = replace(document, stages=(replace(document.stages[0], stated_at=began[:10]),))
    return replace(document, date=began[:10], date_source="stated")


def _with_a_stage_each(document: Document, parts: tuple[Part, ...]) -> Document:
    """So that what each incident taught is counted on its own day."""
    lines = [part.line for part in parts]

    def moved(entries: tuple[AnEntry, ...]) -> tuple[AnEntry, ...]:
        return tuple(replace(entry, stage=max(bisect_right(lines, entry.line) - 1, 0)) for entry in entries)

    return replace(
        document,
        stages=tuple(map(_stage, parts)),
        serial=True,
        wins=moved(document.wins),
        frictions=moved(document.frictions),
        changes=moved(document.changes),
        actions=moved(document.actions),
        lenses=moved(document.lenses),
        answers=moved(document.answers),
    )


def _stage(part: Part) -> Stage:
    began = part.incident.started_at
    return Stage(
        name=part.title,
        line=part.line,
        stated_at=began[:10] if began else None,
        reviewed=bool(part.incident.causes),
        anchor=part.anchor,
    )


FORMAT = Format("postmortem", Paths(TEXT_ENDINGS, pattern=PATH, hints=HINTS), tests=TESTS, read=read)
