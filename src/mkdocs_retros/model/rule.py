"""The rules of instruction files, and what each change added to them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mkdocs_retros.model.entries import Place
from mkdocs_retros.model.issue import Commit


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A bullet or a sentence, with the sentences that explain it, as it stands today."""

    path: str
    line: int
    text: str
    section: str  # the heading above it
    added: Commit | None = None  # the commit that first had it, in this file or another
    source: Place | None = None  # the change that added it
    amendments: tuple[Place, ...] = ()  # the later changes that reworded it


@dataclass(frozen=True, kw_only=True)
class Addition:
    """The prose that a change's commit added to instruction files."""

    lines: tuple[tuple[str, bool], ...]  # each with whether it still stands

    @property
    def in_force(self) -> bool:
        """Whether any of it still stands, wherever it has moved."""
        return any(stands for _, stands in self.lines)


@dataclass(frozen=True)
class Rulebook:
    """Every rule, by file and line, and the additions by the place of their change."""

    rules: tuple[Rule, ...] = ()
    additions: Mapping[Place, Addition] = field(default_factory=dict)
