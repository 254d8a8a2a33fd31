"""What a lesson file's headings and openings say: a topic, a number, a day or a role."""

import re

from mkdocs_retros.parse.formats.lessons.fields import (
    FILING,
    Piece,
)
from mkdocs_retros.parse.markdown.blocks import Block, Section
from mkdocs_retros.text.dates import Moment, find_moment
from mkdocs_retros.text.vocabulary import Vocabulary

# "3. ", "Lesson 3: ", "L-014 — ", "[LRN-20260107-001] "
NUMBER = re.compile(r"(?:\[[A-Z]{1,6}-[\w-]{1,24}\]|(?:[^\W\d]{1,8}[\s-]?)?#?\d{1,4}(?:[.):：]|\s[—–·-]))(?:\s|$)")
AROUND_A_DATE = " \t—–-:：,|·[]()（）"
MOST_WORDS_IN_A_TOPIC, MOST_WORDS_IN_A_LABEL = 5, 3
DATE_REACH = 60


def role_of(section: Section, words: Vocabulary) -> str | None:
    """What a heading such as "What worked" or "Rules" makes of the entries under it."""
    if words.means(section.title, "lesson_rule"):
        return "change" if section.parent and len(section.parent.children) > 1 else "friction"
    role = words.entry_role(section.title.partition(",")[0])
    return role if role != "lens" else None


def is_topic(section: Section) -> bool:
    """True of "Testing" and "Session 2026-02-04". Not of "3. Slow CI" or "2026-02-04: the cache was stale"."""
    if NUMBER.match(section.title) and not is_dated(section):
        return False
    if date := find_moment(section.title):
        return len(section.title.replace(date.written, "").strip(AROUND_A_DATE).split()) <= 1
    return len(section.title.split()) <= MOST_WORDS_IN_A_TOPIC


def is_dated(section: Section) -> bool:
    """Whether its heading has a day."""
    return day_in(section.title) is not None


def day_in(text: str) -> Moment | None:
    """The first date of a text, if it can be read."""
    moment = find_moment(text)
    return moment if moment and moment.value else None


def day_at_an_end(text: str) -> Moment | None:
    """A date that opens the text or stands in brackets. One in the middle of a sentence may be any day."""
    for part in (text, text[-DATE_REACH:]):
        if moment := day_in(part):
            before = " ".join(part.split()).partition(moment.written)[0]
            if before.endswith(("(", "[", "（")) or (part is text and not before.strip(AROUND_A_DATE + "0123456789.")):
                return moment
    return None


def filed_day(found: tuple[Piece, ...]) -> Moment | None:
    """The date in a field such as "Logged", or at the start of the text."""
    filed = (day_in(piece.text) for piece in found if piece.field == FILING and piece.text[:1].isalnum())
    opening = day_at_an_end(found[0].text[:DATE_REACH]) if found else None
    return opening or next((day for day in filed if day and len(day.written) >= len("2026-3-2")), None)


def title_piece(heading: Block) -> Piece:
    """The heading without its number, or a date at either end."""
    text = heading.text
    start, end = 0, len(text)
    if (date := find_moment(text)) and not NUMBER.match(text):
        before, _, after = text.partition(date.written)
        if not before.strip(AROUND_A_DATE):
            start = len(text) - len(after.lstrip(AROUND_A_DATE))
        elif not after.strip(AROUND_A_DATE):
            end = len(before.rstrip(" —–-:,|·[(（"))
    if number := NUMBER.match(text, start):
        # After an id in brackets, one word is a category.
        start = end if text.startswith("[") and " " not in text[number.end() :] else number.end()
    return Piece(None, heading, heading.line, start, max(start, end))
