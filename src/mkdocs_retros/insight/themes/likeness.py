"""How alike two entries are: their words, pairs of words and synonyms, weighed by how rare each is."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from heapq import nlargest

from mkdocs_retros.text.index import UNSEEN_TEXTS, Vector, dot, total, unit
from mkdocs_retros.text.terms import Word, listed, stem, words
from mkdocs_retros.text.vocabulary import tables

Counts = dict[str, float]

LONGEST_TEXT = 1500
# How much each counts, against a plain word.
OPENING, PAIR, PART, ACCOUNT_WORD = 1.5, 0.3, 0.25, 0.5
# A word in two items is no surer a sign than one in ten, so rarity stops growing below a share of the items.
RAREST_SHARE, RAREST_COUNT = 1 / 45, 12
SYNONYM_MARK = "~"
TERMS_PER_CENTRE, CENTRES_PER_TERM, CENTRES_COMPARED = 16, 40, 6

# "Impact: …" to the end of its sentence, "(user-caught)", a URL, a commit, and the evidence that a generator lists
NOT_THE_SUBJECT = re.compile(
    r"\b(?:Impact|Evidence):.*?(?:\.(?= )|$)|(?i:\b\w+-(?:caught|identified))|https?://\S+|\b(?=\w*\d)[0-9a-f]{7,40}\b"
)
# the folders of "packages/shop/src/queue.ts", which are the same in every path of a package
FOLDERS = re.compile(r"(?<![\w.@/…-])[\w.@…-]{0,60}+/(?:[\w.@…-]{1,60}+/)+")
# the space in "It broke. Then we…", not in "e.g. this" or "f(... x)"; or the place after a Japanese or Chinese stop
SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<!\(\.\.\.)\s+|(?<=。)\s*(?=\S)")


def subject_of(text: str) -> str:
    """An entry without its impact, its catcher and its folders, which are alike in unlike entries."""
    subject = NOT_THE_SUBJECT.sub(" ; ", text[:LONGEST_TEXT])
    return FOLDERS.sub(" ; ", subject) if subject.count("/") > 1 else subject


def counts_of(text: str, language: str) -> Counts:
    """The terms of an entry, each with how much it counts. The opening sentence says most."""
    counts: defaultdict[str, float] = defaultdict(float)
    for number, part in enumerate(SENTENCE_BREAK.split(subject_of(text), maxsplit=1)):
        for term, weight in _terms_of(part, language):
            counts[term] += weight if number else weight * OPENING
    return dict(counts)


def opening_of(text: str) -> str:
    """The first sentence."""
    return SENTENCE_BREAK.split(text[:LONGEST_TEXT], maxsplit=1)[0]


def is_account_word(term: str, language: str) -> bool:
    """Whether any account of friction may have it, whatever it is about: "failed", "needed", "team"."""
    return term in _account_stems(language)


def is_plain_term(term: str) -> bool:
    """Whether it is a word of the text, and not a pair or a synonym."""
    return " " not in term and not term.startswith(SYNONYM_MARK)


@lru_cache(maxsize=4)
def _terms_of(text: str, language: str) -> tuple[tuple[str, float], ...]:
    """An item's opening is asked for again just after the item."""
    return tuple(_weighed_terms(words(text, language), language))


def _weighed_terms(found: Sequence[Word], language: str) -> Iterator[tuple[str, float]]:
    account, synonyms = _account_stems(language), _synonyms(language)
    for index, word in enumerate(found):
        yield word.stem, ACCOUNT_WORD if word.stem in account else 1.0
        for part in word.parts:
            if part not in account:
                yield part, PART
        if word.joint is not None and not account.issuperset((word.stem, found[index - 1].stem)):
            yield f"{found[index - 1].stem} {word.stem}", PAIR
        if synonym := _synonym_of(word, synonyms):
            yield synonym, 1.0


def _synonym_of(word: Word, synonyms: Mapping[str, str]) -> str | None:
    for term in (word.stem, *word.parts):
        if term in synonyms:
            return synonyms[term]
    return synonyms["readme.md"] if word.stem.endswith(".md") else None


@cache
def _account_stems(language: str) -> frozenset[str]:
    return frozenset(stem(word, language) for word in listed("account", language) | listed("account", "en"))


@cache
def _synonyms(language: str) -> dict[str, str]:
    """English ones hold everywhere, since teams write their tools' words in any language."""
    lists = tables()["synonyms"]
    lines = [line.split() for line in (*lists["en"], *lists.get(language, ()))]
    return {stem(word, language): SYNONYM_MARK + line[0] for line in lines for word in line}


class Weights:
    """The weight of each term among the friction items."""

    def __init__(self, items: Sequence[Counts]) -> None:
        self._frequency = Counter(term for counts in items for term in counts)
        size = len(items) + UNSEEN_TEXTS
        self._highest = math.log(size / min(size * RAREST_SHARE, RAREST_COUNT))
        self._rarity = {term: min(math.log(size / count), self._highest) for term, count in self._frequency.items()}

    def vector(self, counts: Counts) -> Vector:
        """An entry's terms at length 1."""
        return unit({term: _damped(count) * self._rarity.get(term, self._highest) for term, count in counts.items()})

    def shared(self, vector: Vector) -> Vector:
        """Without the terms that no other item has, which cannot add to a likeness between items."""
        return {term: weight for term, weight in vector.items() if self._frequency[term] > 1}


def _damped(count: float) -> float:
    return 1 + math.log(count) if count > 1 else count


def likeness_beyond_names(a: Vector, b: Vector) -> float:
    """The likeness that is left without the two terms that add most to it, which may be only a tool's name."""
    return math.fsum(sorted(a[term] * b[term] for term in a.keys() & b.keys())[:-2])


def common_to(vectors: Sequence[Vector]) -> Vector:
    """Their sum, less the terms that only one of them has."""
    uses = Counter(term for vector in vectors for term in vector)
    return {term: weight for term, weight in total(vectors).items() if uses[term] > 1}


def likeness_to_the_others(vectors: Sequence[Vector]) -> Iterator[float]:
    """For each of two or more vectors, how like the centre of the others it is."""
    summed = total(vectors)
    square = dot(summed, summed)
    for vector in vectors:
        own, with_all = dot(vector, vector), dot(vector, summed)
        yield (with_all - own) / math.sqrt(square - 2 * with_all + own)


class Centres:
    """Finds the centres that are most like a vector, at a cost that does not grow with their number."""

    def __init__(self, centres: Mapping[int, Vector]) -> None:
        self._centres = centres
        holders: defaultdict[str, list[tuple[float, int]]] = defaultdict(list)
        for number, centre in centres.items():
            for term in nlargest(TERMS_PER_CENTRE, centre, key=centre.__getitem__):
                holders[term].append((centre[term], number))
        self._holders = {term: nlargest(CENTRES_PER_TERM, found) for term, found in holders.items()}

    def near(self, vector: Vector, least: float) -> list[tuple[float, int]]:
        """The likeness and number of each centre that is at least so alike, the nearest first."""
        rough: defaultdict[int, float] = defaultdict(float)
        for term, weight in vector.items():
            for centre_weight, number in self._holders.get(term, ()):
                rough[number] += weight * centre_weight
        likely = [
            number for number in nlargest(CENTRES_COMPARED, rough, key=rough.__getitem__) if rough[number] > least / 3
        ]
        exact = [(dot(vector, self._centres[number]), number) for number in likely]
        return sorted((pair for pair in exact if pair[0] >= least), reverse=True)
