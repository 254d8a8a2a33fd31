"""Every commit and the files that it touched, from one `git log`. It keeps no author's name and no body."""

import os
import re
import time
import unicodedata
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from mkdocs_retros.collect.git import commands as git
from mkdocs_retros.collect.privacy.secrets import mask, one_line
from mkdocs_retros.settings import Redaction
from mkdocs_retros.text.mentions import NUMBER_SIGN, named_issues
from mkdocs_retros.text.strings import numbers_in

MOST_COMMITS = 100_000
LATEST_SECOND = 253402300799  # the end of the year 9999
LOG = [
    *("log", "-z", "--raw", "--root", "--no-abbrev", "--format=%H %P%x00%ad%x00%cd%x00%ae%x00%s%x00%b", "--date=raw"),
    *("--no-show-signature", "--no-notes", "--no-ext-diff", "--no-textconv", "--no-color", "--no-relative"),
    *("--encoding=UTF-8", "-l2000"),
]
# Only these files' old versions can be asked for.
PROSE_ENDINGS = (".md", ".markdown", ".mdx", ".mdc", ".rst", ".txt", ".cursorrules", ".windsurfrules", ".clinerules")
# "#12", "acme/shop#12", "https://github.com/acme/shop/issues/12", "PAY-12", "https://acme.atlassian.net/browse/PAY-12"
ISSUE = re.compile(
    r"(?:https?://[^\s/]{1,100}/)?(?:(?P<project>[\w./-]{0,200}?)(?:#|(?:/-)?/issues/)(?P<number>\d{1,9})"
    r"|(?:browse/)?(?P<key>(?-i:[A-Z][A-Z0-9]{1,9})-\d{1,9}))\b"
)
# "Closes #12, #13", "Refs: PAY-12"
TRAILER = re.compile(
    r"(?im)(?:\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|implements)|^(?:refs?|references|issue|part of)):? "
    rf"(?:{ISSUE.pattern}(?:, | and | )?){{1,20}}"
)
OUTSIDE = "../"  # stands before the path of a file that is not under the root
MOST_SUBTREES = 200
Parents = Mapping[str, Sequence[str]]  # of each commit, parents first


class LoggedCommit(NamedTuple):
    """A commit. Commits and files are known by their places in the log's lists."""

    place: int
    sha: str
    at: str  # the author's time in UTC, which a rebase keeps
    day: str  # where the author was
    last_day: str  # the committer's, if later: an amended commit may hold what was written up to then
    author: int  # a checksum, which only tells authors apart
    subject: str  # empty for a merge, whose subject names people and their branches
    names: tuple[str, ...]  # the issues in its subject and its trailers: "12", "PAY-12", "acme/shop#12"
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
    parents: list[str]
    date: str
    committed: str
    author: str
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
    """Fields end with NUL: six of the format, then ":MODE MODE OLD NEW STATUS" and paths for each file."""
    fields = iter(output.split(b"\0"))
    touches: list[_Touch] = []
    for raw in fields:
        words = raw.decode("ascii", "replace").split()
        if words and words[0].startswith(":"):
            touches.append(_touch(words, fields))
        elif words:
            date, committed, author, subject, body = (next(fields, b"").decode(errors="replace") for _ in range(5))
            touches = []
            yield _Record(words[0], words[1:], date, committed, author, subject, body, touches)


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
        subject = "" if len(record.parents) > 1 else one_line(record.subject, redaction)
        at, day = _time_and_day(record.date)
        commit = LoggedCommit(
            place=len(log.commits),
            sha=record.sha,
            at=at,
            day=day,
            last_day=max(day, _time_and_day(record.committed)[1]),
            author=zlib.crc32(record.author.lower().encode()),
            subject=subject,
            names=tuple(dict.fromkeys((*named_issues(subject), *_in_trailers(f"{record.subject}\n{record.body}")))),
            parents=tuple(places[parent] for parent in record.parents if parent in places),
            files=_apply(log, touches),
        )
        places[record.sha] = commit.place
        log.commits.append(commit)


def _time_and_day(raw: str) -> tuple[str, str]:
    """From the "1772445600 -0700" of `--date=raw`, which a damaged commit lacks."""
    try:
        seconds, zone = map(int, raw.split())
    except ValueError:
        seconds = zone = 0
    hours = int(zone / 100)
    return _written(seconds), _written(seconds + hours * 3600 + (zone - hours * 100) * 60)[:10]


def _written(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(min(max(seconds, 0), LATEST_SECOND)))


def _in_trailers(message: str) -> Iterator[str]:
    numbered = "\n".join(line for line in message.split("\n") if NUMBER_SIGN.search(line) or "/issues/" in line)
    for trailer in TRAILER.finditer(numbered):
        for issue in ISSUE.finditer(trailer[0]):
            yield issue["key"] or f"{issue['project'].lower()}#{issue['number']}".removeprefix("#")


def _apply(log: Log, touches: Sequence[_Touch]) -> tuple[int, ...]:
    """Record the next commit on each of its files."""
    commit = len(log.commits)
    # Without inexact renames, a file that appears as one of its kind goes may be that one.
    gone = {os.path.splitext(touch.path)[1] for touch in touches if log.exact_renames and touch.status == "D"}
    places = [_place_of(log, t, None if gone and os.path.splitext(t.path)[1] in gone else commit) for t in touches]
    for touch, place in zip(touches, places, strict=True):
        file = log.files[place]
        if touch.status != "M" and _replaces(touch, file):
            file.added = commit
        if touch.status == "R":
            file.path, file.former_paths = touch.path, (*file.former_paths, touch.before)
            file.renamed_in += (commit,)
        log.by_path[touch.path] = place
        file.deleted = touch.status == "D"
        file.commits.append(commit)
        if touch.old != touch.new and touch.path.lower().endswith(PROSE_ENDINGS):
            file.versions.append(Version(commit, touch.old, touch.new))
    return tuple(places)


def _replaces(touch: _Touch, file: LoggedFile) -> bool:
    """Whether new text takes a deleted file's path, or git takes "sprint-2.md" for an edit of "sprint-1.md".

    It stays one file in the log, so that what was withheld of the old text's commits remains so.
    """
    if touch.status == "A":
        return file.deleted and not (file.versions and file.versions[-1].old == touch.new)
    if touch.status != "R" or touch.old == touch.new:
        return False
    before, after = (numbers_in(os.path.basename(path)) for path in (touch.before, touch.path))
    return len(before) == len(after) and before != after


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
