"""Average-linkage clustering over a sparse graph of neighbours, so that cost grows in line with the items.

The mean cosine between two clusters is the dot product of their summed vectors over the number of pairs, so it stays
exact. Only the choice of which pairs to try is approximate.
"""

import heapq
from collections import defaultdict
from collections.abc import Sequence

from mkdocs_retros.text.index import Vector, dot

TERMS_PER_ITEM = 16
# Of the items that share a word, each is compared with only so many: the next ones in time.
WINDOW = 30
NEIGHBOURS = 10
MOST_LINKS = 40


def cluster(vectors: Sequence[Vector], threshold: float, fewest: int = 1) -> list[list[int]]:
    """The indices of the vectors, in `fewest` or more groups, joined while their mean likeness reaches `threshold`."""
    clusters = _Clusters(vectors, threshold)
    heap = [(-likeness, a, b) for likeness, a, b in clusters.link_neighbours()]
    heapq.heapify(heap)
    while heap and len(clusters.members) > fewest:
        _, a, b = heapq.heappop(heap)
        if a not in clusters.members or b not in clusters.members:
            continue
        new = clusters.merge(a, b)
        for likeness, other in clusters.relink(new):
            heapq.heappush(heap, (-likeness, other, new))
    return sorted(sorted(group) for group in clusters.members.values())


class _Clusters:
    """Each cluster has a number, its members, the sum of their vectors, and links to the clusters near it.

    A link below the threshold is dropped: a mean of likenesses that are all below it cannot reach it.
    """

    def __init__(self, vectors: Sequence[Vector], threshold: float) -> None:
        self._vectors, self._threshold = vectors, threshold
        self._sums = {index: dict(vector) for index, vector in enumerate(vectors)}
        self.members = {index: [index] for index in self._sums}
        self._links: defaultdict[int, set[int]] = defaultdict(set)
        self._merged_into: dict[int, int] = {}

    def link_neighbours(self) -> list[tuple[float, int, int]]:
        scored = ((dot(self._vectors[a], self._vectors[b]), a, b) for a, b in _neighbours(self._vectors))
        pairs = [pair for pair in scored if pair[0] >= self._threshold]
        for _, a, b in pairs:
            self._links[a].add(b)
            self._links[b].add(a)
        return pairs

    def merge(self, a: int, b: int) -> int:
        new = len(self._vectors) + len(self._merged_into)
        self._merged_into[a] = self._merged_into[b] = new
        small, large = sorted((self._sums.pop(a), self._sums.pop(b)), key=len)
        for term, weight in small.items():
            large[term] = large.get(term, 0.0) + weight
        few, many = sorted((self.members.pop(a), self.members.pop(b)), key=len)
        many += few
        self._sums[new], self.members[new] = large, many
        self._links[new] = self._links.pop(a) | self._links.pop(b)
        return new

    def relink(self, number: int) -> list[tuple[float, int]]:
        """Keep only the nearest of a cluster's links, and give the likeness of each."""
        others = {self._current(other) for other in self._links[number]} - {number}
        scored = sorted(((self._likeness(number, other), other) for other in others), reverse=True)
        nearest = [pair for pair in scored[:MOST_LINKS] if pair[0] >= self._threshold]
        self._links[number] = {other for _, other in nearest}
        return nearest

    def _likeness(self, a: int, b: int) -> float:
        return dot(self._sums[a], self._sums[b]) / (len(self.members[a]) * len(self.members[b]))

    def _current(self, number: int) -> int:
        merged_into = self._merged_into
        while number in merged_into:
            merged_into[number] = merged_into.get(merged_into[number], merged_into[number])
            number = merged_into[number]
        return number


def _neighbours(vectors: Sequence[Vector]) -> list[tuple[int, int]]:
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for index, vector in enumerate(vectors):
        for term in vector:
            holders[term].append(index)
    postings: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    pairs = []
    for index in reversed(range(len(vectors))):
        vector = vectors[index]
        shared = [term for term in vector if len(holders[term]) > 1]
        scores: defaultdict[int, float] = defaultdict(float)
        for term in heapq.nlargest(TERMS_PER_ITEM, shared, key=vector.__getitem__):
            weight = vector[term]
            for other, other_weight in postings[term][-WINDOW:]:
                scores[other] += weight * other_weight
            postings[term].append((index, weight))
        pairs += [(index, other) for other in heapq.nlargest(NEIGHBOURS, scores, key=scores.__getitem__)]
    return pairs
