import random

from mkdocs_retros.text.clusters import cluster
from mkdocs_retros.text.index import dot, unit


def test_sparse_clustering_agrees_with_trying_every_pair():
    chance = random.Random(3)
    vectors = [
        unit(
            {**{f"t{n % 6}w{w}": chance.random() + 0.5 for w in chance.sample(range(6), 4)}, f"own{n}": 1.0, "all": 0.2}
        )
        for n in range(60)
    ]
    groups = [[n] for n in range(len(vectors))]
    while True:
        pairs = [(a, b) for a in groups for b in groups if a < b]
        means = [sum(dot(vectors[x], vectors[y]) for x in a for y in b) / len(a) / len(b) for a, b in pairs]
        if max(means) < 0.2:
            break
        a, b = pairs[means.index(max(means))]
        groups = [group for group in groups if group not in (a, b)] + [sorted(a + b)]
    assert len(groups) == 6
    assert cluster(vectors, 0.2) == sorted(groups)
