"""What rendering gives a host."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from mkdocs_retros.model.body import Heading


@dataclass(frozen=True)
class Searchable:
    """What search should know of a page, which is far less than the page."""

    title: str
    text: str = ""
    sections: tuple[tuple[str, str, str], ...] = ()  # anchor, title and text
    boost: float = 1.0
    tags: tuple[str, ...] = ()


def weight_of_number(digits: str) -> float:
    """Search matches by prefix, so "13" also finds 130 to 139. The shorter number has to weigh more."""
    return 3.0 ** max(5 - len(digits), 1)


@dataclass(frozen=True)
class Page:
    """A page's content, for a host to put in its theme."""

    key: str
    title: str  # plain text
    content: str | Callable[[], str]  # its HTML, or what draws it
    nav: str | None = None  # its name in the navigation, for the few pages that are there
    toc: tuple[Heading, ...] = ()
    anchors: frozenset[str] = frozenset()  # those that a site's own pages may link to
    search: Searchable | None = None
    document: str | None = None  # the path of the file that it shows
    group: str | None = None  # the part of the navigation that it is in

    @property
    def html(self) -> str:
        """Its links begin with `addresses.ROOT`."""
        return self.content if isinstance(self.content, str) else self.content()


@dataclass(frozen=True)
class Asset:
    """A file that is published as it is."""

    name: str  # under the prefix
    content: bytes | Callable[[], bytes]

    @property
    def data(self) -> bytes:
        """Its bytes."""
        return self.content if isinstance(self.content, bytes) else self.content()


class Later(NamedTuple):
    """A page, or the pages of one list, which are not worked out while `serve` looks for another."""

    key: str
    make: Callable[[], Iterable[Page | Asset]]

    def makes(self, key: str) -> bool:
        """Whether a key may be that of one of its pages."""
        return key == self.key or key.startswith(f"{self.key.rstrip('/')}/page/")


def name_of(one: Page | Asset) -> str:
    """A page's key, or a file's name."""
    return one.name if isinstance(one, Asset) else one.key


def script(name: str, value: object) -> Asset:
    """Data for `retros.js`. It is a script because a page opened from disk may load one, and may not fetch JSON."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return Asset(name, f"retrosData(document.currentScript,{text});\n".encode())
