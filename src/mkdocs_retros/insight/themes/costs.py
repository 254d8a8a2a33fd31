"""What friction cost, as a number to rank by. The number is never shown: the counts behind it are."""

from collections import Counter
from collections.abc import Iterable, Sequence

from mkdocs_retros.insight.ledger import FrictionRecord, Review
from mkdocs_retros.model.entries import Cost
from mkdocs_retros.parse.retro.cost import gravity

# Highest first. An item whose cost is not stated is seldom grave, or its author would have said so.
WEIGHTS: dict[Cost | None, int] = {"shipped": 20, "rework": 6, None: 2, "minor": 1}
# An item counts half as much for each quarter of the retros that has been written since, but no faster than this.
SHORTEST_HALF_LIFE = 5


def weight(items: Iterable[FrictionRecord]) -> int:
    """What some items cost. Only the worst of each retro counts, so that writing more bullets adds nothing."""
    return sum(_worst_by_retro(items).values())


def costliest(items: Sequence[FrictionRecord]) -> list[FrictionRecord]:
    """The items that were worse than minor: the highest cost first, within it the gravest, and then the latest."""
    grave = [item for item in reversed(items) if item.entry.cost in ("shipped", "rework")]
    return sorted(grave, key=lambda item: (-WEIGHTS[item.entry.cost], -gravity(item.entry)))


def cost_counts(items: Iterable[FrictionRecord]) -> dict[Cost | None, int]:
    """How many items have each cost that occurs, the highest first. None is "not stated", and comes last."""
    counts = Counter(item.entry.cost for item in items)
    return {cost: counts[cost] for cost in ("shipped", "rework", "minor", None) if counts[cost]}


class RecentWeight:
    """Weighs items so that those of older retros count for less."""

    def __init__(self, reviews: Sequence[Review]) -> None:
        half_life = max(len(reviews) / 4, SHORTEST_HALF_LIFE)
        self._heat = {review: 0.5 ** (age / half_life) for age, review in enumerate(reversed(reviews))}

    def __call__(self, items: Iterable[FrictionRecord]) -> float:
        """What some items cost lately."""
        return sum(self._heat[review] * worst for review, worst in _worst_by_retro(items).items())


def _worst_by_retro(items: Iterable[FrictionRecord]) -> dict[Review, int]:
    worst: dict[Review, int] = {}
    for item in items:
        worst[item.review] = max(worst.get(item.review, 0), WEIGHTS[item.entry.cost])
    return worst
