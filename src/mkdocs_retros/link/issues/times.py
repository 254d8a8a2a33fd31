"""When each stage happened, as far as that can be known.

A time with seconds was read from a clock, and a whole minute is mostly a guess. So the first is kept, and the second
gives way to the commit that added the stage, when that commit is near and speaks for that stage alone. Where mixing
the two clocks would put a file's stages out of order, the file keeps its own. A day or a minute also gives way when
git shows that it cannot be true.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from itertools import pairwise
from posixpath import basename

from mkdocs_retros.collect.git.history import FileHistory, heading_key
from mkdocs_retros.collect.git.log import Log, LoggedCommit
from mkdocs_retros.diagnostics import diagnose
from mkdocs_retros.model.dataclass_tools import replace
from mkdocs_retros.model.document import Diagnostic, Document
from mkdocs_retros.model.entries import Stage
from mkdocs_retros.text.dates import find_moment

NEAR = timedelta(hours=48)
AROUND_ITS_DAY = timedelta(days=10)
# A commit that brings this many at once is an import, and says nothing of when they were written.
BULK_RETROS, BULK_DOCUMENTS = 5, 10
SLIP_OF_A_YEAR = 4  # days, give or take
DAY = len("2026-03-02")


class Clock:
    """The commit that added each document and each stage."""

    def __init__(self, documents: Sequence[Document], histories: Mapping[str, FileHistory], log: Log) -> None:
        self._first_naming = {name: commit for commit in reversed(log.commits) for name in commit.names}
        self._first_day = log.commits[0].day if log.commits else ""
        known = [document for document in documents if document.path in histories]
        self._added = {document.path: histories[document.path].added for document in known}
        self._stages = {document.path: _stage_commits(document, histories[document.path]) for document in known}
        self._histories = histories
        added = Counter(commit.sha for commit in self._added.values() if commit)
        retros = Counter(sha for document in known if document.kind == "retro" for sha in self._shas(document))
        self.imports = {sha for sha, count in added.items() if count >= BULK_DOCUMENTS}
        self.imports |= {sha for sha, count in retros.items() if count >= BULK_RETROS}

    def added(self, document: Document) -> LoggedCommit | None:
        """None when it is not committed, is older than the log, or came with an import."""
        return self._telling(self._added.get(document.path))

    def arrival(self, document: Document) -> str:
        """The time of the commit that brought it, even of an import; empty if none is known."""
        return commit.at if (commit := self._added.get(document.path)) else ""

    def stages(self, document: Document) -> list[LoggedCommit | None]:
        """The same for each of its stages."""
        return list(map(self._telling, self._stages.get(document.path, [None] * len(document.stages))))

    def contradicts(self, document: Document, stage: Stage, commit: LoggedCommit) -> bool:
        """Whether a stage of an issue states a time days after its own commit, or days before the issue's first.

        A late commit alone proves nothing, since a retro may be committed long after it was held.
        """
        stated = stage.stated_at
        if stated and self.is_misdated(document, stated, commit):
            return True
        if not (stated and stage.heading and document.issue) or is_near(stated[:DAY], commit.day):
            return False
        first = self._first_naming.get(document.issue, commit)
        is_yet_to_come = stated[:DAY] > commit.last_day and not is_near(stated[:DAY], commit.last_day)
        return is_yet_to_come or (stated < first.at < commit.at and not is_near(stated[:DAY], first.day))

    def is_misdated(self, document: Document, stated: str, commit: LoggedCommit) -> bool:
        """Whether a retro's day was yet to come when it was last changed, or is left from the file that was copied."""
        day, edited = stated[:DAY], self._histories[document.path].last_day
        is_planned = document.kind == "retro" and "" < edited < day and not is_near(day, edited)
        # Its name has the day of its commit, and its text the day in another file's name.
        is_named = not is_near(day, commit.day) and self._days_in_names.get(document.path) == commit.day
        is_copied = is_named and not document.serial and day in self._days_in_names.values()
        return is_planned or is_copied or self._has_wrong_year(stated, commit)

    def _has_wrong_year(self, stated: str, commit: LoggedCommit) -> bool:
        """Whether a day is its commit's but for the year, which is before the repository began or was yet to come."""
        if self._first_day <= stated[:DAY] <= commit.day:
            return False
        days = abs((datetime.fromisoformat(commit.day) - datetime.fromisoformat(stated[:DAY])).days)
        return any(abs(days - 365 * years) <= SLIP_OF_A_YEAR for years in (1, 2))

    def was_imported(self, document: Document) -> bool:
        """Whether it came with many others in one commit."""
        return bool(self._added.get(document.path)) and self.added(document) is None

    @cached_property
    def _days_in_names(self) -> dict[str, str | None]:
        return {path: moment.day for path in self._histories if (moment := find_moment(basename(path)))}

    def _shas(self, document: Document) -> set[str]:
        return {commit.sha for commit in (self._added[document.path], *self._stages[document.path]) if commit}

    def _telling(self, commit: LoggedCommit | None) -> LoggedCommit | None:
        return None if commit is None or commit.sha in self.imports else commit


def with_times(documents: Sequence[Document], clock: Clock) -> list[Document]:
    """Documents with a time for each stage, and a date, where either can be known."""
    return [_timed(_with_its_day_chosen(document, clock), clock) for document in documents]


def is_answered_by_git(diagnostic: Diagnostic, documents: Mapping[str, Document]) -> bool:
    """Whether it doubts a date which the file's commit has since settled."""
    document = documents.get(diagnostic.path)
    if diagnostic.code != "ambiguous-date" or not (document and document.stages):
        return False
    stage = document.stages[0]
    return stage.stated_at in stage.possible_days and all(day in diagnostic.message for day in stage.possible_days)


