"""The files under the root that may be published or linked to."""

import contextlib
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pathspec

from mkdocs_retros.collect import git
from mkdocs_retros.diagnostics import Refused
from mkdocs_retros.settings import Settings, matcher

MOST_BYTES = 5 * 1024 * 1024
EXPORT_MANIFEST = ".retros-export.json"
# What gives away a virtual environment, an export or a built site, whatever its folder is called.
GENERATED = ({"pyvenv.cfg"}, {EXPORT_MANIFEST}, {"404.html", "sitemap.xml", "search"})
NEVER = {".git", ".hg", ".svn", ".jj"}
DEPENDENCIES = {
    *("node_modules", "bower_components", "site-packages", "__pycache__", "Pods"),
    *(".venv", ".tox", ".nox", ".cache", ".next", ".gradle", ".terraform", ".yarn", ".pnpm-store"),
}
# These are also good names for a package or a section of the docs, and are not skipped there.
BUILD_OUTPUT = {"build", "_build", "dist", "out", "site", "_site", "target"}
VENDORED = {"vendor", "third_party", "venv"}
PACKAGE_HOMES = {"packages", "apps", "libs", "services", "crates", "modules"}


@dataclass(frozen=True)
class Tree:
    root: Path
    files: frozenset[str]
    folders: frozenset[str]
    withheld: frozenset[str]  # there, but excluded by the user

    def read(self, path: str, most: int = MOST_BYTES, *, head: bool = False) -> bytes:
        """The whole file, or with `head` its first `most` bytes."""
        file = self.root / path
        try:
            if file.is_symlink() and not file.resolve().is_relative_to(self.root):
                raise Refused("outside-root", "is a link to a file outside the root, so it is not read")
            if not file.is_file():
                raise Refused("unreadable", "is not a regular file, or is a link to nothing")
            size = file.stat().st_size
            if size > most and not head:
                raise Refused("too-large", f"is {size / 2**20:.1f} MB, and the limit is {most // 2**20} MB")
            with file.open("rb") as stream:
                return stream.read(min(most, size))
        except (OSError, RuntimeError) as error:  # a loop of links is a RuntimeError before Python 3.13
            raise Refused("unreadable", f"cannot be opened: {getattr(error, 'strerror', 'a loop of links')}") from None


def scan(settings: Settings) -> Tree:
    root, excluded = settings.root, _excluded(settings)
    files, folders, withheld, links = set(), set(), set(), []
    for path, entry in _walk(settings):
        if entry.is_dir(follow_symlinks=False):
            folders.add(path)
        elif excluded(path):
            withheld.add(path)
        else:
            files.add(path)
            if entry.is_symlink():
                links.append(path)
    for path in links:
        # A link must not publish an ignored or excluded file under another name.
        target = Path(os.path.realpath(root / path))
        if target.is_relative_to(root) and target.exists() and target.relative_to(root).as_posix() not in files:
            files.remove(path)
            withheld.add(path)
    return Tree(root, frozenset(files), frozenset(folders), frozenset(withheld))


def _excluded(settings: Settings) -> Callable[[str], bool]:
    by_option, host = matcher(settings.exclude), settings.host
    docs = f"{host.docs_dir.as_posix()}/" if host.docs_dir else None
    root = settings.root.as_posix()

    def excluded(path: str) -> bool:
        if settings.exclude and by_option(path):
            return True
        full = f"{root}/{path}"
        return bool(docs and host.withheld and full.startswith(docs) and host.withheld(full.removeprefix(docs)))

    return excluded


def _walk(settings: Settings) -> Iterator[tuple[str, os.DirEntry[str]]]:
    by_git = git.ignored_paths(settings.root)
    included = matcher(settings.include)
    named = {part for glob in settings.include for part in glob.split("/")}
    site_dir = os.fspath(settings.host.site_dir or "")
    pending: list[tuple[str, list[tuple[str, pathspec.GitIgnoreSpec]], bool]] = [("", [], False)]
    while pending:
        folder, rules, folder_ignored = pending.pop()
        try:
            with os.scandir(settings.root / folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError:
            continue
        if folder and any(marks <= entries.keys() for marks in GENERATED):
            continue
        # Git says nothing of what is ignored inside a submodule or another nested repository.
        if rules or by_git is None or (folder and ".git" in entries):
            rules = [(folder, _gitignore(entries.get(".gitignore"))), *rules]
        for name, entry in entries.items():
            is_folder = entry.is_dir(follow_symlinks=False)
            path = folder + name
            marked = f"{path}/" if is_folder else path
            ignored = folder_ignored or marked in (by_git or ()) or _matches(rules, marked)
            if not is_folder:
                if not ignored or included(path):
                    yield path, entry
                continue
            foreign = name in NEVER or entry.path == site_dir or (name not in named and _is_not_ours(name, folder))
            if not foreign and (settings.include or not ignored):
                pending.append((marked, rules, ignored))
                yield path, entry


def _is_not_ours(name: str, parent: str) -> bool:
    above = parent.split("/")[:-1]
    if name in BUILD_OUTPUT:
        return not (above and (above[-1] in PACKAGE_HOMES or "docs" in above))
    return name in DEPENDENCIES or name in VENDORED or (name == "worktrees" and parent.startswith("."))


def _gitignore(entry: os.DirEntry[str] | None) -> pathspec.GitIgnoreSpec:
    text = ""
    if entry and entry.is_file(follow_symlinks=False):
        with contextlib.suppress(OSError):
            text = Path(entry.path).read_text("utf-8-sig", "replace")
    lines = []
    for line in text.splitlines():
        try:
            pathspec.GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):
            continue  # git passes over a pattern that it cannot read, too
        lines.append(line)
    return pathspec.GitIgnoreSpec.from_lines(lines)


def _matches(rules: list[tuple[str, pathspec.GitIgnoreSpec]], path: str) -> bool:
    """The nearest `.gitignore` with a view of the path decides."""
    for folder, spec in rules:
        if spec.patterns and (verdict := spec.check_file(path.removeprefix(folder)).include) is not None:
            return verdict
    return False
