"""One recurring problem: its items, what they cost, and its verdict, which gives order in time and never cause."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from mkdocs_retros.insight.ledger import FrictionRecord, Review, retros_with
from mkdocs_retros.insight.themes.fixes import Fix, day_made
from mkdocs_retros.insight.trends import Period
from mkdocs_retros.insight.wording import count, day
from mkdocs_retros.link.issues.grouping import grouped
from mkdocs_retros.model.entries import Cost
from mkdocs_retros.parse.formats.retro.friction import gravity

Origin = Literal["curated", "pinned", "suggested"]
Trend = Literal["new", "rising"]
VerdictKind = Literal["recurring", "holding", "too-early", "no-change"]
# Silence counts as "holding" once so many sightings were to be expected.
EXPECTED = 3
# Two sightings in a row do not make a rate of 100%: it is taken over at least so many retros, where there are as many.
SHORTEST_STRETCH = 5
# A theme is rising when the period has it in so many retros, at so many times its earlier rate.
FEWEST_RISING, RISE = 3, 2


class Rate(NamedTuple):
    """In how many retros of a stretch a problem was seen."""

    seen: int = 0
    retros: int = 0


class Verdict(NamedTuple):
    """What followed the latest change, for a firm theme."""

    kind: VerdictKind
    change: Fix | None = None
    made: Review | None = None  # the retro by which that change had been made
    before: Rate = Rate()  # from the first sighting to the change; with no change, to today
    after: Rate = Rate()
    returns: Sequence[FrictionRecord] = ()
    last_day: str | None = None  # of the retros in which no fix was found


@dataclass(frozen=True, eq=False, kw_only=True)
class Theme:
    """Friction items that are about one thing, and the changes that were made for it."""

    id: str
    name: str  # a reader's, or the most readable of the items' openings
    keywords: str  # a few words for where the name is too long; a reader's theme has its name here
    origin: Origin
    firm: bool  # a person chose it, or its items are so alike as to be one problem
    piece: bool = False  # it may be only a piece of a larger problem
    group: str | None
    pattern: str  # a regular expression that pins it, or would
    sentence: str  # the whole opening sentence of `typical`
    typical: FrictionRecord | None
    items: list[FrictionRecord]  # oldest first
    placed: frozenset[FrictionRecord]  # those that joined a curated theme by likeness, and so are only suggested
    sightings: list[FrictionRecord]  # those that the verdict rests on: not `placed`, and no retelling of another
    lookalikes: list[FrictionRecord]  # items that are only much like it, `placed` or outside it
    made: Mapping[Fix, Review]  # its changes, oldest first, each with the retro by which it had been made
    rivals: Mapping[Fix, Review] = field(default_factory=dict)  # other changes that may be for it
    declined_fixes: list[Fix]  # fixes that were proposed for it and not made, oldest first
    declined: str = ""  # why the team has decided not to fix it; empty if it has not
    trend: Trend | None = None  # of a firm theme, in the latest period
    sequels: Mapping[Review, Rate] = field(default_factory=dict)  # from each retro in `made` to the next, or to today
    verdict: Verdict | None = None  # None unless it is firm, and the retros can tell

    @property
    def fixes(self) -> list[Fix]:
        """The changes that were made for it, oldest first."""
        return list(self.made)

    @property
    def doubts(self) -> list[FrictionRecord]:
        """The items that may be returns, and so stand in the way of "holding" and "too early"."""
        latest = list(self.made.values())[-1] if self.made else None
        if not (self.firm and latest and _has_place(latest)) or _after(self.sightings, latest):
            return []
        unordered = [item for item in self.sightings if item.review is not latest and not latest.is_after(item.review)]
        return [*unordered, *_after(self.lookalikes, latest)]

    @property
    def unsure_changes(self) -> list[Fix]:
        """The changes that may be for it, and so stand in the way of "no fix found" and "came back"."""
        if not (self.firm and self.sightings) or (self.made and not _after(self.sightings, self.made[self.fixes[-1]])):
            return []
        sighting = self.sightings[-1 if self.made else 0]
        return [fix for fix, review in self.rivals.items() if not sighting.review.is_after(review)]

    @property
    def pinned(self) -> bool:
        """Whether a person chose it, so that its address stays."""
        return self.origin != "suggested"

    @property
    def retros(self) -> int:
        """In how many retros it was seen."""
        return retros_with(self.items)

    @property
    def occasions(self) -> int:
        """On how many occasions it is known to have happened."""
        return retros_with(self.sightings)


class Calendar:
    """Counts the retros that came after one, without going through them all."""

    def __init__(self, reviews: Sequence[Review]) -> None:
        self._all = [review.order for review in reviews if _has_place(review)]
        self.last_day = max((review.date for review in reviews if review.date), default=None)
        self._series = grouped((position.series, position) for position in self._all if position.numbered)

    def __len__(self) -> int:
        return len(self._all)

    def after(self, review: Review) -> int:
        """How many retros are known to be later. One with no date has a place only in its own series."""
        position = review.order
        others = self._all if position.dated else self._series.get(position.series, [])
        start = bisect_right(others, position)
        if start < len(others) and not others[start].is_after(position):
            start = bisect_right(others, position.day, key=lambda other: other.day)
        return len(others) - start


def judged(theme: Theme, calendar: Calendar) -> Theme:
    """With its verdict. A piece of a problem can show that it came back, but not that it stopped or had no fix."""
    verdict = _verdict(theme, calendar) if theme.firm and theme.sightings and not theme.unsure_changes else None
    theme = replace(theme, sequels=_sequels(theme, calendar), verdict=verdict)
    if theme.piece and not (verdict and verdict.kind == "recurring"):
        return replace(theme, firm=False, verdict=None, trend=None)
    return theme


def _verdict(theme: Theme, calendar: Calendar) -> Verdict | None:
    """None when the dates cannot tell, or only a reader can."""
    items = theme.sightings
    if not theme.made:
        return Verdict("no-change", before=_rate_before(items, 0, calendar), last_day=calendar.last_day)
    change, review = list(theme.made.items())[-1]
    returns = _after(items, review)
    earlier = [item for item in items if item.review is review or review.is_after(item.review)]
    if not _has_place(review) or not (earlier or returns) or theme.doubts:
        return None  # with doubts it is not early, since no number of further retros would settle it
    after = Rate(retros_with(returns), calendar.after(review))
    before = _rate_before(earlier, after.retros, calendar)
    is_early = after.retros * before.seen < EXPECTED * before.retros
    return Verdict(
        "recurring" if returns else "too-early" if is_early else "holding", change, review, before, after, returns
    )


def _sequels(theme: Theme, calendar: Calendar) -> dict[Review, Rate]:
    reviews = list(filter(_has_place, dict.fromkeys(theme.made.values())))
    seen: list[set[Review]] = [set() for _ in reviews]
    passed = 0
    for item in theme.sightings:
        while passed < len(reviews) and item.review.is_after(reviews[passed]):
            passed += 1
        if passed:
            seen[passed - 1].add(item.review)
    later = [*map(calendar.after, reviews), 0]
    return {one: Rate(len(seen[n]), max(later[n] - later[n + 1], len(seen[n]))) for n, one in enumerate(reviews)}


def _rate_before(items: Sequence[FrictionRecord], retros_after: int, calendar: Calendar) -> Rate:
    """From the first sighting on. One sighting gives no rate of its own, so then all earlier retros count."""
    seen = retros_with(items)
    first = next((item.review for item in items if _has_place(item.review)), None)
    retros = calendar.after(first) + 1 if first and seen > 1 else len(calendar)
    shortest = min(SHORTEST_STRETCH, len(calendar) - retros_after)
    return Rate(seen, max(retros - retros_after, shortest, seen))


def _after(items: Sequence[FrictionRecord], review: Review) -> list[FrictionRecord]:
    return [item for item in items if item.review.is_after(review)]


def _has_place(review: Review) -> bool:
    """Whether a date or a number says where it stands."""
    return review.order.dated or review.order.numbered


def trend_of(sightings: Sequence[FrictionRecord], period: Period, retros_before: int) -> Trend | None:
    """Whether a problem first recurred in a period, or grew in it. With no past, everything would be new."""
    now = retros_with(item for item in sightings if period.holds(item.date))
    earlier = retros_with(sightings) - now
    if retros_before < FEWEST_RISING or now < 2:
        return None
    if not earlier:
        return "new"
    return "rising" if now >= FEWEST_RISING and now * retros_before >= RISE * earlier * len(period.reviews) else None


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


VERDICTS: dict[VerdictKind, str] = {
    "recurring": "Came back",
    "no-change": "No fix found",
    "too-early": "Too early",
    "holding": "Holding",
}


def verdict_sentence(theme: Theme) -> str:
    """The verdict and its evidence, or why there is none."""
    if theme.verdict is None:
        return verdict_evidence(theme)
    return f"{VERDICTS[theme.verdict.kind]}. {verdict_evidence(theme)}"


def verdict_evidence(theme: Theme) -> str:
    """The rates behind the verdict, or why there is none. It gives order in time, and never cause."""
    verdict = theme.verdict
    if verdict is None:
        return _why_no_verdict(theme)
    if verdict.change is None or verdict.made is None:
        until = f" up to {day(verdict.last_day)}" if verdict.last_day else ""
        seen = f"Seen on {count(theme.occasions, 'occasion')}, with no fix found in the retros{until}."
        return " ".join([seen, *_remarks(theme, verdict)])
    change = "the change" if len(theme.fixes) == 1 else f"the latest of {len(theme.fixes)} changes"
    if made_on := day_made(verdict.change, verdict.made):
        change += f" ({day(made_on)})"
    return " ".join([_rates(verdict, change), *_remarks(theme, verdict)])


def sequel_sentence(theme: Theme, fix: Fix) -> str:
    """What followed one of a theme's changes. A loose theme has only whether it was removed."""
    sentences = []
    if theme.firm and (review := theme.made.get(fix)) and review in theme.sequels:
        stretch = "since" if review is list(theme.sequels)[-1] else "up to the next change"
        sentences.append(_followed(theme.sequels[review], stretch))
    if fix.entry.in_force is False:
        sentences.append("It was later removed.")
    return " ".join(sentences)


