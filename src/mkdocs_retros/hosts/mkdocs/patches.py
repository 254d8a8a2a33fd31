"""Sparing the theme the work that it would repeat. The pages are the same with and without this."""

import os
import posixpath
from collections.abc import Callable, Iterator
from pathlib import Path

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.nav import Navigation
from mkdocs.utils import get_theme_dir

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.hosts.mkdocs.options import as_written
from mkdocs_retros.hosts.mkdocs.pages import RetroPage
from mkdocs_retros.render.compiled import CompiledTemplates
from mkdocs_retros.settings import Settings

SIDEBAR_PARTS = ("nav", "nav-item", "logo", "source")
SHARED = '{% call retros_shared(page, nav) %}{% include "retros-theme/partials/nav.html" %}{% endcall %}'


def keep_compiled(config: MkDocsConfig, settings: Settings) -> Cache:
    """MkDocs compiles the theme and lists its thousands of icons on every build. Gives the cache to save afterwards."""
    theme, fresh_environment, cache = config.theme, config.theme.get_env, Cache(settings, "theme")
    compiled = CompiledTemplates(cache, repr(as_written(config)))

    def environment() -> jinja2.Environment:
        env = fresh_environment()
        env.bytecode_cache, env.optimized = compiled, False  # the optimiser takes longer than it saves
        vars(env.loader)["list_templates"] = lambda: sorted(
            {name for top in theme.dirs for name in _visible_files(top)}
        )
        return env

    vars(theme)["get_env"] = environment
    return cache


def _visible_files(top: str) -> Iterator[str]:
    """MkDocs copies nothing from a folder whose name starts with a dot, as that of the icons does."""
    for folder, below, names in os.walk(top):
        below[:] = [name for name in below if not name.startswith(".")]
        yield from (Path(folder, name).relative_to(top).as_posix() for name in names)


def integrates_toc(config: MkDocsConfig) -> bool:
    return "toc.integrate" in (config.theme.get("features") or ())


def share_sidebar(env: jinja2.Environment, config: MkDocsConfig, nav: Navigation) -> None:
    """Material's sidebar is the same for all pages of one folder that are not in it, so it is drawn once for them."""
    loader = env.loader
    if loader is None or config.theme.name != "material" or integrates_toc(config):
        return
    files = (loader.get_source(env, f"partials/{name}.html")[1] or "" for name in SIDEBAR_PARTS)
    if not all(file.startswith(get_theme_dir("material")) for file in files):
        return  # an override may show anything of a page
    in_or_above = {page.url[:end] for page in nav.pages for end in range(len(page.url) + 1)}
    drawn: dict[object, str] = {}

    def shared(page: object, shown: object, caller: Callable[[], str]) -> str:
        if not isinstance(page, RetroPage) or shown is not nav or page.url in in_or_above:
            return caller()
        place = (posixpath.dirname(page.url.rstrip("/")), id(page.parent))
        if place not in drawn:
            drawn[place] = caller()
        return drawn[place]

    env.globals["retros_shared"] = shared
    wrapper, original = jinja2.DictLoader({"partials/nav.html": SHARED}), jinja2.PrefixLoader({"retros-theme": loader})
    env.loader = jinja2.ChoiceLoader([wrapper, loader, original])
