"""What other entries and issues say became of a promise. Wording is trusted only where it leaves little doubt."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from mkdocs_retros.link.finished import final_retro
from mkdocs_retros.link.order import Order, Position, folder_of
from mkdocs_retros.link.promises import Promise, Promises, Wording, head_of
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Answer, Basis, Change, Fate, Place
from mkdocs_retros.model.issue import Issue, TrackedIssue
from mkdocs_retros.parse.text.mentions import mentions
from mkdocs_retros.parse.vocabulary import tables

IssueOf = Callable[[Document, str], Issue | None]
StateOf = Callable[[Document, str], TrackedIssue | None]

# How much of a quotation must stand in an action: of the retro just before, in the same place of its list; anywhere in
# that retro; and in any other.
IN_THE_SAME_PLACE, IN_THE_LAST_RETRO, IN_ANY_RETRO = 0.3, 0.5, 0.75
# How much of an action's name must stand in a change: of its own retro, and of a later one.
IN_OWN_CHANGE, IN_LATER_CHANGE = 0.6, 0.8
# How alike two names must be to be one promise, or else how much of one must stand in the other.
SAME_PROMISE, PART_OF_A_PROMISE = 0.66, 0.9
FEWEST_TERMS_IN_A_CHANGE, FEWEST_TERMS_IN_A_PART = 4, 3
TRACKER_FATES: dict[str, Fate] = {"closed": "done", "not-planned": "dropped", "open": "open"}
# what may follow the number of the issue that tracks an action: the ")." of "Drop the old client (#15)."
CLOSES_THE_LINE = re.compile(r"(?:[,/& ]{1,3}(?:and )?#\d{1,9}){0,9}[)\].]{0,2}(?:$| · )")


@dataclass(frozen=True)
class Statement:
    """One thing that was said of a promise, and when."""

    status: Fate
    basis: Basis
    position: Position
    place: Place
    issue: str | None = None


def answered(
    promises: Promises, answers: Sequence[Answer], retro: Document, last: Position | None
) -> Iterator[tuple[Answer, Promise]]:
    """Each answer of one review with the promise that it quotes. `last` is the team's latest retro with actions."""
    pairs = []
    for index, answer in enumerate(answers):
        quotation = promises.wording(answer.text)
        for promise in promises.like(quotation):
            least = _least_quoted(promise, index, last)
            if fit := _fit_of_quotation(promises, quotation, promise, least):
                is_near = promise.folder == folder_of(retro.path)
                pairs.append((fit + IN_ANY_RETRO - least + is_near / 10, promise.position, index, promise))
    taken: set[int | Promise] = set()
    for _, _, index, promise in sorted(pairs, key=lambda pair: pair[:3], reverse=True):
        if taken.isdisjoint((index, promise)):
            taken |= {index, promise}
            yield answers[index], promise


def _least_quoted(promise: Promise, index: int, last: Position | None) -> float:
    if promise.position != last:
        return IN_ANY_RETRO
    return IN_THE_SAME_PLACE if promise.index == index else IN_THE_LAST_RETRO


def _fit_of_quotation(promises: Promises, quotation: Wording, promise: Promise, least: float) -> float:
    """0 when the quotation is not of this promise."""
    shared = quotation.terms & promise.whole.terms
    if len(shared) < 2 and quotation.terms != promise.head.terms:
        return 0
    share = max(promises.share(quotation, promise.whole), promises.share(promise.head, quotation))
    if share < least or (quotation.contradicts(promise.head) and quotation.contradicts(promise.whole)):
        return 0
    return share + promises.likeness(quotation, promise.head)


def repeated(promises: Promises, promise: Promise) -> list[Promise]:
    """The promises of the team's earlier retros that this one makes again."""
    others = (other for other in promises.like(promise.head) if other.folder == promise.folder)
    return [other for other in others if _is_another_retro(promise, other) and _is_same(promises, promise, other)]


def _is_another_retro(promise: Promise, other: Promise) -> bool:
    return promise.document is not other.document or promise.document.serial


