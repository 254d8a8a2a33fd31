"""What `.gitignore` files keep out, whether or not it was committed all the same."""

import re
from pathlib import Path

import pathspec

from mkdocs_retros.collect import git
from mkdocs_retros.settings import composed


def listed_by_git(root: Path) -> frozenset[str] | None:
    """The ignored paths under `root` in NFC, folders with a closing slash; None when git does not look after it."""
    untracked = git.ignored_paths(root)
    if untracked is None:
        return None
    # Only the repository's own rules count against a committed file, so that every clone builds the same site.
    committed = git.ask(root, "ls-files", "-z", "--cached", "--ignored", "--exclude-per-directory=.gitignore") or ""
    return frozenset(map(composed, [*untracked, *committed.split("\0")]))


class IgnoreFiles:
    """The same rules read by us, for where git cannot say: no repository, a nested one, or a file that is gone."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._specs: dict[str, pathspec.GitIgnoreSpec] = {}

    def match(self, path: str) -> bool:
        """Whether the nearest `.gitignore` with a view of `path` lists it. A folder has a closing slash."""
        for folder in reversed(folders_above(path)):
            spec = self._spec(folder)
            if spec.patterns and (verdict := spec.check_file(composed(path[len(folder) :])).include) is not None:
                return verdict
        return False

    def _spec(self, folder: str) -> pathspec.GitIgnoreSpec:
        if folder not in self._specs:
            lines = _text(self._root / folder / ".gitignore").splitlines()
            self._specs[folder] = pathspec.GitIgnoreSpec.from_lines(map(composed, filter(_is_pattern, lines)))
        return self._specs[folder]


def folders_above(path: str) -> list[str]:
    """For "a/b/c" or "a/b/c/": "", "a/" and "a/b/"."""
    return ["", *(path[: at + 1] for at, char in enumerate(path[:-1]) if char == "/")]


def _text(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", "replace") if file.is_file() and not file.is_symlink() else ""
    except (OSError, ValueError):
        return ""


def _is_pattern(line: str) -> bool:
    """Git passes over a pattern that it cannot read, too."""
    try:
        pathspec.GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
