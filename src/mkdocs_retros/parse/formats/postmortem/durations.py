"""Lengths of time as people write them. A range, a bound or a guess is no length."""

import re
from dataclasses import dataclass
from functools import cache

from mkdocs_retros.text.vocabulary import tables

LONGEST_READ = 400
MINUTES_IN = {"weeks": 10080, "days": 1440, "hours": 60, "minutes": 1, "seconds": 1 / 60}
# "1,440", "1.5", "1,5"
NUMBER = r"\d{1,3}(?:,\d{3}){1,2}|\d{1,6}(?:[.,]\d{1,2})?"
# the ",440" of "1,440"
THOUSANDS = re.compile(r",(?=\d{3})")
# what stands between the terms of "1 hour, 5 minutes" and "1 hour and 5 minutes"
JOINT = re.compile(r",? ?(?:(?:and|y|e|und|et) )?")
# the "30" of "1h30"
BARE_MINUTES = re.compile(r"(?<=h)[0-5]\d(?![\w:.])")
# "1:30:00", which cannot be a time of day when a field is named as a length
STOPWATCH = re.compile(r"(\d{1,3}):([0-5]\d):([0-5]\d)")
# what follows "2 hours" in "2 hours - 3 hours", "2 hours+", "2 hours and a half" and "2 hours 30"
LEFT_OPEN = re.compile(r"(?i)\+|以上|以内|未満|半| ?(?:[-–—~〜/]|to|or) ?~?\d| or (?:more|less)| and a half| \d\d?$")
# what stands before "3 hours" in "2-3 hours", "< 3 hours" and "2 to 3 hours"
BOUNDED = re.compile(
    r"(?i)(?:\d ?(?:[-–—~〜/]|to|or)|[<>≤≥]=?|\b(?:than|least|most|under|over|up to|within|half)) ?~?$"
)


@dataclass(frozen=True)
class Length:
    """A length of time, and where it stands in a text."""

    minutes: int
    start: int
    end: int
    exact: bool  # not one end of a range, nor a bound


@cache
def _units() -> dict[str, float]:
    return {word: MINUTES_IN[unit] for unit, words in tables()["time_units"].items() for word in words}


@cache
def _counts() -> dict[str, int]:
    return {word: int(number) for number, words in tables()["number_words"].items() for word in words}


@cache
def _term() -> re.Pattern[str]:
    """Matches "48 minutes", "4h", "three hours" and the "90-minute" of "a 90-minute outage"."""
    units = "|".join(sorted(map(re.escape, _units()), key=len, reverse=True))
    counts = "|".join(_counts())
    return re.compile(rf"(?a)(?:(?<![\d.,:])({NUMBER})[ -]?|(?<![\w-])({counts})[ -](?=\w\w\w))({units})(?![a-z])")


def lengths(text: str) -> list[Length]:
    """Every length of time in a text, in order. "1 hour and 5 minutes" is one."""
    text = "".join(char.lower()[0] for char in text[:LONGEST_READ])
    if watch := STOPWATCH.fullmatch(text):
        return [Length(round(int(watch[1]) * 60 + int(watch[2]) + int(watch[3]) / 60), 0, len(text), exact=True)]
    found, position = [], 0
    while first := _term().search(text, position):
        minutes, position = _sum_of_terms(text, first)
        is_open = LEFT_OPEN.match(text, position) or BOUNDED.search(text[max(first.start() - 12, 0) : first.start()])
        found.append(Length(round(minutes), first.start(), position, exact=not is_open))
    return found


def _sum_of_terms(text: str, first: re.Match[str]) -> tuple[float, int]:
    """The minutes in a run of ever smaller units, and where the run ends."""
    minutes, last = _minutes(first), first
    while (joint := JOINT.match(text, last.end())) and (term := _term().match(text, joint.end())):
        if _units()[term[3]] >= _units()[last[3]]:
            break
        minutes, last = minutes + _minutes(term), term
    if bare := BARE_MINUTES.match(text, last.end()):
        return minutes + int(bare[0]), bare.end()
    return minutes, last.end()


def _minutes(term: re.Match[str]) -> float:
    if term[2]:
        return _counts()[term[2]] * _units()[term[3]]
    return float(THOUSANDS.sub("", term[1]).replace(",", ".")) * _units()[term[3]]
