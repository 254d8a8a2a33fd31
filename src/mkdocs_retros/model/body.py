"""A document's rendered text, what it refers to, and the markers that stand for those references in it."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape, unescape
from typing import Literal, NamedTuple

from mkdocs_retros.model.dataclass_tools import Packed
from mkdocs_retros.model.entries import Passage

# A marker holds a place in an `html` field for what only the whole site knows. Authors cannot type these openings,
# since their "<" is escaped and their tags lose every `data-` attribute, so the HTML is simply split there.
LINK, IMAGE, SLOT = '<a data-ref="', '<img data-ref="', "<span data-"


@dataclass(frozen=True)
class Reference:
    """A mention of something outside the text. `key` is how `html` fields name it."""

    kind: Literal["issue", "key", "link", "code", "image", "wiki", "embed"]  # the last two are Obsidian's
    target: str
    line: int

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.target}"


@dataclass(frozen=True)
class Heading:
    """A line of a table of contents."""

    level: int
    text: str
    anchor: str


class Paragraph(NamedTuple):
    """A heading, paragraph, bullet or row. A tuple, since the cache holds very many."""

    line: int
    text: str
    role: str  # of its section, or "heading"
    anchor: str  # of the nearest heading above it


@dataclass(frozen=True)
class Body:
    """A whole document, rendered."""

    html: Packed[str] = Packed("")  # noqa: RUF009
    title_anchor: str = ""
    headings: tuple[Heading, ...] = ()
    anchors: frozenset[str] = frozenset()
    references: tuple[Reference, ...] = ()
    issue_urls: tuple[tuple[str, str], ...] = ()  # the file's own `[#N]: url` definitions
    # anchor, title and plain text, for search
    sections: Packed[tuple[tuple[str, str, str], ...]] = Packed(())  # noqa: RUF009
    paragraphs: Packed[tuple[Paragraph, ...]] = Packed(())  # noqa: RUF009
    opening: Passage | None = None
    hashes: tuple[str, ...] = ()  # of the commits that it may cite


@dataclass(frozen=True)
class Address:
    """Where a reference leads. The title is for a link that has none of its own."""

    url: str
    title: str | None = None


def pointer(kind: str, target: str) -> str:
    """The first attribute of a link or image that stands for a `Reference`."""
    return f'data-ref="{kind}:{escape(target)}"'


def slot(kind: Literal["label", "item"], value: str) -> str:
    """The place of a label's chip, or of a friction item's theme."""
    return f'{SLOT}{kind}="{escape(value)}"></span>'


def fill_links(html: str, address_of: Callable[[str], Address | None]) -> str:
    """Point each link and image at the address of its `Reference.key`. With none, only its words are left."""
    first, *images = html.split(IMAGE)
    html = first + "".join(_image(rest, address_of) for rest in images)
    first, *links = html.split(LINK)
    return first + "".join(_link(rest, address_of) for rest in links)


def fill_slots(html: str, fill: Callable[[str, str], str]) -> str:
    """Put `fill(kind, value)` in each slot."""
    first, *slots = html.split(SLOT)
    out = [first]
    for rest in slots:
        marker, _, after = rest.partition('"></span>')
        kind, _, value = marker.partition('="')
        out += [fill(kind, unescape(value)), after]
    return "".join(out)


def _tag(rest: str) -> tuple[str, str, str]:
    """What follows a marker's opening: its key, its other attributes, and the HTML after the tag."""
    key, _, rest = rest.partition('"')
    end = 0
    while rest.startswith(" ", end) and (value := rest.find('="', end)) > 0:
        end = rest.index('"', value + 2) + 1
    return unescape(key), rest[:end], rest[end + 1 :]


def _link(rest: str, address_of: Callable[[str], Address | None]) -> str:
    key, attributes, after = _tag(rest)
    address = address_of(key)
    if address is None:
        return after.replace("</a>", "", 1)
    if address.title is not None and ' title="' not in attributes:
        attributes += f' title="{escape(address.title)}"'
    return f'<a href="{escape(address.url)}"{attributes}>{after}'


def _image(rest: str, address_of: Callable[[str], Address | None]) -> str:
    key, attributes, after = _tag(rest)
    if address := address_of(key):
        return f'<img src="{escape(address.url)}"{attributes}>{after}'
    return attributes.partition(' alt="')[2].partition('"')[0] + after
