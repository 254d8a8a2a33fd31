"""Which lines of a postmortem are its timeline, whether a table, a list, headings or paragraphs."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

from mkdocs_retros.parse.incident.fields import MOMENT_KEYS, NAME_THEN_TIME, PAIR
from mkdocs_retros.parse.incident.lines import Line
from mkdocs_retros.parse.incident.moments import sure_day
from mkdocs_retros.parse.incident.stamps import ZONE_NAME, Stamp, read_stamp, split_stamp
from mkdocs_retros.parse.incident.words import is_named, mentions, named
from mkdocs_retros.parse.markdown.outline import Section
from mkdocs_retros.parse.retro.blank_entries import is_placeholder

FEWEST_WITHOUT_A_HEADING = 3
LONGEST_EVENT = 600
LONGEST_TIME = 30
# "T+5m: ", "T0 — ", "T-2 h | "
RELATIVE = re.compile(r"(T ?[-+−] ?[\d:]{1,8} ?[a-z]{0,7}|T0) ?(?:[:|—–]|- ) ?")
# the "2026" of "2026-05-?? HH:mm", which a template's row does not have
YEAR = re.compile(r"\d{4}")


@dataclass(frozen=True)
class Note:
    """A line of a timeline, before its time is made whole. With no text, it only gives the day of those below it."""

    line: Line
    stamp: Stamp | None
    text: str
    written: str = ""  # what stands in the place of a time that cannot be read


def read_notes(lines: list[Line], top: Section | None) -> list[Note]:
    """The timeline under a heading that says so, or else the longest run of timed lines."""
    sections = _timeline_sections(lines, top)
    headed = [line for line in lines if line.section in sections or _is_under(line, "timeline")]
    for chosen in ([line for line in headed if line.form != "code"], headed):
        notes = _notes(chosen)
        if any(note.text for note in notes):
            return _oldest_first(notes)
    runs: defaultdict[Section | None, list[Line]] = defaultdict(list)
    for line in lines:
        if line.form in ("item", "row") and line.section.role != "action" and not _is_under(line, "key_events"):
            runs[line.section].append(line)
    timed = [[note for note in _notes(run) if note.stamp and note.stamp.clock is not None] for run in runs.values()]
    key_events = _notes([line for line in lines if _is_under(line, "key_events")], names_first=True)
    longest = max((notes for notes in timed if len(notes) >= FEWEST_WITHOUT_A_HEADING), key=len, default=[])
    return _oldest_first(max(key_events, longest, key=len))


def stated_zone(lines: list[Line], notes: list[Note]) -> str:
    """The zone in "All times in UTC", in the timeline's heading or in its table's header."""
    first = notes[0].line if notes else None
    near = [*first.columns, first.section.title, *(up.title for up in first.section.ancestors())] if first else []
    texts = [text for text in near if not read_stamp(text)]
    texts += [line.text for line in lines if ZONE_NAME.search(line.text) and mentions(line.text, "all_times")]
    return next((found[0] for text in texts if (found := ZONE_NAME.search(text))), "")


def _timeline_sections(lines: list[Line], top: Section | None) -> set[Section]:
    found: set[Section] = set()
    last = None
    for section in (line.section for line in lines if line.form == "heading" and line.section is not top):
        # A day or a time may be a heading at the timeline's own level, or higher.
        goes_on = section.parent in found or (last in found and read_stamp(section.title))
        if goes_on or is_named(section.title, "timeline"):
            found.add(section)
        last = section
    return {section for section in found if not is_named(section.title, "causes", "impact") and not _lists(section)}


def _lists(section: Section) -> bool:
    return bool(section.meaning and section.meaning.whole and section.role in ("win", "friction", "action"))


def _is_under(line: Line, kind: str) -> bool:
    if line.parent:
        return is_named(line.parent.text, kind)
    return kind == "key_events" and line.form != "heading" and is_named(line.section.title, kind)


def _notes(lines: list[Line], *, names_first: bool = False) -> list[Note]:
    under_timed_headings = sum(line.form == "heading" and _has_clock(line.text) for line in lines) > 1
    notes: list[Note] = []
    for line in lines:
        # Under a timed heading, a line that begins with a time is part of what happened then.
        is_detail = under_timed_headings and line.form != "heading" and _has_clock(line.section.title)
        note = None if is_detail else _note(line, names_first=names_first)
        if note:
            notes.append(note)
        elif notes and _goes_on(notes[-1], line):
            notes[-1] = replace(notes[-1], text=f"{notes[-1].text} {line.text}".strip(), line=_reach(notes[-1], line))
    return [_day_or_event(note, following) for note, following in zip_longest(notes, notes[1:])]


def _reach(note: Note, line: Line) -> Line:
    """The note's line, standing for the block from which its text is now taken."""
    return replace(note.line, block=line.block)


