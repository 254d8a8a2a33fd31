"""What git and the changelogs add: each issue's commits and release, and each change's commit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mkdocs_retros.collect.git.log import LoggedCommit
from mkdocs_retros.link.issues.commits import CommitFinder
from mkdocs_retros.link.issues.releases import ReleaseFinder
from mkdocs_retros.link.issues.times import Clock
from mkdocs_retros.link.issues.trackers import highest_reused
from mkdocs_retros.link.repository import Files, TouchedFile
from mkdocs_retros.link.rules.changes import ChangedFiles, ChangeFinder
from mkdocs_retros.model.dataclass_tools import replace
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.issue import CommitBasis, Issue, Release
from mkdocs_retros.parse.changelog import Changelog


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

    def changed_paths(self) -> set[str]:
        """Today's path of every file that a retro says it changed."""
        return {path for files in self.changed.values() for path in files}

    def fill(self, issue: Issue) -> Issue:
        """The issue with its commits and its release."""
        commits = tuple(self.files.commit(*found) for found in self.commits.get(issue.key, {}).items())
        release = self.releases.get(issue.key)
        return replace(issue, commits=commits, release=release.version if release else None)


def find_work(
    documents: Mapping[str, Document],
    issues: Sequence[Issue],
    files: Files,
    clock: Clock,
    changelogs: Mapping[str, Changelog],
) -> Work:
    """Without history there are still the changelogs, and the files that changes name."""
    reused = highest_reused(issue for issue in issues if issue.documents)
    commits = CommitFinder(files, clock, documents, issues, reused).by_issue()
    finder = ReleaseFinder(changelogs, files.history, documents, clock, reused)
    releases = {issue.key: found for issue in issues if (found := finder.release(issue, [*commits.get(issue.key, ())]))}
    of_issues: dict[str, list[int]] = {path: [] for path, document in documents.items() if document.changes}
    for issue in issues:
        for path in of_issues.keys() & issue.documents:
            of_issues[path] += (commit.place for commit in commits.get(issue.key, ()))
    changes = ChangeFinder(files, clock, documents.values())
    by_retro = (changes.changed_files(documents[path], frozenset(places)) for path, places in of_issues.items())
    return Work(files, clock, commits, releases, {place: paths for some in by_retro for place, paths in some.items()})
