"""The day that a document states: in its front matter, a field, its title or its path."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from mkdocs_retros.diagnostics import Report, quoted
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.markdown.fields import Field, Span, facts
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.parse.metadata.front_matter import FrontMatter
from mkdocs_retros.parse.metadata.identity import looks_like_stage
from mkdocs_retros.text.dates import Moment, find_moment, find_period
from mkdocs_retros.text.fields import leading_field
from mkdocs_retros.text.headings import ENTRY_ROLES
from mkdocs_retros.text.strings import has_digit
from mkdocs_retros.text.vocabulary import has, means, normal, only

# How far down a file its own facts stand.
SECTIONS_READ, BLOCKS_READ = 4, 8
# A longer value tells of something that happened on a day, and does not date the file.
MOST_WORDS_AROUND_A_DATE = 4
# the "16" of "16/11/2024" or "16.11.24"
FIRST_NUMBER = re.compile(r"\d\d?(?=[-/.]\d\d?[-/.]\d)")
Found = tuple[Moment, int]  # with its line


@dataclass
class Dating:
    """The dates of one file. `day_first` is how its series writes "03/04/2026"."""

    outline: Outline
    heading: Section | None
    matter: FrontMatter
    title: str
    path: str
    day_first: bool | None

    @cached_property
    def stated(self) -> Moment | None:
        """The first date that is beyond doubt. Doubts about those before it are reported."""
        report, in_path = self.outline.report, find_moment(self.path[-200:])
        found = [(self.settled(moment), line) for moment, line in self._candidates]
        found += [(in_path, self._title_line)] if in_path else []
        chosen, line = next((each for each in found if each[0].value), (None, 1))
        for moment, its_line in found:
            if not (chosen and moment.possible_days):
                moment.checked(its_line, report)
            if moment is chosen:
                break
        if chosen and chosen.day and in_path and in_path.day and in_path.day[:7] != chosen.day[:7]:
            report.add(
                line, "date-mismatch", f"the text says {chosen.day} and the path says {in_path.day}; the text's is used"
            )
        return chosen

    @cached_property
    def held(self) -> Moment | None:
        """When a retro was held: on its stated day, else as its period ended, else on any day that it labels."""
        dates = (field.value for section in self._opening for field in _facts(section) if means(field.name, "date"))
        for start, end in filter(None, map(find_period, (self.title, *dates))):
            if self.stated and self.settled(start).day == self.stated.day:
                return self.settled(end)
        if self.stated:
            return self.stated
        labelled = [self.settled(moment) for moment in self._labelled]
        return max((moment for moment in labelled if moment.value), key=lambda moment: moment.day or "", default=None)

    @property
    def possible_days(self) -> tuple[str, ...]:
        """The two days that its date may mean, where that is written as "03/04/2026"."""
        moments = (*(moment for moment, _ in self._candidates), *self._labelled)
        return next((moment.possible_days for moment in moments), ())

    @cached_property
    def shows_day_first(self) -> bool | None:
        """Whether the file writes the day before the month, if its facts or its headings show that."""
        in_headings = filter(None, (find_moment(section.title) for section in self.outline.sections))
        moments = (*(moment for moment, _ in self._candidates), *self._labelled, *in_headings)
        shown = {_is_day_first(moment.written, moment.day) for moment in moments if moment.day} - {None}
        return shown.pop() if len(shown) == 1 else None

    def settled(self, moment: Moment) -> Moment:
        """The moment with one of its two possible days, if this file or its series shows the order."""
        if not moment.possible_days:
            return moment
        order = self.day_first if self.shows_day_first is None else self.shows_day_first
        day = next((day for day in moment.possible_days if _is_day_first(moment.written, day) == order), None)
        return replace(moment, value=day, day=day, problem=None, possible_days=()) if day else moment

    @property
    def _title_line(self) -> int:
        return self.heading.line if self.heading else 1

    @cached_property
    def _candidates(self) -> list[Found]:
        found = list(_in_front_matter(self.matter, self.outline.report))
        found += filter(None, [date_field(self._opening)])
        found += [(moment, self._title_line)] if (moment := find_moment(self.title)) else []
        return [*found, *self._bare_dates()]

    @cached_property
    def _opening(self) -> list[Section]:
        """The first sections, without stages, lists of entries, or what they say of another retro."""
        return [
            section
            for section in self.outline.sections[:SECTIONS_READ]
            if not any(map(looks_like_stage, section.upwards()))
            if section is self.heading or not (section.role in (*ENTRY_ROLES, "review") or _is_other_day(section.title))
        ]

    def _bare_dates(self) -> Iterator[Found]:
        """A date that is all of a line under the title, or all of the first heading and of no other."""
        top = self.heading or self.outline.root
        lines = [(block.text.partition("\n")[0], block.line) for block in top.blocks[:2] if block.kind == "paragraph"]
        if top.children and not any(find_moment(section.title) for section in top.children[1:BLOCKS_READ]):
            lines.append((top.children[0].title, top.children[0].line))
        for text, line in lines:
            moment = find_moment(text)
            rest = text.replace(moment.written, "") if moment else ""
            if moment and (not normal(rest) or only(rest, "date_words", "weekdays")):
                yield moment, line

    @cached_property
    def _labelled(self) -> list[Moment]:
        """The dates near the top under any other name, and one such as "Retro completed: …" in the last lines."""
        pairs = [(name.replace("_", " "), values[0]) for name, values in self.matter.values.items() if values]
        pairs += [(field.name, field.value) for section in self._opening for field in _facts(section)]
        closing = facts(block for block in self.outline.blocks[-BLOCKS_READ:] if block.kind == "paragraph")
        pairs += [(field.name, field.value) for field in closing if has(field.name, "retro_names")]
        return [moment for name, value in pairs if not _is_other_day(name) and (moment := _day_of_value(value))]


def date_field(sections: list[Section]) -> Found | None:
    """The first field called "Date" or the like near the top of these sections."""
    for field in (field for section in sections for field in _facts(section)):
        if means(field.name, "date") and (moment := find_moment(field.value)):
            return moment, field.line
    return None


def _facts(section: Section) -> Iterator[Field]:
    """The fields near its top. Its heading may be one, as in "## Date: …", or name the text below it."""
    if section.heading and (named := leading_field(section.heading.text)) and named.value and section.level > 1:
        yield Field(named.name, section.line, [Span(section.heading, named.value_start)])
    elif means(section.title, "date") and section.blocks:
        yield Field(section.title, section.blocks[0].line, [Span(section.blocks[0])])
    yield from facts(section.blocks[:BLOCKS_READ], lambda name: means(name, "date"))


def _in_front_matter(matter: FrontMatter, report: Report) -> Iterator[Found]:
    for key in sorted((key for key in matter.values if means(key, "date")), key=lambda key: key != "date"):
        value = matter.get(key) or ""
        if moment := find_moment(value):
            yield moment, matter.line(key)
        elif has_digit(value):
            report.add(matter.line(key), "bad-date", f"{quoted(value)} is not a date; write it as 2026-03-02")
    if moment := find_moment(matter.get("path") or ""):
        yield moment, matter.line("path")


def _is_other_day(name: str) -> bool:
    """True of "Previous retro", "Due" and "Last updated"."""
    return has(name, "earlier") or has(name, "date", "other")


def _day_of_value(value: str) -> Moment | None:
    """The end of a period, or a date with little around it. One in a file's name dates that file."""
    if period := find_period(value):
        return period[1]
    moment = find_moment(value)
    if not moment:
        return None
    before, _, after = value.partition(moment.written)
    is_in_a_name = before.endswith(("/", "-", "_")) or after[:1] in ("_", "/") or after[:2].strip("-").isalpha()
    is_start = means(after.strip().partition(" ")[0], "date", "until") or after.strip().startswith(("→", "~", "– "))
    is_plain = len(before.split()) <= MOST_WORDS_AROUND_A_DATE and not _is_other_day(before)
    return moment if is_plain and not (is_in_a_name or is_start) else None


def _is_day_first(written: str, day: str) -> bool | None:
    """None for a date with its month in words or its year first, and for one such as "03/03/2026"."""
    first = FIRST_NUMBER.match(written)
    return int(first[0]) == int(day[8:]) if first and day[5:7] != day[8:] else None
