"""An id for each friction item, made from its words, so that it survives a rename and edits elsewhere."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from mkdocs_retros.model.copies import replace
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Friction

ID_LENGTH = 8
# the spaces and marks of "a  *stale*, lockfile", which a formatter may change
NOT_LETTERS = re.compile(r"[\W_]+")


def with_friction_ids(documents: Sequence[Document]) -> list[Document]:
    """The same documents in the same order, each item with an id that no other has. Call it once times are known."""
    ages = sorted(
        (_age(document, item), number, index)
        for number, document in enumerate(documents)
        for index, item in enumerate(document.frictions)
    )
    # Of items with the same words the oldest is served first, so a new retro takes no id from an old one.
    maker = _IdMaker()
    ids = {(number, index): maker.id_for(documents[number].frictions[index].text) for _, number, index in ages}
    identified = list(documents)
    for number, document in enumerate(documents):
        if document.frictions:
            items = tuple(replace(item, id=ids[number, index]) for index, item in enumerate(document.frictions))
            identified[number] = replace(document, frictions=items)
    return identified


def id_of(text: str) -> str:
    """The id of any entry with these words."""
    letters = NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text).casefold())
    return hashlib.sha256(letters.encode()).hexdigest()[:ID_LENGTH]


def _age(document: Document, item: Friction) -> tuple[str, str, str]:
    """Its stage's time stays when a later stage is added, and the title stays when the file is renamed."""
    written = document.stages[item.stage].at if item.stage < len(document.stages) else None
    return written or document.date or "undated", document.title, document.path


class _IdMaker:
    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._tries: Counter[str] = Counter()

    def id_for(self, text: str) -> str:
        id = first = id_of(text)
        while id in self._taken:
            self._tries[first] += 1
            id = id_of(f"{first} {self._tries[first]}")
        self._taken.add(id)
        return id
