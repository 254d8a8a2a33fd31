"""What git and the changelogs add: each issue's commits and release, and each change's commit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mkdocs_retros.collect.git.log import LoggedCommit
from mkdocs_retros.link.issues.commits import CommitFinder, Named
from mkdocs_retros.link.issues.releases import ReleaseFinder
from mkdocs_retros.link.issues.times import Clock
from mkdocs_retros.link.issues.trackers import highest_reused
from mkdocs_retros.link.repository import Files, TouchedFile
from mkdocs_retros.link.rules.changes import ChangedFiles, ChangeFinder
from mkdocs_retros.model.dataclass_tools import replace
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.issue import Issue, Release
from mkdocs_retros.parse.changelog import Changelog


@dataclass(frozen=True)
class Work:
    """The evidence of what was done. Issues are known by their keys."""

    files: Files
    clock: Clock
    commits: Mapping[str, Sequence[LoggedCommit]]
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
        commits = tuple(map(self.files.commit, self.commits.get(issue.key, ())))
        release = self.releases.get(issue.key)
        if not (commits or release):
            return issue
        return replace(issue, commits=commits, release=release.version if release else None)


def find_work(
    documents: Mapping[str, Document],
    issues: Sequence[Issue],
    files: Files,
    clock: Clock,
    named: Named,
    changelogs: Mapping[str, Changelog],
) -> Work:
    """Without history there are still the changelogs, and the files that changes name."""
    reused, log = highest_reused(issue for issue in issues if issue.documents), files.history.log
    places = CommitFinder(files, named, issues, reused).by_issue(documents)
    finder = ReleaseFinder(changelogs, files.history, documents, clock, reused)
    releases = {issue.key: finder.release(issue, places.get(issue.key, ())) for issue in issues}
    return Work(
        files=files,
        clock=clock,
        commits={key: [log.commits[place] for place in some] for key, some in places.items()},
        releases={key: release for key, release in releases.items() if release},
        changed=_changed_files(documents, issues, places, ChangeFinder(files, clock, documents.values())),
    )


def _changed_files(
    documents: Mapping[str, Document], issues: Sequence[Issue], places: Mapping[str, list[int]], finder: ChangeFinder
) -> ChangedFiles:
    of_issues: dict[str, list[int]] = {path: [] for path, document in documents.items() if document.changes}
    for issue in issues:
        for path in of_issues.keys() & issue.documents:
            of_issues[path] += places.get(issue.key, ())
    by_retro = (finder.changed_files(documents[path], frozenset(commits)) for path, commits in of_issues.items())
    return {place: files for changed in by_retro for place, files in changed.items()}
