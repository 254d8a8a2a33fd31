"""What a retro says of its own action: when it is due, and whether it is done. Neither is assumed."""

import re

from mkdocs_retros.model.entries import Fate
from mkdocs_retros.parse.formats.retro.raw_entry import RawEntry
from mkdocs_retros.parse.formats.retro.statuses import FATES, status_in
from mkdocs_retros.parse.markdown.blocks import Section, list_items
from mkdocs_retros.parse.text.patterns import SENTENCE_END
from mkdocs_retros.text import statuses
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.statuses import bare_status, marks, opening_status
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import Vocabulary, any_of, normal

LONGEST_READ = 2000
# "Owner: Bob (Scrum Master)" on a line, in brackets or after a dash
FIELD = re.compile(
    r"(?:^|[(（\[,，、;|—–.] ?|- )(\w[\w ]{0,14}) ?[:：] ?((?:[^\n,，、;|()（）\[\]—–.]|\.\w){1,60})", re.MULTILINE
)
# "DONE: …", "[won't do] …", "Open — …"
OPENING_VERDICT = re.compile(r"\[?(\w[\w'’ ]{1,14})(?:\]|:| [—–-] )")
# "… (done)", "… — fixed.", "… (already done!)"
CLOSING_VERDICT = re.compile(r"(?:[(\[]|[—–-] )(\w[\w'’ ]{1,14})!?[)\]]?\.?$")
# the word in capitals that opens "RESOLVED this week: …", or follows the dash of "Amend the guide — DONE this week"
SHOUTED = re.compile(r"(?:^|[—–-] )([^\W\d]{2,12})(?= |\.|$)")
# a later sentence that reports: "DONE in PR 12", "Resolved (2026-03-02)", "Fixed by the upgrade"
REPORT = re.compile(r"(?i)(\w{4,12})(?:[.!]?$| (?:in|by|on|with|via) | ?[(:—–])")
# an action in the past tense: "Added a check", "ci.yml — widened the matrix"; not "Created a ticket"
ALREADY_MADE = re.compile(
    rf"(?i)(?:\S{{1,200}} [—–-] )?(?:{any_of('changes', 'verbs')})(?<=ed) (?:an?|the) (?!\S{{0,20}} ?(?:ticket|issue))"
)
# "due 2026-03-02", "Deadline: March 2, 2026", "by 2 March 2026"
DUE = re.compile(rf"(?i)(?<!\w)(?:{any_of('due', 'is')}) ?[:：]? ?(?=(.{{6,24}}))")
# what parts the remarks of a heading: "Follow-ups (proposed, deferred by user)"
HEADING_BREAK = re.compile(r"[()（）\[\],:—–]| - ")
# Obsidian's "- [-]", "- [/]" and "- [>]"
TASK_MARKS: dict[str, Fate] = {"-": "dropped", "/": "partly", ">": "open"}


def fields(item: RawEntry) -> list[tuple[str, str]]:
    """The names and values of an entry's cells, and of its lines such as "Owner: Dana"."""
    return [*item.cells.items(), *FIELD.findall(item.prose[:LONGEST_READ])]


def due(item: RawEntry) -> str | None:
    """The day by which it is to be done, where a whole date is given."""
    stated = [value for name, value in item.cells.items() if item.outline.words.means(name, "due")]
    moments = [find_moment(value) for value in stated]
    for found in DUE.finditer(item.prose[:LONGEST_READ]):
        moment = find_moment(found[1])
        if moment and found[1].startswith(moment.written):
            moments.append(moment)
    return next((moment.day for moment in moments if moment and moment.day), None)


def has_ticks_as_bullets(section: Section, words: Vocabulary) -> bool:
    """Whether "✅" stands before each of several things that a team means to do from now on, and so marks none."""
    points = [item.text for item in list_items(section.blocks)]
    if len(points) < 2 or not all(point.startswith(marks("done")) for point in points):
        return False
    is_standing = any(words.has(above.title, "standing") for above in section.upwards()[:2])
    return is_standing or words.means(section.title, "advice")


def marked_status(item: RawEntry, *, tick_is_bullet: bool = False) -> Fate | None:
    """The status by the action's own checkbox, field or mark."""
    words = item.outline.words
    if mark := TASK_MARKS.get(item.holder.meta.get("mark", "")):
        return mark
    if item.checked is not None:
        return "done" if item.checked else "open"
    stated = (_field_status(value, words) for name, value in fields(item) if words.means(name, "status"))
    return _as_own(next(filter(None, stated), None) or _status_in_line(item, tick_is_bullet))


def told_status(item: RawEntry) -> Fate | None:
    """The status by the action's sentences: "… This was declined.", "… Fixed in PR 12."."""
    words, text = item.outline.words, flat(item.prose[:LONGEST_READ])
    if ALREADY_MADE.match(text):
        return "done"
    for sentence in SENTENCE_END.split(text)[1:]:
        if (found := REPORT.match(sentence)) and opening_status(found[1]) == "done":
            return "done"
    told: tuple[Fate, ...] = ("done", "dropped", "open")
    return next((status for status in told if words.has(text, "told", status)), None)


def heading_status(title: str, words: Vocabulary) -> Fate | None:
    """The status that a heading gives all below it: "Proposals (all implemented)", "Completed actions"."""
    name, *remarks = HEADING_BREAK.split(title)
    for remark in (remark for remark in remarks if bare_status(remark) or " " in remark.strip()):
        last_word = normal(remark).rpartition(" ")[2]
        if status := status_in(remark, words) or (words.has(remark, "all") and _word_status(last_word, words)):
            return _as_own(status)
    if words.entry_role(name) and bare_status(name) == "open":
        return None  # "To do" only names the section
    if status := _word_status(name, words):
        return _as_own(status)
    first, _, rest = normal(name).partition(" ")
    start, _, last = normal(name).rpartition(" ")
    for word, others in ((first, rest), (last, start)):
        if words.only(others, "group_names") and words.means(word, "heading_status"):
            return _word_status(word, words)
    return None


def _field_status(value: str, words: Vocabulary) -> Fate | None:
    # "b/123 DONE", under "Bug"
    last = value.strip().rpartition(" ")[2]
    return status_in(value, words) or (_word_status(last, words) if last.isupper() else None)


def _status_in_line(item: RawEntry, tick_is_bullet: bool) -> Fate | None:
    words, line = item.outline.words, flat(item.opening[:LONGEST_READ])
    verdicts = (found[1] for found in (OPENING_VERDICT.match(line), CLOSING_VERDICT.search(line)) if found)
    if status := next(filter(None, (_word_status(verdict, words) for verdict in verdicts)), None):
        return status
    if any(word.isupper() and opening_status(word) == "done" for word in SHOUTED.findall(line)):
        return "done"
    if line.endswith(marks("done")) or (item.tokens and item.tokens[0].type == "s_open"):
        return "done"
    mark = None if tick_is_bullet else statuses.marked_status(line)
    # A cross before an action as often means "stop doing this".
    return FATES[mark] if mark in ("done", "open") else None


def _word_status(text: str, words: Vocabulary) -> Fate | None:
    """The status of a text that is nothing but one: "done", "not started"; not "still the same bug"."""
    return FATES.get(bare_status(text))


def _as_own(status: Fate | None) -> Fate | None:
    """Only a later retro can find that something was not done. In its own, it is still open."""
    return "open" if status == "not-done" else status
