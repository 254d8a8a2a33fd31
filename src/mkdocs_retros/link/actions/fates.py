"""The fate of every action: the latest thing that was said of it, and where it was promised before."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.link.actions import evidence
from mkdocs_retros.link.actions.evidence import ChangeMatcher, StatusReport
from mkdocs_retros.link.actions.promises import Promise, Promises, by_stage
from mkdocs_retros.link.actions.tracking_issues import IssueOf, StateOf, TrackingIssues, tracking_numbers
from mkdocs_retros.link.order import Order, Position, folder_of
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Action, Answer, Basis, Change, Fate, Place

# Of statements made at one time, the one whose basis comes later here wins.
RANKS: tuple[Basis, ...] = ("tracker", "issue", "change", "review", "own")
SETTLED: tuple[Fate, ...] = ("done", "dropped")
MOST_REPEATS = 50


def with_fates(
    documents: Sequence[Document], issue_of: IssueOf, state_of: StateOf, cache: Cache | None = None
) -> list[Document]:
    """The same documents, with each action's status, evidence and repeats."""
    retros = [document for document in documents if document.kind == "retro"]
    if not any(retro.actions for retro in retros):
        return list(documents)
    order = Order(retros)
    fates = _Fates(Promises(retros, order, cache))
    for sitting in _sittings(retros, order, fates.promises.all):
        fates.hear(sitting)
    actions = fates.actions(
        TrackingIssues({document.path: document for document in documents}, order, issue_of, state_of)
    )
    return [_with_actions(document, actions) for document in documents]


def unsettled(documents: Iterable[Document]) -> list[tuple[Document, Action]]:
    """The actions that are neither done nor dropped, oldest first. One that was promised again stands once, last."""
    retros = [document for document in documents if document.kind == "retro"]
    order = Order(retros)
    again = {place for retro in retros for action in retro.actions for place in action.repeats}
    found = [
        (retro, action)
        for retro in retros
        for action in retro.actions
        if action.status not in SETTLED and Place(retro.path, action.line) not in again
    ]
    return sorted(found, key=lambda pair: (order.of(pair[0], pair[1].stage), pair[1].line))


@dataclass(frozen=True)
class _Sitting:
    """What one stage of a retro says."""

    retro: Document
    position: Position
    answers: Sequence[Answer]
    promises: Sequence[Promise]
    changes: Sequence[Change]


def _sittings(retros: Sequence[Document], order: Order, promises: Sequence[Promise]) -> list[_Sitting]:
    made = defaultdict(list)
    for promise in promises:
        made[promise.document.path, promise.action.stage].append(promise)
    sittings = []
    for retro in retros:
        answers, changes = by_stage(retro.answers), by_stage(retro.changes)
        for stage in {*answers, *changes, *by_stage(retro.actions)}:
            position = order.of(retro, stage)
            sittings.append(_Sitting(retro, position, answers[stage], made[retro.path, stage], changes[stage]))
    return sorted(sittings, key=lambda sitting: sitting.position)


@dataclass
class _Record:
    """All that is known of one promise."""

    statements: list[StatusReport] = field(default_factory=list)
    earlier: list[Promise] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)  # of the issues that track it

    @property
    def latest(self) -> StatusReport | None:
        return max(self.statements, key=lambda said: (said.position, RANKS.index(said.basis)), default=None)

    @property
    def is_settled(self) -> bool:
        return bool(self.latest and self.latest.status in SETTLED)


