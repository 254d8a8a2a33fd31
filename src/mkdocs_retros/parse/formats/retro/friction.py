"""What a friction item says about who caught it and what it cost."""

import re
from dataclasses import replace
from functools import cache

from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Catcher, Cost, Friction
from mkdocs_retros.text.sentences import first_sentence
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import any_of, tables

LONGEST_READ = 6000
WHO: tuple[Catcher, ...] = ("user", "reviewer", "self", "tool")
_PEOPLE = any_of("catchers", "user")
_ANYONE = "|".join(f"(?P<{who}>{any_of('catchers', who)})" for who in WHO)
# "user-caught", "Self-identified", "CI-caught"
TAG = re.compile(
    rf"(?i)\b(?:{_ANYONE})(?:-(?:caught|identified|surfaced|flagged|detected|reported|spotted|found|noticed)"
    r"| (?:caught|identified)(?=\s?(?:[).,;]|$)))"
)
SENTENCES = (
    # "caught immediately by the pre-commit hook", "Caught by: user"
    re.compile(
        r"(?i)\b(?:caught|flagged|spotted|noticed|detected)(?: (?:only|immediately|instantly|later|early))? by:? "
        rf"(?:(?!not\b)[\w/@'-]{{1,30}} ){{0,3}}?(?:{_ANYONE})\b"
    ),
    # "the reviewer caught it", "markdownlint MD053 flagged it"
    re.compile(
        rf"(?i)\b(?:{_ANYONE})(?: (?:hook|gate|run|check|subagent|[A-Z]{{1,3}}\d+|then|later))? (?:caught"
        rf"|spotted|flagged (?:it|this|the)|noticed)\b"
    ),
    # "the user had to point this out", "the operator corrected me"
    re.compile(
        rf"(?i)\b(?P<user>{_PEOPLE}) (?:had to (?:point|correct|push back)|pointed (?:it |this |that )?out|corrected)\b"
    ),
)
# what turns a statement round: "not user-caught", "would have been caught by", "was not flagged by"
DENIED_BEFORE = re.compile(
    r"(?i)(?:\b(?:not|never|no|nor|than|without|have been|be|if(?: \w+)?)|n't)(?: (?:been|a|the|even))? [\"'“]?$"
)
# "Self-identified? No", "Self-identified: no"
DENIED_AFTER = re.compile(r"(?i)\s?[?:]\s?no\b| risk\b")
# "Impact: one rewrite.", "Impact (compounding): …"
IMPACT = re.compile(r"(?:\bImpact|\bIMPACT|(?:^|(?<=[.;(] ))impact)(?: \([^()]{1,40}\))?\s?(?:[:：]|[—–-] )\s*")


def catcher(remark: str, text: str) -> Catcher | None:
    """Who caught it, by the parenthesis after the label or else by the prose. Unstated stays unstated."""
    tagged = [who for pattern in (TAG, *SENTENCES) for who in _stated(pattern, flat(remark))]
    if tagged:
        # "(self-corrected, user-caught)": a correction follows someone else's catch.
        if "user" in tagged:
            return "user"
        return "self" if "self/" in remark else tagged[0]
    prose = flat(text[:LONGEST_READ])
    if tagged := _stated(TAG, prose):
        return tagged[0]
    told = {who for pattern in SENTENCES for who in _stated(pattern, prose)}
    return told.pop() if len(told) == 1 else None


def _stated(pattern: re.Pattern[str], text: str) -> list[Catcher]:
    return [
        next(who for who in WHO if found.groupdict().get(who))
        for found in pattern.finditer(text)
        if not DENIED_BEFORE.search(text[max(found.start() - 30, 0) : found.start()])
        and not DENIED_AFTER.match(text, found.end())
    ]


def impact(text: str) -> str | None:
    """The sentence after "Impact:", as written."""
    blocks = [flat(block) for block in text.split("\n\n")]
    for index, block in enumerate(blocks):
        if found := IMPACT.search(block):
            said = block[found.end() :] or "".join(blocks[index + 1 : index + 2])
            return first_sentence(said) or None
    return None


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
