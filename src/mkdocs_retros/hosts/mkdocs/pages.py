"""Our pages and assets as MkDocs's own. Only index pages are in its navigation, since every page repeats that."""

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from html import escape
from importlib.resources import files as package_files
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import StructureItem
from mkdocs.structure.files import File, InclusionLevel
from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc

from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.dataclass_tools import Packed
from mkdocs_retros.render import output
from mkdocs_retros.render.addresses import placed

DEEPEST_IN_TOC = 3


class OurFile(File):
    """While it waits for a request, MkDocs can link to it, and neither builds nor copies it."""

    waits = False

    def is_documentation_page(self) -> bool:
        return not self.waits and super().is_documentation_page()

    def copy_file(self, dirty: bool = False) -> None:
        if not self.waits:
            super().copy_file(dirty)


class RetroPage(Page):
    """A page whose HTML is ready. No author's front matter reaches `meta`, since MkDocs would obey its `template`."""

    def __init__(self, page: output.Page, file: File, config: MkDocsConfig, title_anchor: str = "title") -> None:
        super().__init__(escape(page.nav or page.title), file, config)
        self._title_anchor = title_anchor
        self.show(page)

    def show(self, page: output.Page) -> None:
        """Take a page's content."""
        self.ours, self._html = replace(page, content=""), placed(page.html, self.url)
        # Material unescapes `title` on its way into <title>, unless `meta` has one too.
        self.meta = {"title": escape(page.title), "hide": [] if len(page.toc) > 1 else ["toc"]}

    def read_source(self, config: MkDocsConfig) -> None:
        """There is no source to read."""
        self.markdown = ""

    def render(self, config: MkDocsConfig, files: Any) -> None:
        """Set what MkDocs would have made of Markdown."""
        self.content = html = self._html
        # Material's "Skip to content" leads to the first entry of the contents, and is left out if there is none.
        top = (Heading(1, self.ours.title, self._title_anchor),) if f'id="{self._title_anchor}"' in html else ()
        self.toc = get_toc(_nested((*top, *self.ours.toc)))
        self.present_anchor_ids = set(self.ours.anchors) if self.ours.document else None

    @contextmanager
    def as_searched(self, mode: str) -> Iterator[None]:
        """While a search plugin looks, the page is only the words worth finding, which keeps the index small."""
        shown, meta, title = self.content, self.meta, self.title
        search = None if mode == "off" else self.ours.search
        if search is None:
            self.content, self.meta = "", {**meta, "search": {"exclude": True}}
        else:
            sections = (f'<h2 id="{id}">{escape(name)}</h2>{escape(text, False)}' for id, name, text in search.sections)
            self.content = f"<h1>{escape(search.title)}</h1>{escape(search.text, False)}{''.join(sections)}"
            self.meta = {
                **meta,
                "title": escape(search.title),
                "search": {"boost": search.boost} if search.boost != 1 else {},
            }
            self.meta |= {"tags": list(search.tags)} if search.tags else {}
            self.title = self.meta["title"]
        searched = self.content
        try:
            yield
        finally:
            self.meta, self.title = meta, title
            if self.content is searched:  # or else a plugin has put its own there, such as a form for a password
                self.content = shown


class PackedPage(RetroPage):
    """A page of a very large site. MkDocs holds every page's content until the last is written."""

    _html = Packed("")
    _replaced: str | None = None

    @property
    def content(self) -> str | None:
        """Our HTML, unless something else was put in its place."""
        return self._html if self._replaced is None else self._replaced

    @content.setter
    def content(self, content: str | None) -> None:
        self._replaced = None if content is None or content == self._html else content


def _nested(headings: tuple[Heading, ...]) -> list[Any]:
    top: list[Any] = []
    path: list[Any] = []
    for heading in headings:
        if heading.level <= DEEPEST_IN_TOC:
            entry = {"level": heading.level, "id": heading.anchor, "name": escape(heading.text), "children": []}
            path = [outer for outer in path if outer["level"] < heading.level]
            (path[-1]["children"] if path else top).append(entry)
            path.append(entry)
    return top


def page_file(config: MkDocsConfig, source: str, url: str) -> File:
    """A page's file, known to the site as `source` and written at `url`."""
    file = OurFile.generated(config, source, content="", inclusion=InclusionLevel.NOT_IN_NAV)
    file.dest_uri = destination(url)
    return file


def destination(url: str) -> str:
    """The file that is served at a page's URL."""
    return unquote(url) + ("index.html" if url.endswith("/") or not url else "")


