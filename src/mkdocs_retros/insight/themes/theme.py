"""One recurring problem."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from mkdocs_retros.insight.ledger import FrictionRecord, Review
from mkdocs_retros.insight.themes.fixes import Fix
from mkdocs_retros.insight.themes.verdicts import Outcome, Sequel, Verdict, doubts, unsure_changes

Origin = Literal["curated", "pinned", "suggested"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Theme:
    """Friction items that are about one thing, and the changes that were made for it."""

    id: str
    name: str  # a reader's, or the most readable of the items' openings
    keywords: str  # a few words for where the name is too long; a reader's theme has its name here
    origin: Origin
    firm: bool  # it is surely one problem
    piece: bool = False  # it may be only a piece of a larger problem
    group: str | None
    pattern: str  # a regular expression that pins it, or would
    sentence: str  # the whole opening sentence of `typical`
    typical: FrictionRecord | None
    items: list[FrictionRecord]  # oldest first
    placed: frozenset[FrictionRecord]  # those that joined a curated theme by likeness, and so are only suggested
    lookalikes: list[FrictionRecord]  # items outside it that are much like it
    made: Mapping[Fix, Review]  # its changes, oldest first, each with the retro by which it had been made
    rivals: Mapping[Fix, Review] = field(default_factory=dict)  # of a suggestion: other changes that may be for it
    sequels: Mapping[Fix, Sequel]
    outcome: Outcome
    verdict: Verdict | None  # None unless it is firm, and the retros can tell

    @property
    def fixes(self) -> list[Fix]:
        """The changes that were made for it, oldest first."""
        return list(self.made)

    @property
    def doubts(self) -> list[FrictionRecord]:
        """The items that may be returns, and so stand in the way of "holding" and "too early"."""
        return doubts(self.items, self.made, self.lookalikes) if self.firm else []

    @property
    def unsure_changes(self) -> list[Fix]:
        """The changes that may be for it, and so stand in the way of "no change" and "still recurring"."""
        return unsure_changes(self.items, self.made, self.rivals) if self.firm else []

    @property
    def pinned(self) -> bool:
        """Whether a person chose it, so that its address stays."""
        return self.origin != "suggested"

    @property
    def retros(self) -> int:
        """In how many retros it was seen."""
        return len({item.review for item in self.items})
