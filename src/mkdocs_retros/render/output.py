"""What rendering gives a host."""

from collections.abc import Callable
from dataclasses import dataclass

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
class Later:
    """A page that is not worked out while `serve` looks for another."""

    key: str
    make: Callable[[], Page]


@dataclass(frozen=True)
class Asset:
    """A file that is published as it is."""

    name: str  # under the prefix
    content: bytes | Callable[[], bytes]

    @property
    def data(self) -> bytes:
        """Its bytes."""
        return self.content if isinstance(self.content, bytes) else self.content()
