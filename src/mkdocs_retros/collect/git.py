"""Running git, and what it knows about the checkout. Without git, every answer is "unknown"."""

import os
import subprocess
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mkdocs_retros.collect import remotes

# No network, even in a partial clone, and none of the programs that a repository's own settings can name.
GIT = ["git", "-c", "protocol.allow=never", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false"]


@dataclass(frozen=True)
class Checkout:
    head: str | None  # None before the first commit
    prefix: str  # the root's place in the repository: "" or "sub/folder/"
    boundary: frozenset[str]  # the oldest commits of a shallow clone
    remote: str | None
    branch: str | None


def environment() -> dict[str, str]:
    return os.environ | {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0"}


def ask(root: Path, *args: str) -> str | None:
    try:
        done = subprocess.run([*GIT, *args], cwd=root, env=environment(), capture_output=True, stdin=subprocess.DEVNULL)
    except OSError:
        return None
    return os.fsdecode(done.stdout).removesuffix("\n") if done.returncode == 0 else None


def ignored_paths(root: Path) -> frozenset[str] | None:
    """What git ignores under `root`, folders with a closing slash; None when `root` is not under git's care."""
    listing = ask(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    if listing is None or ask(root, "check-ignore", "-q", os.fspath(root)) is not None:
        return None
    return frozenset(listing.split("\0"))


def checkout(root: Path) -> Checkout | None:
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
