"""Links, labels and counts. `parts.html` draws them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.ledger import FrictionRecord, Record
from mkdocs_retros.insight.wording import shorten
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Entry
from mkdocs_retros.render.addresses import segment, unique
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.palette import labels_of

LONGEST_SOURCE = 64
MOST_SQUARES = 8


@dataclass(frozen=True)
class Link:
    """Plain text that leads somewhere."""

    text: str
    href: str
    title: str = ""


@dataclass(frozen=True)
class Badge:
    """A state. `kind` chooses its colour and its sign, through the class `rt-is-<kind>`."""

    kind: str
    text: str


@dataclass(frozen=True)
class Chip:
    """A label."""

    name: str
    colour: str
    href: str
    count: int | None = None
    inferred: bool = False


@dataclass(frozen=True)
class Citation:
    """Where and when an entry was written."""

    name: str
    href: str
    date: str | None
    line: int


@dataclass(frozen=True)
class Tally:
    """A count of friction, with a square for each of the first items."""

    count: int
    colours: tuple[str, ...]
    href: str
    reviewed: bool


@dataclass(frozen=True)
class Tab:
    """One of several views of a list. The present one has no link."""

    name: str
    count: int | None
    href: str | None


@dataclass(frozen=True)
class DocumentList:
    """The first few of some documents."""

    shown: tuple[tuple[str, Link], ...]  # each with its kind
    more: int


def chip(site: Site, label: str, count: int | None = None, *, href: str = "", inferred: bool = False) -> Chip:
    """A label, which leads to its page unless `href` is given."""
    swatch = site.swatches[label]
    return Chip(swatch.name, swatch.colour, href or site.links.label(label), count, inferred)


def colour_of(site: Site, item: FrictionRecord) -> str:
    """That of an item's first label."""
    return site.swatches[labels_of(item)[0]].colour


def source(site: Site, record: Record[Entry]) -> Citation:
    """The retro that an entry is in."""
    name = shorten(site.short_name(record.document), LONGEST_SOURCE)
    return Citation(name, site.links.entry(record), record.date, record.entry.line)


def tally(site: Site, items: Sequence[FrictionRecord], href: str, *, reviewed: bool = True) -> Tally:
    """No items are a 0 where a retro was written up and all of it was read, and otherwise a dash."""
    return Tally(len(items), tuple(colour_of(site, item) for item in items[:MOST_SQUARES]), href, reviewed)


def tally_of(site: Site, documents: Sequence[Document], href: str) -> Tally:
    """The friction in some documents."""
    is_whole = site.is_reviewed(*documents) and not any(document.unread for document in documents)
    return tally(site, site.friction_in(*documents), href, reviewed=is_whole)


def offered(choices: Iterable[tuple[str, str]], marks: Iterable[str]) -> tuple[tuple[str, str], ...]:
    """The choices of a table's filter that would show something, given the marks of each row."""
    used = {mark for of_row in set(marks) for mark in of_row.split()}
    return tuple(choice for choice in choices if choice[0] in used)


def file_slugs(paths: Iterable[str]) -> dict[str, str]:
    """Each path as one part of a URL."""
    return unique(paths, lambda path: segment(path.replace("/", "-").replace(".", "-")))


def headings_over(*parts: tuple[str, str, object]) -> Iterator[Heading]:
    """A table of contents from the anchor, the heading and the content of each part. An empty part is left out."""
    return (Heading(2, text, anchor) for anchor, text, content in parts if content)


def document_link(site: Site, document: Document) -> Link:
    """A document by its title."""
    return Link(document.roadmap_title or document.title, site.links.document(document))


def document_list(site: Site, documents: Sequence[Document], most: int) -> DocumentList | None:
    """None for no documents."""
    if not documents:
        return None
    shown = tuple((document.kind, document_link(site, document)) for document in documents[:most])
    return DocumentList(shown, len(documents) - len(shown))
