"""Terms as TF-IDF vectors, so that the likeness of two texts is the dot product of theirs."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping

Vector = dict[str, float]

# Among a handful of texts, a word in three of them would look common. So rarity is judged as if there were more.
UNSEEN_TEXTS = 50


class Space:
    """The weight of each term among a set of texts, each given as its terms."""

    def __init__(self, texts: Iterable[Iterable[str]]) -> None:
        self.size = 0
        self.frequency: Counter[str] = Counter()
        for terms in texts:
            self.size += 1
            self.frequency.update(set(terms))
        self._unseen = math.log(UNSEEN_TEXTS + self.size)
        self._rarity = {term: math.log((UNSEEN_TEXTS + self.size) / count) for term, count in self.frequency.items()}

    def rarity(self, term: str) -> float:
        """Higher for a term that fewer of the texts have."""
        return self._rarity.get(term, self._unseen)

    def vector(self, terms: Iterable[str]) -> Vector:
        """The terms of one text, weighed, at length 1."""
        return unit({term: (1 + math.log(count)) * self.rarity(term) for term, count in Counter(terms).items()})


def unit(vector: Mapping[str, float]) -> Vector:
    """The same direction, at length 1."""
    length = math.hypot(*vector.values()) or 1.0
    return {term: weight / length for term, weight in vector.items()}


def dot(a: Mapping[str, float], b: Mapping[str, float]) -> float:
    """For vectors of length 1, their likeness: 0 when no term is shared, and 1 when they are the same."""
    # `fsum` is exact, so the order of the set, which differs from run to run, cannot change the result.
    return math.fsum([a[term] * b[term] for term in a.keys() & b.keys()])


def total(vectors: Iterable[Mapping[str, float]]) -> Vector:
    """The sum of some vectors."""
    sums: Vector = {}
    for vector in vectors:
        for term, weight in vector.items():
            sums[term] = sums.get(term, 0.0) + weight
    return sums
