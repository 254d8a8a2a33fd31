"""What a format tells discovery about its files. Plain data, so that a warm run can take it from the cache."""

import posixpath
import re
from dataclasses import dataclass

# Groups of lower-case words. A file's headings must hold one word of every group.
Hint = tuple[tuple[str, ...], ...]

TEXT_ENDINGS = (".md", ".markdown", ".txt")
# the ".html.md" that is left of "outage.html.md.erb"
INNER_ENDINGS = re.compile(r"(?i)(?:\.html)?(?:\.md)?$")


@dataclass(frozen=True)
class Paths:
    """Where a format looks, beyond the files that are named like a retro, a plan or a roadmap."""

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
