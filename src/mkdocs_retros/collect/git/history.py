"""What git knows of the root, kept between runs, what each commit changed in a file, and why it knows less."""

import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Generic, TypeVar

from mkdocs_retros.collect.cache import Cache, fingerprint
from mkdocs_retros.collect.decode import decode, head_as_text
from mkdocs_retros.collect.git import commands as git
from mkdocs_retros.collect.git.log import MOST_COMMITS, Log, LoggedCommit, LoggedFile, Version, read_log
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.diagnostics import Refused, Report, diagnose
from mkdocs_retros.model.document import Diagnostic
from mkdocs_retros.settings import Settings

LONGEST_HEADING = 300
LOST = "so dates, commits and the history of rules are missing"
SHALLOW = (
    "this is a shallow clone, so nothing older than its first commit has a date, a commit or a history;"
    " run `git fetch --unshallow`, or give the checkout step `fetch-depth: 0`"
)
PARTIAL = (
    "this is a partial clone without the old versions of files, so stages have no time from git and rules no"
    " history; clone without `--filter`, or take `filter` and `sparse-checkout` out of the checkout step"
)
TREELESS = f"this is a partial clone without old folders, {LOST}; clone without `--filter`"
DUBIOUS = (
    f'git will not read a repository that another user owns ("dubious ownership"), {LOST};'
    " if you trust it, add it to git's `safe.directory` setting"
)
NOT_INSTALLED = f"this is a git repository but git is not installed, {LOST}"
DAMAGED = f"git cannot read this repository's history, {LOST}; `git log --raw` shows why"
MISSING_OBJECTS = (
    "this clone lacks some old versions of files, so a file that was renamed and edited in one commit has no history"
    " before that; `git fsck` lists them"
)
CUT_SHORT = f"only the latest {MOST_COMMITS:,} commits are read, so nothing older has a date, a commit or a history"
NOT_TEXT = "an old version of it is missing, is too large, is encrypted or is not text, so its history is not used"
EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
MOST_VERSIONS = 2000  # of one file, the latest
Summary = TypeVar("Summary")
Difference = TypeVar("Difference")


@dataclass(frozen=True)
class History:
    """The log, which is empty without git or with `git: false`, and the tags on it."""

    log: Log = field(default_factory=Log)
    tags: Mapping[str, str] = field(default_factory=dict)  # the commit of each
    gap: str | None = None  # why the log does not hold the whole history
    addresses: tuple[str, ...] = ()  # of the repository on the web; only ever compared, and never shown

    def place_of(self, path: str) -> int | None:
        """The place in `log.files` of the file that has this path today."""
        name = unicodedata.normalize("NFC", path)
        place = self.log.by_path.get(name)
        if place is None or self.log.files[place].deleted or self.log.files[place].path != name:
            return None
        return place

    def file(self, path: str) -> LoggedFile | None:
        """The file that has this path today."""
        place = self.place_of(path)
        return None if place is None else self.log.files[place]


@dataclass(frozen=True)
class FileHistory:
    """The commits that added a document, and each of its headings."""

    added: LoggedCommit | None
    headings: Mapping[int, list[LoggedCommit | None]]  # one commit for each time that the line occurs
    last_day: str  # of its latest commit
    readable: bool = True


def read_history(settings: Settings, checkout: git.Checkout | None, cache: Cache) -> History:
    """One pass over the commits that the cache does not have yet."""
    root = settings.root
    if settings.git is False:
        return History()
    if checkout is None:
        return History(gap=_why_unreadable(root))
    if checkout.head is None:
        return History()
    key = fingerprint("log", checkout.prefix, repr(settings.redact), *sorted(checkout.boundary))
    known: Log | None = cache.get(key)
    if known and known.partial and not git.is_partial(root):
        known = None
    log = read_log(root, checkout, settings.redact, known)
    if log is None:
        return History(gap=TREELESS if git.is_partial(root) else DAMAGED)
    if log is not known:
        cache.put(key, log)
    tags = {name: sha for name, sha in git.tags(root).items() if name.isprintable()}
    shown = {name: sha for name, sha in tags.items() if mask(name, settings.redact) == name}
    addresses = filter(None, (checkout.remote, git.web_url(settings.host.repo_url or "")))
    return History(log, shown, _gap(log, checkout), tuple(addresses))


def _why_unreadable(root: Path) -> str | None:
    """None for a folder that is in no repository, which is no fault."""
    done = git.run(root, "rev-parse")
    if done and b"safe.directory" in done.stderr:
        return DUBIOUS
    if done is None:
        return NOT_INSTALLED if git.lies_in_a_checkout(root) else None
    return DAMAGED if (root / ".git").exists() else None


def _gap(log: Log, checkout: git.Checkout) -> str | None:
    if checkout.boundary and any(commit.sha in checkout.boundary for commit in log.commits):
        return SHALLOW
    return CUT_SHORT if log.cut_short else None


def gap_notes(root: Path, history: History, unreadable: Iterable[str]) -> list[Diagnostic]:
    """Why history is missing. `unreadable` are the files whose old versions could not be read."""
    paths = sorted(unreadable)
    notes = [diagnose(".", 1, "no-history", history.gap)] if history.gap else []
    if history.log.partial or (paths and git.is_partial(root)):
        return [*notes, diagnose(".", 1, "no-history", PARTIAL)]
    if history.log.exact_renames:
        notes.append(diagnose(".", 1, "no-history", MISSING_OBJECTS))
    return [*notes, *(diagnose(path, 1, "no-history", NOT_TEXT) for path in paths)]


