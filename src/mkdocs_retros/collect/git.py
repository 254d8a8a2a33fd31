"""Running git, and what it knows about the checkout. Without git, every answer is "unknown"."""

import contextlib
import os
import subprocess
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from mkdocs_retros.collect import remotes

# No network, even in a partial clone, and none of the programs that a repository's own settings can name.
GIT = ["git", "-c", "protocol.allow=never", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false"]
ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
LARGEST_BLOB = 5 * 1024 * 1024


@dataclass(frozen=True)
class Checkout:
    """The repository that the root lies in."""

    head: str | None  # None before the first commit
    prefix: str  # the root's place in the repository: "" or "sub/folder/"
    boundary: frozenset[str]  # the oldest commits of a shallow clone
    remote: str | None
    branch: str | None


def run(root: Path, *args: str) -> subprocess.CompletedProcess[bytes] | None:
    """One git command's outcome; None when git is not installed."""
    try:
        return subprocess.run(
            [*GIT, *args], cwd=root, env=os.environ | ENVIRONMENT, capture_output=True, stdin=subprocess.DEVNULL
        )
    except OSError:
        return None


def ask(root: Path, *args: str) -> str | None:
    """What a git command prints; None when it fails."""
    done = run(root, *args)
    return os.fsdecode(done.stdout).removesuffix("\n") if done and done.returncode == 0 else None


def ignored_paths(root: Path) -> frozenset[str] | None:
    """What git ignores under `root`, folders with a closing slash; None when `root` is not under git's care."""
    listing = ask(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    if listing is None or ask(root, "check-ignore", "-q", os.fspath(root)) is not None:
        return None
    return frozenset(listing.split("\0"))


def checkout(root: Path) -> Checkout | None:
    """None outside a repository, and where git is missing or refuses to read it."""
    answer = ask(root, "rev-parse", "--show-prefix", "--git-path", "shallow")
    if answer is None:
        return None
    prefix, _, shallow = answer.partition("\n")
    try:
        boundary = frozenset((root / shallow).read_text().split())
    except OSError:
        boundary = frozenset()
    return Checkout(
        head=ask(root, "rev-parse", "-q", "--verify", "HEAD"),
        prefix=prefix,
        boundary=boundary,
        remote=remotes.origin_url(partial(ask, root)),
        branch=remotes.default_branch(partial(ask, root)),
    )


def is_partial(root: Path) -> bool:
    """Whether this is a clone with a `--filter`, which lacks old versions of files."""
    return bool(ask(root, "config", "--get-regexp", r"^remote\..*\.promisor$|^extensions\.partialclone$"))


def tags(root: Path) -> dict[str, str]:
    """The commit of each tag, by the tag's name."""
    listing = ask(root, "for-each-ref", "--format=%(refname:strip=2) %(objectname) %(*objectname)", "refs/tags")
    rows = (line.split(" ") for line in (listing or "").split("\n") if line)
    return {name: peeled or direct for name, direct, peeled in rows}


def blobs(root: Path, ids: Sequence[str]) -> Iterator[bytes | None]:
    """The content of each blob in turn; None for one that is too large, or is not in this clone."""
    given, pipe, command = 0, subprocess.PIPE, [*GIT, "cat-file", "--batch", "--buffer"]
    with (
        contextlib.suppress(OSError),
        subprocess.Popen(
            command, cwd=root, env=os.environ | ENVIRONMENT, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        ) as process,
    ):
        threading.Thread(target=_request, args=(process.stdin, ids), daemon=True).start()
        while process.stdout and (header := process.stdout.readline()):
            given += 1
            yield _content(header, process.stdout)
    yield from [None] * (len(ids) - given)


def _request(stream: IO[bytes], ids: Sequence[str]) -> None:
    with contextlib.suppress(OSError, ValueError), stream:
        stream.write("".join(f"{id}\n" for id in ids).encode())


def _content(header: bytes, stream: IO[bytes]) -> bytes | None:
    """`header` is "ID blob SIZE" or "ID missing". A line end follows the content."""
    written = header.split()[-1]
    if not written.isdigit():
        return None
    size = int(written)
    if size <= LARGEST_BLOB:
        content = stream.read(size + 1)
        return content[:-1] if len(content) > size else None
    for start in range(0, size + 1, LARGEST_BLOB):
        stream.read(min(LARGEST_BLOB, size + 1 - start))
    return None
