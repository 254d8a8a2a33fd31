"""The one place that decides whether a path is withheld. Ask through `Tree.withholds`."""

import os
import posixpath
import re
from collections.abc import Iterable
from functools import cached_property
from urllib.parse import unquote

from mkdocs_retros.collect.gitignore import IgnoreFiles, folders_above, listed_by_git
from mkdocs_retros.collect.marks import HEAD_BYTES, Marks, as_text, marks_in, marks_of
from mkdocs_retros.settings import Settings, composed, matcher

# Files that can have front matter.
PAGE_ENDINGS = (".md", ".markdown", ".mdown", ".mkdn", ".mkd", ".mdx", ".mdc", ".qmd", ".erb", ".txt", ".rst")
# Reports in formats that are not read, but whose names may tell as much as a draft's.
OFFICE_ENDINGS = (".adoc", ".asciidoc", ".doc", ".docx", ".odt", ".org", ".pages", ".pdf", ".pptx", ".rtf", ".xlsx")
# "specs/003-guard/retrospective.yaml", which is all front matter
RECORD = re.compile(r"(?:^|/)retrospective\.ya?ml$")
# "PM-009 - Bad image", and not "Makefile" or "Bad image.png"
NO_ENDING = re.compile(r"(?=.* )(?!.*\.\w{1,12}$)")


def may_be_draft(path: str) -> bool:
    """Whether a file is of a kind that its own words or its folder's defaults can keep back."""
    name = path.rpartition("/")[2]
    return name.lower().endswith(PAGE_ENDINGS + OFFICE_ENDINGS) or bool(RECORD.match(name) or NO_ENDING.match(name))


class Withholding:
    """Every rule that keeps a file back. Paths are from the root, and need not exist any more."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._root = settings.root.as_posix().rstrip("/")
        self._excluded, self._included = matcher(settings.exclude), matcher(settings.include)
        self._ignore_files = IgnoreFiles(settings.root)
        self._defaults: dict[str, Marks] = {}

    def by_any_rule(self, path: str, *, seen: bool) -> bool:
        """`seen` says that a scan let the file through, so that only its own words are left to ask."""
        if seen:
            return self.marks(path).private
        return self.by_place(path) or self._is_ignored_anywhere(path) or self.marks(path).private

    def by_place(self, path: str) -> bool:
        """By the `exclude` option, by the site, or by a folder's defaults. Few files are opened to tell."""
        host = self._settings.host
        if self._excluded(path) or (host.hides and host.hides(f"{self._root}/{path}")):
            return True
        if not may_be_draft(path):
            return False
        if not (host.encrypts or self._folder_marks(posixpath.dirname(path)).private):
            return False
        marks = self.marks(path)
        return marks.private or bool(host.encrypts and marks.level)

    def is_ignored(self, path: str, *, nested: bool) -> bool:
        """By git, for a path whose folders are not. Git says nothing of what is `nested` in another repository."""
        if self._by_git is None:
            return self._ignore_files.match(path)
        # On most systems git compares bytes, so a rule misses a name whose accents are stored the other way.
        in_doubt = nested or not path.isascii()
        return composed(path) in self._by_git or (in_doubt and self._ignore_files.match(path))

    def is_included(self, path: str) -> bool:
        """By the `include` option, which overrules git and nothing else."""
        return self._included(path)

    def marks(self, path: str) -> Marks:
        """What a file's front matter says, over the defaults of the folders above it."""
        if not may_be_draft(path):
            return Marks()
        read = marks_in if RECORD.search(path) else marks_of
        return read(_head(f"{self._root}/{path}")).over(self._folder_marks(posixpath.dirname(path)))

    def text_of(self, paths: Iterable[str]) -> str:
        """The pages among `paths` as one text, in which to look for the names of their attachments."""
        pages = (f"{self._root}/{path}" for path in paths if path.lower().endswith(PAGE_ENDINGS))
        return composed(unquote("\n".join(map(_head, pages))))

    @cached_property
    def _by_git(self) -> frozenset[str] | None:
        return listed_by_git(self._settings.root)

    def _is_ignored_anywhere(self, path: str) -> bool:
        places = [*folders_above(path)[1:], path]
        return any(self.is_ignored(place, nested=True) for place in places) and not self.is_included(path)

    def _folder_marks(self, folder: str) -> Marks:
        if folder not in self._defaults:
            marks = Marks()
            for above in folders_above(f"{folder}/.") if folder else [""]:
                name = above.rstrip("/")
                if name not in self._defaults:
                    own = marks_in(_head(f"{self._root}/{above}{self._settings.host.meta_file}"))
                    self._defaults[name] = own.over(marks)
                marks = self._defaults[name]
        return self._defaults[folder]


def _head(file: str) -> str:
    if not os.path.isfile(file):  # opening a named pipe would never return
        return ""
    try:
        with open(file, "rb") as stream:
            return as_text(stream.read(HEAD_BYTES))
    except OSError:
        return ""  # nor can it be published
