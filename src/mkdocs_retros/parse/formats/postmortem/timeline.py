"""A postmortem's timeline: which lines it has, in any layout, and their times made whole."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta, timezone
from itertools import pairwise, zip_longest

from mkdocs_retros.model.incident import MILESTONES
from mkdocs_retros.parse.formats.postmortem.facts import (
    WITHOUT_A_COLON,
    fact_key,
    is_named,
    lists_entries,
    looks_ahead,
    mentions,
)
from mkdocs_retros.parse.formats.retro.bounds import is_placeholder
from mkdocs_retros.parse.markdown.blocks import LISTS, Block, Section
from mkdocs_retros.parse.markdown.entries import Entry, block_entries
from mkdocs_retros.parse.markdown.fields import row_fields
from mkdocs_retros.text.dates import ZONE_NAME, Day, Stamp, day_of, offset_of, read_range, read_stamp
from mkdocs_retros.text.fields import leading_field
from mkdocs_retros.text.strings import flat, past
from mkdocs_retros.text.vocabulary import means

DAY, HALF_DAY = 1440, 720
# A bare time this little before the last one was written out of order. One further back is on the next day.
MOST_MINUTES_OUT_OF_ORDER = 180
# "03/04" is settled by a known day only when one reading is this near to it.
NEAR = timedelta(days=14)
# A day with no time that lies this far back tells of what led up to the incident.
HISTORY = timedelta(days=7)
# Stands in for the day in a file that states none, so that its times can still be compared.
SOME_DAY = date(2000, 6, 15)
FEWEST_WITHOUT_A_HEADING = 3
LONGEST_EVENT, LONGEST_TIME = 600, 30
CODE = ("fence", "code_block")
# what parts a time from its event: "] ", " — ", ": ", and the "-58" of "16:05:57-58"
AFTER_THE_TIME = re.compile(r"(?:-\d\d$)?(?:[\s\])）:：|,.–—→頃-]|->){0,8}")
# a time counted from the start: "T+5m: ", "T0 — ", "Day 1 - T+0:40 - "
RELATIVE = re.compile(r"~?((?:Day \d\W{1,3})?T ?(?:[-+−] ?[\d:]{1,8} ?[a-z]{0,7}|0)) ?(?:[:|—–]|- ) ?")


@dataclass(frozen=True)
class Time:
    """A day and, if one is written, a time of day."""

    day: date
    clock: int | None = None
    zone: str = ""
    dated: bool = True  # false when the year or the whole day is a stand-in

    @property
    def iso(self) -> str | None:
        """As the author's clock showed it, with an offset if the zone has one."""
        if not self.dated:
            return None
        if self.clock is None:
            return self.day.isoformat()
        offset = offset_of(self.zone)
        zone = None if offset is None else timezone(timedelta(minutes=offset))
        return datetime.combine(self.day, time(*divmod(self.clock, 60)), zone).isoformat()

    def minutes_until(self, later: "Time") -> int | None:
        """None unless both have a time of day, in zones that can be compared."""
        if self.clock is None or later.clock is None or self.dated != later.dated:
            return None
        minutes = (later.day - self.day).days * DAY + later.clock - self.clock
        if self.zone == later.zone or not (self.zone and later.zone):
            return minutes
        here, there = offset_of(self.zone), offset_of(later.zone)
        return None if here is None or there is None else minutes + here - there


def resolve(
    stamps: Sequence[Stamp | None], known: date | None, zone: str, asides: Container[int] = ()
) -> list[Time | None]:
    """The times of a sequence of stamps, given the day and the zone that the file states elsewhere."""
    # Where the file states no day or zone for the first stamp, a later stamp may.
    day = known or next(filter(None, map(sure_day, filter(None, stamps))), None)
    first_zone = zone or next((stamp.zone for stamp in stamps if stamp and stamp.zone), "")
    last = Time(day or SOME_DAY, zone=first_zone, dated=bool(day))
    times: list[Time | None] = []
    afternoon = False  # whether the last time was only taken to be in the afternoon, or said so with "pm"
    for index, stamp in enumerate(stamps):
        found = _next(stamp, last, zone, twelve_hours=afternoon) if stamp else None
        times.append(found)
        is_history = found and index in asides and last.dated and last.day - found.day > HISTORY
        if stamp and found and not is_history and (found.clock is not None or found.day != last.day):
            afternoon = stamp.either_half and found.clock != stamp.clock
            last = found
    return times


