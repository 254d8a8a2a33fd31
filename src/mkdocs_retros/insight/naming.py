"""A name for a group of items, from the phrases that they share and others lack."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.terms import Word

LONGEST_PHRASE = 4
LENGTH_BONUS = {1: 1.0, 2: 1.6, 3: 1.9, 4: 2.0}
MOST_CANDIDATES = 60
MOST_PHRASES, MOST_WORDS = 3, 5
# A later phrase joins the name when it is nearly as telling as the first.
WORTH_ADDING = 0.4
# the end of a sentence, before the capital or code that opens the next
SENTENCE_BREAK = re.compile(r"(?<=[.!?。])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)\s+")


@dataclass(frozen=True)
class Phrase:
    stems: tuple[str, ...]
    written: str
    coverage: float  # the share of the group's items that have it
    precision: float  # the share of all items with its words that are in the group

    @property
    def score(self) -> float:
        code_like = not self.written.replace(" ", "").isalpha() or self.written[1:] != self.written[1:].lower()
        return self.coverage * self.precision**0.5 * LENGTH_BONUS[len(self.stems)] * (1.15 if code_like else 1.0)


def shared_phrases(group: Mapping[int, Sequence[Word]], holders: Mapping[str, set[int]]) -> list[Phrase]:
    """The phrases in two or more of a group's items, the most telling first. `holders` gives the items with each word."""
    spellings: defaultdict[tuple[str, ...], list[tuple[Word, ...]]] = defaultdict(list)
    for words in group.values():
        found: dict[tuple[str, ...], tuple[Word, ...]] = {}
        run: tuple[Word, ...] = ()
        for word in words:
            run = (*run[1 - LONGEST_PHRASE :], word) if word.joined else (word,)
            stems = tuple(part.stem for part in run)
            for start in range(len(run)):
                found.setdefault(stems[start:], run[start:])
        for stems, written in found.items():
            spellings[stems].append(written)
    common = sorted((s for s in spellings if len(spellings[s]) > 1), key=lambda s: -len(spellings[s]) * LENGTH_BONUS[len(s)])
    phrases = []
    for stems in common[:MOST_CANDIDATES]:
        everywhere = set.intersection(*sorted((holders[stem] for stem in stems), key=len))
        spelling = Counter(map(_written, spellings[stems])).most_common(1)[0][0]
        inside = sum(index in everywhere for index in group)
        phrases.append(Phrase(stems, spelling, len(spellings[stems]) / len(group), inside / len(everywhere)))
    return sorted(phrases, key=lambda phrase: (-phrase.score, phrase.stems))


def _written(words: Sequence[Word]) -> str:
    if words[0].written >= "\u3040" and len(words[0].written) == 2 and words[0].written < "\ua000":
        return words[0].written + "".join(word.written[1:] for word in words[1:])
    return " ".join(word.written for word in words)


def key_phrases(phrases: Sequence[Phrase]) -> list[Phrase]:
    chosen: list[Phrase] = []
    for phrase in phrases:
        used = {stem for taken in chosen for stem in taken.stems}
        fits = len(chosen) < MOST_PHRASES and len(used) + len(phrase.stems) <= MOST_WORDS
        if not chosen or (fits and used.isdisjoint(phrase.stems) and phrase.score >= WORTH_ADDING * chosen[0].score):
            chosen.append(phrase)
    return chosen


def name_from(phrases: Sequence[Phrase]) -> str:
    first, *rest = (phrase.written for phrase in phrases)
    opening = first.split()[0]
    first = first[0].upper() + first[1:] if opening.isalpha() and opening.islower() else first
    return f"{first}: {', '.join(rest)}" if rest else first


def pattern_from(phrases: Sequence[Phrase]) -> str:
    """A regular expression that finds a group's items and few others, for pinning it."""
    exact = [phrase for phrase in phrases if phrase.precision >= 0.6][:12] or list(phrases[:1])
    shortest = [p for p in exact if not any(q is not p and f" {' '.join(q.stems)} " in f" {' '.join(p.stems)} " for q in exact)]
    joint = "" if shortest[0].written >= "\u3040" else r"\w*[ -]"
    return "|".join(re.escape(p.written) if not joint else joint.join(map(re.escape, p.stems)) for p in shortest[:3])
