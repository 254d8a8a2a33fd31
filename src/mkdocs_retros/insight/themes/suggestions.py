"""Groups of items that are alike in wording and happened on several occasions, and which of them are firm."""

import math
from bisect import insort
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from mkdocs_retros.insight.themes.likeness import is_plain_term
from mkdocs_retros.insight.themes.titles import Headline
from mkdocs_retros.text.clusters import cluster
from mkdocs_retros.text.index import Neighbours, Vector, centre, dot, total
from mkdocs_retros.text.terms import FILE_ENDING
from mkdocs_retros.text.vocabulary import UNSPACED

FEWEST_OCCASIONS = 3
# The mean likeness at which two groups become one, at which they are one problem, and at which items are close.
LIKENESS, ONE_PROBLEM, TIGHT = 0.145, 0.22, 0.25
# The likeness at which a lone item joins a loose group.
JOINS_LOOSE = 0.24
# An item stays in a firm group when it is this like the others without its two best terms, and by its opening alone.
ITEM_BEYOND_NAMES, ITEM_OPENING = 0.085, 0.16
# An item that is close to no other stays only if its opening is this like that of one which is.
CLOSE_OPENING = 0.28
MOST_TRIMS, MOST_NEIGHBOURS = 6, 200
# The terms that a group shares most may be only a tool's name: "release", "please" and their pair.
NAME_TERMS = 3
# The likeness that must be left without them. A few items are more often alike by chance, so they need more,
# unless all have two subjects in common, whose words each add this much to their likeness.
BEYOND_THE_NAME, BY_CHANCE, TELLING = 0.078, 0.18, 0.07
# Short items this alike say one thing, and have no more words to agree on.
SAME_WORDS, ITEM_SAME_WORDS = 0.55, 0.45
# When a group's items are less like their centre than this, its problem is told in many ways, and some were missed.
MANY_WORDINGS = 0.4


@dataclass
class Group:
    """One theme's items and changes, by their indices, and the words for it."""

    core: list[int]  # the items that say what it is about
    firm: bool = True
    piece: bool = False  # it may be only a piece of a larger problem
    lookalikes: set[int] = field(default_factory=set)  # other items that are much like it
    placed: list[int] = field(default_factory=list)  # those that joined a reader's theme by likeness
    changes: list[int] = field(default_factory=list)
    rivals: list[int] = field(default_factory=list)  # other changes, which may be for it
    proposals: list[int] = field(default_factory=list)  # that were for it, and were declined
    headline: Headline | None = None
    keywords: str = ""
    pattern: str = ""


