"""Where we reach into MkDocs or Material. A site has the same bytes with and without the patches.

Each patch says what it saves: the CPU time of a warm `mkdocs build`, whole process, with it and without. A
patch that saves under 5% is not kept. Where what it relies on is gone, the host does its usual work.
"""

import copy
import os
import posixpath
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cache, cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import jinja2
from jinja2.runtime import Context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.nav import Navigation
from mkdocs.structure.toc import AnchorLink, TableOfContents
from mkdocs.utils import get_theme_dir

from mkdocs_retros.hosts.mkdocs.options import as_written
from mkdocs_retros.hosts.mkdocs.pages import RetroPage
from mkdocs_retros.render.templating import CompiledTemplates
from mkdocs_retros.settings import Settings

SIDEBAR_PARTS = ("nav", "nav-item", "logo", "source")
SHARED = '{% call retros_shared(page, nav) %}{% include "retros-theme/partials/nav.html" %}{% endcall %}'
# The template that a framed page names.
GATE = "retros/framed.html"
# On both sides of the name of a gap in a frame. No title or option has one, since YAML and our parser refuse it.
GAP = "\0"
# The parts of the theme that are drawn for each page.
OWN_PARTS = {"toc": "partials/toc.html", "actions": "partials/actions.html"}
# The name of the gap for the content. Material adds a heading to content that has none.
CONTENT = "<h1>"
PLAIN_META = {"title", "hide", "template"}
PLAIN_CONTEXT = {
    *("nav", "pages", "base_url", "extra_css", "extra_javascript"),
    *("mkdocs_version", "build_date_utc", "config", "page"),
}


def prepare_theme(config: MkDocsConfig, settings: Settings) -> None:
    """Patch each environment that the theme makes. MkDocs uses one before any event shows it to a plugin."""
    usual_environment = getattr(config.theme, "get_env", None)
    if usual_environment is None:
        return

    def environment() -> jinja2.Environment:
        env: jinja2.Environment = usual_environment()
        # Another plugin's filter or extension may put any option into the compiled code.
        is_alone = all(_is_known(type(plugin)) for plugin in config.plugins.values())
        _keep_compiled(env, CompiledTemplates(settings, "" if is_alone else repr(as_written(config))))
        _skip_icons(env)
        return env

    vars(config.theme)["get_env"] = environment


def _is_known(code: object) -> bool:
    """Whether a class or a function is MkDocs's, Material's or ours."""
    return getattr(code, "__module__", "").partition(".")[0] in ("mkdocs", "material", "mkdocs_retros")


def _keep_compiled(env: jinja2.Environment, compiled: CompiledTemplates) -> None:
    """MkDocs compiles the theme on every build. Saves 0.34 s of 1.35 s on a small site (25%)."""
    env.bytecode_cache, env.optimized = compiled, False  # the optimiser takes longer than it saves


def _skip_icons(env: jinja2.Environment) -> None:
    """MkDocs lists and filters Material's thousands of icons, and copies none. Saves 0.16 s of 1.17 s there (14%)."""
    if isinstance(loader := env.loader, jinja2.FileSystemLoader):
        vars(loader)["list_templates"] = lambda: sorted({name for top in loader.searchpath for name in _files(top)})


def _files(top: str) -> Iterator[str]:
    for folder, below, names in os.walk(top):
        if folder == top and ".icons" in below:
            below.remove(".icons")
        yield from (Path(folder, name).relative_to(top).as_posix() for name in names)


def integrates_toc(config: MkDocsConfig) -> bool:
    """Whether Material draws a page's contents inside the navigation."""
    return "toc.integrate" in (config.theme.get("features") or ())


def _in_or_above(nav: Navigation) -> set[str]:
    """The URLs from which some link of the navigation is not written as it is from their neighbours."""
    return {page.url[:end] for page in nav.pages for end in range(len(page.url) + 1)}


def share_sidebar(env: jinja2.Environment, config: MkDocsConfig, nav: Navigation) -> None:
    """Material's sidebar is the same for all our pages of one folder that are not in it, so it is drawn once for them.

    Where frames cannot be shared, as with any `main.html`, it saves 0.97 s of 7.5 s on a monorepo (13%).
    """
    loader = env.loader
    if loader is None or integrates_toc(config) or not _has_materials_sidebar(env, loader, config):
        return
    listed = _in_or_above(nav)
    drawn: dict[object, str] = {}

    def shared(page: object, shown: object, caller: Callable[[], str]) -> str:
        if not isinstance(page, RetroPage) or shown is not nav or page.url in listed:
            return caller()
        place = (posixpath.dirname(page.url.rstrip("/")), id(page.parent))
        if place not in drawn:
            drawn[place] = caller()
        return drawn[place]

    env.globals["retros_shared"] = shared
    wrapper, original = jinja2.DictLoader({"partials/nav.html": SHARED}), jinja2.PrefixLoader({"retros-theme": loader})
    env.loader = jinja2.ChoiceLoader([wrapper, loader, original])


def _has_materials_sidebar(env: jinja2.Environment, loader: jinja2.BaseLoader, config: MkDocsConfig) -> bool:
    """An override may show anything of a page."""
    if config.theme.name != "material":
        return False
    try:
        files = [loader.get_source(env, f"partials/{name}.html")[1] or "" for name in SIDEBAR_PARTS]
    except jinja2.TemplateNotFound:
        return False
    return all(file.startswith(get_theme_dir("material")) for file in files)


