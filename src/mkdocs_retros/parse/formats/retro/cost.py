"""What a friction item cost, inferred from its author's words. The phrases are the vocabulary's `cost` table."""

import re
from dataclasses import replace
from functools import cache

from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Cost, Friction
from mkdocs_retros.text.vocabulary import tables

LONGEST_READ = 3000
# What the vocabulary's "… " stands for: the "style: " of "one extra style: commit"
FEW_WORDS = r"(?:[^\s,;.()—]{1,30} ){0,3}"
# What its "#" stands for: "2", "an", "three"
NUMBER = r"(?:\d{1,3}|an?|one|two|three|four|five|six)"
# the "; " of "no rework; one extra commit", and the " but " of "no rework but a failed run"
CLAUSE_BREAK = re.compile(r"[,;.!?](?:\s|$)|[()—。；]| (?:but|though|although|until|so|plus) ")


def with_costs(document: Document) -> Document:
    """The same document, with the cost of each item that makes it clear. An incident's causes reached its users."""
    if not document.frictions:
        return document
    causes = {cause.line for cause in document.incident.causes} if document.incident else set()
    items = (replace(item, cost="shipped" if item.line in causes else cost_of(item)) for item in document.frictions)
    return replace(document, frictions=tuple(items))


def cost_of(item: Friction) -> Cost | None:
    """The highest cost that the author states. None when the words leave it unclear."""
    text = item.text[:LONGEST_READ].lower()
    if not item.impact:
        return _from_account(text)
    impact = item.impact[:LONGEST_READ].lower()
    happened = _what_happened(impact)
    if _says(happened, "shipped", "shipped_impact"):
        return "shipped"
    if _says(happened, "rework", "rework_impact"):
        return "rework"
    if _says(happened, "slight_rework") and not _says(impact, "no_rework"):
        return "rework"
    if _says(impact, "minor", "minor_impact"):
        return "minor"
    return _from_account(text)


def gravity(item: Friction) -> int:
    """Orders items of one cost: how many grave things its author states, and whether a person had to step in."""
    happened = _what_happened((item.impact or item.text)[:LONGEST_READ].lower())
    return len(set(_phrases("grave").findall(happened))) + (item.caught_by == "user")


def _from_account(text: str) -> Cost | None:
    """The whole item mentions much that did not result, so only the plainest phrases count."""
    happened = _what_happened(text)
    if _says(happened, "shipped"):
        return "shipped"
    if _says(happened, "rework"):
        return "rework"
    return "minor" if _says(text, "minor") else None


def _what_happened(text: str) -> str:
    """Each clause up to where it turns to what did not happen."""
    return " ; ".join(_phrases("denial").split(clause, maxsplit=1)[0] for clause in CLAUSE_BREAK.split(text))


def _says(text: str, *keys: str) -> bool:
    return any(_phrases(key).search(text) for key in keys)


@cache
def _phrases(key: str) -> re.Pattern[str]:
    """One pattern for a list. Its edges are Latin letters only, since Japanese and Chinese have no spaces."""
    ways = "|".join(tables()["cost"][key]).replace("… ", FEW_WORDS).replace("#", NUMBER)
    return re.compile(rf"(?<![a-zà-ÿ])(?:{ways})(?![a-zà-ÿ])")
