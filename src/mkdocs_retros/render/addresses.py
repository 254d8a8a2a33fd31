"""Where each page lives, and the links to it. A page's key is its place under the prefix: "issues/" or "issues/337"."""

import hashlib
import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from urllib.parse import quote, urlencode

from mkdocs_retros.insight.ledger import Record, Review
from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.link.references import Target
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Statement
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.render.charts import UNLABELLED

# Stands for the way up to the site's root, until a piece of HTML is placed on a page.
ROOT = "\x01"
# the " (" of "notes (old)"
UNSAFE = re.compile(r"[^\w.-]+")
LONGEST_SEGMENT = 120
# MkDocs gives the first two a folder's own URL, and paging uses the third.
RESERVED = {"index", "readme", "page"}
# the "COM1" of "COM1.png": Windows creates no such file, whatever its ending
DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|(?:com|lpt)[0-9¹²³])(?=\.|$)")
NO_PACKAGE = "-"


@dataclass(frozen=True)
class Addresses:
    """What a host says about its site."""

    prefix: str
    directory_urls: bool = True
    taken: frozenset[str] = frozenset()  # URLs of the site's own pages, which ours must not replace
    own_files: Mapping[str, str] = field(default_factory=dict)  # URLs of the site's own files, by path from the root
    site_pages: Mapping[str, str] = field(default_factory=dict)  # URLs of the documents that the site renders, by key
    has_data: bool = True  # not behind one password, which locks pages and no other file

    def source(self, key: str) -> str:
        """The path of the Markdown file that a page stands for."""
        stem = f"{self.prefix}/{key}" + ("index" if not key or key.endswith("/") else "")
        while self._url(stem) in self.taken:
            stem = stem.removesuffix("index") + ("overview" if stem.endswith("/index") else "_")
        return f"{stem}.md"

    def url(self, key: str) -> str:
        """Where a page is read, from the site's root."""
        return self.site_pages.get(key) or self.usual_url(key)

    def usual_url(self, key: str) -> str:
        """A page's address under the prefix, which only forwards when the site renders the document."""
        return self._url(self.source(key).removesuffix(".md"))

    def asset(self, name: str) -> str:
        """The path of a file that is not a page."""
        return f"{self.prefix}/{name}"

    def _url(self, stem: str) -> str:
        if not self.directory_urls:
            return quote(f"{stem}.html")
        return quote(stem.removesuffix("index") if stem.endswith("/index") else f"{stem}/")


def placed(html: str, url: str) -> str:
    """HTML with its links made relative to the page at `url`."""
    return html.replace(ROOT, "../" * url.count("/"))


def address(link: str) -> str:
    """A page's address, from the root of the site."""
    return link.removeprefix(ROOT)


def segment(name: str) -> str:
    """A name as one safe part of a URL. GitHub Pages leaves out whatever starts with a dot."""
    safe = UNSAFE.sub("-", unicodedata.normalize("NFC", name)).rstrip(".-").lstrip("-")
    safe = f"dot-{safe.lstrip('.')}" if safe.startswith(".") else safe
    safe = safe.encode()[:LONGEST_SEGMENT].decode(errors="ignore") or "file"
    if device := DEVICE.match(safe):
        return f"{device[0]}_{safe[device.end() :]}"
    return f"{safe}_" if safe.lower() in RESERVED else safe


def document_keys(paths: Iterable[str]) -> dict[str, str]:
    """The key of each document's page."""
    return {path: f"files/{slug}" for path, slug in unique(paths, document_slug).items()}


def document_slug(path: str) -> str:
    """A document's path as part of a URL."""
    folder, name = posixpath.split(path)
    return "/".join(map(segment, [*filter(None, folder.split("/")), name.removesuffix(".md").replace(".", "-")]))


def image_slug(path: str) -> str:
    """An image's path as part of a URL, with its ending."""
    stem, ending = posixpath.splitext(path)
    return "/".join(map(segment, stem.split("/"))) + ending.lower()


def unique(names: Iterable[str], slug: Callable[[str], str]) -> dict[str, str]:
    """A slug for each name. Where two would meet, even on a disk that ignores case, a mark of its own parts them."""
    slugs = {name: slug(name) for name in names}
    claims = Counter(text.lower() for text in slugs.values())
    seen = set()
    # The name that needed no change keeps its URL.
    for name in sorted(
        (n for n in slugs if claims[slugs[n].lower()] > 1), key=lambda n: (not n.startswith(slugs[n]), n)
    ):
        if slugs[name].lower() in seen:
            stem, ending = posixpath.splitext(slugs[name])
            slugs[name] = f"{stem}-{hashlib.sha256(name.encode()).hexdigest()[:6]}{ending}"
        seen.add(slugs[name].lower())
    return slugs


class Links:
    """Links to pages by their key, to what was read, and to lists with filters."""

    root = ROOT

    def __init__(self, linked: LinkedCorpus, addresses: Addresses) -> None:
        self.addresses = addresses
        self._url, self._quoted = cache(addresses.url), cache(quote)
        self._linked = linked
        documents = linked.documents.values()
        self.document_keys = document_keys(linked.documents)
        self.image_names = {path: f"files/{slug}" for path, slug in unique(linked.images, image_slug).items()}
        packages = sorted({document.package for document in documents if document.package})
        self.package_keys = {name: f"packages/{slug}" for name, slug in unique(packages, segment).items()}

    @staticmethod
    @lru_cache(maxsize=50_000)
    def key(family: str, name: str) -> str:
        """The key of the page for `name`, among those of its family."""
        return f"{family}/{segment(name)}"

    def page(self, key: str, anchor: str = "") -> str:
        """The page with this key."""
        url = ROOT + self._url(key)
        return f"{url}#{self._quoted(anchor)}" if anchor else url

    def asset(self, name: str) -> str:
        """A file that is not a page."""
        return ROOT + quote(self.addresses.asset(name))

    def explore(self, **filters: Sequence[str] | None) -> str:
        """The explorer on the items behind a figure. Like every figure, it leaves out the user side unless told."""
        return self.filtered("explore/", {"side": "counted"} | filters)

    def documents(self, **filters: str | None) -> str:
        """The list of documents."""
        return self.filtered("files/", filters)

    def reviewed(self, **filters: str | None) -> str:
        """The retros behind a denominator."""
        return self.filtered("reviewed/", filters)

    def filtered(self, key: str, filters: Mapping[str, Sequence[str] | None]) -> str:
        """A list with its filters set. `from` is a keyword, so callers write `from_`."""
        query = urlencode({name.rstrip("_"): value for name, value in filters.items() if value}, doseq=True)
        return self.page(key) + (query and f"?{query}")

    def document(self, document: Document, anchor: str = "") -> str:
        """A document's page."""
        return self.page(self.document_keys[document.path], anchor)

    def entry(self, record: Record[Statement]) -> str:
        """An entry, on its document's page."""
        return self.document(record.document, record.entry.anchor)

    def review(self, review: Review) -> str:
        """A retro, which may be one meeting of a file."""
        return self.document(review.document, review.meeting.anchor if review.meeting else "")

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
