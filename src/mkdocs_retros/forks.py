"""Work done in a copy of this process, which has the linked corpus without its being sent there.

Unlike `workers`, this forks, so it is only for Linux and a process with one thread. What a copy cannot do is done here.
"""

import contextlib
import os
import pickle
import signal
import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Generic, NoReturn, TypeVar

from mkdocs_retros.workers import asked_for, cores, log

T = TypeVar("T")


def should_fork(*, is_much_work: bool) -> bool:
    """Whether a fork pays or was asked for, and is safe: a lock that another thread holds would never be released."""
    asked = asked_for()
    is_wanted = is_much_work and cores() > 1 if asked is None else asked > 1
    try:
        return is_wanted and len(os.listdir("/proc/self/task")) == 1
    except OSError:
        return False


class Forked(Generic[T]):
    """The things that `make` gives, which a copy of this process begins to make at once. Close it when done."""

    def __init__(self, make: Callable[[], Iterable[T]]) -> None:
        self._make = make
        self._file: IO[bytes] | None = None
        self._child: int | None = None
        with contextlib.suppress(OSError):
            self._file = tempfile.TemporaryFile()  # noqa: SIM115  (it is closed in `close`)
            self._child = os.fork()
            if self._child == 0:
                _write_and_end(make, self._file)

    def __iter__(self) -> Iterator[T]:
        if self._file and self._has_succeeded():
            size = self._file.seek(0, os.SEEK_END)
            self._file.seek(0)
            while self._file.tell() < size:
                yield pickle.load(self._file)
        else:
            log.debug("retros: a fork failed, so its work is done here")
            yield from self._make()  # which also raises whatever stopped the copy

    def close(self) -> None:
        """End the copy, if it is still at work."""
        if self._child:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._child, signal.SIGKILL)
            self._has_succeeded()
        if self._file:
            self._file.close()

    def _has_succeeded(self) -> bool:
        if self._child is None:
            return False
        try:
            status = os.waitpid(self._child, 0)[1]
        except ChildProcessError:  # a host that ignores SIGCHLD is not told how its children end
            status = 1
        self._child = None
        return status == 0


def _write_and_end(make: Callable[[], Iterable[object]], file: IO[bytes]) -> NoReturn:
    status = 1
    try:
        for thing in make():
            pickle.dump(thing, file, pickle.HIGHEST_PROTOCOL)
        file.flush()
        status = 0
    finally:
        os._exit(status)  # the rest of the build, and all clearing up, are the parent's
