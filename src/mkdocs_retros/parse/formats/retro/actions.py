"""Actions: their owner, when they are due, what became of them, and a later retro's review of them."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from urllib.parse import unquote

from mkdocs_retros.model.entries import Fate
from mkdocs_retros.parse.formats.retro.bounds import is_blank, is_placeholder, rows
from mkdocs_retros.parse.markdown.blocks import LISTS, Section
from mkdocs_retros.parse.markdown.entries import Entry, entries
from mkdocs_retros.text import statuses
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.fields import leading_field, named_values, short_value
from mkdocs_retros.text.headings import Vocabulary
from mkdocs_retros.text.sentences import sentences
from mkdocs_retros.text.statuses import CLAUSE_END, Status, bare_status, marked_status, opening_status, status_of
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import any_of, has, means, normal, only

LONGEST_READ = 2000
# Only a later retro can find that something was not done. In its own, it is still open.
OWN_FATES: dict[Status | None, Fate] = {"done": "done", "in-progress": "partly", "dropped": "dropped"}
OWN_FATES |= dict.fromkeys(("open", "not-done", "blocked", "deferred"), "open")
LATER_FATES: dict[Status | None, Fate] = {
    key: "not-done" if fate == "open" else fate for key, fate in OWN_FATES.items()
}
# what sets a remark apart: the brackets of "Follow-ups (deferred)", the colon of "DONE: …", the dash of "… — fixed"
REMARK_BREAK = re.compile(r"[()（）\[\],:：—–]| - ")
# "due 2026-03-02", "Deadline: March 2, 2026", "by 2 March 2026"
DUE = re.compile(rf"(?i)(?<!\w)(?:{any_of('due', 'is')}) ?[:：]? ?(?=(.{{6,24}}))")
# "@dana", and not the "@scope/package" of npm
HANDLE = re.compile(r"(?<![\w`.])@[A-Za-z][\w-]{0,38}(?![\w/-])")
_NAME = r"[A-ZÀ-Þ][a-zà-ÿ]{1,20}(?: [A-ZÀ-Þ][a-zà-ÿ]{0,20})?"
# "Matt: figure out …", "[Dana] Write …", "Dana will write …", "… the runbook (Dana)", "… the runbook — Dana"
NAMED = re.compile(rf"^\[?({_NAME})(?:[\]:] | (?:to|will) )|(?:\(| [—–-] )({_NAME})\)?\.?$")
# "No follow-up tasks;", "No AGENTS.md change is needed", "Nothing to promote"
NO_ACTION = re.compile(
    rf"(?i)nothing to \w|no (?:\S+ ){{0,3}}(?:{any_of('no_action', 'work')})"
    rf"(?:$|[.,;:]| [(—–-]| (?:{any_of('no_action', 'after')})\b)"
)
# the "documented" of "The role has been documented" or "We have documented it"
FINISHED = re.compile(r"(?:^we have| (?:has|have) (?:now |already )?been) (?P<verb>\w+)")
MOST_BREAKS, MOST_WORDS_IN_A_STATUS = 12, 4
# what may stand between an action and its answer: "Add a lint rule: landed", "… → Done", "… (done)"
BREAK = re.compile(r"[:：]\s|[：（]|\s(?:[—–→-]|->|=>)\s|\s[(\[]|[.?]\s|\n\n|\n(?=\w+[.:] )|\s(?=[✅❌⏳✔✓])")


def says_no_action(text: str) -> bool:
    """True of "No follow-up tasks: it is merged", and not of "No changes on Fridays"."""
    return bool(NO_ACTION.match(flat(text[:LONGEST_READ])))


def title(text: str) -> str:
    """An action's first run of text. Of "Owner: Mei | Type: process | Action: …", the longest part."""
    field = leading_field(text)
    if not (field and means(field.name, "owner") and " | " in text):
        return flat(text)
    longest = max(text.split(" | "), key=len)
    return flat(part.value if (part := leading_field(longest)) else longest)


