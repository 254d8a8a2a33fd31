"""A long list, split over pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")

# How many pages are offered on each side of the present one.
NEIGHBOURS = 3


@dataclass(frozen=True)
class ListPage(Generic[T]):
    """One page of a long list."""

    first_key: str
    number: int
    count: int
    entries: Sequence[T]
    total: int

    def key(self, number: int | None = None) -> str:
        """The key of this page, or of another of the same list."""
        number = number or self.number
        if number == 1:
            return self.first_key
        return f"{self.first_key.rstrip('/')}/page/{number}"

    @property
    def offered(self) -> Iterator[int | None]:
        """The first page, the last, and those near this one. None stands for a gap."""
        for number in range(1, self.count + 1):
            distance = abs(number - self.number)
            if number in (1, self.count) or distance <= NEIGHBOURS:
                yield number
            elif distance == NEIGHBOURS + 1:
                yield None


@dataclass(frozen=True)
class ListView:
    """What gives a template its `list_page`."""

    list_page: ListPage[Any]


def split_list(key: str, entries: Sequence[T], size: int) -> Iterator[ListPage[T]]:
    """At least one page, even for no entries."""
    starts = range(0, max(len(entries), 1), size)
    for place, start in enumerate(starts, 1):
        yield ListPage(key, place, len(starts), entries[start : start + size], len(entries))