def sure_day(stamp: Stamp) -> date | None:
    """The day of a stamp that has a year and only one reading."""
    if len(stamp.days) != 1:
        return None
    year, month, day = stamp.days[0]
    return day_of(year, month, day) if year else None


def _next(stamp: Stamp, last: Time, zone: str, *, twelve_hours: bool) -> Time | None:
    zone = stamp.zone or zone or last.zone
    if not stamp.days:
        return _bare(stamp, last, zone, twelve_hours=twelve_hours)
    if day := sure_day(stamp):
        return Time(day, stamp.clock, zone)
    days = sorted((_nearest(reading, last.day) for reading in stamp.days), key=lambda day: abs(day - last.day))
    if len(days) > 1 and not (last.dated and abs(days[0] - last.day) <= NEAR):
        return Time(days[0], stamp.clock, zone, dated=False) if days[0] == last.day else _unsettled(stamp, last, zone)
    return Time(days[0], stamp.clock, zone, last.dated)


def _unsettled(stamp: Stamp, last: Time, zone: str) -> Time | None:
    """The first "03/04/2026" is no known day, but times on that same day can be compared with it."""
    if last.day != SOME_DAY:
        return None
    return Time(_nearest(stamp.days[0], last.day), stamp.clock, zone, dated=False)


def _nearest(reading: Day, near: date) -> date:
    year, month, day = reading
    years = [year] if year else range(near.year - 4, near.year + 2)
    days = filter(None, (day_of(year, month, day) for year in years))
    return min(days, key=lambda day: abs(day - near))


