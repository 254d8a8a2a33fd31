"""Where each reference in a document leads."""

import posixpath
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from mkdocs_retros.collect.paths import IMAGE_ENDINGS
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.diagnostics import Refused, diagnose, quoted
from mkdocs_retros.link.issues.grouping import Joined, grouped
from mkdocs_retros.link.issues.trackers import Trackers, highest_reused
from mkdocs_retros.model.body import Reference
from mkdocs_retros.model.document import Diagnostic, Document
from mkdocs_retros.model.issue import Issue, TrackedIssue
from mkdocs_retros.parse.markdown.anchors import github_anchor

EXTERNAL = ("http:", "https:", "mailto:", "tel:", "//")


class Target(NamedTuple):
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
        self.reused = highest_reused(joined.issues)
        self._issues = {issue.key: issue for issue in joined.issues}
        self._named_paths: dict[tuple[str, str], str | None] = {}  # by a folder and a name written in it
        self.images: dict[str, bytes] = {}
        self.diagnostics: list[Diagnostic] = []
        self.by_number = grouped((issue.number, issue) for issue in joined.issues if issue.number)
        self._projects = {number.partition("-")[0] for number in self.by_number if not number.isdecimal()}
        self._by_name = grouped(((one.package, posixpath.basename(path)), path) for path, one in documents.items())
        self._files_named = grouped((path.rpartition("/")[2].casefold(), path) for path in tree.files)

    def resolve(self, document: Document, reference: Reference) -> Target | None:
        """None leaves the reference as plain text."""
        kind, target = reference.kind, reference.target
        if kind in ("wiki", "embed"):
            link = self._wiki_link(document.path, reference)
            return self.resolve(document, link) if link else None
        if kind == "code":
            is_a_name = target.rpartition("/")[2].casefold() in self._files_named
            return self._named_file(document, target) if is_a_name else None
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

    def _wiki_link(self, source: str, reference: Reference) -> Reference | None:
        """A `wiki` or `embed` reference as a link to the nearest such file. None for a note not yet written."""
        name, _, heading = reference.target.partition("#")
        path = self._nearest(source, name.strip().casefold()) if name else source
        if path is None:
            return None
        anchor = f"#{quote(github_anchor(heading.rpartition('#')[2]))}" if heading else ""
        return Reference("image" if reference.kind == "embed" else "link", f"/{quote(path)}{anchor}", reference.line)

    def _nearest(self, source: str, name: str) -> str | None:
        if name.startswith("."):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(source).casefold(), name))
        endings = (f"/{name.lstrip('/')}", f"/{name.lstrip('/')}.md")
        namesakes = (path for ending in endings for path in self._files_named.get(posixpath.basename(ending), ()))
        paths = [path for path in namesakes if f"/{path.casefold()}".endswith(endings)]
        return min(paths, key=lambda path: (-len(posixpath.commonpath([source, path])), len(path), path), default=None)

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
        if not self._is_doubtful(document, number):
            url = url or self._trackers.url(tracker, number)
        return Target("url", url) if url else None

    def own_issue(self, document: Document, number: str) -> Issue | None:
        """The issue that a document means by a number, if that has a document of its own."""
        target = self.issue(document, number)
        return self._issues[target.value] if target and target.kind == "issue" else None

    def state(self, document: Document, number: str) -> TrackedIssue | None:
        """What the saved list says. None when it lacks the number, or when the number may be another tracker's."""
        if tracked := self._trackers.saved.get(number):
            issue = self.own_issue(document, number)
            return tracked if (issue.state if issue else self._is_surely_own(document, number)) else None
        return None

    def is_planned(self, roadmap: Document, number: str) -> bool:
        """Whether a step's number is surely an issue of the own tracker, and one that no document is about."""
        if roadmap.kind != "roadmap" or number in self.by_number or not self._is_surely_own(roadmap, number):
            return False
        return number.isdecimal() or self.issue(roadmap, number) is not None

    def _is_surely_own(self, document: Document, number: str) -> bool:
        """Whether a number in this document means an issue of the repository's own tracker."""
        if self._is_doubtful(document, number):
            return False
        if url := self._defined_url(document, number):
            return self._trackers.issue_at(url) == (None, number)
        return self._joined.tracker_of[document.path] is None

    def _is_doubtful(self, document: Document, number: str) -> bool:
        """Whether a bare number is one that several issues have, or that each package may have used for its own."""
        tracker = self._joined.tracker_of[document.path]
        is_shared = sum(issue.tracker == tracker for issue in self.by_number.get(number, ())) > 1
        return is_shared or (tracker is None and self._is_reused(number))

    def _is_reused(self, number: str) -> bool:
        return bool(self.reused) and number.isdecimal() and len(number) < 19 and int(number) <= self.reused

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
            path = posixpath.normpath(f"{base}/{name}" if base and name[0] != "/" else name)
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
        if path == ".." or path.startswith("../"):
            raise Refused("missing-link", "is outside the root")
        if path not in self._tree.files and path not in self._tree.folders and path != ".":
            raise Refused("missing-link", "does not exist")
        if path.lower().endswith(IMAGE_ENDINGS):
            if path not in self.images:
                self.images[path] = self._read_image(path)
            return Target("image", path)
        if reference.kind == "image":
            raise Refused("missing-link", "is not an image")
        if path not in self._documents:
            return Target("file", path, anchor)
        found = next((name for name in (anchor, anchor.lower()) if name in self._documents[path].body.anchors), "")
        if anchor and not found and not written:
            raise Refused("missing-link", "is not a heading of this file")
        return Target("document", path, found)
