"""Look-ups in the vocabulary of incidents."""

import re
from functools import cache, lru_cache

from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.text.vocabulary import UNSPACED, normal, tables

LONGEST_NAME = 90
LONGEST_TEXT = 4000
MOST_WORDS_OF_CAUSES = 4
# the breaks in "Root cause (technical)", "Causes / trigger", "Root cause: a full disk" and "Cause and effect"
NAME_BREAK = re.compile(r"[()（）\[\]/|:：&,—–]| - | and ")


@cache
def _keys(table: str) -> dict[str, str]:
    return {normal(word): key for key, words in tables()[table].items() for word in words}


@lru_cache(maxsize=4096)
def named(text: str, table: str) -> str | None:
    """The key under which `table` lists this name, give or take a remark in brackets."""
    if len(text) > LONGEST_NAME:
        return None
    keys = _keys(table)
    return keys.get(normal(text)) or keys.get(normal(text.replace("（", "(").partition("(")[0]))


@lru_cache(maxsize=4096)
def section_kind(title: str) -> str | None:
    """What a heading is for, going by all of it or by its first part."""
    first = next((part for part in NAME_BREAK.split(title[: LONGEST_NAME * 2]) if normal(part)), "")
    kind = named(title, "incident_sections") or named(first, "incident_sections")
    if kind in (None, "incident") and len(title) <= LONGEST_NAME and mentions(title, "timeline"):
        return "timeline"
    return kind or ("causes" if _turns_on_causes(normal(first)) else None)


def _turns_on_causes(words: str) -> bool:
    """True of "Blameless root cause" and "Compounding causes", and not of "Fixing the root cause"."""
    if len(words.split()) > MOST_WORDS_OF_CAUSES or phrases("not_causes").search(words):
        return False
    return bool(phrases("cause_noun").search(words)) or words.endswith(tuple(tables()["incident_words"]["cause_last"]))


def is_named(title: str, *kinds: str) -> bool:
    """Whether a heading is of one of these kinds of `incident_sections`."""
    return section_kind(title) in kinds


@cache
def phrases(key: str, table: str = "incident_words") -> re.Pattern[str]:
    """Finds any phrase of one list, in text that has been through `normal`."""
    words = sorted(map(normal, tables()[table][key]), key=len, reverse=True)
    return re.compile("|".join(word if UNSPACED.search(word) else rf"\b{word}\b" for word in words))


def mentions(text: str, key: str) -> bool:
    """Whether one of the phrases under this key of `incident_words` stands in a text."""
    return bool(phrases(key).search(normal(text[:LONGEST_TEXT])))


def lists_entries(section: Section) -> bool:
    """Whether a section is plainly one of wins, friction or actions, and so no part of a timeline or of the causes."""
    return section.sure_role in ("win", "friction", "action")
