"""What a path says about its file, and where each format looks for its own."""

import posixpath
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from mkdocs_retros.model.document import Kind

# Groups of lower-case words. A file's headings must hold one word of every group.
Hint = tuple[tuple[str, ...], ...]

TEXT_ENDINGS = (".md", ".markdown", ".txt")
# Files that can have front matter.
PAGE_ENDINGS = (".md", ".markdown", ".mdown", ".mkdn", ".mkd", ".mdx", ".mdc", ".qmd", ".erb", ".txt", ".rst")
IMAGE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".bmp", ".ico")
ATTACHMENT_ENDINGS = (*IMAGE_ENDINGS, ".mp4", ".webm", ".mov", ".pdf", ".log", ".csv", ".zip", ".har", ".cast")
# In lower case, "agents.md" is more often a page of the docs.
INSTRUCTION_NAMES = {
    *("AGENTS.md", "AGENTS.override.md", "AGENT.md", "CLAUDE.md", "GEMINI.md", "QWEN.md", "WARP.md", "SKILL.md"),
    *("copilot-instructions.md", ".cursorrules", ".windsurfrules", ".clinerules"),
}
# Straight inside an agent's dot-folder, as in ".claude/rules/", ".github/prompts/" or ".junie/guidelines.md".
AGENT_FOLDERS = {
    *("rules", "instructions", "steering", "guidelines", "prompts", "commands", "skills", "agents", "chatmodes"),
}
# the ".html.md" that is left of "outage.html.md.erb"
INNER_ENDINGS = re.compile(r"(?i)(?:\.html)?(?:\.md)?$")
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
# "sprint-7", "sprints/07"
NUMBERED_SPRINT = r"(?:sprint|iteration)s?[-_ /]?\d{1,3}"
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
    decided: str | None = None  # the kind that a reader gave it, or "none"
    sibling: bool = False  # a retro has the same path, but for its numbers

    @property
    def sure(self) -> bool:
        """Whether to complain if the file cannot be read."""
        return bool(self.folder or self.name or self.included or self.decided)


@dataclass(frozen=True)
class Paths:
    """Where a format looks, beyond files named like a retro, a plan or a roadmap. Plain data, for the cache."""

    endings: tuple[str, ...] = ()  # of the text files that it can read
    data_files: tuple[str, ...] = ()  # whole names of files that are not text, and have no front matter
    pattern: re.Pattern[str] | None = None  # searched for in the lower-case path
    # The files that are read with one that matches `pattern`, from its folder. A name may use the pattern's groups.
    beside: tuple[str, ...] = ()
    hints: tuple[Hint, ...] = ()  # any one of them makes a file worth parsing, whatever its name

    def matches(self, path: str) -> bool:
        """Whether `pattern` names this path."""
        return bool(self.pattern and self.pattern.search(path.lower()))

    def neighbours(self, path: str) -> list[str]:
        """The paths of the files to read with this one, if they exist."""
        found = self.pattern.search(path.lower()) if self.pattern and self.beside else None
        return [posixpath.join(posixpath.dirname(path), found.expand(name)) for name in self.beside] if found else []


def stem_of(path: str) -> str:
    """A file's name without any of its endings."""
    stem = posixpath.splitext(posixpath.basename(path))[0]
    return INNER_ENDINGS.sub("", stem) or stem


@lru_cache(maxsize=4096)
def name_words(name: str) -> str:
    """A name in lower case, with a hyphen between its words."""
    return WORD_GAP.sub("-", unicodedata.normalize("NFC", name)).lower().strip("-")


@lru_cache(maxsize=4096)
def folder_kind(name: str) -> Kind | None:
    """The kind of document that a folder is named for."""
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
        folder=next(filter(None, map(folder_kind, reversed(folders))), None),
        name=next((kind for kind, pattern in FILE_NAMES.items() if pattern.search(stem)), None),
        included=included,
    )


def lacks_its_ending(name: str) -> bool:
    """True of "PM-009 - Bad image" and "sprint-4-retro", and not of "Makefile" or a script called "new-retro"."""
    return bool(NAME_OF_A_REPORT.search(name)) and not ENDING.search(name)


def is_for_agents(path: str) -> bool:
    """Whether a file has a well-known name, or lies among an agent's prompts, skills or rules."""
    *folders, name = path.split("/")
    if name in INSTRUCTION_NAMES or (".clinerules" in folders and name != "README.md"):
        return True
    inner = (*folders[1:], name.partition(".")[0])
    # Roo has a folder for each mode, such as "rules-code".
    is_inside = any(a[:1] == "." and b.partition("-")[0] in AGENT_FOLDERS for a, b in zip(folders, inner, strict=False))
    return is_inside and name != "README.md" and name.endswith((".md", ".mdc"))
