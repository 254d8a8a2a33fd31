"""The caches of one root, which a host opens and hands to whatever works out something costly."""

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.settings import Settings


class Caches:
    """One cache for each purpose, so that a command loads only what it uses and drops nothing that another needs."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._open: dict[str, Cache] = {}

    def __getitem__(self, purpose: str) -> Cache:
        if purpose not in self._open:
            self._open[purpose] = Cache(self._settings, purpose)
        return self._open[purpose]

    def shared(self, key: str) -> Cache:
        """A cache of its own for one value that is the same for every root, such as a compiled template."""
        return Cache(self._settings, key[:32], for_any_root=True)
