"""What a mark, a field or a heading says of a step."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

from mkdocs_retros.text.vocabulary import any_of, normal, tables

Said = Literal["dropped", "done", "blocked", "deferred", "in-progress", "open"]
# Where a title says several things, the first of these holds.
STRONGEST_FIRST: tuple[Said, ...] = ("dropped", "done", "blocked", "deferred", "in-progress", "open")
HELD = ("blocked", "deferred")


def words_for(said: Said) -> str:
    """The words that say so, as the alternatives of a regular expression."""
    return any_of("step_status", said)


_DONE, _HELD = words_for("done"), f"{words_for('blocked')}|{words_for('deferred')}"
WORDS: tuple[tuple[Said, str], ...] = (
    ("open", rf"(?:not|no longer) (?:yet )?(?:started|{_DONE}|{_HELD})"),
    ("in-progress", rf"(?:{any_of('step_status', 'partly')}|\d\d?%) (?:{_DONE})"),
    *((said, words_for(said)) for said in STRONGEST_FIRST),
)
SYMBOLS = {symbol: said for said in STRONGEST_FIRST for symbol in tables()["step_symbol"][said]}
DOUBTFUL = frozenset(tables()["step_symbol"]["doubtful"])
ALL_SYMBOLS = "".join(SYMBOLS) + "\ufe0f"
# a word set apart in a title: "… ✓ complete", "… — completed 2026-03-03", "(superseded by #591)", "[WIP] …"
MARK = re.compile(
    rf"(?i)(?:^\[|^(?=\w+:)|[(\[→{ALL_SYMBOLS}]\ufe0f? ?|(?:[—–]|--?| ·) )"
    rf"(?P<word>(?:{_HELD})(?:(?= (?:to|until|pending|for|indefinitely)\b)|(?<= on|for))"
    rf"|(?:{'|'.join(words for _, words in WORDS)})"
    rf"(?=\s?(?:$|[)\].,;:(—–{ALL_SYMBOLS}]|by\b|in\b|on\b|via\b|\d)))"
)
# "Shipped", "not yet started"; group N is row N of WORDS
STATUS_WORD = re.compile(r"(?i)\b(?:" + "|".join(f"({words})" for _, words in WORDS) + r")\b")
# "features", "recently": what may stand beside the status in a heading
FILLER = re.compile(rf"\b(?:{any_of('step_status', 'filler')}|v?\d+|q[1-4])\b")
# where a remark on a heading begins: "Done (2026)", "Pending — next priorities"
REMARK = re.compile(r"\(| [—–-] ")
# the "[x] " before a heading's words
BOX = re.compile(r"\[([ xX])\] ")
# "reverted", "closed as not planned"
ABANDONED = re.compile(r"(?i)\b(?:was|were|been|is|then|and|later|now) reverted\b|[(—] ?reverted\b|\bnot[ _-]planned\b")


def strongest(said: Iterable[Said | None]) -> Said | None:
    """Of several things that are said of one step, the one that holds."""
    given = set(said)
    return next((each for each in STRONGEST_FIRST if each in given), None)


def marked_status(title: str) -> Said | None:
    """The status that a step's title is marked with. Words say what a symbol beside them means, as in "❌ Planned"."""
    words = [said_status(found["word"]) for found in MARK.finditer(title)]
    symbols = [said for symbol, said in SYMBOLS.items() if symbol in title]
    if "done" in symbols and "in-progress" not in words:
        words.append("done")
    return strongest(words or symbols)


def said_status(text: str) -> Said | None:
    """The status in a "Status" field: its first word for one, though "Open, blocked on legal" is blocked."""
    said = [WORDS[(found.lastindex or 0) - 1][0] for found in STATUS_WORD.finditer(text[:60].replace("_", " "))]
    if not said:
        return strongest(each for symbol, each in SYMBOLS.items() if symbol in text)
    if said[0] == "done" and ABANDONED.search(text[:60]):
        return "dropped"
    if said[0] == "open":
        return next((each for each in said if each in HELD), "open")
    return said[0]


def is_only_a_status(heading: str) -> bool:
    """True of "Recently completed" and "On hold (2026)", and not of "Open source" or "Getting started"."""
    rest, count = STATUS_WORD.subn(" ", REMARK.split(heading)[0])
    return count > 0 and not FILLER.sub("", normal(rest)).strip()


def heading_status(heading: str) -> Said | None:
    """The status that a heading gives all that is listed under it."""
    if is_only_a_status(heading):
        return said_status(heading)
    return marked_status(without_icon(heading))


def without_icon(title: str) -> str:
    """A title without a leading symbol that may be only its topic's icon, unless a status follows that."""
    return title[1:] if title[:1] in DOUBTFUL and not MARK.match(title) else title


def has_sure_mark(title: str) -> bool:
    """Whether a title begins with a symbol that can only be a status."""
    return title[:1] in SYMBOLS and title[:1] not in DOUBTFUL


def icons_are_marks(titles: Iterable[str]) -> bool:
    """Whether these titles begin with marks: some with a sure one, and no more of them with some other picture."""
    icons = [title[0] for title in titles if title and unicodedata.category(title[0]) == "So"]
    others = {icon for icon in icons if icon not in SYMBOLS}
    return sum(map(has_sure_mark, icons)) >= len(others)