def rebuilder(server: Any, while_serving: ExitStack) -> Callable[[], None]:
    """What asks the server for a rebuild. It has no public way but a watched file, which it polls every 0.5 s."""

    def ask_directly() -> None:
        with server._rebuild_cond:
            server._want_rebuild = True
            server._rebuild_cond.notify_all()

    if hasattr(server, "_rebuild_cond") and hasattr(server, "_want_rebuild"):
        return ask_directly
    folder = while_serving.enter_context(tempfile.TemporaryDirectory(prefix="retros-"))
    server.watch(folder)

    def ask_through_a_file() -> None:
        Path(folder, "changed").write_text(str(time.time_ns()), "utf-8")

    return ask_through_a_file


def share_frames(env: jinja2.Environment, config: MkDocsConfig, nav: Navigation, pages: Sequence[RetroPage]) -> None:
    """Material's frame is drawn once for all our pages of one folder, unless it could differ from page to page.

    Saves 0.82 s of 6.5 s on a monorepo (13%).
    """
    if env.loader is None or not _is_plain_site(config) or not _is_plain_material(env, env.loader):
        return
    listed = _in_or_above(nav)
    for page in pages:
        if not (page.url in listed or page.previous_page or page.next_page):
            page.meta.setdefault("template", GATE)
    env.globals["retros_framed"] = _Frames(env, config, nav).draw
    env.loader = jinja2.ChoiceLoader([env.loader, jinja2.DictLoader({GATE: "{{ retros_framed() }}"})])


def _is_plain_site(config: MkDocsConfig) -> bool:
    """Another plugin or a hook may change the configuration for each page, and a form for feedback names its page."""
    is_alone = all(map(_is_known, config.plugins.events["page_context"]))
    return is_alone and config.theme.name == "material" and not (integrates_toc(config) or "analytics" in config.extra)


def _is_plain_material(env: jinja2.Environment, loader: jinja2.BaseLoader) -> bool:
    """An override may show anything of a page."""
    theme = Path(get_theme_dir("material"))
    found = {file.relative_to(theme).as_posix() for file in theme.glob("partials/**/*.html")}
    names = {"main.html", "base.html", *(name for name in found if not name.startswith("partials/languages/"))}
    files = (Path(loader.get_source(env, name)[1] or "") for name in names)
    return found >= {"partials/language.html", *OWN_PARTS.values()} and all(f.is_relative_to(theme) for f in files)


class _Frames:
    def __init__(self, env: jinja2.Environment, config: MkDocsConfig, nav: Navigation) -> None:
        self._env, self._config, self._nav = env, config, nav
        self._features = config.theme.get("features") or []
        self._frames: dict[object, list[str]] = {}

    @cached_property
    def _with_gaps(self) -> jinja2.Environment:
        gaps = jinja2.DictLoader({template: _gap(name) for name, template in OWN_PARTS.items()})
        return self._env.overlay(loader=jinja2.ChoiceLoader([gaps, *filter(None, [self._env.loader])]))

    @cached_property
    def _words(self) -> object:
        """The theme's translations. It builds a whole language's table for each word that it is asked for."""
        words: Any = self._env.get_template("partials/language.html").make_module({"config": self._config})
        return SimpleNamespace(t=cache(words.t))

    @jinja2.pass_context
    def draw(self, context: Context) -> str:
        """The whole page that `context` is for."""
        given, page = context.get_all(), context["page"]
        if not self._is_plain(page, given):
            return self._env.get_template("main.html").render(given)
        folder = posixpath.dirname(page.url.rstrip("/"))
        kind = (folder, page.url[-1], id(page.parent), *page.meta["hide"], bool(page.toc), bool(page.canonical_url))
        if kind not in self._frames:
            frame = self._with_gaps.get_template("main.html").render({**given, "page": _blank(page, folder)})
            self._frames[kind] = frame.split(GAP)
        pieces = self._frames[kind].copy()
        values = self._values(page)
        pieces[1::2] = [values[name] for name in pieces[1::2]]
        return "".join(pieces)

    def _is_plain(self, page: RetroPage, given: Mapping[str, Any]) -> bool:
        """Whether no plugin has given the page something of its own to show, such as tags or a date."""
        added = given.keys() - PLAIN_CONTEXT - self._env.globals.keys()
        is_as_made = page.meta.keys() == PLAIN_META and page.meta["title"] and "<h1" in (page.content or "")
        return bool(is_as_made) and given["nav"] is self._nav and not any(given[name] for name in added)

    def _values(self, page: RetroPage) -> dict[str, str]:
        given = {"page": page, "config": self._config, "lang": self._words, "features": self._features}
        return {
            **{name: self._env.get_template(template).render(given) for name, template in OWN_PARTS.items()},
            "title": page.meta["title"],
            CONTENT: page.content or "",
            "canonical": page.canonical_url or "",
            "top": next((entry.id for entry in page.toc), ""),
        }


def _blank(page: RetroPage, folder: str) -> RetroPage:
    """A neighbour of `page` that nothing links to, with a gap for all that is its own."""
    blank = copy.copy(page)
    blank.file = copy.copy(page.file)
    blank.file.url = f"{folder}/~/" if page.url.endswith("/") else f"{folder}/~.html"
    blank.meta = {**page.meta, "title": _gap("title")}
    blank.content = _gap(CONTENT)
    blank.canonical_url = page.canonical_url and _gap("canonical")
    blank.toc = TableOfContents([AnchorLink("", _gap("top"), 1)] if page.toc else [])
    return blank


def _gap(name: str) -> str:
    return f"{GAP}{name}{GAP}"
