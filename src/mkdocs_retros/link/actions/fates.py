"""The fate of every action: the latest report of its status, and where it was promised before."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from mkdocs_retros.link.actions.promises import Matcher, Promised, by_stage
from mkdocs_retros.link.actions.tracking_issues import IssueOf, StateOf, StatusReport, TrackingIssues, tracking_numbers
from mkdocs_retros.link.order import Order, Position, folder_of
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Action, Answer, Change, Fate, Place
from mkdocs_retros.text.vocabulary import has, tables

SETTLED: tuple[Fate, ...] = ("done", "dropped")
MOST_REPEATS = 50
# A box is ticked, or a list edited, on a day that nobody wrote down. No review finds undone what is ticked already.
LATER_THAN_ALL = Position("9999", dated=False)


def with_fates(documents: Sequence[Document], issue_of: IssueOf, state_of: StateOf) -> list[Document]:
    """The same documents, with each action's status, evidence and repeats."""
    retros = [document for document in documents if document.kind == "retro"]
    if not any(retro.actions for retro in retros):
        return list(documents)
    order = Order(retros)
    fates = _Fates(Matcher(retros, order))
    stages = [
        (order.of(retro, index), retro, answers[index], changes[index])
        for retro in retros
        for answers, changes in [(by_stage(retro.answers), by_stage(retro.changes))]
        for index in {*answers, *changes, *by_stage(retro.actions)}
    ]
    for stage in sorted(stages, key=lambda stage: stage[0]):
        fates.add_stage(*stage)
    issues = TrackingIssues({document.path: document for document in documents}, order, issue_of, state_of)
    linked = dict(fates.actions(issues))
    return [
        replace(one, actions=tuple(linked.get(id(action), action) for action in one.actions)) if one.actions else one
        for one in documents
    ]


@dataclass
class _History:
    """All that is known of one action."""

    reports: list[StatusReport] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)  # of the issues that track it
    earlier: tuple[Place, ...] = ()
    again: Promised | None = None  # the next time that it was promised

    @property
    def latest(self) -> StatusReport | None:
        """Of reports made at one time, "open" says least; of the others, the last to be added wins."""
        return max(reversed(self.reports), key=lambda one: (one.position, one.status != "open"), default=None)

    @property
    def status(self) -> Fate | None:
        return self.latest.status if self.latest else None


