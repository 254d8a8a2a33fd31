"""A review of earlier actions: each action as it is quoted, and what is said to have become of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from mkdocs_retros.model.entries import Fate
from mkdocs_retros.parse.formats.retro.actions import OWN_FATES, heading_status
from mkdocs_retros.parse.formats.retro.blanks import is_blank, is_placeholder
from mkdocs_retros.parse.formats.retro.bounds import rows
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.markdown.entries import Entry, entries
from mkdocs_retros.text.fields import leading_field
from mkdocs_retros.text.headings import Vocabulary
from mkdocs_retros.text.statuses import CLAUSE_END, Status, bare_status, marked_status, status_of
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import has, means

LONGEST_READ, MOST_BREAKS, MOST_WORDS_IN_A_STATUS = 1000, 12, 4
# what may stand between an action and its answer: "Add a lint rule: landed", "… → Done", "… (done)"
BREAK = re.compile(r"[:：]\s|[：（]|\s(?:[—–→-]|->|=>)\s|\s[(\[]|[.?]\s|\n\n|\s(?=[✅❌⏳✔✓])")


@dataclass(frozen=True)
class Reviewed:
    """One earlier action in a review."""

    entry: Entry
    quotation: str
    remark: str = ""
    status: Fate | None = None
    is_unreadable: bool = False  # its cell for a status is filled, with no word that we know


def reviewed(section: Section, words: Vocabulary) -> Iterator[Reviewed]:
    """What a section of a review answers, without its sub-sections. An action with no answer has no status."""
    if answer := _answered_heading(section):
        yield answer
        return
    quotes = [(quote, reply) for quote, reply in pairwise(section.blocks) if quote.kind == "blockquote"]
    if quotes and not entries(section, ["row"]) and len(quotes) * 2 == len(section.blocks):
        yield from (_answered(Entry.of(quote, section), flat(quote.text), reply.text) for quote, reply in quotes)
        return
    usual = heading_status(section.title)
    found = [_row(row, usual) for row in rows(section, "review", words)]
    found += [reviewed_entry(bullet, usual) for bullet in entries(section, ["bullet"]) if not is_blank(bullet)]
    yield from sorted(found, key=lambda each: each.entry.line)


def reviewed_entry(entry: Entry, usual: Fate | None = None) -> Reviewed:
    """An action and its answer in one entry. With no answer, its status is the `usual` one of its section."""
    text = entry.text[:LONGEST_READ]
    for found in islice(BREAK.finditer(text), MOST_BREAKS):
        rest = text[found.end() :]
        if status := status_of(rest):
            remark = flat(rest).rstrip(")]") if found[0][-1] in "([" else flat(rest)
            return Reviewed(entry, flat(text[: found.start()]), remark, _fate(status))
    own = "done" if entry.checked else _leading_status(text)
    return Reviewed(entry, flat(entry.title or text), "", _fate(own) if own else _in_hindsight(usual))


def _answered_heading(section: Section) -> Reviewed | None:
    """An action as a sub-heading, with its answer in it or straight below it."""
    if not section.heading or section.role or has(section.title, "promises") or entries(section, ["row"]):
        return None
    if heading_status(section.title) and entries(section, ["bullet"]):
        return None  # "Done", above the actions that were
    entry = Entry.of(section.heading, section)
    own = reviewed_entry(entry)
    if own.status and own.quotation and not status_of(section.title):
        return own
    below = _answered(entry, section.title, section.blocks[0].text) if section.blocks else None
    return below if below and below.status else None


def _answered(entry: Entry, quotation: str, answer: str) -> Reviewed:
    field = leading_field(answer)
    remark = flat(field.value if field and _names_status(field.name) else answer)
    return Reviewed(entry, quotation, remark, _fate(status_of(remark)))


def _row(row: Entry, usual: Fate | None) -> Reviewed:
    named = [flat(cell.text) for cell in row.row if _names_status(cell.name)]
    # Of "Then | Now", the later column is the answer.
    others = [flat(cell.text) for cell in reversed(row.cells) if status_of(cell.text)]
    if not (cells := named or sorted(others, key=lambda cell: len(cell.split()) > MOST_WORDS_IN_A_STATUS)):
        return reviewed_entry(row, usual)
    # The later half of "open → resolved", and of "Moved to story 12; not started".
    remark = cells[0]
    status = next(filter(None, map(status_of, [remark.rpartition("→")[2], remark, *remark.split("; ")[1:]])), None)
    is_unreadable = not status and not is_placeholder(remark) and len(remark.split()) <= 2
    return Reviewed(row, flat(row.title), remark, _fate(status) if status else _in_hindsight(usual), is_unreadable)


def _names_status(name: str) -> bool:
    return means(name, "status") or means(name, "answer_column")


def _leading_status(text: str) -> Status | None:
    """Of "✅ Add a test" and "Done: add a test", and not of "Never deploy on Fridays"."""
    first, *rest = CLAUSE_END.split(text, maxsplit=1)
    return (bare_status(first) if rest else None) or marked_status(text)


def _fate(status: Status | None) -> Fate | None:
    return _in_hindsight(OWN_FATES.get(status))


def _in_hindsight(fate: Fate | None) -> Fate | None:
    """What a later retro finds still open was not done."""
    return "not-done" if fate == "open" else fate