def _is_same(promises: Promises, promise: Promise, other: Promise) -> bool:
    one, two = promise.head, other.head
    shared = len(one.terms & two.terms)
    if shared < 2 or one.contradicts(two):
        return False
    if promises.likeness(one, two) >= SAME_PROMISE:
        return True
    within = max(promises.share(one, two), promises.share(two, one))
    return shared >= FEWEST_TERMS_IN_A_PART and within >= PART_OF_A_PROMISE


def carried_out(promises: Promises, change: Change, retro: Document) -> Iterator[Promise]:
    """The promises that a change of this retro is about."""
    wording = promises.wording(change.text)
    for promise in promises.like(wording):
        if _is_about(promises, change, wording, promise, is_own=promise.document is retro):
            yield promise


def _is_about(promises: Promises, change: Change, wording: Wording, promise: Promise, *, is_own: bool) -> bool:
    shared = len(promise.head.terms & wording.terms)
    share = promises.share(promise.head, wording)
    if is_own:
        return shared >= 2 and share >= IN_OWN_CHANGE
    return shared >= FEWEST_TERMS_IN_A_CHANGE and share >= IN_LATER_CHANGE


def only_files_it(change: Change) -> bool:
    """Whether a change records or files something, and so does not carry it out."""
    return change.text.lower().startswith(tuple(tables()["filing"]["opens"]))


def tracking_numbers(text: str) -> list[str]:
    """The issues that a text hands its work to, and not those that it only mentions."""
    head, cues = head_of(text), tuple(tables()["filing"]["before_a_number"])
    numbers = []
    for mention in mentions(text):
        before = text[max(mention.start - 30, 0) : mention.start].lower().rstrip(" :([")
        is_set_apart = text[: mention.start].endswith(("(", "[", "— ", "→ ", "- ", ": ")) or not before
        ends = CLOSES_THE_LINE.match(text, mention.end)
        if mention.kind == "issue" and _tracks(before, cues, is_set_apart, bool(ends), mention.start <= len(head) + 3):
            numbers.append(mention.id)
    return list(dict.fromkeys(numbers))


def _tracks(before: str, cues: tuple[str, ...], is_set_apart: bool, ends: bool, in_head: bool) -> bool:
    if not before.endswith(cues) and f" {before}".endswith(tuple(f" {w}" for w in tables()["filing"]["only_mentions"])):
        return False
    return before.endswith(cues) or ends or (is_set_apart and in_head)


@dataclass(frozen=True)
class Issues:
    """The state and the final retros of the issues that actions name."""

    documents: Mapping[str, Document]
    order: Order
    issue_of: IssueOf
    state_of: StateOf

    def statement(self, promise: Promise, numbers: Sequence[str]) -> Statement | None:
        """What its issues say together. An issue that was finished before the promise was made is only its background."""
        said = [self._of_one(promise, number) for number in numbers if number not in promise.document.issues]
        known = [statement for statement in said if statement]
        if not known:
            return None
        latest = max(known, key=lambda statement: statement.position)
        fates = {statement.status for statement in known}
        if len(fates) == 1:
            return latest
        if "open" not in fates:
            return max((s for s in known if s.status == "done"), key=lambda statement: statement.position)
        return replace(latest, status="partly" if "done" in fates else "open")

    def _of_one(self, promise: Promise, number: str) -> Statement | None:
        if tracked := self.state_of(promise.document, number):
            return _by_tracker(promise, tracked)
        issue = self.issue_of(promise.document, number)
        final = final_retro(issue, self.documents) if issue else None
        if final is None:
            return None
        retro, stage = final
        position = self.order.of(retro, stage)
        if position.day < promise.position.day or promise.position.is_after(position):
            return None
        place = Place(retro.path, retro.stages[stage].line)
        return Statement("done", "issue", max(position, promise.position), place, number)


def _by_tracker(promise: Promise, tracked: TrackedIssue) -> Statement | None:
    """That an issue is open was already so when the promise was made, so any other statement overrules it."""
    position = promise.position
    if tracked.state != "open":
        closed = tracked.closed_at or "9999"
        if promise.position.dated and closed[:10] < position.day:
            return None
        position = max(Position(closed[:10], closed), position)
    return Statement(TRACKER_FATES[tracked.state], "tracker", position, tracked.place, tracked.number)
