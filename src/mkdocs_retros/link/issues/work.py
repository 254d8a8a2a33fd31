"""What git and the changelogs add: each issue's commits and release, and each change's commit."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from mkdocs_retros.collect.git.log import LoggedCommit
from mkdocs_retros.link.issues.commits import CommitFinder
from mkdocs_retros.link.issues.grouping import package_folder
from mkdocs_retros.link.issues.releases import ReleaseFinder
from mkdocs_retros.link.issues.times import BULK_RETROS, Clock
from mkdocs_retros.link.repository import Files, TouchedFile
from mkdocs_retros.model.dataclass_tools import replace
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Change, Place
from mkdocs_retros.model.issue import CommitBasis, Issue, Release
from mkdocs_retros.parse.changelog import Changelog
from mkdocs_retros.settings import NOT_WORD
from mkdocs_retros.text.mentions import HASH

# How far from the commit of its stage a change may be: in the retro's own commits, or in its issue's.
WITH_RETRO, WITH_ISSUE = timedelta(days=14), timedelta(days=2)
# A commit that edits a retro later made the change that has this many of its subject's words, and this share of them.
FEWEST_TOLD, TOLD_SHARE = 3, 0.4

# By the place of a change: for today's path of each file that it names, the hash of the commit, or None.
ChangedFiles = Mapping[Place, Mapping[str, str | None]]
# By a commit's place in the log: how weak the evidence for it is, and its distance in time. The least is the best.
Ranks = dict[int, tuple[int, timedelta]]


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
            cited = HASH.findall(change.text) or appended.get(change.line, [])
            likely = self._likely(cited, written, of_retro, of_issue)
            targets = map(self._files.tree.behind_link, change.targets if change.made else ())
            named = (self._target(document, target, likely) for target in targets)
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
            told = {word for word in NOT_WORD.split(commit.subject.lower().split(": ", 1)[-1]) if len(word) > 3}
            counted = ((len(told.intersection(NOT_WORD.split(one.text.lower()))), one) for one in changes)
            shared, change = max(counted, key=lambda pair: pair[0])
            written = stages[change.stage] if change.stage < len(stages) else None
            is_soon_after = written and timedelta() < _time_between(written, commit) <= WITH_RETRO
            if is_soon_after and shared >= max(FEWEST_TOLD, TOLD_SHARE * len(told)):
                found[change.line].append(commit.sha)
        return found

    def _likely(
        self, cited: list[str], written: LoggedCommit | None, of_retro: frozenset[int], of_issue: frozenset[int]
    ) -> Ranks:
        """First a commit that the change cites, then the retro's own, then its issue's; of those, the nearest."""
        ranks = {}
        for place in (of_retro | of_issue) - self._sweeps:
            if written and abs(after := _time_between(written, self._log.commits[place])) <= WITH_RETRO:
                if place in of_retro and after >= timedelta():
                    ranks[place] = (1, after)
                elif abs(after) <= WITH_ISSUE:
                    ranks[place] = (2, abs(after))
        return ranks | {commit.place: (0, timedelta()) for commit in map(self._files.cited, cited) if commit}

    def _target(self, document: Document, target: str, likely: Ranks) -> tuple[str, str | None] | None:
        """Where a name fits several files, a commit decides; without one, only a whole path does."""
        bases = ("", package_folder(document.path), posixpath.dirname(document.path))
        exact = [posixpath.normpath(posixpath.join(base, target.lstrip("/"))) for base in bases]
        candidates = []
        for place in self._files.named(exact[-1] if target.startswith("../") else target):
            file = self._log.files[place]
            nearness = next((n for n, path in enumerate(exact) if path in (file.path, *file.former_paths)), len(exact))
            candidates += [(likely[commit], nearness, commit, file.path) for commit in likely.keys() & file.commits]
        if candidates:
            *_, place, path = min(candidates)
            commit, visibility = self._log.commits[place], self._files.visibility
            if not visibility.withholds_name(path):
                return path, None if visibility.withholds_commit(commit) else commit.sha
        return next(((path, None) for path in exact if self._files.is_present(path)), None)


def _time_between(first: LoggedCommit, second: LoggedCommit) -> timedelta:
    return datetime.fromisoformat(second.at) - datetime.fromisoformat(first.at)


@dataclass(frozen=True)
class Work:
    """The evidence of what was done. Issues are known by their keys."""

    files: Files
    clock: Clock
    commits: Mapping[str, Mapping[LoggedCommit, CommitBasis]]  # oldest first
    releases: Mapping[str, Release]
    changed: ChangedFiles

    def files_of(self, key: str) -> list[TouchedFile]:
        """The files that an issue's commits touched, under today's names, the most often touched first."""
        return self.files.touched_by(self.commits.get(key, ()))

    def issues_touching(self, name: str) -> dict[str, int]:
        """How many commits of each issue touched a file that has or had this path, or one that ends with it."""
        log = self.files.history.log
        places = {place for place in self.files.named(name) if self.files.is_shown(log.files[place].path)}
        counts = {key: sum(not places.isdisjoint(c.files) for c in commits) for key, commits in self.commits.items()}
        return {key: count for key, count in counts.items() if count}

    def fill(self, issue: Issue) -> Issue:
        """The issue with its commits and its release."""
        commits = tuple(self.files.commit(*found) for found in self.commits.get(issue.key, {}).items())
        release = self.releases.get(issue.key)
        return replace(issue, commits=commits, release=release.version if release else None)


def find_work(
    documents: Mapping[str, Document],
    issues: Sequence[Issue],
    reused: float,
    files: Files,
    clock: Clock,
    changelogs: Mapping[str, Changelog],
) -> Work:
    """Without history there are still the changelogs, and the files that changes name."""
    commits = CommitFinder(files, clock, documents, issues, reused).by_issue()
    finder = ReleaseFinder(files, clock, documents, reused, changelogs)
    releases = {issue.key: found for issue in issues if (found := finder.release(issue, [*commits.get(issue.key, ())]))}
    of_issues: dict[str, list[int]] = {path: [] for path, document in documents.items() if document.changes}
    for issue in issues:
        for path in of_issues.keys() & issue.documents:
            of_issues[path] += (commit.place for commit in commits.get(issue.key, ()))
    changes = ChangeFinder(files, clock, documents.values())
    by_retro = (changes.changed_files(documents[path], frozenset(places)) for path, places in of_issues.items())
    return Work(files, clock, commits, releases, {place: paths for some in by_retro for place, paths in some.items()})