def cost_phrase(items: Iterable[FrictionRecord]) -> str:
    """As "1 shipped, 3 rework, 2 not stated"."""
    return ", ".join(f"{number:,} {cost or 'not stated'}" for cost, number in cost_counts(items).items())


def _why_no_verdict(theme: Theme) -> str:
    if not theme.items:
        return "No item is in this theme."
    if theme.piece and not theme.firm:
        return "These items may be only a part of a larger problem, so there is no verdict."
    if not theme.firm:
        return "These items may be more than one problem, so there is no verdict."
    if unsure := theme.unsure_changes:
        change = "A later change" if theme.fixes else "A change"
        return f"{change} may be for it, which a reader should check ({unsure[-1].citation})."
    made = f"{count(len(theme.fixes), 'change')} made"
    if theme.doubts:
        return (
            f"{made}. It may have come back, in {count(len(theme.doubts), 'similar item')} that a reader should check."
        )
    return f"{made}, but the dates do not show whether it came back."


def _rates(verdict: Verdict, change: str) -> str:
    before, after = verdict.before, verdict.after
    earlier = f"{before.seen:,} of {before.retros:,} before"
    if not after.retros:
        return f"No retro has been written since {change}; it was seen in {earlier}."
    if not after.seen:
        return f"Not seen in the {count(after.retros, 'retro')} since {change}, against {earlier}."
    since = f"Seen in {after.seen:,} of {count(after.retros, 'retro')} since {change}"
    last = f" It was last seen on {day(verdict.returns[-1].date)}." if verdict.returns[-1].date else ""
    return f"{since}, against {earlier}.{last}" if before.seen else f"{since}.{last}"


def _remarks(theme: Theme, verdict: Verdict) -> list[str]:
    remarks = []
    if theme.declined_fixes and verdict.kind in ("no-change", "recurring"):
        retros = retros_with(theme.declined_fixes)
        remarks.append(f"A fix was proposed and declined in {count(retros, 'retro')}.")
    if verdict.change and verdict.change.entry.in_force is False:
        remarks.append("That change was later removed.")
    return remarks


def _followed(rate: Rate, stretch: str) -> str:
    if not rate.retros:
        return f"No retro was written {stretch}."
    if not rate.seen:
        return f"Not seen in the {count(rate.retros, 'retro')} {stretch}."
    return f"Seen again in {rate.seen:,} of {count(rate.retros, 'retro')} {stretch}."
