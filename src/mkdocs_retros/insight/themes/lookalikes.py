"""Items outside a firm theme that may be the same problem, and so put in doubt that it has stopped."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from heapq import nlargest

from mkdocs_retros.insight.themes.likeness import Centres
from mkdocs_retros.insight.themes.suggestions import NAME_TERMS
from mkdocs_retros.insight.themes.ties import LOOKALIKE, LOOKALIKE_CHANGE, NEAR_THE_BEST
from mkdocs_retros.text.index import Vector, dot

# Less likeness will do when the item is in no firm theme, and so is not known to be another problem.
UNSORTED_LOOKALIKE = 0.2
# An item with fewer terms says too little to be known for another problem.
LONG_ITEM = 20


def lookalikes(
    centres: Mapping[int, Vector],
    items: Mapping[int, Vector],
    in_firm: Set[int],
    changes: Iterable[tuple[Vector, Iterable[int]]],
) -> defaultdict[int, set[int]]:
    """For each centre, those of `items` that are much like it, or that are answered by a change which is."""
    finder, found = Centres(centres), defaultdict[int, set[int]](set)
    for index, vector in items.items():
        near = finder.near(vector, LOOKALIKE if index in in_firm else UNSORTED_LOOKALIKE)
        for likeness, number in near:
            if likeness >= NEAR_THE_BEST * near[0][0]:
                found[number].add(index)
    for vector, answered in changes:
        for _, number in finder.near(vector, LOOKALIKE_CHANGE):
            found[number].update(items.keys() & answered)
    return found


def tool_names(centre: Vector, members: Sequence[int], holders: Mapping[str, Set[int]]) -> set[str]:
    """Those of a theme's chief words that are mostly used outside it, and so are no sign of it."""
    chief = nlargest(NAME_TERMS, centre, key=centre.__getitem__)
    return {term for term in chief if len(holders.get(term, ())) > 2 * len(members)}


def shares_only_a_tool(item: Vector, centre: Vector, tools: Set[str]) -> bool:
    """Whether it names one of a theme's tools, and has much else to say, none of it like the theme."""
    rest = {term: weight for term, weight in item.items() if term not in tools}
    return LONG_ITEM <= len(rest) < len(item) and dot(rest, centre) < UNSORTED_LOOKALIKE
