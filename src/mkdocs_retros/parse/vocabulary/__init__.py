"""What a heading means, looked up in the file of each language and in the user's `headings`."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from mkdocs_retros.settings import NOT_WORD

SECTION_ROLES = ("win", "friction", "action", "change", "summary", "observations", "lens", "other")
ENTRY_ROLES = ("win", "friction", "action", "change", "lens")
LONGEST_HEADING = 140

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
    bare = unicodedata.normalize("NFC", ACCENT.sub("", unicodedata.normalize("NFKD", text))).casefold()
    words = NOT_WORD.sub(" ", CONTRACTED_NOT.sub(r"\1 not", SHORTCODE.sub(" ", bare))).strip()
    return NUMBERING.sub("", words)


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
    def __init__(self, extra: tuple[tuple[str, str], ...]) -> None:
        data = tables()
        self._words = {
            name: frozenset(normal(word) or word for word in table.get("is", ())) for name, table in data.items()
        }
        self._phrases = {normal(phrase): role for role in SECTION_ROLES for phrase in data[role].get("has", ())}
        self._exact = {word: role for role in SECTION_ROLES for word in self._words[role]} | self._phrases
        self._exact |= {normal(heading) or heading: role for role, heading in extra}
        self._phrases |= {normal(heading): role for role, heading in extra if " " in normal(heading)}
        self._needles = [
            (phrase if UNSPACED.search(phrase) else f" {phrase} ", role)
            for phrase, role in sorted(self._phrases.items(), key=lambda pair: -len(pair[0]))
        ]
        self._longest_words = frozenset(max(phrase.split(), key=len) for phrase in self._phrases if phrase)
        self.meaning = lru_cache(maxsize=8192)(self._meaning)

    def means(self, text: str, name: str) -> bool:
        """Whether all of `text` is one of the words listed under `name`."""
        return len(text) <= LONGEST_HEADING and normal(text) in self._words[name]

    def has(self, text: str, name: str) -> bool:
        """Whether one of the words listed under `name` stands anywhere in `text`."""
        padded = f" {normal(text)} "
        return any(f" {word} " in padded for word in self._words[name])

    def entry_role(self, text: str) -> str | None:
        """The kind of entry that all of `text` names, if it names one."""
        meaning = self.meaning(text)
        return meaning.role if meaning and meaning.whole and meaning.role in ENTRY_ROLES else None

    def _meaning(self, heading: str) -> Meaning | None:
        if len(heading) > LONGEST_HEADING:
            return None
        whole = normal(heading)
        before_remark = heading.replace("（", "(").partition("(")[0]
        for text in (whole, heading.strip(), SKIN_TONE.sub("", heading).strip(), normal(before_remark)):
            if text in self._exact and not (text != whole and self._phrase_in(whole) == "other"):
                return Meaning(self._exact[text], whole=True)
        parts = _parts(before_remark) or _parts(heading)
        roles = [self._exact.get(part) or self._phrase_in(part) for part in parts]
        if "win" in roles and "friction" in roles:
            return None  # the entries of "Wins and challenges" could be either
        if roles and roles[0] in ("win", "friction") and "action" not in roles:
            role: str | None = roles[0]  # "What went wrong, and the root causes"
        else:
            role = self._phrase_in(whole) or (roles[0] if roles else None)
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
        padded = f" {words} "
        found = [(needle, role) for needle, role in self._needles if needle in padded]
        if not found:
            return None
        # "What did not work well" holds a longer phrase that means the opposite.
        if found[0][1] == "win" and " not " in padded:
            return next((role for _, role in found if role != "win"), None)
        return found[0][1]


@cache
def vocabulary(extra: tuple[tuple[str, str], ...] = ()) -> Vocabulary:
    return Vocabulary(extra)
