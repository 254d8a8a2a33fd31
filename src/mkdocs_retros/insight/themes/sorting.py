"""Items and changes sorted into groups by their words. All is plain data, by index, so that it can be cached."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from heapq import nlargest
from typing import NamedTuple

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.insight.themes import titles
from mkdocs_retros.insight.themes.likeness import Counts, counts_of, index_of, opening_of, without_field_names
from mkdocs_retros.insight.themes.suggestions import FEWEST_OCCASIONS, Group, Suggester
from mkdocs_retros.link.issues.grouping import grouped
from mkdocs_retros.text.index import Neighbours, Vector, centre, dot, total
from mkdocs_retros.text.terms import language_of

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


class Text(NamedTuple):
    """An entry's words, and the number of its retro."""

    text: str
    retro: int
    html: str = ""  # of an item


class Seed(NamedTuple):
    """The items that a reader or a pattern put in one theme."""

    members: list[int]
    grows: bool  # other items join it when they are much like it


class Texts(NamedTuple):
    """All that a sorting depends on."""

    items: list[Text]
    occasions: list[int | None]  # of the items
    changes: list[Text]  # an entry that lists several changes has a text for each
    proposals: list[Text]  # that were declined
    packages: list[str]
    seeds: list[Seed]
    decided: list[int]  # the items that a reader has placed or dismissed


class Sorting(NamedTuple):
    """A group for each seed, in their order, and then the suggested ones."""

    groups: list[Group]
    answers: list[dict[int, float]]  # for each change: the items of its retro that it is most like, and how like


def sort_texts(texts: Texts, store: Cache) -> Sorting:
    """`store` keeps the terms of each text, so that only new words are stemmed."""
    return _Sorter(texts, store).sort()


def tie(
    changes: Iterable[tuple[Vector, Mapping[int, float]]], groups: Sequence[Group], centres: Sequence[Vector]
) -> None:
    """A change is for a group when it answers one of its items, or is very like it and no more like what it answers."""
    groups_of = grouped((index, number) for number, group in enumerate(groups) for index in group.core)
    finder = Neighbours(centres)
    for change, (vector, answered) in enumerate(changes):
        best = max(answered.values(), default=0.0)
        near = finder.near(vector, min(max(LOOKALIKE, best), LOOKALIKE_CHANGE))
        tied = {number for likeness, number in near if likeness >= max(BY_WORDING_ALONE, best)}
        for index, likeness in answered.items():
            for number in groups_of.get(index, ()):
                least = BY_WORDING_ALONE - likeness
                if not groups[number].firm:
                    least = max(least, WITH_AN_ITEM)
                if (groups[number].firm and likeness >= FIRM_ITEM) or dot(vector, centres[number]) >= least:
                    tied.add(number)
        for number in tied | {number for _, number in near}:
            (groups[number].changes if number in tied else groups[number].rivals).append(change)


