"""Groups of items that are alike in wording and come from several retros, and which of them are surely one problem."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.themes.clusters import cluster
from mkdocs_retros.parse.text.terms import FILE_ENDING
from mkdocs_retros.parse.text.vectors import Vector, dot, total

# The mean likeness at which two groups become one.
LIKENESS = 0.145
FEWEST_RETROS = 3
# An item stays in a firm group when it is this like the others, against the group's median.
CENTRAL = 0.6
# The terms that a group shares most may be only a tool's name: "release", "please" and their pair.
NAME_TERMS = 3
# The likeness that must be left without them. A few items are more often alike by chance, so they need more.
BEYOND_THE_NAME, BY_CHANCE = 0.095, 0.2
# Short items this alike say one thing, and have no more words to agree on.
SAME_WORDS = 0.55


@dataclass(frozen=True)
class Suggestion:
    """Some items, by index."""

    members: tuple[int, ...]
    firm: bool


def suggest(vectors: Sequence[Vector], retro_of: Sequence[int], among: Sequence[int]) -> Iterator[Suggestion]:
    """Group the items at the indices `among`. `retro_of` numbers the retro of every item."""

    def recurs(members: Sequence[int]) -> bool:
        return len({retro_of[index] for index in members}) >= FEWEST_RETROS

    for found in cluster([vectors[index] for index in among], LIKENESS):
        members = [among[place] for place in found]
        if not recurs(members):
            continue
        core = _without_fringe(members, vectors)
        if recurs(core) and _is_one_problem([vectors[index] for index in core]):
            yield Suggestion(tuple(core), firm=True)
        else:
            yield Suggestion(tuple(members), firm=False)


def _without_fringe(members: Sequence[int], vectors: Sequence[Vector]) -> list[int]:
    summed = total(vectors[index] for index in members)
    likeness = {index: dot(vectors[index], summed) - dot(vectors[index], vectors[index]) for index in members}
    least = CENTRAL * statistics.median(likeness.values())
    return [index for index in members if likeness[index] >= least]


def _is_one_problem(vectors: Sequence[Vector]) -> bool:
    """Whether the items are still alike without the names that they share. A tool or a file is no problem."""
    shares = [share for term, share in _shares_of_likeness(vectors).items() if not FILE_ENDING.search(term)]
    shares.sort(reverse=True)
    return sum(shares) >= SAME_WORDS or sum(shares[NAME_TERMS:]) >= BEYOND_THE_NAME + BY_CHANCE / len(vectors)


def _shares_of_likeness(vectors: Sequence[Vector]) -> dict[str, float]:
    """What each term adds to the mean likeness between two of the items."""
    squares = total({term: weight * weight for term, weight in vector.items()} for vector in vectors)
    pairs = len(vectors) * (len(vectors) - 1)
    return {term: (weight * weight - squares[term]) / pairs for term, weight in total(vectors).items()}
