"""Instruction files, and what each commit did to them."""

from dataclasses import dataclass

from mkdocs_retros.model.issue import Commit


@dataclass(frozen=True, kw_only=True)
class Edit:
    """One commit's change to an instruction file's prose. A line that only moved within the file is not in it."""

    commit: Commit  # with an empty subject if it is also on a withheld page
    added: tuple[tuple[int, str], ...]  # each line with its number in that version; none is blank
    removed: tuple[tuple[int, str], ...]  # each line with its number in the version before
    words: int  # of prose in the file afterwards


@dataclass(frozen=True, kw_only=True)
class InstructionFile:
    """`AGENTS.md`, or another prose file that retros change."""

    path: str
    text: str | None  # as it stands today, masked, with front matter and fenced code made blank; None once deleted
    edits: tuple[Edit, ...] = ()  # oldest first, through renames
    complete: bool = False  # the edits go back to the file's first version
