"""A disposable store of results, one file for each root and purpose, in the user's cache folder.

Whatever goes wrong with it, the only cost is time: a file that is damaged, stale or out of reach counts as empty.
"""

import contextlib
import hashlib
import os
import pickle
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from mkdocs_retros.settings import Settings

T = TypeVar("T")

MOST_BYTES = 512 * 1024 * 1024
ABANDONED_AFTER_SECONDS = 3600
LIBRARIES = (
    *("docutils", "emoji", "jinja2", "markdown-it-py", "mdit-py-plugins", "nh3", "pygments", "pyyaml"),
    *("python-dateutil", "python-frontmatter", "snowballstemmer"),
)


def fingerprint(*parts: str | bytes) -> str:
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
    return fingerprint(sys.version, *map(metadata.version, LIBRARIES), *(file.read_bytes() for file in files)).encode()


class Cache:
    """Values by key. Saving keeps only what was asked for since the last save, so old versions of a file drop out."""

    def __init__(self, settings: Settings, purpose: str) -> None:
        folder = platformdirs.user_cache_path("mkdocs-retros", appauthor=False)
        name = f"{fingerprint(os.fspath(settings.root))[:24]}-{purpose}.cache"
        # For a user with no home, the folder would be a relative "~", inside the repository.
        self._file = folder / name if settings.cache and folder.is_absolute() else None
        self._stored = self._load()
        self._live: dict[str, Any] = {}
        self._used: set[str] = set()
        self._changed = False

    def get(self, key: str) -> Any:
        self._used.add(key)
        if key not in self._live and key in self._stored:
            self._live[key] = pickle.loads(self._stored[key])
        return self._live.get(key)

    def put(self, key: str, value: object) -> None:
        self._used.add(key)
        self._live[key] = value
        if self._file:
            self._stored[key] = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
            self._changed = True

    def get_or_make(self, key: str, make: Callable[[], T]) -> T:
        """The value under `key`, which is made and stored if there is none."""
        value: T | None = self.get(key)
        if value is None:
            value = make()
            self.put(key, value)
        return value

    def save(self) -> None:
        self._live = {key: value for key, value in self._live.items() if key in self._used}
        self._stored = {key: value for key, value in self._stored.items() if key in self._used}
        if self._file and self._changed:
            with contextlib.suppress(OSError):
                _write(self._file, pickle.dumps(self._stored, pickle.HIGHEST_PROTOCOL))
                _evict(self._file.parent)
        self._used, self._changed = set(), False

    def _load(self) -> dict[str, bytes]:
        if self._file is None:
            return {}
        try:
            with self._file.open("rb") as stream:
                seal, payload = stream.readline(200), stream.read()
        except OSError:
            return {}
        stored: dict[str, bytes] = pickle.loads(payload) if seal == _seal(payload) else {}
        return stored


def _seal(payload: bytes) -> bytes:
    return b"%s %d %d\n" % (_code_version(), len(payload), zlib.crc32(payload))


def _write(file: Path, payload: bytes) -> None:
    """Write beside the file and then swap, so that a build running at the same time never sees half of it."""
    file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    handle, draft = tempfile.mkstemp(dir=file.parent, suffix=".tmp")
    try:
        with os.fdopen(handle, "wb") as stream:
            stream.write(_seal(payload))
            stream.write(payload)
        os.replace(draft, file)
    finally:
        Path(draft).unlink(missing_ok=True)


def _evict(folder: Path) -> None:
    total = 0
    for stat, file in sorted(((file.stat(), file) for file in folder.iterdir()), key=lambda pair: -pair[0].st_mtime):
        if file.suffix == ".cache":
            total += stat.st_size
            if total > MOST_BYTES:
                file.unlink()
        elif file.suffix == ".tmp" and stat.st_mtime < time.time() - ABANDONED_AFTER_SECONDS:
            file.unlink()
