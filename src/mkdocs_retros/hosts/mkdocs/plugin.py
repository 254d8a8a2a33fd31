"""The MkDocs plugin. It only delegates: each hook hands over to a small module."""

import gc
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from mkdocs_retros.collect.git.history import SHALLOW
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.hosts import common
from mkdocs_retros.hosts.mkdocs import peers
from mkdocs_retros.hosts.mkdocs.docs_dir import DocsDir
from mkdocs_retros.hosts.mkdocs.files import Merger
from mkdocs_retros.hosts.mkdocs.options import RetrosConfig, settings_of
from mkdocs_retros.hosts.mkdocs.ownership import mask_meta
from mkdocs_retros.hosts.mkdocs.pages import RetroPage, add_section, take_places, while_listed, without
from mkdocs_retros.hosts.mkdocs.patches import integrates_toc, prepare_theme, rebuilder, share_frames, share_sidebar
from mkdocs_retros.hosts.mkdocs.preview import Build, Preview
from mkdocs_retros.hosts.mkdocs.watcher import Watcher
from mkdocs_retros.hosts.terminal import guard_log
from mkdocs_retros.insight.wording import count
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.pipeline import Reader
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.site import SCRIPT, STYLESHEET, render
from mkdocs_retros.settings import Audience, Settings, SettingsError

log = get_plugin_logger("retros")
# Not a bare rel="alternate", which Material takes for a translation of the site.
FEED_LINK = Markup('<link rel="alternate feed" type="application/atom+xml" href="{}">')


