"""Noticing changes to sources under `mkdocs serve`.

MkDocs can only watch folders that exist, and watching the whole repository would rebuild on every write to `.git`.
So this looks often at the files that were read, and less often for new ones, for link targets and for commits.
"""

import os
import posixpath
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from mkdocs_retros.collect.discovery import candidates, discover
from mkdocs_retros.collect.git import commands as git
from mkdocs_retros.collect.instructions import chooser
from mkdocs_retros.collect.project import config_file
from mkdocs_retros.collect.tree import Tree, scan
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.model.curation import DECISIONS_FILE, THEMES_FILE
from mkdocs_retros.parse.changelog import is_changelog
from mkdocs_retros.parse.result import format_paths
from mkdocs_retros.settings import Settings

SECONDS_BETWEEN_LOOKS, SECONDS_BETWEEN_SCANS = 0.1, 1.0
# However large the repository, looking takes no more than about this share of the time.
BUSY_SHARE = 0.1

Stamps = dict[str, tuple[int, int] | None]


def stamps(paths: Iterable[str]) -> Stamps:
    """Each file's time and size, or None if it is not there."""
    found: Stamps = {}
    for path in paths:
        try:
            stat = os.stat(path)
            found[path] = (stat.st_mtime_ns, stat.st_size)
        except (OSError, ValueError):
            found[path] = None
    return found


def files_under(folders: Iterable[str | Path]) -> list[str]:
    """Every file in or below the folders."""
    return [os.path.join(folder, name) for top in folders for folder, _, names in os.walk(top) for name in names]


class _Sources:
    """The files that discovery would open. It is asked again only about those that have changed."""

    def __init__(self) -> None:
        self._glanced: Stamps = {}
        self._opened: dict[str, list[str]] = {}  # each with the neighbours that are read with it

    def of(self, tree: Tree, settings: Settings) -> list[str]:
        formats = format_paths()
        listed = candidates(tree, settings, formats)
        now = dict(zip(listed, stamps(os.path.join(tree.root, path) for path in listed).values(), strict=True))
        same = {path for path in listed if self._glanced.get(path) == now[path]}
        # A text file counts only once it looks like a document. One might be the log of this very server.
        found = discover(replace(tree, files=tree.files - same), settings, formats)
        self._glanced, self._opened = now, {path: self._opened[path] for path in same & self._opened.keys()}
        self._opened |= {refusal.path: [] for refusal in found.refused}
        for source in found.sources:
            names = (name for paths in formats if paths.matches(source.path) for name in paths.beside)
            self._opened[source.path] = [posixpath.join(posixpath.dirname(source.path), name) for name in names]
        return [path for source, neighbours in self._opened.items() for path in (source, *neighbours)]


