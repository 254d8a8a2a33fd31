"""Where each reference in a document leads."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal
from urllib.parse import quote, unquote

from mkdocs_retros.collect.paths import IMAGE_ENDINGS
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.diagnostics import Refused, diagnose, quoted
from mkdocs_retros.link.issues.grouping import Joined
from mkdocs_retros.link.issues.trackers import Trackers, highest_reused
from mkdocs_retros.model.body import Reference
from mkdocs_retros.model.document import Diagnostic, Document
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.parse.markdown.anchors import github_anchor

EXTERNAL = ("http:", "https:", "mailto:", "tel:", "//")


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


@dataclass(frozen=True)
class Target:
    """`value` is an issue's key, an ambiguous number, a path or a URL, as `kind` says."""

    kind: Literal["issue", "choice", "document", "image", "file", "url"]
    value: str
    anchor: str = ""


class Resolver:
    """Follows references, and gathers the images and the faults that it meets."""

    def __init__(
        self,
        documents: Mapping[str, Document],
        joined: Joined,
        trackers: Trackers,
        tree: Tree,
        read_image: Callable[[str], bytes],
    ) -> None:
        self._documents, self._joined, self._trackers = documents, joined, trackers
        self._tree, self._read_image = tree, read_image
        self._reused = highest_reused(joined.issues)
        self._named_paths: dict[tuple[str, str], str | None] = {}  # by a folder and a name written in it
        self.images: dict[str, bytes] = {}
        self.absent_images: set[str] = set()
        self.diagnostics: list[Diagnostic] = []
        self.by_number: defaultdict[str, list[Issue]] = defaultdict(list)
        for issue in joined.issues:
            if issue.number:
                self.by_number[issue.number].append(issue)
        self._projects = {number.partition("-")[0] for number in self.by_number if not number.isdecimal()}
        self._by_name: defaultdict[tuple[str | None, str], list[str]] = defaultdict(list)
        for path, document in documents.items():
            self._by_name[document.package, posixpath.basename(path)].append(path)
        self._wiki = WikiNames(tree.files)
        self._names = {path.rpartition("/")[2] for path in tree.files}

    def resolve(self, document: Document, reference: Reference) -> Target | None:
        """None leaves the reference as plain text."""
        kind, target = reference.kind, reference.target
        if kind in ("wiki", "embed"):
            link = self._wiki.as_link(document.path, reference)
            return self.resolve(document, link) if link else None
        if kind == "code":
            return self._named_file(document, target) if target.rpartition("/")[2] in self._names else None
        if kind in ("issue", "key"):
            return self.issue(document, target)
        if target.lower().startswith((*EXTERNAL, "data:image/")):
            return self._external(document, reference)
        try:
            return self._relative(document, reference)
        except Refused as refusal:
            code = "unsafe-image" if refusal.code == "unsafe-image" else "missing-link"
            self.diagnostics.append(
                diagnose(document.path, reference.line, code, f"{quoted(unquote(target), 100)} {refusal}")
            )
            return None

    def _external(self, document: Document, reference: Reference) -> Target:
        """A link to an issue leads to our page for it. One to a comment is more exact than that, and stays."""
        url = reference.target
        if reference.kind == "link" and "#" not in url and (named := self._trackers.issue_at(url)):
            return self._ours(document, *named) or Target("url", url)
        return Target("url", url)

    def issue(self, document: Document, number: str) -> Target | None:
        """Our page for a number or key as this document means it, or else the tracker's; None when in doubt."""
        if not number.isdecimal() and number.partition("-")[0] not in self._projects:
            return None  # "FR-013" and "UTF-8" look like keys, and are no issues
        url = self._defined_url(document, number)
        named = self._trackers.issue_at(url) if url else None
        if url and not named and number not in document.issues:
            return Target("url", url)
        tracker = named[0] if named else self._joined.tracker_of[document.path]
        if ours := self._ours(document, tracker, number):
            return ours
        if not self.is_doubtful(document, number):
            url = url or self._trackers.url(tracker, number)
        return Target("url", url) if url else None

    def in_own_tracker(self, document: Document, number: str) -> bool:
        """Whether a number in this document means an issue of the repository's own tracker."""
        if url := self._defined_url(document, number):
            return self._trackers.issue_at(url) == (None, number)
        return self._joined.tracker_of[document.path] is None

    def is_doubtful(self, document: Document, number: str) -> bool:
        """Whether a bare number is one that several issues have, or that each package may have used for its own."""
        tracker = self._joined.tracker_of[document.path]
        is_shared = sum(issue.tracker == tracker for issue in self.by_number.get(number, ())) > 1
        return is_shared or (tracker is None and self._is_reused(number))

    def _is_reused(self, number: str) -> bool:
        return bool(self._reused) and number.isdecimal() and len(number) < 19 and int(number) <= self._reused

    @staticmethod
    def _defined_url(document: Document, number: str) -> str | None:
        urls = document.body.issue_urls
        return next((url for defined, url in urls if defined == number and url.startswith("http")), None)

    def _ours(self, document: Document, tracker: str | None, number: str) -> Target | None:
        # A key such as PAY-12 names its own tracker.
        issues = [i for i in self.by_number.get(number, ()) if i.tracker == tracker or not number.isdecimal()]
        own = [issue for issue in issues if document.path in issue.documents]
        neighbours = own or [issue for issue in issues if issue.package == document.package]
        if neighbours or (document.package and tracker is None and self._is_reused(number)):
            issues = neighbours
        if not issues:
            return None
        return Target("issue", issues[0].key) if len(issues) == 1 else Target("choice", number)

    def _named_file(self, document: Document, name: str) -> Target | None:
        key = document.path.rpartition("/")[0], name
        if key not in self._named_paths:
            self._named_paths[key] = self._named_path(*key, document.package)
        path = self._named_paths[key]
        if path is None or path == document.path:
            return None
        return Target("document" if path in self._documents else "file", path)

    def _named_path(self, folder: str, name: str, package: str | None) -> str | None:
        """A code span's path may start at the document's folder, at its package or at the root."""
        for base in (folder, folder[: max(f"/{folder}/".rfind("/docs/"), 0)], ""):
            path = posixpath.normpath(posixpath.join(base, name))
            if path in self._tree.files:
                return path
        same_name = self._by_name.get((package, name), ())
        return same_name[0] if len(same_name) == 1 else None

    def _relative(self, document: Document, reference: Reference) -> Target | None:
        written, _, anchor = (unquote(part) for part in reference.target.partition("#"))
        written = written.partition("?")[0].replace("\\", "/")
        base = "" if written.startswith("/") else posixpath.dirname(document.path)
        path = posixpath.normpath(posixpath.join(base, written.lstrip("/"))) if written else document.path
        if path in self._tree.withheld:
            return None
        self._require(path, reference)
        if path.lower().endswith(IMAGE_ENDINGS):
            if path not in self.images:
                self.images[path] = self._read_image(path)
            return Target("image", path)
        if reference.kind == "image":
            raise Refused("missing-link", "is not an image")
        if path not in self._documents:
            return Target("file", path, anchor)
        found = _anchor_in(self._documents[path], anchor)
        if anchor and not found and not written:
            raise Refused("missing-link", "is not a heading of this file")
        return Target("document", path, found)

    def _require(self, path: str, reference: Reference) -> None:
        if path == ".." or path.startswith("../"):
            raise Refused("missing-link", "is outside the root")
        if path not in self._tree.files and path not in self._tree.folders and path != ".":
            if reference.kind == "image" and path.isprintable():
                self.absent_images.add(path)
            raise Refused("missing-link", "does not exist")


def _anchor_in(document: Document, written: str) -> str:
    """The anchor as it is written or in lower case; empty when the document has neither."""
    return next((name for name in (written, written.lower()) if name in document.body.anchors), "")
