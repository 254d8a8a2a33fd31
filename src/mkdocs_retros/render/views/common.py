"""Links, labels, counts and notes on what is not published. `parts.html` draws them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import unescape
from typing import NamedTuple

from mkdocs_retros.collect.privacy.visibility import Level, Part
from mkdocs_retros.insight.ledger import FrictionRecord, Record
from mkdocs_retros.insight.wording import shorten
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Statement
from mkdocs_retros.model.roadmap import Step
from mkdocs_retros.render.addresses import segment, unique
from mkdocs_retros.render.charts import labels_of
from mkdocs_retros.render.context import Site, Values

LONGEST_SOURCE = 64
MOST_SQUARES = 8
# where words must not run together
BLOCK_TAGS = frozenset({"p", "li", "br", "td", "th", "pre", "div", "summary"})
SUBJECTS: dict[Part, str] = {
    "commits": "commits’ subjects, the names of their files, and links to the repository",
    "rules": "the rules of instruction files",
}


class Link(NamedTuple):
    """Plain text that leads somewhere."""

    text: str
    href: str
    title: str = ""


class Badge(NamedTuple):
    """A state. `kind` chooses its colour and its sign, through the class `rt-is-<kind>`."""

    kind: str
    text: str


STATUS_BADGES = {
    status: Badge(status, "Not stated" if status == "unknown" else status.replace("-", " ").capitalize())
    for status in ("done", "in-progress", "open", "blocked", "deferred", "dropped", "unknown")
}


@dataclass(frozen=True)
class Chip:
    """A label."""

    name: str
    colour: str
    href: str
    count: int | None = None
    inferred: bool = False


class Citation(NamedTuple):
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


def chip(site: Site, label: str, count: int | None = None, *, href: str = "", inferred: bool = False) -> Chip:
    """A label, which leads to its page unless `href` is given."""
    swatch = site.swatches[label]
    return Chip(swatch.name, swatch.colour, href or site.links.label(label), count, inferred)


def colour_of(site: Site, item: FrictionRecord) -> str:
    """That of an item's first label."""
    return site.swatches[labels_of(item)[0]].colour


def source(site: Site, record: Record[Statement]) -> Citation:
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


def tabs(site: Site, views: Mapping[str, tuple[str, int | None]], current: str) -> list[tuple[str, int | None, str]]:
    """The name and count of each view of a list, given by its key, and a link unless it is the present one."""
    return [(name, count, "" if key == current else site.links.page(key)) for key, (name, count) in views.items()]


def file_slugs(paths: Iterable[str]) -> dict[str, str]:
    """Each path as one part of a URL."""
    return unique(paths, lambda path: segment(path.replace("/", "-").replace(".", "-")))


def headings_over(*parts: tuple[str, str, object]) -> Iterator[Heading]:
    """A table of contents from the anchor, the heading and the content of each part. An empty part is left out."""
    return (Heading(2, text, anchor) for anchor, text, content in parts if content)


def document_link(site: Site, document: Document) -> Link:
    """A document by its title."""
    return Link(document.roadmap_title or document.title, site.links.document(document))


def document_list(site: Site, documents: Sequence[Document], most: int) -> Values | None:
    """The first few, each with its kind. None for no documents."""
    shown = [(document.kind, document_link(site, document)) for document in documents[:most]]
    return {"shown": shown, "more": len(documents) - len(shown)} if documents else None


def step_badge(step: Step) -> Badge:
    """A step's status, or that it is held."""
    return STATUS_BADGES[step.held or step.status or "unknown"]


def plain_text(html: str, code_mark: str) -> str:
    """The words of an `html` field on one line, with `code_mark` on both sides of each piece of code."""
    first, *pieces = html.split("<")
    out = [first]
    for piece in pieces:
        tag, _, text = piece.partition(">")
        name = tag.removeprefix("/").partition(" ")[0]
        if name == "code":
            out.append(code_mark)
        elif name in BLOCK_TAGS:
            out.append(" ")
        out.append(text)
    return " ".join(unescape("".join(out)).split())


def is_preview_only(linked: LinkedCorpus, part: Part) -> bool:
    """Whether this is a preview, and a built site will not have this part."""
    return linked.settings.audience == "preview" and linked.visibility.of_part(part).level is Level.LOCAL


def parts_note(linked: LinkedCorpus, *, commits: bool = False, rules: bool = False) -> Values:
    """For a page that could have these parts: in a preview, what a built site will lack; there, how to get it."""
    wanted: dict[Part, bool] = {"commits": commits, "rules": rules}
    local = [part for part in wanted if wanted[part] and linked.visibility.of_part(part).level is Level.LOCAL]
    if not local:
        return {}
    what = "; ".join(SUBJECTS[part] for part in local)
    options = " and ".join("`git: true`" if part == "commits" else "`rules: true`" for part in local)
    if linked.settings.audience == "preview":
        return {"preview_note": f"{what}. To publish them, set {options}."}
    return {"private_note": f"Not published: {what}. `retros serve` shows them; to publish them, set {options}."}
