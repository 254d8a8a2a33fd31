"""Small things that every reader does to a piece of text."""

import re

# each number of "2.10a"
DIGITS = re.compile(r"\d{1,18}")


def flat(text: str) -> str:
    """The text on one line, with single spaces."""
    return " ".join(text.split())


def has_digit(text: str) -> bool:
    """True of "Sprint 4", which is one of a series, and not of "Sprints"."""
    return any(character.isdigit() for character in text)


def past(pattern: re.Pattern[str], text: str, position: int = 0) -> int:
    """Where the text goes on after what matches at `position`, if anything does."""
    found = pattern.match(text, position)
    return found.end() if found else position


def numbers_in(text: str) -> tuple[int, ...]:
    """The 2 and 10 of "2.10a"."""
    return tuple(map(int, DIGITS.findall(text)))
