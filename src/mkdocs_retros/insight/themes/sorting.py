"""Items and changes sorted into groups by their words. All is plain data, by index, so that it can be cached."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from heapq import nlargest

from mkdocs_retros.insight.themes import titles
from mkdocs_retros.insight.themes.likeness import (
    Counts,
    common_to,
    counts_of,
    index_of,
    is_plain_term,
    opening_of,
    subject_of,
)
from mkdocs_retros.insight.themes.suggestions import FEWEST_OCCASIONS, Suggester
from mkdocs_retros.insight.themes.titles import Headline, headline
from mkdocs_retros.text.index import Neighbours, Vector, centre, dot
from mkdocs_retros.text.terms import words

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
# The least likeness to the centre of a reader's theme, to join it.
PLACED = 0.265
# An item must also be this near to it, against the unsorted items that it is most like.
AGAINST_OWN_GROUP = 0.65
MOST_HEADLINES_TRIED = 12
# So many of a group's latest items or changes speak for all of them.
SAMPLE = 24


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


@dataclass(frozen=True)
class Seed:
    """The items that a reader or a pattern put in one theme."""

    members: tuple[int, ...]
    grows: bool  # other items join it when they are much like it


@dataclass(frozen=True)
class Texts:
    """All that a sorting depends on."""

    language: str
    items: tuple[str, ...]
    first_blocks: tuple[str, ...]  # of the items
    item_retros: tuple[int, ...]  # the number of each item's retro
    item_occasions: tuple[int | None, ...]
    changes: tuple[str, ...]  # an entry that lists several changes has a text for each
    change_retros: tuple[int, ...]
    proposals: tuple[str, ...]  # that were declined
    proposal_retros: tuple[int, ...]
    packages: tuple[str, ...]
    seeds: tuple[Seed, ...]
    decided: tuple[int, ...]  # the items that a reader has placed or dismissed


@dataclass(frozen=True)
class Group:
    """One theme's items and changes, and the words for it."""

    members: tuple[int, ...]
    firm: bool = True
    piece: bool = False  # it may be only a piece of a larger problem
    placed: tuple[int, ...] = ()  # the members that joined a seed by likeness
    lookalikes: tuple[int, ...] = ()  # items outside it that are much like it
    changes: tuple[int, ...] = ()
    rivals: tuple[int, ...] = ()  # other changes, which may be for it
    proposals: tuple[int, ...] = ()  # that were for it, and were declined
    headline: Headline | None = None
    keywords: str = ""
    pattern: str = ""

    @property
    def core(self) -> list[int]:
        """The members that say what it is about: those that were not placed by likeness."""
        return sorted(set(self.members).difference(self.placed))


@dataclass(frozen=True)
class Sorting:
    """A group for each seed, in their order, and then the suggested ones."""

    groups: tuple[Group, ...] = ()
    answers: Mapping[int, list[int]] = field(default_factory=dict)  # by change: the items of its retro that it is like


def sort_texts(texts: Texts, counts: Mapping[str, Counts]) -> Sorting:
    """`counts` has the terms of every item, its opening, and every change and proposal."""
    sorter = _Sorter(texts, counts)
    groups = sorter.seeded()
    groups += sorter.suggested({index for group in groups for index in group.members})
    answers = {change: list(items) for change, items in enumerate(sorter.answers)}
    return Sorting(tuple(sorter.completed(groups)), answers)


def _prompts(items: Sequence[str]) -> set[int]:
    """A question that comes again word for word is a template's, and tells of no problem."""
    uses = Counter(items)
    return {index for index, text in enumerate(items) if text.endswith(("?", "？")) and uses[text] >= FEWEST_OCCASIONS}


