"""The sentence that leads a theme. It is an author's own, chosen for being typical and easy to read."""

import math
import re
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass

from mkdocs_retros.insight.themes.keywords import CODE_LIKE
from mkdocs_retros.insight.themes.likeness import opening_of

SHORTEST, FULL_LENGTH, LONGEST = 35, 80, 130
# What a headline loses: for being cut off, for each word of code, and for leaning on what else was said.
CUT_SHORT, CODE_WORD, LEANING = 0.6, 0.9, 0.7
# What it gains when a change was made for its item, since the verdict is about that.
ANSWERED = 1.25
BRACKETS = ("()", "{}", "[]", "“”")
# "(see turn 12)", and not the brackets of "run()"
ASIDE = re.compile(r" \((?:[^()]|\([^()]{0,80}\)){0,200}\)")
# where a sentence can end early: "; ", " — ", ", so "; and not within "a docs: commit"
CLAUSE_END = re.compile(
    r"; | [—–] |(?<! docs| test| feat)(?<! fix)(?<! chore| style)(?<! refactor): (?=[a-z]+ )"
    r"|, (?:so|which|causing|because|then|and|but|leaving|requiring) "
)
# where a sentence that is still too long can end: the " that " of "missed three files that imported it"
RELATIVE_CLAUSE = re.compile(r" (?:that|which|because|despite|even though|instead of) ")
# "During step 3, ", "In the first attempt, ", "Cycle 1: " and "2026-03-02 — ", which say when and not what
OCCASION = re.compile(
    r"(?i)^(?:(?:in|during|at|on) [^,]{0,30}\b(?:step|cycle|stage|phase|session|planning|attempt)\b[^,]{0,12},"
    r"|(?:in|during) (?:both )?(?:step|cycle)s? \d{1,3}(?: and (?:step |cycle )?\d{1,3})?(?= (?:an?|the|I|we) )"
    r"|(?:step|cycle) \d{1,3}:|\d{4}-\d\d-\d\d(?::| [—–-])) "
)
# "src/queue.ts", "#12", "{ a }", "3"
CODE_MARK = re.compile(r"[/#{}=<>|\d]|\w[._(]\w")
# "Same as above", "This broke again", "Minor: …": such a sentence cannot stand alone
LEANS_BACK = re.compile(r"(?i)(?:the )?(?:same|this|that|it|also|another|again|similarly|minor|but)\b")
# 'She said "use the other one, not this"', which tells of a reaction and not of the problem
SPEECH = re.compile(r'["“](?:[^"“” ]{1,40} ){4,40}[^"“” ]{1,40}["”]')


@dataclass(frozen=True)
class Headline:
    """One item's opening sentence, whole and as short as it can be made."""

    item: int
    sentence: str
    short: str


def headline(texts: Mapping[int, str], likeness: Callable[[str], float], answered: Container[int] = ()) -> Headline:
    """The best of the items' openings. `likeness` says how near a text is to the middle of the theme."""

    def merit(candidate: Headline) -> float:
        gain = ANSWERED if candidate.item in answered else 1
        return likeness(candidate.short) * _readability(candidate.short) * gain

    candidates = []
    for index, text in texts.items():
        sentence = opening_of(text)
        candidates += [Headline(index, sentence, short) for short in _shortenings(sentence)]
    return max(candidates, key=merit)


def _shortenings(sentence: str) -> Iterator[str]:
    bare = OCCASION.sub("", ASIDE.sub("", sentence)).rstrip(".。:; ") or sentence
    ends = [end.start() for end in CLAUSE_END.finditer(bare, SHORTEST, LONGEST)]
    if len(bare) <= LONGEST:
        yield bare
    else:
        yield (bare[:LONGEST].rpartition(" ")[0] or bare[:LONGEST]).rstrip(",;:—– ") + "…"
        ends += [end.start() for end in RELATIVE_CLAUSE.finditer(bare, FULL_LENGTH, LONGEST)]
    yield from (bare[:end].rstrip(",") for end in ends if _is_balanced(bare[:end]))


def _is_balanced(text: str) -> bool:
    return text.count('"') % 2 == 0 and all(text.count(pair[0]) == text.count(pair[1]) for pair in BRACKETS)


def _readability(short: str) -> float:
    ease = CODE_WORD ** sum(bool(CODE_MARK.search(word)) for word in short.split())
    if short.endswith("…"):
        ease *= CUT_SHORT
    if LEANS_BACK.match(short) or SPEECH.search(short):
        ease *= LEANING
    return ease * math.sqrt(min(len(short) / FULL_LENGTH, 1))


def capitalised(text: str, html: str) -> str:
    """With a capital, unless `html` has its first word as code, like `git` or `pi-autoformat`."""
    first = text.partition(" ")[0].rstrip(":,")
    if not first.islower() or CODE_LIKE.search(first) or f"<code>{first}" in html:
        return text
    return text[0].upper() + text[1:]