class Watcher:
    """Calls for a rebuild, from a thread of its own, when anything that the last build read has changed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stopped, self._resting = threading.Event(), threading.Event()
        self._settings: Settings | None = None
        self._already_watched: tuple[str, ...] = ()
        self._sources = _Sources()
        self._also_read: list[str] = []
        self._known: Stamps = {}
        self._linked_names: set[str] = set()
        self._targets: set[str] = set()
        self._head: str | None = None
        self._next_scan = 0.0

    @contextmanager
    def resting(self) -> Iterator[None]:
        """Looking would only slow a build down. An edit made meanwhile is noticed as soon as it ends."""
        self._resting.set()
        try:
            yield
        finally:
            self._next_scan = time.monotonic() + SECONDS_BETWEEN_SCANS  # a page is about to be drawn
            self._resting.clear()

    def before_reading(self, settings: Settings, already_watched: Iterable[str | Path]) -> None:
        """Take stock before a read, so that an edit made during it is still noticed."""
        with self._lock:
            first, self._settings = self._settings is None, settings
            self._already_watched = tuple(os.path.realpath(path) + os.sep for path in already_watched if path)
            if first:
                self._known, self._head = stamps(self._files(scan(settings), settings)), _head(settings)
                return
            # This read will see every edit so far, so none calls for another. The configuration was read before.
            configuration = str(settings.host.folder and config_file(settings.host.folder))
            self._known |= stamps(self._known.keys() - {configuration})

    def after_reading(self, linked: LinkedCorpus) -> None:
        """Add what only the documents can tell: their images, and what they link to."""
        references = (reference for document in linked.documents.values() for reference in document.body.references)
        names = {_name_in(target) for target in {reference.target for reference in references}}
        with self._lock:
            self._also_read = list(linked.images)
            self._known = stamps(self._not_watched(linked.settings.root, self._also_read)) | self._known
            self._linked_names = names
            self._targets = self._link_targets(linked.tree)

    def start(self, rebuild: Callable[[], None]) -> None:
        """Begin to watch."""
        threading.Thread(target=self._run, args=(rebuild,), daemon=True, name="retros-watcher").start()

    def stop(self) -> None:
        """End the thread."""
        self._stopped.set()

    def _files(self, tree: Tree, settings: Settings) -> list[str]:
        host = settings.host
        is_instruction_file = chooser(settings)
        by_name = (path for path in tree.files if is_instruction_file(path) or is_changelog(path))
        paths: list[str | Path] = [*self._sources.of(tree, settings), *by_name, *self._also_read, THEMES_FILE]
        paths.append(DECISIONS_FILE)
        paths += filter(None, [settings.issue_state, host.folder and config_file(host.folder)])
        paths += files_under(filter(None, [host.custom_dir]))
        return self._not_watched(settings.root, paths)

    def _link_targets(self, tree: Tree) -> set[str]:
        """Whatever exists under a name that some document links to. A wiki link has no ending."""
        names = {path: path.rpartition("/")[2] for paths in (tree.files, tree.folders, tree.withheld) for path in paths}
        wanted = self._linked_names
        linked = (path for path, name in names.items() if name in wanted or name.removesuffix(".md") in wanted)
        return set(self._not_watched(tree.root, linked))

    def _not_watched(self, root: Path, paths: Iterable[str | Path]) -> list[str]:
        """What MkDocs watches itself is left to it, or one edit would cost two rebuilds."""
        full = (os.path.normpath(os.path.join(root, path)) for path in paths)
        return [path for path in full if not (path + os.sep).startswith(self._already_watched)]

    def _run(self, rebuild: Callable[[], None]) -> None:
        pause = SECONDS_BETWEEN_LOOKS
        while not self._stopped.wait(pause):
            if self._resting.is_set():
                continue
            with self._lock:
                changed, cost = _with_cost(self._look)
                pause = max(SECONDS_BETWEEN_LOOKS, cost / BUSY_SHARE)
                if not changed and time.monotonic() >= self._next_scan:
                    changed, cost = _with_cost(self._scan)
                    self._next_scan = time.monotonic() + max(SECONDS_BETWEEN_SCANS, cost / BUSY_SHARE)
            if changed:
                rebuild()

    def _look(self) -> bool:
        return self._have_changed(list(self._known))

    def _scan(self) -> bool:
        if self._settings is None:
            return False
        tree, before = scan(self._settings), (self._targets, self._head)
        self._targets, self._head = self._link_targets(tree), _head(self._settings)
        return self._have_changed(self._files(tree, self._settings)) or before != (self._targets, self._head)

    def _have_changed(self, paths: list[str]) -> bool:
        before, self._known = self._known, stamps(paths)
        return any(before.get(path) != self._known.get(path) for path in before.keys() | self._known.keys())


def _with_cost(look: Callable[[], bool]) -> tuple[bool, float]:
    started = time.thread_time()
    return look(), time.thread_time() - started


def _head(settings: Settings) -> str | None:
    """The commit that is checked out, and the tags, which name releases."""
    return git.ask(settings.root, "rev-parse", "HEAD", "--tags") if settings.git is not False else None


def _name_in(target: str) -> str:
    """The "a b.md" of "../notes/a%20b.md#top"."""
    path = unquote(target.partition("#")[0].partition("?")[0])
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]
