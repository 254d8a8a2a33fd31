"""Obsidian's wiki links, which name a file by its name alone, wherever it lies."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from urllib.parse import quote

from mkdocs_retros.model.body import Reference
from mkdocs_retros.parse.markdown.anchors import github_anchor


class WikiNames:
    """The files of a root, by the names that a wiki link may give them."""

    def __init__(self, files: Iterable[str]) -> None:
        self._files = files

    def as_link(self, source: str, reference: Reference) -> Reference | None:
        """A `wiki` or `embed` reference in the file `source` as an ordinary one. None for a note not yet written."""
        name, _, heading = reference.target.partition("#")
        path = self._nearest(source, name.strip().casefold()) if name else source
        if path is None:
            return None
        anchor = f"#{quote(github_anchor(heading.rpartition('#')[2]))}" if heading else ""
        return Reference("image" if reference.kind == "embed" else "link", f"/{quote(path)}{anchor}", reference.line)

    def _nearest(self, source: str, name: str) -> str | None:
        folder = posixpath.dirname(source).casefold()
        if name.startswith("."):
            name = posixpath.normpath(posixpath.join(folder, name))
        endings = (f"/{name.lstrip('/')}", f"/{name.lstrip('/')}.md")
        paths = [
            path for path in self._by_name.get(posixpath.basename(name), ()) if f"/{path.casefold()}".endswith(endings)
        ]
        return min(paths, key=lambda path: (-len(posixpath.commonpath([source, path])), len(path), path), default=None)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self._files:
            name = posixpath.basename(path).casefold()
            for known_as in {name, name.removesuffix(".md")}:
                paths[known_as].append(path)
        return paths
