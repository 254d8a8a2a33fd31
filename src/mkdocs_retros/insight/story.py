"""The order of an issue's story: its plans, its stages, and the commits, marks and release between them."""

import heapq
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.link.issues.times import is_before, is_near, is_newest_first
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.issue import Commit, Issue, Release

END_OF_DAY = "T23:59:59Z"
END_OF_TIME = "9999"


@dataclass(frozen=True)
class Chapter:
    """A plan, or one stage of a retro."""

    document: Document
    stage: int | None
    position: str | None  # the time by which other things are placed around it


@dataclass(frozen=True)
class Landmark:
    """A moment that the tracker or a mission's `meta.json` states."""

    name: str
    at: str
    source: str


Commits = tuple[Commit, ...]
TimedPart = Commit | Landmark | Release
StoryPart = Chapter | Commits | Landmark | Release


def story_of(linked: LinkedCorpus, issue: Issue) -> list[StoryPart]:
    """Plans before stages, each file's stages in its author's order, and all else by time."""
    documents = [linked.documents[path] for path in issue.documents]
    stages = _interleaved([_stages(linked, retro) for retro in documents if retro.kind == "retro"])
    first = next((stage.position for stage in stages if stage.position), END_OF_TIME)
    plans = [_plan(linked, document, first) for document in documents if document.kind != "retro"]
    beginnings, endings = _marks(issue, documents)
    release = linked.work.releases.get(issue.key)
    timed: list[TimedPart] = [*issue.commits, *endings, *([release] if release else [])]
    chapters = [*plans, *stages]
    # A mark that says when it all began stays first, unless the work is surely older.
    late = [mark for mark in beginnings if _is_late(mark, chapters, issue.commits)]
    parts = _woven(chapters, sorted([*late, *timed], key=_position))
    return [*(mark for mark in beginnings if mark not in late), *_with_commits_grouped(parts)]


def _stages(linked: LinkedCorpus, retro: Document) -> list[Chapter]:
    """A stage with no exact time is placed by its own commit, which is on the same clock as the other commits."""
    commits = linked.work.clock.stages(retro)
    shared = Counter(commits)
    chapters = []
    for index, (stage, commit) in enumerate(zip(retro.stages, commits, strict=True)):
        position = stage.at
        is_telling = shared[commit] == 1 and stage.precision != "exact"
        if commit and is_telling and (position is None or is_near(commit.at, position)):
            position = commit.at
        chapters.append(Chapter(retro, index, position))
    if is_newest_first(stage.at for stage in retro.stages):
        chapters.reverse()
    # A retro ends the work of its day.
    if chapters and (last := chapters[-1].position or retro.date) and "T" not in last:
        chapters[-1] = Chapter(retro, chapters[-1].stage, last + END_OF_DAY)
    return chapters


def _interleaved(retros: Sequence[Sequence[Chapter]]) -> list[Chapter]:
    """By the times that are shown. A stage with none, or with one out of turn, stays behind the stage before it."""

    def timed(chapters: Sequence[Chapter]) -> Iterator[tuple[str, Chapter]]:
        times = [_shown_time(chapter) for chapter in chapters]
        start = next(filter(None, times), END_OF_TIME)
        return zip(accumulate((time or start for time in times), max), chapters, strict=True)

    return [chapter for _, chapter in heapq.merge(*map(timed, retros), key=lambda pair: pair[0])]


def _shown_time(chapter: Chapter) -> str | None:
    at = chapter.document.stages[chapter.stage or 0].at
    return at if at and "T" in at else chapter.position or at


def _plan(linked: LinkedCorpus, document: Document, first_stage: str) -> Chapter:
    added = linked.work.clock.added(document)
    position = document.date
    if added and position and is_near(added.at, position):
        position = added.at
    return Chapter(document, None, position if position and position <= first_stage else None)


def _marks(issue: Issue, documents: Sequence[Document]) -> tuple[list[Landmark], list[Landmark]]:
    """Those that begin the story, and those that end it."""
    closed = "Closed as not planned" if issue.state == "not-planned" else "Closed"
    beginnings = [("Opened", issue.opened_at, "the tracker")]
    endings = [(closed, issue.closed_at, "the tracker")]
    if mission := next((document.mission for document in documents if document.mission), None):
        beginnings.append(("Mission created", mission.created_at, "meta.json"))
        endings.append(("Mission accepted", mission.accepted_at, "meta.json"))
    return _stated(beginnings), _stated(endings)


def _stated(marks: Sequence[tuple[str, str | None, str]]) -> list[Landmark]:
    return sorted((Landmark(name, at, source) for name, at, source in marks if at), key=lambda mark: mark.at)


def _is_late(mark: Landmark, chapters: Sequence[Chapter], commits: Commits) -> bool:
    times = [*(chapter.position for chapter in chapters), *(commit.at for commit in commits[:1])]
    return any(is_before(time, mark.at) for time in times if time)


def _position(part: TimedPart) -> tuple[str, bool]:
    """A release follows the commit that it was cut at."""
    if not isinstance(part, Release):
        return _by_day_end(part.at), False
    return _by_day_end(part.cut_at or part.at or END_OF_TIME), True


def _by_day_end(time: str) -> str:
    return time if "T" in time else time + END_OF_DAY


def _woven(chapters: Sequence[Chapter], timed: Sequence[TimedPart]) -> Iterator[Chapter | TimedPart]:
    """A stage tells of the commits up to its own; a plan comes before its own."""
    waiting = deque(timed)
    for chapter in chapters:
        while waiting and chapter.position and _comes_first(waiting[0], chapter.position, chapter):
            yield waiting.popleft()
        yield chapter
    yield from waiting


def _comes_first(part: TimedPart, position: str, chapter: Chapter) -> bool:
    time = _position(part)[0]
    return is_before(time, position) or (time == position and chapter.stage is not None and isinstance(part, Commit))


def _with_commits_grouped(parts: Iterator[Chapter | TimedPart]) -> Iterator[StoryPart]:
    for _, run in groupby(parts, key=lambda part: isinstance(part, Commit)):
        together = list(run)
        if commits := tuple(part for part in together if isinstance(part, Commit)):
            yield commits
        yield from (part for part in together if not isinstance(part, Commit))
