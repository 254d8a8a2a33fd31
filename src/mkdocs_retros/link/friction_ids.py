"""An id for each friction item, made from its words, so that it survives a rename and edits elsewhere."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import accumulate, chain

from mkdocs_retros.model.dataclass_tools import replace
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Entry, Friction

ID_LENGTH = 8
# the spaces and marks of "a  *stale*, lockfile", which a formatter may change
NOT_LETTERS = re.compile(r"[\W_]+")
# where an entry's text may be cut: the ") ", "— " and ". " of "other (minor) — It broke. Twice."
CUT = re.compile(r"[.!?:;)\]·—–-]\s|[。：）]")
# How many cuts a label may span, and how far an entry may run. More would make a match by chance likelier.
MOST_STARTS, MOST_PARTS, MOST_PARAGRAPHS = 4, 60, 12


def with_friction_ids(documents: Sequence[Document]) -> list[Document]:
    """The same documents in the same order, each item with an id that no other has. Call it once times are known."""
    ages = sorted(
        (_age(document, item), number, index)
        for number, document in enumerate(documents)
        for index, item in enumerate(document.frictions)
    )
    # Of items with the same words the oldest is served first, so a new retro takes no id from an old one.
    seen: Counter[str] = Counter()
    ids = {}
    for _, number, index in ages:
        first = id_of(documents[number].frictions[index].text)
        ids[number, index] = _numbered(first, seen[first])
        seen[first] += 1
    identified = list(documents)
    for number, document in enumerate(documents):
        if document.frictions:
            items = tuple(replace(item, id=ids[number, index]) for index, item in enumerate(document.frictions))
            identified[number] = replace(document, frictions=items)
    return identified


def id_of(text: str) -> str:
    """The id of any entry with these words."""
    return _hashed(_letters(text))


def items_cut_differently(ids: Set[str], documents: Sequence[Document]) -> dict[str, str]:
    """For each of `ids` that was made from a longer or shorter cut of an item's text, the item's present id."""
    found: dict[str, str] = {}
    seen: Counter[str] = Counter()
    items = ((document, item) for document in documents for item in document.frictions)
    for document, item in sorted(items, key=lambda pair: _age(*pair)) if ids else ():
        for first in ids_of_cuts(item, document):
            if (id := _numbered(first, seen[first])) in ids:
                found.setdefault(id, item.id)
            seen[first] += 1
    return found


def ids_of_cuts(entry: Entry, document: Document) -> set[str]:
    """The ids that an entry would have if its text began after a label, or ended some sentences sooner or later."""
    following = [paragraph.text for paragraph in document.paragraphs if paragraph.line >= entry.line]
    return {*_ids_of_runs([entry.text]), *_ids_of_runs(following[:MOST_PARAGRAPHS] or [""])}


def _ids_of_runs(paragraphs: Sequence[str]) -> Iterator[str]:
    """A run begins in the first paragraph, since a later one may be another entry."""
    first, *later = ([_letters(part) for part in CUT.split(paragraph)] for paragraph in paragraphs)
    parts = list(chain(first, *later))[:MOST_PARTS]
    for start in range(min(len(first), MOST_STARTS)):
        yield from map(_hashed, accumulate(parts[start:]))


def _letters(text: str) -> str:
    return NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text).casefold())


def _hashed(letters: str) -> str:
    return hashlib.sha256(letters.encode()).hexdigest()[:ID_LENGTH]


def _numbered(id: str, earlier: int) -> str:
    """The id of an item whose words so many `earlier` items have too."""
    return id_of(f"{id} {earlier}") if earlier else id


def _age(document: Document, item: Friction) -> tuple[str, str, str]:
    """Its stage's time stays when a later stage is added, and the title stays when the file is renamed."""
    written = document.stages[item.stage].at if item.stage < len(document.stages) else None
    return written or document.date or "undated", document.title, document.path
