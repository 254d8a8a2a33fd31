"""Running git, and what it knows of the checkout and ignores in it. Without git, every answer is "unknown"."""

import contextlib
import os
import re
import subprocess
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO

import pathspec

from mkdocs_retros.collect.decode import as_text
from mkdocs_retros.collect.git import commands as git
from mkdocs_retros.diagnostics import quoted
from mkdocs_retros.settings import SettingsError, composed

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
# A hook inherits these. They are relative to another folder, or make git take the root for the top of the checkout.
LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
LARGEST_BLOB = 5 * 1024 * 1024

# "https://user:token@gitlab.com:8443/acme/shop", "ssh://git@github.com/acme/shop.git"
URL_REMOTE = re.compile(
    r"(?P<scheme>[\w+]+)://(?:[^/]*@)?(?P<host>[\w-]+(?:\.[\w-]+)+)(?P<port>:\d+)?/(?P<path>[^?#@]+)(?:[?#].*)?"
)
# "git@github.com:acme/shop.git". It has no port, so "git@github.com:1234/shop" has the owner 1234.
SCP_REMOTE = re.compile(r"(?:[^/]*@)?(?P<host>[\w-]+(?:\.[\w-]+)+)[:/](?P<path>[^?#@]+)")
# "github.com-work", "ssh.github.com": names for ssh alone
SSH_ALIAS = re.compile(r"(?:ssh\.|altssh\.)?(github\.com|gitlab\.com|bitbucket\.org)(?:[-_][\w-]+)?")
MAIN_LINES = ("main", "master", "trunk", "develop")
PLACES_OF_BRANCHES = ("refs/remotes/origin/", "refs/heads/")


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
            [*GIT, *args], cwd=root, env=_environment(root), capture_output=True, stdin=subprocess.DEVNULL
        )
    except OSError:
        return None


def lies_in_a_checkout(root: Path) -> bool:
    """Whether it or a folder above it has a `.git`."""
    return any(os.path.exists(folder / ".git") for folder in (root, *root.parents))


def _environment(root: Path) -> dict[str, str]:
    dropped = LOCATIONS if lies_in_a_checkout(root) else ()
    return {name: value for name, value in os.environ.items() if name not in dropped} | ENVIRONMENT


def ask(root: Path, *args: str) -> str | None:
    """What a git command prints; None when it fails."""
    done = run(root, *args)
    return os.fsdecode(done.stdout).removesuffix("\n") if done and done.returncode == 0 else None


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
        remote=_origin_url(root),
        branch=_default_branch(root),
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
            command, cwd=root, env=_environment(root), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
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


def web_url(remote: str) -> str | None:
    """A remote's page on the web, without the credentials that CI puts in it."""
    found = URL_REMOTE.fullmatch(remote) or SCP_REMOTE.fullmatch(remote)
    if not found:
        return None
    path = found["path"].strip("/").removesuffix(".git")
    if remote.startswith(("http://", "https://")):
        return f"{found['scheme']}://{found['host']}{found['port'] or ''}/{path}"
    alias = SSH_ALIAS.fullmatch(found["host"])
    return f"https://{alias[1] if alias else found['host']}/{path}"


def _origin_url(root: Path) -> str | None:
    """The page of `origin`. `insteadOf` only expands a short name, as it may also point a whole URL at a mirror."""
    written = ask(root, "config", "--get", "remote.origin.url")
    if not written:
        return None
    return web_url(written) or web_url(ask(root, "remote", "get-url", "origin") or "")


def _default_branch(root: Path) -> str | None:
    """The branch that work is merged into, also when a feature branch or a bare commit is checked out."""
    if stated := ask(root, "symbolic-ref", "-q", "refs/remotes/origin/HEAD"):
        return stated.removeprefix("refs/remotes/origin/")
    current = (ask(root, "symbolic-ref", "-q", "HEAD") or "").removeprefix("refs/heads/")
    if current in MAIN_LINES:
        return current
    usual = {place + name: name for place in PLACES_OF_BRANCHES for name in MAIN_LINES}
    existing = (ask(root, "for-each-ref", "--format=%(refname)", *usual) or "").split()
    for ref, name in usual.items():
        if ref in existing:
            return name
    at_head = (ask(root, "for-each-ref", "--format=%(refname)", "--points-at=HEAD", *PLACES_OF_BRANCHES) or "").split()
    names = (ref.removeprefix(place) for place in PLACES_OF_BRANCHES for ref in at_head if ref.startswith(place))
    return current or next(names, None)


def changed_files(root: Path, ref: str) -> list[str]:
    """What differs from where this branch left `ref`, committed or not, under both names of a renamed file."""
    if ask(root, "rev-parse", "--git-dir") is None:
        raise SettingsError(f"--diff: git cannot read a repository at {root}")
    commit = ask(root, "rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    if commit is None:
        raise SettingsError(f"--diff: {quoted(ref)} is no commit or branch here; a folder goes before --diff")
    base = ask(root, "merge-base", commit, "HEAD")
    if base is None:
        raise SettingsError(f"--diff: {quoted(ref)} and HEAD share no commit here; fetch the whole history")
    changed = ask(root, "diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--relative", base, "--")
    added = ask(root, "ls-files", "-z", "--others", "--exclude-standard")
    return sorted(set(f"{changed or ''}\0{added or ''}".split("\0")) - {""})


@dataclass(frozen=True)
class GitFiles:
    """Paths from the root, in NFC. A folder has a closing slash."""

    tracked: frozenset[str]
    ignored: frozenset[str]


def git_files(root: Path) -> GitFiles | None:
    """None when git does not look after `root`."""

    def listed(*options: str) -> frozenset[str]:
        return frozenset(composed(git.ask(root, "ls-files", "-z", *options) or "").split("\0")) - {""}

    # Status 1 says that this is a repository, and that it does not ignore the root itself.
    asked = git.run(root, "check-ignore", "-q", os.fspath(root))
    if asked is None or asked.returncode != 1:
        return None
    # Only the repository's own rules count against a committed file, so that every clone builds the same site.
    committed = listed("--cached", "--ignored", "--exclude-per-directory=.gitignore")
    return GitFiles(
        listed("--cached"), committed | listed("--others", "--ignored", "--exclude-standard", "--directory")
    )


class IgnoreFiles:
    """The same rules read by us, for where git cannot say: no repository, a nested one, or a file that is gone."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._spec, self.match = cache(self._read), cache(self._match)

    def _match(self, path: str) -> bool:
        """Whether the nearest `.gitignore` with a view of `path` lists it. A folder has a closing slash."""
        for folder in reversed(folders_above(path)):
            spec = self._spec(folder)
            if spec.patterns and (verdict := spec.check_file(composed(path[len(folder) :])).include) is not None:
                return verdict
        return False

    def _read(self, folder: str) -> pathspec.GitIgnoreSpec:
        file, text = self._root / folder / ".gitignore", ""
        with contextlib.suppress(OSError, ValueError):
            text = as_text(file.read_bytes()) if file.is_file() and not file.is_symlink() else ""
        return pathspec.GitIgnoreSpec.from_lines(map(composed, filter(_is_pattern, text.splitlines())))


def folders_above(path: str) -> list[str]:
    """For "a/b/c" or "a/b/c/": "", "a/" and "a/b/"."""
    return ["", *(path[: at + 1] for at, char in enumerate(path[:-1]) if char == "/")]


def _is_pattern(line: str) -> bool:
    """Git passes over a pattern that it cannot read, too."""
    try:
        pathspec.GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