@dataclass(frozen=True)
class Suggester:
    """Groups items by their vectors. Each sequence has a value for every item."""

    vectors: Sequence[Vector]
    opening: Callable[[int], Vector]  # of an item's first sentence
    occasion_of: Sequence[int | None]
    places: frozenset[str]  # the terms of packages' names, which say where a problem was and not what

    def suggest(self, among: Sequence[int]) -> list[Group]:
        """Group the items at some indices. A firm part of a loose group would be judged without the rest's returns."""
        firm, loose = [], []
        for members in self._recurring(among, LIKENESS):
            if core := self._firm_core(members):
                firm.append(Group(core, piece=fmean(self._likeness_to_the_others(core)) < MANY_WORDINGS))
                continue
            cores = list(filter(None, map(self._firm_core, self._recurring(members, ONE_PROBLEM))))
            rest = sorted(set(members).difference(*cores))
            firm += [Group(part, piece=True, lookalikes=set(rest[-MOST_NEIGHBOURS:])) for part in cores]
            loose += [Group(rest, firm=False)] if self._recurs(rest) else []
        centres = Neighbours([centre(self.vectors[index] for index in group.core) for group in loose])
        for index in set(among).difference(*(group.core for group in firm + loose)):
            for _, number in centres.near(self.vectors[index], JOINS_LOOSE)[:1]:
                insort(loose[number].core, index)
        return firm + loose

    def likeness_to_own_group(self, among: Sequence[int]) -> dict[int, float]:
        """For each item that would be in a suggestion, its likeness to the centre of the others."""
        groups = self._recurring(among, LIKENESS)
        return dict(pair for group in groups for pair in zip(group, self._likeness_to_the_others(group), strict=True))

    def _clusters(self, among: Sequence[int], likeness: float) -> list[list[int]]:
        found = cluster([self.vectors[index] for index in among], likeness)
        return [[among[place] for place in places] for places in found]

    def _recurring(self, among: Sequence[int], likeness: float) -> Iterator[list[int]]:
        return filter(self._recurs, self._clusters(among, likeness))

    def _recurs(self, members: Sequence[int]) -> bool:
        return len({self.occasion_of[index] for index in members} - {None}) >= FEWEST_OCCASIONS

    def _likeness_to_the_others(self, members: Sequence[int]) -> Iterator[float]:
        summed = total(self.vectors[index] for index in members)
        square = dot(summed, summed)
        for vector in (self.vectors[index] for index in members):
            own, with_all = dot(vector, vector), dot(vector, summed)
            yield (with_all - own) / math.sqrt(square - 2 * with_all + own)

    def _firm_core(self, members: list[int]) -> list[int]:
        """The items that are so alike as to be one problem. One stray can vouch for another, so it trims repeatedly."""
        for _ in range(MOST_TRIMS):
            if not self._recurs(members):
                break
            before, members = members, self._without_fringe(members)
            if members == before:
                core = self._without_loners(members)
                is_firm = self._recurs(core) and self._shares_more_than_names(core) and not self._is_two_problems(core)
                return core if is_firm else []
        return []

    def _without_fringe(self, members: Sequence[int]) -> list[int]:
        """The items that open with the group's subject, and share more with the others than a word or two."""
        summed, others = total(self.vectors[index] for index in members), len(members) - 1

        def belongs(index: int) -> bool:
            rest = {term: (summed[term] - weight) / others for term, weight in self.vectors[index].items()}
            shares = sorted(weight * rest[term] for term, weight in self.vectors[index].items())
            is_broad = sum(shares[:-2]) >= ITEM_BEYOND_NAMES
            return sum(shares) >= ITEM_SAME_WORDS or (is_broad and dot(self.opening(index), rest) >= ITEM_OPENING)

        return list(filter(belongs, members))

    def _without_loners(self, members: Sequence[int]) -> list[int]:
        """An item that is faintly like all the others, and closely like none, shares only their setting."""
        close = {index for part in self._clusters(members, TIGHT) if len(part) > 1 for index in part}
        openings = [self.opening(index) for index in sorted(close)[:MOST_NEIGHBOURS]]
        return [i for i in members if i in close or any(dot(self.opening(i), one) >= CLOSE_OPENING for one in openings)]

    def _is_two_problems(self, members: Sequence[int]) -> bool:
        """Whether it has two large parts, which may share only a tool."""
        return sum(len(part) >= max(len(members) / 3, 2) for part in self._clusters(members, ONE_PROBLEM)) > 1

    def _shares_more_than_names(self, members: Sequence[int]) -> bool:
        """Whether the items are still alike without the names that they share. A package or a file is no problem."""
        vectors = [self.vectors[index] for index in members]
        summed, pairs = total(vectors), len(vectors) * (len(vectors) - 1)
        squares = total({term: weight * weight for term, weight in vector.items()} for vector in vectors)
        # What each term adds to the mean likeness between two of the items.
        adds = {term: (weight * weight - squares[term]) / pairs for term, weight in summed.items()}
        ranked = sorted(adds, key=adds.__getitem__, reverse=True)
        shares = [0.0 if term in self.places or FILE_ENDING.search(term) else adds[term] for term in ranked]
        if sum(shares) >= SAME_WORDS or UNSPACED.search(max(summed, key=summed.__getitem__)):
            return sum(shares) >= SAME_WORDS  # read in pairs of characters, one long word passes for many
        # The telling words or phrases that every item has. "gh pr view" is one subject: three words, less two pairs.
        common = set.intersection(*map(set, vectors)) - self.places
        telling = {term for term in common if is_plain_term(term) and adds[term] >= TELLING}
        subjects = len(telling) - sum(" " in term and telling.issuperset(term.split()) for term in common)
        return sum(shares[NAME_TERMS:]) >= BEYOND_THE_NAME + (0 if subjects > 1 else BY_CHANCE / len(members))
