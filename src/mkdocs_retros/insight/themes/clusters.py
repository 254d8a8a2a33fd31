"""Average-linkage clustering over a sparse graph of neighbours, so that cost grows in line with the items.

The mean cosine between two clusters is the dot product of their summed vectors over the number of pairs, so it stays
exact. Only the choice of which pairs to try is approximate.
"""

import heapq
from collections import defaultdict
from collections.abc import Sequence

from mkdocs_retros.insight.themes.terms import Vector, dot

TERMS_PER_ITEM = 16
# Of the items that share a word, each is compared with only so many: the next ones in time.
WINDOW = 30
NEIGHBOURS = 10
MOST_LINKS = 40


def cluster(vectors: Sequence[Vector], threshold: float) -> list[list[int]]:
    sums = {index: dict(vector) for index, vector in enumerate(vectors)}
    members = {index: [index] for index in sums}
    links: defaultdict[int, set[int]] = defaultdict(set)
    merged_into: dict[int, int] = {}
    heap = []
    for a, b in _neighbours(vectors):
        links[a].add(b)
        links[b].add(a)
        if (similarity := dot(vectors[a], vectors[b])) >= threshold:
            heap.append((-similarity, a, b))
    heapq.heapify(heap)

    def current(id: int) -> int:
        while id in merged_into:
            merged_into[id] = merged_into.get(merged_into[id], merged_into[id])
            id = merged_into[id]
        return id

    while heap:
        _, a, b = heapq.heappop(heap)
        if a not in members or b not in members:
            continue
        new = len(vectors) + len(merged_into)
        merged_into[a] = merged_into[b] = new
        small, sums[new] = sorted((sums.pop(a), sums.pop(b)), key=len)
        for stem, weight in small.items():
            sums[new][stem] = sums[new].get(stem, 0.0) + weight
        few, members[new] = sorted((members.pop(a), members.pop(b)), key=len)
        members[new] += few
        others = {current(id) for id in links.pop(a) | links.pop(b)} - {new}
        scored = sorted((-dot(sums[new], sums[id]) / (len(members[new]) * len(members[id])), id) for id in others)
        links[new] = {id for _, id in scored[:MOST_LINKS]}
        for negative, id in scored[:MOST_LINKS]:
            if -negative >= threshold:
                heapq.heappush(heap, (negative, id, new))
    return sorted(sorted(group) for group in members.values())


def _neighbours(vectors: Sequence[Vector]) -> list[tuple[int, int]]:
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for index, vector in enumerate(vectors):
        for stem in vector:
            holders[stem].append(index)
    postings: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    pairs = []
    for index in reversed(range(len(vectors))):
        vector = vectors[index]
        shared = [stem for stem in vector if len(holders[stem]) > 1]
        scores: defaultdict[int, float] = defaultdict(float)
        for stem in heapq.nlargest(TERMS_PER_ITEM, shared, key=vector.__getitem__):
            weight = vector[stem]
            for other, other_weight in postings[stem][-WINDOW:]:
                scores[other] += weight * other_weight
            postings[stem].append((index, weight))
        pairs += [(index, other) for other in heapq.nlargest(NEIGHBOURS, scores, key=scores.__getitem__)]
    return pairs
