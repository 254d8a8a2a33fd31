"""Items and changes sorted into groups by their words. All is plain data, by index, so that it can be cached."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from heapq import nlargest

from mkdocs_retros.insight.themes import keywords
from mkdocs_retros.insight.themes.headlines import Headline, headline
from mkdocs_retros.insight.themes.likeness import (
    Centres,
    Counts,
    Weights,
    counts_of,
    is_plain_term,
    opening_of,
    subject_of,
)
from mkdocs_retros.insight.themes.suggestions import FEWEST_RETROS, Suggester
from mkdocs_retros.parse.text.terms import words
from mkdocs_retros.parse.text.vectors import Vector, dot, total, unit

# The least likeness to a group's centre: to join a reader's theme, and to put in doubt that it has not come back.
PLACED, LOOKALIKE = 0.265, 0.26
# Less will do for that doubt when the item is in no firm theme, and so is not known to be another problem.
UNSORTED_LOOKALIKE = 0.2
# The same for a change, which raises the doubt through the item that it answers.
LOOKALIKE_CHANGE = 0.36
# To join a reader's theme, an item must also be this near to it, against the unsorted items that it is most like.
AGAINST_OWN_GROUP = 0.65
# The least likeness between a change and an item of its own retro, and how near the best one a second must come.
SAME_RETRO, NEAR_THE_BEST = 0.1, 0.75
# The least likeness between a change and a group's centre: when it answers one of its items, and when it does not.
WITH_AN_ITEM, BY_WORDING_ALONE = 0.2, 0.4
# Every item of a firm theme is that problem, so there a change need only be this like the item that it answers.
FIRM_ITEM = 0.3
MOST_COMPARED, MOST_HEADLINES_TRIED, MOST_ITEMS_NAMING = 100, 8, 24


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
    item_retros: tuple[int, ...]  # the number of each item's retro
    changes: tuple[str, ...]
    change_retros: tuple[int, ...]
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
    """`counts` has the terms of every item, its opening, and every change."""
    sorter = _Sorter(texts, counts)
    groups = sorter.seeded()
    groups += sorter.suggested({index for group in groups for index in group.members})
    answers = sorter.answers()
    return Sorting(tuple(sorter.completed(groups, answers)), answers)


def _prompts(items: Sequence[str]) -> set[int]:
    """A question that comes again word for word is a template's, and tells of no problem."""
    uses = Counter(items)
    return {index for index, text in enumerate(items) if text.endswith(("?", "？")) and uses[text] >= FEWEST_RETROS}


def _least_with_an_item(likeness: float, *, is_firm: bool) -> float:
    """How like a group's centre a change must be that has this `likeness` to one of its items."""
    if is_firm and likeness >= FIRM_ITEM:
        return 0.0
    return max(WITH_AN_ITEM, BY_WORDING_ALONE - likeness)


