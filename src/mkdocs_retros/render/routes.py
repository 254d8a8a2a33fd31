"""The links that follow from the site's addresses alone. They are all that a template may ask for by itself."""

from collections.abc import Mapping
from functools import cache, lru_cache
from urllib.parse import quote, urlencode

from mkdocs_retros.render.addresses import ROOT, Addresses, segment


class Routes:
    """Links to pages by their key, and to lists with filters."""

    root = ROOT

    def __init__(self, addresses: Addresses) -> None:
        self.addresses = addresses
        self._url = cache(addresses.url)

    @staticmethod
    @lru_cache(maxsize=50_000)
    def key(family: str, name: str) -> str:
        """The key of the page for `name`, among those of its family."""
        return f"{family}/{segment(name)}"

    def page(self, key: str, anchor: str = "") -> str:
        """The page with this key."""
        url = ROOT + self._url(key)
        return f"{url}#{quote(anchor)}" if anchor else url

    def asset(self, name: str) -> str:
        """A file that is not a page."""
        return ROOT + quote(self.addresses.asset(name))

    def explore(self, **filters: str | None) -> str:
        """The explorer on the items behind a figure. Like every figure, it leaves out the user side unless told."""
        return self.filtered("explore/", {"side": "counted"} | filters)

    def documents(self, **filters: str | None) -> str:
        """The list of documents."""
        return self.filtered("files/", filters)

    def reviewed(self, **filters: str | None) -> str:
        """The retros behind a denominator."""
        return self.filtered("reviewed/", filters)

    def filtered(self, key: str, filters: Mapping[str, str | None]) -> str:
        """A list with its filters set. `from` is a keyword, so callers write `from_`."""
        query = urlencode({name.rstrip("_"): value for name, value in filters.items() if value})
        return self.page(key) + (query and f"?{query}")
