"""Results that are kept: in memory from one rebuild to the next, and on disk between runs.

The disk's store is one SQLite file in the user's cache folder. Whatever goes wrong with it, the only cost is time: a
store that is damaged, stale, busy or out of reach counts as empty.
"""

import contextlib
import hashlib
import os
import pickle
import sqlite3
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from mkdocs_retros.settings import Settings

T = TypeVar("T")

MOST_BYTES = 512 * 1024 * 1024
LIBRARIES = (
    *("beautifulsoup4", "docutils", "emoji", "jinja2", "markdown-it-py", "mdit-py-plugins", "nh3", "pygments"),
    *("pyyaml", "pystemmer", "python-frontmatter", "snowballstemmer"),
)
# Nothing waits for the disk, so each value has a checksum. What is deleted is wiped, since it may be an author's text.
SETUP = """
    PRAGMA synchronous = OFF;
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS entries (scope, key, version, checksum, data, PRIMARY KEY (scope, key));
"""


class Cache:
    """The stored values of one root and purpose, by key. A command loads only the purposes that it uses."""

    def __init__(self, settings: Settings, purpose: str, *, for_any_root: bool = False) -> None:
        self._scope = fingerprint(purpose, "" if for_any_root else os.fspath(settings.root))[:24]
        self._is_stored = settings.cache
        self._values: dict[str, Any] = {}
        self._used: set[str] = set()
        self._new: dict[str, bytes] = {}

    def get(self, key: str) -> Any:
        """The value under `key`, or None."""
        self._used.add(key)
        if key not in self._values and (data := self._stored.pop(key, None)):
            self._values[key] = pickle.loads(data)
        return self._values.get(key)

    def put(self, key: str, value: object, pickled: bytes | None = None) -> None:
        """Keep `value`, as it is now. One that comes from a worker is `pickled` already."""
        self._used.add(key)
        self._values[key] = value
        if self._is_stored:
            self._new[key] = pickled or pickle.dumps(value, pickle.HIGHEST_PROTOCOL)

    def get_or_make(self, key: str, make: Callable[[], T]) -> T:
        """The value under `key`, which is made and stored if there is none."""
        value: T | None = self.get(key)
        if value is None:
            value = make()
            self.put(key, value)
        return value

    def save(self) -> None:
        """Store what is new, and drop what nothing has asked for since the last save, such as a file's old version."""
        if self._new:
            with contextlib.suppress(OSError, sqlite3.Error), _store() as store:
                keys = store.execute("SELECT key FROM entries WHERE scope = ?", [self._scope]).fetchall()
                unused = ((self._scope, key) for (key,) in keys if key not in self._used)
                store.executemany("DELETE FROM entries WHERE scope = ? AND key = ?", unused)
                rows = ((self._scope, key, _code_version(), zlib.crc32(data), data) for key, data in self._new.items())
                store.executemany("REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", rows)
        self._values = {key: value for key, value in self._values.items() if key in self._used}
        self._used, self._new = set(), {}

    @cached_property
    def _stored(self) -> dict[str, bytes]:
        """The pickled values that have not been asked for yet."""
        if self._is_stored:
            with contextlib.suppress(OSError, sqlite3.Error), _store() as store:
                query = "SELECT key, checksum, CAST(data AS BLOB) FROM entries WHERE scope = ? AND version = ?"
                rows = store.execute(query, [self._scope, _code_version()])
                return {key: data for key, checksum, data in rows if data and zlib.crc32(data) == checksum}
        return {}


def fingerprint(*parts: str | bytes) -> str:
    """A key that changes with any of `parts`."""
    total = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="surrogatepass")
        total.update(b"%d:" % len(data))
        total.update(data)
    return total.hexdigest()


@contextlib.contextmanager
def _store() -> Iterator[sqlite3.Connection]:
    """One transaction. No connection outlasts it, so none is shared with another thread or a fork."""
    file = _own_file()
    try:
        with contextlib.closing(sqlite3.connect(file)) as store, store:
            store.executescript(SETUP)
            yield store
    except sqlite3.DatabaseError as error:
        if not isinstance(error, sqlite3.OperationalError):  # it is damaged, and not merely busy
            file.unlink()
        raise


def _own_file() -> Path:
    """The store's file. Unpickling runs code, so it raises `PermissionError` if another user could have written it."""
    folder = platformdirs.user_cache_path("mkdocs-retros", appauthor=False)
    if not folder.is_absolute():  # for a user with no home it is "~", inside the repository
        raise PermissionError(folder)
    folder.mkdir(0o700, parents=True, exist_ok=True)
    _check_private(folder)
    file = folder / "cache.sqlite"
    if file.exists() and file.stat().st_size > MOST_BYTES:
        file.unlink()
    if not file.exists():
        file.touch(0o600)
    _check_private(file)
    return file


def _check_private(path: Path) -> None:
    status = path.stat()
    # Windows has no such bits, and keeps the folder in the user's own profile.
    if os.name == "posix" and (status.st_uid != os.geteuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)):
        raise PermissionError(path)


@cache
def _code_version() -> str:
    """Our own code counts by content: an install from git changes without a new version number."""
    package = Path(__file__).parent.parent
    files = sorted([*package.rglob("*.py"), *package.rglob("*.toml")])
    return fingerprint(sys.version, *_library_versions(), *(file.read_bytes() for file in files))[:24]


def _library_versions() -> list[str]:
    """The names of their records, as "jinja2-3.1.6.dist-info". `importlib.metadata` is 3% of a warm `check`."""
    starts = tuple(f"{library.replace('-', '_')}-" for library in LIBRARIES)
    found = []
    for folder in filter(None, sys.path):
        with contextlib.suppress(OSError):
            found += sorted(name for name in os.listdir(folder) if name.lower().startswith(starts))
    return found
