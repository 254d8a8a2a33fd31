"""What a few words or a symbol say of a piece of work: "✅ Completed", "No, we forgot", "On hold".

Each status has a table in the vocabulary, with words that may open a remark (`opens`), words that must stand alone
(`is`), words that only answer a question (`answers`), and symbols (`marks`). A roadmap's step has more words
(`steps`), and its own symbols (`icons`): a cross drops a step, but says of an action that it was not done.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal, get_args

from mkdocs_retros.text.strings import has_digit
from mkdocs_retros.text.vocabulary import UNSPACED, normal, tables

# Of two that fit equally well, the first wins.
Status = Literal["unknown", "dropped", "in-progress", "not-done", "blocked", "deferred", "open", "done"]
STATUSES: tuple[Status, ...] = get_args(Status)
LONGEST_READ = 200
MOST_WORDS_BEFORE = 3  # a status further into a remark is that of something else
# where a status ends and its explanation begins: the " — " of "Done — in the March release"
CLAUSE_END = re.compile(r"[,;:!(（。、，—–→]|\.(?!\w)| - ")

# "60%"
PER_CENT = re.compile(r"\b(\d{1,2}) ?%")
GRAMMAR = {key: frozenset(normal(word) or word for word in words) for key, words in tables()["status_grammar"].items()}
ICONS: dict[str, Status] = {icon: s for s in STATUSES for icon in tables()[f"status-{s}"].get("icons", ())}
BACKLOG = frozenset(map(normal, tables()["status-backlog"]["steps"]))
HELD = ("blocked", "deferred")


@dataclass(frozen=True)
class Phrase:
    """Words for a step's status, with the words around them."""

    status: Status
    words: str
    before: str
    after: str

    @property
    def leads(self) -> bool:
        """Whether nothing that matters stands before it."""
        return _is_filler(self.before)

    @property
    def is_ambiguous(self) -> bool:
        """Whether it may as well describe a thing, as "open" does."""
        return self.words in GRAMMAR["ambiguous"]

    @property
    def stands_alone(self) -> bool:
        """True in "Recently completed work" and "Done in March", and not in "Open source" or "Fixed to the left"."""
        following = self.after.partition(" ")[0]
        has_details = following in GRAMMAR["links"] and not (self.is_ambiguous and self.status == "done")
        rest = _step_pattern().sub("", self.after)
        return self.leads and (has_details or following.isdecimal() or _is_filler(rest))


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


def step_status(text: str, icons: Mapping[str, Status] = ICONS) -> Status | None:
    """The status in a step's "Status" field or cell. Its first words for one decide, or else its icon."""
    phrases, icon = step_phrases(text), icon_status(text, icons)
    if not phrases or phrases[0].before.count(" ") >= MOST_WORDS_BEFORE:
        answer = status_of(text)
        return icon or (None if answer == "unknown" else _of_a_step(answer))
    first, later = phrases[0], [phrase.status for phrase in phrases[1:]]
    if first.status == "done" and not first.leads:
        return "in-progress" if set(later) - {"done"} else icon  # "Design done" says so only of a part
    if icon and not first.leads:
        return icon
    return next((status for status in later if status in HELD), "open") if first.status == "open" else first.status


def step_phrases(text: str) -> list[Phrase]:
    """All the words for a step's status in a text, in order."""
    words = normal(PER_CENT.sub(lambda share: "partly " if int(share[1]) else "not started ", text[:LONGEST_READ]))
    phrases = []
    for found in _step_pattern().finditer(words):
        status = _step_words()[found["phrase"]]
        if found["hedge"]:
            status = "in-progress" if found["hedge"] in GRAMMAR["in_part"] else "open"
        phrases.append(Phrase(status, found[0], words[: found.start()].strip(), words[found.end() :].strip()))
    return phrases


def icon_status(text: str, icons: Mapping[str, Status] = ICONS) -> Status | None:
    """The status of the first icon anywhere in a text."""
    return next((icons[char] for char in text if char in icons), None)


def _of_a_step(status: Status | None) -> Status | None:
    return "open" if status == "not-done" else status


def _is_filler(words: str) -> bool:
    return all(word in GRAMMAR["filler"] or has_digit(word) or word == "x" for word in words.split())


@cache
def _step_words() -> dict[str, Status]:
    known = {word: status for word, status in _words("is", "opens").items() if word not in _words("answers")}
    known |= _words("steps") | dict.fromkeys(BACKLOG, "open")
    return {word: _of_a_step(status) or status for word, status in known.items() if status != "unknown"}


@cache
def _step_pattern() -> re.Pattern[str]:
    """Finds "shipped" or "not yet started" in normal words."""
    hedges = "|".join(sorted(GRAMMAR["not_yet"] | GRAMMAR["in_part"]))
    words = sorted(_step_words(), key=len, reverse=True)
    phrases = "|".join(word if UNSPACED.search(word) else rf"{word}\b" for word in words)
    return re.compile(rf"\b(?:(?P<hedge>{hedges}) )??(?P<phrase>{phrases})")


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
