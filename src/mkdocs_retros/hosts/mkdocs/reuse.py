"""Under `mkdocs serve`, a page that has not changed is not put through the theme again."""

import os
from collections.abc import Iterator, Sequence

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import StructureItem
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation, Section

from mkdocs_retros.hosts.mkdocs.options import as_written
from mkdocs_retros.hosts.mkdocs.pages import RetroPage
from mkdocs_retros.hosts.mkdocs.watcher import files_under, stamps
from mkdocs_retros.render.memory import Memory

# A template that gives nothing, for a page whose output is already known.
BLANK = "retros/unchanged.html"


class Reuse:
    def __init__(self) -> None:
        self._memory = Memory[str]()
        self._inputs: dict[str, object] = {}

    def begin(self, config: MkDocsConfig, files: Files, nav: Navigation) -> None:
        """Forget everything if anything around our pages differs: settings, theme, navigation or own files."""
        own = [file.abs_src_path for file in files if file.src_dir == config.docs_dir and file.abs_src_path]
        watched = files_under(filter(None, [config.theme.custom_dir, *config.watch]))
        hooks = [hook.__file__ for hook in config["hooks"].values()]
        surroundings = (
            as_written(config),
            stamps([config.config_file_path]),
            list(_shape(nav.items)),
            stamps(map(os.fspath, [*own, *watched, *hooks])),
        )
        self._memory.begin(surroundings)
        self._inputs = {}

    def prepare(self, page: RetroPage) -> None:
        inputs = self._inputs[page.url] = (
            page.content,
            page.ours.toc,
            page.title,
            page.edit_url,
            page.update_date,
            dict(page.meta),
        )
        if self._memory.recall(page.url, inputs) is not None:
            page.meta["template"] = BLANK

    def output(self, page: RetroPage, rendered: str) -> str:
        inputs = self._inputs.get(page.url)
        known = self._memory.recall(page.url, inputs) if page.meta.get("template") == BLANK else None
        return self._memory.keep(page.url, inputs, rendered if known is None else known)


def _shape(items: Sequence[StructureItem]) -> Iterator[object]:
    for item in items:
        yield item.title, list(_shape(item.children)) if isinstance(item, Section) else getattr(item, "url", None)
