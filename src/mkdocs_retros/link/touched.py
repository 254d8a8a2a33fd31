"""The files that commits touched, as far as they may be shown."""

import posixpath
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from mkdocs_retros.collect.git_log import LoggedCommit
from mkdocs_retros.collect.history import History
from mkdocs_retros.collect.history_visibility import HistoryVisibility
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.model.issue import Commit


@dataclass(frozen=True)
class TouchedFile:
    """A file that some commits touched."""

    path: str  # today's, or its last
    commits: int  # how many of them
    deleted: bool
    former_paths: tuple[str, ...]


class Files:
    """The log's files by their places in it."""

    def __init__(self, history: History, tree: Tree, visibility: HistoryVisibility) -> None:
        self.history, self.visibility, self.tree = history, visibility, tree
        self._files = history.log.files
        self._is_shown = tree.visibility.shows("commits")

    def is_shown(self, path: str) -> bool:
        """Whether a name, of today or of the past, may be in what is being made."""
        return self._is_shown and not self.visibility.withholds_name(path)

    def is_present(self, path: str) -> bool:
        """Whether a file is there today, and is not withheld."""
        return path in self.tree.files and not self.visibility.withholds_name(path)

    def may_show(self, commit: LoggedCommit) -> bool:
        """Whether its subject may be in what is being made."""
        return self._is_shown and not self.visibility.withholds_commit(commit)

    def commit(self, logged: LoggedCommit) -> Commit:
        """A commit as pages and exports get it: with no subject, unless that may be shown."""
        return Commit(sha=logged.sha, at=logged.at, subject=logged.subject if self.may_show(logged) else "")

    def touched_by(self, commits: Iterable[LoggedCommit]) -> list[TouchedFile]:
        """The most often touched first."""
        counts = Counter(place for commit in commits for place in commit.files)
        by_path: dict[str, TouchedFile] = {}
        # Two files can have had one path, and the later one says how it stands.
        for place, count in sorted(counts.items()):
            file = self._files[place]
            if self.is_shown(file.path):
                earlier = by_path[file.path].commits if file.path in by_path else 0
                deleted = file.deleted and self.history.file(file.path) is None
                former = tuple(filter(self.is_shown, file.former_paths))
                by_path[file.path] = TouchedFile(file.path, earlier + count, deleted, former)
        return sorted(by_path.values(), key=lambda file: (-file.commits, file.path))

    def named(self, name: str) -> list[int]:
        """The files that have or had this path, or one that ends with it."""
        name = unicodedata.normalize("NFC", name).lstrip("/")
        namesakes = self._by_name.get(posixpath.basename(name), ())
        return list(dict.fromkeys(place for path, place in namesakes if path == name or path.endswith(f"/{name}")))

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[str, int]]]:
        by_name = defaultdict(list)
        for place, file in enumerate(self._files):
            for path in (file.path, *file.former_paths):
                by_name[path.rpartition("/")[2]].append((path, place))
        return by_name
