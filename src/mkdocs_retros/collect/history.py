"""Which commit added each file and each heading, from one pass over the whole history."""

import codecs
import os
import subprocess
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from mkdocs_retros.collect.git import GIT, Checkout, environment

LOG = [
    *("log", "--reverse", "--topo-order", "--no-merges", "--root", "--format=%x00%H %at", "--no-show-signature"),
    *("--patch", "--unified=0", "--find-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--no-relative"),
    *("--src-prefix=a/", "--dst-prefix=b/", "--"),
    *(f":(top,icase)*{ending}" for ending in (".md", ".markdown", ".txt", "retrospective.yaml")),
]
LONGEST_HEADING = 300


@dataclass(frozen=True)
class Commit:
    sha: str
    at: str  # the author's time, which a rebase keeps
    boundary: bool  # a shallow clone's oldest commit seems to add everything


@dataclass
class FileHistory:
    added: Commit
    headings: dict[str, list[Commit]] = field(default_factory=dict)  # one commit for each time the line occurs


@dataclass
class _Patch:
    commit: Commit
    path: str
    renamed_from: str | None = None
    deleted: bool = False
    headings: Counter[str] = field(default_factory=Counter)  # times added, less times removed


def heading_key(line: str) -> str:
    """A heading's line without its level, or any character that depends on how the file is encoded."""
    return "".join(line.encode("ascii", "ignore").decode().lstrip("# ").split())


def read_history(root: Path, checkout: Checkout) -> dict[str, FileHistory]:
    """The history of every text file under `root`, by its path today. Empty when git cannot give all of it."""
    files: dict[str, FileHistory] = {}
    with subprocess.Popen(
        [*GIT, *LOG], cwd=root, env=environment(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as log:
        for patch in _patches(log.stdout or (), checkout):
            known = files.pop(patch.renamed_from or patch.path, None) or FileHistory(patch.commit)
            if patch.deleted:
                continue
            files[patch.path] = known
            for heading, count in patch.headings.items():
                commits = known.headings.get(heading, [])
                known.headings[heading] = commits[:count] if count < 0 else commits + [patch.commit] * count
    if log.returncode:
        return {}
    return {
        path.removeprefix(checkout.prefix): file for path, file in files.items() if path.startswith(checkout.prefix)
    }


def _patches(lines: Iterable[bytes], checkout: Checkout) -> Iterator[_Patch]:
    commit = patch = None
    in_hunk = False
    for line in lines:
        if line.startswith((b"\0", b"diff --git ")):
            if patch:
                yield patch
            patch, in_hunk = None, False
            if line.startswith(b"\0"):
                sha, _, seconds = line[1:].decode().strip().partition(" ")
                at = datetime.fromtimestamp(int(seconds or 0), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
                commit = Commit(sha, at, sha in checkout.boundary)
            elif commit:
                # Both halves name one file, spaces and all, unless "rename" lines follow.
                names = line[len(b"diff --git ") :].rstrip(b"\n")
                patch = _Patch(commit, _path(names[: len(names) // 2])[2:])
        elif patch is None:
            continue
        elif in_hunk:
            if len(line) < LONGEST_HEADING and (line[1:2] in b"#*" or b"Stage" in line or b"(20" in line):
                patch.headings[heading_key(line[1:].decode("latin-1"))] += {b"+": 1, b"-": -1}.get(line[:1], 0)
        elif line.startswith(b"@@"):
            in_hunk = True
        elif line.startswith(b"rename from "):
            patch.renamed_from = _path(line[len(b"rename from ") : -1])
        elif line.startswith(b"rename to "):
            patch.path = _path(line[len(b"rename to ") : -1])
        elif line.startswith(b"deleted file"):
            patch.deleted = True
    if patch:
        yield patch


def _path(name: bytes) -> str:
    if name.startswith(b'"') and name.endswith(b'"'):
        name = codecs.decode(name[1:-1], "unicode_escape").encode("latin-1")
    return os.fsdecode(name)
