"""When each stage happened, as far as that can be known.

A time with seconds was read from a clock, and a whole minute is mostly a guess. So the first is kept, and the second
gives way to the commit that added the stage, when that commit is near and speaks for that stage alone.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from mkdocs_retros.collect.history import Commit, FileHistory, heading_key
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Stage

NEAR = timedelta(hours=48)
# A commit that brings this many at once is an import, and says nothing of when they were written.
BULK_RETROS, BULK_DOCUMENTS = 5, 10


def with_times(documents: Sequence[Document], history: Mapping[str, FileHistory]) -> list[Document]:
    known = [(document, history[document.path]) for document in documents if document.path in history]
    added = Counter(file.added for _, file in known)
    touched = Counter(
        commit
        for document, file in known
        if document.kind == "retro"
        for commit in {file.added, *_commits(document, file)}
    )
    useless = {commit for commit, count in added.items() if commit.boundary or count >= BULK_DOCUMENTS}
    useless |= {commit for commit, count in touched.items() if commit and count >= BULK_RETROS}
    return [_timed(document, history.get(document.path), useless) for document in documents]


def _commits(document: Document, file: FileHistory | None) -> list[Commit | None]:
    """The commit that added each stage; None for one that is not committed yet."""
    if file is None:
        return [None] * len(document.stages)
    keys = {stage.heading: heading_key(stage.heading) for stage in document.stages}
    waiting = {key: iter(file.headings.get(key, ())) for key in keys.values()}
    return [next(waiting[keys[stage.heading]], None) if stage.heading else file.added for stage in document.stages]


def _timed(document: Document, file: FileHistory | None, useless: set[Commit]) -> Document:
    commits = [None if commit in useless else commit for commit in _commits(document, file)]
    shared = Counter(commits)
    stages = tuple(
        _stage(stage, commit, shared[commit] == 1) for stage, commit in zip(document.stages, commits, strict=True)
    )
    if document.date and not (document.serial and any(stage.stated_at for stage in stages)):
        return replace(document, stages=stages) if stages else document
    dated = [stage for stage in stages if stage.stated_at] or [stage for stage in stages if stage.at]
    if latest := max(dated, key=lambda stage: stage.at or "", default=None):
        return replace(document, stages=stages, date=(latest.at or "")[:10], date_source=latest.at_source)
    if file and file.added not in useless:
        return replace(document, stages=stages, date=file.added.at[:10], date_source="git")
    return replace(document, stages=stages)


def _stage(stage: Stage, commit: Commit | None, alone: bool) -> Stage:
    """`alone` is false after a squash: one commit for several stages says only that all were written by then."""
    stated = stage.stated_at
    if stated is None:
        return (
            replace(stage, at=commit.at, at_source="git", precision="exact" if alone else "approximate")
            if commit
            else stage
        )
    if "T" not in stated:
        return replace(stage, at=stated, at_source="stated", precision="day")
    if not stated.endswith(":00Z"):
        return replace(stage, at=stated, at_source="stated", precision="exact")
    if commit and alone and abs(datetime.fromisoformat(commit.at) - datetime.fromisoformat(stated)) <= NEAR:
        return replace(stage, at=commit.at, at_source="git", precision="exact")
    return replace(stage, at=stated, at_source="stated", precision="approximate")
