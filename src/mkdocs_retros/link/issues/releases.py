"""The release that first had an issue's work, from a changelog or else a tag."""

import posixpath
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import cached_property

from mkdocs_retros.collect.git.history import History
from mkdocs_retros.collect.git.log import PROSE_ENDINGS
from mkdocs_retros.link.issues.grouping import package_folder, retros_of
from mkdocs_retros.link.issues.times import Clock
from mkdocs_retros.link.issues.trackers import has_plain_number
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Place
from mkdocs_retros.model.issue import Issue, Release
from mkdocs_retros.parse.changelog import SHORT_HASH, Changelog, ChangelogEntry

# "v1.4.0", and with the package that it is of: "shop-v1.4.0", "@acme/shop@1.4.0", "libs/shop/v1.4.0"
VERSION_TAG = re.compile(
    r"(?:(?P<family>.{1,100}?)[-@/_])?[vV]?\d{1,4}(?:\.\d{1,6}){1,3}(?:[-+.]?[A-Za-z][\w.+-]{0,40})?"
)
# "docs(retro): notes for #12", where a squashed "Retry the sync (#12)" has both the work and its retro
ABOUT_RETRO = re.compile(r"(?i)\bretro(?:s|spectives?)?\b")
# the "docs(retro): " and " (#12)" around what a changelog repeats of a subject
SUBJECT_FRAME = re.compile(r"^\w{1,20}(?:\([^()]{0,60}\))?!?: | \(#[^()]{0,60}\)$")

NOT_YET = "~"  # sorts after every time


