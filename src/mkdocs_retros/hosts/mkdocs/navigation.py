"""Our index pages in the site's navigation. The rest stay out of it, since every page repeats all that is in it."""

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from html import escape

from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page

from mkdocs_retros.hosts.mkdocs.pages import RetroPage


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
