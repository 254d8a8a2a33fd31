"""Under `mkdocs serve`, a page of ours is drawn when it is asked for.

The first build is whole, since only its end tells whether there is a server to stand in front of. In a rebuild, MkDocs
gets an outline: our pages without their content, for its navigation and its links. A request has one of them written
to the site's folder, and is then passed on to MkDocs's server.

Listing the pages takes longer than drawing one. So the last build's list stands while the documents are the same, and
is made again a moment later. If the navigation then turns out to have changed, there is another rebuild.
"""

import gc
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import jinja2
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation, Section
from mkdocs.utils import write_file

from mkdocs_retros.hosts.common import few_collections
from mkdocs_retros.hosts.mkdocs import peers
from mkdocs_retros.hosts.mkdocs.files import Merger
from mkdocs_retros.hosts.mkdocs.pages import RetroPage
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Asset, Page, name_of
from mkdocs_retros.render.site import find, render
from mkdocs_retros.settings import Host

log = get_plugin_logger("retros")
# By then the browser has had its page.
SECONDS_BEFORE_LISTING = 1.0
SEARCH_INDEX = "search/search_index.json"


class Preview:
    """The handler in front of MkDocs's server, with what it knows of the latest build."""

    def __init__(self) -> None:
        self.is_on_demand = False
        self._app: Any = None  # MkDocs's own handler, once there is a server
        self._is_possible = False
        self._outline: list[Page | Asset] = []
        self._outlined: object = None  # what the outline was made from
        self._made: dict[str, Page | Asset] = {}
        self._build: Build | None = None
        self._built = threading.Event()
        # Plugins and conclusions are not made for threads. Long work takes this step by step, so a page need not wait.
        self._lock = threading.Lock()

    def stand_before(self, server: Any, rebuild: Callable[[], None]) -> None:
        """Take the server's requests."""
        self._app, self._mount, self._rebuild = server.get_app(), server.mount_path, rebuild
        self._is_possible = True
        server.set_app(self._answer)

    def begin(self, config: MkDocsConfig) -> None:
        """A build starts, so nothing more is drawn from the last."""
        self._built.clear()
        with self._lock:
            self._build, self._made = None, {}
        self.is_on_demand = self._is_possible and not peers.needs_whole_site(config)

    def pages(self, site: Site) -> Iterable[Page | Asset]:
        """What MkDocs is given."""
        addresses, documents = site.links.addresses, site.linked.documents
        titles = {path: (one.title, one.roadmap_title) for path, one in documents.items()}
        kept = (path for path, key in site.links.document_keys.items() if key in addresses.site_pages)
        headings = [documents[path].body.headings for path in kept]  # the site's pages get our anchors in the build
        basis = (replace(site.linked.settings, host=Host()), addresses, titles, headings)
        if not self.is_on_demand or basis != self._outlined:
            self._made = {name_of(one): one for one in render(site)}
            self._outline, self._outlined = list(map(_emptied, self._made.values())), basis
        return self._outline if self.is_on_demand else self._made.values()

    def end(self, build: "Build | None") -> None:
        """The build is done."""
        if build:
            build.made, build.listing = self._made, self._list(build)
        self._build, self._made = build, {}
        self._built.set()
        timer = threading.Timer(SECONDS_BEFORE_LISTING, self._when_idle)
        timer.daemon = True
        timer.start()

    def failed(self) -> None:
        """A build has failed. If it was a whole one, drawing on demand was not at fault, and is tried again."""
        self._is_possible = self._app is not None

    def _answer(self, environ: dict[str, Any], start_response: Callable[..., Any]) -> Iterable[bytes]:
        path = environ["PATH_INFO"].encode("latin-1").decode("utf-8", "ignore")
        if not path.startswith(self._mount) or path.startswith("/livereload/"):
            return self._app(environ, start_response)  # type: ignore[no-any-return]
        wanted = path.removeprefix(self._mount) + ("index.html" if path.endswith("/") else "")
        while True:
            self._built.wait()
            if build := self._build:
                self._guarded(build, self._writing(build, wanted))
            status, headers, body = self._ask(environ)
            if build is self._build and self._built.is_set():
                break
        # As a page, and not as an error, it has the script that reloads it when the site changes.
        if status.startswith("404"):
            found, own_headers, own_body = self._ask(environ | {"PATH_INFO": f"{self._mount}404.html"})
            headers, body = (own_headers, own_body) if found.startswith("200") else (headers, body)
        start_response(status, headers)
        return [body]

    def _ask(self, environ: dict[str, Any]) -> tuple[str, Any, bytes]:
        started: list[Any] = []
        pieces = self._app(environ, lambda status, headers: started.extend((status, headers)))
        body = b"".join(pieces)
        getattr(pieces, "close", tuple)()
        return started[0], started[1], body

    def _guarded(self, build: "Build", steps: Iterator[None]) -> None:
        """Take steps while `build` is the latest. If one fails, a whole build either works or says why it cannot."""
        while True:
            with self._lock:
                if build is not self._build or not self._built.is_set():
                    return
                try:
                    with few_collections():
                        next(steps)
                except StopIteration:
                    return
                except Exception as error:
                    log.info(f"a page could not be drawn by itself ({error}), so the whole site is built")
                    self._is_possible = False
                    self._built.clear()
                    self._rebuild()
            time.sleep(0)  # lets another request have the lock

    def _writing(self, build: "Build", wanted: str) -> Iterator[None]:
        ours = build.merger.ours
        may_be_new = wanted not in ours and wanted.startswith(f"{build.site.links.addresses.prefix}/")
        if may_be_new or wanted == SEARCH_INDEX:
            yield from build.listing
        if wanted == SEARCH_INDEX:
            yield from build.indexing
        for path in (wanted, f"{wanted}/index.html"):  # MkDocs adds a missing "/" only where it finds a file
            if path in ours:
                build.write(path)

    def _list(self, build: "Build") -> Iterator[None]:
        if build.made:
            return
        made = {}
        for one in render(build.site):
            made[name_of(one)] = one
            yield
        before, self._outline = self._outline, list(map(_emptied, made.values()))
        build.complete(made, known=set(map(name_of, before)))
        if _navigation(before) != _navigation(self._outline):
            self._rebuild()

    def _when_idle(self) -> None:
        if build := self._build:
            self._guarded(build, build.listing)
        if self._built.is_set() and build is self._build:
            gc.collect()  # what the last build left behind


