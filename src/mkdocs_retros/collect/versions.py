"""What each commit changed in a prose file, found by comparing its versions and remembered by their ids.

Reading whole versions makes this independent of diff drivers, `-diff` attributes and encodings.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Generic, TypeVar

from mkdocs_retros.collect import git
from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.collect.decode import decode
from mkdocs_retros.collect.git_log import LoggedFile, Version
from mkdocs_retros.diagnostics import Refused, Report

MOST_VERSIONS = 2000  # of one file, the latest
Summary = TypeVar("Summary")
Difference = TypeVar("Difference")


@dataclass(frozen=True)
class Comparison(Generic[Summary, Difference]):
    """How to boil a version's text down, and how to compare two of the results."""

    cache_key: str
    summarise: Callable[[str], Summary]
    compare: Callable[[Summary, Summary], Difference]


def differences(
    root: Path, files: Sequence[LoggedFile], comparison: Comparison[Summary, Difference], cache: Cache
) -> list[list[tuple[int, Difference]] | None]:
    """For each file, its commits and what each did; None for a file with a version that cannot be read."""
    versions = [file.versions[-MOST_VERSIONS:] for file in files]
    known: dict[str, Difference] = cache.get(comparison.cache_key) or {}
    missing = [[version for version in some if _key(version) not in known] for some in versions]
    if found := _compared(root, [some for some in missing if some], comparison):
        wanted = {_key(version) for some in versions for version in some}
        known = {key: difference for key, difference in (known | found).items() if key in wanted}
        cache.put(comparison.cache_key, known)
    return [_looked_up(some, known) for some in versions]


def _looked_up(versions: Sequence[Version], known: dict[str, Difference]) -> list[tuple[int, Difference]] | None:
    try:
        return [(version.commit, known[_key(version)]) for version in versions]
    except KeyError:
        return None


def _key(version: Version) -> str:
    return f"{version.old[:16]} {version.new[:16]}"


def _compared(
    root: Path, by_file: Sequence[Sequence[Version]], comparison: Comparison[Summary, Difference]
) -> dict[str, Difference]:
    if not by_file:
        return {}
    ids = [_blob_ids(versions) for versions in by_file]
    contents = git.blobs(root, [id for some in ids for id in some])
    found: dict[str, Difference] = {}
    for versions, some in zip(by_file, ids, strict=True):
        texts = zip(some, map(_text, islice(contents, len(some))), strict=True)
        found.update(_compared_in_turn(versions, texts, comparison))
    next(contents, None)  # lets git end
    return found


def _compared_in_turn(
    versions: Sequence[Version], texts: Iterator[tuple[str, str | None]], comparison: Comparison[Summary, Difference]
) -> Iterator[tuple[str, Difference]]:
    """`texts` come in the order of their first use. Each is dropped after its last, as a file may have thousands."""
    last_use = {id: turn for turn, version in enumerate(versions) for id in (version.old, version.new) if id}
    summaries: dict[str, Summary | None] = {"": comparison.summarise("")}
    for turn, version in enumerate(versions):
        while version.old not in summaries or version.new not in summaries:
            id, text = next(texts)
            summaries[id] = None if text is None else comparison.summarise(text)
        old, new = summaries[version.old], summaries[version.new]
        if old is not None and new is not None:
            yield _key(version), comparison.compare(old, new)
        summaries = {id: summary for id, summary in summaries.items() if last_use.get(id) != turn}


def _blob_ids(versions: Iterable[Version]) -> list[str]:
    return list(dict.fromkeys(id for version in versions for id in (version.old, version.new) if id))


def _text(content: bytes | None) -> str | None:
    if content is None:
        return None
    try:
        # Nearly every version is plain UTF-8, for which the careful decoder takes ten times as long.
        if b"\0" not in content and b"\r" not in content:
            return content.decode("utf-8-sig", "replace")
        return decode(content, Report(""))
    except Refused:
        return None
