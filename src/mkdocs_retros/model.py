"""What was read: frozen dataclasses that every layer shares.

Lines are 1-based in the source file, paths are POSIX and relative to the root, and times are ISO 8601
in UTC or a bare date. Every `html` field is sanitised, with its links still to be resolved.
"""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["retro", "plan", "roadmap"]
Severity = Literal["error", "warning", "note"]
Side = Literal["agent", "user", "team"]
Catcher = Literal["user", "reviewer", "tool", "self"]
Status = Literal["done", "in-progress", "open", "dropped"]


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


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A bullet, row or sub-section that says one thing."""

    line: int
    text: str
    html: str = ""
    anchor: str = ""
    stage: int = 0  # index into the document's stages


@dataclass(frozen=True, kw_only=True)
class Win(Entry):
    """Something that went well."""


@dataclass(frozen=True, kw_only=True)
class Friction(Entry):
    """Something that hurt. `text` is the entry without its leading labels."""

    labels: tuple[str, ...] = ()
    inferred: bool = False  # the labels come from a `match` pattern, not from the author
    side: Side = "team"
    caught_by: Catcher | None = None
    impact: str | None = None


@dataclass(frozen=True, kw_only=True)
class Change(Entry):
    """An entry under "Changes made"."""

    targets: tuple[str, ...] = ()
    made: bool = True  # false when the entry says that nothing was changed


@dataclass(frozen=True, kw_only=True)
class Action(Entry):
    """A follow-up."""

    done: bool | None = None
    owner: str | None = None
    issues: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Lens(Entry):
    """An entry under "Diagnostic details"."""

    names: tuple[str, ...] = ()
    notable: bool = True


@dataclass(frozen=True, kw_only=True)
class Update(Entry):
    """A comment under a tracking issue."""

    author: str | None = None
    date: str | None = None


@dataclass(frozen=True)
class Passage:
    """A named piece of prose: a step's field, a list of constraints, a section of a stage."""

    name: str
    text: str
    html: str = ""


@dataclass(frozen=True, kw_only=True)
class Stage:
    """One sitting of work on an issue."""

    name: str
    line: int
    remark: str | None = None  # what follows the time in the heading, such as "PAUSED"
    stated_at: str | None = None
    at: str | None = None
    at_source: Literal["stated", "git"] | None = None
    precision: Literal["exact", "approximate", "day"] | None = None
    summary: Passage | None = None
    observations: tuple[str, ...] = ()
    notes: tuple[Passage, ...] = ()  # sections that hold none of the known kinds of entry
    reviewed: bool = False  # has a section for wins or friction, and is not blank
    anchor: str = ""
    heading: str = ""  # the source line, by which git finds the commit; empty for an implicit stage


@dataclass(frozen=True, kw_only=True)
class Step:
    """One step of a roadmap or plan."""

    id: str
    line: int
    title: str
    name: str = ""  # the id as its author says it: "Step 4", "PR 2", "IC-05"
    group: str = ""
    issues: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()
    better_after: tuple[str, ...] = ()  # dotted arrows in the diagram: an order that does not block
    status: Status | None = None
    status_source: Literal["mark", "update", "section", "retro"] | None = None
    abandoned: bool = False  # says "reverted" or "not planned", so a retro does not make it done
    fields: tuple[Passage, ...] = ()
    anchor: str = ""


@dataclass(frozen=True)
class Reference:
    """A mention of something outside the text. `key` is how `html` fields name it."""

    kind: Literal["issue", "key", "link", "code", "image"]
    target: str
    line: int

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.target}"


@dataclass(frozen=True)
class Heading:
    level: int
    text: str
    anchor: str


@dataclass(frozen=True)
class Body:
    """A whole document, rendered."""

    html: str = ""
    title_anchor: str = ""
    headings: tuple[Heading, ...] = ()
    anchors: frozenset[str] = frozenset()
    references: tuple[Reference, ...] = ()
    issue_urls: tuple[tuple[str, str], ...] = ()  # the file's own `[#N]: url` definitions
    sections: tuple[tuple[str, str, str], ...] = ()  # anchor, title and plain text, for search
    opening: Passage | None = None


@dataclass(frozen=True)
class Mission:
    """A folder of files that are one piece of work with no issue number."""

    folder: str
    name: str | None = None
    purpose: str | None = None
    created_at: str | None = None
    accepted_at: str | None = None


@dataclass(frozen=True, kw_only=True)
class Document:
    """One retro, plan or roadmap."""

    path: str
    kind: Kind
    title: str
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
    steps: tuple[Step, ...] = ()
    updates: tuple[Update, ...] = ()
    terms: tuple[Passage, ...] = ()  # a roadmap's acceptance checklist, constraints and non-goals
    roadmap_title: str | None = None  # when the roadmap is one section of a larger document
    phase: str | None = None
    serial: bool = False  # each stage is a retro of its own, as in a file of milestone retros
    mission: Mission | None = None
    body: Body = Body()

    @property
    def issue(self) -> str | None:
        """The number or key of the first issue that this document is about."""
        return self.issues[0] if self.issues else None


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


@dataclass(frozen=True)
class Corpus:
    """Everything found under one root."""

    documents: tuple[Document, ...]
    issues: tuple[Issue, ...]
    diagnostics: tuple[Diagnostic, ...]
