"""A retro's stages, and the entries in them."""

from dataclasses import dataclass
from typing import Literal

Side = Literal["agent", "user", "team"]
Catcher = Literal["user", "reviewer", "tool", "self"]
Cost = Literal["minor", "rework", "shipped"]
Fate = Literal["done", "partly", "not-done", "dropped", "open"]
# the file itself, a later retro's review, a change that does it, its issue's final retro, the tracker, or a reader
Basis = Literal["own", "review", "change", "issue", "tracker", "reader"]


@dataclass(frozen=True, order=True)
class Place:
    """A line of a file."""

    path: str
    line: int


@dataclass(frozen=True, kw_only=True)
class Statement:
    """What one entry says, once a reader has given it a meaning."""

    line: int
    text: str
    html: str = ""
    anchor: str = ""
    stage: int = 0  # index into the document's stages
    under: str = ""  # the heading, column or label that lists it, in its author's words
    voice: str = ""  # the "Dana: " with which its text opens, where that opens points all over its file

    @property
    def said(self) -> str:
        """Its text without its voice, which is alike in unlike entries."""
        return self.text.removeprefix(self.voice)


@dataclass(frozen=True, kw_only=True)
class Win(Statement):
    """Something that went well."""


@dataclass(frozen=True, kw_only=True)
class Friction(Statement):
    """Something that hurt. `text` is the entry without its leading labels."""

    labels: tuple[str, ...] = ()
    inferred: bool = False  # the labels come from a `match` pattern, not from the author
    side: Side = "team"
    caught_by: Catcher | None = None
    impact: str | None = None
    id: str = ""  # survives a rename of the file, and edits elsewhere in it
    cost: Cost | None = None  # inferred from the author's words


@dataclass(frozen=True, kw_only=True)
class Change(Statement):
    """An entry under "Changes made"."""

    targets: tuple[str, ...] = ()
    made: bool = True  # false when the entry says that nothing was changed
    commit: str | None = None
    in_force: bool | None = None  # whether what it added is still there


@dataclass(frozen=True, kw_only=True)
class Action(Statement):
    """A follow-up."""

    title: str = ""  # its first run of text, without the lines or cells that go with it
    done: bool | None = None
    owner: str | None = None
    due: str | None = None  # a day
    issues: tuple[str, ...] = ()
    status: Fate | None = None  # by all the evidence, where `done` is only what the file itself states
    basis: Basis | None = None
    evidence: Place | None = None
    as_of: str | None = None  # the day on which that was stated
    settled_by: str | None = None  # the number of the issue, when that is the basis
    repeats: tuple[Place, ...] = ()  # where it was promised before
    id: str = ""  # as a friction item's
    commit: str | None = None  # that a reader named


@dataclass(frozen=True, kw_only=True)
class Answer(Statement):
    """What a later retro says became of an earlier action. `text` is the action as it is quoted."""

    status: Fate | None = None
    remark: str = ""  # the answer in its author's words
    owner: str | None = None
    about: str | None = None  # the path of the action's retro, where the answer names it
    place: Place | None = None  # where it stands, if not in a retro


@dataclass(frozen=True, kw_only=True)
class Lens(Statement):
    """An entry under "Diagnostic details"."""

    names: tuple[str, ...] = ()
    notable: bool = True


@dataclass(frozen=True)
class Passage:
    """A named piece of prose: a step's field, a list of constraints, a section of a stage."""

    name: str
    text: str
    html: str = ""


@dataclass(frozen=True, kw_only=True)
class Stage:
    """One stretch of work on an issue."""

    name: str
    line: int
    remark: str | None = None  # what follows the time in the heading, such as "PAUSED"
    stated_at: str | None = None
    possible_days: tuple[str, ...] = ()  # of a stated date that could be either, such as "03/04/2026"
    at: str | None = None
    day: str | None = None  # that of `at`; for a time that only git gives, where the author was
    at_source: Literal["stated", "git"] | None = None
    precision: Literal["exact", "approximate", "day"] | None = None
    summary: Passage | None = None
    observations: tuple[str, ...] = ()
    notes: tuple[Passage, ...] = ()  # sections that hold none of the known kinds of entry
    reviewed: bool = False  # has a section for wins or friction, and is not blank
    anchor: str = ""
    heading: str = ""  # the source line, by which git finds the commit; empty for an implicit stage
