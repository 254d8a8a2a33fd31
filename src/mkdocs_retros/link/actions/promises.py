"""Actions as promises that can be found again by their wording."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeVar

from mkdocs_retros.link.order import Order, Position, folder_of
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Action, Entry, Place
from mkdocs_retros.text.index import Index
from mkdocs_retros.text.terms import language_of, terms

E = TypeVar("E", bound=Entry)

LONGEST_HEAD, LONGEST_TEXT = 240, 600
# A search looks at the latest promises with each of its rarest terms, so its cost does not grow with the corpus.
MOST_TERMS_SOUGHT, MOST_FOR_A_TERM = 8, 12
# where the name of an action ends and its explanation begins: "Pin Flux: it broke twice"
EXPLANATION = re.compile(r"[:;] | [—–→-] |(?<=\w{3})\. |。")
# a remark, which is no part of the name: "(carried forward)"
REMARK = re.compile(r"\s\([^()]{0,200}\)")
# the "12" of "Epic 12" and the "3.2" of "Story 3.2"; not that of "S3" or "2nd"
NUMBER = re.compile(r"(?<![\w.])\d{1,9}(?:\.\d{1,4})?(?!\w)")
FEWEST_WORDS_IN_A_HEAD = 3


@dataclass(frozen=True)
class Wording:
    """The terms of a text, and its numbers, by which "the notes of sprint 4" are not "the notes of sprint 5"."""

    terms: frozenset[str]
    numbers: frozenset[str]

    def contradicts(self, other: "Wording") -> bool:
        """Whether both have numbers, and share none."""
        return bool(self.numbers and other.numbers) and self.numbers.isdisjoint(other.numbers)


@dataclass(frozen=True, eq=False)
class Promise:
    """An action, where and when it was written."""

    document: Document
    action: Action
    position: Position
    index: int  # among the actions of its stage
    head: Wording  # what it is called
    whole: Wording

    @cached_property
    def place(self) -> Place:
        """Its file and line."""
        return Place(self.document.path, self.action.line)

    @cached_property
    def folder(self) -> str:
        """What it shares with the other retros of its team."""
        return folder_of(self.document.path)


class Promises:
    """Every action of some retros, oldest first. Only those that `remember` was given can be found."""

    def __init__(self, retros: Sequence[Document], order: Order) -> None:
        self._language = language_of(action.text for retro in retros for action in retro.actions)
        every = (promise for retro in retros for promise in self._of(retro, order))
        self.all = sorted(every, key=lambda promise: (promise.position, promise.index))
        self._index = Index(promise.whole.terms for promise in self.all)
        self._weight = lru_cache(maxsize=4096)(self._index.weight)
        # Promises are found by their places in `all`, which sort far faster than positions do.
        self._places = {promise: place for place, promise in enumerate(self.all)}
        self._by_term: defaultdict[str, list[int]] = defaultdict(list)

    def wording(self, text: str) -> Wording:
        """A text made ready to compare with the promises."""
        text = text[:LONGEST_TEXT]
        return Wording(frozenset(terms(text, self._language)), frozenset(NUMBER.findall(text)))

    def remember(self, promises: Iterable[Promise]) -> None:
        """Let these be found from now on."""
        for promise in promises:
            for term in promise.whole.terms:
                self._by_term[term].append(self._places[promise])

    def like(self, wording: Wording) -> list[Promise]:
        """The remembered promises that share a telling term with a text, oldest first."""
        known = sorted((len(self._by_term[term]), term) for term in wording.terms if term in self._by_term)
        found = {place for _, term in known[:MOST_TERMS_SOUGHT] for place in self._by_term[term][-MOST_FOR_A_TERM:]}
        return [self.all[place] for place in sorted(found)]

    def share(self, part: Wording, of: Wording) -> float:
        """How much of `part` stands in the other text, from 0 to 1. Rare terms count for more."""
        return self._weight(part.terms & of.terms) / (self._weight(part.terms) or 1)

    def likeness(self, one: Wording, other: Wording) -> float:
        """How much two texts have in common, from 0 to 1."""
        return 2 * self._weight(one.terms & other.terms) / (self._weight(one.terms) + self._weight(other.terms) or 1)

    def _of(self, retro: Document, order: Order) -> Iterable[Promise]:
        for stage, actions in by_stage(retro.actions).items():
            position = order.of(retro, stage)
            for index, action in enumerate(actions):
                head = self.wording(head_of(action.title or action.text))
                yield Promise(retro, action, position, index, head, self.wording(action.text))


def head_of(text: str, fewest_words: int = FEWEST_WORDS_IN_A_HEAD) -> str:
    """The name of an action: its text up to the first break that has a few words before it."""
    text = REMARK.sub("", text[:LONGEST_TEXT])[:LONGEST_HEAD]
    ends = (found.start() for found in EXPLANATION.finditer(text))
    return next((text[:end] for end in ends if len(text[:end].split()) >= fewest_words), text)


def by_stage(entries: Iterable[E]) -> dict[int, list[E]]:
    """Entries by the index of their stage."""
    grouped = defaultdict(list)
    for entry in entries:
        grouped[entry.stage].append(entry)
    return grouped
