"""Which files are worth parsing, by their names or a glance at their headings. `parse` has the last word."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.collect.hints import hinted
from mkdocs_retros.collect.paths import Paths, stem_of
from mkdocs_retros.collect.secrets import mask
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.diagnostics import Refused, diagnose
from mkdocs_retros.model.diagnostic import Diagnostic
from mkdocs_retros.model.document import Kind
from mkdocs_retros.settings import Settings, matcher

OTHER_DOCUMENTS = (
    *(".adoc", ".asciidoc", ".doc", ".docx", ".html", ".ipynb", ".odt", ".org"),
    *(".pages", ".pdf", ".pptx", ".rtf", ".tex", ".textile", ".wiki", ".xlsx"),
)

_RETRO = r"retros?|r[eé]trospe[ck]tiv(?:e|es|en|a|as)|post-?mortems?|incidents?|振り返り|ふりかえり|회고|复盘|回顾"
_WORDS: dict[Kind, str] = {"retro": _RETRO, "roadmap": r"road-?maps?", "plan": r"plans?"}
_FILE_WORDS: dict[Kind, str] = {**_WORDS, "retro": rf"{_RETRO}|^friction(?:-log)?$|lessons-learn(?:ed|t)"}
# "retros", "sprint-retros", "incident-reports", but not "retro-games"
FOLDER_NAMES = {
    kind: re.compile(rf"(?:.*-)?(?:{words})(?:-(?:reports?|reviews?|notes|docs|logs?|archive|\d+))?")
    for kind, words in _WORDS.items()
}
# "epic-1-retro", "retro-02", "sprint1retro", "05-01-plan"
FILE_NAMES: dict[Kind, re.Pattern[str]] = {
    kind: re.compile(rf"(?<![a-z])(?:{words})(?![a-z])") for kind, words in _FILE_WORDS.items()
}
# the gaps of "Epic_1 Retro" and "SprintRetro"
WORD_GAP = re.compile(r"[\s_.]+|(?<=[a-z])(?=[A-Z])")
# "acme-postmortems", "incident-reports", in which a file with a day in its path is one of them
REPORTS_REPOSITORY = re.compile(r"(?<![a-z])(?:post-?mortems|incidents|incident-(?:reports|reviews)|retrospectives)$")
DAY_IN_A_PATH = re.compile(r"(?:19|20)\d\d[-_/]?[01]\d[-_/]?[0-3]\d")
# what a report's name has and a program's has not: a space, or a number that stands apart, as in "sprint-4-retro"
NAME_OF_A_REPORT = re.compile(r" |[-_]\d{1,4}(?:[-_]|$)")
# ".md", and not the ".2 outage" of "v1.2 outage"
ENDING = re.compile(r"\.\w{1,12}$")


@dataclass(frozen=True)
class Clues:
    """What a path suggests."""

    folder: Kind | None = None
    name: Kind | None = None
    included: bool = False

    @property
    def sure(self) -> bool:
        """Whether to complain if the file cannot be read."""
        return bool(self.folder or self.name or self.included)


@dataclass(frozen=True)
class Source:
    """A file's bytes, and all else that its reading depends on."""

    path: str
    data: bytes
    clues: Clues = Clues()
    package: str | None = None
    beside: tuple[tuple[str, bytes], ...] = ()  # the name and bytes of each neighbour that a format asked for


@dataclass(frozen=True)
class Found:
    """The files to parse, and those that could not be opened."""

    sources: list[Source]
    refused: list[Diagnostic]
    skipped: list[Diagnostic]  # on files of a kind that is not read, which a site may still publish


def candidates(tree: Tree, settings: Settings, formats: Sequence[Paths]) -> dict[str, Clues]:
    """Every file that some format could read, in order, with what its path suggests."""
    included = matcher(settings.include)
    endings = tuple(ending for paths in formats for ending in paths.endings)
    data_files = {name for paths in formats for name in paths.data_files}
    found = {}
    for path in sorted(tree.files):
        name = path.rpartition("/")[2]
        is_text = name.lower().endswith(endings) or name in data_files
        if not (is_text or _lacks_its_ending(name)) or (settings.include and not included(path)):
            continue
        clues = clues_of(path, settings.root.name, bool(settings.include))
        if is_text or clues.folder == "retro" or clues.name == "retro":
            found[path] = clues
    return found


