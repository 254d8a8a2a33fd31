"""Every commit and the files that it touched, from one `git log`. It asks for no author and no file's content."""

import os
import re
import time
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from mkdocs_retros.collect.git import commands as git
from mkdocs_retros.collect.privacy.secrets import mask, one_line
from mkdocs_retros.settings import Redaction

MOST_COMMITS = 100_000
LATEST_SECOND = 253402300799  # the end of the year 9999
LOG = [
    *("log", "-z", "--raw", "--root", "--no-abbrev", "--format=%H %at %P%x00%s%x00%b", "--encoding=UTF-8", "-l2000"),
    *("--no-show-signature", "--no-notes", "--no-ext-diff", "--no-textconv", "--no-color", "--no-relative"),
]
# Only these files' old versions can be asked for.
PROSE_ENDINGS = (".md", ".markdown", ".mdx", ".mdc", ".rst", ".txt", ".cursorrules", ".windsurfrules", ".clinerules")
# "Closes #12, #13", "Refs: PAY-12": all that is kept of a commit's body
TRAILER = re.compile(
    r"(?im)(?:\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|implements)|^(?:refs?|references|issue|part of)):? "
    r"((?:(?:#|(?-i:[A-Z][A-Z0-9]{1,9}-))\d{1,9}\b(?:, | and | )?){1,20})"
)
# the "#12" or "PAY-12" of a trailer
TRAILER_ID = re.compile(r"(?:[A-Z][A-Z0-9]{1,9}-)?\d+")
OUTSIDE = "../"  # stands before the path of a file that is not under the root
MOST_SUBTREES = 200
Parents = Mapping[str, Sequence[str]]  # of each commit, parents first


class LoggedCommit(NamedTuple):
    """A commit. Commits and files are known by their places in the log's lists."""

    sha: str
    at: str  # the author's time, which a rebase keeps
    subject: str  # empty for a merge, whose subject names people and their branches
    closes: tuple[str, ...]  # the issues that its body names in a trailer
    parents: tuple[int, ...]
    files: tuple[int, ...]


class Version(NamedTuple):
    """The blobs of a prose file before and after a commit; empty where there was no file."""

    commit: int
    old: str
    new: str


@dataclass
class LoggedFile:
    """One file, through its renames."""

    path: str  # the latest, from the root
    added: int | None  # None when the log does not reach back to it
    former_paths: tuple[str, ...] = ()
    renamed_in: tuple[int, ...] = ()  # the commit that took it from each of those
    deleted: bool = False
    commits: list[int] = field(default_factory=list)
    versions: list[Version] = field(default_factory=list)


@dataclass
class Log:
    """The history of one head, parents before their children."""

    commits: list[LoggedCommit] = field(default_factory=list)
    files: list[LoggedFile] = field(default_factory=list)
    by_path: dict[str, int] = field(default_factory=dict)  # the file that last had each path
    subtrees: dict[str, str] = field(default_factory=dict)  # the folder of each commit that was merged into one
    cut_short: bool = False  # there are more than MOST_COMMITS
    exact_renames: bool = False  # the clone lacks the content by which git finds other renames
    partial: bool = False  # and that is because it was made with a `--filter`


class _Touch(NamedTuple):
    status: str  # A, D, M, R or T
    before: str
    path: str
    old: str
    new: str


class _Record(NamedTuple):
    sha: str
    seconds: int
    parents: list[str]
    subject: str
    body: str
    touches: list[_Touch]


def read_log(root: Path, checkout: git.Checkout, redaction: Redaction, known: Log | None) -> Log | None:
    """The log up to HEAD, or None if git fails. Only newer commits are read when HEAD continues `known`."""
    if known and known.commits[-1].sha == checkout.head:
        return known
    if known and not known.cut_short and (longer := _continued(root, checkout, redaction, known)):
        return longer
    log = Log()
    records = _records(root, checkout, log, f"{checkout.head}")
    if records is None:
        log.exact_renames, log.partial = True, git.is_partial(root)
        records = _records(root, checkout, log, f"{checkout.head}")
    if not records:
        return None
    log.cut_short = len(records) >= MOST_COMMITS
    _append(root, log, records, checkout, redaction)
    return log


