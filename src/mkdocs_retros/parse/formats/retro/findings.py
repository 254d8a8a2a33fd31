"""What a reader finds in a retro, a postmortem or a lesson file, and how that becomes part of the document."""

from dataclasses import dataclass, field, replace

from mkdocs_retros.model.document import Document, UnreadSection
from mkdocs_retros.model.entries import Action, Answer, Change, Friction, Lens, Stage, Win
from mkdocs_retros.parse.markdown.annotations import Annotations
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.reading import Reading


@dataclass
class Findings:
    """All that was read from one retro."""

    annotations: Annotations | None = None
    stages: list[Stage] = field(default_factory=list)
    wins: list[Win] = field(default_factory=list)
    frictions: list[Friction] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    lenses: list[Lens] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    unread: list[UnreadSection] = field(default_factory=list)
    taken_for: dict[Section, str] = field(default_factory=dict)  # in words for `retros check --explain`
    staged: bool = False
    roles: set[str] = field(default_factory=set)  # of the sections seen, with entries or without
    answered: bool = False  # some section has an entry, if only "None."

    @property
    def recognised(self) -> bool:
        """Whether anything in the file has the shape of a retro."""
        return bool(self.roles or self.frictions or self.answers or any(stage.heading for stage in self.stages))


def with_findings(reading: Reading, document: Document, found: Findings) -> Document:
    """Add these stages and entries. A file with no stage headings is one stage, at the file's date."""
    reading.annotations += filter(None, [found.annotations])
    reading.taken_for |= found.taken_for
    stages = found.stages
    if not stages[0].heading:
        held = reading.dating.held
        days = () if held else reading.dating.possible_days
        stages = [replace(stages[0], stated_at=held.value if held else None, possible_days=days)]
        document = replace(document, date=held.day, date_source="stated") if held and held.day else document
    return replace(
        document,
        stages=tuple(stages),
        wins=tuple(found.wins),
        frictions=tuple(found.frictions),
        changes=tuple(found.changes),
        actions=tuple(found.actions),
        lenses=tuple(found.lenses),
        answers=tuple(found.answers),
        unread=tuple(found.unread),
        serial=not found.staged and len(stages) > 1,
    )
