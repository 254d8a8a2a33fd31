"""Which friction a change answers, and what happened after it. This is order in time, and never a claim of cause."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from mkdocs_retros.insight.ledger import FrictionRecord, Ledger, Record, Review
from mkdocs_retros.insight.themes.terms import Space, Vector, dot, words_of
from mkdocs_retros.model.entries import Change

# The least likeness between a change and an item of its own retro, and how near the best one a second must come.
SAME_RETRO, NEAR_THE_BEST = 0.1, 0.75
# The least likeness between a change and a theme: when its retro has such an item, and when it has none.
WITH_AN_ITEM, BY_WORDING_ALONE = 0.16, 0.36
MOST_COMPARED = 100
OWN_FOLDERS = ("retro", "retros", "retrospectives", "plans")
FILING = (
    "filed",
    "created #",
    "created issue",
    "opened",
    "closed",
    "recorded",
    "wrote this",
    "appended this",
    "created this",
)

Fix = Record[Change]


@dataclass(frozen=True)
class Outcome:
    kind: Literal["came-back", "quiet", "no-change", "undated"]
    returns: Sequence[FrictionRecord] = ()  # after the first change
    since_first: int = 0  # retros after the first change
    since_last: int = 0  # retros after the latest change
    returns_since_last: int = 0

    @property
    def return_retros(self) -> int:
        return len({item.review for item in self.returns})


def changed_files(change: Change) -> list[str]:
    """Its targets, apart from retros and plans: writing the retro is not a change of the rules."""
    return [path for path in change.targets if posixpath.basename(posixpath.dirname(path)) not in OWN_FOLDERS]


def is_fix(change: Change) -> bool:
    """Whether an entry changed something, rather than recording, filing or declining."""
    if not change.made or change.targets:
        return bool(changed_files(change))
    return not change.text.lower().startswith(FILING) and "this retro" not in change.text[:80].lower()


def fix_vector(fix: Fix, space: Space) -> Vector:
    text = fix.entry.text
    for path in fix.entry.targets:
        text = text.replace(path, " ; ")
    return space.vector(words_of(text))


def answered_items(
    fixes: Mapping[Fix, Vector], vectors: Mapping[FrictionRecord, Vector], ledger: Ledger
) -> dict[Fix, list[FrictionRecord]]:
    """For each change, the friction in its own retro that it is worded most like."""
    answers = {}
    for fix, vector in fixes.items():
        likeness = {item: dot(vector, vectors[item]) for item in ledger.items_in[fix.review][:MOST_COMPARED]}
        least = max(SAME_RETRO, NEAR_THE_BEST * max(likeness.values(), default=0))
        answers[fix] = [item for item, value in likeness.items() if value >= least]
    return answers


def outcome(items: Sequence[FrictionRecord], fixes: Sequence[Fix], reviews: Sequence[Review]) -> Outcome:
    if not fixes:
        return Outcome("no-change")
    dated = [fix.review for fix in fixes if fix.date]
    if not dated:
        return Outcome("undated")
    first, last = dated[0], dated[-1]
    returns = [item for item in items if item.review.is_after(first)]
    # An item that cannot be placed before or after the change may be a return, so "quiet" cannot be said.
    unplaced = any(item.review is not first and not first.is_after(item.review) for item in items)
    return Outcome(
        "came-back" if returns else "undated" if unplaced else "quiet",
        returns,
        since_first=sum(review.is_after(first) for review in reviews),
        since_last=sum(review.is_after(last) for review in reviews),
        returns_since_last=sum(item.review.is_after(last) for item in returns),
    )
