"""Severities in order. "Sev 2" and "SEV-2" are one, and each is shown as it was first written."""

from collections.abc import Iterable

from mkdocs_retros.text.vocabulary import normal, tables


def severity_key(written: str) -> str:
    """What the spellings of one severity have in common."""
    return "".join(char for char in written.casefold() if char.isalnum())


def ranked(severities: Iterable[str]) -> dict[str, str]:
    """The spelling of each severity by its key, from the gravest down."""
    spelling: dict[str, str] = {}
    for written in severities:
        spelling.setdefault(severity_key(written), written)
    return {key: spelling[key] for key in sorted(spelling, key=lambda key: (_rank(spelling[key]), key))}


def _rank(written: str) -> int:
    if digit := next((char for char in written if char.isdecimal()), None):
        return int(digit)
    levels = tables()["severity_levels"]
    return next((int(level) for level, words in levels.items() if set(words) & set(normal(written).split())), 10)
