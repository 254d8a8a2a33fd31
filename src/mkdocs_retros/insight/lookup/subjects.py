"""What a question is about: some words, an issue, a file or folder, or a diff. Each scores retros and passages."""

import math
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePosixPath

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.lookup.passages import RetroIndex
from mkdocs_retros.model.document import Document
from mkdocs_retros.text.index import saturated

# File names that many folders have, so that the name alone says nothing.
COMMON_NAMES = ("index.", "main.", "mod.", "__init__.", "readme.", "skill.", "types.", "utils.")
# a name of several words, which is known without its ending: "config-loader", "retry_queue"
COMPOUND = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)+")
# "#337", "337", "pay-12"
ISSUE = re.compile(r"#?(\d{1,9}|[a-z][a-z0-9]{1,9}-\d{1,9})")
# "src/queue.ts", "queue.ts", "src/jobs/"
PATH = re.compile(r"\S*/\S*|[\w.-]*\.\w{1,6}")
# What each kind of evidence is worth, at most, that a retro is about a file.
BY_RETRO, BY_PLAN, BY_GIT, BY_WORDS = 1.0, 0.6, 0.5, 0.6
# An issue that touched this many files was half as much about each as one that touched a single file.
HALF_FOCUS = 30
PHRASE_BONUS = 0.5
# Letters that stand inside other words are found, but only after every real match.
INSIDE_A_WORD = 0.01
# One word will do for a question when it is this much of it: "amend" for "amending commits", where all say "commit".
MAIN_WORD = 0.8
MOST_FILES = 300
# A file that more than this share of the retros name, such as `AGENTS.md`, comes up whatever the work was about.
COMMON_SHARE, FEWEST_TO_BE_COMMON = 0.15, 12


class Subject(ABC):
    """Something that lessons may bear on."""

    scores: dict[str, float]  # how much each retro bears on it, by path
    keys: Sequence[str]  # in lower case; a text with none of them fits badly, which is quick to see
    unknown_words: tuple[str, ...] = ()

    @abstractmethod
    def fit(self, text: str, home: Document | None = None) -> float:
        """From 0 to 1, how much a text that stands in `home` is about it."""

    def is_covered_by(self, text: str) -> bool:
        """False for a text that has only a stray part of it."""
        return True

    def may_be_in(self, text: str) -> bool:
        """False for most texts that do not fit well."""
        return any(map(text.lower().__contains__, self.keys))


def subject_of(question: str, analysis: Analysis) -> Subject:
    """A question that finds nothing as an issue or a path is taken as words."""
    asked, index = " ".join(question.strip("`\"' ").split()), analysis.derived(RetroIndex)
    is_a_place = asked in analysis.linked.tree.files or any(asked == one.package for one in index.retros.values())
    subject: Subject | None = None
    if number := ISSUE.fullmatch(asked.lower()):
        subject = IssueSubject(number[1].upper().lstrip("0"), index)
    elif is_a_place or PATH.fullmatch(asked.replace("\\", "/")):
        subject = PathSubject(PathName(asked, analysis), analysis)
    return subject if subject and subject.scores else WordsSubject(asked, index)


class WordsSubject(Subject):
    """A few words."""

    def __init__(self, asked: str, index: RetroIndex) -> None:
        self._phrase, self._index = asked.lower(), index
        self._weights = index.index.shares(index.terms(asked))
        self._pairs = set(pairwise(index.terms(asked)))
        self.scores = index.scores(asked)
        for path, text in index.texts.items():
            if times := text.count(self._phrase):
                self.scores[path] = self.scores.get(path, INSIDE_A_WORD) * (1 + PHRASE_BONUS * saturated(times))
        rarest = max(self._weights, key=self._weights.__getitem__, default=self._phrase)
        self.keys = [rarest[:-1]]  # a stem's last letter may not be the word's: "flaki"
        words = (word.strip("`\"'?,.()") for word in self._phrase.split())
        absent = (word for word in words if (own := index.terms(word)) and own[0] not in index.index.frequency)
        self.unknown_words = tuple(word for word in absent if not any(word in text for text in index.texts.values()))

    def fit(self, text: str, home: Document | None = None) -> float:
        found = self._index.terms(text)
        share = sum(weight for term, weight in self._weights.items() if term in found)
        if self._phrase in text.lower():
            return max(share, 0.5)
        in_order = not self._pairs or not self._pairs.isdisjoint(pairwise(found))
        return share**2 * (0.9 if in_order else 0.7)

    def is_covered_by(self, text: str) -> bool:
        shared = [self._weights[term] for term in self._weights.keys() & self._index.terms(text)]
        return len(shared) > 1 or sum(shared) >= MAIN_WORD or self._phrase in text.lower()


class IssueSubject(Subject):
    """An issue's own retros, then those that name it."""

    def __init__(self, number: str, index: RetroIndex) -> None:
        self._number, self.keys = number, [number.lower()]
        self._mention = re.compile(("#" if number.isdecimal() else r"(?<![\w-])") + rf"{self.keys[0]}(?![\w-]|\.\d)")
        times = {path: len(self._mention.findall(text)) for path, text in index.texts.items() if self.keys[0] in text}
        self.scores = {path: 0.8 * saturated(count) for path, count in times.items() if count}
        self.scores |= {path: 1.0 for path, retro in index.retros.items() if number in retro.issues}

    def fit(self, text: str, home: Document | None = None) -> float:
        return float(bool(home and self._number in home.issues) or bool(self._mention.search(text.lower())))


