"""Text to quote: whole where it can be, and otherwise in whole sentences."""

import re
from collections.abc import Callable
from dataclasses import dataclass

MOST_WORDS = 150
GAP = "[…]"
# the space after the full stop of "It failed. Then…"
SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z])|(?<=[。！？])")
# Languages without spaces, and logs, are measured by their characters.
CHARACTERS_IN_A_WORD = 12


@dataclass(frozen=True)
class Quote:
    """An author's words, and where they stand."""

    text: str
    path: str
    line: int


def size(text: str) -> int:
    """In words."""
    return max(len(text.split()), len(text) // CHARACTERS_IN_A_WORD)


def within_reason(text: str, fit: Callable[[str], float]) -> str:
    """All of a text, or of a very long one its first sentence and those that `fit` best, with the gaps marked."""
    if size(text) <= MOST_WORDS:
        return text
    sentences = [sentence for sentence in SENTENCE_END.split(text) if sentence]
    kept, room = set(), MOST_WORDS
    for place in sorted(range(len(sentences)), key=lambda place: (place > 0, -fit(sentences[place]))):
        if size(sentences[place]) <= room:
            kept.add(place)
            room -= size(sentences[place])
    if not kept:
        return " ".join(text[: MOST_WORDS * CHARACTERS_IN_A_WORD].split()[:MOST_WORDS]) + f" {GAP}"
    parts = []
    for place, sentence in enumerate(sentences):
        if place in kept:
            parts.append(sentence)
        elif place == 0 or place - 1 in kept:
            parts.append(GAP)
    return " ".join(parts)
