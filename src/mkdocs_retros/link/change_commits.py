"""The commit that made each change that a retro reports."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from mkdocs_retros.collect.git_log import LoggedCommit
from mkdocs_retros.link.issues import package_folder
from mkdocs_retros.link.times import BULK_RETROS, Clock
from mkdocs_retros.link.touched import Files
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Change, Place

# "9cea769", as in "(commit 9cea769)"
SHORT_HASH = re.compile(r"\b[0-9a-f]{7,40}\b")
# How far from the commit of its stage a change may be: in the retro's own commits, in its issue's, or in any.
WITH_RETRO, WITH_ISSUE, ALONE = timedelta(days=14), timedelta(days=2), timedelta(minutes=30)

# By the place of a change: for today's path of each file that it names, the hash of the commit, or None.
ChangedFiles = Mapping[Place, Mapping[str, str | None]]


@dataclass(frozen=True)
class _Occasion:
    """When a change was written down. Commits are known by their places in the log."""

    cited: tuple[str, ...]
    of_retro: frozenset[int]
    of_issue: frozenset[int]
    written: LoggedCommit | None  # the commit that added its stage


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
        found = {}
        for change in document.changes:
            written = stages[change.stage] if change.stage < len(stages) else None
            occasion = _Occasion(tuple(SHORT_HASH.findall(change.text)), of_retro, of_issue, written)
            targets = map(self._files.behind_link, change.targets if change.made else ())
            named = (self._target(document, target, occasion) for target in targets)
            found[Place(document.path, change.line)] = dict(filter(None, named))
        return found

    def _target(self, document: Document, target: str, occasion: _Occasion) -> tuple[str, str | None] | None:
        """Where a name fits several files, a commit decides; without one, only a whole path does."""
        bases = ("", package_folder(document.path), posixpath.dirname(document.path))
        exact = [posixpath.normpath(posixpath.join(base, target.lstrip("/"))) for base in bases]
        places = self._files.named(exact[2] if target.startswith("../") else target)
        ranked = []
        # Most changes are committed with their retro, which spares a look at every other commit of a busy file.
        together = [place for place in places if not occasion.of_retro.isdisjoint(self._log.files[place].commits)]
        for place in together or places:
            file = self._log.files[place]
            nearness = min((n for n, path in enumerate(exact) if path in (file.path, *file.former_paths)), default=3)
            ranks = ((self._rank(commit, occasion), commit) for commit in self._candidates(file.commits, occasion))
            ranked += [(rank, nearness, commit, file.path) for rank, commit in ranks if rank]
        if ranked and self._is_sure(ranked := sorted(ranked)):
            commit, path = self._log.commits[ranked[0][2]], ranked[0][3]
            if self._files.is_shown(path):
                return path, commit.sha if self._files.may_show(commit) else None
        present = next((path for path in exact if self._files.is_present(path)), None)
        return (present, None) if present else None

    def _candidates(self, commits: Sequence[int], occasion: _Occasion) -> Iterable[int]:
        together = occasion.of_retro.intersection(commits)
        if together and not occasion.cited:
            return together | occasion.of_issue.intersection(commits)
        return commits

    def _rank(self, place: int, occasion: _Occasion) -> tuple[int, timedelta] | None:
        """The strength of the evidence, and then the distance in time; the least is the best."""
        commit, written = self._log.commits[place], occasion.written
        if commit.sha.startswith(occasion.cited):
            return 0, timedelta()
        if written is None or place in self._sweeps:
            return None
        distance = abs(datetime.fromisoformat(commit.at) - datetime.fromisoformat(written.at))
        if place in occasion.of_retro and commit.at >= written.at:
            return (1, distance) if distance <= WITH_RETRO else None
        if place in occasion.of_issue or place in occasion.of_retro:
            return (2, distance) if distance <= WITH_ISSUE else None
        return (3, distance) if distance <= ALONE else None

    @staticmethod
    def _is_sure(ranked: Sequence[tuple[tuple[int, timedelta], int, int, str]]) -> bool:
        """Nearness in time alone is evidence only when no other commit is near."""
        return ranked[0][0][0] < 3 or len(ranked) == 1


def with_commits(document: Document, changed: ChangedFiles) -> Document:
    """The document with `Change.commit` filled in: the commit of the first of its files that has one."""

    def settled(change: Change) -> Change:
        sha = next(filter(None, changed.get(Place(document.path, change.line), {}).values()), None)
        return replace(change, commit=sha) if sha else change

    return replace(document, changes=tuple(map(settled, document.changes))) if document.changes else document
