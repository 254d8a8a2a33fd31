"""What happened after a theme's changes. This is order in time, and never a claim of cause."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from mkdocs_retros.insight.ledger import FrictionRecord, Review, retros_with
from mkdocs_retros.insight.themes.fixes import Fix
from mkdocs_retros.link.order import Position

VerdictKind = Literal["recurring", "holding", "too-early", "no-change"]

# Silence counts as "holding" once so many sightings were to be expected.
EXPECTED = 3
# Two sightings in a row do not make a rate of 100%: it is taken over at least so many retros, where there are as many.
SHORTEST_STRETCH = 5


@dataclass(frozen=True)
class Rate:
    """In how many retros of a stretch a problem was seen."""

    seen: int = 0
    retros: int = 0


@dataclass(frozen=True)
class Verdict:
    """What followed the latest change, for a firm theme."""

    kind: VerdictKind
    change: Fix | None = None
    made: Review | None = None  # the retro by which that change had been made
    before: Rate = Rate()  # from the first sighting to the change; with no change, to today
    after: Rate = Rate()
    returns: Sequence[FrictionRecord] = ()
    last_day: str | None = None  # of the retros in which no fix was found


@dataclass(frozen=True)
class Sequel:
    """What followed one change, up to the theme's next change or to today."""

    rate: Rate
    is_latest: bool


class Calendar:
    """Counts the retros that came after one, without going through them all."""

    def __init__(self, reviews: Sequence[Review]) -> None:
        self._all = [review.order for review in reviews if _has_place(review)]
        self.last_day = max((review.date for review in reviews if review.date), default=None)
        self._series: defaultdict[str, list[Position]] = defaultdict(list)
        for position in self._all:
            if position.numbered:
                self._series[position.series].append(position)

    def __len__(self) -> int:
        return len(self._all)

    def after(self, review: Review) -> int:
        """How many retros are known to be later. One with no date has a place only in its own series."""
        position = review.order
        others = self._all if position.dated else self._series[position.series]
        start = bisect_right(others, position)
        if start < len(others) and not others[start].is_after(position):
            start = bisect_right(others, position.day, key=lambda other: other.day)
        return len(others) - start


def verdict(
    items: Sequence[FrictionRecord],
    made: Mapping[Fix, Review],
    lookalikes: Sequence[FrictionRecord],
    calendar: Calendar,
) -> Verdict | None:
    """The verdict on a theme's sightings. None when there are none, the dates cannot tell, or only a reader can."""
    if not items:
        return None
    if not made:
        return Verdict("no-change", before=_rate_before(items, 0, calendar), last_day=calendar.last_day)
    change, review = list(made.items())[-1]
    returns = _after(items, review)
    earlier = [item for item in items if item.review is review or review.is_after(item.review)]
    if not _has_place(review) or not (earlier or returns):
        return None
    after = Rate(retros_with(returns), calendar.after(review))
    before = _rate_before(earlier, after.retros, calendar)
    if returns:
        return Verdict("recurring", change, review, before, after, returns)
    if doubts(items, made, lookalikes):
        return None  # it is not early, since no number of further retros would settle it
    if after.retros * before.seen < EXPECTED * before.retros:
        return Verdict("too-early", change, review, before, after)
    return Verdict("holding", change, review, before, after)


def doubts(
    items: Sequence[FrictionRecord], made: Mapping[Fix, Review], lookalikes: Sequence[FrictionRecord]
) -> list[FrictionRecord]:
    """The items that may be returns since the latest change, when none is known to be."""
    latest = next(reversed(list(made.values())), None)
    if latest is None or not _has_place(latest) or _after(items, latest):
        return []
    return [*_unordered(items, latest), *_after(lookalikes, latest)]


def unsure_changes(
    items: Sequence[FrictionRecord], made: Mapping[Fix, Review], rivals: Mapping[Fix, Review]
) -> list[Fix]:
    """Those of `rivals` that, if they are for the theme, would be its only change or follow its last return."""
    if not items or not rivals:
        return []
    if made and not _after(items, list(made.values())[-1]):
        return []
    sighting = items[-1] if made else items[0]
    return [fix for fix, review in rivals.items() if not sighting.review.is_after(review)]


def sequels(items: Sequence[FrictionRecord], made: Mapping[Fix, Review], calendar: Calendar) -> dict[Fix, Sequel]:
    """For each change that has a place in time. Changes of one retro have the same sequel."""
    reviews = list(filter(_has_place, dict.fromkeys(made.values())))
    following: dict[Review, list[FrictionRecord]] = {review: [] for review in reviews}
    passed = 0
    for item in items:
        while passed < len(reviews) and item.review.is_after(reviews[passed]):
            passed += 1
        if passed:
            following[reviews[passed - 1]].append(item)
    later = [*map(calendar.after, reviews), 0]
    of_review = {}
    for number, review in enumerate(reviews):
        seen = retros_with(following[review])
        rate = Rate(seen, max(later[number] - later[number + 1], seen))
        of_review[review] = Sequel(rate, is_latest=review is reviews[-1])
    return {fix: of_review[review] for fix, review in made.items() if review in of_review}


def _rate_before(items: Sequence[FrictionRecord], retros_after: int, calendar: Calendar) -> Rate:
    """From the first sighting on. One sighting gives no rate of its own, so then all earlier retros count."""
    seen = retros_with(items)
    first = next((item.review for item in items if _has_place(item.review)), None)
    retros = calendar.after(first) + 1 if first and seen > 1 else len(calendar)
    shortest = min(SHORTEST_STRETCH, len(calendar) - retros_after)
    return Rate(seen, max(retros - retros_after, shortest, seen))


def _after(items: Sequence[FrictionRecord], review: Review) -> list[FrictionRecord]:
    return [item for item in items if item.review.is_after(review)]


def _unordered(items: Sequence[FrictionRecord], review: Review) -> list[FrictionRecord]:
    """Those that the dates put neither before nor after a retro, and so may be returns."""
    others = (item for item in items if item.review is not review)
    return [item for item in others if not review.is_after(item.review) and not item.review.is_after(review)]


def _has_place(review: Review) -> bool:
    """Whether a date or a number says where it stands."""
    return review.order.dated or review.order.numbered
