"""A disposable store of results, one file for each root and purpose, in the user's cache folder.

Whatever goes wrong with it, the only cost is time: a file that is damaged, stale or out of reach counts as empty.
"""

import contextlib
import hashlib
import os
import pickle
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from mkdocs_retros.collect.cache_file import CacheFile
from mkdocs_retros.settings import Settings

T = TypeVar("T")

MOST_BYTES = 512 * 1024 * 1024
ABANDONED_AFTER_SECONDS = 3600
LIBRARIES = (
    *("docutils", "emoji", "jinja2", "markdown-it-py", "mdit-py-plugins", "nh3", "pygments", "pyyaml"),
    *("pystemmer", "python-dateutil", "python-frontmatter", "snowballstemmer"),
)


def fingerprint(*parts: str | bytes) -> str:
    """A key that changes with any of `parts`."""
    total = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="surrogatepass")
        total.update(b"%d:" % len(data))
        total.update(data)
    return total.hexdigest()


@cache
def _code_version() -> bytes:
    """Our own code counts by content: an install from git changes without a new version number."""
    package = Path(__file__).parent.parent
    files = sorted([*package.rglob("*.py"), *package.rglob("*.toml")])
    return fingerprint(sys.version, *_library_versions(), *(file.read_bytes() for file in files)).encode()


def _library_versions() -> list[str]:
    """The names of their records, as "jinja2-3.1.6.dist-info". `importlib.metadata` is 3% of a warm `check`."""
    starts = tuple(f"{library.replace('-', '_')}-" for library in LIBRARIES)
    found = []
    for folder in filter(None, sys.path):
        with contextlib.suppress(OSError):
            found += sorted(name for name in os.listdir(folder) if name.lower().startswith(starts))
    return found


class Cache:
    """Values by key. Saving keeps only what was asked for since the last save, so old versions of a file drop out."""

    def __init__(self, settings: Settings, purpose: str, *, for_any_root: bool = False) -> None:
        folder = platformdirs.user_cache_path("mkdocs-retros", appauthor=False)
        owner = "any" if for_any_root else fingerprint(os.fspath(settings.root))[:24]
        name = f"{owner}-{purpose}.cache"
        # For a user with no home, the folder would be a relative "~", inside the repository.
        self._file = folder / name if settings.cache and folder.is_absolute() else None
        self._stored = CacheFile(self._file, _code_version()) if self._file else None
        self._live: dict[str, Any] = {}
        self._used: dict[str, None] = {}
        self._new: dict[str, bytes] = {}

    def get(self, key: str) -> Any:
        """The value under `key`, or None."""
        self._used[key] = None
        if key not in self._live and (data := self._pickled(key)):
            self._live[key] = pickle.loads(data)
        return self._live.get(key)

    def put(self, key: str, value: object) -> None:
        """Keep `value`, as it is now."""
        self._used[key] = None
        self._live[key] = value
        if self._stored:
            self._new[key] = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)

    def put_pickled(self, key: str, data: bytes) -> None:
        """Keep a value that comes pickled, as from a worker."""
        self._used[key] = None
        self._live.pop(key, None)
        self._new[key] = data

    def get_or_make(self, key: str, make: Callable[[], T]) -> T:
        """The value under `key`, which is made and stored if there is none."""
        value: T | None = self.get(key)
        if value is None:
            value = make()
            self.put(key, value)
        return value

    def save(self) -> None:
        """Write the file, if anything is new."""
        self._live = {key: self._live[key] for key in self._used if key in self._live}
        if self._file and self._stored and self._new:
            entries = ((key, self._pickled(key)) for key in self._used)
            with contextlib.suppress(OSError):
                self._stored.replace((key, data) for key, data in entries if data)
                _evict(self._file.parent)
        self._used, self._new = {}, {}

    def _pickled(self, key: str) -> bytes | None:
        return self._new.get(key) or (self._stored.read(key) if self._stored else None)


def _evict(folder: Path) -> None:
    total = 0
    for stat, file in sorted(((file.stat(), file) for file in folder.iterdir()), key=lambda pair: -pair[0].st_mtime):
        if file.suffix == ".cache":
            total += stat.st_size
            if total > MOST_BYTES:
                file.unlink()
        elif file.suffix == ".tmp" and stat.st_mtime < time.time() - ABANDONED_AFTER_SECONDS:
            file.unlink()