class ReleaseFinder:
    """Looks in the changelog and the tags of an issue's own package, and in those of the whole repository."""

    def __init__(
        self,
        changelogs: Mapping[str, Changelog],
        history: History,
        documents: Mapping[str, Document],
        clock: Clock,
        reused: float,
    ) -> None:
        self._changelogs, self._history, self._documents, self._reused = changelogs, history, documents, reused
        self._log, self._clock = history.log, clock
        self._homes = {path: _home_of(path) for path in changelogs}
        self._first_tags: dict[str, dict[int, tuple[str, int]]] = {}

    def release(self, issue: Issue, commits: Sequence[int]) -> Release | None:
        """`commits` are the issue's, by their places in the log."""
        if issue.state == "not-planned" or not (issue.documents or issue.state == "closed"):
            return None  # what names it is not its work, or not all of it
        work = self._work(issue, self._before_review(issue, commits))
        return self._in_changelogs(issue, commits, work) or self._in_tags(issue, work)

    def _before_review(self, issue: Issue, commits: Sequence[int]) -> list[int]:
        """The commits of the work that a retro looks back on, without the retro's own and later afterthoughts."""
        retros = retros_of(issue, self._documents)
        end = max(self._review_times(retros), default=NOT_YET)
        files = {self._history.place_of(retro.path) for retro in retros}
        kept = []
        for place in commits:
            commit = self._log.commits[place]
            writes_the_retro = not files.isdisjoint(commit.files) and ABOUT_RETRO.search(commit.subject)
            if commit.at <= end and not writes_the_retro:
                kept.append(place)
        return kept

    def _review_times(self, retros: Sequence[Document]) -> Iterator[str]:
        for retro in retros:
            for stage, commit in zip(retro.stages, self._clock.stages(retro), strict=True):
                if stage.reviewed:
                    yield commit.at if commit else NOT_YET

    def _work(self, issue: Issue, commits: Sequence[int]) -> list[int]:
        """A release that holds only an issue's plan or retro, or its mission's folder, does not have its work yet."""
        missions = (self._documents[path].mission for path in issue.documents)
        folders = tuple({f"{mission.folder}/" for mission in missions if mission})
        paths = {place: [path for path in self._paths(place) if not path.startswith(folders)] for place in commits}
        code = [place for place in commits if not all(path.lower().endswith(PROSE_ENDINGS) for path in paths[place])]
        return code or [place for place in commits if paths[place] and self._documents.keys().isdisjoint(paths[place])]

    def _paths(self, *commits: int) -> list[str]:
        return [self._log.files[file].path for commit in commits for file in self._log.commits[commit].files]

    def _in_changelogs(self, issue: Issue, commits: Sequence[int], work: Sequence[int]) -> Release | None:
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

    def _in_changelog(self, path: str, issue: Issue, commits: Sequence[int], work: Sequence[int]) -> Release | None:
        changelog = self._changelogs[path]
        hashes = {place: self._log.commits[place].sha[:SHORT_HASH] for place in commits}
        listed = {place: changelog.by_hash[sha] for place, sha in hashes.items() if sha in changelog.by_hash}
        lines = [line for place, line in listed.items() if place in work]
        lines += self._naming(path, issue, commits, work)
        first = min(lines + self._around_work(path, listed, commits, work), default=None)
        if first is None:
            return None
        version, day = changelog.versions[first.version]
        return Release(version=version, at=day, place=Place(path, first.number), cut_at=self._cut_at(path, day, work))

    def _cut_at(self, path: str, day: str | None, work: Sequence[int]) -> str | None:
        """The time of the changelog's first commit after the work, unless that is before the version's date."""
        file = self._history.file(path)
        if not (file and work):
            return None
        following = bisect(file.commits, work[0])
        at = self._log.commits[file.commits[following]].at if following < len(file.commits) else None
        return at if at and (day is None or (day >= _day_before(at) and at >= _day_before(day))) else None

    def _naming(self, path: str, issue: Issue, commits: Sequence[int], work: Sequence[int]) -> list[ChangelogEntry]:
        """The entries with the issue's number, but for those that repeat the subject of a plan's or retro's commit."""
        lines = self._with_number(path, issue, commits)
        if not lines:
            return []
        subjects = {place: SUBJECT_FRAME.sub("", self._log.commits[place].subject) for place in commits}
        paperwork = set(subjects.values()) - {subjects[place] for place in work}
        return [line for line in lines if not any(_repeats(line, subject) for subject in paperwork)]

    def _with_number(self, path: str, issue: Issue, commits: Sequence[int]) -> list[ChangelogEntry]:
        """A number that was used twice counts only in its package's own changelog, and not before its time."""
        changelog = self._changelogs[path]
        lines = changelog.by_issue.get(issue.number or "", [])
        if not lines or has_plain_number(issue, self._reused):
            return lines
        if not self._homes[path]:
            return []
        begun = _day_before(self._log.commits[commits[0]].at) if commits else ""
        return [line for line in lines if (changelog.versions[line.version][1] or NOT_YET) >= begun]

    def _around_work(
        self, path: str, listed: Mapping[int, ChangelogEntry], commits: Sequence[int], work: Sequence[int]
    ) -> list[ChangelogEntry]:
        """A changelog may leave out a refactoring and list its plan. That counts if no release can lie between them."""
        file = self._history.file(path)
        if not (listed and file):
            return []
        if work:
            return [
                line for place, line in listed.items() if bisect(file.commits, place) == bisect(file.commits, work[0])
            ]
        first, last = listed.get(commits[0]), listed.get(commits[-1])
        return [first] if first and last and len(commits) > 1 and first.version == last.version else []

    def _in_tags(self, issue: Issue, work: Sequence[int]) -> Release | None:
        """Where the log has a gap, earlier work and earlier tags may lie in it."""
        if not work or self._history.gap or not self._families:
            return None
        first_tags = self._first_tags_of(self._family_of(issue, work))
        tagged = [first_tags[place] for place in work if place in first_tags]
        if not tagged:
            return None
        name, place = min(tagged, key=lambda tag: tag[1])
        return Release(version=name, at=self._log.commits[place].at, cut_at=self._log.commits[place].at)

    def _family_of(self, issue: Issue, work: Sequence[int]) -> str:
        """The package whose tags are the issue's: where its documents lie, or else where its work does."""
        names = [posixpath.basename(package_folder(path).rstrip("/")) for path in issue.documents]
        for path in self._paths(*work):
            names += path.split("/")[:3]
        for name in filter(None, names):
            if name in self._families:
                return name
        if len(self._families) == 1 and not issue.package:
            return next(iter(self._families))
        return ""

    @cached_property
    def _families(self) -> dict[str, list[tuple[int, str]]]:
        """The version tags on this history with their commits, by their package; "" is the whole repository."""
        if not self._history.tags:
            return {}
        places = {commit.sha: place for place, commit in enumerate(self._log.commits)}
        families = defaultdict(list)
        for name, sha in self._history.tags.items():
            if (version := VERSION_TAG.fullmatch(name)) and sha in places:
                families[posixpath.basename(version["family"] or "")].append((places[sha], name))
        return dict(families)

    def _first_tags_of(self, family: str) -> dict[int, tuple[str, int]]:
        """For each commit, the first tag of a family that has it, and that tag's commit."""
        if family not in self._first_tags:
            first: dict[int, tuple[str, int]] = {}
            # Of two tags on one commit, "v1.4.0" says more than "v1.4" and than "v1.4.0-rc.1".
            for tagged, name in sorted(self._families.get(family, ()), key=_tag_order):
                pending = [tagged]
                while pending:
                    if (place := pending.pop()) not in first:
                        first[place] = name, tagged
                        pending += self._log.commits[place].parents
            self._first_tags[family] = first
        return self._first_tags[family]


def _tag_order(tag: tuple[int, str]) -> tuple[int, int, int, str]:
    place, name = tag
    return place, sum(map(str.isalpha, name)), -len(name), name


def _repeats(line: ChangelogEntry, subject: str) -> bool:
    return " " in subject and subject.replace("`", "") in line.text.replace("`", "")


def _day_before(time: str) -> str:
    return (date.fromisoformat(time[:10]) - timedelta(days=1)).isoformat()


def _home_of(changelog: str) -> str:
    """The folder that a changelog speaks for, with its closing slash."""
    folder = posixpath.dirname(changelog)
    if posixpath.basename(folder).lower() in ("docs", "doc"):
        folder = posixpath.dirname(folder)
    return f"{folder}/" if folder else ""
