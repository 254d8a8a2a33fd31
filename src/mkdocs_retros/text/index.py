"""One index of terms, for likeness (TF-IDF vectors) and for ranking (BM25)."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest

Vector = dict[str, float]
# A text as its terms, or as how much each term counts in it.
Terms = Iterable[str] | Mapping[str, float]

# Among a handful of texts, a word in three of them would look common. So rarity is judged as if there were more.
UNSEEN_TEXTS = 50
# BM25: how soon repeats stop counting, and how much its length is held against a text.
SATURATION, LENGTH_WEIGHT = 3.0, 0.75
# A term leads only to the vectors in which it weighs most, so that a search costs no more in a larger corpus.
MOST_WITH_A_TERM = 40


class Index:
    """The terms of some texts, and how rare each term is among them."""

    def __init__(self, texts: Iterable[Terms], *, unseen: int = UNSEEN_TEXTS, rarest: float = 1) -> None:
        """With `unseen=1`, a term in all the texts weighs next to nothing. None is rarer than one in `rarest` texts."""
        self.counts = [_counted(text) for text in texts]
        self.frequency = Counter(term for counts in self.counts for term in counts)
        size = len(self.counts) + unseen
        self._highest = math.log(size / rarest)
        self._rarity = {term: math.log(size / count) for term, count in self.frequency.items() if count > rarest}

    def rarity(self, term: str) -> float:
        """Higher for a term that fewer of the texts have."""
        return self._rarity.get(term, self._highest)

    def weight(self, terms: Iterable[str]) -> float:
        """The rarity of some terms together."""
        return math.fsum(map(self.rarity, terms))

    def vector(self, text: Terms) -> Vector:
        """A text's terms by TF-IDF, at length 1."""
        return unit({term: _damped(count) * self.rarity(term) for term, count in _counted(text).items()})

    def vectors(self) -> list[Vector]:
        """Those of the indexed texts."""
        return [self.vector(counts) for counts in self.counts]

    def shares(self, terms: Iterable[str]) -> Vector:
        """The terms of a query, the rarer the heavier. They add up to 1."""
        rarity = {term: self.rarity(term) for term in terms}
        whole = sum(rarity.values()) or 1
        return {term: weight / whole for term, weight in rarity.items()}

    def scores(self, query: Vector) -> dict[int, float]:
        """BM25 from 0 to 1, by a text's place. A text with all of a query's `shares` is far ahead of one with some."""
        lengths = [sum(counts.values()) for counts in self.counts]
        mean = sum(lengths) / (len(lengths) or 1)
        found = {}
        for place, counts in enumerate(self.counts):
            if held := [term for term in query if term in counts]:
                strength = sum(query[term] * saturated(counts[term], lengths[place] / mean) for term in held)
                found[place] = strength * sum(query[term] for term in held)
        return found


class Neighbours:
    """Finds which of some vectors are most like another."""

    def __init__(self, vectors: Sequence[Vector], *, terms_each: int = 16) -> None:
        """A vector is found by its `terms_each` heaviest terms."""
        self._vectors = vectors
        postings = defaultdict(list)
        for place, vector in enumerate(vectors):
            for term in nlargest(terms_each, vector, key=vector.__getitem__):
                postings[term].append((vector[term], place))
        self._postings = {term: nlargest(MOST_WITH_A_TERM, found) for term, found in postings.items()}

    def near(self, vector: Vector, least: float, most: int = 6) -> list[tuple[float, int]]:
        """The likeness and the place of up to `most` vectors that are at `least` so alike, the nearest first."""
        rough: defaultdict[int, float] = defaultdict(float)
        for term, weight in vector.items():
            for other_weight, place in self._postings.get(term, ()):
                rough[place] += weight * other_weight
        likely = (place for place in nlargest(most, rough, key=rough.__getitem__) if rough[place] > least / 3)
        exact = [(dot(vector, self._vectors[place]), place) for place in likely]
        return sorted((pair for pair in exact if pair[0] >= least), key=lambda pair: (-pair[0], pair[1]))


def saturated(count: float, length: float = 1.0) -> float:
    """From 0 towards 1 as a term is repeated, in a text whose `length` is given beside the mean."""
    return count / (count + SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length))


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


def centre(vectors: Iterable[Vector]) -> Vector:
    """The mean direction of some vectors, at length 1."""
    return unit(total(vectors))


def blend(*parts: tuple[Vector, float]) -> Vector:
    """The centre of some vectors, each with how much it counts."""
    return centre({term: share * weight for term, weight in vector.items()} for vector, share in parts)


def typical_first(vectors: Sequence[Vector], members: Sequence[int]) -> list[int]:
    """Some places among `vectors`, from that nearest to their centre outwards. Of equals, the earlier comes first."""
    summed = total(vectors[place] for place in members)
    return sorted(members, key=lambda place: -round(dot(vectors[place], summed), 9))


def _counted(text: Terms) -> Mapping[str, float]:
    return text if isinstance(text, Mapping) else Counter(text)


def _damped(count: float) -> float:
    return 1 + math.log(count) if count > 1 else count
