"""The former names of `workers`, until `render/site.py` imports that."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from mkdocs_retros.workers import Worker, should_fork

__all__ = ["Forked", "should_fork"]

T = TypeVar("T")


class Forked(Worker[T]):
    """A worker that has begun."""

    def __init__(self, make: Callable[[], Iterable[T]]) -> None:
        super().__init__(lambda: list(make()))
        self.__enter__()

    def close(self) -> None:
        """End it."""
        self.__exit__()
