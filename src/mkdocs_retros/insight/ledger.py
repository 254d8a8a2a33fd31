"""The things that are counted: reviews, and the friction items in them."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Generic, TypeVar

from mkdocs_retros.link.issues.grouping import grouped
from mkdocs_retros.link.series import Order, Position
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Friction, Place, Stage, Statement

E = TypeVar("E", bound=Statement, covariant=True)


@dataclass(frozen=True, eq=False)
class Review:
    """One retro, as a denominator. In a file of milestone retros, each milestone is one."""

    document: Document
    stage: int | None
    date: str | None
    time: str | None  # only when it can be trusted
    counted: bool  # has a section for wins or friction: one that is still in planning would only dilute the rate
    order: Position

    @property
    def meeting(self) -> Stage | None:
        """The part of its file that it is, when it is not the whole."""
        return None if self.stage is None else self.document.stages[self.stage]

    @property
    def stages(self) -> tuple[Stage, ...]:
        """Those of its file, or only its own."""
        return (self.meeting,) if self.meeting else self.document.stages

    @property
    def states_its_date(self) -> bool:
        """Whether it has a day that is its author's, or git's correction of that."""
        return bool(self.date) and any(stage.stated_at for stage in self.stages)

    def is_after(self, other: "Review") -> bool:
        """Known to be later."""
        return self.order.is_after(other.order)


@dataclass(frozen=True, eq=False)
class Record(Generic[E]):
    """An entry, and the retro that it was written in."""

    entry: E
    review: Review

    @property
    def document(self) -> Document:
        """The file that it is in."""
        return self.review.document

    @property
    def date(self) -> str | None:
        """That of its retro."""
        return self.review.date

    @property
    def place(self) -> Place:
        """Its file and line."""
        return Place(self.document.path, self.entry.line)

    @property
    def citation(self) -> str:
        """As "path:line"."""
        return f"{self.document.path}:{self.entry.line}"


FrictionRecord = Record[Friction]


def is_counted(item: Friction) -> bool:
    """User-side entries are often praise, so they stay out of every rate."""
    return item.side != "user"


def is_costly(item: FrictionRecord) -> bool:
    """Whether it cost rework, or reached a release or users."""
    return item.entry.cost in ("shipped", "rework")


def is_written_up(document: Document) -> bool:
    """Whether it has wins or friction written up, and so counts in a rate."""
    return bool(document.frictions) or any(stage.reviewed for stage in document.stages)


def retros_with(records: Iterable[Record[Statement]]) -> int:
    """In how many retros some entries were written."""
    return len({record.review for record in records})


def newest_first(entries: Sequence[Record[E]]) -> list[Record[E]]:
    """Retros from the latest back, with each one's entries still in their author's order."""
    by_retro = [list(own) for _, own in groupby(entries, key=lambda record: record.review)]
    return [record for own in reversed(by_retro) for record in own]


class Ledger:
    """Every entry of every retro, oldest first."""

    def __init__(self, documents: tuple[Document, ...]) -> None:
        self.retros = [document for document in documents if document.kind == "retro"]
        order = Order(self.retros)
        unordered = (review for retro in self.retros for review in _reviews(retro, order))
        every = sorted(unordered, key=lambda review: review.order)
        self.all_reviews = every
        self.reviews_in = grouped((review.document.path, review) for review in every)  # by file
        self.reviews = [review for review in every if review.counted]
        self.wins = _records(every, lambda retro: retro.wins)
        self.changes = _records(every, lambda retro: retro.changes)
        self.actions = _records(every, lambda retro: retro.actions)
        self.lenses = _records(every, lambda retro: retro.lenses)
        self.all_items = _records(every, lambda retro: retro.frictions)
        self.items = [item for item in self.all_items if is_counted(item.entry)]
        self.wins_in = Counter(win.review for win in self.wins)
        self.items_in: defaultdict[Review, list[FrictionRecord]] = defaultdict(list)
        for item in self.items:
            self.items_in[item.review].append(item)
        dates = [review.date for review in every if review.date]
        self.span = (min(dates), max(dates)) if dates else None
        reports = [review for review in every if review.document.format != "lessons"]
        self.is_of_incidents = 2 * sum(bool(review.document.incident) for review in reports) > len(reports)

    def review_at(self, path: str, line: int) -> Review:
        """Of the retros in one file, the one that holds a line."""
        reviews = self.reviews_in[path]
        starts = {one.meeting.line: one for one in reviews if one.meeting and one.meeting.line <= line}
        return starts[max(starts)] if starts else reviews[0]


def _reviews(retro: Document, order: Order) -> Iterator[Review]:
    parts = [(index, stage.day, stage.reviewed) for index, stage in enumerate(retro.stages) if retro.serial]
    for index, day, counted in parts if retro.serial else [(None, retro.date, is_written_up(retro))]:
        position = order.of(retro, index)
        yield Review(
            retro, index, day[:10] if day else None, (position.dated and position.time) or None, counted, position
        )


def in_stage(entries: Sequence[E], stage: int) -> Sequence[E]:
    """Entries are in the order of their stages, so a file of thousands costs no more for each than a file of three."""
    start, end = (bisect_left(entries, at, key=lambda entry: entry.stage) for at in (stage, stage + 1))
    return entries[start:end]


def _records(reviews: Sequence[Review], entries_of: Callable[[Document], Sequence[E]]) -> list[Record[E]]:
    records: list[Record[E]] = []
    for review in reviews:
        entries = entries_of(review.document)
        if review.stage is not None:
            entries = in_stage(entries, review.stage)
        records += (Record(entry, review) for entry in entries)
    return records
