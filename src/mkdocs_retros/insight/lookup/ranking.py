"""The retros that bear on a subject, the most first, and what to quote from each."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.lookup.subjects import Subject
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
# Languages without spaces, and logs, are measured by their characters.
CHARACTERS_IN_A_WORD = 12
# Only the likeliest retros are read lesson by lesson.
MOST_READ = 40
# The newest retro counts this much more than the oldest, and an item of a theme this much more than one alone.
RECENCY, RECURRENCE = 0.05, 1.15
# In a retro that is about the subject, what hurt bears on it even where it does not say the word.
UNSAID_FIT = 0.3
NEARLY_AS_FITTING = 0.6
# How much of a retro's rank comes from the best thing that it has to say.
LESSON_SHARE = 0.6
# A retro gains this much of the score of each of the first few that name its issue, as they build on it.
CITED_SHARE, MOST_CITING = 0.15, 5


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


@dataclass(frozen=True)
class Match:
    """A lesson, and how well it answers."""

    lesson: Quotable
    fit: float  # 0 when it does not name the subject
    score: float


@dataclass(frozen=True)
class Hit:
    """A retro, and its lessons from the best down."""

    retro: Document
    score: float
    matches: tuple[Match, ...]

    @property
    def fit(self) -> float:
        """That of its best fitting lesson."""
        return max(match.fit for match in self.matches)


def ranked(analysis: Analysis, subject: Subject, scores: Mapping[str, float]) -> list[Hit]:
    """The best of the retros in `scores`, preferring the costly, the recurring and the recent."""
    scores = _with_citations(analysis, scores)
    reviews = analysis.ledger.all_reviews
    age = {review.document.path: place / len(reviews) for place, review in enumerate(reviews) if review.date}
    likeliest = sorted(scores, key=lambda path: (-scores[path], -age.get(path, 0), path))[:MOST_READ]
    hits = []
    for path in likeliest:
        retro, share = analysis.linked.documents[path], scores[path] / scores[likeliest[0]]
        matches = sorted(_matches(analysis, subject, retro, share), key=lambda match: -match.score)
        if matches:
            says = 1 - LESSON_SHARE + LESSON_SHARE * matches[0].score
            hits.append(Hit(retro, share * says * (1 + RECENCY * age.get(path, 0)), _to_quote(subject, retro, matches)))
    return sorted(hits, key=lambda hit: -hit.score)


def _to_quote(subject: Subject, retro: Document, matches: list[Match]) -> tuple[Match, ...]:
    """A retro that is about the subject is quoted at its best. Any other is quoted where it speaks of the subject."""
    matches = [match for match in matches if not _says_nothing(match, retro)] or matches
    if _is_about(subject, retro):
        return tuple(matches)
    fitting = max(match.fit for match in matches)
    return tuple(sorted(matches, key=lambda match: match.fit < NEARLY_AS_FITTING * fitting))


def _is_about(subject: Subject, retro: Document) -> bool:
    """Its title has much of the question, or the most telling word of it."""
    title = f"{retro.title} {retro.issue_title or ''}"
    fit = subject.fit(title, retro)
    return fit >= UNSAID_FIT or (fit > 0 and subject.may_be_in(title.lower()))


def _says_nothing(match: Match, retro: Document) -> bool:
    """As its title or its file's name, which are printed anyway, or a heading on something else."""
    lesson = match.lesson
    if lesson.kind == "heading":
        return lesson.text == retro.title or not match.fit
    return lesson.entry is None and lesson.text.startswith((retro.path, posixpath.basename(retro.path)))


def _with_citations(analysis: Analysis, scores: Mapping[str, float]) -> dict[str, float]:
    linked = analysis.linked
    raised = dict(scores)
    for path in sorted(scores, key=lambda path: (-scores[path], path))[:MOST_CITING]:
        keys = {target.value for target in linked.targets[path].values() if target.kind == "issue"}
        for other in {other for key in keys for other in linked.issues[key].documents} - {path}:
            if other in scores:
                raised[other] += CITED_SHARE * scores[path]
    return raised


def _matches(analysis: Analysis, subject: Subject, retro: Document, share: float) -> Iterator[Match]:
    for lesson in lessons_of(retro):
        fit = subject.fit(lesson.searched, retro)
        bearing, worth = fit, lesson.worth
        if isinstance(lesson.entry, Friction):
            bearing = max(fit, UNSAID_FIT * share)
            if analysis.themes.of_item.get(analysis.record(lesson.entry)):
                worth *= RECURRENCE
        elif lesson.kind in ("summary", "heading"):
            bearing = max(fit, UNSAID_FIT * share / 4)
        if bearing:
            yield Match(lesson, fit, bearing * worth)
