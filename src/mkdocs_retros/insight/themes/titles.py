"""The words for a theme: a title from an author's own sentence, and keywords from the phrases that its items share."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from mkdocs_retros.insight.themes.likeness import LONGEST_TEXT, is_generic_word, opening_of
from mkdocs_retros.model.entries import Entry
from mkdocs_retros.text.terms import FILE_ENDING, Word
from mkdocs_retros.text.vocabulary import any_of, tables

SHORTEST, FULL_LENGTH, LONG, LONGEST = 25, 60, 130, 220
# What a title keeps of its merit: for each word of code, for each that tells of one occasion, and for quoting someone.
CODE_WORD, OCCASION_WORD, QUOTING = 0.9, 0.75, 0.7
# What it gains when a change was made for its item, since the verdict is about that.
ANSWERED = 1.25
BRACKETS = ("()", "{}", "[]", "“”")
# where an entry's first block ends
BLOCK_END = re.compile(r"</p>|<(?:br|ul|ol|pre)\b")
# "(see turn 12)", and not the brackets of "run()"
ASIDE = re.compile(r" \((?:[^()]|\([^()]{0,80}\)){0,200}\)")
# what stands before the problem: "❌ ", "[tooling] ", "During step 3, ", "Cycle 1: ", "W3-F3 — " and "2026-03-02 — "
PREFACE = re.compile(
    r"(?i)^(?:[^\w\s]{1,3} |\[[^\]]{1,40}\] "
    rf"|(?:{any_of('title', 'when')}) [^,]{{1,60}}, "
    rf"|(?:(?:\w+ )?\d[\d-]{{0,9}}|(?:[a-z]\d{{1,2}}-?){{1,2}})(?::| [—–-]) )+"
)
# how many there were that time: the "Three " of "Three builds failed", and the end of "It failed three times"
TALLY = re.compile(
    rf"(?i)^(?:all )?(?:\d{{1,3}}|{any_of('title', 'counts')}) (?!of |times )"
    rf"|,? (?:(?:\d{{1,3}}|{any_of('title', 'counts')}) times|{any_of('title', 'repeats')})$"
)
# where a sentence can end early: "; ", " — ", ", so ", " because "; and not within "the docs: commit"
CLAUSE_END = re.compile(
    rf"; | [—–·] |: (?!commit)|, (?:{any_of('title', 'after_comma')}) | (?:{any_of('title', 'subordinate')}) "
)
# "src/queue.ts", "{ a }"
CODE_MARK = re.compile(r"[/{}=<>|]|\w[._(]\w")
# "#12", "[#12]", "3", "2/4"; not "MD053"
NUMERAL = re.compile(r"\W*\d")
# 'She said "use the other one, not this"', which tells of a reaction and not of the problem
SPEECH = re.compile(r'["“](?:[^"“” ]{1,40} ){4,40}[^"“” ]{1,40}["”]')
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
class Headline:
    """The opening sentence of a theme's most typical item, and the whole phrase of it that names the problem."""

    item: int
    sentence: str
    short: str  # empty when no item has such a phrase that is short enough


def first_block(entry: Entry) -> str:
    """An entry's heading or first paragraph. In its `text`, a heading runs on into what follows."""
    html = BLOCK_END.split(entry.html, maxsplit=1)[0]
    return (Markup(html).striptags() or entry.text)[:LONGEST_TEXT]


def headline(texts: Mapping[int, str], likeness: Callable[[str], float], answered: Container[int] = ()) -> Headline:
    """The best of the items' openings. `likeness` says how near a text is to the middle of the theme."""

    def merit(candidate: Headline) -> float:
        gain = ANSWERED if candidate.item in answered else 1
        return likeness(candidate.short) * _readability(candidate.short) * gain

    openings = {index: opening_of(text) for index, text in texts.items()}
    candidates = [Headline(index, opening, short) for index, opening in openings.items() for short in _phrases(opening)]
    candidates = [one for one in candidates if len(one.short) <= LONG] or candidates
    return max(candidates, key=merit, default=Headline(*next(iter(openings.items())), ""))


def _phrases(sentence: str) -> Iterator[str]:
    """A sentence without its asides, up to each place where it can end. None is cut within a clause."""
    bare = PREFACE.sub("", ASIDE.sub("", sentence)).rstrip(".。:; ")
    for end in (len(bare), *(found.start() for found in CLAUSE_END.finditer(bare, SHORTEST))):
        if 0 < end <= LONGEST and _is_balanced(bare[:end]):
            yield TALLY.sub("", bare[:end].rstrip(","))


def _is_balanced(text: str) -> bool:
    return text.count('"') % 2 == 0 and all(text.count(pair[0]) == text.count(pair[1]) for pair in BRACKETS)


def _readability(title: str) -> float:
    known, words = tables()["title"], title.lower().split()
    particular = {*known["occasion"], *known["counts"], *known["repeats"]}
    ease = CODE_WORD ** sum(bool(CODE_MARK.search(word)) for word in words)
    ease *= OCCASION_WORD ** sum(word.strip(",:") in particular or bool(NUMERAL.match(word)) for word in words)
    if SPEECH.search(title):
        ease *= QUOTING
    return ease * math.sqrt(min(len(title) / FULL_LENGTH, 1))


def capitalised(text: str, html: str) -> str:
    """With a capital, unless `html` has its first word as code, like `git` or `pi-autoformat`."""
    first = text.partition(" ")[0].rstrip(":,")
    if not first.islower() or CODE_LIKE.search(first) or f"<code>{first}" in html:
        return text
    return text[0].upper() + text[1:]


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
