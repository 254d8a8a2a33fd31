"""What a view is made from, and the step from a view to a page."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import partial
from typing import TypeVar

from markupsafe import Markup

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.document import Document
from mkdocs_retros.render import links
from mkdocs_retros.render.addresses import Addresses, Routes
from mkdocs_retros.render.links import Links
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.paging import ListView, split_list
from mkdocs_retros.render.palette import swatches
from mkdocs_retros.render.templating import CompiledTemplates, Templates
from mkdocs_retros.render.views.visibility import VisibilityNote

T = TypeVar("T")


class Site(Analysis):
    """An analysis with its addresses and its templates. Page modules read it; templates never do."""

    def __init__(self, linked: LinkedCorpus, addresses: Addresses, today: date) -> None:
        super().__init__(linked)
        self.today = today
        self.links = Links(linked, addresses)
        self.swatches = swatches(linked.settings.labels, self.ledger.all_items)
        overrides = [linked.settings.host.custom_dir] if linked.settings.host.custom_dir else []
        self.templates = Templates(overrides, CompiledTemplates(linked.settings), Routes(addresses))

    def page(
        self,
        key: str,
        title: str,
        template: str,
        *views: object,
        nav: str | None = None,
        search: Searchable | None = None,
        toc: Sequence[Heading] = (),
        document: Document | None = None,
    ) -> Page:
        """A page whose template is given `title` and the fields of each view, when its HTML is asked for."""
        values = {name: value for view in (VisibilityNote(), *views) for name, value in vars(view).items()}
        draw = partial(self.templates.render, template, values | {"title": title})
        anchors, path = (document.body.anchors, document.path) if document else (frozenset(), None)
        return Page(key, title, draw, nav, tuple(toc), anchors, search, path)

    def list_pages(
        self,
        key: str,
        title: str,
        template: str,
        entries: Sequence[T],
        size: int,
        *views: object,
        nav: str | None = None,
        search: Searchable | None = None,
    ) -> Iterator[Page]:
        """As many pages as a list needs, each with its `list_page`. Navigation and search have the first."""
        for list_page in split_list(key, entries, size):
            yield self.page(list_page.key(), title, template, ListView(list_page), *views, nav=nav, search=search)
            nav = search = None

    def prose(self, html: str, document: Document) -> Markup:
        """A piece of an author's text, with its references as links."""
        return links.with_links(html, document, self.linked, self.links)
