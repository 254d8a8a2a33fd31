"""The words of every retro, and BM25 over them."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from mkdocs_retros.collect.cache import Cache, fingerprint
from mkdocs_retros.model.document import Document
from mkdocs_retros.text.terms import language_of, terms

# How soon repeats stop counting, and how much its length is held against a text. A retro repeats its subject often.
SATURATION, LENGTH_WEIGHT = 3.0, 0.75
# A title's words count this many times more.
TITLE_TIMES = 2


def quick_terms(text: str, language: str) -> list[str]:
    """As `terms`, several times faster on long texts, since most of their words have been seen before."""
    return [term for chunk in text.split() for term in _terms_of_chunk(chunk, language)]


def chunks_with(letters: Sequence[str], text: str) -> list[str]:
    """What stands between spaces and has any of `letters` in it, or has letters that a stem may spell otherwise."""
    lowered = text.lower()
    present = [some for some in letters if some in lowered]
    if not present and text.isascii():
        return []
    pattern = _any_of(tuple(present))
    return [chunk for chunk in text.split() if pattern.search(chunk.lower())]


@lru_cache(maxsize=256)
def _any_of(letters: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join([*map(re.escape, letters), r"[^\W\x00-\x7f]"]))


@lru_cache(maxsize=200_000)
def _terms_of_chunk(chunk: str, language: str) -> tuple[str, ...]:
    # A number, such as an error code or a version, is no term of a theme, and yet a thing to look up.
    bare = chunk.strip(".,;:!?()[]#\"'`")
    numbers = [bare] if bare[:1].isdigit() else []
    return (*terms(chunk, language), *numbers)


def saturated(count: float, length: float = 1.0) -> float:
    """From 0 towards 1 as a term is repeated, in a text whose `length` is given beside the mean."""
    return count / (count + SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length))


class Index:
    """How often each term is in each retro."""

    def __init__(self, retros: Sequence[Document], cache: Cache) -> None:
        self.language = language_of(paragraph.text for retro in retros for paragraph in retro.paragraphs)
        self.counts = {retro.path: self._counted(retro, cache) for retro in retros}
        cache.save()
        lengths = {path: sum(counts.values()) for path, counts in self.counts.items()}
        mean = sum(lengths.values()) / (len(lengths) or 1)
        self._lengths = {path: length / (mean or 1) for path, length in lengths.items()}

    def terms(self, text: str) -> list[str]:
        """Those of a text, in the language of the retros."""
        return quick_terms(text, self.language)

    def weights(self, text: str) -> dict[str, float]:
        """The terms of a question, the rarer the heavier. They add up to 1."""
        rarity = {term: self._rarity(term) for term in self.terms(text)}
        whole = sum(rarity.values())
        return {term: weight / whole for term, weight in rarity.items()}

    def scores(self, weights: Mapping[str, float]) -> dict[str, float]:
        """From 0 to 1, by path. No word is required, but a retro with all of them is far ahead of one with some."""
        found = {}
        for path, counts in self.counts.items():
            held = [term for term in weights if term in counts]
            if held:
                strength = sum(weights[term] * saturated(counts[term], self._lengths[path]) for term in held)
                found[path] = strength * sum(weights[term] for term in held)
        return found

    def lacks(self, word: str) -> bool:
        """Whether a word says something, and no retro has it."""
        own = self.terms(word)
        return bool(own) and not any(term in counts for counts in self.counts.values() for term in own)

    def _rarity(self, term: str) -> float:
        having = sum(term in counts for counts in self.counts.values())
        return math.log(1 + (len(self.counts) - having + 0.5) / (max(having, 1) + 0.5))

    def _counted(self, retro: Document, cache: Cache) -> dict[str, int]:
        title = f" {retro.title} {retro.issue_title or ''}"
        text = "\n".join(paragraph.text for paragraph in retro.paragraphs) + title * TITLE_TIMES
        return cache.get_or_make(fingerprint(self.language, text), lambda: dict(Counter(self.terms(text))))
