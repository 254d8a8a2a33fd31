"""Which commits are each issue's, and how each is known to be."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from urllib.parse import urlsplit

from mkdocs_retros.collect.git.log import ISSUE, LoggedCommit
from mkdocs_retros.link.issues.grouping import grouped, package_folder
from mkdocs_retros.link.issues.times import BULK_RETROS, Clock, is_near
from mkdocs_retros.link.issues.trackers import has_plain_number
from mkdocs_retros.link.repository import Files
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.issue import CommitBasis, Issue

# "057-retry-the-sync", "retry-the-sync-01KQ6YEG": may be a mission's folder
SLUG = re.compile(r"\w+(?:-\w+)+")
# "chore(main): release 1.4.0", "chore(release): publish", "Bump version to 1.4.0", "v1.4.0"
RELEASING = re.compile(r"(?i)\w+\(release\)|(?:chore(?:\(.*?\))?: )?(?:release\b|bump (?:the )?version|v?\d+\.\d)")

Claim = tuple[str, LoggedCommit]  # an issue's key, and a commit


class CommitFinder:
    """Gives issues their commits, by the surest evidence first."""

    def __init__(
        self, files: Files, clock: Clock, documents: Mapping[str, Document], issues: Sequence[Issue], reused: float
    ) -> None:
        self._files, self._log, self._clock = files, files.history.log, clock
        self._documents, self._issues, self._reused = documents, issues, reused
        # by "12", "PAY-12", "acme/shop#12" or a mission's folder
        self._by_name = grouped((name, issue) for issue in issues for name in self._names_of(issue))
        self._projects = {issue.number.partition("-")[0] for issue in issues if issue.number}
        self._has_missions = not all(issue.number for issue in issues)
        self._homes = {issue.key: tuple({package_folder(path) for path in issue.documents} - {""}) for issue in issues}
        self._every_home = tuple({home for homes in self._homes.values() for home in homes})
        self._found: defaultdict[str, dict[int, CommitBasis]] = defaultdict(dict)
        self._writing: defaultdict[str, list[LoggedCommit]] = defaultdict(list)

    def by_issue(self) -> dict[str, dict[LoggedCommit, CommitBasis]]:
        """Each issue's commits, oldest first."""
        for key, commit in self._on_documents():
            self._writing[key].append(commit)
        naming = (commit for commit in self._log.commits if commit.names or self._has_missions)
        self._add("named", [(issue.key, commit) for commit in naming for issue in self._meant(commit)])
        self._add("document", [(key, commit) for key, some in self._writing.items() for commit in some])
        self._add_unclaimed("merge", self._merged())
        self._add_unclaimed("cited", self._cited())
        self._add_unclaimed("between", self._between_stages())
        is_withheld = self._files.visibility.withholds_commit
        return {
            key: {commit: found[commit.place] for commit in self._oldest_first(key) if not is_withheld(commit)}
            for key, found in self._found.items()
        }

    def _add(self, basis: CommitBasis, claims: Sequence[Claim]) -> None:
        for key, commit in claims:
            self._found[key].setdefault(commit.place, basis)

    def _add_unclaimed(self, basis: CommitBasis, claims: Iterator[Claim]) -> None:
        """Lesser evidence counts only for a commit that names no issue, is no other's yet, and cuts no release."""
        taken = {place for found in self._found.values() for place in found}
        free = [(key, commit) for key, commit in claims if commit.place not in taken and not self._names_in(commit)]
        self._add(basis, [(key, commit) for key, commit in free if not RELEASING.match(commit.subject)])

    def _oldest_first(self, key: str) -> list[LoggedCommit]:
        commits = (self._log.commits[place] for place in self._found.get(key, ()))
        return sorted(commits, key=lambda commit: (commit.at, commit.place))

    def _names_of(self, issue: Issue) -> set[str]:
        if not issue.number:
            mission = self._documents[issue.documents[0]].mission
            return {posixpath.basename(mission.folder)} if mission else set()
        own = () if issue.tracker else self._files.history.addresses
        projects = [urlsplit(address).path.strip("/") for address in own]
        if tracked := ISSUE.fullmatch(issue.tracker_url or ""):
            projects.append(tracked["project"])
        return {issue.number, *(f"{project.lower()}#{issue.number}" for project in projects if project)}

    def _names_in(self, commit: LoggedCommit) -> list[str]:
        """Without what only looks like a key, such as "UTF-8"."""
        names = [n for n in commit.names if n.isdecimal() or "#" in n or n.partition("-")[0] in self._projects]
        if self._has_missions:
            names += (slug for slug in SLUG.findall(commit.subject) if slug in self._by_name)
        return names

    def _on_documents(self) -> Iterator[Claim]:
        """Those that write an issue's retro or plan. A move, or an edit in a sweep of the code, is not its work."""
        touched: defaultdict[int, defaultdict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
        for issue in self._issues:
            for path in issue.documents:
                if self._documents[path].kind != "roadmap" and (file := self._files.history.file(path)):
                    for place in file.commits:
                        if place == file.added or (place > (file.added or -1) and place not in file.renamed_in):
                            touched[place][issue.key].append(place == file.added)
        for place, by_issue in touched.items():
            commit = self._log.commits[place]
            named = {issue.key for name in self._names_in(commit) for issue in self._by_name.get(name, ())}
            for key, added in by_issue.items():
                is_own = len(by_issue) < BULK_RETROS and (any(added) or len(added) == len(commit.files))
                if key in named or (is_own and not named):
                    yield key, commit

    def _meant(self, commit: LoggedCommit) -> Iterator[Issue]:
        """The issues that a commit names. Where several have one number, its files and its time must leave only one."""
        for name in self._names_in(commit):
            claimants = self._by_name.get(name, [])
            is_reused = claimants and name.isdecimal() and not has_plain_number(claimants[0], self._reused)
            if is_reused or len(claimants) > 1:
                writers = [issue for issue in claimants if commit in self._writing[issue.key]]
                claimants = writers or self._by_place_and_time(commit, claimants)
            if len(claimants) == 1:
                yield claimants[0]

    def _by_place_and_time(self, commit: LoggedCommit, claimants: list[Issue]) -> list[Issue]:
        at_home = [issue for issue in claimants if self._touches(commit, self._homes[issue.key])]
        if len(at_home) == 1 and not self._writing[at_home[0].key]:
            return at_home
        if not at_home and self._touches(commit, self._every_home):
            return []
        return [issue for issue in at_home or claimants if _is_around(commit, self._writing[issue.key])]

    def _touches(self, commit: LoggedCommit, folders: tuple[str, ...]) -> bool:
        return any(self._log.files[place].path.startswith(folders) for place in commit.files)

    def _merged(self) -> Iterator[Claim]:
        """The branch of each merge that closes one issue. The log has a branch just before its merge."""
        seen = set()  # so that a branch within a branch keeps its own issue
        for merge in (commit for commit in self._log.commits if len(commit.parents) > 1 and commit.names):
            closed = [*self._meant(merge)] if len(self._names_in(merge)) == 1 else []
            pending = [*merge.parents[1:]]
            while pending:
                if (place := pending.pop()) > merge.parents[0] and place not in seen:
                    seen.add(place)
                    pending += self._log.commits[place].parents
                    yield from ((issue.key, self._log.commits[place]) for issue in closed)

    def _cited(self) -> Iterator[Claim]:
        """A retro also cites causes and precedents, so only its authors' commits of its own time and package count."""
        citing: defaultdict[LoggedCommit, list[Issue]] = defaultdict(list)
        for issue in self._issues:
            hashes = {sha for path in issue.documents for sha in self._documents[path].body.hashes}
            own = self._oldest_first(issue.key) if hashes else []
            for commit in filter(None, map(self._files.cited, hashes)):
                if all(commit.author != each.author for each in own):
                    continue
                # Where the retro's commit is all that there is, the work came before it.
                has_begun = own[0].at <= commit.at or (len(own) == 1 and is_near(commit.at, own[0].at))
                is_elsewhere = not self._is_at_home(commit, issue) and self._touches(commit, self._every_home)
                if has_begun and commit.at <= own[-1].at and not is_elsewhere:
                    citing[commit].append(issue)
        for commit, issues in citing.items():
            if len({issue.documents for issue in issues}) == 1:
                yield from ((issue.key, commit) for issue in issues)

    def _between_stages(self) -> Iterator[Claim]:
        """What the author of two stages committed between them, while no other issue in its package was under way."""
        under_way = defaultdict(list)
        for issue in self._issues:
            for first, last in pairwise(self._stage_commits(issue)):
                between = self._log.commits[first.place + 1 : last.place] if is_near(first.at, last.at) else []
                for commit in between:
                    if commit.place not in self._found[issue.key] and self._is_at_home(commit, issue):
                        under_way[commit].append((issue.key, first, last))
        for commit, spans in under_way.items():
            _, first, last = spans[0]
            is_alone = all(span[1:] == (first, last) for span in spans)  # or they share a retro
            if is_alone and first.at <= commit.at <= last.at and commit.author in (first.author, last.author):
                yield from ((key, commit) for key, _, _ in spans)

    def _is_at_home(self, commit: LoggedCommit, issue: Issue) -> bool:
        return not self._homes[issue.key] or self._touches(commit, self._homes[issue.key])

    def _stage_commits(self, issue: Issue) -> list[LoggedCommit]:
        """Those that added its plan and each of its stages, in the order of the log."""
        documents = [self._documents[path] for path in issue.documents if self._documents[path].kind != "roadmap"]
        commits = (commit for d in documents for commit in (self._clock.added(d), *self._clock.stages(d)))
        return sorted(set(filter(None, commits)))


def _is_around(commit: LoggedCommit, others: Sequence[LoggedCommit]) -> bool:
    times = [other.at for other in others]
    return bool(times) and is_near(commit.at, min(max(commit.at, min(times)), max(times)))
