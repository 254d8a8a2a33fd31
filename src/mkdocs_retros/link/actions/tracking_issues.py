"""What became of a promise, by the issues that its work was handed to."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from mkdocs_retros.link.actions.evidence import StatusReport, first_sentence
from mkdocs_retros.link.actions.promises import Promise, Promises, Wording
from mkdocs_retros.link.issues import retros_of
from mkdocs_retros.link.order import Order, Position
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Fate, Place
from mkdocs_retros.model.issue import Issue, TrackedIssue
from mkdocs_retros.text.mentions import Mention, mentions
from mkdocs_retros.text.vocabulary import tables

# "Final Retrospective", "Retro", "Final review"
FINAL_STAGE = re.compile(r"(?i)\bretro|\bfinal\b")
# "the commit was reverted", "Reverted the ADR", "closed as not planned"; not "one reverted commit"
UNDONE = re.compile(
    r"(?i)\b(?:was|were|been|is|be|then|and|later|now|fully) reverted\b|(?:^|\. )reverted\b|\bnot[ _-]planned\b"
)


def final_retro(issue: Issue, documents: Mapping[str, Document]) -> tuple[Document, int] | None:
    """The retro and the index of the stage that close an issue. None when any of its retros takes the work back."""
    retros = retros_of(issue, documents)
    if any(_takes_back(text) for retro in retros for _, _, text in retro.body.sections):
        return None
    # A stage that was only just started, with nothing in it yet, closes nothing.
    finals = [
        (retro, index)
        for retro in retros
        for index, stage in enumerate(retro.stages)
        if FINAL_STAGE.search(stage.name) and (stage.reviewed or (stage.heading and stage.summary))
    ]
    return finals[-1] if finals else None


def _takes_back(text: str) -> bool:
    lowered = text.lower()  # most texts have neither word, and the search is slow
    return ("reverted" in lowered or "planned" in lowered) and bool(UNDONE.search(text))


IssueOf = Callable[[Document, str], Issue | None]
StateOf = Callable[[Document, str], TrackedIssue | None]
# How much of a later issue's title must stand in an action that names no issue.
IN_A_TITLE = 0.8
FEWEST_TERMS_IN_A_TITLE, FEWEST_TERMS_IN_A_NAME = 4, 3
TRACKER_FATES: dict[str, Fate] = {"closed": "done", "not-planned": "dropped", "open": "open"}
# what may follow the number of the issue that tracks an action: the ")." of "Drop the old client (#15)."
CLOSES_THE_LINE = re.compile(r"(?:[,/& ]{1,3}(?:and )?#\d{1,9}){0,9}[)\].]{0,2}(?:$| · )")


def tracking_numbers(text: str) -> list[str]:
    """The issues that a text hands its work to, and not those that it only mentions."""
    opening_length = len(first_sentence(text))
    found = (mention for mention in mentions(text) if mention.kind == "issue")
    return list(dict.fromkeys(mention.id for mention in found if _tracks(text, mention, opening_length)))


def _tracks(text: str, mention: Mention, opening_length: int) -> bool:
    before = text[max(mention.start - 30, 0) : mention.start].lower()
    if _ends_with(before, "before_a_number"):
        return True
    if _ends_with(before, "only_mentions"):
        return False
    is_set_apart = not before or before.endswith(("(", "[", "— ", "→ ", "- ", ": "))
    return bool(CLOSES_THE_LINE.match(text, mention.end)) or (is_set_apart and mention.start < opening_length)


def _ends_with(text: str, key: str) -> bool:
    words = f" {text.replace('(', ' ').rstrip(' :[')}"
    return words.endswith(tuple(f" {phrase}" for phrase in tables()["filing"][key]))


@dataclass(frozen=True)
class TrackingIssues:
    """The state and the final retros of the issues that actions name."""

    documents: Mapping[str, Document]
    order: Order
    issue_of: IssueOf
    state_of: StateOf

    def statement(self, promise: Promise, numbers: Sequence[str]) -> StatusReport | None:
        """What its issues say together. One that was finished before the promise is only its background."""
        said = [
            self._of_one(promise, promise.document, number)
            for number in numbers
            if number not in promise.document.issues
        ]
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

    def taking_up(self, promises: Promises) -> Iterator[tuple[Promise, StatusReport]]:
        """Each later issue whose title a promise all but spells out: "File an issue to replace the lexer"."""
        spelling_out = cache(partial(_spelling_out, promises))  # an issue's plan and retro have one title
        for document in self.documents.values():
            if not (document.issue and document.issue_title and document.date):
                continue
            for promise in spelling_out(document.issue_title):
                is_later = document.date >= promise.position.day and document.issue not in promise.document.issues
                if is_later and (said := self._of_one(promise, document, document.issue)):
                    yield promise, said

    def _of_one(self, promise: Promise, naming: Document, number: str) -> StatusReport | None:
        if tracked := self.state_of(naming, number):
            return _by_tracker(promise, tracked)
        issue = self.issue_of(naming, number)
        if issue is None:
            return None
        final = final_retro(issue, self.documents)
        if final is None:
            return self._by_release(promise, issue)
        retro, stage = final
        position = self.order.of(retro, stage)
        if position.day < promise.position.day or promise.position.is_after(position):
            return None
        place = Place(retro.path, retro.stages[stage].line)
        return StatusReport("done", "issue", max(position, promise.position), place, number)

    def _by_release(self, promise: Promise, issue: Issue) -> StatusReport | None:
        """An issue with no retro to say how it ended is done once its work, begun after the promise, is released."""
        if not (issue.release and issue.commits) or any(self.documents[p].kind == "retro" for p in issue.documents):
            return None
        times = [commit.at for commit in issue.commits]
        if not promise.position.dated or min(times)[:10] < promise.position.day:
            return None
        position = max(Position(max(times)[:10], max(times)), promise.position)
        return StatusReport("done", "issue", position, Place(issue.documents[0], 1), issue.number)


def _spelling_out(promises: Promises, issue_title: str) -> list[Promise]:
    title = promises.wording(issue_title)
    if len(title.terms) < FEWEST_TERMS_IN_A_NAME:
        return []
    return [promise for promise in promises.like(title) if _spells_out(promises, promise, title)]


def _spells_out(promises: Promises, promise: Promise, title: Wording) -> bool:
    if title.contradicts(promise.whole):
        return False
    if len(title.terms) >= FEWEST_TERMS_IN_A_TITLE and promises.share(title, promise.whole) >= IN_A_TITLE:
        return True
    # A shorter title must be the action's own name.
    return len(title.terms & promise.head.terms) >= FEWEST_TERMS_IN_A_NAME and (
        promises.likeness(title, promise.head) >= IN_A_TITLE
    )


def _by_tracker(promise: Promise, tracked: TrackedIssue) -> StatusReport | None:
    """That an issue is open was already so when the promise was made, so any other statement overrules it."""
    position = promise.position
    if tracked.state != "open":
        closed = tracked.closed_at or "9999"
        if promise.position.dated and closed[:10] < position.day:
            return None
        position = max(Position(closed[:10], closed), position)
    return StatusReport(TRACKER_FATES[tracked.state], "tracker", position, tracked.place, tracked.number)
