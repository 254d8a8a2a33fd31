"""The one place where text becomes terms: stems, with identifiers split and without the words of grammar."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice

from mkdocs_retros.text.vocabulary import tables

STEMMERS = {"en": "english", "de": "german", "es": "spanish", "fr": "french", "pt": "portuguese"}
LONGEST_STEMMED = 40
MOST_TEXTS_SAMPLED, LONGEST_SAMPLE = 300, 400

_CJK = r"\u3040-\u30ff\u3400-\u9fff"
# a run of Japanese or Chinese; a word or code term ("vi.fn", "MD053", "old_text"); or what breaks a phrase
TOKEN = re.compile(
    rf"(?P<cjk>[{_CJK}]+)|(?P<word>[^\W\d_{_CJK}][^\W{_CJK}]*(?:\.[^\W\d][^\W{_CJK}]*)*)|[^\w\s'’-]|\d[^\W{_CJK}]*"
)
# the joints of "vi.mock", "make_mock" and "makeMock"
CODE_JOINT = re.compile(r"[._]|(?<=[a-z])(?=[A-Z][a-z])")
# the ".ts" of "index.ts"
FILE_ENDING = re.compile(r"\.(?:md|m?[jt]sx?|py|json|ya?ml|toml|rs|go|rb|java|sh|html|css|txt)$")
# the count on "oldtext2" or "wp03", which does not make it another word; "md053" is a name
COUNTER = re.compile(r"(?<=[a-z]{2})\d\d?[a-z]?$")
# "PRs", which no stemmer knows
PLURAL_ACRONYM = re.compile(r"[A-Z]{2,5}s")
# the particles that part the words of Japanese: the "の" of "仕様の確認"
HIRAGANA = re.compile(r"[\u3040-\u309f]+")
# "배포"
HANGUL = re.compile(r"[\uac00-\ud7af]")
# "сборка"
CYRILLIC = re.compile(r"[\u0400-\u04ff]")


@dataclass(frozen=True)
class Word:
    """A word of a text that is not grammar."""

    stem: str
    written: str
    joint: str | None  # the space or hyphen that joins it to the word before, when they are in one phrase
    parts: tuple[str, ...] = ()  # for "vi.mockClear", the stems of "vi", "mock" and "clear"


def terms(text: str, language: str = "en", *, numbers: bool = False) -> list[str]:
    """The stems of `text` in order, each identifier followed by its parts. Compare terms of one `language` only.

    With `numbers`, an error code or a version is a term too.
    """
    return [term for chunk in text.split() for term in _terms_of_chunk(chunk, language, numbers)]


@lru_cache(maxsize=200_000)
def _terms_of_chunk(chunk: str, language: str, numbers: bool) -> tuple[str, ...]:
    """Most of what stands between the spaces of a long text has been seen before."""
    stems = tuple(term for word in words(chunk, language) for term in (word.stem, *word.parts))
    bare = chunk.strip(".,;:!?()[]#\"'`")
    return (*stems, bare) if numbers and bare[:1].isdigit() else stems


def words(text: str, language: str = "en") -> list[Word]:
    """The words of `text` in order, with their spelling and with what joins them into phrases."""
    text = unicodedata.normalize("NFKC", text)
    found: list[Word] = []
    last_end: int | None = None
    for token in TOKEN.finditer(text):
        word = None
        if token["cjk"]:
            found += _character_pairs(token["cjk"])
        elif token["word"]:
            gap = "" if last_end is None else text[last_end : token.start()]
            word = _word(token["word"], gap if gap in (" ", "-") else None, language)
        last_end = None
        if word:
            found.append(word)
            last_end = token.end()
    return found


def language_of(texts: Iterable[str]) -> str:
    """The language to stem a set of texts in, judged by their words of grammar. English when nothing tells."""
    sample = " ".join(text[:LONGEST_SAMPLE] for text in islice(texts, MOST_TEXTS_SAMPLED))
    counts = Counter(sample.casefold().split())
    return max(STEMMERS, key=lambda language: sum(counts[word] for word in listed("grammar", language)))


@lru_cache(maxsize=200_000)
def stem(word: str, language: str = "en") -> str:
    """What "deploy", "Deployed" and "deploying" have in common."""
    word = word.casefold()
    if not word.isalpha() or len(word) > LONGEST_STEMMED:
        return COUNTER.sub("", word)
    if HANGUL.search(word):
        return next((word[:cut] for cut in range(2, len(word)) if word[cut:] in listed("endings", "ko")), word)
    if CYRILLIC.search(word):
        return _stemmer("russian")(word)
    return _stemmer(STEMMERS[language])(word)


@cache
def listed(table: str, language: str | None = None) -> frozenset[str]:
    """The words of a vocabulary table whose keys are languages: those of one language, or of all."""
    lists = tables().get(table, {})
    chosen = [lines for key, lines in lists.items() if language in (None, key)]
    return frozenset(word for lines in chosen for line in lines for word in line.split())


@cache
def _stemmer(algorithm: str) -> Callable[[str], str]:
    import snowballstemmer  # late, since a warm run may need no stem

    stem_word: Callable[[str], str] = snowballstemmer.stemmer(algorithm).stemWord
    return stem_word


def _says_something(word: str) -> bool:
    return len(word) > 1 and word.casefold() not in listed("grammar")


@lru_cache(maxsize=200_000)
def _word(written: str, joint: str | None, language: str) -> Word | None:
    if not _says_something(written):
        return None
    if PLURAL_ACRONYM.fullmatch(written):
        return Word(written[:-1].casefold(), written, joint)
    whole = stem(written, language)
    pieces = CODE_JOINT.split(FILE_ENDING.sub("", written))
    parts = dict.fromkeys(stem(piece, language) for piece in pieces if _says_something(piece))
    return Word(whole, written, joint, tuple(part for part in parts if part != whole))


def _character_pairs(run: str) -> Iterator[Word]:
    """With no spaces to go by, each pair of characters is a word. Pairs that overlap have an empty joint."""
    for piece in HIRAGANA.split(run):
        for start in range(len(piece) - 1):
            pair = piece[start : start + 2]
            yield Word(pair, pair, "" if start else None)
