"""Look-ups in the vocabulary of incidents."""

import re
from functools import cache, lru_cache

from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.text.vocabulary import UNSPACED, normal, tables

LONGEST_NAME, LONGEST_TEXT = 90, 4000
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
    return _keys(table).get(normal(text)) or _keys(table).get(_without_remark(text))


@lru_cache(maxsize=4096)
def fact_key(name: str) -> str | None:
    """Which fact a name stands for. "Outage start time" and "Time of start" are both "start"."""
    if len(name) > LONGEST_NAME:
        return None
    core = " ".join(phrases("filler").sub("", _without_remark(name)).split())
    return named(name, "incident_fields") or _keys("incident_fields").get(core)


def _without_remark(name: str) -> str:
    return normal(name.replace("（", "(").partition("(")[0])


@lru_cache(maxsize=4096)
def section_kind(title: str) -> str | None:
    """What a heading is for, going by all of it or by its first part."""
    first = next((part for part in NAME_BREAK.split(title[: LONGEST_NAME * 2]) if normal(part)), "")
    kind = named(title, "incident_sections") or named(first, "incident_sections")
    if kind in (None, "incident") and len(title) <= LONGEST_NAME and mentions(title, "timeline"):
        return "timeline"
    # "Blameless root cause" names causes, and "Fixing the root cause" does not.
    names_causes = mentions(first, "cause_noun") or ends_with(first, "cause")
    is_short = len(normal(first).split()) <= MOST_WORDS_OF_CAUSES
    return kind or ("causes" if names_causes and is_short and not mentions(first, "not_causes") else None)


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


def ends_with(text: str, key: str) -> bool:
    """Whether a text's last words are one of those phrases."""
    words = normal(text[-LONGEST_NAME:])
    return any(found.end() == len(words) for found in phrases(key).finditer(words))


def lists_entries(section: Section) -> bool:
    """Whether a section is plainly one of wins, friction or actions, and so no part of a timeline or of the causes."""
    return section.sure_role in ("win", "friction", "action")


def is_opening(section: Section, top: Section | None) -> bool:
    """Whether a section speaks of the incident as a whole, as the title, the summary and the impact do."""
    if section is top or section.parent is None or section.role == "summary":
        return True
    return is_named(section.title, "impact", "summary")


def looks_ahead(section: Section, top: Section | None) -> bool:
    """Whether a section stands among the actions, where a time is a target and a cause is one to remove."""
    return any(around.role == "action" for around in section.upwards() if around is not top)
