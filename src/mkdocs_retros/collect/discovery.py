"""Which files may be retros, plans or roadmaps, going by their names. Their content has the last word, in `parse`."""

import posixpath
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.diagnostics import Refused, diagnose
from mkdocs_retros.model.diagnostic import Diagnostic
from mkdocs_retros.model.document import Kind
from mkdocs_retros.settings import Settings, matcher

TEXT_ENDINGS = (".md", ".markdown", ".txt")
MISSION_RETROS = ("retrospective.yaml", "retrospective.yml")
HEAD_BYTES = 4096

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
# "kind: retro" in front matter, or 'kind = "plan"'
DECLARED_KIND = re.compile(rb"""(?im)^kind[ \t]*[:=][ \t]*["']?(?:retro|plan|roadmap|post-?mortem|incident)""")


@dataclass(frozen=True)
class Clues:
    """What a path suggests."""

    folder: Kind | None = None
    name: Kind | None = None
    architecture: bool = False
    included: bool = False

    @property
    def sure(self) -> bool:
        """Whether to complain if the file cannot be read."""
        return bool(self.folder or self.name or self.included)


@dataclass(frozen=True)
class Source:
    path: str
    data: bytes
    clues: Clues = Clues()
    package: str | None = None
    mission: str | None = None  # the folder, when its files are one piece of work
    meta: bytes | None = None  # that folder's meta.json


@dataclass(frozen=True)
class Found:
    sources: list[Source]
    refused: list[Diagnostic]


def candidates(tree: Tree, settings: Settings) -> dict[str, Clues]:
    """Every text file that is worth a look, in order, with what its path suggests."""
    included = matcher(settings.include)
    found = {}
    for path in sorted(tree.files):
        readable = path.lower().endswith(TEXT_ENDINGS) or posixpath.basename(path) in MISSION_RETROS
        if readable and (not settings.include or included(path)):
            found[path] = clues_of(path, settings.root.name, bool(settings.include), _mission(path, tree) is not None)
    return found


def discover(tree: Tree, settings: Settings) -> Found:
    found, seen = Found([], []), set()
    # Real files go first, so that a link to one of them is the duplicate.
    listed = candidates(tree, settings)
    links = {path for path, clues in listed.items() if clues.sure and (tree.root / path).is_symlink()}
    for path in sorted(listed, key=links.__contains__):
        clues = listed[path]
        try:
            if not (clues.sure or clues.architecture or _declares_kind(path, tree)):
                continue
            data = tree.read(path)
            path.encode()
        except Refused as refusal:
            found.refused.extend([refusal.at(path)] if clues.sure else [])
            continue
        except UnicodeEncodeError:
            name = path.encode(errors="replace").decode()
            found.refused.append(diagnose(name, 1, "unreadable", "its name is not valid UTF-8"))
            continue
        real = (tree.root / path).resolve().relative_to(tree.root).as_posix() if path in links else path
        if real not in seen:
            seen.add(real)
            mission = _mission(path, tree)
            found.sources.append(Source(path, data, clues, package_of(path), mission, _meta(mission, tree)))
    found.sources.sort(key=lambda source: source.path)
    return found


def package_of(path: str) -> str | None:
    """The folder that owns the `docs/` in which a file lies."""
    folders = path.split("/")[:-1]
    return next((folders[i - 1] for i, name in enumerate(folders) if i and name.lower() in ("docs", "doc")), None)


def _words(name: str) -> str:
    return WORD_GAP.sub("-", unicodedata.normalize("NFC", name)).lower().strip("-")


@lru_cache(maxsize=4096)
def _folder_kind(name: str) -> Kind | None:
    return next((kind for kind, pattern in FOLDER_NAMES.items() if pattern.fullmatch(_words(name))), None)


@lru_cache(maxsize=65536)
def clues_of(path: str, root_name: str, included: bool, in_mission: bool) -> Clues:
    *folders, name = path.split("/")
    stem = _words(posixpath.splitext(name)[0])
    # The root's own name counts when it is just "retros" or the like, and not as part of a project's name.
    named = [root_name, *folders] if root_name.isalpha() else folders
    by_name = next((kind for kind, pattern in FILE_NAMES.items() if pattern.search(stem)), None)
    return Clues(
        folder=next(filter(None, map(_folder_kind, reversed(named))), None),
        name="plan" if in_mission and stem == "tasks" else by_name,
        architecture=any("architecture" in part.lower() for part in (*folders, stem)),
        included=included,
    )


def _declares_kind(path: str, tree: Tree) -> bool:
    return bool(DECLARED_KIND.search(tree.read(path, HEAD_BYTES, head=True).replace(b"\0", b"")))


def _mission(path: str, tree: Tree) -> str | None:
    folder, name = posixpath.split(path)
    if not folder or name not in ("plan.md", "tasks.md", "retrospective.md", *MISSION_RETROS):
        return None
    in_specs = posixpath.basename(posixpath.dirname(folder)).endswith("specs")
    return (
        folder if in_specs or any(f"{folder}/{mark}" in tree.files for mark in ("meta.json", *MISSION_RETROS)) else None
    )


def _meta(mission: str | None, tree: Tree) -> bytes | None:
    if mission is None or f"{mission}/meta.json" not in tree.files:
        return None
    try:
        return tree.read(f"{mission}/meta.json")
    except Refused:
        return b""  # reported by the parser, as a meta.json that says nothing
