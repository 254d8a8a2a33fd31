"""Diagnostics as things to fix: 97 files with one unknown heading are one."""

from collections.abc import Iterable
from dataclasses import dataclass

from mkdocs_retros.model.diagnostic import Diagnostic


@dataclass(frozen=True)
class Fault:
    """Diagnostics with the same code and message, so with the same cause and the same cure."""

    diagnostics: tuple[Diagnostic, ...]

    @property
    def first(self) -> Diagnostic:
        """The one that speaks for all."""
        return self.diagnostics[0]

    @property
    def files(self) -> int:
        """In how many files it occurs."""
        return len({diagnostic.path for diagnostic in self.diagnostics})


def faults(diagnostics: Iterable[Diagnostic]) -> list[Fault]:
    """The diagnostics grouped, in the order of each group's first."""
    groups: dict[tuple[str, str], list[Diagnostic]] = {}
    for diagnostic in diagnostics:
        groups.setdefault((diagnostic.code, diagnostic.message), []).append(diagnostic)
    return [Fault(tuple(group)) for group in groups.values()]
