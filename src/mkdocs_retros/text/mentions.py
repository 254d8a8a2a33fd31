"""What running text mentions: issue numbers and keys, which of them are not ours, and the names of files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Literal

from mkdocs_retros.text.vocabulary import any_of

WIDEST_RANGE = 50
MOST_MENTIONS = 2000  # in one paragraph; any more stay plain text

# "#337", "[#337]", "PAY-12"; not "pi#4751", "other/repo#3", "&#39;", "#3b82f6" or "#1.2"
MENTION = re.compile(
    r"(?<![\w&#])(?:\[#(?P<boxed>\d{1,9})\]|#(?P<number>[1-9]\d{0,8})(?![^\W_]|\.\d))"
    r"|(?<![\w/.-])(?P<key>[A-Z][A-Z0-9]{1,9}-[1-9]\d{0,6})(?![\w-])",
    re.ASCII,
)
# the "#3" or "-1" that every mention has, and which is far quicker to look for
NUMBER_SIGN = re.compile(r"[#-][0-9]")
# what stands between the members of "#1, #2 and #3" or "IC-04/05"
AND = re.compile(r" ?[,/+&]? ?(?:and |or )?")
# what stands between the ends of "#334–#342"
THROUGH = re.compile(r" ?(?:–|\.\.\.?|…) ?|-| through ")
# what stands for the "#" in "GH-12", "issue 12" and reStructuredText's ":issue:`12`"
SPELLED_OUT = re.compile(r"(?i)(?:\bgh-|(?<=\bissue )|:issue:`)(?=[1-9])")
# Counted things have small numbers: "step #2" is an ordinal, and "step #337" is an issue.
LARGEST_ORDINAL = 30
# "99dae2c", but not "1234567" or "defaced"
HASH = re.compile(r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b")
_ENDINGS, _FILES = any_of("changes", "endings"), any_of("changes", "files")
# "AGENTS.md", ".pi/prompts/retro.md", ".gitignore", "Makefile"; not "e.g." or "Promise.reject"
PATH = re.compile(
    rf"(?<![\w./@*<>~:-])(?:[\w.@/-]{{1,200}}\.(?:{_ENDINGS})|(?:[\w.-]{{1,60}}/){{0,8}}"
    rf"(?:\.[a-z]{{2,20}}(?:ignore|rc|rules|config|attributes)|{_FILES}))(?![\w/-]|\.\w)"
)


@dataclass(frozen=True)
class Mention:
    """An issue's number or key, and where it stands in a text."""

    start: int
    end: int
    kind: Literal["issue", "key"]
    id: str
    between: range = range(0)  # the numbers that a range ending here passes over


def mentions(text: str) -> Iterator[Mention]:
    """Each number and key in a text that may be one of our issues."""
    if not NUMBER_SIGN.search(text):
        return
    previous, is_ours = None, True
    for found in islice(MENTION.finditer(text), MOST_MENTIONS):
        if found["key"]:
            yield Mention(found.start(), found.end(), "key", found["key"])
            continue
        number, between = _number(found), range(0)
        # The members of a range or a list are all ours, or none is.
        if previous and THROUGH.fullmatch(text, previous.end(), found.start()):
            between = range(_number(previous) + 1, number)
        elif not (previous and AND.fullmatch(text, previous.end(), found.start())):
            is_ours = _is_ours(text[max(found.start() - 40, 0) : found.start()], number)
        if is_ours:
            yield Mention(found.start(), found.end(), "issue", str(number), between)
        previous = found


def _number(mention: re.Match[str]) -> int:
    return int(mention["boxed"] or mention["number"])


@cache
def _not_ours() -> re.Pattern[str]:
    """What stands before a number that is not one of our issues: "finding #2", "incident #465", "upstream PR #4"."""
    return re.compile(
        rf"(?i)(?<!\w)(?:(?P<counted>{any_of('before_a_number', 'counted')})s?"
        rf"|{any_of('before_a_number', 'numbered')}"
        r"|upstream(?:'s)?(?: (?:issue|pr|pull request|bug|fix)s?)?|(?:the|our|my)(?= #?$)(?P<rank>))\s[(\[]?$"
    )


def _is_ours(before: str, number: int) -> bool:
    if not (found := _not_ours().search(before)):
        return True
    if found["rank"] is not None:
        return number > 1  # "the #1 cause"
    return bool(found["counted"]) and number > LARGEST_ORDINAL


def issue_numbers(text: str) -> tuple[str, ...]:
    """The numbers of our issues in a text, each once."""
    return tuple(dict.fromkeys(mention.id for mention in mentions(text) if mention.kind == "issue"))


def named_issues(text: str) -> tuple[str, ...]:
    """The numbers and keys in a commit's subject or a changelog's entry.

    There "GH-12" and "issue 12" are #12, and a number in brackets is an issue after any word: "add tests (#1)".
    """
    plain = SPELLED_OUT.sub("#", text)
    return tuple(dict.fromkeys(mention.id for mention in mentions(plain.replace(" (#", ": (#"))))
