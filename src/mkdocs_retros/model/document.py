"""One file, what is wrong with it, and all the files under a root."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from mkdocs_retros.model.body import Body, Heading, Paragraph
from mkdocs_retros.model.entries import Action, Answer, Change, Friction, Lens, Passage, Stage, Win
from mkdocs_retros.model.incident import Incident
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.model.roadmap import Step, Update

Severity = Literal["error", "warning", "note"]
Kind = Literal["retro", "plan", "roadmap"]


@dataclass(frozen=True, order=True)
class Diagnostic:
    """Something wrong with a file, or doubtful in it."""

    path: str
    line: int
    severity: Severity
    code: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.severity} {self.code}: {self.message}"


@dataclass(frozen=True)
class Mission:
    """A folder of files that are one piece of work with no issue number."""

    folder: str
    name: str | None = None
    purpose: str | None = None
    created_at: str | None = None
    accepted_at: str | None = None
    number: str | None = None
    id: str | None = None


@dataclass(frozen=True)
class UnreadSection:
    """A section of a retro under a heading that is not known, which may hold entries."""

    title: str
    line: int
    opening: str
    likely: bool  # it lists something, and its place or its words are those of a retro's section


@dataclass(frozen=True, kw_only=True)
class Document:
    """One retro, plan or roadmap."""

    path: str
    kind: Kind
    title: str
    format: str = ""  # the name of the format that read it
    package: str | None = None
    issues: tuple[str, ...] = ()
    issue_title: str | None = None
    date: str | None = None
    date_source: Literal["stated", "git"] | None = None
    stages: tuple[Stage, ...] = ()
    wins: tuple[Win, ...] = ()
    frictions: tuple[Friction, ...] = ()
    changes: tuple[Change, ...] = ()
    actions: tuple[Action, ...] = ()
    lenses: tuple[Lens, ...] = ()
    answers: tuple[Answer, ...] = ()
    tracked: tuple[Answer, ...] = ()  # what a list beside it says of its own actions
    unread: tuple[UnreadSection, ...] = ()
    steps: tuple[Step, ...] = ()
    updates: tuple[Update, ...] = ()
    terms: tuple[Passage, ...] = ()  # a roadmap's acceptance checklist, constraints and non-goals
    roadmap_title: str | None = None  # when the roadmap is one section of a larger document
    uncounted: tuple[Heading, ...] = ()  # a roadmap's sections that may list work, and gave no steps
    phase: str | None = None
    outdated: str | None = None  # the word with which its front matter says so, such as "stale"
    serial: bool = False  # each stage is a retro of its own, as in a file of milestone retros
    mission: Mission | None = None
    incident: Incident | None = None
    body: Body = field(default_factory=Body)

    @cached_property
    def paragraphs(self) -> tuple[Paragraph, ...]:
        """All of a retro's text, for look-ups."""
        return self.body.paragraphs

    @property
    def issue(self) -> str | None:
        """The number or key of the first issue that this document is about."""
        return self.issues[0] if self.issues else None


@dataclass(frozen=True)
class Corpus:
    """Everything found under one root."""

    documents: tuple[Document, ...]
    issues: tuple[Issue, ...]
    diagnostics: tuple[Diagnostic, ...]
