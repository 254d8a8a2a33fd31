"""What the next retro should start from: the last promises, and the problems that go on or have stopped."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import pairwise

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.follow_through import Promise, follow_through
from mkdocs_retros.insight.ledger import FrictionRecord, Review
from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.link.issues.grouping import is_about_an_issue

# "Lately" is the last few retros or, for a team that writes one for each issue, those of the last fortnight.
FEWEST_LATELY, LATELY = 3, timedelta(days=14)
# A team's meetings are its series of retros for as long as they have gone on this near to its last retro of any kind.
MEETINGS_LAPSE = timedelta(days=45)


@dataclass(frozen=True)
class Raised:
    """A theme, as far as it was raised in one series of retros."""

    theme: Theme
    items: tuple[FrictionRecord, ...]
    places: tuple[int, ...]  # of the retros that raised it, counted from the first of the series

    @property
    def longest_gap(self) -> int:
        """The most retros that it ever took to come up again."""
        return max(later - earlier for earlier, later in pairwise(self.places))


class Agenda:
    """Ask for it as `analysis.derived(Agenda)`. Postmortems have a review of their own, and are not in the series."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self.retros = _series(analysis)
        self.lately = _lately(self.retros)
        self._places = {review: place for place, review in enumerate(self.retros)}
        self.promises = analysis.derived(follow_through).where(lambda action: action.review in self._places)

    @cached_property
    def twice(self) -> list[Promise]:
        """The unsettled promises that were made more than once."""
        return [promise for promise in self.promises.unsettled if promise.times > 1]

    @cached_property
    def last_promises(self) -> list[Promise]:
        """The others of the last retro that has any, unless that was long ago."""
        last = next((promise.last.review for promise in self.promises.promises), None)
        return [promise for promise in self._once if promise.last.review is last] if last in self.lately else []

    @cached_property
    def earlier_promises(self) -> list[Promise]:
        """The answered ones of late, then older ones last seen unfinished, then the unanswered of late."""
        lately, shown = set(self.lately), set(self.last_promises)
        unfinished = set(self.promises.unsettled)
        chosen = [one for one in self._once if one not in shown and (one.last.review in lately or one in unfinished)]
        return sorted(chosen, key=lambda one: (one.standing == "unknown", one.last.review not in lately))

    @cached_property
    def _once(self) -> list[Promise]:
        twice = set(self.twice)
        return [promise for promise in self.promises.promises if promise not in twice]

    @cached_property
    def still_raised(self) -> list[Raised]:
        """The themes that came up lately and not for the first time, those of the most recent retros first."""
        first = len(self.retros) - len(self.lately)
        going = [raised for raised in self._raised if raised.places[-1] >= first]
        return sorted(going, key=lambda one: (-sum(place >= first for place in one.places), -len(one.places)))

    @cached_property
    def stopped(self) -> list[Raised]:
        """The themes that have been absent lately, and for longer than ever before. The most often raised lead."""
        quiet = [one for one in self._raised if self.quiet_for(one) >= max(len(self.lately), one.longest_gap + 1)]
        return sorted(quiet, key=lambda one: (-len(one.places), self.quiet_for(one)))

    def quiet_for(self, raised: Raised) -> int:
        """The retros since the last that raised it."""
        return len(self.retros) - 1 - raised.places[-1]

    @cached_property
    def _raised(self) -> list[Raised]:
        found = []
        for theme in self._analysis.themes.ranked:
            items = tuple(item for item in theme.sightings if item.review in self._places)
            places = tuple(sorted({self._places[item.review] for item in items}))
            if len(places) > 1:
                found.append(Raised(theme, items, places))
        return found


def _series(analysis: Analysis) -> list[Review]:
    """A team's meetings if it holds them, or else the retros of its issues. An undated retro has no place in either."""
    ledger = analysis.ledger
    promising = {record.review for record in ledger.actions}
    written = [review for review in ledger.all_reviews if review.counted or review in promising]
    retros = [review for review in written if not review.document.incident]
    retros = [review for review in retros if review.date] or retros
    meetings = [review for review in retros if is_a_meeting(review)]
    if len(meetings) > 1 and _day(retros[-1]) - _day(meetings[-1]) <= MEETINGS_LAPSE:
        return meetings
    return retros


def is_a_meeting(review: Review) -> bool:
    """Whether a team held it, and not for one issue."""
    document = review.document
    by_a_team = all(item.side == "team" for item in document.frictions)
    return by_a_team and not is_about_an_issue(document) and bool(document.actions or document.wins)


def _day(review: Review) -> date:
    return date.fromisoformat(review.date) if review.date else date.min


def _lately(retros: Sequence[Review]) -> list[Review]:
    if all(map(is_a_meeting, retros)):
        return list(retros[-FEWEST_LATELY:])
    recent = sum(bool(review.date) and _day(retros[-1]) - _day(review) < LATELY for review in retros)
    return list(retros[-max(recent, FEWEST_LATELY) :])
