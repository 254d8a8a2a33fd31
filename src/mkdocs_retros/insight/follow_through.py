"""Promises by fate. Every count of promises on any page comes from `follow_through`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal, get_args

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.ledger import Record, Review, newest_first
from mkdocs_retros.insight.recency import last_edited
from mkdocs_retros.link.fates import SETTLED
from mkdocs_retros.link.promises import EXPLANATION, FEWEST_WORDS_IN_A_NAME, REMARK
from mkdocs_retros.model.entries import Action, Place
from mkdocs_retros.text.terms import language_of, terms
from mkdocs_retros.text.vocabulary import tables

ActionRecord = Record[Action]

# A fate, or that a promise was made again. From the firmest sign that it was not kept, to none.
Standing = Literal["not-done", "promised-again", "partly", "open", "dropped", "unknown", "done"]
STANDINGS: tuple[Standing, ...] = get_args(Standing)
STANDING_NAMES: dict[Standing, str] = {
    "not-done": "Not done",
    "promised-again": "Promised again",
    "partly": "Partly done",
    "open": "Last seen open",
    "dropped": "Dropped",
    "unknown": "Not stated",
    "done": "Done",
}
# With fewer, one promise moves the share by more than ten points.
FEWEST_FOR_A_SHARE = 10
# A later text speaks of a promise when it has this share of the promise's first terms, and at least two.
TERMS_SOUGHT, SHARE_FOUND = 8, 0.6


@dataclass(frozen=True, eq=False)
class Promise:
    """One thing that was promised, however often."""

    made: tuple[ActionRecord, ...]  # each time, oldest first

    @property
    def last(self) -> ActionRecord:
        """Its latest wording, whose status is that of the promise."""
        return self.made[-1]

    @property
    def name(self) -> str:
        """What it asks for, without remarks. A first clause of a word or two is only a label."""
        action = self.last.entry
        clauses = EXPLANATION.split(REMARK.sub("", (action.title or action.text).removeprefix(action.voice)))
        return clauses[0] if len(clauses[0].split()) >= FEWEST_WORDS_IN_A_NAME else " ".join(clauses[:2])

    @property
    def times(self) -> int:
        """In how many retros it was made."""
        return len({record.review for record in self.made})

    @property
    def standing(self) -> Standing:
        """Promising it again says more than a box that was left unticked."""
        status = self.last.entry.status
        return "promised-again" if self.times > 1 and status in (None, "open") else status or "unknown"

    @property
    def as_of(self) -> str | None:
        """The day of the statement that gives it its standing. Nothing is known of the time since."""
        return self.last.date if self.standing == "promised-again" else self.last.entry.as_of

    @property
    def is_followed_up(self) -> bool:
        """Whether more is known than that it was open on the day that it was promised."""
        return self.standing != "unknown" and (self.standing, self.last.entry.basis) != ("open", "own")

    def was_undone_on(self, day: str) -> bool:
        """Whether it was dropped, is open in the tracker, or was made again or found unfinished on or after a day."""
        if self.standing == "dropped" or (self.standing == "open" and self.last.entry.settled_by):
            return True
        days = [record.date for record in self.made[1:]] + ([] if self.standing == "done" else [self.as_of])
        return any(stated and stated >= day for stated in days)


@dataclass(frozen=True)
class FollowThrough:
    """Some promises, the latest first, and their counts. The actions page has one row for each."""

    promises: Sequence[Promise]

    @cached_property
    def counts(self) -> Counter[Standing]:
        """They add up to the number of promises."""
        return Counter(promise.standing for promise in self.promises)

    @property
    def known(self) -> int:
        """How many have a stated fate. What nobody stated is neither kept nor broken."""
        return len(self.promises) - self.counts["unknown"]

    @property
    def share(self) -> int | None:
        """The per cent of the `known` that were done. None unless most were followed up, as the rest may differ."""
        followed_up = sum(promise.is_followed_up for promise in self.promises)
        is_enough = followed_up >= FEWEST_FOR_A_SHARE and followed_up * 2 >= len(self.promises)
        return round(100 * self.counts["done"] / self.known) if is_enough else None

    @cached_property
    def unsettled(self) -> list[Promise]:
        """Those last said to be unfinished, or promised again: the most often made first, then by standing."""
        owed = (promise for promise in self.promises if promise.standing not in (*SETTLED, "unknown"))
        return sorted(owed, key=lambda promise: (-promise.times, STANDINGS.index(promise.standing)))

    @cached_property
    def chores(self) -> set[str]:
        """The names of those that were done. One that is asked for in the same words again may be a template's."""
        return {promise.name for promise in self.promises if promise.standing == "done"}

    def overdue(self, today: date) -> list[Promise]:
        """Those whose day has passed with no word that they are settled, the longest first."""
        waiting = (promise for promise in self.promises if promise.standing not in SETTLED)
        late = (promise for promise in waiting if (promise.last.entry.due or "9") < today.isoformat())
        return sorted(late, key=lambda promise: promise.last.entry.due or "")

    def where(self, was_made_in: Callable[[ActionRecord], object]) -> "FollowThrough":
        """The same for a part, such as a period, by where each promise was last made."""
        return FollowThrough([promise for promise in self.promises if was_made_in(promise.last)])

    def of(self, action: Action) -> Promise:
        """The promise of which an action is one wording."""
        return self._by_action[id(action)]

    @cached_property
    def _by_action(self) -> dict[int, Promise]:
        return {id(record.entry): promise for promise in self.promises for record in promise.made}


