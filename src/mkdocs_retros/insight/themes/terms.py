"""An item's wording as a TF-IDF vector."""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from mkdocs_retros.model.entries import Friction

Vector = dict[str, float]

LONGEST_TEXT = 1500
# Among a handful of items, a word in three of them would look common. So rarity is judged as if there were more.
UNSEEN_ITEMS = 50
_CJK = r"\u3040-\u30ff\u3400-\u9fff"
# a word or code term ("vi.fn", "MD053", "oldText2"), a run of Japanese or Chinese, or what breaks a phrase
TOKEN = re.compile(
    rf"(?P<cjk>[{_CJK}]+)|(?P<word>[^\W\d_{_CJK}][^\W{_CJK}]*(?:\.[^\W\d][^\W{_CJK}]*)*)|[^\w\s'’-]|\d\w*"
)
# "Impact: …" to the end of its sentence, "(user-caught)", a URL, a commit, and the evidence that a generator lists
NOT_THE_SUBJECT = re.compile(
    r"\b(?:Impact|Evidence):.*?(?:\.(?= )|$)|(?i:\b\w+-(?:caught|identified))|https?://\S+|\b(?=\w*\d)[0-9a-f]{7,40}\b"
)
# the folders of "packages/shop/src/queue.ts", which are the same in every path of a package
FOLDERS = re.compile(r"(?<![\w.@/…-])[\w.@…-]{0,60}+/(?:[\w.@…-]{1,60}+/)+")
# the joints of "vi.mock" and "make_mock"
CODE_JOINT = re.compile(r"[._]")
# "index.ts", whose parts say nothing
FILE_NAME = re.compile(r"\.(?:md|[jt]sx?|py|json|ya?ml|rs|go)$")
# the ending of "fixtures", "mocked" or "typing"
ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ations?|ings?|ed|es|(?<!s)s|e|y|ly)$")
# the count on "oldText2" or "WP03", which does not make it another word; "MD053" is a name
COUNTER = re.compile(r"(?<=[a-z]{2})\d\d?[a-z]?$")
# the particles that part the words of Japanese
HIRAGANA = re.compile(r"[\u3040-\u309f]+")


@dataclass(frozen=True)
class Word:
    stem: str
    written: str
    joint: str | None  # the space or hyphen that joins it to the word before, when they are in one phrase
    terms: tuple[str, ...] = ()  # what it counts as: itself, and for "vi.mock" also "mock"

    @property
    def weak(self) -> bool:
        """Says nothing alone, but may stand in a name: the "calls" of "Edit calls"."""
        return self.stem not in self.terms


@cache
def _stopwords() -> tuple[frozenset[str], frozenset[str]]:
    lists = tomllib.loads(files(__package__).joinpath("stopwords.toml").read_text("utf-8"))
    return frozenset(lists["grammar"].split()), frozenset(map(_stem, lists["account"].split()))


def _stem(word: str) -> str:
    if not word.isalpha():
        return COUNTER.sub("", word)
    stem = ENDING.sub("", word)
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] and stem[-1] not in "ls" else stem


@lru_cache(maxsize=100_000)
def _word(written: str, joint: str | None) -> Word | None:
    grammar, account = _stopwords()
    stem = _stem(written.lower())
    if len(written) < 2 or written.lower() in grammar:
        return None
    parts = [] if FILE_NAME.search(written) else CODE_JOINT.split(written)
    inner = (_stem(part.lower()) for part in parts if len(part) > 1 and part.lower() not in grammar)
    return Word(stem, written, joint, tuple(term for term in dict.fromkeys((stem, *inner)) if term not in account))


def subject_of(item: Friction) -> str:
    """An item without its impact and catcher, which are alike in unlike items."""
    return NOT_THE_SUBJECT.sub(" ; ", item.text[:LONGEST_TEXT])


@lru_cache(maxsize=30_000)
def words_of(text: str) -> tuple[Word, ...]:
    words: list[Word] = []
    last_end: int | None = None
    text = FOLDERS.sub(" ; ", text[:LONGEST_TEXT])
    for token in TOKEN.finditer(text):
        if token["cjk"]:
            # With no spaces to go by, each pair of characters is a word.
            for run in HIRAGANA.split(token["cjk"]):
                words += [
                    Word(run[i : i + 2], run[i : i + 2], "" if i else None, (run[i : i + 2],))
                    for i in range(len(run) - 1)
                ]
        joint = None if last_end is None else text[last_end : token.start()]
        word = _word(token["word"], joint if joint in (" ", "-") else None) if token["word"] else None
        words += [word] if word else []
        last_end = token.end() if word else None
    return tuple(words)


class Space:
    """The weight of each word among a set of texts."""

    def __init__(self, texts: Iterable[Sequence[Word]]) -> None:
        self.size = 0
        self.frequency: Counter[str] = Counter()
        for words in texts:
            self.size += 1
            self.frequency.update(dict.fromkeys((term for word in words for term in word.terms), 1))
        self._rarity = {stem: math.log((UNSEEN_ITEMS + self.size) / count) for stem, count in self.frequency.items()}
        self._unseen = math.log(UNSEEN_ITEMS + self.size)

    def vector(self, words: Sequence[Word]) -> Vector:
        counts = Counter(term for word in words for term in word.terms)
        return unit({stem: (1 + math.log(n)) * self._rarity.get(stem, self._unseen) for stem, n in counts.items()})


def unit(vector: Mapping[str, float]) -> Vector:
    length = math.sqrt(sum(weight * weight for weight in vector.values())) or 1.0
    return {stem: weight / length for stem, weight in vector.items()}


def dot(a: Mapping[str, float], b: Mapping[str, float]) -> float:
    # `fsum` is exact, so the order of the set, which differs from run to run, cannot change the result.
    return math.fsum([a[stem] * b[stem] for stem in a.keys() & b.keys()])


def total(vectors: Iterable[Mapping[str, float]]) -> Vector:
    sums: Vector = {}
    for vector in vectors:
        for stem, weight in vector.items():
            sums[stem] = sums.get(stem, 0.0) + weight
    return sums