def _continued(root: Path, checkout: git.Checkout, redaction: Redaction, known: Log) -> Log | None:
    """None unless the result is just what a full reading gives, which needs the old head among the first parents."""
    old_head = known.commits[-1].sha
    records = _records(root, checkout, known, f"{old_head}..{checkout.head}")
    if not records or records[0].parents[:1] != [old_head] or len(known.commits) + len(records) >= MOST_COMMITS:
        return None
    files = [replace(file, commits=[*file.commits], versions=[*file.versions]) for file in known.files]
    log = replace(known, commits=[*known.commits], files=files, by_path={**known.by_path})
    _append(root, log, records, checkout, redaction)
    return log


def _records(root: Path, checkout: git.Checkout, log: Log, revisions: str) -> list[_Record] | None:
    renames = "--find-renames=100%" if log.exact_renames else "--find-renames"
    done = git.run(root, *LOG, renames, f"--max-count={MOST_COMMITS}", revisions, "--")
    if done is None or done.returncode:
        return None
    records = {record.sha: record for record in _parsed(done.stdout)}
    return _parents_first(records, f"{checkout.head}")


def _parsed(output: bytes) -> Iterator[_Record]:
    """Fields end with NUL: a header, a subject and a body, then ":MODE MODE OLD NEW STATUS" and paths for each file."""
    fields = iter(output.split(b"\0"))
    touches: list[_Touch] = []
    for raw in fields:
        words = raw.decode("ascii", "replace").split()
        if words and words[0].startswith(":"):
            touches.append(_touch(words, fields))
        elif words:
            subject, body = (next(fields, b"").decode(errors="replace") for _ in range(2))
            # A damaged commit has no time, and then its first parent stands in that place.
            dated = len(words) > 1 and words[1].isdecimal() and len(words[1]) < len(words[0])
            touches = []
            yield _Record(words[0], int(words[1]) if dated else 0, words[1 + dated :], subject, body, touches)


def _touch(words: list[str], fields: Iterator[bytes]) -> _Touch:
    old_mode, new_mode, old, new, status = words
    before = path = os.fsdecode(next(fields, b""))
    if status.startswith("R"):
        path = os.fsdecode(next(fields, b""))
    # A link or a submodule has no text.
    return _Touch(
        status[0], before, path, old if old_mode.startswith(":10") else "", new if new_mode.startswith("10") else ""
    )


def _from_root(prefix: str, name: str) -> str:
    path = mask(name, Redaction())
    return unicodedata.normalize("NFC", path.removeprefix(prefix)) if path.startswith(prefix) else OUTSIDE + path


def _parents_first(records: dict[str, _Record], head: str) -> list[_Record]:
    """Each merged branch just before its merge. Unlike git's orders, this one only grows at its end."""
    ordered, seen, pending = [], set(), [(head, False)]
    while pending:
        sha, parents_done = pending.pop()
        if parents_done:
            ordered.append(records[sha])
        elif sha in records and sha not in seen:
            seen.add(sha)
            pending.append((sha, True))
            pending.extend((parent, False) for parent in reversed(records[sha].parents))
    return ordered


