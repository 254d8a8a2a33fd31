"""The link to each thing that has a page."""

from collections.abc import Mapping
from functools import cache, lru_cache
from urllib.parse import quote, urlencode

from mkdocs_retros.insight.ledger import Record, Review
from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.link.references import Target
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Entry
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.render.addresses import ROOT, Addresses, document_slug, image_slug, segment, unique
from mkdocs_retros.render.palette import UNLABELLED

NO_PACKAGE = "-"


class Links:
    root = ROOT

    def __init__(self, linked: LinkedCorpus, addresses: Addresses) -> None:
        self._linked, self.addresses = linked, addresses
        self._url = cache(addresses.url)
        documents = linked.documents.values()
        self.document_keys = {path: f"files/{slug}" for path, slug in unique(linked.documents, document_slug).items()}
        self.image_names = {path: f"files/{slug}" for path, slug in unique(linked.images, image_slug).items()}
        packages = sorted({document.package for document in documents if document.package})
        self.package_keys = {name: f"packages/{slug}" for name, slug in unique(packages, segment).items()}

    @staticmethod
    @lru_cache(maxsize=50_000)
    def key(family: str, name: str) -> str:
        return f"{family}/{segment(name)}"

    def page(self, key: str, anchor: str = "") -> str:
        return ROOT + self._url(key) + (f"#{quote(anchor)}" if anchor else "")

    def asset(self, name: str) -> str:
        return ROOT + quote(self.addresses.asset(name))

    def document(self, document: Document, anchor: str = "") -> str:
        return self.page(self.document_keys[document.path], anchor)

    def entry(self, record: Record[Entry]) -> str:
        return self.document(record.document, record.entry.anchor)

    def review(self, review: Review) -> str:
        return self.document(review.document, review.sitting.anchor if review.sitting else "")

    def issue(self, issue: Issue) -> str:
        return self.page(self.key("issues", issue.key))

    def label(self, label: str) -> str:
        return self.explore(label=label) if label == UNLABELLED else self.page(self.key("friction", label))

    def package(self, name: str | None) -> str:
        return self.page(self.package_keys[name]) if name else self.explore(package=NO_PACKAGE)

    def theme(self, theme: Theme) -> str:
        return self.page(self.key("themes", theme.id))

    def explore(self, **filters: str | None) -> str:
        """The explorer on the items behind a figure. Like every figure, it leaves out the user side unless told."""
        return self._filtered("explore/", {"side": "counted"} | filters)

    def documents(self, **filters: str | None) -> str:
        return self._filtered("files/", filters)

    def reviewed(self, **filters: str | None) -> str:
        """The retros behind a denominator."""
        return self._filtered("reviewed/", filters)

    def _filtered(self, key: str, filters: Mapping[str, str | None]) -> str:
        # `from` is a keyword, so callers write `from_`.
        query = urlencode({name.rstrip("_"): value for name, value in filters.items() if value})
        return self.page(key) + (query and f"?{query}")

    def target(self, target: Target) -> str | None:
        if target.kind == "url":
            return target.value
        if target.kind in ("issue", "choice"):
            return self.page(self.key("issues", target.value))
        if target.kind == "document":
            return self.page(self.document_keys[target.value], target.anchor)
        if target.kind == "image":
            return self.asset(self.image_names[target.value])
        anchor = f"#{quote(target.anchor)}" if target.anchor else ""
        if target.value in self.addresses.own_files:
            return ROOT + self.addresses.own_files[target.value] + anchor
        return self._linked.repository.file_url(target.value) + anchor if self._linked.repository else None
