"""The fate of every action: the latest report of its status, and where it was promised before."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from mkdocs_retros.link.issues.grouping import final_retro, grouped
from mkdocs_retros.link.promises import Matcher, Promised
from mkdocs_retros.link.references import Resolver
from mkdocs_retros.link.series import Order, Position, folder_of
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Action, Answer, Basis, Change, Fate, Place, Statement
from mkdocs_retros.text.mentions import Mention, mentions
from mkdocs_retros.text.sentences import first_sentence
from mkdocs_retros.text.vocabulary import has, tables

SETTLED: tuple[Fate, ...] = ("done", "dropped")
TRACKER_FATES: dict[str, Fate] = {"closed": "done", "not-planned": "dropped", "open": "open"}
MOST_REPEATS = 50
# A box is ticked, or a list edited, on a day that nobody wrote down. No review finds undone what is ticked already.
LATER_THAN_ALL = Position("9999", dated=False)


def with_fates(documents: Mapping[str, Document], resolver: Resolver) -> list[Document]:
    """The same documents, with each action's status, evidence and repeats."""
    retros = [document for document in documents.values() if document.kind == "retro"]
    if not any(retro.actions for retro in retros):
        return list(documents.values())
    fates = _Fates(documents, resolver, order := Order(retros), Matcher(retros, order))
    entries = ((retro, entry) for retro in retros for entry in (*retro.answers, *retro.actions, *retro.changes))
    stages = grouped(((retro.path, entry.stage), entry) for retro, entry in entries)
    for at in sorted(order.of(documents[path], stage) for path, stage in stages):
        fates.add_stage(at, documents[at.path], stages[at.path, at.stage])
    linked = dict(fates.actions())
    return [
        replace(one, actions=tuple(linked.get(id(action), action) for action in one.actions)) if one.actions else one
        for one in documents.values()
    ]


class StatusReport(NamedTuple):
    """The status that one retro, change or issue gives an action, and when."""

    status: Fate
    basis: Basis
    position: Position
    place: Place
    issue: str | None = None


class _History:
    """All that is known of one action."""

    def __init__(self, promised: Promised) -> None:
        action, when = promised.action, LATER_THAN_ALL if promised.action.done else promised.position
        own = action.status and StatusReport(action.status, "own", when, action.evidence or promised.place)
        self.reports = [own] if own else []
        self.numbers = _tracking_numbers(action.text) if action.issues else []  # of the issues that track it
        self.earlier: tuple[Place, ...] = ()
        self.again: Promised | None = None  # the next time that it was promised

    @property
    def latest(self) -> StatusReport | None:
        """Of reports made at one time, "open" says least; of the others, the last to be added wins."""
        return max(reversed(self.reports), key=lambda one: (one.position, one.status != "open"), default=None)


