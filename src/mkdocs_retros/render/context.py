"""What a view is made from, and the step from a view to a page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Any, TypeVar

from markupsafe import Markup

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.insight.ledger import FrictionRecord, Ledger, is_counted
from mkdocs_retros.insight.progress import Progress
from mkdocs_retros.insight.themes.catalogue import Themes
from mkdocs_retros.insight.wording import full_name
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.link.titles import subject
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Entry
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.render import prose
from mkdocs_retros.render.addresses import Addresses
from mkdocs_retros.render.compiled import CompiledTemplates
from mkdocs_retros.render.links import Links
from mkdocs_retros.render.memory import Memory
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.paging import ListView, split_list
from mkdocs_retros.render.palette import swatches
from mkdocs_retros.render.routes import Routes
from mkdocs_retros.render.templating import Templates

T = TypeVar("T")


class Site:
    """The corpus, what is concluded from it, and its links. Page modules read it; templates never do."""

    def __init__(
        self, linked: LinkedCorpus, addresses: Addresses, today: date, memory: Memory[Page] | None = None
    ) -> None:
        self.linked, self.today, self.memory = linked, today, memory
        self.links = Links(linked, addresses)
        self.ledger = Ledger(linked.corpus.documents)
        self.themes = Themes(self.ledger, linked.settings)
        self.swatches = swatches(linked.settings.labels, self.ledger.all_items)
        self.compiled = CompiledTemplates(Cache(linked.settings, "templates"))
        overrides = [linked.settings.host.custom_dir] if linked.settings.host.custom_dir else []
        self.templates = Templates(overrides, self.compiled, Routes(addresses))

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
        """A page whose template is given `title` and the fields of each view.

        Under `serve`, it is the page of the last rebuild when all of these are equal to what they were then.
        """
        blank = Page(key, title, "", nav, tuple(toc), search=search)
        if document:
            blank = replace(blank, anchors=document.body.anchors, document=document.path)
        inputs = (blank, template, views)
        page = self.memory.recall(key, inputs) if self.memory else None
        if page is None:
            values = {name: value for view in views for name, value in vars(view).items()}
            page = replace(blank, html=self.templates.render(template, values | {"title": title}))
        if self.memory:
            self.memory.keep(key, inputs, page)
        return page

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
        return prose.with_links(html, document, self.linked, self.links)

    def record(self, entry: Entry) -> Any:
        """A friction item, a change or an action, with its retro."""
        return self._records[id(entry)]

    def issue_of(self, document: Document) -> Issue | None:
        """The first issue that a document is about."""
        return next(iter(self.linked.issues_of.get(document.path, ())), None)

    def documents_of(self, issue: Issue) -> list[Document]:
        """All that was written for an issue."""
        return [self.linked.documents[path] for path in issue.documents]

    def friction_in(self, *documents: Document) -> list[FrictionRecord]:
        """The items of some documents that every figure counts."""
        return [self.record(item) for document in documents for item in document.frictions if is_counted(item)]

    def is_reviewed(self, *documents: Document) -> bool:
        """Whether any of them has wins or friction written up."""
        return any(document.frictions or any(stage.reviewed for stage in document.stages) for document in documents)

    def short_name(self, document: Document) -> str:
        """How a retro is cited beside one of its entries."""
        issue = self.issue_of(document)
        return full_name(issue) if issue else subject(document.title)

    @cached_property
    def progress(self) -> dict[str, Progress]:
        """By the path of each document that has steps."""
        return {d.path: Progress(d, closed=self._is_closed(d)) for d in self.linked.corpus.documents if d.steps}

    @cached_property
    def _records(self) -> dict[int, object]:
        ledger = self.ledger
        return {id(record.entry): record for record in (*ledger.all_items, *ledger.changes, *ledger.actions)}

    def _is_closed(self, document: Document) -> bool:
        issue = self.issue_of(document)
        if not (issue and document.mission):
            return False
        return any(d.kind == "retro" or (d.mission and d.mission.accepted_at) for d in self.documents_of(issue))
