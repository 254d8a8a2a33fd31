"""What a heading means, looked up in the file of each language and in the user's `headings`."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib.resources import files

from mkdocs_retros.settings import NOT_WORD

SECTION_ROLES = ("win", "friction", "action", "change", "summary", "observations", "lens", "review", "other")
ENTRY_ROLES = ("win", "friction", "action", "change", "lens")
LONGEST_HEADING = 140
MOST_WORDS_IN_A_REVIEW_HEADING = 10

# ":white_check_mark:"
SHORTCODE = re.compile(r":[a-z0-9_+-]{2,30}:")
# the "n't" of "didn't", however it is typed
CONTRACTED_NOT = re.compile(r"\b(did|does|do|was|is|has|have|were|are|could)n['’`]?t\b")
# the "3 1 " of "3.1 Problems", "ii ", "一 "
NUMBERING = re.compile(r"^(?:(?:\d{1,3}|[ivx]{1,4}|[一二三四五六七八九十]) ){1,3}")
# the breaks in "Keep (what helped)", "Sad / Mad", "Problem: slow CI", "Wins & highlights"
PART_BREAK = re.compile(r"[()（）\[\]【】/|?？:：&,、—–]| - | and ")
# Japanese, Chinese and Korean, in which a phrase need not stand between spaces
UNSPACED = re.compile(r"[\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
# the accent of a decomposed "é"
ACCENT = re.compile(r"[\u0300-\u036f\ufe0f\u20e3]")
# what makes "👍🏽" of "👍"
SKIN_TONE = re.compile(r"[\U0001f3fb-\U0001f3ff\ufe0f]")


@lru_cache(maxsize=8192)
def normal(text: str) -> str:
    """The words of a text, without case, accents, punctuation or leading numbers."""
    bare = unicodedata.normalize("NFC", ACCENT.sub("", unicodedata.normalize("NFKD", text))).casefold()
    words = NOT_WORD.sub(" ", CONTRACTED_NOT.sub(r"\1 not", SHORTCODE.sub(" ", bare))).strip()
    return NUMBERING.sub("", words)


def _needle(phrase: str) -> str:
    """What to look for in words that have a space at either end."""
    return phrase if UNSPACED.search(phrase) else f" {phrase} "


def _parts(heading: str) -> list[str]:
    """The parts of a heading, without an initial such as that of "K (Keep)"."""
    parts = map(normal, PART_BREAK.split(SHORTCODE.sub(" ", heading)))
    return [part for part in parts if len(part) > 1 or not part.isascii()]


@cache
def tables() -> dict[str, dict[str, list[str]]]:
    """The lists of every language, joined: by table, then by key."""
    joined: dict[str, dict[str, list[str]]] = {}
    for file in sorted(files(__package__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            for name, table in tomllib.loads(file.read_text("utf-8")).items():
                for key, words in table.items():
                    joined.setdefault(name, {}).setdefault(key, []).extend(words)
    return joined


def any_of(table: str, key: str) -> str:
    """A list's words as the alternatives of a regular expression, with no group around them."""
    return "|".join(re.escape(word) for word in tables()[table][key])


@dataclass(frozen=True)
class Meaning:
    """What a heading says that its section holds."""

    role: str
    whole: bool  # the heading is the phrase, give or take filler words and a remark in brackets


