"""A piece of work, and its commits."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Commit:
    """A commit, with no author."""

    sha: str
    at: str
    subject: str


@dataclass(frozen=True, kw_only=True)
class Issue:
    """One piece of work: a tracker's issue, or a mission with no number."""

    key: str
    number: str | None
    title: str
    documents: tuple[str, ...]
    tracker: str | None = None
    tracker_url: str | None = None
    package: str | None = None
    date: str | None = None
    commits: tuple[Commit, ...] = ()
    release: str | None = None  # the version that first had it, as written
    state: Literal["open", "closed", "not-planned"] | None = None
