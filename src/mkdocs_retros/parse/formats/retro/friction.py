"""What a friction item says about who caught it and what it cost."""

import re

from mkdocs_retros.model.entries import Catcher
from mkdocs_retros.parse.text.patterns import SENTENCE_END
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import any_of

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
            return SENTENCE_END.split(said, maxsplit=1)[0] or None
    return None
