"""The fate of every action: the latest report of its status, and where it was promised before."""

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

# Of reports made at one time, the one whose basis comes later here wins.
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
    fates = _Fates(Promises(retros, order))
    for stage in _stages(retros, order, fates.promises.all):
        fates.add(stage)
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
class _StageEntries:
    """The answers, actions and changes of one stage of a retro."""

    retro: Document
    position: Position
    answers: Sequence[Answer]
    promises: Sequence[Promise]
    changes: Sequence[Change]


def _stages(retros: Sequence[Document], order: Order, promises: Sequence[Promise]) -> list[_StageEntries]:
    made = defaultdict(list)
    for promise in promises:
        made[promise.document.path, promise.action.stage].append(promise)
    stages = []
    for retro in retros:
        answers, changes = by_stage(retro.answers), by_stage(retro.changes)
        for index in {*answers, *changes, *by_stage(retro.actions)}:
            position = order.of(retro, index)
            stages.append(_StageEntries(retro, position, answers[index], made[retro.path, index], changes[index]))
    return sorted(stages, key=lambda stage: stage.position)


@dataclass
class _History:
    """All that is known of one promise."""

    reports: list[StatusReport] = field(default_factory=list)
    earlier: list[Promise] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)  # of the issues that track it

    @property
    def latest(self) -> StatusReport | None:
        return max(self.reports, key=lambda report: (report.position, RANKS.index(report.basis)), default=None)

    @property
    def is_settled(self) -> bool:
        return bool(self.latest and self.latest.status in SETTLED)


class _Fates:
    """Collects the reports on each action from the stages of retros, which must be added oldest first."""

    def __init__(self, promises: Promises) -> None:
        self.promises = promises
        self._changes = ChangeMatcher(promises)
        self._histories: defaultdict[Promise, _History] = defaultdict(_History)
        self._last: dict[str, Position] = {}  # by folder: the latest stage that promised something

    def add(self, stage: _StageEntries) -> None:
        folder = folder_of(stage.retro.path)
        last = self._last.get(folder)
        answered = list(evidence.answered(self.promises, stage.answers, stage.retro, last, self._is_settled))
        for answer, promise in answered:
            if answer.status:
                place = Place(stage.retro.path, answer.line)
                self._histories[promise].reports.append(StatusReport(answer.status, "review", stage.position, place))
        unfinished = evidence.left_unfinished(self.promises, answered)
        for promise in stage.promises:
            self._add_promise(promise, evidence.renewed(self.promises, promise, unfinished))
            self._last[folder] = stage.position
        self.promises.remember(stage.promises)
        for change in stage.changes:
            if change.made:
                self._add_change(change, stage)

    def actions(self, issues: TrackingIssues) -> dict[tuple[str, str], Action]:
        """Every action with its fate, by its file and its anchor."""
        for promise in self.promises.all:
            history = self._histories[promise]
            if report := issues.report(promise, history.numbers):
                history.reports.append(report)
        latest = {promise: self._histories[promise].latest for promise in self.promises.all}
        for promise in self.promises.all:
            self._pass_back(promise, latest[promise])
        return {_key(promise.document, promise.action): self._action(promise) for promise in self.promises.all}

    def _is_settled(self, promise: Promise) -> bool:
        return self._histories[promise].is_settled

    def _add_promise(self, promise: Promise, renewed: list[Promise]) -> None:
        action, history = promise.action, self._histories[promise]
        if action.status:
            history.reports.append(
                StatusReport(action.status, "own", promise.position, action.evidence or promise.place)
            )
        if action.issues:
            history.numbers += tracking_numbers(action.text)
        same = evidence.repeated(self.promises, promise, self._is_settled) + renewed
        earlier = {*same, *(first for other in same[-1:] for first in self._histories[other].earlier)}
        history.earlier = sorted(earlier, key=lambda other: (other.position, other.index))[-MOST_REPEATS:]

    def _add_change(self, change: Change, stage: _StageEntries) -> None:
        for promise in self._changes.about(change, stage.retro, lambda promise: not self._is_settled(promise)):
            history = self._histories[promise]
            if not evidence.only_files_it(change):
                place = Place(stage.retro.path, change.line)
                history.reports = [report for report in history.reports if not _is_overtaken(report, promise, place)]
                history.reports.append(StatusReport("done", "change", stage.position, place))
            elif promise.document is stage.retro:
                history.numbers += tracking_numbers(change.text)

    def _pass_back(self, promise: Promise, report: StatusReport | None) -> None:
        """What became of a promise also became of the earlier ones that it repeats, unless they were settled."""
        if report is None or report.status == "open":
            return
        for earlier in self._histories[promise].earlier:
            history = self._histories[earlier]
            if not history.is_settled:
                history.reports.append(replace(report, basis="review") if report.basis == "own" else report)

    def _action(self, promise: Promise) -> Action:
        history = self._histories[promise]
        action = replace(promise.action, repeats=tuple(earlier.place for earlier in history.earlier))
        if report := history.latest:
            action = replace(action, status=report.status, basis=report.basis, evidence=report.place)
            return replace(action, as_of=report.day, settled_by=report.issue)
        return action


def _is_overtaken(report: StatusReport, promise: Promise, change: Place) -> bool:
    """True of the heading "Not done here", when a change further down in the same retro does it after all."""
    is_heading = report.basis == "own" and report.place != promise.place
    return is_heading and report.place.path == change.path and promise.place.line < change.line


def _key(document: Document, action: Action) -> tuple[str, str]:
    return document.path, f"{action.line} {action.anchor}"


def _with_actions(document: Document, actions: dict[tuple[str, str], Action]) -> Document:
    if not document.actions:
        return document
    return replace(document, actions=tuple(actions.get(_key(document, each), each) for each in document.actions))
