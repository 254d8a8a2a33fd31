"""What a retro says of its own action: its owner, when it is due, and whether it is done. None of them is assumed."""

import re
from functools import cached_property

from mkdocs_retros.model.entries import Fate
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.markdown.entries import Entry
from mkdocs_retros.text import statuses
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.fields import named_values, short_value
from mkdocs_retros.text.sentences import sentences
from mkdocs_retros.text.statuses import Status, bare_status, opening_status, status_of
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import any_of, has, means, normal, only

LONGEST_READ = 2000
# Only a later retro can find that something was not done. In its own, it is still open.
OWN_FATES: dict[Status | None, Fate] = {"done": "done", "in-progress": "partly", "dropped": "dropped"}
OWN_FATES |= dict.fromkeys(("open", "not-done", "blocked", "deferred"), "open")
# Obsidian's "- [-]", "- [/]" and "- [>]"
TASK_MARKS: dict[str, Fate] = {"-": "dropped", "/": "partly", ">": "open"}
# what sets a remark apart: the brackets of "Follow-ups (deferred)", the colon of "DONE: …", the dash of "… — fixed"
REMARK_BREAK = re.compile(r"[()（）\[\],:：—–]| - ")
# "due 2026-03-02", "Deadline: March 2, 2026", "by 2 March 2026"
DUE = re.compile(rf"(?i)(?<!\w)(?:{any_of('due', 'is')}) ?[:：]? ?(?=(.{{6,24}}))")
# "@dana", and not the "@scope/package" of npm
HANDLE = re.compile(r"(?<![\w`.])@[A-Za-z][\w-]{0,38}(?![\w/-])")
_NAME = r"[A-ZÀ-Þ][a-zà-ÿ]{1,20}(?: [A-ZÀ-Þ][a-zà-ÿ]{0,20})?"
# "Matt: figure out …", "[Dana] Write …", "Dana will write …", "… the runbook (Dana)", "… the runbook — Dana"
NAMED = re.compile(rf"^\[?({_NAME})(?:[\]:] | (?:to|will) )|(?:\(| [—–-] )({_NAME})\)?\.?$")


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


def marked_status(entry: Entry) -> Fate | None:
    """The status by the action's own checkbox, field or mark."""
    if mark := TASK_MARKS.get(entry.head.token.meta.get("mark", "")):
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
    mark = statuses.marked_status(title)
    return mark if mark in ("done", "open") else None


def _shouted(word: str) -> Status | None:
    return bare_status(word) if word.isupper() else None


def told_status(entry: Entry) -> Fate | None:
    """The status by the action's sentences: "Added a check.", "… This was declined.", "… Fixed in PR 12."."""
    text = flat(entry.prose[:LONGEST_READ])
    verb, article, thing, *_ = [*normal(text).split(), "", "", ""]
    if verb.endswith("ed") and means(verb, "changes", "verbs") and article in ("a", "an", "the"):
        return None if means(thing, "changes", "tickets") else "done"
    for sentence in sentences(text)[1:]:
        word, following, *_ = [*normal(sentence).split(), "", ""]
        if opening_status(word) == "done" and (not following.isalpha() or means(following, "told", "where")):
            return "done"
    told: tuple[Fate, ...] = ("done", "dropped", "open")
    return next((status for status in told if has(text, "told", status)), None)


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
        for named in values(entry, "owner"):
            return flat(named) if normal(named) and not means(named, "no_owner") else None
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
