"""The commit that made each change that a retro reports."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum
from typing import NamedTuple

from mkdocs_retros.collect.git.log import LoggedCommit
from mkdocs_retros.link.issues.grouping import package_folder
from mkdocs_retros.link.issues.times import BULK_RETROS, Clock
from mkdocs_retros.link.repository import Files
from mkdocs_retros.model.dataclass_tools import replace
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Change, Place

# "9cea769", as in "(commit 9cea769)"
CITED_HASH = re.compile(r"\b[0-9a-f]{7,40}\b")
# How far from the commit of its stage a change may be: in the retro's own commits, in its issue's, or in any.
WITH_RETRO, WITH_ISSUE, ALONE = timedelta(days=14), timedelta(days=2), timedelta(minutes=30)
# A commit that edits a retro later made the change that has this many of its subject's words, and this share of them.
FEWEST_TOLD, TOLD_SHARE = 3, 0.4
# "fork" and "framing" in "docs: drop fork framing"; not the "docs" of its prefix
TELLING_WORD = re.compile(r"\w{4,}\b(?![:(])")

# By the place of a change: for today's path of each file that it names, the hash of the commit, or None.
ChangedFiles = Mapping[Place, Mapping[str, str | None]]


@dataclass(frozen=True)
class _Occasion:
    """When a change was written down. Commits are known by their places in the log."""

    cited: tuple[str, ...]
    of_retro: frozenset[int]
    of_issue: frozenset[int]
    written: LoggedCommit | None  # the commit that added its stage


class _Evidence(IntEnum):
    """What ties a commit to a change, the strongest first."""

    CITED = 0
    WITH_RETRO = 1
    WITH_ISSUE = 2
    ONLY_TIME = 3


class _Suspect(NamedTuple):
    """A commit that may have made a change in a file. The likeliest sorts first."""

    evidence: _Evidence
    distance: timedelta
    nearness: int  # of the file's path to the name that the change gives
    commit: int
    path: str


class ChangeFinder:
    """Finds the files that a change names, and among their commits the one that goes with the retro."""

    def __init__(self, files: Files, clock: Clock, documents: Iterable[Document]) -> None:
        self._files, self._clock, self._log = files, clock, files.history.log
        retros = (files.history.file(document.path) for document in documents if document.kind == "retro")
        counts = Counter(place for file in retros if file for place in file.commits)
        # A commit that moves or reformats many retros did not make what each of them reports.
        self._sweeps = {place for place, count in counts.items() if count >= BULK_RETROS}

    def changed_files(self, document: Document, of_issue: frozenset[int]) -> ChangedFiles:
        """What each of a retro's changes touched. `of_issue` are the commits of the retro's issues."""
        own = self._files.history.file(document.path)
        of_retro = frozenset(own.commits if own else ()) - self._sweeps
        stages = self._clock.stages(document)
        appended = self._appended(document.changes, of_retro, stages)
        found = {}
        for change in document.changes:
            written = stages[change.stage] if change.stage < len(stages) else None
            cited = CITED_HASH.findall(change.text) or appended.get(change.line, [])
            occasion = _Occasion(tuple(cited), of_retro, of_issue, written)
            targets = map(self._files.tree.behind_link, change.targets if change.made else ())
            named = (self._target(document, target, occasion) for target in targets)
            found[Place(document.path, change.line)] = dict(filter(None, named))
        return found

    def _appended(
        self, changes: Sequence[Change], of_retro: frozenset[int], stages: Sequence[LoggedCommit | None]
    ) -> dict[int, list[str]]:
        """By a change's line: the commits that came after its stage, edited the retro, and are worded like it."""
        found = defaultdict(list)
        for commit in (self._log.commits[place] for place in sorted(of_retro)):
            if len(commit.files) == 1 or commit in stages:
                continue
            told = _telling_words(commit.subject)
            shared, change = max(((len(told & _telling_words(c.text)), c) for c in changes), key=lambda pair: pair[0])
            written = stages[change.stage] if change.stage < len(stages) else None
            if shared >= max(FEWEST_TOLD, TOLD_SHARE * len(told)) and written and _is_soon_after(commit, written):
                found[change.line].append(commit.sha)
        return found

    def _target(self, document: Document, target: str, occasion: _Occasion) -> tuple[str, str | None] | None:
        """Where a name fits several files, a commit decides; without one, only a whole path does."""
        bases = ("", package_folder(document.path), posixpath.dirname(document.path))
        exact = [posixpath.normpath(posixpath.join(base, target.lstrip("/"))) for base in bases]
        places = self._files.named(exact[-1] if target.startswith("../") else target)
        best = _surest(sorted(self._suspects(places, exact, occasion)))
        if best and not self._files.visibility.withholds_name(best.path):
            commit = self._log.commits[best.commit]
            return best.path, None if self._files.visibility.withholds_commit(commit) else commit.sha
        for path in exact:
            if self._files.is_present(path):
                return path, None
        return None

    def _suspects(self, places: Sequence[int], exact: Sequence[str], occasion: _Occasion) -> Iterator[_Suspect]:
        files = [self._log.files[place] for place in places]
        # Most changes are committed with their retro, which spares a look at every other commit of a busy file.
        together = [file for file in files if not occasion.of_retro.isdisjoint(file.commits)]
        for file in together or files:
            names = (file.path, *file.former_paths)
            nearness = next((n for n, path in enumerate(exact) if path in names), len(exact))
            for commit in self._candidates(file.commits, occasion):
                if rank := self._rank(commit, occasion):
                    yield _Suspect(*rank, nearness, commit, file.path)

    def _candidates(self, commits: Sequence[int], occasion: _Occasion) -> Iterable[int]:
        together = occasion.of_retro.intersection(commits)
        if together and not occasion.cited:
            return together | occasion.of_issue.intersection(commits)
        return commits

    def _rank(self, place: int, occasion: _Occasion) -> tuple[_Evidence, timedelta] | None:
        """The strength of the evidence, and then the distance in time; the least is the best."""
        commit, written = self._log.commits[place], occasion.written
        if commit.sha.startswith(occasion.cited):
            return _Evidence.CITED, timedelta()
        if written is None or place in self._sweeps:
            return None
        distance = abs(datetime.fromisoformat(commit.at) - datetime.fromisoformat(written.at))
        if place in occasion.of_retro and commit.at >= written.at:
            evidence, reach = _Evidence.WITH_RETRO, WITH_RETRO
        elif place in occasion.of_issue or place in occasion.of_retro:
            evidence, reach = _Evidence.WITH_ISSUE, WITH_ISSUE
        else:
            evidence, reach = _Evidence.ONLY_TIME, ALONE
        return (evidence, distance) if distance <= reach else None


def _telling_words(text: str) -> set[str]:
    return set(TELLING_WORD.findall(text.lower()))


def _is_soon_after(commit: LoggedCommit, written: LoggedCommit) -> bool:
    return timedelta() < datetime.fromisoformat(commit.at) - datetime.fromisoformat(written.at) <= WITH_RETRO


def _surest(ranked: Sequence[_Suspect]) -> _Suspect | None:
    """Nearness in time alone is evidence only when no other commit is near."""
    if not ranked or (ranked[0].evidence is _Evidence.ONLY_TIME and len(ranked) > 1):
        return None
    return ranked[0]


def with_commits(document: Document, changed: ChangedFiles) -> Document:
    """The document with `Change.commit` filled in: the commit of the first of its files that has one."""

    def settled(change: Change) -> Change:
        sha = next(filter(None, changed.get(Place(document.path, change.line), {}).values()), None)
        return replace(change, commit=sha) if sha else change

    return replace(document, changes=tuple(map(settled, document.changes))) if document.changes else document
