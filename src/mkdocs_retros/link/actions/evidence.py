"""What other entries say became of a promise. Wording is trusted only where it leaves little doubt."""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from mkdocs_retros.link.actions.promises import LONGEST_TEXT, REMARK, Promise, Promises, Wording, head_of
from mkdocs_retros.link.order import Position, folder_of
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Answer, Basis, Change, Fate, Place
from mkdocs_retros.text.mentions import PATH
from mkdocs_retros.text.sentences import first_sentence
from mkdocs_retros.text.vocabulary import tables

# How much of a quotation must stand in an action: of the retro just before, and of any other.
IN_THE_LAST_RETRO, IN_ANY_RETRO = 0.5, 0.75
# How much of an action's first sentence must stand in a change: of its own retro, and of a later one.
IN_OWN_CHANGE, IN_LATER_CHANGE = 0.5, 0.75
# How alike two names must be to be one promise, or else how much of one must stand in the other.
SAME_PROMISE, PART_OF_A_PROMISE = 0.66, 0.9
# How alike they must be when the same retro has just found the earlier one unfinished, and when that was settled.
SAME_AS_UNFINISHED, SAME_AS_SETTLED = 0.4, 0.8
FEWEST_TERMS_IN_A_CHANGE, FEWEST_TERMS_IN_A_PART, FEWEST_WORDS_ASKED = 4, 3, 6
MOST_RENEWED = 40


@dataclass(frozen=True)
class StatusReport:
    """The status that one retro, change or issue gives an action, and when."""

    status: Fate
    basis: Basis
    position: Position
    place: Place
    issue: str | None = None

    @property
    def day(self) -> str | None:
        """None where it is not known. A saved list of issues does not say when one was still open."""
        is_known = self.position.dated and self.position.day[4:] and (self.basis, self.status) != ("tracker", "open")
        return self.position.day if is_known else None


def answered(
    promises: Promises,
    answers: Sequence[Answer],
    retro: Document,
    last: Position | None,
    is_settled: Callable[[Promise], bool],
) -> Iterator[tuple[Answer, Promise]]:
    """Each answer of one review with the promise that it quotes. `last` is the team's latest retro with actions."""
    pairs = []
    for index, answer in enumerate(answers):
        quotation = promises.wording(REMARK.sub("", answer.text[:LONGEST_TEXT]))
        for promise in promises.like(quotation):
            if promise.position != last and is_settled(promise) and not _is_verbatim(promises, quotation, promise):
                continue
            least = IN_THE_LAST_RETRO if promise.position == last else IN_ANY_RETRO
            if fit := _fit_of_quotation(promises, quotation, promise, least):
                is_near = promise.folder == folder_of(retro.path)
                pairs.append((fit + IN_ANY_RETRO - least + is_near / 10, promise.position, index, promise))
    taken: set[int | Promise] = set()
    for _, _, index, promise in sorted(pairs, key=lambda pair: pair[:3], reverse=True):
        if taken.isdisjoint((index, promise)):
            taken |= {index, promise}
            yield answers[index], promise


def _is_verbatim(promises: Promises, quotation: Wording, promise: Promise) -> bool:
    """Only such a quotation may take up again what was settled some retros ago."""
    return promise.head.numbers <= quotation.numbers and promises.share(promise.head, quotation) >= SAME_AS_SETTLED


def _fit_of_quotation(promises: Promises, quotation: Wording, promise: Promise, least: float) -> float:
    """0 when the quotation is not of this promise."""
    shared = quotation.terms & promise.whole.terms
    if len(shared) < 2 and quotation.terms != promise.head.terms:
        return 0
    share = promises.share(quotation, promise.whole)
    if len(promise.head.terms & quotation.terms) >= min(len(promise.head.terms), FEWEST_TERMS_IN_A_PART):
        share = max(share, promises.share(promise.head, quotation))  # a quotation may run on into a remark
    if share < least or (quotation.contradicts(promise.head) and quotation.contradicts(promise.whole)):
        return 0
    return share + promises.likeness(quotation, promise.head)


def repeated(promises: Promises, promise: Promise, is_settled: Callable[[Promise], bool]) -> list[Promise]:
    """The promises of the team's earlier retros that this one makes again."""
    return [
        other
        for other in promises.like(promise.head)
        if other.folder == promise.folder
        and _is_another_retro(promise, other)
        and _is_same(promises, promise.head, other.head, is_settled=is_settled(other))
    ]


