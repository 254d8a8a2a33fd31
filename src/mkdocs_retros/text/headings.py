"""What a heading says that its section holds. `vocabulary/en.toml` explains the lists that this reads."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import NamedTuple

import snowballstemmer

from mkdocs_retros.text import vocabulary as words
from mkdocs_retros.text.statuses import bare_status
from mkdocs_retros.text.vocabulary import LONGEST_HEADING, SHORTCODE, UNSPACED, Tables, normal, tables, tables_by_file

ENTRY_ROLES = ("win", "friction", "action", "change", "lens")
SECTION_ROLES = (*ENTRY_ROLES, "summary", "observations", "review", "other")
MODIFIERS = ("improve", "negation", "future", "asks", "filler")
MOST_WORDS_IN_A_REVIEW = 10
MOST_OTHER_WORDS = 4

# the breaks in "Keep (what helped)", "Sad / Mad", "Problem: slow CI", "Wins & highlights", "Problèmes et défis"
PART_BREAK = re.compile(rf"[()（）\[\]【】/|?？:：&+,、・—–]| (?:-|{words.any_of('conjunctions', 'is')}) ")
# a word, or one character of a script that has no spaces or places them freely
TOKEN = re.compile(rf"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})\S)+")


@dataclass(frozen=True)
class Meaning:
    """What a heading says that its section holds."""

    role: str
    whole: bool  # it says nothing else, give or take filler words and a remark in brackets


class _Phrase(NamedTuple):
    """A run of a heading's words, and the table and list that have it. An unknown word has neither."""

    table: str
    key: str
    length: int


UNKNOWN = _Phrase("", "", 1)


class _Language:
    """Finds the phrases of one language in a heading, as typed or by their stems."""

    def __init__(self, code: str, own: Tables) -> None:
        self._stem: Callable[[str], str] = snowballstemmer.stemmer(code).stemWord if "cues" in own["win"] else str
        self._typed: dict[tuple[str, ...], _Phrase] = {}
        self._stemmed: dict[tuple[str, ...], _Phrase] = {}
        for table in (*MODIFIERS, *SECTION_ROLES):
            for key in ("forms", "nouns", "cues", "has"):
                for tokens in map(_tokens, own.get(table, {}).get(key, ())):
                    known = self._stemmed if key in ("cues", "has") else self._typed
                    known[self._stems(tokens) if known is self._stemmed else tokens] = _Phrase(table, key, len(tokens))
        listed = (*self._typed.items(), *self._stemmed.items())
        self._longest = max(phrase.length for _, phrase in listed)
        self._signs = {max(tokens, key=len) for tokens, phrase in listed if phrase.table not in MODIFIERS[1:]}

    def may_know(self, token: str) -> bool:
        """Whether a word is part of a phrase that could give a heading a meaning."""
        return token in self._signs or self._stem(token) in self._signs

    def phrases(self, tokens: tuple[str, ...]) -> list[_Phrase]:
        """From left to right, the longest phrase at each place."""
        stems, found, start = self._stems(tokens), [], 0
        while start < len(tokens):
            ends = range(min(start + self._longest, len(tokens)), start, -1)
            fits = (self._typed.get(tokens[start:end]) or self._stemmed.get(stems[start:end]) for end in ends)
            phrase = next(filter(None, fits), UNKNOWN)
            found += [] if phrase is UNKNOWN and tokens[start].isdigit() else [phrase]
            start += phrase.length
        return found

    def _stems(self, tokens: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(self._stem, tokens))


@cache
def _languages() -> list[_Language]:
    return [_Language(code, own) for code, own in tables_by_file().items() if "win" in own]


@lru_cache(maxsize=65536)
def _languages_that_know(token: str) -> frozenset[_Language]:
    return frozenset(language for language in _languages() if language.may_know(token))


def _tokens(text: str) -> tuple[str, ...]:
    plain = normal(text)
    return tuple(plain.split() if plain.isascii() else TOKEN.findall(plain))


def _phrases(text: str) -> list[_Phrase]:
    """In the language that leaves the fewest words unknown. Most headings have no word of ours, and give none."""
    tokens = _tokens(text)
    likely = frozenset[_Language]().union(*map(_languages_that_know, tokens))
    readings = (language.phrases(tokens) for language in _languages() if language in likely)
    return min(readings, key=lambda phrases: (not _role(phrases), phrases.count(UNKNOWN)), default=[])


def _role(phrases: list[_Phrase]) -> str | None:
    """What the known words add up to: "not" and "well" are friction, and "improve" with "next" is an action."""
    said = {phrase.table for phrase in phrases}
    strongest = max((p for p in phrases if p.key == "has"), key=lambda phrase: phrase.length, default=None)
    if strongest and strongest.table != "win":
        return strongest.table
    if "win" in said and (strongest or said.isdisjoint(("friction", "improve"))):
        return "friction" if "negation" in said else "win"
    if "action" in said or {"improve", "future"} <= said:
        return "action"
    if "friction" in said:
        in_order = [phrase.table for phrase in phrases]
        return None if "negation" in in_order[: in_order.index("friction")] else "friction"
    if "improve" in said:
        return "friction"
    return "change" if "change" in said else None


def _meaning_by_words(text: str) -> Meaning | None:
    """A strong phrase counts anywhere. A cue counts among filler, or in a question such as "What slowed the port?"."""
    phrases = _phrases(text)
    if not (role := _role(phrases)):
        return None
    whole = UNKNOWN not in phrases
    is_strong = any(phrase.key == "has" or phrase.table == "asks" for phrase in phrases)
    is_lone_word = len(phrases) == 1 and phrases[0].length == 1
    return Meaning(role, whole) if is_strong or (whole and not is_lone_word) else None


