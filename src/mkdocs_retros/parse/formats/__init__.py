"""Files that are not Markdown, each translated into it so that there is still one parser.

Every module in this folder is a dialect. It has one function,
`translate(source, text, words, report) -> Translation | None`, which gives None for a file that is not its own.
"""

import importlib
import pkgutil
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.parse.metadata.front_matter import FrontMatter
from mkdocs_retros.parse.vocabulary import Vocabulary

# the "*" of "a * b" and the "<" of "Promise<void>", which Markdown would take for its own
SPECIAL = re.compile(r"[\\`*<&~\[\]]|(?<![^\W_])_|_(?![^\W_])")


@dataclass(frozen=True)
class Translation:
    markdown: str
    matter: FrontMatter = field(default_factory=FrontMatter)
    lines: list[int] | None = None  # the source line of each Markdown line, when they differ
    own_labels: bool = False  # a friction item's leading code span is its label, whatever the taxonomy


Dialect = Callable[[Source, str, Vocabulary, Report], Translation | None]


def literal(text: str) -> str:
    """Text that Markdown will show as it is."""
    return SPECIAL.sub(r"\\\g<0>", text)


@cache
def dialects() -> list[Dialect]:
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    return [importlib.import_module(f"{__name__}.{name}").translate for name in names]
