"""What a few words or a symbol say of a piece of work: "✅ Completed", "No, we forgot", "On hold".

Each status has a table in the vocabulary, with words that may open a remark (`opens`), words that must stand alone
(`is`), words that only answer a question (`answers`), and symbols (`marks`).
"""

import re
from functools import cache
from typing import Literal, get_args

from mkdocs_retros.text.vocabulary import UNSPACED, normal, tables

# Of two that fit equally well, the first wins.
Status = Literal["unknown", "dropped", "in-progress", "not-done", "blocked", "deferred", "open", "done"]
STATUSES: tuple[Status, ...] = get_args(Status)
LONGEST_READ = 200
# where a status ends and its explanation begins: the " — " of "Done — in the March release"
CLAUSE_END = re.compile(r"[,;:!(（。、，—–→]|\.(?!\w)| - ")


def status_of(text: str) -> Status | None:
    """The status that an answer, such as a cell under "Done?", opens with. Words overrule a mark: "✅ Not started"."""
    text = text[:LONGEST_READ].strip()
    clause = next(filter(None, map(normal, CLAUSE_END.split(text))), "")
    return _words("is", "opens", "answers").get(clause) or opening_status(clause) or marked_status(text)


def opening_status(text: str) -> Status | None:
    """The status of the longest phrase that a text begins with: "Fixed by the upgrade"; not "Open the ticket"."""
    words = normal(text[:LONGEST_READ])
    for phrase, status in _longest_openings_first():
        if words.startswith(phrase) and (words[len(phrase) : len(phrase) + 1] in ("", " ") or UNSPACED.match(phrase)):
            return status
    return None


def bare_status(text: str) -> Status | None:
    """The status of a text that is nothing but one: "done", "Not started"; not "still the same bug" or "No"."""
    words = normal(text) if len(text) <= LONGEST_READ else ""
    return None if words in _words("answers") else _words("is", "opens").get(words)


def marked_status(text: str) -> Status | None:
    """The status of the symbol that a text begins with."""
    return next((status for status in STATUSES if text.startswith(marks(status))), None)


@cache
def marks(status: Status) -> tuple[str, ...]:
    """The symbols that stand for a status."""
    return tuple(tables()[f"status-{status}"].get("marks", ()))


@cache
def _words(*keys: str) -> dict[str, Status]:
    lists = ((status, tables()[f"status-{status}"].get(key, ())) for status in reversed(STATUSES) for key in keys)
    return {normal(word): status for status, words in lists for word in words}


@cache
def _longest_openings_first() -> list[tuple[str, Status]]:
    return sorted(_words("opens").items(), key=lambda pair: -len(pair[0]))
