"""What goes into parsing and what comes out. Apart from the parser, so that a warm run never has to import it."""

from dataclasses import dataclass, field

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.collect.paths import Paths
from mkdocs_retros.model.curation import DoubtfulFile
from mkdocs_retros.model.document import Diagnostic, Document
from mkdocs_retros.settings import DEFAULT_LABELS, Label, Redaction

CACHE_KEY = "format paths"


@dataclass(frozen=True)
class SeriesClues:
    """What one file shows of how its series is written."""

    prompts: tuple[str, ...] = ()  # lines that may be the template's
    day_first: bool | None = None
    is_template: bool = False


@dataclass(frozen=True)
class Series:
    """What a file's siblings say of how to read it."""

    template: tuple[str, ...] = ()  # lines that are shown and not read
    day_first: bool | None = None
    of_incidents: bool = False  # it is a postmortem, though it does not look like one
    has_its_retro: bool = False  # its folder is one sprint's, and another file there is named as the retro


@dataclass(frozen=True)
class ReadingOptions:
    """The settings that change how a file reads, and so are part of its key in the cache."""

    labels: tuple[Label, ...] = DEFAULT_LABELS
    headings: tuple[tuple[str, str], ...] = ()
    redact: Redaction = field(default_factory=Redaction)
    series: Series = field(default_factory=Series)


@dataclass(frozen=True)
class Parsed:
    """What came of one file."""

    document: Document | None = None
    diagnostics: tuple[Diagnostic, ...] = ()
    withheld: bool = False  # a refused file, which must not be published as an ordinary page either
    clues: SeriesClues | None = None  # of a retro, or of a template for one
    doubt: DoubtfulFile | None = None


def format_paths(cache: Cache | None = None) -> tuple[Paths, ...]:
    """Each format's paths. They are cached, as the formats import the Markdown parser, which a warm run can spare."""
    if cache and (known := cache.get(CACHE_KEY)):
        return tuple(known)
    from mkdocs_retros.parse.formats.table import FORMATS

    paths = tuple(format.paths for format in FORMATS)
    if cache:
        cache.put(CACHE_KEY, paths)
    return paths
