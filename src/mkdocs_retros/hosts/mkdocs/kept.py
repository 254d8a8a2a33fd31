"""The documents that a site renders itself."""

from collections.abc import Iterable

from mkdocs.structure.files import File

from mkdocs_retros.hosts.mkdocs.anchors import with_anchors


class Kept:
    """Their files, and the anchors that we link to in them. It outlives the corpus, so it holds no part of it."""

    def __init__(self, files: Iterable[File]) -> None:
        self._files = set(files)
        self._anchors: dict[File, tuple[str, set[str]]] = {}

    def __contains__(self, file: File) -> bool:
        return file in self._files

    def needs_anchors(self, file: File, our_html: str, anchors: set[str]) -> None:
        """Note the anchors for a file's page, which stand in our own rendering of it."""
        self._anchors[file] = (our_html, anchors)

    def place_anchors(self) -> None:
        """Once the site has rendered its pages, give them those anchors."""
        for file, (our_html, anchors) in self._anchors.items():
            if (page := file.page) and page.content:
                page.content = with_anchors(page.content, our_html, anchors)
                page.present_anchor_ids = anchors.union(page.present_anchor_ids or ())