class _Sorter:
    def __init__(self, texts: Texts, counts: Mapping[str, Counts]) -> None:
        self._texts = texts
        self._index = index_of([counts[text] for text in texts.items])
        self._items = self._index.vectors()
        # A term that no other item has cannot add to a likeness between items.
        frequency = self._index.frequency
        self._shared = [{term: weight for term, weight in item.items() if frequency[term] > 1} for item in self._items]
        openings = [self._index.vector(counts[opening_of(text)]) for text in texts.items]
        places = frozenset(term for name in texts.packages for term in counts_of(name, texts.language))
        self._suggester = Suggester(self._shared, openings, texts.item_occasions, places)
        self._changes = [self._index.vector(counts[text]) for text in texts.changes]
        self.answers = list(answers(self._changes, texts.change_retros, self._items, texts.item_retros))
        self._proposals: defaultdict[int, list[tuple[int, Vector]]] = defaultdict(list)
        for index, (text, retro) in enumerate(zip(texts.proposals, texts.proposal_retros, strict=True)):
            self._proposals[retro].append((index, self._index.vector(counts[text])))
        self._holders: defaultdict[str, set[int]] = defaultdict(set)
        for index, vector in enumerate(self._shared):
            for term in filter(is_plain_term, vector):
                self._holders[term].add(index)

    def seeded(self) -> list[Group]:
        """The seeds, each with the undecided items that are nearest to it."""
        seeds = self._texts.seeds
        centres = [self._centre(seed.members) if seed.grows else {} for seed in seeds]
        placed = defaultdict(list)
        if any(centres):
            undecided = self._undecided({index for seed in seeds for index in seed.members})
            for index, number in self._placements(undecided, centres):
                placed[number].append(index)
        return [
            Group(tuple(sorted((*seed.members, *placed[number]))), placed=tuple(placed[number]))
            for number, seed in enumerate(seeds)
        ]

    def _placements(self, undecided: Sequence[int], centres: Sequence[Vector]) -> Iterator[tuple[int, int]]:
        """An item that is much more like other unsorted ones is a problem that the reader has yet to name."""
        finder, elsewhere = Neighbours(centres), self._suggester.likeness_to_own_group(undecided)
        for index in undecided:
            vector = self._shared[index]
            for _, number in finder.near(vector, max(PLACED, AGAINST_OWN_GROUP * elsewhere.get(index, 0.0)))[:1]:
                yield index, number

    def suggested(self, taken: set[int]) -> list[Group]:
        """Groups of the rest."""
        among = self._undecided(taken | _prompts(self._texts.items))
        found = self._suggester.suggest(among)
        return list(self._named(Group(one.members, one.firm, one.piece, lookalikes=one.nearby) for one in found))

    def _named(self, groups: Iterable[Group]) -> Iterator[Group]:
        """A group whose items share no phrase is alike only in words that say nothing, and is left out."""
        language = self._texts.language
        for group in groups:
            sample = group.members[-SAMPLE:]
            worded = {index: words(subject_of(self._texts.items[index]), language) for index in sample}
            if phrases := titles.shared_phrases(worded, self._holders, language):
                pattern = titles.pattern_from(phrases, frozenset(sample))
                yield replace(group, keywords=titles.keywords_from(phrases), pattern=pattern)

    def completed(self, groups: Sequence[Group]) -> Iterator[Group]:
        """Each group with its changes, its headline, and the items and changes outside it that are like it."""
        targets = [Target(group.core, self._centre(group.core), group.firm) for group in groups]
        tied = tie(self._changes, self.answers, targets)
        alike = lookalikes({index: self._shared[index] for index in self._undecided(set())}, targets)
        for number, group in enumerate(groups):
            yield replace(
                group,
                changes=tuple(tied[number].changes),
                rivals=tuple(tied[number].rivals),
                proposals=tuple(proposals_for(targets[number], self._texts.item_retros, self._proposals)),
                lookalikes=tuple(sorted(alike[number].union(group.lookalikes).difference(group.members))),
                headline=self._headline(group.core, targets[number].centre, tied[number].changes),
            )

    def _undecided(self, taken: set[int]) -> list[int]:
        return sorted(set(range(len(self._items))).difference(taken, self._texts.decided))

    def _centre(self, members: Sequence[int]) -> Vector:
        return centre(self._shared[index] for index in members)

    def _headline(self, members: Sequence[int], middle: Vector, changes: Sequence[int]) -> Headline | None:
        if not members:
            return None
        answered = {index for change in changes for index in self.answers[change]}
        # The words of the problem are those that several of its items and changes have.
        vectors = [*(self._shared[i] for i in members[-SAMPLE:]), *(self._changes[i] for i in changes[-SAMPLE:])]
        subject = common_to(vectors) or middle

        def likeness(text: str) -> float:
            return dot(self._index.vector(counts_of(text, self._texts.language)), subject)

        nearest = nlargest(MOST_HEADLINES_TRIED, members, key=lambda index: dot(self._shared[index], middle))
        return headline({index: self._texts.first_blocks[index] for index in nearest}, likeness, answered)
