"""The stable codes of everything that can be wrong with a file."""

from collections.abc import Iterable
from dataclasses import dataclass

from mkdocs_retros.model.document import Diagnostic, Severity

CODES: dict[str, Severity] = {
    "unreadable": "error",
    "outside-root": "error",
    "too-large": "error",
    "binary-file": "error",
    "runaway-yaml": "error",
    "bad-yaml": "error",
    "parse-failed": "error",
    "bad-front-matter": "warning",
    "bad-meta": "warning",
    "bad-encoding": "warning",
    "bad-issue": "warning",
    "bad-date": "warning",
    "ambiguous-date": "warning",
    "unknown-status": "warning",
    "unclosed-block": "warning",
    "unknown-label": "warning",
    "missing-link": "warning",
    "unsafe-image": "warning",
    "issue-collision": "warning",
    "dependency-cycle": "warning",
    "unknown-dependency": "warning",
    "secret": "warning",
    "merge-conflict": "warning",
    "bad-issue-state": "warning",
    "bad-themes": "warning",
    "bad-decisions": "warning",
    "stale-decision": "warning",
    "unknown-item": "warning",
    "duplicate-item": "warning",
    "contradictory-times": "note",
    "unknown-heading": "note",
    "no-history": "note",
    "nothing-found": "note",
    "guessed-encoding": "note",
    "read-as-markdown": "note",
    "date-mismatch": "note",
    "nothing-recognised": "note",
    "not-collected": "note",
    "held-back": "note",
    "wide-range": "note",
}


def diagnose(path: str, line: int, code: str, message: str) -> Diagnostic:
    """A diagnostic on one line, with its code's severity."""
    return Diagnostic(path, max(line, 1), CODES[code], code, " ".join(message.split()))


def quoted(text: str, most: int = 60) -> str:
    """An author's words, made short and safe to print inside a one-line message."""
    short = text if len(text) <= most else text[: most - 1] + "…"
    return '"' + "".join(char if char.isprintable() else " " for char in short) + '"'


class Refused(Exception):
    """A file cannot be read at all."""

    def __init__(self, code: str, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.code, self.line = code, line

    def at(self, path: str) -> Diagnostic:
        """The diagnostic for the file at `path`."""
        return diagnose(path, self.line, self.code, str(self))


class Report:
    """Gathers the doubts about one file while it is read."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.found: list[Diagnostic] = []

    def add(self, line: int, code: str, message: str) -> None:
        """Note one doubt."""
        self.found.append(diagnose(self.path, line, code, message))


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
