"""How alike two entries are: their words, pairs of words and synonyms, weighed by how rare each is."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

from mkdocs_retros.text.fields import named_values
from mkdocs_retros.text.index import UNSEEN_TEXTS, Index, Vector, dot, total
from mkdocs_retros.text.sentences import SENTENCE_BREAK, first_sentence
from mkdocs_retros.text.terms import Word, listed, stem, words
from mkdocs_retros.text.vocabulary import any_of, tables

Counts = dict[str, float]

LONGEST_TEXT = 1500
# How much each counts, against a plain word.
OPENING, PAIR, PART, GENERIC_WORD = 1.5, 0.3, 0.25, 0.5
# A word in two items is no surer a sign than one in ten, so rarity stops growing below a share of the items.
RAREST_SHARE, RAREST_COUNT = 1 / 45, 12
SYNONYM_MARK = "~"
# A name that so many entries have is a field's. A cell this short is an owner or a grade, and no account of a problem.
FEWEST_WITH_A_FIELD, LONGEST_CELL = 3, 20

# "Impact: …" to the end of its sentence, "(user-caught)", a URL, a commit, and the evidence that a generator lists
NOT_THE_SUBJECT = re.compile(
    r"\b(?:Impact|Evidence):.*?(?:\.(?= )|$)|(?i:\b\w+-(?:caught|identified))|https?://\S+|\b(?=\w*\d)[0-9a-f]{7,40}\b"
)
# "Tag: lost context", "Error type: N/A": a class of problems, and no one of them
CATEGORY = re.compile(
    rf"(?i)(?<!\w)(?:{any_of('theme', 'categories')}): [^.·(—\n]{{0,40}}(?:\([^()]*\)|(?=[.·(—\n]|$))"
)
# the folders of "packages/shop/src/queue.ts", which are the same in every path of a package
FOLDERS = re.compile(r"(?<![\w.@/…-])[\w.@…-]{0,60}+/(?:[\w.@…-]{1,60}+/)+")


def subject_of(text: str) -> str:
    """An entry without its impact, its catcher and its folders, which are alike in unlike entries."""
    subject = NOT_THE_SUBJECT.sub(" ; ", text[:LONGEST_TEXT])
    return FOLDERS.sub(" ; ", subject) if subject.count("/") > 1 else subject


def without_field_names(texts: Sequence[str]) -> list[str]:
    """Entries without what their table or template gives them all: "Root cause:", " · Severity: High".

    A label that only ever opens an entry, as in "Flaky tests: again", is the author's own.
    """
    uses: Counter[str] = Counter()
    for text in texts:
        fields = named_values(
            text, lambda name: not (name.islower() or NOT_THE_SUBJECT.match(f"{name}:")), others=False
        )
        uses.update({field.name for field in fields} if fields and fields[-1].start else ())
    names = "|".join(re.escape(name) for name, entries in uses.most_common() if entries >= FEWEST_WITH_A_FIELD)
    field = re.compile(rf" · (?:{names}): [^·]{{0,{LONGEST_CELL}}}(?= · |$)|(?<!\w)(?:{names}): ")
    texts = [CATEGORY.sub(" ", text) for text in texts]
    return [(field.sub(" ", text) if names else text).strip() for text in texts]


def counts_of(text: str, language: str) -> Counts:
    """The terms of an entry, each with how much it counts. The opening sentence says most."""
    counts: defaultdict[str, float] = defaultdict(float)
    for number, part in enumerate(SENTENCE_BREAK.split(subject_of(text), maxsplit=1)):
        for term, weight in _terms_of(part, language):
            counts[term] += weight if number else weight * OPENING
    return dict(counts)


def opening_of(text: str) -> str:
    """An entry's first sentence."""
    return first_sentence(text[:LONGEST_TEXT])


def is_generic_word(term: str, language: str) -> bool:
    """Whether any friction item may have a term, whatever it is about: "failed", "needed", "team"."""
    return term in _generic_stems(language)


def is_plain_term(term: str) -> bool:
    """Whether it is a word of the text, and not a pair or a synonym."""
    return " " not in term and not term.startswith(SYNONYM_MARK)


@lru_cache(maxsize=4)
def _terms_of(text: str, language: str) -> tuple[tuple[str, float], ...]:
    """An item's opening is asked for again just after the item."""
    return tuple(_weighed_terms(words(text, language), language))


def _weighed_terms(found: Sequence[Word], language: str) -> Iterator[tuple[str, float]]:
    generic, synonyms = _generic_stems(language), _synonyms(language)
    for index, word in enumerate(found):
        yield word.stem, GENERIC_WORD if word.stem in generic else 1.0
        for part in word.parts:
            if part not in generic:
                yield part, PART
        if word.joint is not None and not generic.issuperset((word.stem, found[index - 1].stem)):
            yield f"{found[index - 1].stem} {word.stem}", PAIR
        if synonym := _synonym_of(word, synonyms):
            yield synonym, 1.0


def _synonym_of(word: Word, synonyms: Mapping[str, str]) -> str | None:
    for term in (word.stem, *word.parts):
        if term in synonyms:
            return synonyms[term]
    return synonyms["readme.md"] if word.stem.endswith(".md") else None


@cache
def _generic_stems(language: str) -> frozenset[str]:
    return frozenset(stem(word, language) for word in listed("account", language) | listed("account", "en"))


@cache
def _synonyms(language: str) -> dict[str, str]:
    """English ones hold everywhere, since teams write their tools' words in any language."""
    lists = tables()["synonyms"]
    lines = [line.split() for line in (*lists["en"], *lists.get(language, ()))]
    return {stem(word, language): SYNONYM_MARK + line[0] for line in lines for word in line}


def index_of(items: Sequence[Counts]) -> Index:
    """The index of the friction items, which weighs the terms of changes too."""
    return Index(items, rarest=min((len(items) + UNSEEN_TEXTS) * RAREST_SHARE, RAREST_COUNT))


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