def heading_key(line: str) -> int:
    """A checksum, so that no unmasked text is cached, of a heading without its level, spaces or unusual letters."""
    return zlib.crc32(b"".join(line.encode("ascii", "ignore").lstrip(b"# ").split()))


def file_histories(root: Path, history: History, paths: Mapping[str, bool], cache: Cache) -> dict[str, FileHistory]:
    """The history of each of `paths` that git knows, with that of its headings where the value is true."""
    commits = history.log.commits
    files = {path: file for path in paths if (file := history.file(path))}
    headed = {path: file for path, file in files.items() if paths[path]}
    comparison = Comparison("headings", _heading_counts, _heading_changes)
    changes = dict(zip(headed, differences(root, list(headed.values()), comparison, cache), strict=True))
    return {
        path: FileHistory(
            added=None if file.added is None else commits[_first_written(file, file.added)],
            headings=_heading_commits(changes.get(path) or [], commits, file.added or 0),
            last_day=commits[file.commits[-1]].last_day if file.commits else "",
            readable=changes.get(path, []) is not None,
        )
        for path, file in files.items()
    }


def _first_written(file: LoggedFile, added: int) -> int:
    """A file may be made empty when a sprint begins, and written when it ends."""
    return next((one.commit for one in file.versions if one.commit >= added and one.new != EMPTY_BLOB), added)


def _heading_counts(text: str) -> Counter[int]:
    lines = (line for line in text.split("\n") if line.startswith(("#", "*")) or "Stage" in line or "(20" in line)
    return Counter(heading_key(line) for line in lines if len(line) < LONGEST_HEADING)


def _heading_changes(old: Counter[int], new: Counter[int]) -> dict[int, tuple[int, int]]:
    return {key: (old[key], new[key]) for key in old | new if old[key] != new[key]}


def _heading_commits(
    changes: Iterable[tuple[int, dict[int, tuple[int, int]]]], commits: list[LoggedCommit], added: int
) -> dict[int, list[LoggedCommit | None]]:
    """No heading is older than the file, even one that the file which it replaced had too."""
    headings: dict[int, list[LoggedCommit | None]] = {}
    for place, changed in changes:
        for key, (before, after) in changed.items():
            known = headings.setdefault(key, [])
            # Those that were there before the log begins have no commit.
            known += [None] * (before - len(known))
            known += [commits[max(place, added)]] * (after - before)
            if after < before:
                del known[after - before :]
    return headings


@dataclass(frozen=True)
class Comparison(Generic[Summary, Difference]):
    """How to boil a version's text down, and how to compare two of the results."""

    cache_key: str
    summarise: Callable[[str], Summary]
    compare: Callable[[Summary, Summary], Difference]
    most_bytes: int | None = None  # of a version's start, if the rest is of no use


def differences(
    root: Path, files: Sequence[LoggedFile], comparison: Comparison[Summary, Difference], cache: Cache
) -> list[list[tuple[int, Difference]] | None]:
    """For each file, its commits and what each did; None for a file with a version that cannot be read.

    Reading whole versions makes this independent of diff drivers, `-diff` attributes and encodings.
    """
    versions = [file.versions[-MOST_VERSIONS:] for file in files]
    known: dict[str, Difference] = cache.get(comparison.cache_key) or {}
    missing = [version for some in versions for version in some if _key(version) not in known]
    if missing and (found := dict(_compared(root, missing, comparison))):
        wanted = {_key(version) for some in versions for version in some}
        known = {key: difference for key, difference in (known | found).items() if key in wanted}
        cache.put(comparison.cache_key, known)
    found_for = (
        [(version.commit, known[key]) for version in some if (key := _key(version)) in known] for some in versions
    )
    return [each if len(each) == len(some) else None for each, some in zip(found_for, versions, strict=True)]


def _key(version: Version) -> str:
    return f"{version.old[:16]} {version.new[:16]}"


def _compared(
    root: Path, versions: Sequence[Version], comparison: Comparison[Summary, Difference]
) -> Iterator[tuple[str, Difference]]:
    """One version is held at a time, as a file may have thousands. Mostly a commit starts from what the last made."""
    ids = [id for version in versions for id in (version.old, version.new)]
    contents = git.blobs(root, [id for id, _ in groupby(ids) if id])

    def summaries() -> Iterator[Summary | None]:
        for id, run in groupby(ids):
            text = _text(next(contents), comparison.most_bytes) if id else ""
            yield from [None if text is None else comparison.summarise(text)] * len([*run])

    in_turn = summaries()
    for version, old, new in zip(versions, in_turn, in_turn, strict=True):
        if old is not None and new is not None:
            yield _key(version), comparison.compare(old, new)
    next(contents, None)  # lets git end


def _text(content: bytes | None, most_bytes: int | None) -> str | None:
    if content is None:
        return None
    try:
        return head_as_text(content[:most_bytes]) if most_bytes else decode(content, Report(""))
    except Refused:
        return None