def _append(root: Path, log: Log, records: Sequence[_Record], checkout: git.Checkout, redaction: Redaction) -> None:
    places = {commit.sha: place for place, commit in enumerate(log.commits)}
    log.subtrees = _subtree_folders(root, {record.sha: record.parents for record in records}, log.subtrees)
    from_root = cache(partial(_from_root, checkout.prefix))
    for record in records:
        folder = log.subtrees.get(record.sha, "")
        # A shallow clone's oldest commit seems to add everything.
        touches = [
            _Touch(touch.status, from_root(folder + touch.before), from_root(folder + touch.path), touch.old, touch.new)
            for touch in (() if record.sha in checkout.boundary else record.touches)
        ]
        is_merge = len(record.parents) > 1
        commit = LoggedCommit(
            sha=record.sha,
            at=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(min(record.seconds, LATEST_SECOND))),
            subject="" if is_merge else one_line(record.subject, redaction),
            closes=tuple(id for named in TRAILER.findall(record.body) for id in TRAILER_ID.findall(named)),
            parents=tuple(places[parent] for parent in record.parents if parent in places),
            files=_apply(log, touches),
        )
        places[record.sha] = len(log.commits)
        log.commits.append(commit)


def _apply(log: Log, touches: Sequence[_Touch]) -> tuple[int, ...]:
    """Record the next commit on each of its files."""
    commit = len(log.commits)
    # Without inexact renames, a file that appears as one of its kind goes may be that one.
    gone = {os.path.splitext(touch.path)[1] for touch in touches if touch.status == "D" and log.exact_renames}
    places = [_place_of(log, touch, None if os.path.splitext(touch.path)[1] in gone else commit) for touch in touches]
    for touch, place in zip(touches, places, strict=True):
        file = log.files[place]
        if touch.status == "R":
            file.path, file.former_paths = touch.path, (*file.former_paths, touch.before)
            file.renamed_in += (commit,)
        log.by_path[touch.path] = place
        file.deleted = touch.status == "D"
        file.commits.append(commit)
        if touch.old != touch.new and touch.path.lower().endswith(PROSE_ENDINGS):
            file.versions.append(Version(commit, touch.old, touch.new))
    return tuple(places)


def _place_of(log: Log, touch: _Touch, added: int | None) -> int:
    """An old path still leads to its file, as a branch may edit it after another has renamed it."""
    place = log.by_path.get(touch.before)
    if place is not None and (touch.status != "A" or log.files[place].path == touch.path):
        return place
    log.files.append(LoggedFile(touch.before, added if touch.status == "A" else None))
    return len(log.files) - 1


def _subtree_folders(root: Path, parents: Parents, known: Mapping[str, str]) -> dict[str, str]:
    """The folder of each commit that was merged into one, as by `git subtree add`, with those `known` from before."""
    origins = _origins(parents)
    joins: dict[str, str] = {}  # the merge that first brought each origin's history into another
    for sha, above in parents.items():
        origin = origins.get(above[1], "") if len(above) > 1 else ""
        if origin in parents and origin != origins[sha] and not parents[origin]:
            joins.setdefault(origin, sha)
    folders = dict(known)
    # The last merge is the outermost, and the folders of those within it go below its own.
    for origin, merge in list(reversed(joins.items()))[:MOST_SUBTREES]:
        folders[origin] = folders.get(origins[merge], "") + _folder_in(root, merge, parents[merge][1])
    return {sha: folder for sha, origin in origins.items() if (folder := folders.get(origin))} | dict(known)


def _origins(parents: Parents) -> dict[str, str]:
    """Where the first parents of each commit lead: to a first commit, or to one that is not among these."""
    origins: dict[str, str] = {}
    for sha, above in parents.items():
        origins[sha] = origins.get(above[0], above[0]) if above else sha
    return origins


def _folder_in(root: Path, merge: str, merged: str) -> str:
    """The folder of a merge that is exactly the merged commit's files, with its closing slash; else empty."""
    tree = git.ask(root, "rev-parse", f"{merged}^{{tree}}")
    for row in (git.ask(root, "ls-tree", "-r", "-d", "-z", "--full-tree", merge) or "").split("\0"):
        facts, _, folder = row.partition("\t")
        if facts.rpartition(" ")[2] == tree:
            return f"{folder}/"
    return ""
