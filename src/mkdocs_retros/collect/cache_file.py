"""One file of the cache. Entries are read from it one at a time, so that it is never in memory as a whole.

It holds the entries, then a table of where each lies, then where that table lies. Each has a checksum.
"""

import contextlib
import os
import pickle
import struct
import tempfile
import weakref
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

Extent = tuple[int, int, int]  # where some bytes start, how many they are, and their checksum
# The version of the code that wrote the file, and the extent of its table.
FOOTER = struct.Struct("<64sQQI")


class CacheFile:
    """Bytes by key. What is damaged, out of reach or of another `version` is not there."""

    def __init__(self, path: Path, version: bytes) -> None:
        self._path, self._version = path, version
        self._stream: BinaryIO | None = None
        self._table: dict[str, Extent] = {}
        self._open()

    def read(self, key: str) -> bytes | None:
        """An entry of the file as it was when it was opened, even if another build has replaced it since."""
        return self._read(self._table[key]) if key in self._table else None

    def replace(self, entries: Iterable[tuple[str, bytes]]) -> None:
        """Write beside the file and then swap, so that a build running at the same time never sees half of it."""
        self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        handle, draft = tempfile.mkstemp(dir=self._path.parent, suffix=".tmp")
        try:
            with os.fdopen(handle, "wb") as stream:
                table = {key: _append(stream, data) for key, data in entries}
                stream.write(FOOTER.pack(self._version, *_append(stream, pickle.dumps(table))))
            if self._stream:
                self._stream.close()  # Windows replaces no open file
            os.replace(draft, self._path)
        finally:
            Path(draft).unlink(missing_ok=True)
            self._open()

    def _open(self) -> None:
        self._stream, self._table = None, {}
        with contextlib.suppress(OSError, struct.error):
            self._stream = self._path.open("rb")
            weakref.finalize(self, self._stream.close)
            size = self._stream.seek(-FOOTER.size, os.SEEK_END)
            version, start, length, checksum = FOOTER.unpack(self._stream.read(FOOTER.size))
            if version == self._version and start + length == size and (table := self._read((start, length, checksum))):
                self._table = pickle.loads(table)

    def _read(self, extent: Extent) -> bytes | None:
        start, length, checksum = extent
        if self._stream is None:
            return None
        try:
            self._stream.seek(start)
            data = self._stream.read(length)
        except OSError:
            return None
        return data if zlib.crc32(data) == checksum else None


def _append(stream: BinaryIO, data: bytes) -> Extent:
    return stream.tell(), stream.write(data), zlib.crc32(data)
