"""A file as every format sees it, and what a format is. The formats and their table are in `formats/`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, TypeVar

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.paths import FILE_NAMES, Paths, stem_of
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.model.document import Document, Kind
from mkdocs_retros.parse import metadata
from mkdocs_retros.parse.front_matter import FrontMatter
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.markdown.outline import Annotations, Outline
from mkdocs_retros.parse.metadata import Dating
from mkdocs_retros.parse.result import ReadingOptions
from mkdocs_retros.text.dates import Moment
from mkdocs_retros.text.headings import Vocabulary, vocabulary

T = TypeVar("T")
DECLARED: dict[str, Kind] = {"retro": "retro", "plan": "plan", "roadmap": "roadmap"}
DECLARED |= dict.fromkeys(("retrospective", "postmortem", "post-mortem", "incident"), "retro")
# the "*" of "a * b" and the "<" of "Promise<void>", which Markdown would take for its own
SPECIAL = re.compile(r"[\\`*<&~\[\]]|(?<![^\W_])_|_(?![^\W_])")


@dataclass(frozen=True)
class Translation:
    """A file as Markdown."""

    markdown: str
    matter: FrontMatter = field(default_factory=FrontMatter)
    lines: list[int] | None = None  # the source line of each Markdown line, when they differ
    own_labels: bool = False  # a friction item's leading code span is its label, whatever the taxonomy

    def then(self, further: "Translation") -> "Translation":
        """This followed by a translation of its Markdown, with lines that still count in the source."""
        lines = further.lines or self.lines
        if further.lines and self.lines:
            lines = [self.lines[line - 1] for line in further.lines]
        own, more = self.matter, further.matter
        matter = FrontMatter(more.values | own.values, more.lines | own.lines)
        return Translation(further.markdown, matter, lines, self.own_labels or further.own_labels)


@dataclass
class Reading:
    """One file on its way to being a document."""

    source: Source
    rules: ReadingOptions
    translation: Translation
    report: Report
    translated_by: tuple[str, ...] = ()  # the names of the formats
    taken_for: dict[Section, str] = field(default_factory=dict)  # for `retros check --explain`
    annotations: list[Annotations] = field(default_factory=list)  # what the readers want drawn on the page

    known: dict[object, Any] = field(default_factory=dict)  # for `once`

    @property
    def matter(self) -> FrontMatter:
        """The front matter."""
        return self.translation.matter

    @property
    def words(self) -> Vocabulary:
        """The vocabulary, with the user's headings."""
        return vocabulary(self.rules.headings)

    @property
    def stem(self) -> str:
        """The file's name without its endings."""
        return stem_of(self.source.path)

    @property
    def declared(self) -> Kind | None:
        """The kind that a reader decided, or that the front matter states."""
        return DECLARED.get((self.source.clues.decided or self.matter.get("kind") or "").lower())

    @property
    def vouched_for(self) -> bool:
        """Whether the user has said that this is a document, by `kind` or by `include`."""
        return bool(self.declared or self.source.clues.included)

    @cached_property
    def suggested(self) -> Kind | None:
        """The declared kind, or else the path's. A folder wins, unless the whole name differs: `plans/ROADMAP.md`."""
        clues = self.source.clues
        if self.declared:
            return self.declared
        if clues.name and FILE_NAMES[clues.name].fullmatch(self.stem.lower()):
            return clues.name
        return clues.folder or clues.name

    @cached_property
    def outline(self) -> Outline:
        """The sections and blocks."""
        outline = Outline(self.translation.markdown, self.translation.lines, self.words, self.report)
        outline.pass_over(self.rules.series.template)
        return outline

    @cached_property
    def heading(self) -> Section | None:
        """The section whose heading is the title."""
        return metadata.title_section(self.outline)

    @cached_property
    def title(self) -> str:
        """The stated title, or one made from the file's name."""
        return metadata.title_of(self.outline, self.heading, self.matter, self.source.path)

    @cached_property
    def dating(self) -> Dating:
        """The dates that the file and its path state."""
        return Dating(
            self.outline, self.heading, self.matter, self.title, self.source.path, self.rules.series.day_first
        )

    @property
    def date(self) -> Moment | None:
        """The one that is plainly its own."""
        return self.dating.stated

    @cached_property
    def stated_issues(self) -> tuple[tuple[str, ...], tuple[tuple[str, str], ...]]:
        """The issues in the front matter, and the URL of each that was given as one."""
        return metadata.stated_issues(self.matter, self.report)


def once(function: Callable[[Reading], T]) -> Callable[[Reading], T]:
    """Make a function work on each file once, however many tests and readers ask for its result."""

    @wraps(function)
    def remembering(reading: Reading) -> T:
        if function not in reading.known:
            reading.known[function] = function(reading)
        result: T = reading.known[function]
        return result

    return remembering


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
