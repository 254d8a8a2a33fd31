"""What can be quoted from a retro, and how a long text is cut to whole sentences."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Entry, Friction
from mkdocs_retros.text.fields import leading_field
from mkdocs_retros.text.sentences import SENTENCE_BREAK

# How much a reader learns from each kind of text, beside an observation.
WORTH = {"friction": 1.6, "change": 1.1, "observations": 1.0, "lens": 0.8, "action": 0.7, "summary": 0.6, "win": 0.6}
OTHER_WORTH, HEADING_WORTH = 0.8, 0.1
# A line of an incident's timeline says when, and a field how many or who. Neither says why.
BARE_FACT_WORTH = 0.3
MOST_WORDS_IN_A_FIELD = 25
COST_WORTH = {"minor": 0.85, None: 1.0, "rework": 1.2, "shipped": 1.5}
# A paragraph that begins with the same letters as a part of an entry is that part.
OPENING = 50
MOST_WORDS = 150
GAP = "[…]"
SENTENCE_END = SENTENCE_BREAK
# Languages without spaces, and logs, are measured by their characters.
CHARACTERS_IN_A_WORD = 12


@dataclass(frozen=True, eq=False)
class Quotable:
    """An entry of a retro, or any other paragraph of it."""

    document: Document
    line: int
    kind: str  # the role of its section, or "event"
    text: str
    anchor: str
    entry: Entry | None = None

    @property
    def worth(self) -> float:
        """What hurt is worth more than what was merely noted, and more for what it cost."""
        if isinstance(self.entry, Friction):
            return WORTH["friction"] * COST_WORTH[self.entry.cost]
        if self.kind == "heading":
            return HEADING_WORTH
        if self.kind == "event" or self._is_a_field:
            return BARE_FACT_WORTH
        # Prose between the entries of a section is not one of them.
        return min(WORTH.get(self.kind, OTHER_WORTH), 1.1)

    @property
    def _is_a_field(self) -> bool:
        is_loose = self.entry is None and self.kind in ("summary", "other")
        return is_loose and bool(leading_field(self.text)) and len(self.text.split()) <= MOST_WORDS_IN_A_FIELD

    @property
    def searched(self) -> str:
        """Its text, with the labels that were taken off it."""
        if isinstance(self.entry, Friction):
            return " ".join((*self.entry.labels, self.text))
        return self.text


def lessons_of(retro: Document) -> list[Quotable]:
    """Everything that the retro says, once, in its own order."""
    entries = list(_entries(retro))
    lines = {lesson.line for lesson in entries}
    told = "\n".join(lesson.text for lesson in entries)
    events = {event.line for event in retro.incident.events} if retro.incident else set()
    rest = [
        Quotable(retro, one.line, "event" if one.line in events else one.role, one.text, one.anchor)
        for one in retro.paragraphs
        if one.line not in lines and not (len(one.text) > OPENING and one.text in told)
    ]
    return sorted([*entries, *rest], key=lambda lesson: lesson.line)


def _entries(retro: Document) -> Iterator[Quotable]:
    kinds = {"friction": retro.frictions, "change": retro.changes, "action": retro.actions}
    for kind, entries in kinds.items():
        for entry in entries:
            yield Quotable(retro, entry.line, kind, entry.text, entry.anchor, entry)


@dataclass(frozen=True)
class Quote:
    """An author's words, and where they stand."""

    text: str
    path: str
    line: int


def size(text: str) -> int:
    """In words."""
    return max(len(text.split()), len(text) // CHARACTERS_IN_A_WORD)


def within_reason(text: str, fit: Callable[[str], float]) -> str:
    """All of a text, or of a very long one its first sentence and those that `fit` best, with the gaps marked."""
    if size(text) <= MOST_WORDS:
        return text
    sentences = SENTENCE_BREAK.split(text)
    kept, room = set(), MOST_WORDS
    for place in sorted(range(len(sentences)), key=lambda place: (place > 0, -fit(sentences[place]))):
        if size(sentences[place]) <= room:
            kept.add(place)
            room -= size(sentences[place])
    if not kept:
        return " ".join(text[: MOST_WORDS * CHARACTERS_IN_A_WORD].split()[:MOST_WORDS]) + f" {GAP}"
    parts = []
    for place, sentence in enumerate(sentences):
        if place in kept:
            parts.append(sentence)
        elif place == 0 or place - 1 in kept:
            parts.append(GAP)
    return " ".join(parts)