class Vocabulary:
    """The words of every language, and the user's own headings as pairs of role and heading."""

    def __init__(self, extra: tuple[tuple[str, str], ...]) -> None:
        data = tables()
        self._words = {
            name: frozenset(normal(word) or word for word in table.get("is", ())) for name, table in data.items()
        }
        self._phrases = {normal(phrase): role for role in SECTION_ROLES for phrase in data[role].get("has", ())}
        self._exact = {word: role for role in SECTION_ROLES for word in self._words[role]} | self._phrases
        self._exact |= {normal(heading) or heading: role for role, heading in extra}
        self._phrases |= {normal(heading): role for role, heading in extra if " " in normal(heading)}
        longest_first = sorted(self._phrases.items(), key=lambda pair: -len(pair[0]))
        self._needles = [(_needle(phrase), role) for phrase, role in longest_first]
        self._needles_of = cache(self._listed_needles)
        self._own = {normal(heading) or heading for _, heading in extra}
        self._longest_words = frozenset(max(phrase.split(), key=len) for phrase in self._phrases if phrase)
        self.meaning = lru_cache(maxsize=8192)(self._meaning)

    def means(self, text: str, name: str) -> bool:
        """Whether all of `text` is one of the words listed under `name`."""
        return len(text) <= LONGEST_HEADING and normal(text) in self._words[name]

    def has(self, text: str, name: str, key: str = "is") -> bool:
        """Whether one of the words listed under `name` stands anywhere in `text`."""
        padded = f" {normal(text)} "
        return any(needle in padded for needle in self._needles_of(name, key))

    def opening(self, text: str, name: str) -> int:
        """The length of the longest phrase under `opens` that `text` begins with, or 0."""
        padded = f" {normal(text)} "
        found = (needle for needle in self._needles_of(name, "opens") if padded.startswith((needle, f" {needle}")))
        return max((len(needle.strip()) for needle in found), default=0)

    def only(self, text: str, name: str) -> bool:
        """Whether `text` has words, and each of them is listed under `name`."""
        words = [word for word in normal(text).split() if not word.isdigit()]
        return bool(words) and self._words[name].issuperset(words)

    def is_own(self, heading: str) -> bool:
        """Whether the user's `headings` name this one, which no rule then overrules."""
        return normal(heading) in self._own

    def misspelling(self, heading: str) -> tuple[str, str] | None:
        """The heading of entries that this one may be a slip for, and its role."""
        words = normal(heading)
        known = {phrase: role for phrase, role in self._exact.items() if role in ENTRY_ROLES}
        swapped = [phrase for phrase in known if len(phrase) > 2 and _same_letters(phrase, words)]
        near = swapped or get_close_matches(words, known, n=1, cutoff=0.86)
        return (near[0], known[near[0]]) if near else None

    def entry_role(self, text: str) -> str | None:
        """The kind of entry that all of `text` names, if it names one."""
        meaning = self.meaning(text)
        return meaning.role if meaning and meaning.whole and meaning.role in ENTRY_ROLES else None

    def _listed_needles(self, name: str, key: str) -> tuple[str, ...]:
        return tuple(_needle(normal(word) or word) for word in tables()[name].get(key, ()))

    def _meaning(self, heading: str) -> Meaning | None:
        if len(heading) > LONGEST_HEADING:
            # A question may be followed by long instructions for answering it.
            question, mark, _ = heading[:LONGEST_HEADING].partition("?")
            return self._meaning(question + mark) if mark else None
        whole = normal(heading)
        if whole not in self._exact and self._is_review(whole):
            return Meaning("review", whole=True)
        before_remark = heading.replace("（", "(").partition("(")[0]
        for text in (whole, heading.strip(), SKIN_TONE.sub("", heading).strip(), normal(before_remark)):
            if text in self._exact and not (text != whole and self._phrase_in(whole) == "other"):
                return Meaning(self._exact[text], whole=True)
        return self._meaning_of_parts(_parts(before_remark) or _parts(heading), whole)

    def _is_review(self, words: str) -> bool:
        if words.count(" ") >= MOST_WORDS_IN_A_REVIEW_HEADING:
            return False
        if self._phrase_in(words) == "review":
            return True
        return self.has(words, "earlier") and self.has(words, "promises") and not self.has(words, "not_earlier")

    def _meaning_of_parts(self, parts: list[str], whole: str) -> Meaning | None:
        roles = [self._exact.get(part) or self._phrase_in(part) for part in parts]
        if "win" in roles and "friction" in roles:
            return None  # the entries of "Wins and challenges" could be either
        if roles and roles[0] in ("win", "friction") and "action" not in roles:
            role: str | None = roles[0]  # "What went wrong, and the root causes"
        else:
            role = self._phrase_in(whole) or next(iter(roles), None)
        return Meaning(role, whole=all(map(self._is_only_a_phrase, parts))) if role else None

    def _is_only_a_phrase(self, words: str) -> bool:
        """True of "what went well this sprint", and not of "the launch went well"."""
        if words in self._exact:
            return True
        rest = padded = f" {words} "
        for needle, _ in self._needles:
            rest = rest.replace(needle, " ")
        return rest != padded and self._words["filler"].issuperset(rest.split())

    def _phrase_in(self, words: str) -> str | None:
        if words.isascii() and self._longest_words.isdisjoint(words.split()):
            return None  # as for most headings, which so skip the search for each phrase
        padded = f" {words.partition(' since ')[0]} "  # "what went well since the last retro" is no review
        found = [(needle, role) for needle, role in self._needles if needle in padded]
        if not found:
            return None
        # "What did not work well" holds a longer phrase that means the opposite.
        if found[0][1] == "win" and " not " in padded:
            return next((role for _, role in found if role != "win"), None)
        return found[0][1]


def _same_letters(phrase: str, words: str) -> bool:
    """True of "stop" and "stpo", which are too short to be alike by the usual measure."""
    return len(phrase) == len(words) and phrase[0] == words[0] and sorted(phrase) == sorted(words)


@cache
def vocabulary(extra: tuple[tuple[str, str], ...] = ()) -> Vocabulary:
    """The vocabulary with these headings of the user's, built once."""
    return Vocabulary(extra)