class Build:
    """What it takes to draw a page as MkDocs would have in its build. The plugin's events fill it in."""

    env: jinja2.Environment
    nav: Navigation
    parent: Section | None  # of the pages that are not in the navigation

    def __init__(self, site: Site, merger: Merger, config: MkDocsConfig, files: Files) -> None:
        self.site, self.merger, self._config, self._files = site, merger, config, files
        self.made: dict[str, Page | Asset] = {}  # empty until all is listed
        self.listing: Iterator[None] = iter(())
        self.indexing = self._index()
        self._written: set[str] = set()

    def hold_back(self, nav: Navigation, parent: Section | None) -> None:
        """Our pages have their places, and MkDocs is to do no more with them."""
        self.nav, self.parent = nav, parent
        for _, file in self.merger.ours.values():
            vars(file)["waits"] = True

    def complete(self, made: dict[str, Page | Asset], known: set[str]) -> None:
        """Take the whole list, and add what the outline lacked."""
        self.made = made
        count = len(self.merger.pages)
        for name in made.keys() - known:
            self.merger.add_one(_emptied(made[name]))
        for page in self.merger.pages[count:]:
            page.file.page, page.parent = page, self.parent

    def write(self, path: str) -> None:
        """Write one of our files, unless it is written or no longer exists."""
        name, file = self.merger.ours[path]
        if path in self._written or not (one := self.made.get(name) if self.made else find(self.site, name)):
            return
        if isinstance(one, Asset):
            write_file(one.data, file.abs_dest_path)
        elif isinstance(file.page, RetroPage):
            file.page.show(one)
            write_file(self._themed(file.page).encode("utf-8", "xmlcharrefreplace"), file.abs_dest_path)
        self._written.add(path)

    def _themed(self, page: Any) -> str:
        config, files, nav, plugins = self._config, self._files, self.nav, self._config.plugins
        page = plugins.on_pre_page(page, config=config, files=files)
        page.read_source(config)
        page.markdown = plugins.on_page_markdown(page.markdown, page=page, config=config, files=files)
        page.render(config, files)
        page.content = plugins.on_page_content(page.content, page=page, config=config, files=files)
        page.active = True
        try:
            template = self.env.get_template(page.meta.get("template", "main.html"))
            context = get_context(nav, [file for file in files if file.page], config, page)
            context = plugins.on_page_context(context, page=page, config=config, nav=nav)
            return plugins.on_post_page(template.render(context), page=page, config=config)
        finally:
            page.active = False

    def _index(self) -> Iterator[None]:
        """Show the search plugin our pages, and have it write its index again."""
        for plugin in peers.named(self._config, "search"):
            for page in self.merger.pages:
                if isinstance(one := self.made.get(page.ours.key), Page):
                    page.show(self.merger.as_searchable(replace(one, content="")))
                    with page.as_searched(self.site.linked.settings.search):
                        plugin.on_page_context({}, page=page, config=self._config, nav=self.nav)
                    yield
            plugin.on_post_build(config=self._config)


def _emptied(one: Page | Asset) -> Page | Asset:
    return Asset(one.name, b"") if isinstance(one, Asset) else replace(one, content="", search=None)


def _navigation(outline: list[Page | Asset]) -> list[object]:
    return [(one.key, one.nav, one.group) for one in outline if isinstance(one, Page) and one.nav]
