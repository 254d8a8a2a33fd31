"""Everything that a page may need, and the templates that it is written with."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from html import unescape
from typing import Any, Generic, TypeVar

from markupsafe import Markup

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.insight.ledger import FrictionRecord, Ledger, Record, in_stage
from mkdocs_retros.insight.progress import Progress
from mkdocs_retros.insight.themes.catalogue import Theme, Themes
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
from mkdocs_retros.render.palette import swatches
from mkdocs_retros.render.templating import environment, full_name

T = TypeVar("T")

# '<h2 id="trend">Trend</h2>'
HEADING = re.compile(r'<h2 id="([^"]+)"[^>]*>(.*?)</h2>', re.DOTALL)
TAG = re.compile(r"<[^>]*>")
EARLIER_SHOWN = 3


@dataclass(frozen=True)
class ListPage(Generic[T]):
    """One page of a long list."""

    first_key: str
    number: int
    count: int
    entries: Sequence[T]
    total: int

    def key(self, number: int | None = None) -> str:
        number = number or self.number
        return self.first_key if number == 1 else f"{self.first_key.rstrip('/')}/page/{number}"


def split_list(key: str, entries: Sequence[T], size: int) -> Iterator[ListPage[T]]:
    starts = range(0, max(len(entries), 1), size)
    for place, start in enumerate(starts, 1):
        yield ListPage(key, place, len(starts), entries[start : start + size], len(entries))


def headings(html: str) -> tuple[Heading, ...]:
    """Those that a template wrote, for the table of contents."""
    return tuple(Heading(2, unescape(TAG.sub("", text)).strip(), id) for id, text in HEADING.findall(html))


class Site:
    def __init__(
        self, linked: LinkedCorpus, addresses: Addresses, today: date, memory: Memory[Page] | None = None
    ) -> None:
        self.linked, self.today, self.memory = linked, today, memory
        self.overrides = [linked.settings.host.custom_dir] if linked.settings.host.custom_dir else []
        self.links = Links(linked, addresses)
        self.ledger = Ledger(linked.corpus.documents)
        self.themes = Themes(self.ledger, linked.settings)
        self.swatches = swatches(linked.settings.labels, self.ledger.all_items)
        self.compiled = CompiledTemplates(Cache(linked.settings, "templates"))
        self._templates = environment(self.overrides, self.compiled, site=self, link=self.links)
        self._records = {id(record.entry): record for record in (*self.ledger.all_items, *self.ledger.changes)}

    @cached_property
    def parts(self) -> Any:
        """The macros of `parts.html`."""
        return self._templates.get_template("retros/parts.html").module

    def macro(self, template: str, name: str) -> Callable[..., Markup]:
        found: Callable[..., Markup] = getattr(self._templates.get_template(f"retros/{template}").module, name)
        return found

    def page(
        self,
        key: str,
        title: str,
        template: str,
        *,
        nav: str | None = None,
        search: Searchable | None = None,
        toc: bool = False,
        **values: Any,
    ) -> Page:
        html = self._templates.get_template(f"retros/{template}").render(title=title, **values)
        return Page(key, title, html, nav, headings(html) if toc else (), search=search)

    def list_pages(
        self, key: str, title: str, template: str, entries: Sequence[T], size: int, **values: Any
    ) -> Iterator[Page]:
        """As many pages as a list needs. Only the first is in the navigation and in search."""
        for list_page in split_list(key, entries, size):
            yield self.page(list_page.key(), title, template, list_page=list_page, **values)
            values |= {"nav": None, "search": None}

    def remembered(self, key: str, inputs: Callable[[], object], make: Callable[[], Page]) -> Page:
        """The page of the last rebuild, if there was one and the page's inputs are the same."""
        if self.memory is None:
            return make()
        now = inputs()
        return self.memory.keep(key, now, self.memory.recall(key, now) or make())

    def prose(self, html: str, document: Document) -> Markup:
        return prose.with_impact_apart(prose.with_links(html, document, self.linked, self.links))

    def record(self, entry: Entry) -> Any:
        """A friction item or a change, with its retro."""
        return self._records[id(entry)]

    def issue_of(self, document: Document) -> Issue | None:
        return next(iter(self.linked.issues_of.get(document.path, ())), None)

    def documents_of(self, issue: Issue) -> list[Document]:
        return [self.linked.documents[path] for path in issue.documents]

    def friction_in(self, *documents: Document) -> list[FrictionRecord]:
        return [self.record(item) for document in documents for item in document.frictions if item.side != "user"]

    @staticmethod
    def entries_of(document: Document, stage: int) -> list[Sequence[Entry]]:
        """A stage's wins, friction, changes, actions and lenses."""
        kinds = (document.wins, document.frictions, document.changes, document.actions, document.lenses)
        return [in_stage(kind, stage) for kind in kinds]

    def is_reviewed(self, *documents: Document) -> bool:
        return any(document.frictions or any(stage.reviewed for stage in document.stages) for document in documents)

    def short_name(self, document: Document) -> str:
        """How a retro is cited beside one of its entries."""
        issue = self.issue_of(document)
        return full_name(issue) if issue else subject(document.title)

    def earlier(self, item: FrictionRecord, theme: Theme) -> tuple[int, list[FrictionRecord]]:
        """How many items of a theme are in retros before this one, and one from each of the latest few."""
        starts = self._first_of_review[theme]
        before = at = starts[item.review]
        latest: list[FrictionRecord] = []
        while at and len(latest) < EARLIER_SHOWN:
            at = starts[theme.items[at - 1].review]
            latest.append(theme.items[at])
        return before, latest

    @cached_property
    def _first_of_review(self) -> dict[Theme, dict[object, int]]:
        return {
            theme: {item.review: index for index, item in reversed(list(enumerate(theme.items)))}
            for theme in self.themes.ranked
        }

    @cached_property
    def progress(self) -> dict[str, Progress]:
        """By the path of each document that has steps."""

        def is_closed(document: Document) -> bool:
            issue = self.issue_of(document) if document.mission else None
            return bool(
                issue
                and any(d.kind == "retro" or (d.mission and d.mission.accepted_at) for d in self.documents_of(issue))
            )

        return {d.path: Progress(d, closed=is_closed(d)) for d in self.linked.corpus.documents if d.steps}

    def age(self, record: Record[Entry]) -> int | None:
        return max((self.today - date.fromisoformat(record.date)).days, 0) if record.date else None
