"""What a format is. The formats themselves, and their table, are in `formats/`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.paths import Paths
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.model.document import Document, Kind
from mkdocs_retros.parse.reading import Reading, Translation
from mkdocs_retros.text.headings import Vocabulary

# the "*" of "a * b" and the "<" of "Promise<void>", which Markdown would take for its own
SPECIAL = re.compile(r"[\\`*<&~\[\]]|(?<![^\W_])_|_(?![^\W_])")


@dataclass(frozen=True)
class Recognition:
    """What a file is, or with no kind that it is left out. The reason follows "because": "it is a template"."""

    kind: Kind | None
    reason: str
    doubtful: bool = False  # that it is left out is worth a note, wherever it lies
    nearest: Kind | None = None  # what it would be read as, if its author said so


# A question about a file, and the verdict if it holds. None leaves the file to the next format.
Test = tuple[Callable[[Reading], object], Recognition | None]


@dataclass(frozen=True)
class Format:
    """A way of writing (`translate`), a shape of document (`tests` and `read`), or both.

    `translate` gives None for a file that is not the format's own. Of the `tests`, the first that holds decides.
    `read` is given a document that has its kind, title, issues and date, and adds what the file says.
    """

    name: str
    paths: Paths = field(default_factory=Paths)
    translate: Callable[[Source, str, Vocabulary, Report], Translation | None] = lambda *_: None
    read: Callable[[Reading, Document], Document] = lambda _, document: document
    tests: Sequence[Test] = ()

    def verdict(self, reading: Reading) -> Recognition | None:
        """That of the first test that holds. No test refuses a file that the user has said is a document."""
        for holds, verdict in self.tests:
            is_overruled = verdict and not verdict.kind and reading.vouched_for
            if not is_overruled and holds(reading):
                return verdict
        return None


def literal(text: str) -> str:
    """Text that Markdown will show as it is."""
    return SPECIAL.sub(r"\\\g<0>", text)
