"""Which commits are each issue's: those that name it, and those that wrote its documents and name no other."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from mkdocs_retros.collect.git.log import Log, LoggedCommit
from mkdocs_retros.link.issues.grouping import package_folder
from mkdocs_retros.link.issues.times import BULK_RETROS
from mkdocs_retros.link.issues.trackers import has_plain_number
from mkdocs_retros.link.repository import Files
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.text.mentions import named_issues

# How far from an issue's own commits another may be, when its number is not enough.
SAME_SPELL = timedelta(days=2)
# "057-retry-the-sync", "retry-the-sync-01KQ6YEG": may be a mission's folder
SLUG = re.compile(r"\w+(?:-\w+)+")

Named = Mapping[int, tuple[str, ...]]  # by a commit's place in the log: the numbers and keys that it names


def names_in(log: Log) -> Named:
    """What each commit's subject and trailers name."""
    named = (tuple(dict.fromkeys((*named_issues(commit.subject), *commit.closes))) for commit in log.commits)
    return {place: ids for place, ids in enumerate(named) if ids}


class CommitFinder:
    """Gives issues their commits, which are known by their places in the log."""

    def __init__(self, files: Files, named: Named, issues: Sequence[Issue], reused: float) -> None:
        self._files, self._log = files, files.history.log
        self._named, self._issues, self._reused = named, issues, reused
        self._by_number = defaultdict(list)
        for issue in issues:
            if issue.number:
                self._by_number[issue.number].append(issue)
        self._homes = {issue.key: tuple({package_folder(path) for path in issue.documents} - {""}) for issue in issues}
        self._every_home = tuple({home for homes in self._homes.values() for home in homes})
        self._writing: dict[str, set[int]] = {}

    def by_issue(self, documents: Mapping[str, Document]) -> dict[str, list[int]]:
        """Each issue's commits, oldest first."""
        self._writing = self._writing_commits(documents)
        found = defaultdict(set, {key: set(places) for key, places in self._writing.items()})
        for place, ids in self._named.items():
            for issue in filter(None, (self._meant(place, id) for id in ids if id in self._by_number)):
                found[issue.key].add(place)
        for key, place in self._naming_missions(documents):
            found[key].add(place)
        commits = self._log.commits
        shown = {
            place
            for place in set().union(*found.values())
            if not self._files.visibility.withholds_commit(commits[place])
        }
        return {key: sorted(places & shown, key=lambda p: (commits[p].at, p)) for key, places in found.items()}

    def _writing_commits(self, documents: Mapping[str, Document]) -> dict[str, set[int]]:
        """Those on an issue's retro or plan, unless they name only others or are on many issues' files at once."""
        owners = defaultdict(list)
        for issue in self._issues:
            files = (self._files.history.file(path) for path in issue.documents if documents[path].kind != "roadmap")
            for place in {place for file in files if file for place in file.commits}:
                owners[place].append(issue)
        writing = defaultdict(set)
        for place, issues in owners.items():
            named = [id for id in self._named.get(place, ()) if id.isdecimal() or id in self._by_number]
            for issue in issues:
                if issue.number in named or self._is_only_about(place, issue, issues, named):
                    writing[issue.key].add(place)
        return writing

    def _is_only_about(self, place: int, issue: Issue, owners: Sequence[Issue], named: Sequence[str]) -> bool:
        """A commit that merely edits an old plan, as in a rename throughout the code, is not that plan's work."""
        if len(owners) >= BULK_RETROS or any(id in self._by_number for id in named):
            return False
        files = [file for path in issue.documents if (file := self._files.history.file(path))]
        is_only_on_them = sum(place in file.commits for file in files) == len(self._log.commits[place].files)
        return is_only_on_them or any(file.added == place for file in files)

    def _meant(self, place: int, id: str) -> Issue | None:
        """Which of the issues with this number a commit names."""
        claimants = self._by_number[id]
        if writers := [issue for issue in claimants if place in self._writing.get(issue.key, ())]:
            return _only(writers)
        if len(claimants) == 1 and (not id.isdecimal() or has_plain_number(claimants[0], self._reused)):
            return claimants[0]
        return self._by_place_and_time(self._log.commits[place], claimants)

    def _by_place_and_time(self, commit: LoggedCommit, claimants: list[Issue]) -> Issue | None:
        at_home = [issue for issue in claimants if self._touches(commit, self._homes[issue.key])]
        if len(at_home) == 1 and not self._writing.get(at_home[0].key):
            return at_home[0]
        if not at_home and self._touches(commit, self._every_home):
            return None
        return _only([issue for issue in at_home or claimants if self._is_in_spell(commit, issue)])

    def _touches(self, commit: LoggedCommit, folders: tuple[str, ...]) -> bool:
        return any(self._log.files[place].path.startswith(folders) for place in commit.files)

    def _is_in_spell(self, commit: LoggedCommit, issue: Issue) -> bool:
        times = [datetime.fromisoformat(self._log.commits[place].at) for place in self._writing.get(issue.key, ())]
        at = datetime.fromisoformat(commit.at)
        return bool(times) and min(times) - at <= SAME_SPELL and at - max(times) <= SAME_SPELL

    def _naming_missions(self, documents: Mapping[str, Document]) -> Iterable[tuple[str, int]]:
        missions = ((documents[issue.documents[0]].mission, issue.key) for issue in self._issues if not issue.number)
        keys = defaultdict(list)
        for mission, key in missions:
            if mission:
                keys[posixpath.basename(mission.folder)].append(key)
        if not keys:
            return
        for place, commit in enumerate(self._log.commits):
            for slug in SLUG.findall(commit.subject):
                if len(keys.get(slug, ())) == 1:
                    yield keys[slug][0], place


def _only(issues: Sequence[Issue]) -> Issue | None:
    return issues[0] if len(issues) == 1 else None
