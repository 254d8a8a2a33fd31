"""The run of documents that a new one continues."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from mkdocs_retros.link.corpus import LinkedCorpus, natural
from mkdocs_retros.model.document import Document

# "retro", "Retrospective", "postmortem": a word that says what a file is, and not which one
KIND_WORD = re.compile(
    r"(?i)retros?|r[eé]trospe[ck]tiv(?:e|es|en|a|as)|post|mortems?|postmortems?|incidents?|report|review|readme|index"
    r"|振り返り|ふりかえり|회고|复盘|回顾"
)
# "postmortems/", "incident-reports/", "2026-03-02-outage.md"
INCIDENT_PATH = re.compile(r"(?i)post[-_ ]?mortem|incident|outage")
# the "sprint" and the "4" of "sprint-4"
WORD, DIGITS = re.compile(r"[^\W\d_]+"), re.compile(r"\d+")


def is_incident(document: Document) -> bool:
    """Whether a retro is a postmortem."""
    return document.incident is not None or bool(INCIDENT_PATH.search(posixpath.dirname(document.path)))


def is_generic(name: str) -> bool:
    """Whether a file's name, such as "RETRO.md", leaves it to its folder to tell it from the others."""
    stem = posixpath.splitext(name)[0]
    return not DIGITS.search(stem) and all(map(KIND_WORD.fullmatch, WORD.findall(stem)))


def retros_of(linked: LinkedCorpus, *, incidents: bool) -> list[Document]:
    """The postmortems, or the other retros. Those of the folder that the user is in, if it has any."""
    retros = [
        document
        for document in linked.corpus.documents
        if document.kind == "retro" and not document.mission and is_incident(document) == incidents
    ]
    root, here = linked.settings.root, Path.cwd().resolve()
    for folder in (here, *here.parents):
        if root not in folder.parents:
            break
        if nearby := [retro for retro in retros if (root / retro.path).is_relative_to(folder)]:
            return nearby
    return retros


def usual_series(documents: Sequence[Document]) -> list[Document]:
    """The documents of the place that the team uses now, oldest first. Dated or numbered folders are one place."""
    places: dict[str, list[Document]] = defaultdict(list)
    for document in documents:
        places[_place(document.path)].append(document)
    if not places:
        return []
    # An archive may be the larger folder, so only the latest documents vote.
    dated = sorted((document for document in documents if document.date), key=lambda document: document.date or "")
    voters = dated[-5:] if len(dated) * 2 > len(documents) else documents
    votes = Counter(_place(document.path) for document in voters)
    return _in_order(places[max(votes, key=lambda place: (votes[place], len(places[place])))])


def _place(path: str) -> str:
    folder, name = posixpath.split(path)
    if is_generic(name) and DIGITS.search(posixpath.basename(folder)):
        folder = posixpath.join(posixpath.dirname(folder), "*")
    return DIGITS.sub("#", folder)


def _in_order(series: list[Document]) -> list[Document]:
    by_name = sorted(series, key=lambda document: natural(document.path))
    dated = [document for document in by_name if document.date]
    if len(dated) * 2 <= len(series):
        return by_name
    return sorted(by_name, key=lambda document: document.date or "")
