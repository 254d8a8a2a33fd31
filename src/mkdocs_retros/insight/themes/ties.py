"""Which items and groups a change was made for, and which items outside a group may belong to it.

All goes by wording. Items and changes are known by index.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from mkdocs_retros.text.index import Neighbours, Vector, dot

# The least likeness between a change and an item of its own retro, and how near the best one a second must come.
SAME_RETRO, NEAR_THE_BEST = 0.1, 0.75
# The least likeness between a change and a group's centre: when it answers one of its items, and when it does not.
WITH_AN_ITEM, BY_WORDING_ALONE = 0.2, 0.4
# Every item of a firm theme is that problem, so there a change need only be this like the item that it answers.
FIRM_ITEM = 0.3
# An entry this like a group's centre may be about it. So may a change that is this like it, whatever else it answers.
LOOKALIKE, LOOKALIKE_CHANGE = 0.26, 0.36
# Less will do for an item that is in no firm theme, and so is not known to be another problem.
UNSORTED_LOOKALIKE = 0.2
MOST_COMPARED = 100


@dataclass(frozen=True)
class Target:
    """A group that changes may be for."""

    items: Sequence[int]
    centre: Vector
    firm: bool


@dataclass(frozen=True)
class Tied:
    """The changes that are for one group, and the others that may be."""

    changes: list[int] = field(default_factory=list)
    rivals: list[int] = field(default_factory=list)


def answers(
    changes: Sequence[Vector], change_retros: Sequence[int], items: Sequence[Vector], item_retros: Sequence[int]
) -> Iterator[dict[int, float]]:
    """For each change, the items of its own retro that it is worded most like, with their likeness."""
    items_in = defaultdict(list)
    for index, retro in enumerate(item_retros):
        items_in[retro].append(index)
    for vector, retro in zip(changes, change_retros, strict=True):
        likeness = {index: dot(vector, items[index]) for index in items_in[retro][:MOST_COMPARED]}
        least = max(SAME_RETRO, NEAR_THE_BEST * max(likeness.values(), default=0))
        yield {index: value for index, value in likeness.items() if value >= least}


def tie(changes: Sequence[Vector], answered: Sequence[dict[int, float]], targets: Sequence[Target]) -> list[Tied]:
    """A change is for a group when it answers one of its items, or is very like it and no more like what it answers."""
    groups_of = defaultdict(list)
    for number, target in enumerate(targets):
        for index in target.items:
            groups_of[index].append(number)
    firm = {index for target in targets if target.firm for index in target.items}
    finder = Neighbours([target.centre for target in targets])
    tied = [Tied() for _ in targets]
    for change, (vector, items) in enumerate(zip(changes, answered, strict=True)):
        best = max(items.values(), default=0.0)
        near = finder.near(vector, min(max(LOOKALIKE, best), LOOKALIKE_CHANGE))
        numbers = {number for likeness, number in near if likeness >= max(BY_WORDING_ALONE, best)}
        for index, likeness in items.items():
            least = _least_with_an_item(likeness, is_firm=index in firm)
            numbers.update(number for number in groups_of[index] if dot(vector, targets[number].centre) >= least)
        for number in numbers:
            tied[number].changes.append(change)
        for number in {number for _, number in near} - numbers:
            tied[number].rivals.append(change)
    return tied


def _least_with_an_item(likeness: float, *, is_firm: bool) -> float:
    """How like a group's centre a change must be that has this `likeness` to one of its items."""
    if not is_firm:
        return max(WITH_AN_ITEM, BY_WORDING_ALONE - likeness)
    return 0.0 if likeness >= FIRM_ITEM else BY_WORDING_ALONE - likeness


def lookalikes(items: Mapping[int, Vector], targets: Sequence[Target]) -> list[set[int]]:
    """For each firm group, the items that are much like it. They put in doubt that its problem has stopped."""
    in_firm = {index for target in targets if target.firm for index in target.items}
    finder = Neighbours([target.centre if target.firm else {} for target in targets])
    found: list[set[int]] = [set() for _ in targets]
    for index, vector in items.items():
        near = finder.near(vector, LOOKALIKE if index in in_firm else UNSORTED_LOOKALIKE)
        for likeness, number in near:
            if likeness >= NEAR_THE_BEST * near[0][0]:
                found[number].add(index)
    return found


def proposals_for(
    target: Target, item_retros: Sequence[int], proposals: Mapping[int, Sequence[tuple[int, Vector]]]
) -> list[int]:
    """The declined proposals that are like a group, in its items' retros. Each is an index and a vector, by retro."""
    retros = {item_retros[index] for index in target.items}
    made = (proposal for retro in retros for proposal in proposals.get(retro, ()))
    return sorted(index for index, vector in made if dot(vector, target.centre) >= LOOKALIKE)
