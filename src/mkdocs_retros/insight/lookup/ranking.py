"""The retros that bear on a subject, the most first, and what to quote from each."""

import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.lookup.quotes import Quotable, lessons_of
from mkdocs_retros.insight.lookup.subjects import Subject
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Friction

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
