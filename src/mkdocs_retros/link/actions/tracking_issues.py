"""What became of an action, by the issues that its work was handed to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from mkdocs_retros.link.actions.promises import Promised
from mkdocs_retros.link.issues.grouping import retros_of
from mkdocs_retros.link.order import Order, Position
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Basis, Fate, Place
from mkdocs_retros.model.issue import Issue, TrackedIssue
from mkdocs_retros.text.mentions import Mention, mentions
from mkdocs_retros.text.sentences import first_sentence
from mkdocs_retros.text.vocabulary import has, tables

IssueOf = Callable[[Document, str], Issue | None]
StateOf = Callable[[Document, str], TrackedIssue | None]
TRACKER_FATES: dict[str, Fate] = {"closed": "done", "not-planned": "dropped", "open": "open"}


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
        """None where it is not known."""
        return self.position.day if self.position.dated else None


def tracking_numbers(text: str) -> list[str]:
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


@dataclass(frozen=True)
class TrackingIssues:
    """The state and the final retros of the issues that actions name."""

    documents: Mapping[str, Document]
    order: Order
    issue_of: IssueOf
    state_of: StateOf

    def report(self, promise: Promised, numbers: Sequence[str]) -> StatusReport | None:
        """What an action's issues say together. One that was finished before the action is only its background."""
        reports = (self._of_one(promise, number) for number in numbers if number not in promise.document.issues)
        known = [report for report in reports if report]
        if not known:
            return None
        latest = max(known, key=lambda report: report.position)
        fates = {report.status for report in known}
        if len(fates) == 1:
            return latest
        if "open" not in fates:
            return max((report for report in known if report.status == "done"), key=lambda report: report.position)
        return replace(latest, status="partly" if "done" in fates else "open")

    def _of_one(self, promise: Promised, number: str) -> StatusReport | None:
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
        return StatusReport("done", "issue", max(position, promise.position), place, number)


def _by_tracker(promise: Promised, tracked: TrackedIssue) -> StatusReport | None:
    """That an issue is open was already so when the promise was made, so any other report overrules it."""
    position = replace(promise.position, dated=False)
    if tracked.state != "open":
        closed = tracked.closed_at or "9999"
        if promise.position.dated and closed[:10] < position.day:
            return None
        position = max(Position(closed[:10], closed, dated=bool(tracked.closed_at)), promise.position)
    return StatusReport(TRACKER_FATES[tracked.state], "tracker", position, tracked.place, tracked.number)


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
        if has(stage.name, "closing", "stage") and (stage.reviewed or (stage.heading and stage.summary))
    ]
    return finals[-1] if finals else None


def _takes_back(text: str) -> bool:
    lowered = f". {text.lower()}"  # so that ". reverted" finds the first sentence too
    return any(phrase in lowered for phrase in tables()["closing"]["undone"])