def linked_file(row: Entry, path: str) -> str | None:
    """The file that a cell of a row links to, as "From" does in the table of `retros new`."""
    leads = (cell.spans[0].block.lead for cell in row.cells)
    links = (token for lead in leads if lead for token in lead.children or () if token.type == "link_open")
    target = next((unquote(str(link.attrs["href"]).partition("#")[0]) for link in links), None)
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), target)) if target else None


def stated_owner(entry: Entry) -> str | None:
    """By an "Owner" field or column."""
    named = next(iter(values(entry, "owner")), "")
    return flat(named) if normal(named) and not means(named, "no_owner") else None


def values(entry: Entry, table: str) -> list[str]:
    """The values of an entry's cells and fields whose name is in a list of the vocabulary, such as `owner`."""
    found = entry.fields(lambda name: means(name, table), others=False)
    cells = [cell.text for cell in entry.cells if means(cell.name, table)]
    return cells or [short_value(field.text) for field in found if means(field.name, table)]


def due(entry: Entry) -> str | None:
    """The day by which it is to be done, where a whole date is given."""
    for found in DUE.finditer(entry.text[:LONGEST_READ]):
        moment = find_moment(found[1])
        if moment and moment.day and found[1].startswith(moment.written):
            return moment.day
    return None


def own_status(entry: Entry) -> Fate | None:
    """The status by the action's own checkbox, field or mark."""
    if mark := OWN_FATES.get(entry.head.token.meta.get("mark")):  # Obsidian's "- [-]", "- [/]" and "- [>]"
        return mark
    if entry.checked is not None:
        return "done" if entry.checked else "open"
    stated = map(_status_of_field, values(entry, "status"))
    return OWN_FATES.get(next(filter(None, stated), None) or _status_in_title(entry))


def _status_of_field(value: str) -> Status | None:
    """By its opening, or else by a last word in capitals, as in "b/123 DONE"."""
    status = status_of(value)
    return _shouted(value.rpartition(" ")[2]) if status in (None, "unknown") else status


def _status_in_title(entry: Entry) -> Status | None:
    title = flat(entry.title[:LONGEST_READ])
    clauses = [clause.strip() for clause in REMARK_BREAK.split(title) if normal(clause)]
    if len(clauses) > 1 and (status := bare_status(clauses[0]) or bare_status(clauses[-1])):
        return status
    if any(_shouted(clause.partition(" ")[0]) == "done" for clause in clauses):
        return "done"
    if title.endswith(statuses.marks("done")) or (entry.tokens and entry.tokens[0].type == "s_open"):
        return "done"
    # A cross before an action as often means "stop doing this".
    mark = marked_status(title)
    return mark if mark in ("done", "open") else None


def _shouted(word: str) -> Status | None:
    return bare_status(word) if word.isupper() else None


def told_status(entry: Entry) -> Fate | None:
    """The status by the action's sentences: "Added a check.", "… This was declined.", "… Fixed in PR 12."."""
    text = flat(entry.prose[:LONGEST_READ])
    verb, article, thing, *_ = [*normal(text).split(), "", "", ""]
    if _is_past(verb) and article in ("a", "an", "the"):
        return None if means(thing, "changes", "tickets") else "done"
    # A bullet below it is a detail: "Say that the accounts have been deleted".
    own = flat(" ".join(block.text for block in entry.blocks if block.kind not in LISTS)[:LONGEST_READ])
    finished = FINISHED.search(normal(CLAUSE_END.split(own)[0]))
    if finished and _is_past(finished["verb"]) and not has(finished.string, "finished", "unless"):
        return "done"
    for sentence in sentences(text)[1:]:
        word, following, *_ = [*normal(sentence).split(), "", ""]
        if opening_status(word) == "done" and (not following.isalpha() or means(following, "told", "where")):
            return "done"
    told: tuple[Fate, ...] = ("done", "dropped", "open")
    return next((status for status in told if has(text, "told", status)), None)


def _is_past(verb: str) -> bool:
    return means(verb, "finished") or (verb.endswith("ed") and means(verb, "changes", "verbs"))