def left_unfinished(promises: Promises, reviewed: Iterable[tuple[Answer, Promise]]) -> list[tuple[Wording, Promise]]:
    """The promises that a review finds unfinished, each by its own name and by the one that the review gives it."""
    unfinished = [(answer, promise) for answer, promise in reviewed if answer.status in ("not-done", "partly")]
    return [
        (name, promise)
        for answer, promise in unfinished[:MOST_RENEWED]
        for name in (promise.head, promises.wording(head_of(answer.text)))
    ]


def renewed(promises: Promises, promise: Promise, unfinished: Iterable[tuple[Wording, Promise]]) -> list[Promise]:
    """Of the promises that its own retro finds unfinished, those that this one takes up."""
    head = promise.head
    return [
        earlier
        for name, earlier in unfinished
        if len(head.terms & name.terms) >= 2
        and not head.contradicts(earlier.head)
        and promises.likeness(head, name) >= SAME_AS_UNFINISHED
    ]


def _is_another_retro(promise: Promise, other: Promise) -> bool:
    return promise.document is not other.document or promise.document.serial


def _is_same(promises: Promises, one: Wording, two: Wording, *, is_settled: bool) -> bool:
    shared = len(one.terms & two.terms)
    if shared < 2 or one.contradicts(two):
        return False
    if is_settled:
        return promises.likeness(one, two) >= SAME_AS_SETTLED
    if promises.likeness(one, two) >= SAME_PROMISE:
        return True
    within = max(promises.share(one, two), promises.share(two, one))
    return shared >= FEWEST_TERMS_IN_A_PART and within >= PART_OF_A_PROMISE


class ChangeMatcher:
    """Finds the promises that a change is about. The names of files say where, so they are compared apart."""

    def __init__(self, promises: Promises) -> None:
        self._promises = promises
        self._asked = cache(self._what_is_asked)
        # Every change "adds a rule", so such words cannot say which one this is.
        usual = (*tables()["changes"]["verbs"], *tables()["changes"]["nouns"])
        self._usual = frozenset(term for word in usual for term in promises.wording(word).terms)

    def about(self, change: Change, retro: Document, wanted: Callable[[Promise], bool]) -> Iterator[Promise]:
        """Of the promises that are still `wanted`, those that a change of this retro is about."""
        wording = self._wording(PATH.sub(" ", change.text[:LONGEST_TEXT]))
        names = {posixpath.basename(target) for target in change.targets}
        # In its own retro, a change may answer for a file that it only names: "This mends the link in AGENTS.md".
        named = {posixpath.basename(path) for path in PATH.findall(change.text[:LONGEST_TEXT])} if names else set()
        for promise in filter(wanted, self._promises.like(wording)):
            is_own = promise.document is retro
            if self._carries_out(wording, names | named if is_own else names, promise, is_own=is_own):
                yield promise

    def _carries_out(self, change: Wording, names: set[str], promise: Promise, *, is_own: bool) -> bool:
        asked, files = self._asked(promise)
        if files and names and files.isdisjoint(names):
            return False
        shared, share = len(asked.terms & change.terms), self._promises.share(asked, change)
        if not is_own:
            return shared >= FEWEST_TERMS_IN_A_CHANGE and share >= IN_LATER_CHANGE
        if files & names:
            share = max(share, self._promises.share(change, promise.whole))
        return shared >= 2 and share >= IN_OWN_CHANGE

    def _what_is_asked(self, promise: Promise) -> tuple[Wording, set[str]]:
        sentence = REMARK.sub("", first_sentence((promise.action.title or promise.action.text)[:LONGEST_TEXT]))
        files = {posixpath.basename(path) for path in PATH.findall(sentence)}
        return self._wording(head_of(PATH.sub("", sentence), FEWEST_WORDS_ASKED)), files

    def _wording(self, text: str) -> Wording:
        wording = self._promises.wording(text)
        return replace(wording, terms=wording.terms - self._usual)


def only_files_it(change: Change) -> bool:
    """Whether a change records or files something, and so does not carry it out."""
    return change.text.lower().startswith(tuple(tables()["bookkeeping"]["opens"]))
