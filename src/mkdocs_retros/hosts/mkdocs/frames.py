"""Material's frame around a page is drawn once for all our pages of one folder, and each page is set into it.

Like those of `patches`, this leaves the bytes as they were, and steps aside wherever the frame could differ from page
to page. Saves 0.82 s of 6.5 s in a warm build of a monorepo (13%).
"""

import copy
import posixpath
from collections.abc import Mapping, Sequence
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

from mkdocs_retros.hosts.mkdocs.pages import RetroPage
from mkdocs_retros.hosts.mkdocs.patches import in_or_above, integrates_toc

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


def share_frames(env: jinja2.Environment, config: MkDocsConfig, nav: Navigation, pages: Sequence[RetroPage]) -> None:
    """Have the pages that can share a frame do so."""
    if env.loader is None or not _is_plain_site(config) or not _is_plain_material(env, env.loader):
        return
    listed = in_or_above(nav)
    for page in pages:
        if not (page.url in listed or page.previous_page or page.next_page):
            page.meta.setdefault("template", GATE)
    env.globals["retros_framed"] = _Frames(env, config, nav).draw
    env.loader = jinja2.ChoiceLoader([env.loader, jinja2.DictLoader({GATE: "{{ retros_framed() }}"})])


def _is_plain_site(config: MkDocsConfig) -> bool:
    """Another plugin or a hook may change the configuration for each page, and a form for feedback names its page."""
    modules = (getattr(handler, "__module__", "") for handler in config.plugins.events["page_context"])
    is_alone = all(module.partition(".")[0] in ("mkdocs", "material", "mkdocs_retros") for module in modules)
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
