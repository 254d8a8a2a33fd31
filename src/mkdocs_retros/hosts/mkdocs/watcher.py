"""Noticing changes to sources under `mkdocs serve`.

MkDocs can only watch folders that exist, and watching the whole repository would rebuild on every write to `.git`.
So this looks at the sources themselves, often, and for new ones, less often.
"""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from mkdocs_retros.collect.discovery import candidates, discover
from mkdocs_retros.collect.project import config_file
from mkdocs_retros.collect.tree import scan
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.settings import Settings

SECONDS_BETWEEN_LOOKS, SECONDS_BETWEEN_SCANS = 0.1, 1.0
# However large the repository, looking takes no more than about this share of the time.
BUSY_SHARE = 0.1

Stamps = dict[str, tuple[int, int] | None]


def stamps(paths: Iterable[str]) -> Stamps:
    found: Stamps = {}
    for path in paths:
        try:
            stat = os.stat(path)
            found[path] = (stat.st_mtime_ns, stat.st_size)
        except OSError:
            found[path] = None
    return found


def files_under(folders: Iterable[str | Path]) -> list[str]:
    return [os.path.join(folder, name) for top in folders for folder, _, names in os.walk(top) for name in names]


class Watcher:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stopped, self._resting = threading.Event(), threading.Event()
        self._settings: Settings | None = None
        self._already_watched: tuple[str, ...] = ()
        self._images: list[str] = []
        self._known: Stamps = {}

    @contextmanager
    def resting(self) -> Iterator[None]:
        """Looking would only slow a build down. An edit made meanwhile is noticed as soon as it ends."""
        self._resting.set()
        try:
            yield
        finally:
            self._resting.clear()

    def before_reading(self, settings: Settings, already_watched: Iterable[str]) -> None:
        """Take stock before the first read, so that an edit made during it is still noticed."""
        with self._lock:
            first, self._settings = self._settings is None, settings
            self._already_watched = tuple(os.path.realpath(path) for path in already_watched if path)
            if first:
                self._known = stamps(self._sources(settings))

    def after_reading(self, linked: LinkedCorpus) -> None:
        with self._lock:
            self._images = [*linked.images, *linked.absent_images]
            self._known = stamps(self._not_watched(linked.settings.root, self._images)) | self._known

    def start(self, rebuild: Callable[[], None]) -> None:
        threading.Thread(target=self._run, args=(rebuild,), daemon=True, name="retros-watcher").start()

    def stop(self) -> None:
        self._stopped.set()

    def _sources(self, settings: Settings) -> list[str]:
        tree = scan(settings)
        named = {path for path, clues in candidates(tree, settings).items() if clues.sure or clues.architecture}
        # Any other text file counts only once it declares its kind. One might be the log of this very server.
        declared = discover(replace(tree, files=tree.files - named), settings).sources
        paths: list[str | Path] = [*named, *(source.path for source in declared), *self._images]
        paths += [path for path in tree.files if path.endswith("/meta.json")]
        paths += files_under([settings.host.custom_dir / "retros"]) if settings.host.custom_dir else []
        paths += filter(None, [settings.host.folder and config_file(settings.host.folder)])
        return self._not_watched(settings.root, paths)

    def _not_watched(self, root: Path, paths: Iterable[str | Path]) -> list[str]:
        """What MkDocs watches itself is left to it, or one edit would cost two rebuilds."""
        inside = tuple(path + os.sep for path in self._already_watched)
        full = (os.path.normpath(os.path.join(root, path)) for path in paths)
        return [path for path in full if not (path + os.sep).startswith(inside)]

    def _run(self, rebuild: Callable[[], None]) -> None:
        pause, next_scan = SECONDS_BETWEEN_LOOKS, 0.0
        while not self._stopped.wait(pause):
            if self._resting.is_set():
                continue
            with self._lock:
                started, cost = time.monotonic(), time.thread_time()
                paths = list(self._known)
                if self._settings and started >= next_scan:
                    paths = self._sources(self._settings)
                    next_scan = started + max(SECONDS_BETWEEN_SCANS, (time.thread_time() - cost) / BUSY_SHARE)
                cost = time.thread_time()
                now = stamps(paths)
                pause = max(SECONDS_BETWEEN_LOOKS, (time.thread_time() - cost) / BUSY_SHARE)
                changed = any(now.get(path) != self._known.get(path) for path in now.keys() | self._known.keys())
                self._known = now
            if changed:
                rebuild()
