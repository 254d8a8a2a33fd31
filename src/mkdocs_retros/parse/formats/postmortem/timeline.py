"""Which lines of a postmortem are its timeline, whether a table, a list, headings or paragraphs."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

from mkdocs_retros.parse.formats.postmortem.fields import MOMENT_KEYS, NAME_THEN_TIME, PAIR
from mkdocs_retros.parse.formats.postmortem.lines import Line
from mkdocs_retros.parse.formats.postmortem.moments import sure_day
from mkdocs_retros.parse.formats.postmortem.words import is_named, lists_entries, mentions, named
from mkdocs_retros.parse.formats.retro.blanks import is_placeholder
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.text.dates import Stamp, read_range, read_stamp
from mkdocs_retros.text.strings import past
from mkdocs_retros.text.times import ZONE_NAME

FEWEST_WITHOUT_A_HEADING = 3
LONGEST_EVENT = 600
LONGEST_TIME = 30
# "T+5m: ", "T0 — ", "T-2 h | "
RELATIVE = re.compile(r"(T ?[-+−] ?[\d:]{1,8} ?[a-z]{0,7}|T0) ?(?:[:|—–]|- ) ?")
# a heading with its time at the end: "Rollback (16:40-17:00)"
PHASE = re.compile(r"([^()]{2,120}) \(([^()]{4,60})\)")
# the "2026" of "2026-05-?? HH:mm", which a template's row does not have
YEAR = re.compile(r"\d{4}")
# what parts a time from its event: "] ", " — ", ": "
AFTER = re.compile(r"(?:[\s\])）:：|,.–—→頃-]|->){0,8}")


@dataclass(frozen=True)
class TimelineLine:
    """A line of a timeline, before its time is made whole. With no text, it only gives the day of those below it."""

    line: Line
    stamp: Stamp | None
    text: str
    written: str = ""  # what stands in the place of a time that cannot be read
    aside: bool = False  # its day was not written to date the lines below it


def read_notes(lines: list[Line], top: Section | None) -> list[TimelineLine]:
    """The timeline under a heading that says so, or else the longest run of timed lines."""
    if headed := _under_a_heading(lines, top):
        return _oldest_first(headed)
    key_events = _notes([line for line in lines if _is_under(line, "key_events")], names_first=True)
    return _oldest_first(max(key_events, _longest_timed_run(lines), key=len))


def _under_a_heading(lines: list[Line], top: Section | None) -> list[TimelineLine]:
    """A code block there is a log that is quoted, unless it is all that there is."""
    sections = _timeline_sections(lines, top)
    headed = [line for line in lines if line.section in sections or _is_under(line, "timeline")]
    for chosen in ([line for line in headed if line.form != "code"], headed):
        notes = _notes(chosen)
        if any(note.text for note in notes):
            return notes
    return []


def _longest_timed_run(lines: list[Line]) -> list[TimelineLine]:
    runs: defaultdict[Section, list[Line]] = defaultdict(list)
    for line in lines:
        if line.form in ("item", "row") and line.section.role != "action" and not _is_under(line, "key_events"):
            runs[line.section].append(line)
    longest = max((_with_clocks(_notes(run)) for run in runs.values()), key=len, default=[])
    return longest if len(longest) >= FEWEST_WITHOUT_A_HEADING else []


def _with_clocks(notes: list[TimelineLine]) -> list[TimelineLine]:
    return [note for note in notes if note.stamp and note.stamp.clock is not None]


def stated_zone(lines: list[Line], notes: list[TimelineLine]) -> str:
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
    return {
        section for section in found if not is_named(section.title, "causes", "impact") and not lists_entries(section)
    }


def _is_under(line: Line, kind: str) -> bool:
    if line.parent:
        return is_named(line.parent.text, kind)
    return kind == "key_events" and line.form != "heading" and is_named(line.section.title, kind)


def _notes(lines: list[Line], *, names_first: bool = False) -> list[TimelineLine]:
    under_timed_headings = sum(line.form == "heading" and _has_clock(line.text) for line in lines) > 1
    notes: list[TimelineLine] = []
    for line in lines:
        # Under a timed heading, a line that begins with a time is part of what happened then.
        is_detail = under_timed_headings and line.form != "heading" and _has_clock(line.section.title)
        note = None if is_detail else _note(line, names_first=names_first)
        if note:
            notes.append(note)
        elif notes and _goes_on(notes[-1], line):
            notes[-1] = replace(notes[-1], text=f"{notes[-1].text} {line.text}".strip(), line=_reach(notes[-1], line))
    return [_day_or_event(note, following) for note, following in zip_longest(notes, notes[1:])]


def _reach(note: TimelineLine, line: Line) -> Line:
    """The note's line, standing for the block from which its text is now taken."""
    return replace(note.line, block=line.block)