class RetrosPlugin(BasePlugin):  # type: ignore[no-untyped-call,type-arg]
    """Reads a repository's retros, and adds their pages to the site."""

    config_class = RetrosConfig
    settings: Settings

    def __init__(self) -> None:
        self._meter = common.Meter(wanted=log.isEnabledFor(logging.INFO))
        self._reader: Reader | None = None
        self._watcher: Watcher | None = None
        self._preview: Preview | None = None
        self._build: Build | None = None  # when its pages are drawn on demand
        self._for_peers: dict[str, bool] = {}
        self._pages: list[RetroPage] = []
        self._removed: set[str] = set()
        self._written = 0
        self._audience: Audience = "public"
        self._while_serving, self._while_building, self._on_this_page = ExitStack(), ExitStack(), ExitStack()

    def on_startup(self, *, command: str, dirty: bool) -> None:
        # Having this hook is also what keeps the instance, and so its memory, between rebuilds.
        # In a group of plugins, it is called again for each of them.
        self._audience = "preview" if command == "serve" else "public"
        if command == "serve" and self._watcher is None:
            self._watcher, self._reader = Watcher(), Reader(self._meter)
            self._preview = None if dirty else Preview()  # a dirty build would keep the pages that were drawn

    # Early, since the search plugin already needs the theme in this event.
    @event_priority(10)
    def on_config(self, config: MkDocsConfig) -> None:
        guard_log()
        if self._preview:
            self._preview.begin(config)
        self._while_building.enter_context(common.few_collections())
        if self._watcher:
            self._while_building.enter_context(self._watcher.resting())
        with _as_plugin_error():
            self.settings = replace(settings_of(self.config, config), audience=self._audience)
        prepare_theme(config, self.settings)
        stylesheet, script = (f"{self.settings.prefix}/{name}" for name in (STYLESHEET, SCRIPT))
        if stylesheet not in config.extra_css:
            config.extra_css.insert(0, stylesheet)  # first, so that the user's styles win
            config.extra_javascript.append(script)

    # First, before any plugin has removed a file.
    @event_priority(1000)
    def _take_stock(self, files: Files, *, config: MkDocsConfig) -> None:
        self._docs = DocsDir(files, config, self.settings)

    # static-i18n, at -100, swaps files for their translations, which would look like hiding them.
    @event_priority(-99)
    def _read_before_translation(self, files: Files, *, config: MkDocsConfig) -> None:
        if peers.named(config, "i18n"):
            self._read(files, config)

    # Last, so that we see what other plugins have added, moved and hidden.
    @event_priority(-110)
    def _add_pages(self, files: Files, *, config: MkDocsConfig) -> None:
        if not peers.named(config, "i18n"):
            self._read(files, config)
        is_very_large = self._merge(files, config)
        del self._linked
        if is_very_large and not self._watcher:
            gc.collect()  # so that writing the pages and the search index can have the corpus's memory
        self._for_peers = peers.meta_while_read(config)

    on_files = CombinedEvent(_take_stock, _read_before_translation, _add_pages)

    def _read(self, files: Files, config: MkDocsConfig) -> None:
        settings = self._docs.with_hidden(files)
        if self._watcher:
            self._watcher.before_reading(settings, _watched_by_mkdocs(config))
        with _as_plugin_error():
            self._linked = (self._reader or Reader(self._meter)).read(settings)
        self._removed = self._docs.remove_drafts(files, self._linked)
        if self._watcher:
            self._watcher.after_reading(self._linked)
        if not peers.language_folder(config):
            _report(self._linked)

    def _merge(self, files: Files, config: MkDocsConfig) -> bool:
        """Add our pages to the site's files, and say whether they are very many."""
        merger = Merger(self._linked, files, self._docs, config)
        self._kept, self._addresses = merger.kept, merger.addresses
        with _as_plugin_error():
            site = Site(self._linked, merger.addresses, common.today())
            merger.add(self._preview.pages(site) if self._preview else render(site))
        self._pages, self._written = merger.pages, 0
        self._build = Build(site, merger, config, files) if self._preview and self._preview.is_on_demand else None
        return merger.is_very_large

    # Right after awesome-nav, which builds the navigation anew at 100.
    @event_priority(99)
    def _take_places(self, nav: Navigation, *, config: MkDocsConfig, files: Files) -> None:
        take_places(nav, self._pages)

    # Last, after the plugins that sort it, and static-i18n, which keeps only its language's folder.
    @event_priority(-110)
    def _add_section(self, nav: Navigation, *, config: MkDocsConfig, files: Files) -> None:
        nav.items = without(nav.items, self._removed)
        parent = add_section(nav, self._pages, self.settings.title)
        self._nav = nav
        if self._build:
            self._build.hold_back(nav, parent)

    on_nav = CombinedEvent(_take_places, _add_section)

    # First, before the plugins that would take a page of ours for an author's.
    @event_priority(100)
    def on_pre_page(self, page: Page, *, config: MkDocsConfig, files: Files) -> None:
        if isinstance(page, RetroPage):
            page.meta.update(self._for_peers)

    # Last, so that a secret is masked wherever another plugin has put it.
    @event_priority(-100)
    def on_page_markdown(self, markdown: str, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        if page.file not in self._kept:
            return markdown
        mask_meta(page.meta, self.settings.redact)
        return mask(markdown, self.settings.redact)

    @event_priority(-100)
    def on_page_content(self, html: str, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        if isinstance(page, RetroPage):
            page.meta = {key: value for key, value in page.meta.items() if key not in self._for_peers}

    # Last, when every page's title and content are final.
    @event_priority(-100)
    def on_env(self, env: jinja2.Environment, *, config: MkDocsConfig, files: Files) -> None:
        self._kept.place_anchors()
        if self._build:
            self._build.env = env
        else:
            share_frames(env, config, self._nav, self._pages)
            share_sidebar(env, config, self._nav)

    def on_template_context(self, context: Any, *, template_name: str, config: MkDocsConfig) -> None:
        if self._build:  # Material's instant navigation goes only where the sitemap does
            context["pages"] = [*context["pages"], *(file for _, file in self._build.merger.ours.values() if file.page)]

    # Search plugins read a page at priority 0, between these two.
    @event_priority(1)
    def _before_search(self, context: Any, *, page: Page, config: MkDocsConfig, nav: Navigation) -> None:
        if isinstance(page, RetroPage):
            self._on_this_page.enter_context(page.as_searched("off" if self._build else self.settings.search))

    @event_priority(-1)
    def _after_search(self, context: Any, *, page: Page, config: MkDocsConfig, nav: Navigation) -> None:
        self._on_this_page.close()

    @event_priority(-2)
    def _before_drawing(self, context: Any, *, page: Page, config: MkDocsConfig, nav: Navigation) -> None:
        if isinstance(page, RetroPage) and integrates_toc(config) and len(page.ours.toc) > 1 and page not in nav.pages:
            self._on_this_page.enter_context(while_listed(nav, page))

    on_page_context = CombinedEvent(_before_search, _after_search, _before_drawing)

    # First, so that a plugin that minifies or encrypts the page gets all of it.
    @event_priority(100)
    def on_post_page(self, output: str, *, page: Page, config: MkDocsConfig) -> str:
        if not isinstance(page, RetroPage):
            return output
        self._on_this_page.close()
        if not self._build:
            self._written += 1
            self._meter("Writing page", self._written, len(self._pages))
        if page.ours.key == "" and not peers.locks_every_page(config):
            feed = "../" * page.url.count("/") + quote(self._addresses.asset("feed.xml"))
            return output.replace("</head>", f"{FEED_LINK.format(feed)}</head>", 1)
        return output

    @event_priority(-100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._while_building.close()
        if self._preview:
            self._preview.end(self._build)

    def on_build_error(self, *, error: Exception) -> None:
        self._on_this_page.close()
        self._while_building.close()
        if self._preview:
            self._preview.failed()

    def on_serve(self, server: Any, *, config: MkDocsConfig, builder: Any) -> None:
        if self._watcher is None:  # `serve --clean` starts up as a build
            self._watcher = Watcher()
            self._watcher.before_reading(self.settings, _watched_by_mkdocs(config))
        rebuild = rebuilder(server, self._while_serving)
        self._watcher.start(rebuild)
        if self._preview:
            self._preview.stand_before(server, rebuild)

    def on_shutdown(self) -> None:
        if self._watcher:
            self._watcher.stop()
        self._while_serving.close()


@contextmanager
def _as_plugin_error() -> Iterator[None]:
    try:
        yield
    except SettingsError as error:
        raise PluginError(f"retros: {error}") from None


def _watched_by_mkdocs(config: MkDocsConfig) -> list[str]:
    copied = (str(folder) for _, folder in peers.copied_folders(config))
    return [config.docs_dir, config.config_file_path, *config.watch, *copied]


def _report(linked: LinkedCorpus) -> None:
    """An unreadable file fails `--strict`, as do dates lost to a shallow clone. A doubt in a retro never does."""
    for diagnostic in linked.corpus.diagnostics:
        if diagnostic.severity == "error":
            log.warning(str(diagnostic))
        elif diagnostic.message == SHALLOW and (undated := common.undated(linked)):
            log.warning(f"no date for {count(undated, 'document')}: {SHALLOW}")
    if not linked.documents:
        log.info(f"nothing was found under {linked.settings.root}; the `root` option says where to look")
    log.info(
        common.summary(linked) + ("; see the health page, or run `retros check`" if linked.corpus.diagnostics else "")
    )
    if notice := common.publication_notice(linked):
        log.info(notice)