def follow_through(analysis: Analysis) -> FollowThrough:
    """Ask for it as `analysis.derived(follow_through)`."""
    actions = analysis.ledger.actions
    promises: dict[ActionRecord, list[ActionRecord]] = {}  # by the last time that each was made
    at: dict[Place, ActionRecord] = {}
    for action in actions:
        earlier = at.get(action.entry.repeats[-1]) if action.entry.repeats else None
        # A reader may find that it was done before it was asked for once more. Then that was another promise.
        goes_on = earlier and (earlier.entry.status not in SETTLED or earlier.entry.status == action.entry.status)
        promises[action] = [*(promises.pop(earlier, ()) if earlier and goes_on else ()), action]
        at[action.place] = action
    return FollowThrough([Promise(tuple(promises[last])) for last in newest_first(actions) if last in promises])


def last_stated_in(analysis: Analysis, promise: Promise) -> Review:
    """The retro that has the last word on a promise."""
    ledger, evidence = analysis.ledger, promise.last.entry.evidence
    if evidence and evidence.path in ledger.reviews_in:
        return max(ledger.review_at(evidence.path, evidence.line), promise.last.review, key=lambda one: one.order)
    return promise.last.review


def was_born_done(analysis: Analysis, promise: Promise) -> bool:
    """Whether it is ticked in a retro that has not changed since its day: a record of work, and no promise kept."""
    action = promise.last
    edited = last_edited(analysis, action.document.path)
    return (promise.standing, action.entry.basis) == ("done", "own") and bool(edited) and edited == action.date


def is_spoken_of_since(analysis: Analysis, promise: Promise) -> bool:
    """Whether the prose of a later retro, or a later commit, has most of its words. Many are kept with no tick."""
    stems = dict.fromkeys(terms(promise.name, language_of([promise.last.entry.text])))
    sought = [stem for stem in stems if stem not in tables()["promise"]["usual"]][:TERMS_SOUGHT]
    needed = max(2, SHARE_FOUND * len(sought))
    # A retro may carry on a promise that was kept the day before.
    later = _written_since(analysis, promise.made[0].review, last_stated_in(analysis, promise))
    return any(sum(map(text.casefold().__contains__, sought)) >= needed for text in later)


def _written_since(analysis: Analysis, first: Review, review: Review) -> Iterator[str]:
    """The subjects of commits from the day of `first` on, and the paragraphs of the retros after `review`."""
    ledger, history = analysis.ledger, analysis.linked.work.files.history
    if since := first.date or review.date:
        later = (commit for commit in history.log.commits if commit.day >= since)
        own = {(history.place_of(one.document.path),) for one in (first, review)}
        yield from (commit.subject for commit in later if commit.files not in own)
    for path, reviews in ledger.reviews_in.items():
        if reviews[-1].is_after(review):
            paragraphs = reviews[0].document.paragraphs
            yield from (one.text for one in paragraphs if ledger.review_at(path, one.line).is_after(review))
