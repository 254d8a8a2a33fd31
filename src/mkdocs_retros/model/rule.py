"""Instruction files, their rules, and what each commit and each change did to them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from mkdocs_retros.model.entries import Place
from mkdocs_retros.model.issue import Commit


class ProseLine(NamedTuple):
    """A line of an instruction file, without its markup."""

    number: int
    text: str
    headings: tuple[str, ...]  # above it, the nearest last
    opens: bool  # a paragraph, a bullet or a row
    in_bullet: bool


@dataclass(frozen=True)
class Edit:
    """One commit's change to an instruction file's prose. A line that only moved within the file is not in it."""

    commit: Commit
    added: tuple[str, ...]
    removed: tuple[str, ...]
    words: int  # in the file afterwards


@dataclass(frozen=True, kw_only=True)
class InstructionFile:
    """`AGENTS.md`, or another file that tells an agent how to work."""

    path: str
    lines: tuple[ProseLine, ...]  # as it stands today, masked; none once it is deleted
    words: int  # all of them, since an agent reads the code and the comments too
    edits: tuple[Edit, ...] = ()  # oldest first, through renames
    complete: bool = False  # the edits go back to the file's first version


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A bullet or a sentence, with the sentences that explain it, as it stands today."""

    path: str
    line: int
    text: str
    headings: tuple[str, ...]
    added: Commit | None = None  # the commit that first had it, in this file or another
    source: Place | None = None  # the change that added it
    amendments: tuple[Place, ...] = ()  # the later changes that reworded it


@dataclass(frozen=True, kw_only=True)
class Addition:
    """The prose that a change's commit added to instruction files."""

    lines: tuple[tuple[str, bool], ...]  # each with whether it still stands, if only in other words
    in_force: bool  # any of it does, wherever it has moved


@dataclass(frozen=True)
class Rulebook:
    """Every rule, by file and line, and the additions by the place of their change."""

    rules: tuple[Rule, ...] = ()
    additions: Mapping[Place, Addition] = field(default_factory=dict)
