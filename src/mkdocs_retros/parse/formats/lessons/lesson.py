"""What one entry of a lesson file says: its title, its day, and the kind of each of its fields."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from mkdocs_retros.parse.markdown.entries import Entry
from mkdocs_retros.parse.markdown.fields import Span
from mkdocs_retros.text.dates import Moment, find_moment
from mkdocs_retros.text.fields import leading_field
from mkdocs_retros.text.headings import PART_BREAK
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import has, means

# The kinds of field, each a table of the vocabulary. A lesson's rule is the first of `RULES` that it has.
RULE, FIX = "lesson_rule", "lesson_fix"
RULES = (RULE, "lesson_action", FIX)
TROUBLE, DETAIL, FILING = "lesson_trouble", "lesson_detail", "lesson_filing"
# "3. ", "Lesson 3: ", "L-014 — ", "[LRN-20260107-001] "
NUMBER = re.compile(r"(?:\[[A-Z]{1,6}-[\w-]{1,24}\]|(?:[^\W\d]{1,9}[\s-]?)?#?\d{1,4}(?:[.):：]|\s[—–·-]))(?:\s|$)")
AROUND_A_DATE = " \t\n—–-:：,|·[]()（）"
DATE_REACH = 60


@dataclass(frozen=True)
class Lesson:
    """An entry, with what the headings above it say of it."""

    entry: Entry
    role: str = "friction"
    day_above: Moment | None = None

    @property
    def is_headed(self) -> bool:
        """Whether its section is its own."""
        return self.entry.form == "heading"

    @cached_property
    def parts(self) -> list[tuple[str | None, Span]]:
        """Its title and all its text, each stretch with the kind of its field."""
        if self.entry.form == "row":
            return [(kind, cell.spans[0]) for cell in self.entry.row if (kind := field_kind(cell.name))]
        parts = [(None, Span(self.entry.head)), *self._fields()] if self.is_headed else list(self._fields())
        return [
            (kind, _without_number_or_date(span) if span.block.opens or not (index or kind) else span)
            for index, (kind, span) in enumerate(parts)
        ]

    def _fields(self) -> Iterator[tuple[str | None, Span]]:
        # The "error:" of "it gave this, error: 5" is no field, unless the entry's own fields are typed so.
        openings = (field_name(point.text) for block in self.entry.blocks for point in block.points)
        is_lower = any(name.islower() for name in openings)
        for field in self.entry.fields(
            lambda name: (is_lower or not name.islower()) and field_kind(name), others=False
        ):
            kind = field_kind(field.name)
            # "Date: …" ends with its paragraph, and the text below it is the lesson's own.
            is_short = kind == FILING and any(span.line == field.line and span.text for span in field.spans[:1])
            yield from ((None if is_short and index else kind, span) for index, span in enumerate(field.spans))

    def under(self, *kinds: str) -> list[Span]:
        """Its text in fields of these kinds."""
        return [span for kind, span in self.parts if kind in kinds and span.text]

    def apart_from(self, *kinds: str) -> list[Span]:
        """Its text outside fields of these kinds, and outside those that only file it."""
        return [span for kind, span in self.parts if kind not in (*kinds, FILING) and span.text]

    @property
    def rule_kind(self) -> str:
        """The kind of field that holds its rule, if it has one."""
        return next(filter(self.under, RULES), RULE)

    @cached_property
    def date(self) -> Moment | None:
        """The day that it opens with, or is filed under, or else that of a heading above it."""
        own = day_in(self.entry.title) if self.is_headed else marked_day(self.entry.title)
        filed = (day_in(span.text[:DATE_REACH]) for span in self.under(FILING) if span.text[0].isalnum())
        return next(filter(None, filed), None) or own or self.day_above

    @property
    def has_fields(self) -> bool:
        """Whether it names what went wrong or its rule, as no topic of a course does."""
        return any(kind in (TROUBLE, *RULES) for kind, _ in self.parts)

    @property
    def tells_of_experience(self) -> bool:
        """Whether it has a day or fields, or opens with words such as "never" and "failed"."""
        opening = " ".join(span.text for _, span in self.parts[:3])
        return bool(self.date or self.has_fields or has(opening, "experience"))


@lru_cache(maxsize=4096)
def field_kind(name: str) -> str | None:
    """The kind of field that a heading, a column or the words before a colon name."""
    first = PART_BREAK.split(name, maxsplit=1)[0]
    return next((kind for kind in (*RULES, TROUBLE, DETAIL, FILING) if means(first, kind)), None)


def field_name(text: str) -> str:
    """The name of the lesson's field with which a text opens. Empty if it opens with none."""
    found = leading_field(text)
    return found.name if found and field_kind(found.name) else ""


def day_in(text: str) -> Moment | None:
    """The first date of a text, if it can be read."""
    moment = find_moment(text)
    return moment if moment and moment.value else None


def marked_day(text: str) -> Moment | None:
    """A date that opens the text or stands in brackets. One in the middle of a sentence may be any day."""
    for moment in filter(None, map(day_in, (text, text[-DATE_REACH:]))):
        before = flat(text).partition(moment.written)[0]
        if before.endswith(("(", "[", "（")) or not before.strip(AROUND_A_DATE):
            return moment
    return None


def _without_number_or_date(span: Span) -> Span:
    """A title without the number or the date at its start. A heading also loses a date at its end."""
    text, start, end = span.block.text, span.start, span.end
    if date := find_moment(text[start:end]):
        before, found, after = text[start:end].partition(date.written)
        if found and not before.strip(AROUND_A_DATE):
            start += len(before + found + after) - len(after.lstrip(AROUND_A_DATE))
        elif found and not after.strip(AROUND_A_DATE) and span.block.kind == "heading":
            end = start + len(before.rstrip(" —–-:,|·[(（"))
    if span.block.opens and (number := NUMBER.match(text, start)):
        is_category = text.startswith("[") and " " not in text[number.end() :]  # "[LRN-001] correction"
        start = len(text) if is_category else number.end()
    return replace(span, start=start, end=end) if span.block.kind in ("paragraph", "heading") else span
