"""The words for a theme: a title from an author's own sentence, and keywords from the phrases that its items share."""

import math
import re
from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_retros.insight.themes.likeness import LONGEST_TEXT, MOST_REMEMBERED, generic_stems, opening_of, subject_of
from mkdocs_retros.link.promises import REMARK
from mkdocs_retros.text.strings import has_digit
from mkdocs_retros.text.terms import FILE_ENDING, words
from mkdocs_retros.text.vocabulary import any_of, tables

SHORTEST, FULL_LENGTH, LONG, LONGEST = 25, 60, 130, 220
# What a title keeps of its merit for each word of code, and for each that tells of one occasion.
CODE_WORD, OCCASION_WORD = 0.9, 0.75
# What it gains when a change was made for its item, since the verdict is about that.
ANSWERED = 1.25
BRACKETS = ("()", "{}", "[]", "“”")
# where an entry's first block ends
BLOCK_END = re.compile(r"</p>|<(?:br|ul|ol|pre)\b")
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


class Headline(NamedTuple):
    """The opening sentence of a theme's most typical item, and the whole phrase of it that names the problem."""

    item: int
    sentence: str
    short: str  # empty when no item has such a phrase that is short enough


@lru_cache(maxsize=MOST_REMEMBERED)
def first_block(html: str, text: str) -> str:
    """An entry's heading or first paragraph. In its `text`, a heading runs on into what follows."""
    return (Markup(BLOCK_END.split(html, maxsplit=1)[0]).striptags() or text)[:LONGEST_TEXT]


def headline(texts: Mapping[int, str], likeness: Callable[[str], float], answered: Container[int] = ()) -> Headline:
    """The best of the items' openings. `likeness` says how near a text is to the middle of the theme."""

    def merit(candidate: Headline) -> float:
        gain = ANSWERED if candidate.item in answered else 1
        return likeness(candidate.short) * _readability(candidate.short) * gain

    openings = {index: opening_of(text) for index, text in texts.items()}
    candidates = [Headline(index, opening, short) for index, opening in openings.items() for short in _phrases(opening)]
    candidates = [one for one in candidates if len(one.short) <= LONG] or candidates
    return max(candidates, key=merit, default=Headline(*next(iter(openings.items())), ""))


@lru_cache(maxsize=MOST_REMEMBERED)
def _phrases(sentence: str) -> list[str]:
    """A sentence without its asides, up to each place where it can end. None is cut within a clause."""
    bare = PREFACE.sub("", REMARK.sub("", sentence)).rstrip(".。:; ")
    ends = (len(bare), *(found.start() for found in CLAUSE_END.finditer(bare, SHORTEST)))
    return [TALLY.sub("", bare[:end].rstrip(",")) for end in ends if 0 < end <= LONGEST and _is_balanced(bare[:end])]


def _is_balanced(text: str) -> bool:
    return text.count('"') % 2 == 0 and all(text.count(pair[0]) == text.count(pair[1]) for pair in BRACKETS)


@lru_cache(maxsize=MOST_REMEMBERED)
def _readability(title: str) -> float:
    known, parts = tables()["title"], title.lower().split()
    particular = {*known["occasion"], *known["counts"], *known["repeats"]}
    ease = CODE_WORD ** sum(bool(CODE_MARK.search(word)) for word in parts)
    marks = [word.lstrip("#[(~")[:1] for word in parts]  # of a number, or of what someone said
    ease *= OCCASION_WORD ** sum(word.strip(",:") in particular for word in parts)
    ease *= OCCASION_WORD ** sum(mark.isdigit() or mark in ('"', "“") for mark in marks)
    return ease * math.sqrt(min(len(title) / FULL_LENGTH, 1))


def capitalised(text: str, html: str) -> str:
    """With a capital, unless `html` has its first word as code, like `git` or `pi-autoformat`."""
    first = text.partition(" ")[0].rstrip(":,")
    if not first.islower() or CODE_LIKE.search(first) or f"<code>{first}" in html:
        return text
    return text[0].upper() + text[1:]


class Phrase(NamedTuple):
    """A run of words that several items of a group have."""

    stems: Stems
    written: str
    coverage: float  # the share of the group's items that have it
    score: float  # how telling it is
    finds: set[int]  # the items that a search for it is likely to find


def shared_phrases(group: Mapping[int, str], holders: Mapping[str, set[int]], language: str) -> list[Phrase]:
    """The phrases in two or more of a group's items, the most telling first. `holders` has the items of each stem."""
    runs = {index: _runs(text, language) for index, text in group.items()}
    uses = Counter(stems for own in runs.values() for stems in own)
    common = sorted((stems for stems in uses if uses[stems] > 1), key=lambda s: -uses[s] * LENGTH_BONUS[len(s)])
    phrases = []
    for stems in common[:MOST_CANDIDATES]:
        spellings = {index: own[stems] for index, own in runs.items() if stems in own}
        ways = list(spellings.values())
        if len(set(ways)) > 2 and all(map(has_digit, ways)):
            continue  # like "WP01": one of many, and no name for them all
        everywhere = set.intersection(*sorted((holders[stem] for stem in stems), key=len))
        written, coverage = max(ways, key=ways.count), len(ways) / len(group)
        precision = len(everywhere & group.keys()) / max(len(everywhere), 1)
        bonus = CODE_BONUS if CODE_LIKE.search(written) else 1.0
        score = coverage * math.sqrt(precision) * LENGTH_BONUS[len(stems)] * bonus
        phrases.append(Phrase(stems, written, coverage, score, everywhere.difference(group).union(spellings)))
    return sorted(phrases, key=lambda phrase: (-phrase.score, phrase.stems))


@lru_cache(maxsize=MOST_REMEMBERED)
def _runs(text: str, language: str) -> dict[Stems, str]:
    """Runs of joined words, as first written. A generic word may only end a pair: the "calls" of "Edit calls"."""
    generic, runs = generic_stems(language), dict[Stems, str]()
    ending: list[tuple[Stems, str]] = []  # the runs that end at the last word
    for word in words(subject_of(text), language):
        # Pairs of Japanese or Chinese characters overlap, and have an empty joint.
        more = word.joint + word.written if word.joint else word.written[1:]
        joined = ending if word.joint is not None else []
        ending = [((*stems, word.stem), written + more) for stems, written in joined if len(stems) < LONGEST_PHRASE]
        ending += [] if word.stem in generic else [((word.stem,), word.written)]
        for stems, written in ending:
            if len(stems) <= 2 or word.stem not in generic:
                runs.setdefault(stems, written)
    return runs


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


def pattern_from(phrases: Sequence[Phrase], members: set[int]) -> str:
    """A regular expression that finds most of a group's items and few others, for pinning it."""
    chosen: list[Phrase] = []
    found: set[int] = set()

    def fit(items: set[int]) -> float:
        return len(items & members) / (len(items) + len(members))

    while len(chosen) < MOST_PHRASES:
        best = max(phrases, key=lambda phrase: fit(found | phrase.finds))
        if fit(found | best.finds) <= fit(found):
            break
        chosen.append(best)
        found |= best.finds
    return "|".join(_as_pattern(phrase.written.lower()) for phrase in chosen)


def _as_pattern(written: str) -> str:
    pattern = "[ -]".join(map(re.escape, written.replace("-", " ").split(" ")))
    return rf"\b{pattern}" if written[0].isascii() else pattern
