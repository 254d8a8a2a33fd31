"""Pages kept from one rebuild to the next, so that an edit costs only the pages that it can change."""

from collections.abc import Callable

from mkdocs_retros.render.output import Page


class Memory:
    def __init__(self) -> None:
        self._surroundings: object = None
        self._last: dict[str, tuple[object, Page]] = {}
        self._next: dict[str, tuple[object, Page]] = {}

    def begin(self, surroundings: object) -> None:
        """Start a rebuild. When what every page depends on has changed, nothing is kept."""
        self._last = self._next if surroundings == self._surroundings else {}
        self._surroundings, self._next = surroundings, {}

    def page(self, key: str, inputs: object, make: Callable[[], Page]) -> Page:
        known = self._last.get(key)
        self._next[key] = known if known and known[0] == inputs else (inputs, make())
        return self._next[key][1]
