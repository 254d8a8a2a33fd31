"""Files that were drafts when they were deleted. Git still has their names and their commits' subjects."""

from dataclasses import replace

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.collect.git_log import OUTSIDE
from mkdocs_retros.collect.history import History
from mkdocs_retros.collect.marks import HEAD_BYTES, marks_of
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.collect.versions import Comparison, differences


def gone_drafts(tree: Tree, history: History, cache: Cache) -> set[str]:
    """The last path of each. Only its last version is read, and only once."""
    if history.log.partial:
        return set()  # it has no old versions
    gone = [
        replace(file, versions=file.versions[-1:])
        for file in history.log.files
        if file.deleted and file.versions and file.path not in tree.files and not file.path.startswith(OUTSIDE)
    ]
    found = differences(tree.root, gone, Comparison("gone drafts", _is_private, max), cache)
    return {file.path for file, changes in zip(gone, found, strict=True) if changes and changes[0][1]}


def _is_private(text: str) -> bool:
    return marks_of(text[:HEAD_BYTES]).private
