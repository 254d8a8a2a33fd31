"""The release that had an issue's work: from a changelog, or else a tag, or else as its retro states."""

import posixpath
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from mkdocs_retros.collect.git.log import PROSE_ENDINGS, LoggedCommit
from mkdocs_retros.link.issues.grouping import package_folder, retros_of
from mkdocs_retros.link.issues.times import Clock, is_near
from mkdocs_retros.link.issues.trackers import has_plain_number
from mkdocs_retros.link.repository import Files
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Place
from mkdocs_retros.model.issue import Issue, Release
from mkdocs_retros.parse.changelog import SHORT_HASH, Changelog, ChangelogEntry
from mkdocs_retros.text.mentions import issue_numbers
from mkdocs_retros.text.sentences import sentences
from mkdocs_retros.text.vocabulary import any_of, has

# "v1.4.0", and with the package that it is of: "shop-v1.4.0", "@acme/shop@1.4.0", "libs/shop/v1.4.0"
VERSION_TAG = re.compile(
    r"(?:(?P<family>.{1,100}?)[-@/_])?[vV]?\d{1,4}(?:\.\d{1,6}){1,3}(?:[-+.]?[A-Za-z][\w.+-]{0,40})?"
)
# "released it as 2.7.0", "Shipped in shop-v1.4.0", "releasing @acme/shop v1.4.0-rc.1"
STATED = re.compile(
    rf"(?i)\b(?:{any_of('releasing', 'verbs')}) (?:(?:{any_of('releasing', 'links')}) ){{0,4}}"
    r"(?:[\w@/-]{1,80}?[ @-])?v?(?P<version>\d{1,4}\.\d{1,6}\.\d{1,6}(?:-[a-z]\w*(?:\.\d+)?)?)\b(?! ?(?:→|->))"
)
# the "docs(retro): " and " (#12)" around what a changelog repeats of a subject
SUBJECT_FRAME = re.compile(r"^\w{1,20}(?:\([^()]{0,60}\))?!?: | \(#[^()]{0,60}\)$")
NOT_YET = "~"  # sorts after every time

Commits = Sequence[LoggedCommit]
Changelogs = Mapping[str, Changelog]  # by path