def _has_clock(text: str) -> bool:
    stamp = read_stamp(text)
    return stamp is not None and stamp.clock is not None


def _goes_on(note: TimelineLine, line: Line) -> bool:
    if line.form in ("heading", "row", "code") or line.section is not note.line.section:
        return False
    return not note.text or (line.block is note.line.block and len(note.text) < LONGEST_EVENT)


def _day_or_event(note: TimelineLine, following: TimelineLine | None) -> TimelineLine:
    """A date above bare times is their day, and no event itself."""
    if not (note.stamp and following and following.stamp) or note.stamp.clock is not None or note.stamp.vague:
        return note
    is_above = note.line.form in ("heading", "prose") or following.line.parent is not None
    if not note.text or (is_above and not following.stamp.days):
        return replace(note, text="")
    return replace(note, aside=True)


def _note(line: Line, *, names_first: bool) -> TimelineLine | None:
    if line.form == "row":
        return _row_note(line)
    if found := split_stamp(line.text):
        stamp, text = found
        return None if _is_only_prose(line, stamp, text) else TimelineLine(line, stamp, text)
    if relative := RELATIVE.match(line.text):
        return TimelineLine(line, None, line.text[relative.end() :], relative[1])
    if line.form == "heading" and (phase := PHASE.fullmatch(line.text)) and _has_clock(phase[2]):
        return TimelineLine(line, read_stamp(phase[2]), phase[1])
    if line.form != "item" or not line.opens:
        return None
    for pair in filter(None, (PAIR.match(line.text), NAME_THEN_TIME.match(line.text))):
        if (trailing := read_stamp(pair[2])) and (names_first or named(pair[1], "incident_fields") in MOMENT_KEYS):
            return TimelineLine(line, trailing, pair[1])
    return None


def _is_only_prose(line: Line, stamp: Stamp, rest: str) -> bool:
    """A wrapped sentence may happen to break before a time, and "March 2 was quiet" is no entry."""
    if line.form not in ("prose", "item"):
        return False
    runs_on = rest[:1].islower() and line.text[stamp.end : stamp.end + 2].strip(" ,.").isalpha()
    is_only_a_day = line.form == "prose" and stamp.clock is None
    return runs_on and (is_only_a_day or not line.opens)


def _row_note(row: Line) -> TimelineLine | None:
    filled = list(filter(None, row.cells))
    if len(filled) < 2 or not (row.columns or _has_clock(row.text)):
        return None
    if columns := _time_columns(row):
        return _timed_row(row, columns)
    if is_placeholder(filled[1]) or not _has_unreadable_time(row):
        return None
    return TimelineLine(row, None, " · ".join(filter(None, row.cells[1:])), row.cells[0][:LONGEST_TIME])


def _time_columns(row: Line) -> list[int]:
    """A cell after the first must hold nothing but its time. A column of days may stand before that of times."""
    columns = []
    for number, cell in enumerate(row.cells[:3]):
        found = split_stamp(cell)
        if found and (number == 0 or not found[1]):
            columns.append(number)
    return [number for number in columns if number <= columns[0] + 1]


def _timed_row(row: Line, columns: list[int]) -> TimelineLine:
    stamp = read_stamp(row.cells[columns[0]])
    if stamp and stamp.clock is None:
        stamp = read_stamp(" ".join(row.cells[n] for n in columns))
    told = [cell for n, cell in enumerate(row.cells) if n not in columns and cell and not cell.isdecimal()]
    return TimelineLine(row, stamp, " · ".join(told))


def _has_unreadable_time(row: Line) -> bool:
    """Whether the first column is that of times, and this row's was filled in."""
    if not (row.columns and mentions(row.columns[0], "time_column")):
        return False
    return bool(YEAR.search(row.cells[0])) or not mentions(row.cells[0], "blank_time")


def _oldest_first(notes: list[TimelineLine]) -> list[TimelineLine]:
    """A status page puts its newest update at the top."""
    stamps = [note.stamp for note in notes if note.stamp and note.stamp.clock is not None]
    if not all(note.text for note in notes):
        return notes
    keys = [(day.toordinal() if (day := sure_day(stamp)) else 0, stamp.clock or 0) for stamp in stamps]
    falls = sum(later < earlier for earlier, later in pairwise(keys))
    rises = sum(later > earlier for earlier, later in pairwise(keys))
    return notes[::-1] if falls > 1 and falls > 2 * rises else notes


def split_stamp(text: str) -> tuple[Stamp, str] | None:
    """The time with which `text` begins, and what happened then. Of a range, the start."""
    both = read_range(text)
    stamp = both[0] if both else read_stamp(text)
    if stamp is None:
        return None
    return stamp, text[past(AFTER, text, both[1].end if both else stamp.end) :].strip()
