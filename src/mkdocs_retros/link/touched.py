"""The files that commits touched, as far as they may be shown."""

import posixpath
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from mkdocs_retros.collect.git_log import OUTSIDE, PROSE_ENDINGS, LoggedCommit
from mkdocs_retros.collect.history import History
from mkdocs_retros.collect.images import ATTACHMENT_ENDINGS
from mkdocs_retros.collect.secrets import mask
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.collect.withheld import may_be_draft
from mkdocs_retros.settings import Redaction

FEW_PAGES = 10


@dataclass(frozen=True)
class TouchedFile:
    """A file that some commits touched."""

    path: str  # today's, or its last
    commits: int  # how many of them
    deleted: bool
    former_paths: tuple[str, ...]


class Files:
    """The log's files by their places in it. Each answer is worked out when it is first asked for."""

    def __init__(self, history: History, tree: Tree, documents: Collection[str], redaction: Redaction) -> None:
        self.history, self._tree, self._documents, self._redaction = history, tree, documents, redaction
        self._files = history.log.files
        self._withheld: dict[str, bool] = {}
        self._shown_commits: dict[str, bool] = {}
        self._shown: dict[str, bool] = {}

    def is_shown(self, path: str) -> bool:
        """Whether a name, of today or of the past, may be published."""
        if path not in self._shown:
            is_clean = path.isprintable() and mask(path, self._redaction) == path
            self._shown[path] = is_clean and not self._is_withheld(path)
        return self._shown[path]

    def is_present(self, path: str) -> bool:
        """Whether a file is there today, and may be named."""
        return path in self._tree.files and self.is_shown(path)

    def behind_link(self, path: str) -> str:
        """The file that a link such as `CLAUDE.md` leads to, which is the one that git sees change."""
        if path not in self._tree.links or path not in self._tree.files:
            return path
        file = self._tree.root / path
        is_ours = file.exists() and file.resolve().is_relative_to(self._tree.root)
        return file.resolve().relative_to(self._tree.root).as_posix() if is_ours else path

    def may_show(self, commit: LoggedCommit) -> bool:
        """Not one that is all outside the root or withheld, nor one on a withheld page, as its subject may tell."""
        if commit.sha not in self._shown_commits:
            self._shown_commits[commit.sha] = self._tells_no_secret(commit)
        return self._shown_commits[commit.sha]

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

    def _tells_no_secret(self, commit: LoggedCommit) -> bool:
        paths = [self._files[place].path for place in commit.files]
        inside = [path for path in paths if not path.startswith(OUTSIDE)]
        pages = [path for path in inside if may_be_draft(path) or path.lower().endswith(PROSE_ENDINGS)]
        # Asking opens the file. A subject of many pages is not about a draft among them that is none of our documents.
        is_withheld = self._is_withheld if len(pages) <= FEW_PAGES else self._tree.withheld.__contains__
        if any(map(is_withheld, pages)):
            return False
        present = (path for path in inside if path in self._tree.files)
        return not all(map(self._is_drafts_attachment, present)) or not all(map(self._is_withheld, inside))

    def _is_withheld(self, path: str) -> bool:
        if path not in self._withheld:
            is_outside = path.startswith(OUTSIDE)
            is_kept_back = is_outside or (path not in self._documents and self._tree.withholds(path))
            self._withheld[path] = is_kept_back or self._is_drafts_attachment(path)
        return self._withheld[path]

    def _is_drafts_attachment(self, path: str) -> bool:
        return path.lower().endswith(ATTACHMENT_ENDINGS) and posixpath.basename(path) in self._withheld_text

    @cached_property
    def _withheld_text(self) -> str:
        return self._tree.rules.text_of(self._tree.withheld)