class _Sorter:
    def __init__(self, texts: Texts, store: Cache) -> None:
        self._texts, self._blocks = texts, [titles.first_block(item.html, item.text) for item in texts.items]
        # A line break after a heading lets a field that follows it be seen as one.
        lined = [
            i.text.replace(f"{block} ", f"{block}\n", 1) for i, block in zip(texts.items, self._blocks, strict=True)
        ]
        self._items = [text.replace("\n", " ") for text in without_field_names(lined)]
        self._language = language = language_of(self._items)
        changes, proposals = without_field_names([one.text for one in texts.changes]), [p.text for p in texts.proposals]
        known: dict[str, Counts] = store.get(f"counts {language}") or {}
        counts = {text: known.get(text) or counts_of(text, language) for text in (*self._items, *changes, *proposals)}
        store.put(f"counts {language}", counts)
        self._index = index_of([counts[text] for text in self._items])
        self._changes = [self._index.vector(counts[text]) for text in changes]
        self._proposals = [self._index.vector(counts[text]) for text in proposals]
        vectors, frequency = self._index.vectors(), self._index.frequency
        self._answers = list(self._answered(vectors))
        # A term that no other item has cannot add to a likeness between items.
        self._shared = [{term: weight for term, weight in item.items() if frequency[term] > 1} for item in vectors]
        places = frozenset(term for name in texts.packages for term in counts_of(name, language))
        opening = cache(lambda index: self._vector(opening_of(self._items[index])))
        self._suggester = Suggester(self._shared, opening, texts.occasions, places)

    def sort(self) -> Sorting:
        groups = self._seeded()
        groups += self._suggested({index for group in groups for index in (*group.core, *group.placed)})
        centres = [self._centre(group.core) for group in groups]
        tie(zip(self._changes, self._answers, strict=True), groups, centres)
        self._add_lookalikes(groups, centres)
        proposed = grouped((proposal.retro, index) for index, proposal in enumerate(self._texts.proposals))
        for group, middle in zip(groups, centres, strict=True):
            made = {index for item in group.core for index in proposed.get(self._texts.items[item].retro, ())}
            group.proposals = sorted(index for index in made if dot(self._proposals[index], middle) >= LOOKALIKE)
            group.headline = self._headline(group, middle) if group.core else None
        return Sorting(groups, self._answers)

    def _answered(self, items: Sequence[Vector]) -> Iterator[dict[int, float]]:
        items_in = grouped((item.retro, index) for index, item in enumerate(self._texts.items))
        for vector, change in zip(self._changes, self._texts.changes, strict=True):
            likeness = {index: dot(vector, items[index]) for index in items_in.get(change.retro, [])[:MOST_COMPARED]}
            least = max(SAME_RETRO, NEAR_THE_BEST * max(likeness.values(), default=0))
            yield {index: value for index, value in likeness.items() if value >= least}

    def _seeded(self) -> list[Group]:
        """An item that is much more like other unsorted ones than like a seed is a problem that has no name yet."""
        groups = [Group(seed.members) for seed in self._texts.seeds]
        centres = [self._centre(seed.members) if seed.grows else {} for seed in self._texts.seeds]
        undecided = self._undecided(index for group in groups for index in group.core) if any(centres) else []
        finder, elsewhere = Neighbours(centres), self._suggester.likeness_to_own_group(undecided)
        for index in undecided:
            least = max(PLACED, AGAINST_OWN_GROUP * elsewhere.get(index, 0.0))
            for _, number in finder.near(self._shared[index], least)[:1]:
                groups[number].placed.append(index)
        return groups

    def _suggested(self, taken: set[int]) -> Iterator[Group]:
        """A question that comes again word for word is a template's. A group that shares no phrase says nothing."""
        uses = Counter(text for text in self._items if text.endswith(("?", "？")))
        prompts = {index for index, text in enumerate(self._items) if uses[text] >= FEWEST_OCCASIONS}
        having = grouped((term, index) for index, item in enumerate(self._shared) for term in item if " " not in term)
        holders = {term: set(indices) for term, indices in having.items()}
        for group in self._suggester.suggest(self._undecided(taken | prompts)):
            sample = {index: self._items[index] for index in group.core[-SAMPLE:]}
            if phrases := titles.shared_phrases(sample, holders, self._language):
                group.keywords, group.pattern = titles.keywords_from(phrases), titles.pattern_from(phrases, set(sample))
                yield group

    def _add_lookalikes(self, groups: Sequence[Group], centres: Sequence[Vector]) -> None:
        """The items that are much like a firm group put in doubt that its problem has stopped."""
        in_firm = {index for group in groups if group.firm for index in group.core}
        finder = Neighbours([middle if group.firm else {} for group, middle in zip(groups, centres, strict=True)])
        for index in self._undecided(()):
            near = finder.near(self._shared[index], LOOKALIKE if index in in_firm else UNSORTED_LOOKALIKE)
            for likeness, number in near:
                if likeness >= NEAR_THE_BEST * near[0][0]:
                    groups[number].lookalikes.add(index)

    def _headline(self, group: Group, middle: Vector) -> titles.Headline:
        """The words of the problem are those that several of its items and changes have."""
        vectors = [
            *(self._shared[i] for i in group.core[-SAMPLE:]),
            *(self._changes[i] for i in group.changes[-SAMPLE:]),
        ]
        uses = Counter(term for vector in vectors for term in vector)
        subject = {term: weight for term, weight in total(vectors).items() if uses[term] > 1} or middle
        nearest = nlargest(MOST_HEADLINES_TRIED, group.core, key=lambda index: dot(self._shared[index], middle))
        answered = {index for change in group.changes for index in self._answers[change]}
        blocks = {index: self._blocks[index] for index in nearest}
        return titles.headline(blocks, lambda text: dot(self._vector(text), subject), answered)

    def _undecided(self, taken: Iterable[int]) -> list[int]:
        return sorted(set(range(len(self._items))).difference(taken, self._texts.decided))

    def _centre(self, members: Sequence[int]) -> Vector:
        return centre(self._shared[index] for index in members)

    def _vector(self, text: str) -> Vector:
        return self._index.vector(counts_of(text, self._language))