def discover(tree: Tree, settings: Settings, formats: Sequence[Paths], cache: Cache | None = None) -> Found:
    """Open each file that may be a document, once, however many links lead to it."""
    readable = candidates(tree, settings, formats)
    found, seen = Found([], [], list(_unreadable_documents(tree.files - readable.keys(), settings))), set()
    named = {path for path, clues in readable.items() if clues.sure or any(paths.matches(path) for paths in formats)}
    hints = [hint for paths in formats for hint in paths.hints]
    listed = {path: readable[path] for path in sorted(named | hinted(tree, readable.keys() - named, hints, cache))}
    # Real files go first, so that a link to one of them is the duplicate.
    for path in sorted(listed, key=tree.links.__contains__):
        shown = mask(path.encode(errors="replace").decode(), settings.redact)
        try:
            source = _opened(path, shown, listed[path], tree, formats)
        except Refused as refusal:
            if listed[path].sure:
                found.refused.append(refusal.at(shown))
            continue
        real = (tree.root / path).resolve().relative_to(tree.root).as_posix() if path in tree.links else path
        if real not in seen:
            seen.add(real)
            found.sources.append(source)
    found.sources.sort(key=lambda source: source.path)
    return found


def package_of(path: str) -> str | None:
    """The folder that owns the `docs/` in which a file lies."""
    folders = path.split("/")[:-1]
    return next((folders[i - 1] for i, name in enumerate(folders) if i and name.lower() in ("docs", "doc")), None)


def name_words(name: str) -> str:
    """A name in lower case, with a hyphen between its words."""
    return WORD_GAP.sub("-", unicodedata.normalize("NFC", name)).lower().strip("-")


@lru_cache(maxsize=4096)
def _folder_kind(name: str) -> Kind | None:
    return next((kind for kind, pattern in FOLDER_NAMES.items() if pattern.fullmatch(name_words(name))), None)


@lru_cache(maxsize=65536)
def clues_of(path: str, root_name: str, included: bool) -> Clues:
    """The kinds of document that a file's folders and its name suggest."""
    folders, stem = path.split("/")[:-1], name_words(stem_of(path))
    # The root's own name counts when it is just "retros" or the like, and not as part of a project's name.
    if root_name.isalpha():
        folders.insert(0, root_name)
    elif REPORTS_REPOSITORY.search(name_words(root_name)) and DAY_IN_A_PATH.search(path):
        folders.insert(0, "postmortems")
    return Clues(
        folder=next(filter(None, map(_folder_kind, reversed(folders))), None),
        name=next((kind for kind, pattern in FILE_NAMES.items() if pattern.search(stem)), None),
        included=included,
    )


def _lacks_its_ending(name: str) -> bool:
    """True of "PM-009 - Bad image" and "sprint-4-retro", and not of "Makefile" or a script called "new-retro"."""
    return bool(NAME_OF_A_REPORT.search(name)) and not ENDING.search(name)


def _unreadable_documents(paths: Iterable[str], settings: Settings) -> Iterator[Diagnostic]:
    """A note for each document that no format reads, where someone would look for its page."""
    included = matcher(settings.include)
    for path in sorted(path for path in paths if path.lower().endswith(OTHER_DOCUMENTS)):
        clues = clues_of(path, settings.root.name, False)
        if included(path) if settings.include else clues.folder == "retro":
            cause = f"left out: {posixpath.splitext(path)[1]} files are not read; save it as Markdown"
            yield diagnose(mask(path.encode(errors="replace").decode(), settings.redact), 1, "not-collected", cause)


def _opened(path: str, shown: str, clues: Clues, tree: Tree, formats: Sequence[Paths]) -> Source:
    data = tree.read(path)
    if path.encode(errors="replace").decode() != path:
        raise Refused("unreadable", "its name is not valid UTF-8")
    if shown != path:
        raise Refused("secret", "its name holds a secret or a redacted word, so it is left out; rename it")
    neighbours = (other for paths in formats for other in paths.neighbours(path) if other in tree.files)
    beside = tuple((posixpath.basename(other), _bytes_of(other, tree)) for other in neighbours)
    return Source(path, data, clues, package_of(path), beside)


def _bytes_of(path: str, tree: Tree) -> bytes:
    try:
        return tree.read(path)
    except Refused:
        return b""  # the format reports it, as a file that says nothing
