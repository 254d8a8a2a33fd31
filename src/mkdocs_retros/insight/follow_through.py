"""How well promises are kept: the share that was done, what is overdue, and what was promised more than once."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from typing import Literal, get_args

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.ledger import Record
from mkdocs_retros.link.actions.fates import SETTLED
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Action, Fate, Place

ActionRecord = Record[Action]

UNSETTLED: tuple[Fate, ...] = ("not-done", "partly", "open")  # stated to be; of the rest, nothing is known


@dataclass(frozen=True)
class FollowThrough:
    """The actions of every retro, oldest first, and how they hang together."""

    actions: list[ActionRecord]
    counts: Counter[Fate | None]
    at: dict[Place, ActionRecord]
    again: dict[Place, list[ActionRecord]]  # the later actions that repeat each

    @property
    def known(self) -> int:
        """How many have a fate. Only these are a denominator: what nobody stated is neither kept nor broken."""
        return len(self.actions) - self.counts[None]

    def is_waiting(self, action: ActionRecord) -> bool:
        """Whether it is not settled, and is the latest time that its promise was made."""
        return action.entry.status not in SETTLED and action.place not in self.again

    def overdue(self, today: date) -> list[ActionRecord]:
        """What is still waiting after its day, the longest first."""
        late = [each for each in self.actions if self.is_waiting(each) and (each.entry.due or "9") < today.isoformat()]
        return sorted(late, key=lambda action: action.entry.due or "")

    def promised_again(self) -> list[ActionRecord]:
        """What is still waiting though it was promised before and not done then, the most often promised first."""
        again = [each for each in reversed(self.actions) if self.is_waiting(each) and self._was_left_before(each)]
        return sorted(again, key=lambda action: -len(action.entry.repeats))

    def _was_left_before(self, action: ActionRecord) -> bool:
        return any(self.at[place].entry.status not in SETTLED for place in action.entry.repeats if place in self.at)


def follow_through(analysis: Analysis) -> FollowThrough:
    """Ask for it through `Analysis.derived`."""
    actions = analysis.ledger.actions
    again = defaultdict(list)
    for action in actions:
        for place in action.entry.repeats:
            again[place].append(action)
    counts = Counter(action.entry.status for action in actions)
    return FollowThrough(actions, counts, {action.place: action for action in actions}, dict(again))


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