def _parts(heading: str) -> list[str]:
    """The parts of a heading, without an initial such as that of "K (Keep)"."""
    parts = map(normal, PART_BREAK.split(SHORTCODE.sub(" ", heading.lower())))
    return [part for part in parts if len(part) > 1 or not part.isascii()]


class Vocabulary:
    """The headings of every language, and the user's own as pairs of role and heading."""

    def __init__(self, extra: tuple[tuple[str, str], ...]) -> None:
        self._own = {_key(heading): role for role, heading in extra}
        lists = ((role, tables()[role].get(key, ())) for role in SECTION_ROLES for key in ("is", "nouns"))
        self._exact = {_key(word): role for role, listed in lists for word in listed} | self._own
        self.meaning = lru_cache(maxsize=8192)(self._meaning)

    def is_own(self, heading: str) -> bool:
        """Whether the user has said what this heading means, which no rule then overrules."""
        return _key(heading) in self._own

    def entry_role(self, text: str) -> str | None:
        """The kind of entry that all of a text names, if it names one."""
        meaning = self.meaning(text)
        return meaning.role if meaning and meaning.whole and meaning.role in ENTRY_ROLES else None

    def guess(self, heading: str) -> str | None:
        """The role of a short heading by the noun at either end: "Workflow issues", "Improvements for the port"."""
        for part in _parts(heading)[:2]:
            is_filed_away = words.has(part, "not_counted") or any(map(bare_status, part.split()))
            if not is_filed_away and (role := _role_of_main_noun(part)):
                return role
        return None

    def misspelling(self, heading: str) -> tuple[str, str] | None:
        """The usual heading that this one may be a slip for, and its role."""
        usual = _usual_headings()
        typed = normal(heading)
        swapped = [known for known in usual if known[0] == typed[:1] and sorted(known) == sorted(typed)]
        near = swapped or get_close_matches(typed, usual, n=1, cutoff=0.86)
        return (near[0], usual[near[0]]) if near else None

    def _meaning(self, heading: str) -> Meaning | None:
        if len(heading) > LONGEST_HEADING:
            # A question may be followed by long instructions for answering it.
            question, mark, _ = heading[:LONGEST_HEADING].partition("?")
            return self._meaning(question + mark) if mark else None
        if role := self._exact.get(_key(heading)):
            return Meaning(role, whole=True)
        if review := _as_review(heading):
            return review
        before_remark = heading.replace("（", "(").partition("(")[0]
        if role := self._exact.get(_key(before_remark)):
            return Meaning(role, whole=True)
        own = (role for key, role in self._own.items() if " " in key and f" {key} " in f" {normal(heading)} ")
        if role := next(own, None):
            return Meaning(role, whole=False)
        parts = _parts(before_remark) or _parts(heading)
        return self._meaning_of_parts(parts) or _as_remark(heading.removeprefix(before_remark))

    def _meaning_of_parts(self, parts: list[str]) -> Meaning | None:
        meanings = [Meaning(self._exact[p], whole=True) if p in self._exact else _meaning_by_words(p) for p in parts]
        roles = [meaning.role if meaning else None for meaning in meanings]
        if {"win", "friction"} <= {*roles, *(_role(_phrases(part)) for part in parts if " " not in part)}:
            return None  # the entries of "Wins and challenges" or "What went well / hard" could be either
        # The first part decides, as in "What went wrong, and the root causes"; a later one only by several words.
        later = (role for role, part in zip(roles, parts, strict=True) if " " in part or not part.isascii())
        role = min(filter(None, (*roles[:1], *later)), key=lambda role: role not in ENTRY_ROLES, default=None)
        return Meaning(role, all(meaning and meaning.whole for meaning in meanings)) if role else None


def _key(heading: str) -> str:
    """Its plain words; or of a heading that is only a symbol, that symbol without a skin tone."""
    return normal(heading) or (heading.strip() if heading.isascii() else heading.strip()[:1])


def _as_remark(remark: str) -> Meaning | None:
    """Of "Rocks (what went wrong)". A single word in brackets says too little."""
    meaning = _meaning_by_words(remark) if len(_tokens(remark)) > 1 else None
    return Meaning(meaning.role, whole=False) if meaning and meaning.whole else None


def _as_review(heading: str) -> Meaning | None:
    """A look back at an earlier retro or its promises. "What went well since the last retro" is none."""
    plain = normal(heading).partition(" since ")[0]
    is_short = plain.count(" ") < MOST_WORDS_IN_A_REVIEW
    if words.has(plain, "review", "says"):
        return Meaning("review", whole=is_short)
    names_both = is_short and words.has(plain, "earlier") and words.has(plain, "promises")
    return Meaning("review", whole=True) if names_both and not words.has(plain, "not_earlier") else None


def _role_of_main_noun(part: str) -> str | None:
    phrases = [phrase for phrase in _phrases(part) if phrase.table != "filler"]
    is_unspaced = bool(UNSPACED.search(part))
    if not phrases or phrases.count(UNKNOWN) > MOST_OTHER_WORDS * (2 if is_unspaced else 1):
        return None
    has_noun = any(end.key == "nouns" for end in (phrases[0], phrases[-1]))
    return _role(phrases) if has_noun else None


@cache
def _usual_headings() -> dict[str, str]:
    listed = ((role, tables()[role].get(key, ())) for role in ENTRY_ROLES for key in ("is", "nouns", "has"))
    plain = ((normal(heading), role) for role, headings in listed for heading in headings)
    return {form: role for name, role in plain if len(name) > 2 for form in (name, f"what {name}", f"{name}s")}


@cache
def vocabulary(extra: tuple[tuple[str, str], ...] = ()) -> Vocabulary:
    """The vocabulary with these headings of the user's, built once."""
    return Vocabulary(extra)
