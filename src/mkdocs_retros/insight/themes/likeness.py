"""How alike two entries are: their words, pairs of words and synonyms, weighed by how rare each is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from mkdocs_retros.text.fields import named_values
from mkdocs_retros.text.index import UNSEEN_TEXTS, Index
from mkdocs_retros.text.sentences import SENTENCE_BREAK, first_sentence
from mkdocs_retros.text.terms import Word, listed, stem, words
from mkdocs_retros.text.vocabulary import any_of, tables

Counts = dict[str, float]

LONGEST_TEXT = 1500
# Under `serve`, nearly every text was in the last sorting too.
MOST_REMEMBERED = 20_000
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
# the "(Dana Reyes, 2 votes)" that closes a card
SIGNATURE, LONGEST_SIGNATURE = re.compile(r"[(（] ?(?P<who>[^(),（）]*\w) ?(?:,[^()]*)?[)）]$"), 80
# the folders of "packages/shop/src/queue.ts", which are the same in every path of a package
FOLDERS = re.compile(r"(?<![\w.@/…-])[\w.@…-]{0,60}+/(?:[\w.@…-]{1,60}+/)+")


def subject_of(text: str) -> str:
    """An entry without its impact, its catcher and its folders, which are alike in unlike entries."""
    subject = NOT_THE_SUBJECT.sub(" ; ", text[:LONGEST_TEXT])
    return FOLDERS.sub(" ; ", subject) if subject.count("/") > 1 else subject


def without_field_names(texts: Sequence[str]) -> list[str]:
    """Entries without what their table or template gives them all: "Root cause:", " · Severity: High", "(Dana)".

    A label that only ever opens an entry, as in "Flaky tests: again", is the author's own.
    """
    uses = Counter(name for text in texts for name in _field_names(text))
    names = "|".join(re.escape(name) for name, entries in uses.most_common() if entries >= FEWEST_WITH_A_FIELD)
    field = re.compile(rf" · (?:{names}): [^·]{{0,{LONGEST_CELL}}}(?= · |$)|(?<!\w)(?:{names}): ")
    signed = Counter(found["who"] for text in texts if (found := SIGNATURE.search(text[-LONGEST_SIGNATURE:])))
    texts = [_unsigned(text, signed) for text in texts]
    texts = [CATEGORY.sub(" ", text) if ": " in text else text for text in texts]
    return [(field.sub(" ", text) if names else text).strip() for text in texts]


def _unsigned(text: str, signed: Counter[str]) -> str:
    found = SIGNATURE.search(text[-LONGEST_SIGNATURE:])
    return text.removesuffix(found[0]) if found and signed[found["who"]] >= FEWEST_WITH_A_FIELD else text


@lru_cache(maxsize=MOST_REMEMBERED)
def _field_names(text: str) -> set[str]:
    fields = named_values(text, lambda name: not (name.islower() or NOT_THE_SUBJECT.match(f"{name}:")), others=False)
    return {field.name for field in fields} if fields and fields[-1].start else set()


@lru_cache(maxsize=MOST_REMEMBERED)
def counts_of(text: str, language: str) -> Counts:
    """The terms of an entry, each with how much it counts. The opening sentence says most."""
    counts: defaultdict[str, float] = defaultdict(float)
    for number, part in enumerate(SENTENCE_BREAK.split(subject_of(text), maxsplit=1)):
        for term, weight in _weighed_terms(words(part, language), language):
            counts[term] += weight if number else weight * OPENING
    return dict(counts)


def opening_of(text: str) -> str:
    """An entry's first sentence."""
    return first_sentence(text[:LONGEST_TEXT])


def is_plain_term(term: str) -> bool:
    """Whether it is a word of the text, and not a pair or a synonym."""
    return " " not in term and not term.startswith(SYNONYM_MARK)


def _weighed_terms(found: Sequence[Word], language: str) -> Iterator[tuple[str, float]]:
    generic, synonyms = generic_stems(language), _synonyms(language)
    for index, word in enumerate(found):
        yield word.stem, GENERIC_WORD if word.stem in generic else 1.0
        for part in word.parts:
            if part not in generic:
                yield part, PART
        if word.joint is not None and not generic.issuperset((word.stem, found[index - 1].stem)):
            yield f"{found[index - 1].stem} {word.stem}", PAIR
        named = (word.stem, *word.parts, "readme.md" if word.stem.endswith(".md") else "")
        if synonym := next(filter(None, map(synonyms.get, named)), None):
            yield synonym, 1.0


@cache
def generic_stems(language: str) -> frozenset[str]:
    """The terms that any friction item may have, whatever it is about: "failed", "needed", "team"."""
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
