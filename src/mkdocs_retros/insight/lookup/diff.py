"""The files of a diff as one subject. Nobody asked about them by name, so only a lesson that names one is told."""

import math
from collections import Counter
from collections.abc import Sequence

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.lookup.paths import PathName, path_name
from mkdocs_retros.insight.lookup.subjects import text_of
from mkdocs_retros.model.document import Document

MOST_FILES = 300
# A file that more than this share of the retros name, such as `AGENTS.md`, comes up whatever the work was about.
COMMON_SHARE, FEWEST_TO_BE_COMMON = 0.15, 12


class DiffSubject:
    """Some changed files."""

    def __init__(self, paths: Sequence[str], analysis: Analysis) -> None:
        retros = analysis.ledger.retros
        texts = [text_of(retro) for retro in retros]
        common = max(COMMON_SHARE * len(retros), FEWEST_TO_BE_COMMON)
        self._names: list[PathName] = []
        self._scores: Counter[str] = Counter()
        for path in [path for path in paths if path not in analysis.linked.documents][:MOST_FILES]:
            name = path_name(path, analysis)
            naming = [retro for retro, text in zip(retros, texts, strict=True) if name.times_in(text, retro)]
            if 0 < len(naming) <= common:
                self._names.append(name)
                self._scores.update(retro.path for retro in naming)

    def retros(self) -> dict[str, float]:
        """How much each retro bears on the diff: more for more of its files."""
        return {path: math.sqrt(files) for path, files in self._scores.items()}

    def fit(self, text: str, home: Document | None = None) -> float:
        """1 for a text that names a changed file."""
        return float(bool(self.files_in(text, home)))

    def files_in(self, text: str, home: Document | None) -> list[str]:
        """The changed files that a text names."""
        lowered = text.lower()
        return [name.path for name in self._names if name.times_in(lowered, home)]

    def may_be_in(self, lowered: str) -> bool:
        """Whether a text has the name of a changed file in it at all."""
        return any(word in lowered for name in self._names for word in name.words)
