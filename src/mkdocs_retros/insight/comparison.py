"""Are we getting better? A period against the one before it, by the best measure that the files can bear."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Literal

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.follow_through import FEWEST_FOR_A_SHARE, follow_through, was_born_done
from mkdocs_retros.insight.incidents import Archive, middle
from mkdocs_retros.insight.ledger import FrictionRecord, is_costly
from mkdocs_retros.insight.recency import held
from mkdocs_retros.insight.trends import (
    FEWEST_TO_COMPARE,
    Period,
    all_time,
    days_between,
    period_between,
    previous_period,
)
from mkdocs_retros.insight.wording import count, duration, percent

Direction = Literal["better", "worse", "unclear"]
Measure = Literal["cost", "promises", "incidents", "recovery"]

HEADLINES = {"better": "Getting better", "worse": "Getting worse", "unclear": "No clear change"}
SUBJECTS = {
    "cost": "Friction items that cost rework or reached a release, per retro",
    "promises": "Promises kept, of those whose fate was recognised",
    "incidents": "Incident reports found",
    "recovery": "Median time to recover",
}
# A team whose work has not changed is told that it has at most one time in twenty.
SIGNIFICANCE, SHUFFLES = 0.05, 2000
# With fewer incidents in both periods, the test passes only a gap so wide that "no clear change" would mislead.
FEWEST_TO_TELL = 10
# Where fewer items than this say what they cost, the count follows the authors' wording more than the work.
TELLING_SHARE = 0.25
# Incidents come in bursts, so what is shuffled is the count of each twelfth of a period.
STRETCHES = 12
# Times to recover are compared when so many incidents on each side give one, and this share of them.
FEWEST_TIMES, SHARE_TIMED = 3, 2 / 3
# With a smaller share of all postmortems up to the earlier period's end, a rise shows only that writing began.
EARLIER_SHARE = 0.1


@dataclass(frozen=True)
class Figure:
    """What a measure gives for one period."""

    period: Period
    count: int  # costly items, promises kept, incidents, or incidents with a time
    total: int | None  # retros, or promises with a known fate
    value: float | None  # None when there is too little to go by
    text: str
    sample: Sequence[float]  # what the test shuffles; lower is better


@dataclass(frozen=True)
class Comparison:
    """One measure in two periods."""

    measure: Measure
    latest: Figure
    previous: Figure | None
    direction: Direction

    @property
    def sentence(self) -> str:
        """Both figures, and whether chance can explain the gap."""
        period = self.latest.period
        stated = f"{SUBJECTS[self.measure]}: {self.latest.text} {f'in {period.name}' if period.start else 'so far'}"
        if not self.previous:
            return f"{stated}. The record is too short or too sparse to set its last period against the one before."
        length = f"the {period.days} days" if self.previous.period.days == period.days else "all the time"
        stated += f", against {self.previous.text} in {length} before."
        if self.latest.text == self.previous.text:
            return stated
        chance = "Chance cannot be ruled out." if self.direction == "unclear" else "Chance seldom makes such a gap."
        return f"{stated} {chance}"


@dataclass(frozen=True)
class Trend:
    """The answer. `overall` is None for a team whose files bear no measure."""

    overall: Comparison | None
    recovery: Comparison | None = None
    packages: Mapping[str, Comparison] = field(default_factory=dict)
    uncounted: int = 0  # the retros among postmortems, in both periods, that were not read as one

    @property
    def direction(self) -> Direction:
        """Better or worse only when a test says so, and no other says the opposite."""
        found = {one.direction for one in (self.overall, self.recovery) if one and one.direction != "unclear"}
        return found.pop() if len(found) == 1 else "unclear"

    @property
    def headline(self) -> str:
        """The answer in a few words."""
        if not self.overall:
            return "This site cannot tell"
        if self.direction != "unclear" and self.overall.direction == "unclear":
            return "Quicker to recover" if self.direction == "better" else "Slower to recover"
        latest, previous = self.overall.latest, self.overall.previous
        if not previous:
            return "Nothing to compare"
        is_few = self.overall.measure == "incidents" and latest.count + previous.count < FEWEST_TO_TELL
        return "Too few to tell" if is_few and self.direction == "unclear" else HEADLINES[self.direction]

    @property
    def sentences(self) -> tuple[str, ...]:
        """The figures behind the answer, or why there are none."""
        if not self.overall:
            return ("It needs friction with its cost, or promises that were followed up, and recognised too little.",)
        told = tuple(one.sentence for one in (self.overall, self.recovery) if one)
        if not self.uncounted:
            return told
        return (*told, f"Left out: {count(self.uncounted, 'retro')} of that time in which no incident was recognised.")


def trend(analysis: Analysis, period: Period) -> Trend:
    """By incidents for postmortems; otherwise by cost where it is stated, and else by promises kept."""
    ledger, previous = analysis.ledger, previous_period(analysis.ledger, period)
    if ledger.is_of_incidents:
        if previous and fmean((one.date or "9") <= (previous.end or "") for one in ledger.all_reviews) < EARLIER_SHARE:
            previous = None
        # Few incidents give a time to recover, so the period's are set against all the earlier ones.
        past = previous and ledger.span and period_between(ledger, ledger.span[0], previous.end)
        recovery = _compare("recovery", partial(_recovery, analysis), period, past or None, SIGNIFICANCE / 2)
        overall = _compare("incidents", partial(_incidents, analysis), period, previous, SIGNIFICANCE / 2)
        others = (one for one in analysis.derived(held) if not one.document.incident)
        uncounted = sum(period.holds(one.date) or bool(previous and previous.holds(one.date)) for one in others)
        return Trend(overall, recovery if recovery and recovery.previous else None, uncounted=uncounted)
    if overall := compare_costs(period, previous):
        return Trend(overall, packages=_by_package(period, previous) if previous else {})
    promises = analysis.derived(follow_through)
    if promises.share is None or fmean(was_born_done(analysis, one) for one in promises.promises) > 0.5:
        return Trend(None)
    kept = partial(_promises, analysis)
    return Trend(_compare("promises", kept, period, previous) or _compare("promises", kept, all_time(ledger), None))


def compare_costs(period: Period, previous: Period | None, significance: float = SIGNIFICANCE) -> Comparison | None:
    """None unless the period's retros say what their friction cost."""
    return _compare("cost", _costs, period, previous, significance)


