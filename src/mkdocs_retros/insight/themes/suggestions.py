"""Groups of items that are alike in wording and happened on several occasions, and which of them are firm."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from mkdocs_retros.insight.themes.likeness import is_plain_term, likeness_beyond_names, likeness_to_the_others
from mkdocs_retros.text.clusters import cluster
from mkdocs_retros.text.index import Neighbours, Vector, centre, dot, total
from mkdocs_retros.text.terms import FILE_ENDING
from mkdocs_retros.text.vocabulary import UNSPACED

FEWEST_OCCASIONS = 3
# The mean likeness at which two groups become one, and the likeness at which a lone item joins a loose group.
LIKENESS, JOINS_LOOSE = 0.145, 0.24
# Items that are this alike are close.
TIGHT = 0.25
# A part of a looser group is a problem of its own, whatever lies near it, when it is this alike without its names.
UNMISTAKABLE = 0.175
# Two large parts of a group that are less alike than this are two problems with one tool.
ONE_PROBLEM, LARGE_PART = 0.22, 1 / 3
# So are its two halves when, names apart, they have less than this share of the likeness within them.
ACROSS_HALVES = 2 / 3
# An item is a stray when its likeness to the others is less than this share of what is usual among them.
STRAY = 2 / 3
# An item stays in a firm group when it is this like the others without its two best terms, and by its opening alone.
ITEM_BEYOND_NAMES, ITEM_OPENING = 0.085, 0.16
# Its opening must also be this like theirs, since a later sentence may only mention the subject.
OPENINGS = 0.13
# An item that is in no tight part stays only if its opening is this like that of one which is.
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


@dataclass(frozen=True)
class Suggestion:
    """A suggested group of items, by index."""

    members: tuple[int, ...]
    firm: bool
    nearby: tuple[int, ...] = ()  # the rest of the looser group that it was found in
    piece: bool = False  # it may be only a piece of a larger problem


@dataclass(frozen=True)
class Suggester:
    """Groups items by their vectors. Each sequence has a value for every item."""

    vectors: Sequence[Vector]
    openings: Sequence[Vector]  # of the first sentences
    occasion_of: Sequence[int | None]
    places: frozenset[str]  # the terms of packages' names, which say where a problem was and not what

    def suggest(self, among: Sequence[int]) -> list[Suggestion]:
        """Group the items at some indices."""
        found: list[Suggestion] = []
        loose: list[list[int]] = []
        for members in filter(self.recurs, self._clusters(among, LIKENESS)):
            core = self._firm_core(members)
            halves = self._halves(core)
            if core and not halves:
                found.append(self._firm(core))
                continue
            cores = self._firm_parts(halves or self._clusters(members, ONE_PROBLEM))
            rest = sorted(set(members).difference(*cores))
            nearby = tuple(rest[-MOST_NEIGHBOURS:])
            found += [
                self._firm(part, nearby, piece=bool(halves) or not self._stands_apart(part, members)) for part in cores
            ]
            if self.recurs(rest):
                loose.append(rest)
        grouped = set[int]().union(*loose, *(suggestion.members for suggestion in found))
        joining = self._joining(loose, [index for index in among if index not in grouped])
        return found + [Suggestion(tuple(sorted(group + joining[n])), firm=False) for n, group in enumerate(loose)]

    def likeness_to_own_group(self, among: Sequence[int]) -> dict[int, float]:
        """For each item that would be in a suggestion, its likeness to the centre of the others."""
        likeness: dict[int, float] = {}
        for members in filter(self.recurs, self._clusters(among, LIKENESS)):
            vectors = [self.vectors[index] for index in members]
            likeness.update(zip(members, likeness_to_the_others(vectors), strict=True))
        return likeness

    def _clusters(self, among: Sequence[int], likeness: float) -> list[list[int]]:
        found = cluster([self.vectors[index] for index in among], likeness)
        return [[among[place] for place in places] for places in found]

    def recurs(self, members: Sequence[int]) -> bool:
        """Whether they happened on enough occasions to be a theme."""
        return len({self.occasion_of[index] for index in members} - {None}) >= FEWEST_OCCASIONS

    def _firm(self, members: Sequence[int], nearby: tuple[int, ...] = (), *, piece: bool = False) -> Suggestion:
        cohesion = fmean(likeness_to_the_others([self.vectors[index] for index in members]))
        return Suggestion(tuple(members), firm=True, nearby=nearby, piece=piece or cohesion < MANY_WORDINGS)

    def _firm_core(self, members: Sequence[int]) -> list[int]:
        """The items that are so alike as to be one problem, if there are any."""
        core = self._without_strays(self._without_loners(self._core(members)))
        is_firm = self.recurs(core) and self._shares_more_than_names(core) and not self._is_two_problems(core)
        return core if is_firm else []

    def _firm_parts(self, parts: Sequence[Sequence[int]]) -> list[list[int]]:
        return [core for core in map(self._firm_core, parts) if core and not self._halves(core)]

    def _halves(self, members: Sequence[int]) -> list[list[int]]:
        """The two large parts that were joined last, if little but names joins them. Otherwise none."""
        if len(members) < 2 * FEWEST_OCCASIONS:
            return []
        found = cluster([self.vectors[index] for index in members], 0, fewest=2)
        halves = [[members[place] for place in places] for places in found]
        if len(halves) != 2 or min(map(len, halves)) < max(LARGE_PART * len(members), FEWEST_OCCASIONS):
            return []
        a, b = (total(self.vectors[index] for index in half) for half in halves)
        shares = sorted((a[term] * b[term] for term in a.keys() & b.keys()), reverse=True)
        across = sum(shares[NAME_TERMS:]) / (len(halves[0]) * len(halves[1]))
        within = fmean(sum(self._ranked_shares(half)[NAME_TERMS:]) for half in halves)
        return halves if across < ACROSS_HALVES * within else []

    def _without_strays(self, members: Sequence[int]) -> list[int]:
        """An item that is far less like the others than they are like each other is about something else."""
        vectors = {index: self.vectors[index] for index in members}
        summed = total(vectors.values())
        likeness = {index: dot(vector, summed) - dot(vector, vector) for index, vector in vectors.items()}
        least = STRAY * median(likeness.values() or [0])
        return [index for index in members if likeness[index] >= least]

    def _without_loners(self, members: Sequence[int]) -> list[int]:
        """An item that is faintly like all the others, and closely like none, shares only their setting."""
        close = {index for part in self._clusters(members, TIGHT) if len(part) > 1 for index in part}
        openings = [self.openings[index] for index in sorted(close)[:MOST_NEIGHBOURS]]

        def opens_like_one(index: int) -> bool:
            return any(dot(self.openings[index], opening) >= CLOSE_OPENING for opening in openings)

        return [index for index in members if index in close or opens_like_one(index)]

    def _stands_apart(self, core: Sequence[int], members: Sequence[int]) -> bool:
        """A piece of a larger problem would be judged without the rest's returns and changes."""
        if sum(self._ranked_shares(core)[NAME_TERMS:]) >= UNMISTAKABLE:
            return True
        middle = centre(self.vectors[index] for index in core)
        near = sum(dot(self.vectors[index], middle) >= TIGHT for index in set(members[:MOST_NEIGHBOURS]) - set(core))
        return near <= LARGE_PART * len(core)

    def _is_two_problems(self, members: Sequence[int]) -> bool:
        parts = self._clusters(members, ONE_PROBLEM)
        return sum(len(part) >= max(LARGE_PART * len(members), 2) for part in parts) > 1

    def _core(self, members: Sequence[int]) -> list[int]:
        """One stray can vouch for another, so the fringe is taken off until none is left."""
        for _ in range(MOST_TRIMS):
            core = self._without_fringe(members)
            if len(core) == len(members):
                return core
            members = core
        return []

    def _without_fringe(self, members: Sequence[int]) -> list[int]:
        """The items that open with the group's subject, and share more with the others than a word or two."""
        if len(members) < FEWEST_OCCASIONS:
            return []
        summed, others = total(self.vectors[index] for index in members), len(members) - 1

        openings = total(self.openings[index] for index in members)

        def belongs(index: int) -> bool:
            vector, opening = self.vectors[index], self.openings[index]
            rest = {term: (summed[term] - weight) / others for term, weight in vector.items()}
            if dot(vector, rest) >= ITEM_SAME_WORDS:
                return True
            broad = likeness_beyond_names(vector, rest) >= ITEM_BEYOND_NAMES
            opens_alike = (dot(opening, openings) - dot(opening, opening)) / others >= OPENINGS
            return broad and opens_alike and dot(opening, rest) >= ITEM_OPENING

        return list(filter(belongs, members))

    def _shares_more_than_names(self, members: Sequence[int]) -> bool:
        """Whether the items are still alike without the names that they share. A tool or a file is no problem."""
        shares = self._ranked_shares(members)
        middle = total(self.vectors[index] for index in members)
        if UNSPACED.search(max(middle, key=middle.__getitem__)):
            return sum(shares) >= SAME_WORDS  # read in pairs of characters, one long word passes for many
        beyond = sum(shares[NAME_TERMS:])
        by_chance = 0 if self._shared_subjects(members) > 1 else BY_CHANCE / len(members)
        return sum(shares) >= SAME_WORDS or beyond >= BEYOND_THE_NAME + by_chance

    def _ranked_shares(self, members: Sequence[int]) -> list[float]:
        """What each term adds to the items' likeness, most first. A package or a file adds nothing."""
        by_term = _shares_of_likeness([self.vectors[index] for index in members])
        terms = sorted(by_term, key=by_term.__getitem__, reverse=True)
        return [0.0 if term in self.places or FILE_ENDING.search(term) else by_term[term] for term in terms]

    def _shared_subjects(self, members: Sequence[int]) -> int:
        """How many separate telling words or phrases every item has. "gh pr view" is one: three words, two pairs."""
        shares = _shares_of_likeness([self.vectors[index] for index in members])
        common = set.intersection(*(set(self.vectors[index]) for index in members)) - self.places
        telling = {term for term in common if is_plain_term(term) and shares[term] >= TELLING}
        return len(telling) - sum(" " in term and telling.issuperset(term.split()) for term in common)

    def _joining(self, groups: Sequence[Sequence[int]], lone: Sequence[int]) -> defaultdict[int, list[int]]:
        """By the number of a group, the lone items that are nearest to it."""
        centres = Neighbours([centre(self.vectors[index] for index in group) for group in groups])
        joining = defaultdict(list)
        for index in lone:
            for _, number in centres.near(self.vectors[index], JOINS_LOOSE)[:1]:
                joining[number].append(index)
        return joining


def _shares_of_likeness(vectors: Sequence[Vector]) -> dict[str, float]:
    """What each term adds to the mean likeness between two of the items."""
    squares = total({term: weight * weight for term, weight in vector.items()} for vector in vectors)
    pairs = len(vectors) * (len(vectors) - 1)
    return {term: (weight * weight - squares[term]) / pairs for term, weight in total(vectors).items()}