class _Sorter:
    def __init__(self, texts: Texts, counts: Mapping[str, Counts]) -> None:
        self._texts = texts
        self._weights = Weights([counts[text] for text in texts.items])
        self._items = [self._weights.vector(counts[text]) for text in texts.items]
        self._shared = [self._weights.shared(vector) for vector in self._items]
        openings = [self._weights.vector(counts[opening_of(text)]) for text in texts.items]
        places = frozenset(term for name in texts.packages for term in counts_of(name, texts.language))
        self._suggester = Suggester(self._shared, openings, texts.item_retros, places)
        self._changes = [self._weights.vector(counts[text]) for text in texts.changes]
        self._holders: defaultdict[str, set[int]] = defaultdict(set)
        for index, vector in enumerate(self._shared):
            for term in filter(is_plain_term, vector):
                self._holders[term].add(index)

    def seeded(self) -> list[Group]:
        """The seeds, each with the undecided items that are nearest to it."""
        seeds = self._texts.seeds
        centres = {number: self._centre(seed.members) for number, seed in enumerate(seeds) if seed.grows}
        placed = defaultdict(list)
        if centres:
            undecided = self._undecided({index for seed in seeds for index in seed.members})
            for index, number in self._placements(undecided, centres):
                placed[number].append(index)
        return [
            Group(tuple(sorted((*seed.members, *placed[number]))), placed=tuple(placed[number]))
            for number, seed in enumerate(seeds)
        ]

    def _placements(self, undecided: Sequence[int], centres: Mapping[int, Vector]) -> Iterator[tuple[int, int]]:
        """An item that is much more like other unsorted ones is a problem that the reader has yet to name."""
        finder, elsewhere = Centres(centres), self._suggester.likeness_to_own_group(undecided)
        for index in undecided:
            vector = self._shared[index]
            for _, number in finder.near(vector, max(PLACED, AGAINST_OWN_GROUP * elsewhere.get(index, 0.0)))[:1]:
                yield index, number

    def suggested(self, taken: set[int]) -> Iterator[Group]:
        """Groups of the rest. One whose items share no phrase is alike only in words that say nothing."""
        language = self._texts.language
        for found in self._suggester.suggest(self._undecided(taken | _prompts(self._texts.items))):
            sample = found.members[-MOST_ITEMS_NAMING:]
            group = {index: words(subject_of(self._texts.items[index]), language) for index in sample}
            if phrases := keywords.shared_phrases(group, self._holders, language):
                pattern = keywords.pattern_from(phrases, frozenset(sample))
                name = keywords.keywords_from(phrases)
                yield Group(
                    found.members, found.firm, found.piece, lookalikes=found.kin, keywords=name, pattern=pattern
                )

    def answers(self) -> dict[int, list[int]]:
        """For each change, the items of its own retro that it is worded most like."""
        items_in = defaultdict(list)
        for index, retro in enumerate(self._texts.item_retros):
            items_in[retro].append(index)
        answers = {}
        for change, retro in enumerate(self._texts.change_retros):
            likeness = {
                index: dot(self._changes[change], self._items[index]) for index in items_in[retro][:MOST_COMPARED]
            }
            least = max(SAME_RETRO, NEAR_THE_BEST * max(likeness.values(), default=0))
            answers[change] = [index for index, value in likeness.items() if value >= least]
        return answers

    def completed(self, groups: Sequence[Group], answers: Mapping[int, list[int]]) -> Iterator[Group]:
        """Each group with its changes, its headline, and the items outside it that are like it."""
        centres = {number: self._centre(group.core) for number, group in enumerate(groups)}
        changes = self._changes_for(groups, centres, answers)
        firm = {number: centres[number] for number, group in enumerate(groups) if group.firm}
        lookalikes = self._lookalikes(firm, {index for n in firm for index in groups[n].members}, answers)
        for number, group in enumerate(groups):
            answered = {index for change in changes[number] for index in answers[change]}
            yield replace(
                group,
                changes=tuple(changes[number]),
                lookalikes=tuple(sorted(lookalikes[number].union(group.lookalikes).difference(group.members))),
                headline=self._headline(group.core, centres[number], answered),
            )

    def _undecided(self, taken: set[int]) -> list[int]:
        return sorted(set(range(len(self._items))).difference(taken, self._texts.decided))

    def _centre(self, members: Sequence[int]) -> Vector:
        return unit(total(self._shared[index] for index in members))

    def _changes_for(
        self, groups: Sequence[Group], centres: Mapping[int, Vector], answers: Mapping[int, list[int]]
    ) -> defaultdict[int, list[int]]:
        """A change is for a group when it answers one of its items, or is more like the group than like any other."""
        groups_of = defaultdict(list)
        for number, group in enumerate(groups):
            for index in group.core:
                groups_of[index].append(number)
        firm = {index for group in groups if group.firm for index in group.core}
        finder, tied = Centres(centres), defaultdict(list)
        for change, vector in enumerate(self._changes):
            likeness = {index: dot(vector, self._items[index]) for index in answers[change]}
            numbers = {number for _, number in finder.near(vector, max(BY_WORDING_ALONE, *likeness.values(), 0))}
            for index, value in likeness.items():
                least = _least_with_an_item(value, is_firm=index in firm)
                numbers.update(number for number in groups_of[index] if dot(vector, centres[number]) >= least)
            for number in numbers:
                tied[number].append(change)
        return tied

    def _lookalikes(
        self, centres: Mapping[int, Vector], in_firm: set[int], answers: Mapping[int, list[int]]
    ) -> defaultdict[int, set[int]]:
        """For each centre, the undecided items that are much like it, or that led to a change which is."""
        finder, found = Centres(centres), defaultdict[int, set[int]](set)
        undecided = set(self._undecided(set()))
        for index in undecided:
            near = finder.near(self._shared[index], LOOKALIKE if index in in_firm else UNSORTED_LOOKALIKE)
            for likeness, number in near:
                if likeness >= NEAR_THE_BEST * near[0][0]:
                    found[number].add(index)
        for change, vector in enumerate(self._changes):
            for _, number in finder.near(vector, LOOKALIKE_CHANGE):
                found[number].update(undecided.intersection(answers[change]))
        return found

    def _headline(self, members: Sequence[int], centre: Vector, answered: set[int]) -> Headline | None:
        if not members:
            return None

        def likeness(text: str) -> float:
            return dot(self._weights.vector(counts_of(text, self._texts.language)), centre)

        nearest = nlargest(MOST_HEADLINES_TRIED, members, key=lambda index: dot(self._shared[index], centre))
        return headline({index: self._texts.items[index] for index in nearest}, likeness, answered)
