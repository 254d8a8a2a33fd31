"""Work on other cores.

A worker is a fork of this process where that is safe, and otherwise a fresh interpreter that runs this module.
`multiprocessing` would import the caller's `__main__` again, and so run a user's script twice. What a worker does not
deliver is done in this process.
"""

import contextlib
import gc
import logging
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import IO, Generic, Self, TypeVar

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.parse.result import ReadingOptions

T = TypeVar("T")

# Starting a worker costs about as much as parsing this many bytes.
BYTES_PER_WORKER = 300_000
MOST_WORKERS = 16

# Under MkDocs's own logger, so that a build shows it. It is no warning, which would fail `--strict` on a sound site.
log = logging.getLogger("mkdocs.plugins.retros")


class Worker(Generic[T]):
    """The results of a task, which another process begins on entering the `with` block, and ends on leaving it.

    No result may be None. Unless `should_fork` holds, the task has to be picklable.
    """

    def __init__(self, task: Callable[[], Iterable[T]]) -> None:
        self._task = task
        self._pipe: IO[bytes] | None = None
        self._received, self._is_complete = 0, False
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> Self:
        try:
            self._pipe = self._fork() if _can_fork() else self._spawn()
        except OSError as error:
            _log_failure(error)
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def __iter__(self) -> Iterator[T]:
        """Every result. Doing the rest here also raises whatever stopped the worker."""
        yield from self.received()
        if not self._is_complete:
            yield from islice(self._task(), self._received, None)

    def received(self) -> Iterator[T]:
        """The results that the other process sends, as they come."""
        try:
            while self._pipe and (result := pickle.load(self._pipe)) is not None:
                self._received += 1
                yield result
            self._is_complete = self._pipe is not None
        except Exception as error:  # stray output from a start-up script can make unpickling raise anything
            _log_failure(error)

    def _fork(self) -> IO[bytes]:
        reading, writing = os.pipe()
        pipe = self._cleanup.enter_context(os.fdopen(reading, "rb"))
        with os.fdopen(writing, "wb") as output:
            if (child := os.fork()) == 0:
                try:
                    pipe.close()
                    _send(self._task, output)
                finally:
                    os._exit(0)  # the rest of the build, and all clearing up, are the parent's
        self._cleanup.callback(_end, child)
        return pipe

    def _spawn(self) -> IO[bytes] | None:
        # With -P the current folder, which is someone's repository, is not searched for modules.
        command = [sys.executable or "python", "-P", "-m", __name__]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        with tempfile.TemporaryFile() as task:  # a pipe would hold up the next worker until this one had started
            pickle.dump(self._task, task, pickle.HIGHEST_PROTOCOL)
            task.seek(0)
            child = subprocess.Popen(
                command, stdin=task, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
            )
        self._cleanup.enter_context(child)
        self._cleanup.callback(child.kill)
        return child.stdout


def should_fork(*, is_much_work: bool) -> bool:
    """Whether to give a worker a task that needs this process's memory, such as the linked corpus."""
    return _process_count(MOST_WORKERS if is_much_work else 1) > 1 and _can_fork()


def parse_all(
    sources: Sequence[Source], options: ReadingOptions, advance: Callable[[], None], meanwhile: Callable[[], None]
) -> dict[str, bytes]:
    """Each source's pickled `Parsed`, by its path. `advance` is called for each, and `meanwhile` if workers do it."""
    results: dict[str, bytes] = {}

    def keep(parsed: Iterable[tuple[str, bytes]]) -> None:
        for path, data in parsed:
            results[path] = data
            advance()

    count = min(_process_count(sum(len(source.data) for source in sources) // BYTES_PER_WORKER), len(sources))
    if count > 1:
        by_size = sorted(sources, key=lambda source: -len(source.data))
        tasks = [partial(_parse_in_worker, by_size[first::count], options) for first in range(count)]
        with ThreadPoolExecutor(count) as threads, contextlib.ExitStack() as running:
            workers = [running.enter_context(Worker(task)) for task in tasks]
            try:
                receiving = threads.map(lambda worker: keep(worker.received()), workers)
            except RuntimeError as error:  # no threads to be had
                _log_failure(error)
            else:
                meanwhile()
                list(receiving)
    keep(_parse(source, options) for source in sources if source.path not in results)
    return results


def _parse(source: Source, options: ReadingOptions) -> tuple[str, bytes]:
    from mkdocs_retros.parse.document import parse  # late, since a warm run parses nothing

    return source.path, pickle.dumps(parse(source, options), pickle.HIGHEST_PROTOCOL)


def _parse_in_worker(sources: Sequence[Source], options: ReadingOptions) -> Iterator[tuple[str, bytes]]:
    gc.disable()  # a document's tokens are many and live until it is done, so that is when to collect
    for source in sources:
        yield _parse(source, options)
        gc.collect(0)


def _process_count(worthwhile: int) -> int:
    """As many as `RETROS_WORKERS` asks for, however little there is to do; or else as many as pay and have a core."""
    asked = os.environ.get("RETROS_WORKERS", "")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(int(asked) if asked.isdecimal() else min(cores, worthwhile), MOST_WORKERS)


def _can_fork() -> bool:
    """Only on Linux, and with one thread: a lock that another thread holds would never be released in the fork."""
    try:
        return len(os.listdir("/proc/self/task")) == 1
    except OSError:
        return False


def _send(task: Callable[[], Iterable[object]], output: IO[bytes]) -> None:
    for result in task():
        pickle.dump(result, output, pickle.HIGHEST_PROTOCOL)
        output.flush()
    pickle.dump(None, output)
    output.flush()


def _end(child: int) -> None:
    with contextlib.suppress(ProcessLookupError, ChildProcessError):  # a host that ignores SIGCHLD has no child to end
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def _log_failure(error: Exception) -> None:
    log.info("retros: a worker failed (%s: %s), so its work is done here, more slowly", type(error).__name__, error)


if __name__ == "__main__":
    _send(pickle.load(sys.stdin.buffer), sys.stdout.buffer)
