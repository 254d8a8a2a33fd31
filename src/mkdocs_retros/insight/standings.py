"""What is known of each action, with having been promised again as a standing of its own."""

from dataclasses import dataclass
from typing import Literal, get_args

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.follow_through import follow_through
from mkdocs_retros.insight.ledger import Record
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Action, Place

# from the firmest sign that an action was not done, to none
Standing = Literal["not-done", "promised-again", "partly", "open", "dropped", "unknown", "done"]
STANDINGS: tuple[Standing, ...] = get_args(Standing)
# Something shows that these were not done. Silence shows nothing.
UNDONE = STANDINGS[: STANDINGS.index("unknown")]

STANDING_NAMES: dict[Standing, str] = {
    "not-done": "Not done",
    "promised-again": "Promised again",
    "partly": "Partly done",
    "open": "Open",
    "dropped": "Dropped",
    "unknown": "Not stated",
    "done": "Done",
}


@dataclass(frozen=True)
class JudgedAction:
    """An action, its standing, and where that comes from."""

    document: Document
    action: Action
    standing: Standing
    evidence: Place | None


class Standings:
    """Ask for it as `analysis.derived(Standings)`."""

    def __init__(self, analysis: Analysis) -> None:
        self._again = analysis.derived(follow_through).again

    def of(self, document: Document, action: Action) -> Standing:
        """Its standing today."""
        return self.today(document, action).standing

    def today(self, document: Document, action: Action) -> JudgedAction:
        """Promising it again says more than a box that was left unticked."""
        again = self._again.get(Place(document.path, action.line))
        if again and action.status in (None, "open"):
            return _promised_again(document, action, again[0])
        return JudgedAction(document, action, action.status or "unknown", action.evidence)

    def on(self, day: str | None, document: Document, action: Action) -> JudgedAction:
        """Whatever became of it in the end, it was not done by a day on or after which it was promised again."""
        if action.basis == "own" and action.status == "done":
            return self.today(document, action)  # its own tick has no day, and a like promise may be more of the same
        for record in self._again.get(Place(document.path, action.line), ()):
            if day and record.date and record.date >= day and action.status != "not-done":
                return _promised_again(document, action, record)
        return self.today(document, action)


def _promised_again(document: Document, action: Action, again: Record[Action]) -> JudgedAction:
    return JudgedAction(document, action, "promised-again", again.place)
