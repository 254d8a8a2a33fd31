"""Sparing the theme the work that it would repeat. The pages are the same with and without this."""

import posixpath
from collections.abc import Callable
from typing import Any

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.nav import Navigation
from mkdocs.utils import get_theme_dir

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.hosts.options import as_written
from mkdocs_retros.hosts.pages import RetroPage
from mkdocs_retros.hosts.watcher import files_under
from mkdocs_retros.render.compiled import CompiledTemplates
from mkdocs_retros.settings import Settings

SIDEBAR_PARTS = ("nav", "nav-item", "logo", "source")
SHARED = '{% call retros_shared(page, nav) %}{% include "retros-theme/partials/nav.html" %}{% endcall %}'


class QuickTheme:
    def __init__(self) -> None:
        self._cache: Cache | None = None
        self._names: dict[object, list[str]] = {}

    def keep_compiled(self, config: MkDocsConfig, settings: Settings) -> None:
        """MkDocs compiles the theme for every build, and lists its thousands of icons on every rebuild."""
        theme, fresh_environment = config.theme, config.theme.get_env
        self._cache = Cache(settings, "theme")
        compiled = CompiledTemplates(self._cache, repr(as_written(config)))
        own_files = tuple(files_under(filter(None, [theme.custom_dir])))

        def environment() -> jinja2.Environment:
            env = fresh_environment()
            env.bytecode_cache, list_templates = compiled, env.list_templates
            state = (*theme.dirs, *own_files)

            def listed(extensions: Any = None, filter_func: Callable[[str], bool] | None = None) -> list[str]:
                if state not in self._names:
                    # MkDocs copies nothing whose name starts with a dot, as those of the icons do.
                    self._names = {state: [name for name in list_templates() if not name.startswith(".")]}
                return list(filter(filter_func, self._names[state])) if filter_func else list_templates(extensions)

            vars(env)["list_templates"] = listed
            return env

        vars(theme)["get_env"] = environment

    def save(self) -> None:
        if self._cache:
            self._cache.save()


def share_sidebar(env: jinja2.Environment, config: MkDocsConfig, nav: Navigation) -> None:
    """Material's sidebar is the same for all pages of one folder that are not in it, so it is drawn once for them."""
    loader = env.loader
    if loader is None or config.theme.name != "material" or "toc.integrate" in (config.theme.get("features") or ()):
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
