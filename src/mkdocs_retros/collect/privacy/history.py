"""Which commits and file names of the history tell of something that is withheld."""

import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from urllib.parse import unquote

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.collect.discovery import fits_a_hint
from mkdocs_retros.collect.git.history import Comparison, History, differences
from mkdocs_retros.collect.git.log import OUTSIDE, PROSE_ENDINGS, LoggedCommit, LoggedFile
from mkdocs_retros.collect.paths import ATTACHMENT_ENDINGS, PAGE_ENDINGS, Hint, clues_of, is_for_agents, stem_of
from mkdocs_retros.collect.privacy.marks import Marks, marks_of
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.collect.privacy.visibility import OTHER_REPOSITORY, may_be_marked
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.model.document import Kind
from mkdocs_retros.settings import Redaction, composed

FEW_PAGES = 10
MARKS_WITHIN = 4096  # bytes of an old version


def deleted_private_files(tree: Tree, history: History, hints: Sequence[Hint], cache: Cache) -> Iterator[str]:
    """The last path of each deleted retro or draft. Git still has its name and its commits' subjects."""
    gone = [
        replace(file, versions=file.versions[-1:])
        for file in history.log.files
        if file.deleted and may_be_marked(file.path) and file.path not in tree.files
    ]

    def summary(text: str) -> tuple[bool, bool]:
        return bool(marks_of(text).reason(is_retro=False)), fits_a_hint(text, hints)

    readable = [] if history.log.partial else gone
    found = differences(tree.root, readable, Comparison("deleted files", summary, lambda old, new: old), cache)
    last = {file.path: changes[0][1] for file, changes in zip(readable, found, strict=True) if changes}
    for file in gone:
        clues = clues_of(file.path, tree.root.name, False)
        is_marked, has_our_headings = last.get(file.path, (False, False))
        is_like_one = clues.name == "retro" or (has_our_headings and not clues.sure)
        is_about_them = is_for_agents(file.path) or stem_of(file.path).lower() == "readme"
        if is_marked or clues.folder == "retro" or (is_like_one and not is_about_them):
            yield file.path


def commits_of_drafts(tree: Tree, history: History, kinds: Mapping[str, Kind | None], cache: Cache) -> set[int]:
    """The commits that were made to these files while each was still marked, or lay in a withheld place."""
    files = {path: file for path in kinds if (file := history.file(path))}
    edited = {path: file for path, file in files.items() if len(file.versions) > 1}
    marks_of_head = lru_cache(maxsize=1)(marks_of)  # most commits leave a file's head as it was
    comparison: Comparison[Marks, Marks] = Comparison("marks", marks_of_head, lambda old, new: new, MARKS_WITHIN)
    found = {commit for file in files.values() for commit in _before_moving_out(file, tree.withholds)}
    for path, versions in zip(edited, differences(tree.root, list(edited.values()), comparison, cache), strict=True):
        if versions is None:  # as in a partial clone: only today's version is known not to be a draft
            found.update(version.commit for version in edited[path].versions[:-1])
        else:
            found.update(commit for commit, marks in versions if marks.reason(is_retro=kinds[path] == "retro"))
    return found


def _before_moving_out(file: LoggedFile, is_withheld: Callable[[str], bool]) -> Iterator[int]:
    moves = (commit for path, commit in zip(file.former_paths, file.renamed_in, strict=True) if is_withheld(path))
    last_move = max(moves, default=0)
    return (commit for commit in file.commits if commit < last_move)


class HistoryVisibility:
    """Each answer is worked out when it is first asked for, since it may open a file."""

    def __init__(self, tree: Tree, history: History, draft_commits: set[int], redaction: Redaction) -> None:
        self._tree, self._files, self._redaction = tree, history.log.files, redaction
        self._commits = {history.log.commits[place].sha: True for place in draft_commits}
        self._names: dict[str, bool] = {}

    def withholds_name(self, path: str) -> bool:
        """Whether a file's name, of today or of the past, must stay out of all that we write."""
        if path not in self._names:
            is_clean = path.isprintable() and mask(path, self._redaction) == path
            is_kept_back = path.startswith(OUTSIDE) or self._tree.withholds(path) or self._is_drafts_attachment(path)
            self._names[path] = is_kept_back or not is_clean
        return self._names[path]

    def withholds_commit(self, commit: LoggedCommit) -> bool:
        """One on a withheld page, as its subject may tell, and one that is all withheld or outside the root."""
        if commit.sha not in self._commits:
            self._commits[commit.sha] = self._is_about_withheld(commit)
        return self._commits[commit.sha]

    def _is_about_withheld(self, commit: LoggedCommit) -> bool:
        paths = [self._files[place].path for place in commit.files]
        inside = [path for path in paths if not path.startswith(OUTSIDE)]
        pages = [path for path in inside if may_be_marked(path) or path.lower().endswith(PROSE_ENDINGS)]
        # A subject of many pages is not about a draft among them that is none of our documents.
        is_withheld = self._tree.withholds if len(pages) <= FEW_PAGES else self._tree.withheld.__contains__
        if any(map(is_withheld, pages)):
            return True
        present = (path for path in inside if path in self._tree.files)
        return all(map(self._is_drafts_attachment, present)) and all(map(self.withholds_name, inside))

    def _is_drafts_attachment(self, path: str) -> bool:
        return path.lower().endswith(ATTACHMENT_ENDINGS) and posixpath.basename(path) in self._withheld_text

    @cached_property
    def _withheld_text(self) -> str:
        """The withheld pages as one text, in which to look for the names of their attachments."""
        tree = self._tree
        pages = (path for path in tree.withheld if path.lower().endswith(PAGE_ENDINGS))
        own = (path for path in pages if tree.verdict(path) != OTHER_REPOSITORY)
        return composed(unquote("\n".join(map(tree.visibility.head_of, own))))
