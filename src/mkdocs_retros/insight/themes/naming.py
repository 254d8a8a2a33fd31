"""A name for a group of items, from the phrases that they share and others lack."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.themes.terms import FILE_NAME, Word

LONGEST_PHRASE = 4
LENGTH_BONUS = {1: 1.0, 2: 1.9, 3: 2.3, 4: 2.4}
MOST_CANDIDATES = 60
MOST_PHRASES, MOST_WORDS = 3, 6
# A later phrase joins the name when it is nearly as telling as the first.
WORTH_ADDING = 0.4
LEAST_COVERAGE, NEARLY_ALL = 0.3, 0.8
# what makes "MD053", "oldText" or "vi.fn" a code term
CODE_LIKE = re.compile(r"[\d_.]|\w[A-Z]")
# the gap in "link reference" or "link-reference"
WORD_GAP = re.compile("[ -]")
# the end of a sentence, before the capital or code that opens the next
SENTENCE_BREAK = re.compile(r"(?<=[.!?。])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)\s+")


@dataclass(frozen=True)
class Phrase:
    stems: tuple[str, ...]
    written: str
    coverage: float  # the share of the group's items that have it
    precision: float  # the share of all items with its words that are in the group
    finds: frozenset[int]  # the items that a search for it is likely to find

    @property
    def score(self) -> float:
        return (
            self.coverage * math.sqrt(self.precision) * LENGTH_BONUS[len(self.stems)] * (1.2 if self.is_code else 1.0)
        )

    @property
    def is_code(self) -> bool:
        return bool(CODE_LIKE.search(self.written))


def shared_phrases(group: Mapping[int, Sequence[Word]], holders: Mapping[str, set[int]]) -> list[Phrase]:
    """The phrases in two or more of a group's items, the most telling first."""
    spellings: defaultdict[tuple[str, ...], dict[int, tuple[Word, ...]]] = defaultdict(dict)
    for index, words in group.items():
        found: dict[tuple[str, ...], tuple[Word, ...]] = {}
        run: tuple[Word, ...] = ()
        for word in words:
            run = (*run[1 - LONGEST_PHRASE :], word) if word.joint is not None else (word,)
            stems = tuple(part.stem for part in run)
            for start in range(len(run)):
                if not (run[start].weak or (word.weak and len(run) - start > 2)):
                    found.setdefault(stems[start:], run[start:])
        for stems, written in found.items():
            spellings[stems][index] = written
    common = sorted(
        (s for s in spellings if len(spellings[s]) > 1), key=lambda s: -len(spellings[s]) * LENGTH_BONUS[len(s)]
    )
    phrases = []
    for stems in common[:MOST_CANDIDATES]:
        everywhere = set.intersection(*sorted((holders[stem] for stem in stems if stem in holders), key=len))
        ways = Counter(map(_written, spellings[stems].values()))
        spelling = ways.most_common(1)[0][0]
        if len(ways) > 2 and all(any(char.isdigit() for char in way) for way in ways):
            continue  # "WP01" is one of many, and no name for them all
        inside = sum(index in everywhere for index in group)
        finds = frozenset((everywhere - group.keys()) | spellings[stems].keys())
        phrases.append(Phrase(stems, spelling, len(spellings[stems]) / len(group), inside / len(everywhere), finds))
    return sorted(phrases, key=lambda phrase: (-phrase.score, phrase.stems))


def _written(words: Sequence[Word]) -> str:
    # Pairs of Japanese or Chinese characters overlap, and have no joint.
    return words[0].written + "".join(
        word.joint + word.written if word.joint else word.written[1:] for word in words[1:]
    )


def key_phrases(phrases: Sequence[Phrase], packages: frozenset[str]) -> list[Phrase]:
    """Those that make the name."""

    def is_place(phrase: Phrase) -> bool:
        """A package or a file says where the problem was, and not what it was."""
        in_package_name = "-" in phrase.written and any(phrase.written in name for name in packages)
        return in_package_name or (
            bool(FILE_NAME.search(phrase.written)) and not (phrase is phrases[0] and phrase.coverage >= NEARLY_ALL)
        )

    usable = [p for p in phrases if p.coverage >= LEAST_COVERAGE and not is_place(p)] or phrases
    chosen: list[Phrase] = []
    for phrase in usable:
        used = {stem for taken in chosen for stem in taken.stems}
        fits = len(chosen) < MOST_PHRASES and len(used) + len(phrase.stems) <= MOST_WORDS
        if not chosen or (fits and used.isdisjoint(phrase.stems) and phrase.score >= WORTH_ADDING * chosen[0].score):
            chosen.append(phrase)
    if all(len(phrase.stems) == 1 for phrase in chosen):
        # Rare words alone lack a subject, which is the word that nearly every item has.
        subject = max(usable, key=lambda phrase: phrase.coverage)
        if subject.coverage >= NEARLY_ALL:
            return [subject, *(p for p in chosen if set(p.stems).isdisjoint(subject.stems))]
    # A phrase says more than a word, so it leads.
    return sorted(chosen, key=lambda phrase: len(phrase.stems) == 1)


def name_from(phrases: Sequence[Phrase]) -> str:
    first, *rest = (phrase.written for phrase in phrases)
    return f"{first}: {', '.join(rest)}" if rest else first


def capitalised(name: str, html: str) -> str:
    """With a capital, unless the authors write its first word as code, like `git` or `pi-autoformat`."""
    first = name.split()[0].rstrip(":")
    return (
        name
        if not first.islower() or CODE_LIKE.search(first) or f"<code>{first}" in html
        else name[0].upper() + name[1:]
    )


def pattern_from(phrases: Sequence[Phrase], members: frozenset[int]) -> str:
    """A regular expression that finds most of a group's items and few others, for pinning it."""
    chosen: list[Phrase] = []
    found: frozenset[int] = frozenset()

    def fit(items: frozenset[int]) -> float:
        return len(items & members) / (len(items) + len(members))

    for _ in range(MOST_PHRASES):
        best = max(phrases, key=lambda phrase: fit(found | phrase.finds))
        if fit(found | best.finds) <= fit(found):
            break
        chosen, found = [*chosen, best], found | best.finds
    words = (WORD_GAP.split(phrase.written.lower()) for phrase in chosen)
    return "|".join(r"\b" * parts[0].isascii() + "[ -]".join(map(re.escape, parts)) for parts in words)
