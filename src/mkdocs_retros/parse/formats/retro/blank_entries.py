"""Entries that say nothing: "None material.", and the placeholders of a template."""

import re

from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import Vocabulary, any_of

_END = r"\s*(?:$|[.,;:!(—–]|-\s)"
_QUALIFIED = rf"(?:\s(?:{any_of('blank', 'qualifiers')}|worth \w+|this \w+))"
_LABEL = r"(?:rabbit.hole|scope.drift|instruction.violation|missing.context|wrong.abstraction|premature.convergence)s?"
# "None material.", "Nothing notable", "No user-side friction observed", "No issues.", "Tag: none";
# not "None of the tests ran", "Nothing was documented" or "No issues were filed for it"
NOTHING = re.compile(
    r"(?i)\W{0,3}(?:(?:\w{1,12} )?tag: )?(?:(?:essentially|almost|virtually|basically)\s)?(?:"
    r"none\b(?!\s(?:of\s(?!substance|note|consequence|significance)|is\b|was\s(?!observed|found|noted)|values?\b|checks?\b))"
    rf"|nothing{_QUALIFIED}{{0,3}}{_END}|nothing\s(?:went wrong|of note|notable|material|significant|major)\b"
    r"|nothing\s(?:\w+\s)?(?:rose|rises|amounted|amounts)\sto\b"
    rf"|no\s(?:[\w-]{{1,20}}\s)?rework(?:\swas\s(?:needed|required))?{_QUALIFIED}{{0,3}}\s*(?:$|\.)"
    r"|(?:no|zero)\s(?:[\w-]{1,20}\s){0,3}frictions?\b(?!\s(?:log|label|section))"
    r"|no\s(?:(?:major|significant|real|notable|new|other|further|open|meaningful)\s)?"
    rf"(?:issues?|problems?|blockers?|actions?|action items?|follow-?ups?|complaints|concerns){_QUALIFIED}{{0,3}}{_END}"
    rf"|no\s{_LABEL}(?:(?:,|,?\sor|\s?/)\s?{_LABEL}){{0,6}}{_QUALIFIED}{{0,3}}\s*(?:$|\.)"
    rf"|(?:not applicable|otherwise (?:smooth|clean|none|uneventful)){_END})"
)
# the "none." of a checklist's "`rabbit-hole`: none."; not "none of the fixes worked"
NOT_THIS_TIME = re.compile(rf"(?i)(?:none|n/a|nothing){_QUALIFIED}{{0,3}}\s*(?:$|[.;])")
# "<what went well>", "[Item 1]", "[Title]: [why]", "{{ win }}", "...", "TBD", "Action 2"
PLACEHOLDER = re.compile(
    r"(?i)(?:(?:<[^<>]{1,200}>|\[[^\[\]]{1,200}\])[ :—–-]{0,3}){1,4}|\{.{1,200}\}|[\W_]{0,9}|tb[dc]|todo|xxx+"
    r"|(?:action item|item|action|point|thing) \d"
)
# where "特になし（…）" or "Nada. Todo bien" stops being the answer
REMARK = re.compile(r"[.。(（,、;:—–]")


def is_placeholder(text: str) -> bool:
    """Whether the text is what a template leaves to be filled in."""
    return bool(PLACEHOLDER.fullmatch(text))


def says_nothing(text: str, words: Vocabulary) -> bool:
    """Whether the text opens by saying that there is nothing to report."""
    opening = flat(text[:200])
    return bool(NOTHING.match(opening)) or words.means(REMARK.split(opening)[0], "nothing")
