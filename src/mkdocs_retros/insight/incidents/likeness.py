"""How alike incidents are in their words. That is a suggestion, and no evidence of one cause."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from mkdocs_retros.insight.incidents.occurrences import Occurrence
from mkdocs_retros.text.dates import MONTH_NUMBERS
from mkdocs_retros.text.index import Space, Vector, total, unit
from mkdocs_retros.text.terms import language_of, terms, words

LONGEST_TEXT = 12_000
# How much the title, the summary with the causes, and the whole text each count.
WEIGHTS = (1, 1, 2)
# "https://status.example.com/12", whose words two incidents share only because one team wrote both
URL = re.compile(r"https?://\S+")


class _TemplateBlindSpace(Space):
    """An archive shares a template, so even among a few incidents a word that all of them have says nothing."""

    def rarity(self, term: str) -> float:
        return math.log((self.size + 1) / (self.frequency.get(term) or 1))


class IncidentWords:
    """The words of each incident, weighed against those of the others."""

    def __init__(self, incidents: Sequence[Occurrence]) -> None:
        self.incidents = incidents
        self.language = language_of(one.incident.summary for one in incidents)

    @cached_property
    def vectors(self) -> list[Vector]:
        """One for each incident, of length 1."""
        each = [self._terms(one) for one in self.incidents]
        space = _TemplateBlindSpace([term for part in parts for term in part] for parts in each)
        return [unit(total(map(_scaled, map(space.vector, parts), WEIGHTS))) for parts in each]

    def _terms(self, one: Occurrence) -> list[list[str]]:
        """Without its actions: that two incidents led to the same promise must not be what makes them alike."""
        title, gist, whole = (terms(text, self.language) for text in _texts(one))
        promised = Counter(terms(_joined(action.text for action in one.actions), self.language))
        return [title, gist, whole if one.anchor else list((Counter(whole) - promised).elements())]

    def shared_words(self, members: Sequence[int], most: int) -> tuple[str, ...]:
        """The weightiest words that most of these incidents have, as one of them spells each."""
        vectors = [self.vectors[index] for index in members]
        needed = max(2, len(vectors) // 2 + 1)
        weights = {t: w for t, w in total(vectors).items() if sum(t in vector for vector in vectors) >= needed}
        texts = (text for index in members[:3] for text in _texts(self.incidents[index]))
        spelling = {word.stem: word.written for text in texts for word in words(text, self.language)}
        telling = {term for term in weights.keys() & spelling.keys() if spelling[term].lower() not in MONTH_NUMBERS}
        ranked = sorted(telling, key=lambda term: (-weights[term], term))
        return tuple(spelling[term] for term in ranked[:most])


def _scaled(vector: Vector, factor: int) -> Vector:
    return {term: weight * factor for term, weight in vector.items()}


def _texts(one: Occurrence) -> tuple[str, str, str]:
    gist = _joined([one.incident.summary, *(cause.text for cause in one.causes)])
    if one.anchor:
        return one.subject, gist, _joined([gist, *(event.text for event in one.incident.events)])
    return one.subject, gist, _joined(text for _, _, text in one.document.body.sections)


def _joined(texts: Iterable[str]) -> str:
    return URL.sub(" ", " ".join(texts)[:LONGEST_TEXT])
