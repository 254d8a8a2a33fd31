"""What is kept from one rebuild to the next, so that an edit costs only the pages that it can change."""

from typing import Generic, TypeVar

T = TypeVar("T")


class Memory(Generic[T]):
    """What the last rebuild made, with what it was made from."""

    def __init__(self) -> None:
        self._surroundings: object = None
        self._last: dict[str, tuple[object, T]] = {}
        self._next: dict[str, tuple[object, T]] = {}

    def begin(self, surroundings: object) -> None:
        """Start a rebuild. When what every page depends on has changed, nothing is kept."""
        self._last = self._next if surroundings == self._surroundings else {}
        self._surroundings, self._next = surroundings, {}

    def recall(self, key: str, inputs: object) -> T | None:
        """What the last rebuild made of the same inputs."""
        known = self._last.get(key)
        return known[1] if known and known[0] == inputs else None

    def keep(self, key: str, inputs: object, made: T) -> T:
        """Offer it to the next rebuild."""
        self._next[key] = (inputs, made)
        return made