class PathName:
    """A path, under any name that it has had and any way that authors write it."""

    def __init__(self, asked: str, analysis: Analysis) -> None:
        self.path = asked.replace("\\", "/").removeprefix("./")
        parts = self.path.lower().rstrip("/").split("/")
        self._package = _package_of(parts, analysis.ledger.retros)
        self._is_package = parts[-1] == self._package and parts.count(parts[-1]) == 1
        self.is_telling = not parts[-1].startswith(COMMON_NAMES)
        paths = dict.fromkeys(each.lower() for each in (self.path, *_other_paths(self.path, analysis)))
        # Any mention has one of these, so most texts need no search.
        self.keys = [stem_of(each) if COMPOUND.fullmatch(stem_of(each)) else PurePosixPath(each).name for each in paths]
        ways = "|".join(way for each in paths for way in _ways(each))
        self._pattern = rf"(?<![\w.-])(?:{ways})"  # compiled only once a text has a key

    def times_in(self, text: str, home: Document | None) -> int:
        """How often a text in lower case names it. In another package, a bare "src/app.ts" is that package's own."""
        lines = [line for key in self.keys if key in text for line in text.split("\n") if key in line]
        is_elsewhere = self._package and home and home.package and home.package.lower() != self._package
        if not lines or (is_elsewhere and not self._is_package and f"{self._package}/" not in text):
            return 0
        return len(re.findall(self._pattern, "\n".join(dict.fromkeys(lines))))

    def is_package_of(self, document: Document) -> bool:
        """Whether the path is the whole package that a document is in."""
        return self._is_package and (document.package or "").lower() == self._package


def stem_of(path: str) -> str:
    """The "queue" of "src/queue.test.ts"."""
    return PurePosixPath(path).name.lstrip(".").partition(".")[0]


def _other_paths(path: str, analysis: Analysis) -> Iterator[str]:
    files = analysis.linked.work.files
    # A bare name that several files have says nothing of their former names.
    if len(places := files.named(path)) == 1:
        file = files.history.log.files[places[0]]
        yield from filter(files.is_shown, (file.path, *file.former_paths))


def _ways(path: str) -> Iterator[str]:
    """Authors write a path from wherever they stood, so any tail of it counts, unless it ends another path."""
    parts = path.rstrip("/").split("/")
    name, end = parts[-1], "/" if path.endswith("/") else r"(?![\w-])"
    stem = name.partition(".")[0]
    is_enough = ("." in name and not name.startswith(COMMON_NAMES)) or bool(COMPOUND.fullmatch(name))
    yield re.escape("/".join(parts)) + end
    for start in range(1, len(parts) if is_enough else len(parts) - 1):
        yield r"(?<![\w-]/)" + re.escape("/".join(parts[start:])) + end
    if stem != name and COMPOUND.fullmatch(stem):
        yield re.escape(stem) + r"(?![\w/-])"


def _package_of(parts: list[str], retros: Sequence[Document]) -> str | None:
    """The folder above it must agree too: "src/api/a.ts" is not in "packages/api"."""
    homes = {retro.package.lower(): f"/{retro.path.lower()}" for retro in retros if retro.package}
    places = ((part, "/".join(parts[max(depth - 1, 0) : depth + 1])) for depth, part in enumerate(parts))
    return next((part for part, place in places if f"/{place}/" in homes.get(part, "")), None)


class PathSubject(Subject):
    """A file or a folder: the retros that name it, whose plan names it, or whose commits touched it."""

    def __init__(self, name: PathName, analysis: Analysis) -> None:
        index, work = analysis.derived(RetroIndex), analysis.linked.work
        self._name, self.keys, self.scores = name, name.keys, {}
        self._words = WordsSubject(stem_of(name.path), index) if name.is_telling else None
        touched = {}  # by issue: more for more commits on the file, and less for more files beside it
        for key, commits in work.issues_touching(name.path).items():
            files = len({file for commit in work.commits[key] for file in commit.files})
            touched[key] = saturated(2 * commits) / math.sqrt(1 + 3 * files / HALF_FOCUS)
        for path, retro in index.retros.items():
            issues = analysis.linked.issues_of.get(path, ())
            if evidence := (
                BY_RETRO * saturated(name.times_in(index.texts[path], retro) + name.is_package_of(retro))
                + BY_PLAN * saturated(sum(name.times_in(text, plan) for plan, text in index.plans(path)) / 3)
                + BY_GIT * max((touched.get(issue.key, 0.0) for issue in issues), default=0.0)
            ):
                self.scores[path] = evidence + BY_WORDS * (self._words.scores.get(path, 0) if self._words else 0)

    def fit(self, text: str, home: Document | None = None) -> float:
        if self._name.times_in(text.lower(), home):
            return 1.0
        if home and self._name.is_package_of(home):
            return 0.5
        return 0.5 * self._words.fit(text) if self._words else 0.0


class DiffSubject(Subject):
    """The files of a diff. Nobody asked about them by name, so only a passage that names one fits."""

    def __init__(self, paths: Sequence[str], analysis: Analysis) -> None:
        index = analysis.derived(RetroIndex)
        self._names = []
        files: Counter[str] = Counter()
        for path in [path for path in paths if path not in analysis.linked.documents][:MOST_FILES]:
            name = PathName(path, analysis)
            naming = [retro for retro, text in index.texts.items() if name.times_in(text, index.retros[retro])]
            if 0 < len(naming) <= max(COMMON_SHARE * len(index.retros), FEWEST_TO_BE_COMMON):
                self._names.append(name)
                files.update(naming)
        self.scores = {retro: math.sqrt(count) for retro, count in files.items()}
        self.keys = [key for name in self._names for key in name.keys]

    def fit(self, text: str, home: Document | None = None) -> float:
        return float(bool(self.files_in(text, home)))

    def files_in(self, text: str, home: Document | None) -> list[str]:
        """The changed files that a text names."""
        lowered = text.lower()
        return [name.path for name in self._names if name.times_in(lowered, home)] if self.may_be_in(text) else []
