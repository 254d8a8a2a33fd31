"""What is known of each action, with having been promised again as a standing of its own."""

from typing import Literal, get_args

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Action, Place

# from the firmest sign that an action was not done, to none
Standing = Literal["not-done", "promised-again", "partly", "open", "dropped", "unknown", "done"]
STANDINGS: tuple[Standing, ...] = get_args(Standing)
# Something shows that these were not done. Silence shows nothing.
UNDONE = STANDINGS[: STANDINGS.index("unknown")]


class Standings:
    """Ask for it as `analysis.derived(Standings)`."""

    def __init__(self, analysis: Analysis) -> None:
        self._again: dict[Place, Place] = {}
        for record in analysis.ledger.actions:
            for earlier in record.entry.repeats:
                self._again.setdefault(earlier, Place(record.document.path, record.entry.line))

    def of(self, document: Document, action: Action) -> Standing:
        """Promising it again says more than a box that was left unticked."""
        if action.status in (None, "open") and Place(document.path, action.line) in self._again:
            return "promised-again"
        return action.status or "unknown"

    def evidence(self, document: Document, action: Action) -> Place | None:
        """Where its standing comes from."""
        if self.of(document, action) == "promised-again":
            return self._again[Place(document.path, action.line)]
        return action.evidence
