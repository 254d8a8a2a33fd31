"""What a question is about: an issue, a file or folder, a diff, or some words. Each scores retros and lessons."""

import math
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from mkdocs_retros.collect.cache import fingerprint
from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.model.document import Document
from mkdocs_retros.text.index import Index, Vector, saturated
from mkdocs_retros.text.terms import language_of, terms

# File names that many folders have, so that the name alone says nothing.
COMMON_NAMES = ("index.", "main.", "mod.", "__init__.", "readme.", "skill.", "types.", "utils.")
# a name of several words, which is known without its ending: "config-loader", "retry_queue"
COMPOUND = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)+")
# "#337", "337", "pay-12"
ISSUE = re.compile(r"#?(\d{1,9}|[a-z][a-z0-9]{1,9}-\d{1,9})")
# "src/queue.ts", "queue.ts", "src/jobs/"
PATH = re.compile(r"\S*/\S*|[\w.-]*\.\w{1,6}")
# the "s.t" of "kiosks.tf", the "e_t" of "tide_table"
NAME_JOINT = re.compile(r"\w[._]\w")
# What each kind of evidence is worth, at most, that a retro is about a file.
BY_RETRO, BY_PLAN, BY_GIT, BY_WORDS = 1.0, 0.6, 0.5, 0.6
# An issue that touched this many files was half as much about each as one that touched a single file.
HALF_FOCUS = 30
PHRASE_BONUS = 0.5
# Letters that stand inside other words are found, but only after every real match.
INSIDE_A_WORD = 0.01
# A title's words count this many times more.
TITLE_TIMES = 2
MOST_FILES = 300
# A file that more than this share of the retros name, such as `AGENTS.md`, comes up whatever the work was about.
COMMON_SHARE, FEWEST_TO_BE_COMMON = 0.15, 12


@dataclass(frozen=True)
class PathName:
    """A path, with its former ones."""

    path: str
    package: str | None
    is_package: bool
    is_telling: bool  # its last part is not that of many other files
    words: tuple[str, ...]  # one of which any mention has, so that most texts need no search
    pattern: re.Pattern[str]

    def times_in(self, text: str, home: Document | None) -> int:
        """How often a text in lower case names it. In another package, a bare "src/app.ts" is that package's own."""
        if not any(word in text for word in self.words):
            return 0
        is_elsewhere = self.package and home and home.package and home.package.lower() != self.package
        if is_elsewhere and f"{self.package}/" not in text and not self.is_package:
            return 0
        return len(self.pattern.findall(text))

    def is_package_of(self, document: Document) -> bool:
        """Whether the path is the whole package that a document is in."""
        return self.is_package and (document.package or "").lower() == self.package


def path_name(asked: str, analysis: Analysis) -> PathName:
    """A path as it was asked for, and as git knew the file before."""
    path = asked.replace("\\", "/").removeprefix("./")
    parts = path.lower().rstrip("/").split("/")
    package = _package_of(parts, analysis.ledger.retros)
    paths = dict.fromkeys(each.lower() for each in (path, *_other_paths(path, analysis)))
    ways = "|".join(way for each in paths for way in _ways(each))
    return PathName(
        path=path,
        package=package,
        is_package=parts[-1] == package and parts.count(package) == 1,
        is_telling=not parts[-1].startswith(COMMON_NAMES),
        words=tuple(each.rstrip("/").rpartition("/")[2].lstrip(".").partition(".")[0] for each in paths),
        pattern=re.compile(rf"(?<![\w.-])(?:{ways})"),
    )


def _other_paths(path: str, analysis: Analysis) -> Iterator[str]:
    files = analysis.linked.work.files
    places = files.named(path)
    # A bare name that several files have says nothing of their former names.
    if len(places) == 1:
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
    for depth, part in enumerate(parts):
        place = "/".join(parts[max(depth - 1, 0) : depth + 1])
        if f"/{place}/" in homes.get(part, ""):
            return part
    return None


