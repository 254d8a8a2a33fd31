"""Ids for friction items and actions, by which a reader's decisions outlive a rename and edits elsewhere.

An id such as `3f9a1c2e-07b5d1` is a hash of the entry's words, then of its retro's day and of its retro's title.
"""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import Any, Literal

from mkdocs_retros.model.dataclass_tools import replace
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Statement
from mkdocs_retros.settings import NOT_WORD

Part = Literal["frictions", "actions"]
ID_LENGTH, MARK_LENGTH = 8, 3
# where an entry's text may be cut: the ") ", "— " and ". " of "other (minor) — It broke. Twice."
CUT = re.compile(r"[.!?:;)\]·—–-]\s|[。：）]")
# How many cuts a label may span, and how far an entry may run. More would make a match by chance likelier.
MOST_STARTS, MOST_PARTS, MOST_PARAGRAPHS = 4, 60, 12


def with_ids(documents: Sequence[Document]) -> list[Document]:
    """The same documents, each item and action with an id that no other of its kind has. Times must be known."""
    identified = {document.path: document for document in documents}
    for part in ("frictions", "actions"):
        seen: Counter[tuple[str, str]] = Counter()
        for document in sorted(documents, key=lambda document: (document.date or "undated", document.path)):
            entries = []
            for entry in getattr(document, part):
                words, retro = key = id_of(entry.text), "".join(_marks(document, entry.stage))
                entries.append(replace(entry, id=f"{_numbered(words, seen[key])}-{retro}"))
                seen[key] += 1
            if entries:
                changed: dict[str, Any] = {part: tuple(entries)}
                identified[document.path] = replace(identified[document.path], **changed)
    return list(identified.values())


@lru_cache(maxsize=20_000)
def id_of(text: str) -> str:
    """A hash of some words, whatever their case, spacing and punctuation."""
    return _hashed(_letters(text))


def present_ids(listed: Collection[str], documents: Collection[Document], part: Part) -> dict[str, str]:
    """For each listed id that still names an entry, the id which that entry has now.

    An id may be only the hash of the words. Then, of entries with the same words, it names the oldest.
    """
    entries = [(document, entry) for document in documents for entry in getattr(document, part)]
    present = {entry.id for _, entry in entries}
    found = {id: id for id in listed if id in present}
    hashes_of: Callable[[Statement, Document], Iterable[str]]
    for hashes_of in (lambda entry, _: [id_of(entry.text)], ids_of_cuts):
        if len(found) == len(set(listed)):
            break
        by_words, titles = defaultdict(list), _titles(documents)
        seen: Counter[str] = Counter()
        for document, entry in sorted(entries, key=_age):
            for words in hashes_of(entry, document):
                for key in {words, _numbered(words, seen[words])}:
                    by_words[key].append((document, entry))
                seen[words] += 1
        for id in sorted(set(listed) - found.keys()):
            words, _, retro = id.partition("-")
            fitting = [pair[1].id for pair in by_words[words] if not retro or _is_same_retro(retro, *pair, titles)]
            if not fitting and len(by_words[words]) == 1 and _is_of_its_file(retro, by_words[words][0][0]):
                fitting = [by_words[words][0][1].id]
            # An entry that is listed under its own id is not the one that went missing.
            if fitting := [other for other in fitting if not (retro and found.get(other) == other)]:
                found[id] = fitting[0]
    return found


def ids_of_cuts(entry: Statement, document: Document) -> set[str]:
    """The hashes that an entry would have if its text began after a label, or ended some sentences sooner or later."""
    following = [paragraph.text for paragraph in document.paragraphs if paragraph.line >= entry.line]
    return {*_ids_of_runs([entry.text]), *_ids_of_runs(following[:MOST_PARAGRAPHS] or [""])}


def _ids_of_runs(paragraphs: Sequence[str]) -> Iterator[str]:
    """A run begins in the first paragraph, since a later one may be another entry."""
    first, *later = ([_letters(part) for part in CUT.split(paragraph)] for paragraph in paragraphs)
    parts = list(chain(first, *later))[:MOST_PARTS]
    for start in range(min(len(first), MOST_STARTS)):
        yield from map(_hashed, accumulate(parts[start:]))


def _marks(document: Document, stage: int) -> tuple[str, str]:
    """Hashes of a retro's day and title. An entry's own stage gives the day, which a later stage then leaves alone."""
    own = document.stages[stage] if stage < len(document.stages) else None
    title = own.name if own and document.serial else document.title
    return id_of(_time(document, stage)[:10])[:MARK_LENGTH], id_of(title)[:MARK_LENGTH]


def _titles(documents: Iterable[Document]) -> Counter[str]:
    """How many retros have each title's hash."""
    retros = (document for document in documents if document.kind == "retro")
    return Counter(_marks(one, stage)[1] for one in retros for stage in range(len(one.stages) if one.serial else 1))


def _is_same_retro(listed: str, document: Document, entry: Statement, titles: Counter[str]) -> bool:
    """A retro keeps its day when it is retitled, and its title when it is redated. A common title tells nothing."""
    day, title = _marks(document, entry.stage)
    stated = document.stages[entry.stage].stated_at if document.stages else None  # git may have overruled it
    days = (day, id_of(stated[:10])[:MARK_LENGTH]) if stated else (day,)
    return listed.startswith(days) or (listed.endswith(title) and titles[title] == 1)


def _is_of_its_file(listed: str, document: Document) -> bool:
    """A log may have been read as one retro, or have been divided at other headings."""
    marks = ("".join(_marks(document, stage)) for stage in range(len(document.stages)))
    return document.serial and (listed.endswith(id_of(document.title)[:MARK_LENGTH]) or listed in marks)


def _letters(text: str) -> str:
    return NOT_WORD.sub("", unicodedata.normalize("NFKC", text).casefold())


def _hashed(letters: str) -> str:
    return hashlib.sha256(letters.encode()).hexdigest()[:ID_LENGTH]


def _numbered(id: str, earlier: int) -> str:
    """The hash of an entry whose words so many `earlier` entries have too."""
    return id_of(f"{id} {earlier}") if earlier else id


def _time(document: Document, stage: int) -> str:
    return (document.stages[stage].at if stage < len(document.stages) else None) or document.date or "undated"


def _age(pair: tuple[Document, Statement]) -> tuple[str, str, str]:
    document, entry = pair
    return _time(document, entry.stage), document.title, document.path
