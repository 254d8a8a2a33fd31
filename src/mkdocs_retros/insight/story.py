"""An issue's timeline in order: its plans, its stages, and the commits, marks and release between them."""

import heapq
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from mkdocs_retros.collect.git.log import LoggedCommit
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.link.issues.grouping import is_task_list
from mkdocs_retros.link.issues.times import is_before, is_near, is_newest_first
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.issue import Commit, Issue, Release
from mkdocs_retros.text.mentions import named_issues
from mkdocs_retros.text.sentences import sentences
from mkdocs_retros.text.vocabulary import has, opens

END_OF_DAY = "T23:59:59Z"
END_OF_TIME = "9999"


@dataclass(frozen=True)
class Chapter:
    """A plan, or one stage of a retro."""

    document: Document
    stage: int | None
    position: str | None  # the time by which other things are placed around it
    contradicted_by: LoggedCommit | None = None
    plan: Document | None = None  # that a stage of planning made, and stands for


@dataclass(frozen=True)
class Landmark:
    """A moment that the tracker or a mission's `meta.json` states."""

    name: str
    at: str
    source: str
    begins: bool


TimedPart = Commit | Landmark | Release


def story_of(linked: LinkedCorpus, issue: Issue) -> list[Chapter | TimedPart]:
    """Plans before stages, each file's stages in its author's order, and all else by time."""
    documents = [linked.documents[path] for path in issue.documents]
    retros = (_in_turn(_stages(linked, retro)) for retro in documents if retro.kind == "retro")
    stages = [chapter for _, chapter in heapq.merge(*retros, key=lambda pair: pair[0])]
    first = next((stage.position for stage in stages if stage.position), END_OF_TIME)
    plans = [document for document in documents if document.kind != "retro"]
    made = next((plan for plan in plans if plan.kind == "plan" and not is_task_list(plan)), None)
    opener = stages[0].document.stages[stages[0].stage or 0] if stages else None
    if made and opener and opener.summary and opens(opener.name, "planning"):
        stages[0] = replace(stages[0], plan=made)
        plans.remove(made)
    chapters = [*(_plan(linked, plan, first) for plan in plans), *stages]
    # A mark that says when it all began stays first, unless the work is surely older.
    times = [*filter(None, (chapter.position for chapter in chapters)), *(commit.at for commit in issue.commits[:1])]
    marks, release = sorted(_marks(issue, documents), key=_position), linked.work.releases.get(issue.key)
    opening = [mark for mark in marks if mark.begins and not any(is_before(time, mark.at) for time in times)]
    timed: list[TimedPart | None] = [*issue.commits, *(mark for mark in marks if mark not in opening), release]
    return [*opening, *_woven(chapters, sorted(filter(None, timed), key=_position))]


def _stages(linked: LinkedCorpus, retro: Document) -> list[Chapter]:
    """A stage with no exact time is placed by its own commit, which is on the same clock as the other commits."""
    commits = linked.work.clock.stages(retro)
    shared = Counter(commits)
    chapters = []
    for index, (stage, commit) in enumerate(zip(retro.stages, commits, strict=True)):
        if commit and linked.work.clock.contradicts(retro, stage, commit):
            chapters.append(Chapter(retro, index, commit.at, commit))
        elif (
            commit and shared[commit] == 1 and stage.precision != "exact" and stage.at and is_near(commit.at, stage.at)
        ):
            chapters.append(Chapter(retro, index, commit.at))
        else:
            chapters.append(Chapter(retro, index, stage.at))
    if is_newest_first(chapter.position for chapter in chapters):
        chapters.reverse()
    # A retro ends the work of its day.
    if chapters and (last := chapters[-1].position or retro.date):
        chapters[-1] = replace(chapters[-1], position=_by_day_end(last))
    return chapters


def _in_turn(chapters: Sequence[Chapter]) -> Iterator[tuple[str, Chapter]]:
    """Each with a time that never falls: a stage with none, or with one out of turn, stays behind the one before."""
    start = next((chapter.position for chapter in chapters if chapter.position), END_OF_TIME)
    return zip(accumulate((chapter.position or start for chapter in chapters), max), chapters, strict=True)


def _plan(linked: LinkedCorpus, document: Document, first_stage: str) -> Chapter:
    added, position = linked.work.clock.added(document), document.date
    if added and position and is_near(added.at, position):
        position = added.at
    return Chapter(document, None, position if position and position <= first_stage else None)


def _marks(issue: Issue, documents: Sequence[Document]) -> list[Landmark]:
    closed = "Closed as not planned" if issue.state == "not-planned" else "Closed"
    marks = [("Opened", issue.opened_at, "the tracker", True), (closed, issue.closed_at, "the tracker", False)]
    if mission := next((document.mission for document in documents if document.mission), None):
        marks.append(("Mission created", mission.created_at, "meta.json", True))
        marks.append(("Mission accepted", mission.accepted_at, "meta.json", False))
    return [Landmark(name, at, source, begins) for name, at, source, begins in marks if at]


def _position(part: TimedPart) -> tuple[str, bool]:
    """A release follows the commit that it was cut at."""
    if isinstance(part, Release):
        return _by_day_end(part.cut_at or part.at or END_OF_TIME), True
    return _by_day_end(part.at), False


def _by_day_end(time: str) -> str:
    return time if "T" in time else time + END_OF_DAY


def _woven(chapters: Sequence[Chapter], timed: Sequence[TimedPart]) -> Iterator[Chapter | TimedPart]:
    """A stage tells of the commits up to its own; a plan comes before its own."""
    waiting = deque(timed)
    for chapter in chapters:
        while waiting and chapter.position:
            time = _position(waiting[0])[0]
            is_its_own = time == chapter.position and chapter.stage is not None and isinstance(waiting[0], Commit)
            if not (is_its_own or is_before(time, chapter.position)):
                break
            yield waiting.popleft()
        yield chapter
    yield from waiting


def undoing(linked: LinkedCorpus, issue: Issue, last: Chapter) -> str | None:
    """The sentence in which the summary of an issue's last stage takes its work back.

    Much that is reverted is only a part. So the sentence must name the issue, or its last work must be a revert.
    """
    summary = None if last.stage is None else last.document.stages[last.stage].summary
    own = linked.work.files.history.place_of(last.document.path)
    work = [commit for commit in linked.work.commits.get(issue.key, ()) if own not in commit.files]
    ends_in_revert = bool(work) and has(work[-1].subject, "undoing", "commit")
    for sentence in sentences(summary.text if summary else ""):
        is_of_it = ends_in_revert or issue.number in named_issues(sentence)[:1]
        if is_of_it and (has(sentence, "undoing", "reverted") or has(sentence, "undoing", "dropped")):
            return sentence
    return None