class _Fates:
    """Collects the reports on each action from the stages of retros, which must be added oldest first."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._histories = {promised: _History(_own_report(promised)) for promised in matcher.all}
        self._in_file: defaultdict[str, list[Promised]] = defaultdict(list)
        self._at: defaultdict[Position, list[Promised]] = defaultdict(list)
        for promised in matcher.all:
            self._in_file[promised.document.path].append(promised)
            self._at[promised.position].append(promised)
            if promised.action.issues:
                self._histories[promised].numbers += tracking_numbers(promised.action.text)
        self._last: dict[str, Position] = {}  # by folder: the latest stage that promised something

    def add_stage(self, at: Position, retro: Document, answers: Sequence[Answer], changes: Sequence[Change]) -> None:
        reviewed = {}
        for answer, quoted in self._answered(answers, retro):
            promised = self._as_last_made(quoted)
            reviewed[promised] = answer
            if answer.status:
                # A linked retro of the same day may sort after the one that answers it.
                place, when = Place(retro.path, answer.line), max(at, promised.position)
                self._histories[promised].reports.append(StatusReport(answer.status, "review", when, place))
        for promised in self._at[at]:
            self._link_to_earlier(promised, reviewed)
            self._last[folder_of(retro.path)] = at
        self._matcher.remember(self._at[at])
        for change in changes:
            if change.made:
                self._add_change(change, retro, at)
        for answer, promised in self._answered(retro.tracked if self._at[at] else (), retro):
            if answer.status and answer.place:
                when = LATER_THAN_ALL if answer.status in SETTLED else replace(promised.position, dated=False)
                self._histories[promised].reports.append(StatusReport(answer.status, "tracker", when, answer.place))

    def actions(self, issues: TrackingIssues) -> Iterator[tuple[int, Action]]:
        """Each action's `id()`, and it with its fate. What became of a repeat became of the earlier ones too."""
        for promised, history in reversed(self._histories.items()):
            if report := issues.report(promised, history.numbers):
                history.reports.append(report)
            later = self._histories[history.again].latest if history.again else None
            if later and later.status != "open":
                history.reports.append(replace(later, basis="review") if later.basis == "own" else later)
            action = replace(promised.action, repeats=history.earlier)
            if report := history.latest:
                action = replace(action, status=report.status, basis=report.basis, evidence=report.place)
                action = replace(action, as_of=report.day, settled_by=report.issue)
            yield id(promised.action), action

    def _as_last_made(self, promised: Promised) -> Promised:
        while again := self._histories[promised].again:
            promised = again
        return promised

    def _is_settled(self, promised: Promised) -> bool:
        return self._histories[self._as_last_made(promised)].status in SETTLED

    def _answered(self, answers: Sequence[Answer], retro: Document) -> Iterator[tuple[Answer, Promised]]:
        """Each answer with the action that it quotes best. Equals pair off in their order."""
        pairs = [(fit, answer, promised) for answer in answers for fit, promised in self._quoted(answer, retro) if fit]
        taken: set[int] = set()
        for _, answer, promised in sorted(pairs, key=lambda pair: (pair[0], pair[2].position), reverse=True):
            if taken.isdisjoint(both := {id(answer), id(self._as_last_made(promised))}):
                taken |= both
                yield answer, promised

    def _quoted(self, answer: Answer, retro: Document) -> Iterator[tuple[float, Promised]]:
        """The actions that an answer may mean: those of the file that it links to, or else any earlier one."""
        folder, linked = folder_of(retro.path), self._in_file.get(answer.about or "")
        for promised in linked or self._matcher.like(answer.text):
            is_expected = bool(linked) or promised.position == self._last.get(folder)
            is_waiting = not self._is_settled(promised)
            if (is_expected or is_waiting) and (fit := self._matcher.quotes(answer, promised, is_expected=is_expected)):
                is_near = folder_of(promised.document.path) == folder
                yield fit + (is_near + is_waiting) / 10, promised

    def _link_to_earlier(self, promised: Promised, reviewed: Mapping[Promised, Answer]) -> None:
        """What was settled and is asked for once more is a new promise, unless it is only listed as handed off."""
        best, found, title = 0.0, None, promised.action.title
        for earlier in self._matcher.like(promised.action.text):
            last = self._as_last_made(earlier)
            answer = reviewed.get(last)
            is_same_team = folder_of(earlier.document.path) == folder_of(promised.document.path)
            if not (is_same_team and _is_a_later_retro(promised, last)):
                continue
            if answer and answer.status in ("not-done", "partly"):
                fit = self._matcher.repeats(promised, earlier) or self._matcher.takes_up(promised, answer)
            elif answer and answer.status == "dropped" and has(title, "promise", "handed_off"):
                fit = self._matcher.takes_up(promised, answer)
            else:
                is_waiting = not self._is_settled(last) and not has(title, "promise", "habit")
                fit = self._matcher.repeats(promised, earlier) if is_waiting else 0
            if fit and fit >= best:
                best, found = fit, last
        if found:
            before, history = self._histories[found], self._histories[promised]
            before.again, history.earlier = promised, (*before.earlier, found.place)[-MOST_REPEATS:]
            history.reports += [report for report in before.reports if report.status == "dropped"][-1:]

    def _add_change(self, change: Change, retro: Document, at: Position) -> None:
        only_files_it = change.text.lower().startswith(tuple(tables()["bookkeeping"]["opens"]))
        for promised in self._matcher.like(change.text):
            history, is_own = self._histories[promised], promised.document is retro
            if self._is_settled(promised) or not self._matcher.carries_out(change, promised, is_own=is_own):
                continue
            if only_files_it:
                history.numbers += tracking_numbers(change.text) if is_own else ()
            elif not is_own or promised.action.line < change.line:  # what is listed below the changes is what is left
                report = StatusReport("done", "change", at, Place(retro.path, change.line))
                self._histories[self._as_last_made(promised)].reports.append(report)


def _own_report(promised: Promised) -> list[StatusReport]:
    action = promised.action
    when = LATER_THAN_ALL if action.done else promised.position
    return [StatusReport(action.status, "own", when, action.evidence or promised.place)] if action.status else []


def _is_a_later_retro(promised: Promised, earlier: Promised) -> bool:
    """Two accounts of one day, or two stages of one issue, are one occasion."""
    is_another = promised.document is not earlier.document or promised.document.serial
    return is_another and promised.position.is_after(earlier.position)