def _with_its_day_chosen(document: Document, clock: Clock) -> Document:
    """Of the two days that "03/04/2026" may mean, the one around which the file was committed."""
    if document.date or not document.stages or not (added := clock.added(document)):
        return document
    stage, committed = document.stages[0], datetime.fromisoformat(added.day)
    near = [day for day in stage.possible_days if abs(datetime.fromisoformat(day) - committed) <= AROUND_ITS_DAY]
    if len(near) != 1:
        return document
    stages = (replace(stage, stated_at=near[0]), *document.stages[1:])
    return replace(document, date=near[0], date_source="stated", stages=stages)


def squash_notes(documents: Iterable[Document], clock: Clock) -> list[Diagnostic]:
    """Say why git gave no time to retros that state none."""
    retros = [document for document in documents if document.kind == "retro"]
    imported = [retro.path for retro in retros if retro.date is None and clock.was_imported(retro)]
    squashed = [retro.path for retro in retros if retro.date_source == "git" and any(map(_is_squashed, retro.stages))]
    causes = (
        (imported, "has no date: it states none, and came with many others in one commit, such as an import"),
        (squashed, "has stages with no time of their own: they state none, and came in one commit, such as a squash"),
    )
    return [diagnose(paths[0], 1, "no-history", cause + _others(len(paths) - 1)) for paths, cause in causes if paths]


def _is_squashed(stage: Stage) -> bool:
    return stage.at_source == "git" and stage.precision == "approximate"


def _others(count: int) -> str:
    return f"; the same holds for {count} more" if count else ""


def is_before(first: str, second: str) -> bool:
    """Whether one time is surely earlier than another. A day is neither before nor after a time within it."""
    length = min(len(first), len(second))
    return first[:length] < second[:length]


def is_newest_first(times: Iterable[str | None]) -> bool:
    """Whether times run backwards more often than forwards."""
    known = [time for time in times if time]
    return _steps_back(known) > _steps_back(known[::-1])


def _steps_back(times: Sequence[str | None]) -> int:
    return sum(is_before(later, earlier) for earlier, later in pairwise(filter(None, times)))


def _stage_commits(document: Document, file: FileHistory) -> list[LoggedCommit | None]:
    """Stages with one heading take its commits in turn, from the oldest."""
    step = -1 if is_newest_first(stage.stated_at for stage in document.stages) else 1
    keys = {stage.heading: heading_key(stage.heading) for stage in document.stages}
    waiting = {key: iter(file.headings.get(key, ())) for key in keys.values()}
    oldest_first = document.stages[::step]
    return [next(waiting[keys[s.heading]], None) if s.heading else file.added for s in oldest_first][::step]


def _timed(document: Document, clock: Clock) -> Document:
    stages = _timed_stages(document, clock)
    added = clock.added(document)
    is_misdated = document.date and added and clock.is_misdated(document, document.date, added)
    if document.date and not (is_misdated or _goes_by_its_latest_stage(document)):
        return replace(document, stages=stages) if stages else document
    dated = [stage for stage in stages if stage.stated_at] or [stage for stage in stages if stage.at]
    if latest := max(dated, key=lambda stage: stage.at or "", default=None):
        return replace(document, stages=stages, date=latest.day, date_source=latest.at_source)
    if added:
        return replace(document, stages=stages, date=added.day, date_source="git")
    return replace(document, stages=stages)


def _goes_by_its_latest_stage(document: Document) -> bool:
    """A file of many retros does, but a postmortem keeps the day on which its first incident began."""
    if document.incident and document.incident.started_at:
        return False
    return document.serial and any(stage.stated_at for stage in document.stages)


def _timed_stages(document: Document, clock: Clock) -> tuple[Stage, ...]:
    commits = clock.stages(document)
    shared = Counter(commits)
    mixed = []
    for stage, commit in zip(document.stages, commits, strict=True):
        stated, alone = stage.stated_at, shared[commit] == 1
        if commit and (not stated or (not _is_exact(stated) and clock.contradicts(document, stage, commit))):
            # After a squash, one commit for several stages says only that all were written by then.
            mixed.append(_as_committed(stage, commit.at, commit.day, exact=alone))
        elif commit and stated and alone and _is_rounded(stated) and is_near(commit.at, stated):
            mixed.append(_as_committed(stage, commit.at, commit.at[:DAY], exact=True))  # the file counts in UTC
        else:
            mixed.append(_as_stated(stage))
    as_stated = [stage.stated_at for stage in document.stages]
    step = -1 if is_newest_first(as_stated) else 1
    if _steps_back([stage.at for stage in mixed if stage.stated_at][::step]) <= _steps_back(as_stated[::step]):
        return tuple(mixed)
    return tuple(map(_as_stated, mixed))


def _as_committed(stage: Stage, at: str, day: str, *, exact: bool) -> Stage:
    return replace(stage, at=at, day=day, at_source="git", precision="exact" if exact else "approximate")


def _as_stated(stage: Stage) -> Stage:
    if not (stated := stage.stated_at):
        return stage
    stage = replace(stage, at=stated, day=stated[:DAY], at_source="stated", precision="day")
    return replace(stage, precision="exact" if _is_exact(stated) else "approximate") if "T" in stated else stage


def _is_exact(time: str) -> bool:
    return "T" in time and not _is_rounded(time)


def _is_rounded(time: str) -> bool:
    return time.endswith(":00Z")


def is_near(first: str, second: str) -> bool:
    """Whether two times, or days, can be one occasion by two clocks."""
    return abs(datetime.fromisoformat(first.rstrip("Z")) - datetime.fromisoformat(second.rstrip("Z"))) <= NEAR
