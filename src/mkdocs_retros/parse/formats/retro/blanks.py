"""Entries that say nothing: "None material.", and the placeholders of a template."""

import re

from mkdocs_retros.parse.markdown.entries import Entry, is_row_number
from mkdocs_retros.parse.markdown.fields import Field
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import any_of, means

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


def says_nothing(text: str) -> bool:
    """Whether the text opens by saying that there is nothing to report."""
    opening = flat(text[:200])
    return bool(NOTHING.match(opening)) or means(REMARK.split(opening)[0], "nothing")


def is_blank(entry: Entry) -> bool:
    """Whether an entry is a placeholder, or only says that there is nothing to report."""
    return is_empty(entry) or says_nothing(entry.text)


def is_empty(entry: Entry) -> bool:
    """Whether an entry is a placeholder or only a picture. A link may look like a placeholder, and is none."""
    kinds = [token.type for token in entry.tokens]
    if kinds == ["image"] and not entry.body:
        return True
    return is_placeholder(entry.text.strip()) and kinds[:1] != ["link_open"]


def is_blank_cell(cell: Field) -> bool:
    """Whether a cell holds only its row's number, a placeholder or "N/A"."""
    return is_row_number(cell) or is_placeholder(cell.text) or means(cell.text, "nothing")


def is_prompt(paragraph: Entry) -> bool:
    """Whether it is a template's question or hint, such as "What have you liked?" or a line in italics."""
    tokens = paragraph.tokens
    in_italics = bool(tokens) and tokens[0].type == "em_open" and tokens[-1].type == "em_close"
    return in_italics or paragraph.text.rstrip().endswith(("?", "？", ":", "："))