def heading_status(title: str) -> Fate | None:
    """The status that a heading gives all below it: "Proposals (all implemented)", "Completed actions"."""
    name, *remarks = REMARK_BREAK.split(title)
    for remark in map(normal, remarks):
        of_all = has(remark, "all") and bare_status(remark.rpartition(" ")[2])
        if status := (opening_status(remark) if " " in remark else bare_status(remark)) or of_all:
            return OWN_FATES.get(status)
    if means(name, "action"):
        return None  # "To do" only names the section
    first, _, rest = normal(name).partition(" ")
    start, _, last = normal(name).rpartition(" ")
    beside_a_group = (word for word, others in ((first, rest), (last, start)) if only(others, "group_names"))
    words = [name, *(word for word in beside_a_group if means(word, "heading_status"))]
    return OWN_FATES.get(next(filter(None, map(bare_status, words)), None))


class Owners:
    """The owners of one document's actions. A bare word is taken for a name only where something shows that it is."""

    def __init__(self, sections: list[Section]) -> None:
        self._sections = sections

    def of(self, entry: Entry) -> str | None:
        """By an "Owner" field or column, a handle, or a name at either end of the action's line."""
        if values(entry, "owner"):
            return stated_owner(entry)
        if handle := HANDLE.search(" ".join(token.content for token in entry.tokens if token.type == "text")):
            return handle[0]
        names = (first or last for first, last in NAMED.findall(flat(entry.title[:LONGEST_READ])))
        return next((name for name in names if self._is_person(name.split()[0])), None)

    def _is_person(self, name: str) -> bool:
        return means(name, "given_names") or (normal(name) in self._people and not means(name, "group_names"))

    @cached_property
    def _people(self) -> set[str]:
        """The words of the lines and sections that say who took part, and of every handle."""
        listed: list[str] = []
        for section in self._sections:
            text = "\n".join(block.text for block in section.blocks)
            listed += [text] if means(section.title, "people") else HANDLE.findall(text)
            listed += [field.value.partition("\n")[0] for field in named_values(text) if means(field.name, "people")]
        return set(normal(" ".join(listed)).split())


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
    usual = "not-done" if usual == "open" else usual
    found = [_row(row, usual) for row in rows(section, "review", words)]
    found += [reviewed_entry(bullet, usual) for bullet in entries(section, ["bullet"]) if not is_blank(bullet)]
    yield from sorted(found, key=lambda each: each.entry.line)


def reviewed_entry(entry: Entry, usual: Fate | None = None) -> Reviewed:
    """An action and its answer in one entry. With no answer, its status is the `usual` one of its section."""
    text = entry.text[:LONGEST_READ]
    for found in islice(BREAK.finditer(text), MOST_BREAKS):
        rest = text[found.end() :]
        if status := status_of(rest) or (_work_done(rest) if "→" in found[0] else None):
            remark = flat(rest).rstrip(")]") if found[0][-1] in "([" else flat(rest)
            return Reviewed(entry, flat(text[: found.start()]), remark, LATER_FATES.get(status))
    own = "done" if entry.checked else _leading_status(text)
    return Reviewed(entry, flat(entry.title or text), "", LATER_FATES.get(own) if own else usual)


def _work_done(text: str) -> Status | None:
    """Of "→ Story 12 added it to the template", and not of "→ added to the backlog"."""
    is_done = any(map(_is_past, normal(text).split()[:MOST_WORDS_IN_A_STATUS]))
    return "done" if is_done and not has(text, "finished", "unless") else None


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
    return Reviewed(entry, quotation, remark, LATER_FATES.get(status_of(remark)))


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
    return Reviewed(row, flat(row.title), remark, LATER_FATES.get(status) if status else usual, is_unreadable)


def _names_status(name: str) -> bool:
    return means(name, "status") or means(name, "answer_column")


def _leading_status(text: str) -> Status | None:
    """Of "✅ Add a test" and "Done: add a test", and not of "Never deploy on Fridays"."""
    first, *rest = CLAUSE_END.split(text, maxsplit=1)
    return (bare_status(first) if rest else None) or marked_status(text)