class _Fates:
    """Collects the reports on each action from the stages of retros, which must be added oldest first."""

    def __init__(self, documents: Mapping[str, Document], resolver: Resolver, order: Order, matcher: Matcher) -> None:
        self._documents, self._resolver, self._order, self._matcher = documents, resolver, order, matcher
        self._histories = {promised: _History(promised) for promised in matcher.all}
        self._in_file = grouped((promised.document.path, promised) for promised in matcher.all)
        self._at = grouped((promised.position, promised) for promised in matcher.all)
        self._last: dict[str, Position] = {}  # by folder: the latest stage that promised something

    def add_stage(self, at: Position, retro: Document, entries: Sequence[Statement]) -> None:
        reviewed, made = {}, self._at.get(at, [])
        for answer, quoted in self._answered([one for one in entries if isinstance(one, Answer)], retro):
            promised = self._as_last_made(quoted)
            reviewed[promised] = answer
            if answer.status:
                # A linked retro of the same day may sort after the one that answers it.
                place, when = Place(retro.path, answer.line), max(at, promised.position)
                self._histories[promised].reports.append(StatusReport(answer.status, "review", when, place))
        for promised in made:
            self._link_to_earlier(promised, reviewed)
            for earlier in reviewed:
                if not self._is_settled(earlier) and promised.gives_up(earlier):
                    self._histories[earlier].reports.append(StatusReport("dropped", "review", at, promised.place))
            self._last[folder_of(retro.path)] = at
        self._matcher.remember(made)
        for change in entries:
            if isinstance(change, Change) and change.made:
                self._add_change(change, retro, at)
        for answer, promised in self._answered(retro.tracked if made else (), retro):
            if answer.status and answer.place:
                when = LATER_THAN_ALL if answer.status in SETTLED else replace(promised.position, dated=False)
                self._histories[promised].reports.append(StatusReport(answer.status, "tracker", when, answer.place))

    def actions(self) -> Iterator[tuple[int, Action]]:
        """Each action's `id()`, and it with its fate. What became of a repeat became of the earlier ones too."""
        for promised, history in reversed(self._histories.items()):
            if report := self._by_issues(promised, history.numbers):
                history.reports.append(report)
            later = self._histories[history.again].latest if history.again else None
            if later and later.status != "open":
                history.reports.append(later._replace(basis="review") if later.basis == "own" else later)
            action = replace(promised.action, repeats=history.earlier)
            if report := history.latest:
                action = replace(action, status=report.status, basis=report.basis, evidence=report.place)
                day = report.position.day if report.position.dated else None
                action = replace(action, as_of=day, settled_by=report.issue)
            yield id(promised.action), action

    def _as_last_made(self, promised: Promised) -> Promised:
        while again := self._histories[promised].again:
            promised = again
        return promised

    def _is_settled(self, promised: Promised) -> bool:
        latest = self._histories[self._as_last_made(promised)].latest
        return bool(latest and latest.status in SETTLED)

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
            is_waiting = not self._is_settled(promised)
            is_carried = is_waiting and any(one.basis == "review" for one in self._histories[promised].reports)
            is_expected = bool(linked) or is_carried or promised.position == self._last.get(folder)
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
        for promised in self._matcher.carried_out_by(change, retro):
            history, is_own = self._histories[promised], promised.document is retro
            if self._is_settled(promised):
                continue
            if only_files_it:
                history.numbers += _tracking_numbers(change.text) if is_own else ()
            elif not is_own or promised.action.line < change.line:  # what is listed below the changes is what is left
                report = StatusReport("done", "change", at, Place(retro.path, change.line))
                self._histories[self._as_last_made(promised)].reports.append(report)

    def _by_issues(self, promised: Promised, numbers: Sequence[str]) -> StatusReport | None:
        """What the issues that an action's work was handed to say together."""
        reports = (self._by_issue(promised, number) for number in numbers if number not in promised.document.issues)
        known = sorted(filter(None, reports), key=lambda report: report.position, reverse=True)
        fates = {report.status for report in known}
        if len(fates) < 2:
            return next(iter(known), None)
        if "open" not in fates:
            return next(report for report in known if report.status == "done")
        return known[0]._replace(status="partly" if "done" in fates else "open")

    def _by_issue(self, promised: Promised, number: str) -> StatusReport | None:
        """The tracker's word, or else the issue's final retro. What ended before the action is only its background."""
        made = promised.position
        if tracked := self._resolver.state(promised.document, number):
            when = replace(made, dated=False)  # it was open then already, so any other report overrules that
            if tracked.state != "open":
                closed = tracked.closed_at or "9999"
                if made.dated and closed[:10] < made.day:
                    return None
                when = max(Position(closed[:10], closed, dated=bool(tracked.closed_at)), made)
            return StatusReport(TRACKER_FATES[tracked.state], "tracker", when, tracked.place, tracked.number)
        issue = self._resolver.own_issue(promised.document, number)
        if not (final := issue and final_retro(issue, self._documents)):
            return None
        retro, stage = final
        when = self._order.of(retro, stage)
        if when.day < made.day or made.is_after(when):
            return None
        return StatusReport("done", "issue", max(when, made), Place(retro.path, retro.stages[stage].line), number)


def _is_a_later_retro(promised: Promised, earlier: Promised) -> bool:
    """Two accounts of one day, or two stages of one issue, are one occasion."""
    is_another = promised.document is not earlier.document or promised.document.serial
    return is_another and promised.position.is_after(earlier.position)


def _tracking_numbers(text: str) -> list[str]:
    """The issues that a text hands its work to, and not those that it only mentions."""
    opening_length = len(first_sentence(text))
    found = (mention for mention in mentions(text) if mention.kind == "issue")
    return list(dict.fromkeys(mention.id for mention in found if _tracks(text, mention, opening_length)))


def _tracks(text: str, mention: Mention, opening_length: int) -> bool:
    before = text[max(mention.start - 30, 0) : mention.start].lower()
    if _ends_with(before, "tracks"):
        return True
    if _ends_with(before, "mentions"):
        return False
    is_last = not text[mention.end :].strip(")]. ")
    # In "Lint again: #617 flagged it", the issue is the subject of a sentence.
    is_closed_off = not text[mention.end :].lstrip()[:1].isalpha()
    is_set_apart = not before or (is_closed_off and before.endswith(("(", "[", "— ", "→ ", "- ", ": ")))
    return is_last or (is_set_apart and mention.start < opening_length)


def _ends_with(text: str, key: str) -> bool:
    words = f" {text.replace('(', ' ').rstrip(' :[')}"
    return words.endswith(tuple(f" {phrase}" for phrase in tables()["tracking"][key]))