class RetroIndex:
    """The terms of every retro. Ask for it as `analysis.derived(RetroIndex)`."""

    def __init__(self, analysis: Analysis) -> None:
        self._retros, self._cache = analysis.ledger.retros, analysis.cache("lookup")
        self._language = language_of(paragraph.text for retro in self._retros for paragraph in retro.paragraphs)
        self._index = Index(map(self._counted, self._retros), unseen=1)
        self._cache.save()

    def terms(self, text: str) -> list[str]:
        """The terms of a text, in the language of the retros."""
        return terms(text, self._language, numbers=True)

    def weights(self, text: str) -> Vector:
        """The terms of a question, the rarer the heavier. They add up to 1."""
        return self._index.shares(self.terms(text))

    def scores(self, weights: Vector) -> dict[str, float]:
        """How well each retro answers a question, from 0 to 1, by path."""
        return {self._retros[place].path: score for place, score in self._index.scores(weights).items()}

    def lacks(self, word: str) -> bool:
        """Whether a word says something, and no retro has it."""
        own = self.terms(word)
        return bool(own) and self._index.frequency.keys().isdisjoint(own)

    def _counted(self, retro: Document) -> dict[str, int]:
        title = f" {retro.title} {retro.issue_title or ''}"
        text = "\n".join(paragraph.text for paragraph in retro.paragraphs) + title * TITLE_TIMES
        return self._cache.get_or_make(fingerprint(self._language, text), lambda: dict(Counter(self.terms(text))))


class Subject(Protocol):
    """Something that lessons may bear on."""

    def retros(self) -> dict[str, float]:
        """How much each retro that bears on it does, by path."""

    def fit(self, text: str, home: Document | None = None) -> float:
        """From 0 to 1, how much a text that stands in `home` is about it."""

    def may_be_in(self, lowered: str) -> bool:
        """False for most texts that do not fit well, and far quicker than `fit`."""


def subject_of(question: str, analysis: Analysis) -> Subject:
    """A question that finds nothing as an issue or a path is taken as words."""
    asked = " ".join(question.strip("`\"' ").split())
    index = analysis.derived(RetroIndex)
    subject: Subject | None = None
    if number := ISSUE.fullmatch(asked.lower()):
        subject = IssueSubject(number[1].upper().lstrip("0"), analysis)
    elif PATH.fullmatch(asked.replace("\\", "/")) or _is_a_place(asked, analysis):
        subject = PathSubject(path_name(asked, analysis), analysis, index)
    if subject and subject.retros():
        return subject
    return WordsSubject(asked, analysis.ledger.retros, index)


def _is_a_place(asked: str, analysis: Analysis) -> bool:
    return asked in analysis.linked.tree.files or any(asked == retro.package for retro in analysis.ledger.retros)


def text_of(retro: Document) -> str:
    """All that a retro says, in lower case."""
    return "\n".join((retro.issue_title or "", *(paragraph.text for paragraph in retro.paragraphs))).lower()


class WordsSubject:
    """A few words, of which none is required."""

    def __init__(self, asked: str, retros: Sequence[Document], index: RetroIndex) -> None:
        self._letters, self._retros, self._index = asked.lower(), retros, index
        self._weights = index.weights(asked)
        self._pairs = set(pairwise(index.terms(asked)))

    def retros(self) -> dict[str, float]:
        scores = self._index.scores(self._weights)
        for retro in self._retros:
            if times := text_of(retro).count(self._letters):
                bonus = 1 + PHRASE_BONUS * saturated(times)
                scores[retro.path] = scores.get(retro.path, INSIDE_A_WORD) * bonus
        return scores

    def unknown_words(self) -> tuple[str, ...]:
        """Those that no retro has, in any form or inside another word. Having a part of a name is not having it."""
        asked = (word.strip("`\"'?,.()") for word in self._letters.split())
        absent = [word for word in asked if NAME_JOINT.search(word) or self._index.lacks(word)]
        return tuple(word for word in absent if not any(word in text_of(retro) for retro in self._retros))

    def may_be_in(self, lowered: str) -> bool:
        rarest = max(self._weights, key=self._weights.__getitem__, default=self._letters)
        return rarest[:-1] in lowered  # a stem's last letter may not be the word's: "flaki"

    def fit(self, text: str, home: Document | None = None) -> float:
        lowered = text.lower()
        found = self._index.terms(text)
        share = sum(weight for term, weight in self._weights.items() if term in found)
        if self._letters in lowered:
            return max(share, 0.5)
        in_order = not self._pairs or not self._pairs.isdisjoint(pairwise(found))
        return share**2 * (0.9 if in_order else 0.7)


