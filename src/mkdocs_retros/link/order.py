"""The order of retros: by their dates, and by their numbers where a series states none."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from mkdocs_retros.link.issues.grouping import is_about_an_issue
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Stage

# the "10" of "sprint-10"
NUMBER = re.compile(r"[0-9]{1,18}")


@dataclass(frozen=True, order=True)
class Position:
    """Where a retro stands among the others. Positions sort oldest first."""

    day: str  # an undated retro borrows that of the one before it in its series, so never show this
    time: str = ""  # only when it can be trusted
    series: str = ""
    numbers: tuple[int, ...] = ()
    path: str = ""
    stage: int = 0
    dated: bool = field(default=True, compare=False)  # the day is its own
    numbered: bool = field(default=False, compare=False)  # its numbers count retros, and are not those of an issue

    def is_after(self, other: "Position") -> bool:
        """Known to be later. Of two retros on one day neither is, unless their times or their numbers say so."""
        if self.dated and other.dated:
            if self.time and other.time and self.time != other.time:
                return self.time > other.time
            if self.day != other.day:
                return self.day > other.day
        return self.numbered and other.numbered and self.series == other.series and self.numbers > other.numbers


class Order:
    """The position of every retro. In a serial file, each stage is a retro."""

    def __init__(self, documents: Iterable[Document]) -> None:
        by_series = defaultdict(list)
        for document in documents:
            if document.kind == "retro":
                for position, stated in _own_positions(document):
                    by_series[position.series].append((position, stated))
        self._positions = {
            (position.path, position.stage): position for series in by_series.values() for position in _in_step(series)
        }

    def of(self, retro: Document, stage: int | None = None) -> Position:
        """Of a whole retro, or of the stage with this index."""
        if retro.serial:
            return self._positions[retro.path, stage or 0]
        whole = self._positions[retro.path, 0]
        if stage is None:
            return whole
        part = retro.stages[stage]
        if len(retro.stages) == 1 or not part.day:
            return replace(whole, stage=stage)
        return replace(whole, day=part.day, time=_exact_time(part), stage=stage)


def folder_of(path: str) -> str:
    """What the retros of one team share: their folder, without the numbers of "sprint-3/" or "2026/"."""
    return NUMBER.sub("", posixpath.dirname(path).lower())


def _own_positions(retro: Document) -> list[tuple[Position, bool]]:
    """Each with whether its author stated its date."""
    if retro.serial:
        return [(_of_stage(retro, index), stage.at_source == "stated") for index, stage in enumerate(retro.stages)]
    return [(_of_file(retro), retro.date_source == "stated")]


def _of_stage(retro: Document, index: int) -> Position:
    stage = retro.stages[index]
    day, numbers = stage.day or "", _numbers(stage.name)
    return Position(day, _exact_time(stage), retro.path, numbers, retro.path, index, bool(day), bool(numbers))


def _of_file(retro: Document) -> Position:
    last = max(retro.stages, key=lambda stage: stage.at or "", default=None)
    time = _exact_time(last) if last else ""
    name = NUMBER.split(posixpath.basename(retro.path).lower())[0]
    numbers = _numbers(retro.path)
    return Position(
        day=retro.date or "",
        time=time if last and last.day == retro.date else "",
        series=posixpath.join(folder_of(retro.path), name),
        numbers=numbers,
        path=retro.path,
        dated=bool(retro.date),
        numbered=bool(numbers) and not is_about_an_issue(retro),
    )


def _exact_time(stage: Stage) -> str:
    return stage.at if stage.at and stage.precision == "exact" else ""


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(int(number) for number in NUMBER.findall(text))


def _in_step(series: list[tuple[Position, bool]]) -> Iterator[Position]:
    """A retro that states no date comes after the one numbered before it, whenever it was committed."""
    before: Position | None = None
    for own, stated in sorted(series, key=lambda pair: (pair[0].numbers, pair[0].path, pair[0].stage)):
        position = own
        if own.numbered and not stated and before and own < before:
            position = replace(own, day=before.day, time=before.time, dated=False)
        if own.numbered:
            before = position
        yield position
