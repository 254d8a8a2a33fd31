"""A roadmap's steps, and the comments under it."""

from dataclasses import dataclass
from typing import Literal

from mkdocs_retros.model.entries import Passage, Statement

Status = Literal["done", "in-progress", "open", "dropped"]


@dataclass(frozen=True, kw_only=True)
class Update(Statement):
    """A comment under a tracking issue."""

    author: str | None = None
    date: str | None = None


@dataclass(frozen=True)
class Task:
    """A checkbox or a marked bullet inside a step."""

    line: int
    title: str
    status: Status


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
    status_source: Literal["mark", "update", "section", "retro", "tracker"] | None = None
    held: Literal["blocked", "deferred"] | None = None
    abandoned: bool = False  # says "reverted" or "not planned", so a retro does not make it done
    backlog: bool = False  # stands under "Backlog", "Later" or the like
    tasks: tuple[Task, ...] = ()
    fields: tuple[Passage, ...] = ()
    anchor: str = ""

    @property
    def tasks_left(self) -> int:
        """How many of its tasks are neither done nor dropped."""
        return sum(task.status in ("open", "in-progress") for task in self.tasks)
