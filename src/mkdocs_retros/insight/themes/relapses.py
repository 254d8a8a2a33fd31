"""Problems that came back, on their author's word: "the testing skill already says so". Two retros can show that."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.themes.fixes import known_as
from mkdocs_retros.insight.themes.likeness import Centres
from mkdocs_retros.insight.themes.ties import FIRM_ITEM
from mkdocs_retros.text.index import Vector, dot
from mkdocs_retros.text.terms import listed

# "agents" in "agents.md", "testing" in "the testing skill"
WORD = re.compile(r"[\w-]+")


@dataclass(frozen=True)
class Remedy:
    """A change, and an item of its own retro that it was made for."""

    item: int
    vector: Vector
    files: Sequence[str]


def relapses(
    remedies: Sequence[Remedy], vectors: Sequence[Vector], texts: Mapping[int, str], retro_of: Sequence[int]
) -> list[list[int]]:
    """Groups of the items that `texts` has: one that had a change, and the later ones that admit to going against it.

    A later item must name a file that was changed, and be like both the change and the first item.
    """
    usable = [remedy for remedy in remedies if remedy.item in texts and remedy.files]
    finder = Centres({number: remedy.vector for number, remedy in enumerate(usable)})
    first_of: dict[int, int] = {}
    for index in sorted(texts) if usable else ():
        words = set(WORD.findall(texts[index].lower()))
        if words.isdisjoint(listed("breach")):
            continue
        for _, number in finder.near(vectors[index], FIRM_ITEM):
            earlier, names = usable[number].item, map(known_as, usable[number].files)
            is_return = retro_of[index] > retro_of[earlier] and dot(vectors[index], vectors[earlier]) >= FIRM_ITEM
            if is_return and not words.isdisjoint(names):
                # A return may have had a change and a return of its own.
                first_of[index] = first_of.get(earlier, earlier)
                break
    returns = defaultdict(list)
    for index, first in first_of.items():
        returns[first].append(index)
    return [[first, *later] for first, later in returns.items()]