@dataclass(frozen=True)
class IssueSubject:
    """An issue's own retros, then those that name it."""

    number: str
    analysis: Analysis

    def retros(self) -> dict[str, float]:
        scores = {}
        for retro in self.analysis.ledger.retros:
            if self.number in retro.issues:
                scores[retro.path] = 1.0
            elif times := len(self._named().findall(text_of(retro))):
                scores[retro.path] = 0.8 * saturated(times)
        return scores

    def fit(self, text: str, home: Document | None = None) -> float:
        return float(bool(home and self.number in home.issues) or bool(self._named().search(text.lower())))

    def may_be_in(self, lowered: str) -> bool:
        return self.number.lower() in lowered

    def _named(self) -> re.Pattern[str]:
        mark = "#" if self.number.isdecimal() else r"(?<![\w-])"
        return re.compile(rf"{mark}{self.number.lower()}(?![\w-]|\.\d)")


class PathSubject:
    """A file or a folder: the retros that name it, whose plan names it, or whose commits touched it."""

    def __init__(self, name: PathName, analysis: Analysis, index: RetroIndex) -> None:
        self.name, self._analysis = name, analysis
        stem = posixpath.basename(name.path.rstrip("/")).lstrip(".").partition(".")[0]
        self._words = WordsSubject(stem, analysis.ledger.retros, index)
        self._word_scores = index.scores(index.weights(stem)) if name.is_telling else {}
        self._scores = self._scored()

    def retros(self) -> dict[str, float]:
        return self._scores

    def fit(self, text: str, home: Document | None = None) -> float:
        if self.name.times_in(text.lower(), home):
            return 1.0
        if home and self.name.is_package_of(home):
            return 0.5
        return 0.5 * self._words.fit(text) if self.name.is_telling else 0.0

    def may_be_in(self, lowered: str) -> bool:
        return any(word in lowered for word in self.name.words)

    def _scored(self) -> dict[str, float]:
        scores, touched = {}, self._touched()
        for retro in self._analysis.ledger.retros:
            issues = self._analysis.linked.issues_of.get(retro.path, ())
            plans = [plan for issue in issues for plan in self._analysis.documents_of(issue) if plan.kind == "plan"]
            evidence = (
                BY_RETRO * saturated(self.name.times_in(text_of(retro), retro) + self.name.is_package_of(retro))
                + BY_PLAN * saturated(self._times_planned(plans) / 3)
                + BY_GIT * max((touched.get(issue.key, 0.0) for issue in issues), default=0.0)
            )
            if evidence:
                scores[retro.path] = evidence + BY_WORDS * self._word_scores.get(retro.path, 0.0)
        return scores

    def _times_planned(self, plans: Iterable[Document]) -> int:
        return sum(self.name.times_in(text.lower(), plan) for plan in plans for _, _, text in plan.body.sections)

    def _touched(self) -> dict[str, float]:
        """For each issue, from 0 to 1: more for more commits on the file, and less for more files beside it."""
        work = self._analysis.linked.work
        shares = {}
        for key, commits in work.issues_touching(self.name.path).items():
            files = len({file for commit in work.commits[key] for file in commit.files})
            shares[key] = saturated(2 * commits) / math.sqrt(1 + 3 * files / HALF_FOCUS)
        return shares


class DiffSubject:
    """The files of a diff. Nobody asked about them by name, so only a lesson that names one fits."""

    def __init__(self, paths: Sequence[str], analysis: Analysis) -> None:
        retros = analysis.ledger.retros
        texts = [text_of(retro) for retro in retros]
        common = max(COMMON_SHARE * len(retros), FEWEST_TO_BE_COMMON)
        self._names: list[PathName] = []
        self._scores: Counter[str] = Counter()
        for path in [path for path in paths if path not in analysis.linked.documents][:MOST_FILES]:
            name = path_name(path, analysis)
            naming = [retro for retro, text in zip(retros, texts, strict=True) if name.times_in(text, retro)]
            if 0 < len(naming) <= common:
                self._names.append(name)
                self._scores.update(retro.path for retro in naming)

    def retros(self) -> dict[str, float]:
        """How much each retro bears on the diff: more for more of its files."""
        return {path: math.sqrt(files) for path, files in self._scores.items()}

    def fit(self, text: str, home: Document | None = None) -> float:
        """1 for a text that names a changed file."""
        return float(bool(self.files_in(text, home)))

    def files_in(self, text: str, home: Document | None) -> list[str]:
        """The changed files that a text names."""
        lowered = text.lower()
        return [name.path for name in self._names if name.times_in(lowered, home)]

    def may_be_in(self, lowered: str) -> bool:
        """Whether a text has the name of a changed file in it at all."""
        return any(word in lowered for name in self._names for word in name.words)