def static_file(config: MkDocsConfig, path: str, content: bytes) -> File:
    """A file that is written as it is."""
    # MkDocs would make a page of any source that ends in ".md".
    file = OurFile.generated(
        config, f"{path}.txt" if path.endswith(".md") else path, content=content, inclusion=InclusionLevel.INCLUDED
    )
    file.dest_uri = path
    return file


def forwarding_file(config: MkDocsConfig, dest_uri: str, url: str) -> File:
    """Keeps an address working when its page is elsewhere, at `url`. The anchor goes along."""
    html = Markup(package_files(__package__).joinpath("forward.html").read_text("utf-8"))
    return static_file(config, dest_uri, html.format(target="../" * dest_uri.count("/") + url).encode())


def take_places(nav: Navigation, pages: Sequence[RetroPage]) -> None:
    """Put each of our pages where the stand-in that MkDocs made for its file is, under the title given to that."""
    ours = {id(page.file.page): page for page in pages if page.file.page and page.file.page is not page}
    for page in ours.values():
        if stand_in := page.file.page:
            page.title, page.parent = vars(stand_in).get("title") or page.title, stand_in.parent
    _swap(nav.items, ours)
    nav.pages[:] = _pages(nav.items)
    for page in pages:
        page.file.page = page


def _swap(items: list[StructureItem], ours: dict[int, RetroPage]) -> None:
    items[:] = [ours.get(id(item), item) for item in items]
    for item in items:
        if isinstance(item, Section):
            _swap(item.children, ours)


def without(items: list[StructureItem], withheld: Container[str]) -> list[StructureItem]:
    """MkDocs keeps the `nav:` entry of a file that is not built, which would give away a draft and be a dead link."""
    kept = []
    for item in items:
        if isinstance(item, Section) and item.children:
            item.children = without(item.children, withheld)
            if not item.children:
                continue
        if not (isinstance(item, Page) and item.file.src_uri in withheld):
            kept.append(item)
    return kept


def add_section(nav: Navigation, pages: Sequence[RetroPage], title: str) -> Section | None:
    """List the index pages, unless the user has, and give the section that our other pages now belong to."""
    indexes = [page for page in pages if page.ours.nav]
    overview, placed = indexes[0], {id(page) for page in nav.pages}
    if any(id(page) in placed for page in indexes[1:]):
        parent = overview.parent  # the user has laid our pages out by hand
    elif not nav.items:
        nav.items.extend(_grouped(indexes))
        parent = None
    else:
        parent = _section(nav, indexes, escape(title), in_place=id(overview) in placed)
    for page in pages:
        if page.parent is None and id(page) not in placed:
            page.parent = parent
    nav.pages[:] = _pages(nav.items)
    for before, listed, after in zip([None, *nav.pages], nav.pages, [*nav.pages[1:], None], strict=False):
        listed.previous_page, listed.next_page = before, after
    return parent


@contextmanager
def while_listed(nav: Navigation, page: RetroPage) -> Iterator[None]:
    """With `toc.integrate`, Material draws the contents under a page's own entry, so it gets one on itself alone."""
    siblings = page.parent.children if page.parent else nav.items
    siblings.append(page)
    try:
        yield
    finally:
        siblings.pop()


def _section(nav: Navigation, indexes: list[RetroPage], title: str, *, in_place: bool) -> Section:
    """At the end, or where the user's `nav:` names the overview."""
    overview = indexes[0]
    own_title = overview.title if in_place and overview.title != overview.ours.nav else None
    section = Section(own_title or title, _grouped(indexes))
    if in_place:
        siblings = overview.parent.children if overview.parent else nav.items
        siblings[next(n for n, item in enumerate(siblings) if item is overview)] = section
        section.parent, overview.title = overview.parent, overview.ours.nav
    else:
        nav.items.append(section)
    for item in section.children:
        item.parent = section
    return section


def _grouped(indexes: Sequence[RetroPage]) -> list[StructureItem]:
    """A sub-section for each group of several pages, where its first page would be."""
    groups: dict[object, list[RetroPage]] = {}
    for page in indexes:
        groups.setdefault(page.ours.group or id(page), []).append(page)
    items: list[StructureItem] = []
    for name, members in groups.items():
        if len(members) == 1:
            items += members
            continue
        items.append(section := Section(escape(str(name)), list(members)))
        for page in members:
            page.parent = section
    return items


def _pages(items: Sequence[StructureItem]) -> Iterator[Page]:
    for item in items:
        if isinstance(item, Page):
            yield item
        elif isinstance(item, Section):
            yield from _pages(item.children)
