"""A few words for a group of items, from the phrases that they share and others lack."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.themes.likeness import is_generic_word
from mkdocs_retros.text.terms import FILE_ENDING, Word

Stems = tuple[str, ...]

LONGEST_PHRASE = 4
LENGTH_BONUS = {1: 1.0, 2: 1.9, 3: 2.3, 4: 2.4}
CODE_BONUS = 1.2
MOST_CANDIDATES = 40
MOST_PHRASES, MOST_WORDS = 3, 6
# A later phrase joins the keywords when it is nearly as telling as the first.
WORTH_ADDING = 0.4
LEAST_COVERAGE = 0.3
# what makes "MD053", "oldText" or "vi.fn" a code term
CODE_LIKE = re.compile(r"[\d_.]|\w[A-Z]")
# the gap in "link reference" or "link-reference"
WORD_GAP = re.compile("[ -]")


@dataclass(frozen=True)
class Phrase:
    """A run of words that several items of a group have."""

    stems: Stems
    written: str
    coverage: float  # the share of the group's items that have it
    precision: float  # the share of all items with its words that are in the group
    finds: frozenset[int]  # the items that a search for it is likely to find

    @property
    def score(self) -> float:
        """How telling it is."""
        bonus = CODE_BONUS if CODE_LIKE.search(self.written) else 1.0
        return self.coverage * math.sqrt(self.precision) * LENGTH_BONUS[len(self.stems)] * bonus


def shared_phrases(group: Mapping[int, Sequence[Word]], holders: Mapping[str, set[int]], language: str) -> list[Phrase]:
    """The phrases in two or more of a group's items, the most telling first. `holders` has the items of each stem."""
    spellings: defaultdict[Stems, dict[int, str]] = defaultdict(dict)
    for index, words in group.items():
        for run in _runs(words, language):
            spellings[tuple(word.stem for word in run)].setdefault(index, _written(run))
    common = [stems for stems in spellings if len(spellings[stems]) > 1]
    common.sort(key=lambda stems: -len(spellings[stems]) * LENGTH_BONUS[len(stems)])
    phrases = []
    for stems in common[:MOST_CANDIDATES]:
        ways = Counter(spellings[stems].values())
        if _is_numbered(ways):
            continue
        everywhere = set.intersection(*sorted((holders[stem] for stem in stems), key=len))
        inside = sum(index in everywhere for index in group)
        finds = frozenset((everywhere - group.keys()) | spellings[stems].keys())
        coverage = len(spellings[stems]) / len(group)
        phrases.append(Phrase(stems, ways.most_common(1)[0][0], coverage, inside / max(len(everywhere), 1), finds))
    return sorted(phrases, key=lambda phrase: (-phrase.score, phrase.stems))


def _runs(words: Sequence[Word], language: str) -> Iterator[Sequence[Word]]:
    """Runs of joined words. A word that says nothing alone may only end a pair: the "calls" of "Edit calls"."""
    start = 0
    for end, word in enumerate(words, 1):
        if word.joint is None:
            start = end - 1
        longest = 2 if is_generic_word(word.stem, language) else LONGEST_PHRASE
        for first in range(max(start, end - longest), end):
            if not is_generic_word(words[first].stem, language):
                yield words[first:end]


def _written(run: Sequence[Word]) -> str:
    # Pairs of Japanese or Chinese characters overlap, and have no joint.
    return run[0].written + "".join(word.joint + word.written if word.joint else word.written[1:] for word in run[1:])


def _is_numbered(ways: Mapping[str, int]) -> bool:
    """Whether it is like "WP01": one of many, and no name for them all."""
    return len(ways) > 2 and all(any(char.isdigit() for char in way) for way in ways)


def keywords_from(phrases: Sequence[Phrase]) -> str:
    """The most telling phrases that have no word in common, with commas between them."""
    usable = [p for p in phrases if p.coverage >= LEAST_COVERAGE and not FILE_ENDING.search(p.written)] or phrases
    chosen = list(usable[:1])
    for phrase in usable[1:]:
        used = {stem for taken in chosen for stem in taken.stems}
        fits = len(chosen) < MOST_PHRASES and len(used) + len(phrase.stems) <= MOST_WORDS
        if fits and used.isdisjoint(phrase.stems) and phrase.score >= WORTH_ADDING * chosen[0].score:
            chosen.append(phrase)
    return ", ".join(phrase.written for phrase in chosen)


def pattern_from(phrases: Sequence[Phrase], members: frozenset[int]) -> str:
    """A regular expression that finds most of a group's items and few others, for pinning it."""
    chosen: list[Phrase] = []
    found: frozenset[int] = frozenset()

    def fit(items: frozenset[int]) -> float:
        return len(items & members) / (len(items) + len(members))

    while len(chosen) < MOST_PHRASES:
        best = max(phrases, key=lambda phrase: fit(found | phrase.finds))
        if fit(found | best.finds) <= fit(found):
            break
        chosen.append(best)
        found |= best.finds
    return "|".join(_as_pattern(phrase.written.lower()) for phrase in chosen)


def _as_pattern(written: str) -> str:
    pattern = "[ -]".join(map(re.escape, WORD_GAP.split(written)))
    return rf"\b{pattern}" if written[0].isascii() else pattern
