"""Who may see what. Everything that is written, from a page to an export, gets its answer from `Visibility`."""

import os
import posixpath
import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Literal

from mkdocs_retros.collect.cache import Cache, fingerprint
from mkdocs_retros.collect.decode import head_as_text
from mkdocs_retros.collect.git.commands import GitFiles, IgnoreFiles, folders_above, git_files
from mkdocs_retros.collect.paths import ATTACHMENT_ENDINGS, ENDING, OTHER_DOCUMENTS, PAGE_ENDINGS, name_words
from mkdocs_retros.collect.privacy.marks import HEAD_BYTES, Marks, marked_segment, marks_in, marks_of
from mkdocs_retros.settings import Settings, composed, matcher

# "specs/003-guard/retrospective.yaml", which is all front matter
RECORD = re.compile(r"(?:^|/)retrospective\.ya?ml$")

# What a repository holds besides its documents. "commits" are subjects, the names of files and the remote's address.
Part = Literal["commits", "rules", "removed text"]


class Level(Enum):
    """How far something may travel."""

    PUBLIC = auto()
    LOCAL = auto()  # in `serve`, the commands and `load()`, and in no built site
    WITHHELD = auto()


@dataclass(frozen=True)
class Verdict:
    """A level, and why it is not public."""

    level: Level
    reason: str = ""


def withheld(reason: str) -> Verdict:
    """The verdict on what nobody gets to see through us."""
    return Verdict(Level.WITHHELD, reason)


PUBLIC = Verdict(Level.PUBLIC)
EXCLUDED = withheld("the `exclude` option names it")
HIDDEN_BY_SITE = withheld("the site keeps it back")
IGNORED = withheld("git ignores it; `include` overrules that")
OTHER_REPOSITORY = withheld(
    "it lies in a worktree, a clone or a submodule; a glob of `include` that names the folder overrules that"
)
LINK_TO_WITHHELD = withheld("it is a link to a file that is not published")
REFUSED = withheld("it cannot be read")
DELETED = withheld("it is a retro or a draft that was deleted")
UNTRACKED = Verdict(
    Level.LOCAL, "git does not track it, and only its headings make it a document; `git add` publishes it"
)


def may_be_marked(path: str) -> bool:
    """Whether a file is of a kind that its own words, its name or its folder can keep back."""
    name = path.rpartition("/")[2]
    is_report = " " in name and not ENDING.search(name)  # "PM-009 - Bad image", and not "Makefile"
    return name.lower().endswith(PAGE_ENDINGS + OTHER_DOCUMENTS) or is_report or bool(RECORD.match(name))


def _own_marks(path: str, head: str) -> Marks:
    return marks_in(head) if RECORD.search(path) else marks_of(head)


