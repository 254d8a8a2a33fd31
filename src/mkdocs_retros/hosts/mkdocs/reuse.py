"""Under `mkdocs serve`, a page that has not changed is not put through the theme again.

A page's key is everything that its template is given, taken at the moment that it would be drawn. What all pages
share, such as the configuration, the navigation and the templates' files, is compared once a build.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import jinja2
from jinja2.runtime import Context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure import StructureItem
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.theme import Theme

from mkdocs_retros.collect.cache import Memo
from mkdocs_retros.hosts.mkdocs.pages import RetroPage
from mkdocs_retros.hosts.mkdocs.watcher import files_under, stamps

# The template that our pages name, which draws the real one only when it must.
GATE = "retros/reused.html"
DEEPEST = 8


class Reuse:
    """The output of the last build, by address."""

    def __init__(self) -> None:
        self._memo: Memo[str] = Memo()
        self._templates: dict[str, str] = {}
        self._compared: set[int] = set()

    def begin(
        self, env: jinja2.Environment, config: MkDocsConfig, files: Files, nav: Navigation, pages: Iterable[RetroPage]
    ) -> None:
        """Send `pages` through the gate. If anything that they share has changed, nothing is reused."""
        own = [file.abs_src_path for file in files if file.abs_src_path and not isinstance(file.page, RetroPage)]
        watched = files_under(filter(None, [config.theme.custom_dir, *config.watch]))
        hooks = [hook.__file__ for hook in config["hooks"].values()]
        shared = (_plain(config), _plain(nav.items), stamps([config.config_file_path, *own, *watched, *hooks]))
        self._memo.begin(shared)
        self._compared = {id(config), id(nav)}
        self._templates = {page.url: page.meta.get("template", "main.html") for page in pages}
        for page in pages:
            page.meta["template"] = GATE
        env.globals["retros_reused"] = self._draw
        gate = jinja2.DictLoader({GATE: "{{ retros_reused() }}"})
        env.loader = jinja2.ChoiceLoader([*filter(None, [env.loader]), gate])

    @jinja2.pass_context
    def _draw(self, context: Context) -> str:
        given, page = context.get_all(), context["page"]
        # The list of every file is as long as the site, and the site's own are compared with what is shared.
        own = {name: value for name, value in given.items() if id(value) not in self._compared and name != "pages"}
        own["build_date_utc"] = given["build_date_utc"].date()  # it is new for each page, to the microsecond
        key = (
            _plain({name: value for name, value in own.items() if name not in context.environment.globals}),
            _plain(vars(page)),
        )
        if (html := self._memo.recall(page.url, key)) is None:
            html = self._memo.keep(
                page.url, key, context.environment.get_template(self._templates[page.url]).render(given)
            )
        return html


def _plain(value: Any, depth: int = 0) -> object:
    """Anything as data that can be compared with that of another build."""
    if value is None or isinstance(value, str | bytes | int | float | frozenset):
        return value
    if depth > DEEPEST or callable(value):
        return getattr(value, "__qualname__", type(value).__name__)
    if isinstance(value, StructureItem):  # other items are seen only as entries of the navigation
        return value.title, getattr(value, "url", None), _plain(getattr(value, "children", None), depth)
    if isinstance(value, BasePlugin):
        return _plain(value.config, depth + 1)
    if isinstance(value, Mapping | Theme):
        return {key: _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, depth + 1) for item in value]
    return _plain(vars(value), depth + 1) if hasattr(value, "__dict__") else repr(value)
