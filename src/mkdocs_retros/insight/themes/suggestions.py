"""Groups of items that are worth suggesting as themes: alike in wording, from several retros, and with a name."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from mkdocs_retros.insight.themes import naming
from mkdocs_retros.insight.themes.clusters import cluster
from mkdocs_retros.insight.themes.naming import Phrase
from mkdocs_retros.insight.themes.terms import FILE_NAME, Space, Vector, dot, total, unit, words_of

# The mean cosine at which two groups become one; and the same within a group that proved too loose.
LIKENESS, CLOSER = 0.13, 0.18
FEWEST_RETROS = 3
# An item stays in its group when it is this like the others, against the group's median.
CENTRAL = 0.55
# Items this alike are one thing whatever they say.
# Beyond the second figure a tool wrote them, and all but their opening is filler.
TIGHT, BOILERPLATE = 0.25, 0.5
TWINS = 0.36
MOST, RARE_ELSEWHERE = 0.5, 0.4


@dataclass(frozen=True)
class Group:
    name: str
    pattern: str
    members: tuple[int, ...]
    id: str | None = None  # of a pinned theme


# Kept, since the themes and their suggester both ask, and most edits under `mkdocs serve` change no item.
@lru_cache(maxsize=1)
def weigh(subjects: tuple[str, ...]) -> tuple[Space, list[Vector]]:
    words = [words_of(subject) for subject in subjects]
    space = Space(words)
    return space, [space.vector(some) for some in words]


def suggest(
    subjects: tuple[str, ...], retro_of: tuple[int, ...], taken: frozenset[int], packages: frozenset[str]
) -> list[Group]:
    """`retro_of` numbers each item's retro, and `taken` has the items of pinned themes."""
    suggester = _Suggester(subjects, retro_of, packages)
    found = suggester.groups([index for index in range(len(subjects)) if index not in taken], LIKENESS)
    return list(suggester.without_twins(list(found)))


class _Suggester:
    def __init__(self, subjects: tuple[str, ...], retro_of: tuple[int, ...], packages: frozenset[str]) -> None:
        self.subjects, self.retro_of, self.packages = subjects, retro_of, packages
        _, self.vectors = weigh(subjects)
        self.holders: defaultdict[str, set[int]] = defaultdict(set)
        for index, vector in enumerate(self.vectors):
            for stem in vector:
                self.holders[stem].add(index)

    def groups(self, among: Sequence[int], likeness: float) -> Iterator[Group]:
        for found in cluster([self.vectors[index] for index in among], likeness):
            members = [among[place] for place in found]
            if not self._recurs(members):
                continue
            if group := self._named(members):
                yield group
            elif likeness < CLOSER:
                yield from self.groups(members, CLOSER)

    def without_twins(self, groups: list[Group]) -> Iterator[Group]:
        """Average linkage can leave one problem as two groups, whose centres are then much alike."""
        centres = [unit(total(self.vectors[index] for index in group.members)) for group in groups]
        for twins in cluster(centres, TWINS):
            members = sorted(index for place in twins for index in groups[place].members)
            joined = self._named(members) if len(twins) > 1 else None
            yield from [joined] if joined else (groups[place] for place in twins)

    def _recurs(self, members: Sequence[int]) -> bool:
        return len({self.retro_of[index] for index in members}) >= FEWEST_RETROS

    def _named(self, members: Sequence[int]) -> Group | None:
        central = _central({index: self.vectors[index] for index in members})
        tightness = statistics.fmean(central.values())
        texts = {index: self.subjects[index] for index in central}
        if tightness >= BOILERPLATE:
            texts = {index: naming.SENTENCE_BREAK.split(text, maxsplit=1)[0] for index, text in texts.items()}
        phrases = naming.shared_phrases({index: words_of(text) for index, text in texts.items()}, self.holders)
        if not phrases or (tightness < TIGHT and not _show_one_thing(phrases, len(central))):
            return None
        key = naming.key_phrases(phrases, self.packages)
        # An item with no word of the name is not what the name says.
        marks = [min((self.holders[s] for s in phrase.stems if s in self.holders), key=len) for phrase in key]
        kept = [index for index in central if any(index in holders for holders in marks)]
        pattern = naming.pattern_from(phrases, frozenset(kept))
        return Group(naming.name_from(key), pattern, tuple(kept)) if self._recurs(kept) and pattern else None


def _central(vectors: Mapping[int, Vector]) -> dict[int, float]:
    """The items that are not on the group's fringe, each with its mean likeness to the others."""
    summed = total(vectors.values())
    likeness = {index: (dot(vector, summed) - 1) / (len(vectors) - 1) for index, vector in vectors.items()}
    least = CENTRAL * statistics.median(likeness.values())
    return {index: value for index, value in likeness.items() if value >= least}


def _show_one_thing(phrases: Sequence[Phrase], size: int) -> bool:
    """One phrase or code term in most of the items, or two plain words in nearly all. One file is no problem."""
    telling = [p for p in phrases if p.coverage >= max(FEWEST_RETROS / size, MOST) and p.precision >= RARE_ELSEWHERE]
    telling = [phrase for phrase in telling if not FILE_NAME.search(phrase.written)]
    return (
        any(len(p.stems) > 1 or p.is_code for p in telling) or sum(p.coverage >= naming.NEARLY_ALL for p in telling) > 1
    )
