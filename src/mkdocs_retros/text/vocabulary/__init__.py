"""The words that the product knows, from the TOML files in this folder. Lists of the same name are joined."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

from mkdocs_retros.settings import NOT_WORD

Tables = dict[str, dict[str, list[str]]]
LONGEST_HEADING = 140

# ":white_check_mark:"
SHORTCODE = re.compile(r":[a-z0-9_+-]{2,30}:")
# the "n't" of "didn't", however it is typed
CONTRACTED_NOT = re.compile(r"\b(did|does|do|was|is|has|have|were|are|could)n['’`]?t\b")
# the "3 1 " of "3.1 Problems", "ii ", "一 "
NUMBERING = re.compile(r"^(?:(?:\d{1,3}|[ivx]{1,4}|[一二三四五六七八九十]) ){1,3}")
# Japanese, Chinese and Korean, in which a phrase need not stand between spaces
UNSPACED = re.compile(r"[\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
# the accent of a decomposed "é"
ACCENT = re.compile(r"[\u0300-\u036f\ufe0f\u20e3]")


@lru_cache(maxsize=8192)
def normal(text: str) -> str:
    """The words of a text, without case, accents, punctuation or leading numbers."""
    bare = text if text.isascii() else unicodedata.normalize("NFC", ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    words = NOT_WORD.sub(" ", CONTRACTED_NOT.sub(r"\1 not", SHORTCODE.sub(" ", bare.casefold()))).strip()
    return NUMBERING.sub("", words)


@cache
def tables_by_file() -> dict[str, Tables]:
    """Each file's lists, by its name without the ending: a language such as `en`, or a subject such as `statuses`."""
    found = sorted(files(__package__).iterdir(), key=lambda file: file.name)
    return {
        f.name.removesuffix(".toml"): tomllib.loads(f.read_text("utf-8")) for f in found if f.name.endswith(".toml")
    }


@cache
def tables() -> Tables:
    """The lists of every file, joined: by table, then by key."""
    joined: Tables = {}
    for own in tables_by_file().values():
        for name, table in own.items():
            for key, words in table.items():
                joined.setdefault(name, {}).setdefault(key, []).extend(words)
    return joined


def any_of(table: str, key: str) -> str:
    """A list's words as the alternatives of a regular expression, with no group around them."""
    return "|".join(re.escape(word) for word in tables()[table][key])


def means(text: str, table: str, key: str = "is") -> bool:
    """Whether all of a text is one of a list's words."""
    return len(text) <= LONGEST_HEADING and normal(text) in _words(table, key)


def has(text: str, table: str, key: str = "is") -> bool:
    """Whether one of a list's words stands anywhere in a text."""
    padded = f" {normal(text)} "
    return any(needle in padded for needle in _needles(table, key))


def opens(text: str, table: str, key: str = "opens") -> bool:
    """Whether a text begins with one of a list's words."""
    plain = normal(text)
    return any(f" {plain} ".startswith(needle) or plain.startswith(needle) for needle in _needles(table, key))


def only(text: str, table: str, key: str = "is") -> bool:
    """Whether a text has words, and each of them is in a list."""
    words = [word for word in normal(text).split() if not word.isdigit()]
    return bool(words) and _words(table, key).issuperset(words)


@cache
def _words(table: str, key: str) -> frozenset[str]:
    return frozenset(normal(word) or word for word in tables()[table].get(key, ()))


@cache
def _needles(table: str, key: str) -> tuple[str, ...]:
    return tuple(word if UNSPACED.search(word) else f" {word} " for word in _words(table, key))