class _Fates:
    """Hears the retros out, oldest first."""

    def __init__(self, promises: Promises) -> None:
        self.promises = promises
        self._changes = ChangeMatcher(promises)
        self._records: defaultdict[Promise, _Record] = defaultdict(_Record)
        self._last: dict[str, Position] = {}  # by folder: the latest sitting that promised something

    def hear(self, sitting: _Sitting) -> None:
        folder = folder_of(sitting.retro.path)
        last = self._last.get(folder)
        answered = list(evidence.answered(self.promises, sitting.answers, sitting.retro, last, self._is_settled))
        for answer, promise in answered:
            if answer.status:
                place = Place(sitting.retro.path, answer.line)
                self._records[promise].statements.append(StatusReport(answer.status, "review", sitting.position, place))
        unfinished = evidence.left_unfinished(self.promises, answered)
        for promise in sitting.promises:
            self._hear_promise(promise, evidence.renewed(self.promises, promise, unfinished))
            self._last[folder] = sitting.position
        self.promises.remember(sitting.promises)
        for change in sitting.changes:
            if change.made:
                self._hear_change(change, sitting)

    def actions(self, issues: TrackingIssues) -> dict[tuple[str, str], Action]:
        """Every action with its fate, by its file and its anchor."""
        for promise in self.promises.all:
            record = self._records[promise]
            if statement := issues.statement(promise, record.numbers):
                record.statements.append(statement)
        for promise, statement in issues.taking_up(self.promises):
            if not (self._is_settled(promise) or self._records[promise].numbers):
                self._records[promise].statements.append(statement)
        latest = {promise: self._records[promise].latest for promise in self.promises.all}
        for promise in self.promises.all:
            self._pass_back(promise, latest[promise])
        return {_key(promise.document, promise.action): self._action(promise) for promise in self.promises.all}

    def _is_settled(self, promise: Promise) -> bool:
        return self._records[promise].is_settled

    def _hear_promise(self, promise: Promise, renewed: list[Promise]) -> None:
        action, record = promise.action, self._records[promise]
        if action.status:
            record.statements.append(
                StatusReport(action.status, "own", promise.position, action.evidence or promise.place)
            )
        if action.issues:
            record.numbers += tracking_numbers(action.text)
        same = evidence.repeated(self.promises, promise, self._is_settled) + renewed
        earlier = {*same, *(first for other in same[-1:] for first in self._records[other].earlier)}
        record.earlier = sorted(earlier, key=lambda other: (other.position, other.index))[-MOST_REPEATS:]

    def _hear_change(self, change: Change, sitting: _Sitting) -> None:
        for promise in self._changes.about(change, sitting.retro, lambda promise: not self._is_settled(promise)):
            record = self._records[promise]
            if not evidence.only_files_it(change):
                place = Place(sitting.retro.path, change.line)
                record.statements = [said for said in record.statements if not _is_overtaken(said, promise, place)]
                record.statements.append(StatusReport("done", "change", sitting.position, place))
            elif promise.document is sitting.retro:
                record.numbers += tracking_numbers(change.text)

    def _pass_back(self, promise: Promise, said: StatusReport | None) -> None:
        """What became of a promise also became of the earlier ones that it repeats, unless they were settled."""
        if said is None or said.status == "open":
            return
        for earlier in self._records[promise].earlier:
            record = self._records[earlier]
            if not record.is_settled:
                record.statements.append(replace(said, basis="review") if said.basis == "own" else said)

    def _action(self, promise: Promise) -> Action:
        record = self._records[promise]
        action = replace(promise.action, repeats=tuple(earlier.place for earlier in record.earlier))
        if said := record.latest:
            return replace(action, status=said.status, basis=said.basis, evidence=said.place, settled_by=said.issue)
        return action


def _is_overtaken(said: StatusReport, promise: Promise, change: Place) -> bool:
    """True of the heading "Not done here", when a change further down in the same retro does it after all."""
    is_heading = said.basis == "own" and said.place != promise.place
    return is_heading and said.place.path == change.path and promise.place.line < change.line


def _key(document: Document, action: Action) -> tuple[str, str]:
    return document.path, f"{action.line} {action.anchor}"


def _with_actions(document: Document, actions: dict[tuple[str, str], Action]) -> Document:
    if not document.actions:
        return document
    return replace(document, actions=tuple(actions.get(_key(document, each), each) for each in document.actions))