class Visibility:
    """The verdict on each path and each part of the repository. Paths are from the root, and need not exist."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._root = settings.root.as_posix().rstrip("/")
        self._excluded, self.is_included = matcher(settings.exclude), matcher(settings.include)
        self._ignore_files = IgnoreFiles(settings.root)
        self._marks: dict[str, Marks] = {}
        self._defaults: dict[str, Marks] = {}
        self._repositories: dict[str, str | None] = {"": None}
        self.recorded: dict[str, Verdict] = {}  # what only a scan, the parser or git's history could tell

    def allows(self, verdict: Verdict) -> bool:
        """Whether it may be in what is being made now: a built site, a preview, or a command's output."""
        return verdict.level is Level.PUBLIC or (verdict.level is Level.LOCAL and self._settings.audience != "public")

    def shows(self, part: Part) -> bool:
        """Whether this part of the repository may be in what is being made now."""
        return self.allows(self.of_part(part))

    def of_part(self, part: Part) -> Verdict:
        """The repository is private unless an option asks for a part of it."""
        option = "git" if part == "commits" else "rules"
        value = getattr(self._settings, option)
        if value is False:
            return withheld(f"`{option}` is false")
        if part == "removed text":
            return Verdict(Level.LOCAL, "removed text is never published")
        return PUBLIC if value else Verdict(Level.LOCAL, f"`{option}: true` publishes them")

    def of_file(self, path: str, *, scanned: bool = False) -> Verdict:
        """`scanned` says that a scan let the file through, so that only its own words are left to ask."""
        if path in self.recorded:
            return self.recorded[path]
        if not scanned:
            if (verdict := self.of_place(path)) != PUBLIC:
                return verdict
            places = [*folders_above(path)[1:], path]
            if any(self.is_ignored(place, nested=True) for place in places) and not self.is_included(path):
                return IGNORED
        reason = self.marks(path).reason(is_retro=False)
        return withheld(reason) if reason else PUBLIC

    def of_place(self, path: str) -> Verdict:
        """By the options, the site and the path. Few files are opened to tell."""
        host, folder = self._settings.host, posixpath.dirname(path)
        if self._excluded(path):
            return EXCLUDED
        if host.hides and host.hides(f"{self._root}/{path}"):
            return HIDDEN_BY_SITE
        # A document may still show an image from a submodule.
        other = None if path.lower().endswith(ATTACHMENT_ENDINGS) else self._other_repository(folder)
        if other and not self._is_included_by_name(path, other):
            return OTHER_REPOSITORY
        if not may_be_marked(path):
            return PUBLIC
        if host.encrypts or self._folder_marks(folder).reason(is_retro=False):
            marks = self.marks(path)
            if reason := marks.reason(is_retro=False) or (host.encrypts and marks.level and "it has a password"):
                return withheld(reason)
        if (segment := marked_segment(path)) and not self._is_included_by_name(path, segment):
            what = "name" if path.endswith(segment) else "folder"
            return withheld(
                f"its {what} marks it as private or a draft; a glob of `include` that names the {what} overrules that"
            )
        return PUBLIC

    def is_ignored(self, path: str, *, nested: bool) -> bool:
        """By git, for a path whose folders are not. Git says nothing of what is `nested` in another repository."""
        if self.git_files is None:
            return self._ignore_files.match(path)
        # On most systems git compares bytes, so a rule misses a name whose accents are stored the other way.
        in_doubt = nested or not path.isascii()
        return composed(path) in self.git_files.ignored or (in_doubt and self._ignore_files.match(path))

    def is_untracked(self, path: str) -> bool:
        """False outside a repository, where there is no telling."""
        return self.git_files is not None and composed(path) not in self.git_files.tracked

    def marks(self, path: str) -> Marks:
        """What a file says of itself, over the defaults of the folders above it."""
        if path not in self._marks:
            own = _own_marks(path, self.head_of(path)) if may_be_marked(path) else None
            self._marks[path] = own.over(self._folder_marks(posixpath.dirname(path))) if own else Marks()
        return self._marks[path]

    def has_read(self, path: str, data: bytes, cache: Cache) -> None:
        """Take a file's marks from bytes that are at hand, and from the cache if they are unchanged."""
        own = cache.get_or_make(
            fingerprint("marks", path, data), lambda: _own_marks(path, head_as_text(data[:HEAD_BYTES]))
        )
        self._marks[path] = own.over(self._folder_marks(posixpath.dirname(path)))

    def head_of(self, path: str) -> str:
        """The start of a file; nothing if it cannot be read, and so cannot be published either."""
        file = f"{self._root}/{path}"
        if not os.path.isfile(file):  # opening a named pipe would never return
            return ""
        try:
            with open(file, "rb") as stream:
                return head_as_text(stream.read(HEAD_BYTES))
        except OSError:
            return ""

    @cached_property
    def git_files(self) -> GitFiles | None:
        """None when git does not look after the root."""
        return git_files(self._settings.root)

    def _is_included_by_name(self, path: str, segment: str) -> bool:
        """A broad glob such as `retros/` was not written with `retros/private/` in mind."""
        last_word = name_words(segment.removesuffix(posixpath.splitext(segment)[1])).rpartition("-")[2]
        naming = [glob for glob in self._settings.include if last_word in glob.lower()]
        return self.is_included(path) and matcher(naming)(path)

    def _other_repository(self, folder: str) -> str | None:
        """The name of the nearest folder, from this one up to below the root, that has a `.git` of its own."""
        if folder not in self._repositories:
            above, _, name = folder.rpartition("/")
            is_one = os.path.lexists(f"{self._root}/{folder}/.git")
            self._repositories[folder] = name if is_one else self._other_repository(above)
        return self._repositories[folder]

    def _folder_marks(self, folder: str) -> Marks:
        if folder not in self._defaults:
            marks = Marks()
            for above in folders_above(f"{folder}/.") if folder else [""]:
                name = above.rstrip("/")
                if name not in self._defaults:
                    text = self.head_of(above + self._settings.host.meta_file)
                    self._defaults[name] = marks_in(text).over(marks) if text else marks
                marks = self._defaults[name]
        return self._defaults[folder]
