"""Parsing on every core.

Workers are fresh interpreters that run this module. Unlike `multiprocessing`, that neither forks a process with threads
nor imports the caller's `__main__` again, so it behaves the same on every system. What a worker cannot do is done here.
"""

import gc
import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.parse.result import ReadingOptions

# Starting a worker costs about as much as parsing this many bytes.
BYTES_PER_WORKER = 300_000
MOST_WORKERS = 16

# Under MkDocs's own logger, so that a build shows it. It is no warning, which would fail `--strict` on a sound site.
log = logging.getLogger("mkdocs.plugins.retros")


def parse_all(sources: Sequence[Source], rules: ReadingOptions, advance: Callable[[], None]) -> dict[str, bytes]:
    """Each source's pickled `Parsed`, by its path. `advance` is called once for each."""
    results: dict[str, bytes] = {}

    def keep(source: Source, parsed: bytes) -> None:
        results[source.path] = parsed
        advance()

    count = _worker_count(sources)
    if count > 1:
        by_size = sorted(sources, key=lambda source: -len(source.data))
        try:
            with ThreadPoolExecutor(count) as threads:
                list(threads.map(lambda first: _delegate(by_size[first::count], rules, keep), range(count)))
        except RuntimeError as error:  # no threads to be had
            _log_failure(error)
    for source in sources:
        if source.path not in results:
            keep(source, _parse(source, rules))
    return results


def _parse(source: Source, rules: ReadingOptions) -> bytes:
    from mkdocs_retros.parse.document import parse

    return pickle.dumps(parse(source, rules), pickle.HIGHEST_PROTOCOL)


def asked_for() -> int | None:
    """The number of processes that `RETROS_WORKERS` sets, however little there is to do."""
    asked = os.environ.get("RETROS_WORKERS", "")
    return int(asked) if asked.isdecimal() else None


def cores() -> int:
    """Those that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _worker_count(sources: Sequence[Source]) -> int:
    count = asked_for()
    if count is None:
        count = min(cores(), sum(len(source.data) for source in sources) // BYTES_PER_WORKER)
    return min(count, len(sources), MOST_WORKERS)


def _delegate(share: Sequence[Source], rules: ReadingOptions, keep: Callable[[Source, bytes], None]) -> None:
    # With -P the current folder, which is someone's repository, is not searched for modules.
    command = [sys.executable or "python", "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    pipe = subprocess.PIPE
    try:
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment) as worker:
            if worker.stdin and worker.stdout:
                pickle.dump((rules, share), worker.stdin)
                worker.stdin.close()
                for source in share:
                    keep(source, pickle.load(worker.stdout))
    except Exception as error:  # stray output from a start-up script can make unpickling raise anything
        _log_failure(error)


def _log_failure(error: Exception) -> None:
    log.info("retros: a worker failed (%s: %s), so its files are read here, more slowly", type(error).__name__, error)


def _work() -> None:
    gc.disable()  # a document's tokens are many and live until it is done, so that is when to collect
    rules, share = pickle.load(sys.stdin.buffer)
    for source in share:
        pickle.dump(_parse(source, rules), sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.flush()
        gc.collect(0)


if __name__ == "__main__":
    _work()