def _bare(stamp: Stamp, last: Time, zone: str, *, twelve_hours: bool) -> Time:
    found = Time(last.day, stamp.clock, zone, last.dated)
    gap = last.minutes_until(found)
    if gap is None or stamp.clock is None or last.clock is None:
        return found
    # A change of zone can put the same moment on the day before.
    if gap >= DAY - MOST_MINUTES_OUT_OF_ORDER and zone != last.zone:
        return replace(found, day=found.day - timedelta(days=1))
    if gap >= -MOST_MINUTES_OUT_OF_ORDER:
        return found
    if stamp.either_half and gap + HALF_DAY >= 0 and (twelve_hours or gap + HALF_DAY <= HALF_DAY // 2):
        return replace(found, clock=stamp.clock + HALF_DAY)
    return replace(found, day=found.day + timedelta(days=1))


@dataclass(frozen=True)
class Note:
    """An event before its time is made whole. With no text, it only gives the day of those below it."""

    entry: Entry  # from which its text is taken
    line: int
    stamp: Stamp | None
    text: str
    written: str = ""  # what stands in the place of a time that cannot be read

    @property
    def has_clock(self) -> bool:
        """Whether it has a time of day."""
        return self.stamp is not None and self.stamp.clock is not None


def read_timeline(sections: list[Section], top: Section | None) -> list[Note]:
    """The timeline under a heading or a bullet that says so, or else the longest run of timed lines."""
    headed = _timeline_sections(sections, top)
    entries = {each: list(_entries_of(each)) for each in sections if each in headed or not looks_ahead(each, top)}
    chosen = [
        entry
        for section, own in entries.items()
        for entry in (own if section in headed else _under_a_bullet(own, "timeline"))
    ]
    # A code block there is a log that is quoted, unless it is all that there is.
    for candidates in ([entry for entry in chosen if entry.head.kind not in CODE], chosen):
        notes = _notes(candidates)
        if any(note.text for note in notes):
            return _oldest_first(notes)
    return _oldest_first(max((_timed_run(section, own) for section, own in entries.items()), key=len, default=[]))


def stated_zone(sections: list[Section], notes: list[Note]) -> str:
    """The zone in the table's header, in the timeline's heading or in a line such as "All times in UTC"."""
    near: list[str] = []
    for first in (note.entry for note in notes[:1]):
        near = [*(cell.name for cell in first.row), *(section.title for section in first.section.upwards())]
    blocks = (block for section in sections for block in (section.heading, *section.blocks) if block)
    lines = (line for block in blocks for line in block.text.split("\n"))
    texts = [text for text in near if not read_stamp(text)]
    texts += [line for line in lines if ZONE_NAME.search(line) and mentions(line, "all_times")]
    return next((found[0] for text in texts if (found := ZONE_NAME.search(text))), "")


def _timeline_sections(sections: list[Section], top: Section | None) -> set[Section]:
    found: set[Section] = set()
    for last, section in pairwise([None, *sections]):
        # A day or a time may be a heading at the timeline's own level, or higher.
        goes_on = section and (section.parent in found or (last in found and read_stamp(section.title)))
        if section and section is not top and (goes_on or is_named(section.title, "timeline")):
            found.add(section)
    return {each for each in found if not (is_named(each.title, "causes", "impact") or lists_entries(each))}


def _entries_of(section: Section) -> Iterator[Entry]:
    if section.heading:
        yield Entry("heading", section, section.heading, (section.heading,))
    yield from _entries_in(section.blocks, section)


def _entries_in(blocks: Iterable[Block], section: Section) -> Iterator[Entry]:
    """Each bullet, row, paragraph and code block, however deep it lies."""
    for block in blocks:
        if block.kind in LISTS:
            for bullet in block_entries(block, section, ["bullet"]):
                yield bullet
                yield from _entries_in(bullet.body, section)
        elif block.kind == "table":
            header = block.rows[0]
            if has_clock(header.cells[0]):  # a table that has no header of its own
                yield Entry("row", section, header, (header,), tuple(row_fields(header.cells, header)))
            yield from block_entries(block, section, ["row"])
        elif block.kind in ("paragraph", "html_block", "heading", *CODE):
            yield Entry.of(block, section)
        else:
            yield from _entries_in(block.children, section)


def _under_a_bullet(entries: list[Entry], kind: str) -> list[Entry]:
    bullets = (entry for entry in entries if entry.form == "bullet" and is_named(entry.title, kind))
    return [entry for bullet in bullets for entry in _entries_in(bullet.body, bullet.section)]


def _timed_run(section: Section, entries: list[Entry]) -> list[Note]:
    """The longer of a section's "Key events" and its lines that have a time of day, if those are enough."""
    key_events = entries if is_named(section.title, "key_events") else _under_a_bullet(entries, "key_events")
    taken = {entry.head for entry in key_events}
    # "At 5:40, the job ran" only tells a story.
    plain = (entry for entry in entries if not means(entry.title.partition(" ")[0], "date_words", "before"))
    notes = _notes([entry for entry in plain if not (entry.head in taken or entry.head.kind in CODE)])
    timed = [note for note in notes if note.has_clock or not note.text]
    is_enough = sum(note.has_clock for note in timed) >= FEWEST_WITHOUT_A_HEADING
    return max(_notes(key_events, any_name=True), timed if is_enough else [], key=len)


def _notes(entries: list[Entry], *, any_name: bool = False) -> list[Note]:
    timed_headings = {entry.section for entry in entries if entry.form == "heading" and has_clock(entry.title)}
    notes: list[Note] = []
    for entry in entries:
        if entry.form == "row":
            notes += filter(None, [_row_note(entry)])
            continue
        # Under timed headings, a line that begins with a time is part of what happened then.
        is_detail = entry.form != "heading" and len(timed_headings) > 1 and entry.section in timed_headings
        for line, text in _lines(entry):
            if not is_detail and (note := _note(entry, line, text) or _named_time(entry, line, text, any_name)):
                notes.append(note)
            elif notes and _goes_on(notes[-1], entry):
                notes[-1] = replace(notes[-1], entry=entry, text=f"{notes[-1].text} {text}".strip())
    return [_day_or_event(note, following) for note, following in zip_longest(notes, notes[1:])]


def _lines(entry: Entry) -> Iterator[tuple[int, str]]:
    for block in entry.blocks[:1]:
        numbered = enumerate(block.text.split("\n"), block.line + (block.kind == "fence"))
        yield from ((line, flat(text)) for line, text in numbered if text.strip())


def has_clock(text: str) -> bool:
    """Whether a text begins with a time of day."""
    stamp = read_stamp(text)
    return stamp is not None and stamp.clock is not None


def _goes_on(note: Note, entry: Entry) -> bool:
    """Whether a line with no time is the text of the last note, or more of it."""
    if entry.form == "heading" or entry.head.kind in CODE or entry.section is not note.entry.section:
        return False
    return not note.text or (entry is note.entry and len(note.text) < LONGEST_EVENT)


def _day_or_event(note: Note, following: Note | None) -> Note:
    """A date above bare times is their day, and no event itself."""
    if not (note.stamp and following and following.stamp) or note.has_clock or note.stamp.vague or following.stamp.days:
        return note
    is_above = note.entry.form not in ("bullet", "row") or following.entry.head in note.entry.head.walk()
    return replace(note, text="") if is_above else note


def _note(entry: Entry, line: int, text: str) -> Note | None:
    """From a line that begins with its time."""
    if relative := RELATIVE.match(text):
        return Note(entry, line, None, text[relative.end() :], relative[1])
    if not (found := _split(text)):
        return None
    stamp, event = found
    # A wrapped sentence may happen to break before a time, and "March 2 was quiet" is no event.
    runs_on = event[:1].islower() and text[stamp.end : stamp.end + 2].strip(" ,.").isalpha()
    is_only_a_day = entry.form in ("paragraph", "bold") and stamp.clock is None
    is_wrapped = line > entry.line and not has_clock(entry.title)
    if runs_on and entry.head.kind not in CODE and (is_only_a_day or is_wrapped):
        return None
    return Note(entry, line, stamp, event)


def _named_time(entry: Entry, line: int, text: str, any_name: bool) -> Note | None:
    """From a bullet "Detected: 09:15"."""
    if entry.form != "bullet" or line > entry.line:
        return None
    field, pair = leading_field(text), WITHOUT_A_COLON.match(text)
    for name, value in filter(None, [(field.name, field.value) if field else None, pair.groups() if pair else None]):
        if (any_name or fact_key(name) in MILESTONES) and (stamp := read_stamp(value)):
            return Note(entry, line, stamp, name)
    return None


def _split(text: str) -> tuple[Stamp, str] | None:
    """The time with which `text` begins, and what happened then. Of a range, the start."""
    both = read_range(text)
    if not (stamp := both[0] if both else read_stamp(text)):
        return None
    return stamp, text[past(AFTER_THE_TIME, text, both[1].end if both else stamp.end) :].strip()


def _row_note(row: Entry) -> Note | None:
    """A cell after the first must hold nothing but its time. A column of days may stand before that of times."""
    cells = row.head.cells
    if sum(map(bool, cells)) < 2:
        return None
    timed = [n for n, cell in enumerate(cells[:3]) if (found := _split(cell)) and not (n and found[1])]
    timed = [n for n in timed if n <= timed[0] + 1]
    told = " · ".join(cell for n, cell in enumerate(cells) if n not in (timed or [0]) and cell and not cell.isdecimal())
    if timed:
        return Note(row, row.line, read_stamp(" ".join(cells[n] for n in timed)), told)
    is_filled_in = cells[0][:4].isdecimal() or not mentions(cells[0], "blank_time")
    if mentions(row.row[0].name, "time_column") and is_filled_in and not is_placeholder(told):
        return Note(row, row.line, None, told, cells[0][:LONGEST_TIME])
    return None


def _oldest_first(notes: list[Note]) -> list[Note]:
    """A status page puts its newest update at the top."""
    stamps = [note.stamp for note in notes if note.stamp and note.has_clock]
    keys = [(day.toordinal() if (day := sure_day(stamp)) else 0, stamp.clock or 0) for stamp in stamps]
    falls = sum(later < earlier for earlier, later in pairwise(keys))
    rises = sum(later > earlier for earlier, later in pairwise(keys))
    return notes[::-1] if falls > max(1, 2 * rises) and all(note.text for note in notes) else notes