def tells_costs(items: Sequence[FrictionRecord]) -> bool:
    """Whether enough of some items say what they cost. An incident's causes all reached users, and say nothing."""
    told = [bool(item.entry.cost) for item in items if not item.document.incident]
    return bool(told) and fmean(told) >= TELLING_SHARE


def is_beyond_chance(sample: Sequence[float], other: Sequence[float], significance: float) -> bool:
    """A two-sided permutation test: whether dealing the values out anew seldom parts the two means as far."""
    pool, observed, chance = sorted([*sample, *other]), sum(sample), random.Random(0)
    side = 1 if fmean(sample) > fmean(other) else -1
    as_far = 1
    for _ in range(SHUFFLES):
        as_far += side * (sum(chance.sample(pool, len(sample))) - observed) > -1e-9
        if as_far > significance / 2 * SHUFFLES:
            return False
    return True


def _compare(
    measure: Measure,
    figure_of: Callable[[Period], Figure],
    period: Period,
    previous: Period | None,
    significance: float = SIGNIFICANCE,
) -> Comparison | None:
    now, before = figure_of(period), figure_of(previous) if previous else None
    if now.value is None:
        return None
    if before is None or before.value is None:
        return Comparison(measure, now, None, "unclear")
    direction: Direction = "unclear"
    if now.sample and before.sample and is_beyond_chance(now.sample, before.sample, significance):
        is_better = now.value > before.value if measure == "promises" else now.value < before.value
        if is_better == (fmean(now.sample) < fmean(before.sample)) and now.text != before.text:
            direction = "better" if is_better else "worse"
    return Comparison(measure, now, before, direction)


def _by_package(period: Period, previous: Period) -> dict[str, Comparison]:
    """Each package is one more chance of a false alarm, so they share the significance."""
    names = Counter(review.document.package for review in period.reviews)
    pairs = {name: (period.of_package(name), previous.of_package(name)) for name, _ in names.most_common() if name}
    pairs = {name: pair for name, pair in pairs.items() if min(len(one.reviews) for one in pair) >= FEWEST_TO_COMPARE}
    found = {name: compare_costs(*pair, SIGNIFICANCE / len(pairs)) for name, pair in pairs.items()}
    return {name: one for name, one in found.items() if one and one.previous} if len(names) > 1 else {}


def _costs(period: Period) -> Figure:
    """Retros are shuffled, not items: one bad day writes several."""
    costly = Counter(item.review for item in period.items if is_costly(item))
    retros, rate = len(period.reviews), costly.total() / (len(period.reviews) or 1)
    sample = [costly[review] for review in period.reviews]
    return Figure(period, costly.total(), retros, rate if tells_costs(period.items) else None, f"{rate:.2f}", sample)


def _promises(analysis: Analysis, period: Period) -> Figure:
    """Late promises are open for want of time, so the test leaves open ones out."""
    made = analysis.derived(follow_through).where(lambda action: period.holds(action.date))
    unkept = defaultdict(list)
    for promise in made.promises:
        if promise.standing not in ("unknown", "open"):
            unkept[promise.last.review].append(promise.standing != "done")
    kept, known = made.counts["done"], made.known
    share = kept / known if known >= FEWEST_FOR_A_SHARE else None
    return Figure(period, kept, known, share, percent(kept, known), [*map(fmean, unkept.values())])


def _incidents(analysis: Analysis, period: Period) -> Figure:
    """The latest period ends at an incident by definition, so the test leaves that one out."""
    archive = analysis.derived(Archive)
    inside, sample = archive.within(period), [0] * STRETCHES
    for one in inside:
        if period.start and one.date and one is not archive.incidents[-1]:
            sample[days_between(period.start, one.date) * STRETCHES // period.days] += 1
    return Figure(period, len(inside), None, len(inside), f"{len(inside):,}", sample)


def _recovery(analysis: Analysis, period: Period) -> Figure:
    """On a log scale, or the one worst outage would decide."""
    inside = analysis.derived(Archive).within(period)
    minutes = [one.incident.minutes for one in inside if one.incident.minutes is not None]
    median = middle(minutes) if len(minutes) >= max(FEWEST_TIMES, SHARE_TIMED * len(inside)) else None
    text = f"{duration(median or 0)} ({count(len(minutes), 'incident')})"
    return Figure(period, len(minutes), len(inside), median, text, [*map(math.log1p, minutes)])