class ReleaseFinder:
    """Looks in the changelog and the tags of an issue's own package, and in those of the whole repository."""

    def __init__(
        self, files: Files, clock: Clock, documents: Mapping[str, Document], reused: float, changelogs: Changelogs
    ) -> None:
        self._files, self._history, self._log, self._clock = files, files.history, files.history.log, clock
        self._changelogs, self._documents, self._reused = changelogs, documents, reused
        self._homes = {path: _home_of(path) for path in changelogs}

    def release(self, issue: Issue, commits: Commits) -> Release | None:
        """`commits` are the issue's, oldest first."""
        if issue.state == "not-planned" or not (issue.documents or issue.state == "closed"):
            return None  # what names it is not its work, or not all of it
        retros = retros_of(issue, self._documents)
        work = self._work(issue, self._before_review(retros, commits))
        return self._in_changelogs(issue, commits, work) or self._in_tags(issue, work) or _stated(retros)

    def _before_review(self, retros: Sequence[Document], commits: Commits) -> Commits:
        """The commits of the work that a retro looks back on, without later afterthoughts."""
        stages = (pair for retro in retros for pair in zip(retro.stages, self._clock.stages(retro), strict=True))
        end = max((commit.at if commit else NOT_YET for stage, commit in stages if stage.reviewed), default=NOT_YET)
        return [commit for commit in commits if commit.at <= end]

    def _work(self, issue: Issue, commits: Commits) -> Commits:
        """A release that holds only an issue's plan or retro, or its mission's folder, does not have its work yet."""
        missions = (self._documents[path].mission for path in issue.documents)
        folders = tuple({f"{mission.folder}/" for mission in missions if mission})
        paths = {commit: [path for path in self._paths(commit) if not path.startswith(folders)] for commit in commits}
        code = [commit for commit in commits if not all(path.lower().endswith(PROSE_ENDINGS) for path in paths[commit])]
        return code or [c for c in commits if paths[c] and self._documents.keys().isdisjoint(paths[c])]

    def _paths(self, *commits: LoggedCommit) -> list[str]:
        return [self._log.files[file].path for commit in commits for file in commit.files]

    def _in_changelogs(self, issue: Issue, commits: Commits, work: Commits) -> Release | None:
        """The nearest changelog above the issue's documents that has it, or else the earliest of the others."""
        above = [path for path, home in self._homes.items() if any(d.startswith(home) for d in issue.documents)]
        for path in sorted(above, key=lambda path: (-len(self._homes[path]), path)):
            if release := self._in_changelog(path, issue, commits, work):
                return release
        if not has_plain_number(issue, self._reused):
            return None
        touched = "\n" + "\n".join(self._paths(*work))
        others = (
            self._in_changelog(path, issue, commits, work)
            for path, changelog in self._changelogs.items()
            if path not in above and (issue.number in changelog.by_issue or f"\n{self._homes[path]}" in touched)
        )
        return min(filter(None, others), key=lambda release: (release.at or NOT_YET, release.place), default=None)

    def _in_changelog(self, path: str, issue: Issue, commits: Commits, work: Commits) -> Release | None:
        """The commits between two edits of a changelog are a batch, which goes out in one version."""
        changelog, edits = self._changelogs[path], self._edits(path)
        at_home = (commit for commit in work if any(n.startswith(self._homes[path]) for n in self._paths(commit)))
        batch = next((bisect(edits, commit.place) for commit in at_home), 0)  # 0 is before the changelog began
        listed = (changelog.by_hash.get(commit.sha[:SHORT_HASH]) for commit in work)
        own = min(filter(None, listed), default=None)
        if not own and (naming := self._naming(path, issue, commits)):
            # A version that lists only such as the plan's commit does not have the work.
            apart = [commit for commit in commits if not batch or bisect(edits, commit.place) != batch]
            subjects = _subjects(apart) - _subjects(work)
            of_work = (e for e in naming if not any(text in e.text.replace("`", "") for text in subjects))
            own = min(of_work, default=None)
        # A changelog may leave out a refactoring, and list others of its batch.
        if not (first := own or self._entry_of_batch.get((path, batch))):
            return None
        version, day = changelog.versions[first.version]
        cuts = (self._log.commits[place].at for place in edits[batch:] if work and place > work[0].place)
        cut_at = next((at for at in cuts if day is None or is_near(at, day)), None)
        place = Place(path, first.number)
        return Release(version=version, basis="changelog" if own else "batch", at=day, place=place, cut_at=cut_at)

    def _edits(self, changelog: str) -> list[int]:
        file = self._history.file(changelog)
        return file.commits if file else []

    @cached_property
    def _entry_of_batch(self) -> dict[tuple[str, int], ChangelogEntry]:
        """By changelog and batch: an entry for one of its commits, if all that are listed are in one version."""
        versions: defaultdict[tuple[str, int], dict[int, ChangelogEntry]] = defaultdict(dict)
        for path, changelog in self._changelogs.items():
            edits = self._edits(path)
            for sha, entry in changelog.by_hash.items():
                if (commit := self._files.cited(sha)) and 0 < (batch := bisect(edits, commit.place)) < len(edits):
                    versions[path, batch][entry.version] = entry
        return {key: min(entries.values()) for key, entries in versions.items() if len(entries) == 1}

    def _naming(self, path: str, issue: Issue, commits: Commits) -> list[ChangelogEntry]:
        """A number that was used twice counts only in its package's own changelog, and not before its time."""
        changelog = self._changelogs[path]
        entries = changelog.by_issue.get(issue.number or "", [])
        if has_plain_number(issue, self._reused):
            return entries
        begun = min(commits[0].day, commits[0].at[:10]) if commits else ""
        return [e for e in entries if self._homes[path] and (changelog.versions[e.version][1] or NOT_YET) >= begun]

    def _in_tags(self, issue: Issue, work: Commits) -> Release | None:
        """Where the log has a gap, earlier work and earlier tags may lie in it."""
        if not work or self._history.gap or not self._first_tags:
            return None
        # An issue's tags are those of the package where its documents lie, or else where its work does.
        names = [posixpath.basename(package_folder(path).rstrip("/")) for path in issue.documents]
        names += [name for path in self._paths(*work) for name in path.split("/")[:3]]
        usual = next(iter(self._first_tags)) if len(self._first_tags) == 1 and not issue.package else ""
        family = next((name for name in names if name and name in self._first_tags), usual)
        first_tags = self._first_tags.get(family, {})
        if tagged := [first_tags[commit.place] for commit in work if commit.place in first_tags]:
            commit, name = min(tagged)
            return Release(version=name, basis="tag", at=commit.at, cut_at=commit.at)
        return None

    @cached_property
    def _first_tags(self) -> dict[str, dict[int, tuple[LoggedCommit, str]]]:
        """By package, where "" is the whole repository: for each commit, the first version tag that has it."""
        tags = [(commit, name) for name, sha in self._history.tags.items() if (commit := self._files.cited(sha))]
        families: dict[str, dict[int, tuple[LoggedCommit, str]]] = {}
        # Of two tags on one commit, "v1.4.0" says more than "v1.4" and than "v1.4.0-rc.1".
        for tag in sorted(tags, key=lambda tag: (tag[0].place, sum(map(str.isalpha, tag[1])), -len(tag[1]), tag[1])):
            if version := VERSION_TAG.fullmatch(tag[1]):
                first, pending = families.setdefault(posixpath.basename(version["family"] or ""), {}), [tag[0].place]
                while pending:
                    if (place := pending.pop()) not in first:
                        first[place] = tag
                        pending += self._log.commits[place].parents
        return families


def _subjects(commits: Commits) -> set[str]:
    """As a changelog repeats them. One word alone could stand in any entry."""
    return {text for commit in commits if " " in (text := SUBJECT_FRAME.sub("", commit.subject).replace("`", ""))}


def _stated(retros: Sequence[Document]) -> Release | None:
    """The last summary to say so, unless what leads up to it is a denial, a plan or another issue."""
    for retro in reversed(retros):
        for stage in reversed(retro.stages):
            for found in filter(None, map(STATED.search, sentences(stage.summary.text if stage.summary else ""))):
                before = found.string[: found.start()]
                if not has(before, "releasing", "doubts") and set(issue_numbers(before)) <= set(retro.issues):
                    return Release(version=found["version"], basis="retro", place=Place(retro.path, stage.line))
    return None


def _home_of(changelog: str) -> str:
    """The folder that a changelog speaks for, with its closing slash."""
    folder = posixpath.dirname(changelog)
    if posixpath.basename(folder).lower() in ("docs", "doc"):
        folder = posixpath.dirname(folder)
    return f"{folder}/" if folder else ""
