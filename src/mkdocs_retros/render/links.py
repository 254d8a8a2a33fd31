"""The link to each thing that has a page."""

from collections.abc import Callable
from html import unescape
from urllib.parse import quote

from markupsafe import Markup

from mkdocs_retros.insight.ledger import Record, Review
from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.link.references import Target
from mkdocs_retros.model.body import Address, fill_links, fill_slots
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Entry
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.render.addresses import ROOT, Addresses, Routes, document_keys, image_slug, segment, unique
from mkdocs_retros.render.palette import UNLABELLED

NO_PACKAGE = "-"
# where words must not run together
BLOCK_TAGS = frozenset({"p", "li", "br", "td", "th", "pre", "div", "summary"})


class Links(Routes):
    """Links that depend on what was read."""

    def __init__(self, linked: LinkedCorpus, addresses: Addresses) -> None:
        super().__init__(addresses)
        self._linked = linked
        documents = linked.documents.values()
        self.document_keys = document_keys(linked.documents)
        self.image_names = {path: f"files/{slug}" for path, slug in unique(linked.images, image_slug).items()}
        packages = sorted({document.package for document in documents if document.package})
        self.package_keys = {name: f"packages/{slug}" for name, slug in unique(packages, segment).items()}

    def document(self, document: Document, anchor: str = "") -> str:
        """A document's page."""
        return self.page(self.document_keys[document.path], anchor)

    def entry(self, record: Record[Entry]) -> str:
        """An entry, on its document's page."""
        return self.document(record.document, record.entry.anchor)

    def review(self, review: Review) -> str:
        """A retro, which may be one sitting of a file."""
        return self.document(review.document, review.sitting.anchor if review.sitting else "")

    def issue(self, issue: Issue) -> str:
        """An issue's timeline."""
        return self.page(self.key("issues", issue.key))

    def label(self, label: str) -> str:
        """A label's page, or the items with no label."""
        if label == UNLABELLED:
            return self.explore(label=label)
        return self.page(self.key("friction", label))

    def package(self, name: str | None) -> str:
        """A package's dashboard, or the items in no package."""
        if not name:
            return self.explore(package=NO_PACKAGE)
        return self.page(self.package_keys[name])

    def theme(self, theme: Theme) -> str:
        """A theme's page."""
        return self.page(self.key("themes", theme.id))

    def target(self, target: Target) -> str | None:
        """Where a reference leads, if anywhere."""
        if target.kind == "url":
            return target.value
        if target.kind in ("issue", "choice"):
            return self.page(self.key("issues", target.value))
        if target.kind == "document":
            return self.page(self.document_keys[target.value], target.anchor)
        if target.kind == "image":
            return self.asset(self.image_names[target.value])
        return self._file(target)

    def _file(self, target: Target) -> str | None:
        anchor = f"#{quote(target.anchor)}" if target.anchor else ""
        if target.value in self.addresses.own_files:
            return ROOT + self.addresses.own_files[target.value] + anchor
        if self._linked.repository:
            return self._linked.repository.file_url(target.value) + anchor
        return None


def with_links(html: str, document: Document, linked: LinkedCorpus, links: Links) -> Markup:
    """An `html` field of `document`, ready to show."""
    targets = linked.targets[document.path]

    def address_of(key: str) -> Address | None:
        target = targets.get(key)
        url = target and links.target(target)
        if not (target and url):
            return None
        return Address(url, linked.issues[target.value].title if target.kind == "issue" else None)

    return Markup(fill_links(html, address_of))


def with_slots(html: str, fill: Callable[[str, str], str]) -> Markup:
    """Fill the places that the parser left for labels and for each item's theme."""
    return Markup(fill_slots(str(html), fill))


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
