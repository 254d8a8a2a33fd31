"""What a page is made from, and the step from its values to a page, to the pages of a list, or to those of a table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any, NamedTuple

from markupsafe import Markup

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.model.body import Address, Heading, fill_links
from mkdocs_retros.model.document import Document
from mkdocs_retros.render.addresses import Addresses, Links
from mkdocs_retros.render.charts import swatches
from mkdocs_retros.render.output import Asset, Page, Searchable, script
from mkdocs_retros.render.templating import CompiledTemplates, Templates

ROWS_PER_PAGE = 300
# How many pages of a list are offered on each side of the present one.
NEIGHBOURS = 3

# What a template or a macro draws, by the names that it uses.
Values = dict[str, Any]


class Table(NamedTuple):
    """What stands around the rows of a table that a reader can sort and filter."""

    noun: str
    row: tuple[str, str]  # the template and the macro that draw a row's values
    columns: Sequence[tuple[str, str]]  # a name and a class
    choices: Mapping[str, str]  # by a word in a row's `marks`; one that would show nothing is not offered
    packages: Sequence[str] = ()


@dataclass(frozen=True)
class ListPage:
    """One page of a long list."""

    first_key: str
    number: int
    count: int
    entries: Sequence[object]
    total: int

    def key(self, number: int | None = None) -> str:
        """The key of this page, or of another of the same list."""
        number = number or self.number
        if number == 1:
            return self.first_key
        return f"{self.first_key.rstrip('/')}/page/{number}"

    @property
    def offered(self) -> Iterator[int | None]:
        """The first page, the last, and those near this one. None stands for a gap."""
        for number in range(1, self.count + 1):
            distance = abs(number - self.number)
            if number in (1, self.count) or distance <= NEIGHBOURS:
                yield number
            elif distance == NEIGHBOURS + 1:
                yield None


class Site(Analysis):
    """An analysis with its addresses and its templates. Page modules read it; templates never do."""

    def __init__(self, linked: LinkedCorpus, addresses: Addresses, today: date) -> None:
        super().__init__(linked)
        self.today = today
        self.links = Links(linked, addresses)
        self.swatches = swatches(linked.settings.labels, self.ledger.all_items)
        overrides = [linked.settings.host.custom_dir] if linked.settings.host.custom_dir else []
        self.templates = Templates(overrides, CompiledTemplates(linked.settings), self.links)

    def page(
        self,
        key: str,
        title: str,
        template: str,
        values: Values,
        nav: str | None = None,
        search: Searchable | None = None,
        toc: Iterable[Heading] = (),
        document: Document | None = None,
    ) -> Page:
        """A page whose template is given `title` and the values, when its HTML is asked for."""
        values = {"title": title, "preview_note": "", "private_note": ""} | values
        anchors, path = (document.body.anchors, document.path) if document else (frozenset(), None)
        return Page(key, title, partial(self.templates.render, template, values), nav, (*toc,), anchors, search, path)

    def list_pages(
        self, key: str, title: str, template: str, entries: Sequence[object], size: int, values: Values, **first: Any
    ) -> Iterator[Page]:
        """At least one page, each with its `list_page`. Only the first gets the `nav`, `search` or `toc` given."""
        starts = range(0, max(len(entries), 1), size)
        for number, start in enumerate(starts, 1):
            list_page = ListPage(key, number, len(starts), entries[start : start + size], len(entries))
            yield self.page(list_page.key(), title, template, values | {"list_page": list_page}, **first)
            first = {}

    def table_pages(
        self, key: str, title: str, template: str, table: Table, rows: Sequence[Values], values: Values, **first: Any
    ) -> Iterator[Page | Asset]:
        """The pages of a table, and a script with every row if they are several. See `parts.listing`."""
        drawn, all_rows = list(map(self.templates.macro(*table.row), rows)), None
        if len(drawn) > ROWS_PER_PAGE and self.links.addresses.has_data:
            all_rows = f"{key}rows.js"
            yield script(all_rows, drawn)
        used = {mark for row in rows for mark in row["marks"].split()}
        table = table._replace(choices={mark: name for mark, name in table.choices.items() if mark in used})
        values = values | {"table": table, "all_rows": all_rows}
        yield from self.list_pages(key, title, template, drawn, ROWS_PER_PAGE, values, **first)

    def prose(self, html: str, document: Document) -> Markup:
        """An `html` field of a document, with its references as links."""

        def address_of(key: str) -> Address | None:
            target = self.linked.targets[document.path].get(key)
            url = target and self.links.target(target)
            if not (target and url):
                return None
            return Address(url, self.linked.issues[target.value].title if target.kind == "issue" else None)

        return Markup(fill_links(html, address_of))
