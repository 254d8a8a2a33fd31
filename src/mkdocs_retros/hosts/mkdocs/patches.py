"""Where we reach into MkDocs or Material, with `frames`. A site has the same bytes with and without the patches.

Each patch says what it saves: the CPU time of a warm `mkdocs build`, whole process, with it and without. A
patch that saves under 5% is not kept. Where what it relies on is gone, the host does its usual work.
"""

import os
import posixpath
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.nav import Navigation
from mkdocs.utils import get_theme_dir

from mkdocs_retros.hosts.mkdocs.options import as_written
from mkdocs_retros.hosts.mkdocs.pages import RetroPage
from mkdocs_retros.render.templating import CompiledTemplates
from mkdocs_retros.settings import Settings

SIDEBAR_PARTS = ("nav", "nav-item", "logo", "source")
SHARED = '{% call retros_shared(page, nav) %}{% include "retros-theme/partials/nav.html" %}{% endcall %}'


def prepare_theme(config: MkDocsConfig, settings: Settings) -> None:
    """Patch each environment that the theme makes. MkDocs uses one before any event shows it to a plugin."""
    usual_environment = getattr(config.theme, "get_env", None)
    if usual_environment is None:
        return

    def environment() -> jinja2.Environment:
        env: jinja2.Environment = usual_environment()
        _keep_compiled(env, CompiledTemplates(settings, repr(as_written(config))))
        _skip_icons(env)
        return env

    vars(config.theme)["get_env"] = environment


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


def in_or_above(nav: Navigation) -> set[str]:
    """The URLs from which some link of the navigation is not written as it is from their neighbours."""
    return {page.url[:end] for page in nav.pages for end in range(len(page.url) + 1)}


def share_sidebar(env: jinja2.Environment, config: MkDocsConfig, nav: Navigation) -> None:
    """Material's sidebar is the same for all our pages of one folder that are not in it, so it is drawn once for them.

    Where frames cannot be shared, as with any `main.html`, it saves 0.97 s of 7.5 s on a monorepo (13%).
    """
    loader = env.loader
    if loader is None or integrates_toc(config) or not _has_materials_sidebar(env, loader, config):
        return
    listed = in_or_above(nav)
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
