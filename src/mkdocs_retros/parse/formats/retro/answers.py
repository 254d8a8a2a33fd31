"""A review of earlier actions: each action as it is quoted, and what is said to have become of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest

from mkdocs_retros.model.entries import Fate
from mkdocs_retros.parse.formats.retro.actions import heading_status
from mkdocs_retros.parse.formats.retro.raw_entry import RawEntry, is_blank
from mkdocs_retros.parse.formats.retro.statuses import FATES, status_in
from mkdocs_retros.parse.formats.retro.tables import rows
from mkdocs_retros.parse.markdown.blocks import LISTS, Block, Section
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.statuses import CLAUSE_END, marked_status, status_of
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import Vocabulary, any_of

LONGEST_READ, MOST_BREAKS, MOST_WORDS_IN_A_STATUS = 1000, 12, 4
# what may stand between an action and its answer: "Add a lint rule: landed", "… → Done", "… (done)"
BREAK = re.compile(r"[:：]\s|[：（]|\s(?:[—–→-]|->|=>)\s|\s[(\[]|[.?]\s|\n\n|\s(?=[✅❌⏳✔✓])")
# an answer that tells what was done: "No lint rule → story 12 added one"; not "→ moved to the backlog"
CARRIED_OUT = re.compile(
    rf"(?i) → (?![^\n]{{0,200}}\b(?:{any_of('review', 'put_off')})\b)"
    rf"(?=(?:\S{{1,20}} ){{0,3}}(?:{any_of('changes', 'verbs')})(?<=ed)\b)"
)
# a sign that the work lives on: "retired from this list, an issue exists", "dropped here and moved to the backlog"
KEPT_ELSEWHERE = re.compile(
    r"(?i)(?<!\bno )(?<!\bnot )"
    r"\b(?:(?:issue|ticket) exists|tracked (?:in|as|by)|moved to (?:the )?(?:backlog|tracker))\b"
)


@dataclass(frozen=True)
class Reviewed:
    """One earlier action in a review."""

    item: RawEntry
    quotation: str
    remark: str
    status: Fate | None


def reviewed(outline: Outline, section: Section) -> Iterator[Reviewed]:
    """What a section of a review answers, without its sub-sections. An action with no answer has no status."""
    usual = heading_status(section.title, outline.words)
    if answer := _answered_heading(outline, section):
        yield answer
        return
    answering = None
    for block, following in zip_longest(section.blocks, section.blocks[1:]):
        if block is answering:
            continue
        if block.kind == "table":
            yield from (_row(item, usual) for item in rows(outline, block, role="review"))
        elif block.kind in LISTS:
            items = (RawEntry.of(outline, child) for child in block.children)
            yield from (reviewed_item(item, usual) for item in items if not is_blank(item))
        elif block.kind == "blockquote" and following and following.kind in (*LISTS, "paragraph"):
            answering = following
            yield _answered(RawEntry.of(outline, block), flat(block.text), following.text)


def _answered_heading(outline: Outline, section: Section) -> Reviewed | None:
    """An action as a sub-heading, with its answer in it or straight below it."""
    words = outline.words
    if not section.heading or section.role or words.has(section.title, "promises"):
        return None
    item = RawEntry.headed(outline, section.heading)
    if heading_status(section.title, words) and _has_list(section.blocks):
        return None  # "Done", above the actions that were
    own = reviewed_item(item, None)
    if own.status and own.quotation and not status_in(section.title, words):
        return own
    if not section.blocks:
        return None
    below = _answered(item, section.title, section.blocks[0].text)
    return below if below.status else None


def _has_list(blocks: list[Block]) -> bool:
    return any(block.kind in (*LISTS, "table") for block in blocks)


def _answered(item: RawEntry, quotation: str, answer: str) -> Reviewed:
    words = item.outline.words
    name, colon, rest = answer.partition(":")
    remark = flat(rest if colon and _names_status(name, words) else answer)
    return Reviewed(item, quotation, remark, _as_reviewed(status_in(remark, words), remark))


def _row(item: RawEntry, usual: Fate | None) -> Reviewed:
    words = item.outline.words
    named = [value for name, value in item.cells.items() if _names_status(name, words)]
    if not named:
        # Of "Then | Now", the later column is the answer.
        named = [value for value in reversed(item.cells.values()) if status_of(value)]
        named.sort(key=lambda value: len(value.split()) > MOST_WORDS_IN_A_STATUS)
    if not named:
        return reviewed_item(item, usual)
    # "Moved to story 12; not started"
    clauses = [*_after_arrow(named[0]), named[0], *named[0].split("; ")[1:]]
    table = next(filter(None, (status_of(clause) for clause in clauses)), None)
    status = FATES.get(table) if table else usual
    return Reviewed(item, flat(item.opening), named[0], _as_reviewed(status, named[0]))


def _after_arrow(cell: str) -> list[str]:
    """The later half of "open → resolved", unless it is a question."""
    _, arrow, later = cell.partition("→")
    return [later] if arrow and "?" not in later else []


def _names_status(name: str, words: Vocabulary) -> bool:
    return words.means(name, "status") or words.means(name, "answer_column")


def reviewed_item(item: RawEntry, usual: Fate | None = None) -> Reviewed:
    """An action and its answer in one entry. With no answer, its status is the `usual` one of its section."""
    words, text = item.outline.words, item.text[:LONGEST_READ]
    for found in islice(BREAK.finditer(text), MOST_BREAKS):
        rest = text[found.end() :]
        if table := status_of(rest):
            remark = flat(rest).rstrip(")]") if found[0][-1] in "([" else flat(rest)
            return Reviewed(item, flat(text[: found.start()]), remark, _as_reviewed(FATES.get(table), remark))
    if made := CARRIED_OUT.search(text):
        return Reviewed(item, flat(text[: made.start()]), flat(text[made.end() :]), "done")
    quotation = flat(item.opening or text)
    if item.checked:
        return Reviewed(item, quotation, "", "done")
    return Reviewed(item, quotation, "", _as_reviewed(_leading_status(text, words) or usual, text))


def _leading_status(text: str, words: Vocabulary) -> Fate | None:
    """Of "✅ Add a test" and "Done: add a test", and not of "Never deploy on Fridays"."""
    first, *rest = CLAUSE_END.split(text, maxsplit=1)
    if rest and rest[0].strip() and len(first.split()) <= 2 and (status := status_in(first, words)):
        return status
    table = marked_status(text)
    return FATES.get(table) if table else None


def _as_reviewed(status: Fate | None, remark: str) -> Fate | None:
    """What a later retro finds still open, or only hands to the tracker, was not done."""
    if status == "dropped" and KEPT_ELSEWHERE.search(remark):
        return "not-done"
    return "not-done" if status == "open" else status
