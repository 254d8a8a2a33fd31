"""What git tracks, and what `.gitignore` files keep out, whether or not it was committed all the same."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import pathspec

from mkdocs_retros.collect.decode import as_text
from mkdocs_retros.collect.git import commands as git
from mkdocs_retros.settings import composed


@dataclass(frozen=True)
class GitFiles:
    """Paths from the root, in NFC. A folder has a closing slash."""

    tracked: frozenset[str]
    ignored: frozenset[str]


def git_files(root: Path) -> GitFiles | None:
    """None when git does not look after `root`."""

    def listed(*options: str) -> frozenset[str]:
        return frozenset(composed(git.ask(root, "ls-files", "-z", *options) or "").split("\0")) - {""}

    # Status 1 says that this is a repository, and that it does not ignore the root itself.
    asked = git.run(root, "check-ignore", "-q", os.fspath(root))
    if asked is None or asked.returncode != 1:
        return None
    # Only the repository's own rules count against a committed file, so that every clone builds the same site.
    committed = listed("--cached", "--ignored", "--exclude-per-directory=.gitignore")
    return GitFiles(
        listed("--cached"), committed | listed("--others", "--ignored", "--exclude-standard", "--directory")
    )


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
        return as_text(file.read_bytes()) if file.is_file() and not file.is_symlink() else ""
    except (OSError, ValueError):
        return ""


def _is_pattern(line: str) -> bool:
    """Git passes over a pattern that it cannot read, too."""
    try:
        pathspec.GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
