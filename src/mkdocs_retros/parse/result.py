"""What goes into parsing and what comes out. Apart from the parser, so that a warm run never has to import it."""

from dataclasses import dataclass

from mkdocs_retros.model import Diagnostic, Document
from mkdocs_retros.settings import DEFAULT_LABELS, Label


@dataclass(frozen=True)
class Rules:
    """The settings that change how a file reads, and so are part of its key in the cache."""

    labels: tuple[Label, ...] = DEFAULT_LABELS
    headings: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Parsed:
    document: Document | None = None
    diagnostics: tuple[Diagnostic, ...] = ()
    withheld: bool = False  # a draft or a refused file, which must not be published as an ordinary page either
