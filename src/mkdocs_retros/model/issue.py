"""A piece of work, and its commits."""

from dataclasses import dataclass
from typing import Literal

from mkdocs_retros.model.entries import Place

State = Literal["open", "closed", "not-planned"]
# How a commit is known to be an issue's, the surest first.
CommitBasis = Literal["named", "document", "merge", "cited", "between"]


@dataclass(frozen=True, kw_only=True)
class Commit:
    """A commit, with no author."""

    sha: str
    at: str  # in UTC
    day: str  # where its author was
    subject: str
    basis: CommitBasis | None = None  # in an issue's list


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
    state: State | None = None
    opened_at: str | None = None  # by the tracker
    closed_at: str | None = None


@dataclass(frozen=True, kw_only=True)
class TrackedIssue:
    """What the saved list of issues says of one, whether or not it has a document."""

    number: str
    title: str
    state: State
    opened_at: str | None
    closed_at: str | None
    place: Place  # the saved list


@dataclass(frozen=True, kw_only=True)
class Release:
    """The version that first had an issue's work."""

    version: str  # as written
    basis: Literal["changelog", "batch", "tag", "retro"]  # "batch": the changelog lists only commits beside its own
    at: str | None = None  # the changelog's date, or the time of the tag's commit
    place: Place | None = None  # in the changelog or the retro
    cut_at: str | None = None  # the time of the commit that may have made it, by which it takes its place in a story
