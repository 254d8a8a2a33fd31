"""Each incident as a thing to count, whether it has a file to itself or shares one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mkdocs_retros.link.actions.promises import by_stage
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Action
from mkdocs_retros.model.incident import Cause, Incident
from mkdocs_retros.text.vocabulary import normal, tables

# what a title says before its subject: "Incident on 2026-03-02 - ", "PM-014: ", "Postmortem: ", "March 2, 2026 - "
TITLE_PREFIX = re.compile(
    r"(?i)(?:(?:post-?mortem|(?:post[- ])?incident(?: report| review)?)(?: on| for)?(?: ?[:—–-] ?| (?=\d)|$))?"
    r"(?:(?:\d{4}-\d\d-\d\d|[a-z]{3,9} [\d-]{1,5},? \d{4}|[a-z]{2,3}-?\d[\d-]{1,9}(?=:| [—–-] ))[ ,:—–-]{0,4})?"
)


@dataclass(frozen=True, eq=False)
class Occurrence:
    """One incident, with the actions that were promised after it."""

    document: Document
    incident: Incident
    title: str
    date: str | None
    actions: tuple[Action, ...]
    causes: tuple[Cause, ...]  # or, where it names none, what it says went wrong
    anchor: str = ""  # of its heading, in a file of several
    line: int = 1

    @property
    def subject(self) -> str:
        """The title without its date or number. Empty when that is all there is to it."""
        return TITLE_PREFIX.sub("", self.title, count=1)

    @property
    def order(self) -> tuple[str, str, str, int]:
        """Sorts the oldest first."""
        return self.date or "", self.incident.started_at or "", self.document.path, self.line


def occurrences(documents: Iterable[Document]) -> list[Occurrence]:
    """Every incident in these documents, oldest first."""
    return sorted((found for document in documents for found in _in_document(document)), key=lambda one: one.order)


def _in_document(document: Document) -> Iterator[Occurrence]:
    if not (incident := document.incident):
        return
    if not incident.parts:
        causes = incident.causes or tuple(Cause(line=item.line, text=item.text) for item in document.frictions)
        yield Occurrence(document, incident, document.title, document.date, document.actions, causes)
    # Actions below the last of several incidents answer them all, and so were promised after the last.
    actions = by_stage(document.actions)
    for stage, part in enumerate(incident.parts):
        began = part.incident.started_at
        yield Occurrence(
            document,
            part.incident,
            part.title,
            began[:10] if began else document.date,
            tuple(actions.get(stage, ())),
            part.incident.causes,
            part.anchor,
            part.line,
        )


def severity_key(written: str) -> str:
    """What the spellings of one severity have in common."""
    return "".join(char for char in written.casefold() if char.isalnum())


def ranked(severities: Iterable[str]) -> dict[str, str]:
    """The spelling of each severity by its key, from the gravest down."""
    spelling: dict[str, str] = {}
    for written in severities:
        spelling.setdefault(severity_key(written), written)
    return {key: spelling[key] for key in sorted(spelling, key=lambda key: (_rank(spelling[key]), key))}


def _rank(written: str) -> int:
    if digit := next((char for char in written if char.isdecimal()), None):
        return int(digit)
    levels = tables()["severity_levels"]
    return next((int(level) for level, words in levels.items() if set(words) & set(normal(written).split())), 10)