def _has_clock(text: str) -> bool:
    stamp = read_stamp(text)
    return stamp is not None and stamp.clock is not None


def _goes_on(note: Note, line: Line) -> bool:
    if line.form in ("heading", "row", "code") or line.section is not note.line.section:
        return False
    return not note.text or (line.block is note.line.block and len(note.text) < LONGEST_EVENT)


def _day_or_event(note: Note, following: Note | None) -> Note:
    """A date above bare times is their day, and no event itself."""
    if not (note.stamp and following and following.stamp) or note.stamp.clock is not None or note.stamp.vague:
        return note
    is_above = note.line.form in ("heading", "prose") or following.line.parent is not None
    if not note.text or (is_above and not following.stamp.days):
        return replace(note, text="")
    return replace(note, stamp=replace(note.stamp, aside=True))


def _note(line: Line, *, names_first: bool) -> Note | None:
    if line.form == "row":
        return _row_note(line)
    if found := split_stamp(line.text):
        stamp, text = found
        # A wrapped sentence may happen to break before a time, and "March 2 was quiet" is no entry.
        is_prose = text[:1].islower() and line.text[stamp.end : stamp.end + 2].strip(" ,.").isalpha()
        if (
            line.form in ("prose", "item")
            and is_prose
            and (not line.opens or (line.form == "prose" and stamp.clock is None))
        ):
            return None
        return Note(line, stamp, text)
    if relative := RELATIVE.match(line.text):
        return Note(line, None, line.text[relative.end() :], relative[1])
    if line.form != "item" or not line.opens:
        return None
    for pair in filter(None, (PAIR.match(line.text), NAME_THEN_TIME.match(line.text))):
        if (trailing := read_stamp(pair[2])) and (names_first or named(pair[1], "incident_fields") in MOMENT_KEYS):
            return Note(line, trailing, pair[1])
    return None


def _row_note(row: Line) -> Note | None:
    cells = [cell for cell in row.cells if cell]
    if (not row.columns and not _has_clock(row.text)) or len(cells) < 2:
        return None
    timed = [n for n, cell in enumerate(row.cells[:3]) if (found := split_stamp(cell)) and (not n or not found[1])]
    # A column of days may stand before the column of times.
    timed = [n for n in timed if n <= timed[0] + 1]
    told = [cell for n, cell in enumerate(row.cells) if n not in timed and cell and not cell.isdecimal()]
    if timed:
        stamp = read_stamp(row.cells[timed[0]])
        if stamp and stamp.clock is None:
            stamp = read_stamp(" ".join(row.cells[n] for n in timed))
        return Note(row, stamp, " · ".join(told))
    if not (row.columns and mentions(row.columns[0], "time_column")) or any(map(is_placeholder, cells[1:2])):
        return None
    is_blank = mentions(row.cells[0], "blank_time") and not YEAR.search(row.cells[0])
    return None if is_blank else Note(row, None, " · ".join(filter(None, row.cells[1:])), row.cells[0][:LONGEST_TIME])


def _oldest_first(notes: list[Note]) -> list[Note]:
    """A status page puts its newest update at the top."""
    stamps = [note.stamp for note in notes if note.stamp and note.stamp.clock is not None]
    if not all(note.text for note in notes):
        return notes
    keys = [(day.toordinal() if (day := sure_day(stamp)) else 0, stamp.clock or 0) for stamp in stamps]
    falls = sum(later < earlier for earlier, later in pairwise(keys))
    rises = sum(later > earlier for earlier, later in pairwise(keys))
    return notes[::-1] if falls > 1 and falls > 2 * rises else notes
