"""What a few words say became of an action: "✅ Completed", "No, we forgot", "Won't do"."""

import re

from mkdocs_retros.model.entries import Fate
from mkdocs_retros.text.vocabulary import Vocabulary, normal, tables

LONGEST_ANSWER = 200
# Of two lists that fit equally well, the first wins: "in progress" is more than "open".
TABLES: dict[str, Fate | None] = {
    "no_answer": None,
    "dropped": "dropped",
    "partly": "partly",
    "not_done": "not-done",
    "unfinished": "open",
    "finished": "done",
}
# where the answer ends and its explanation begins: the " — " of "Done — in the March release"
CLAUSE_END = re.compile(r"[,;:!(（。、，—–→]|\.(?!\w)| - ")


def status_in(text: str, words: Vocabulary) -> Fate | None:
    """The status that an answer opens with. Its words overrule its mark, as in "⏳ Not started"."""
    table = answer_table(text, words)
    return TABLES[table] if table else None


def answer_table(text: str, words: Vocabulary) -> str | None:
    """The list of the vocabulary that an answer belongs to; None when the text is no answer at all."""
    text = text[:LONGEST_ANSWER].strip()
    clause = next((part for part in CLAUSE_END.split(text) if normal(part)), "")
    fits = {table: _fit(clause, table, words) for table in TABLES}
    best = max(fits, key=lambda table: fits[table])
    return best if fits[best] else marked_table(text)


def marked_table(text: str) -> str | None:
    """The list that has the mark which the text opens with."""
    return next((table for table in TABLES if text.startswith(marks(table))), None)


def marks(table: str) -> tuple[str, ...]:
    """The symbols that stand for a list's words."""
    return tuple(tables()[table].get("marks", ()))


def _fit(clause: str, table: str, words: Vocabulary) -> int:
    if words.means(clause, table):
        return len(normal(clause))
    return words.opening(clause, table)
