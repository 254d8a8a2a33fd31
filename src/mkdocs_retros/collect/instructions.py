"""Instruction files: which they are, their prose today, and the lines that each commit added and removed."""

import posixpath
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from mkdocs_retros.collect.cache import Cache, fingerprint
from mkdocs_retros.collect.decode import decode
from mkdocs_retros.collect.git.history import MOST_VERSIONS, Comparison, History, differences
from mkdocs_retros.collect.git.log import PROSE_ENDINGS, LoggedCommit, LoggedFile
from mkdocs_retros.collect.paths import INSTRUCTION_NAMES, is_for_agents
from mkdocs_retros.collect.privacy.marks import marks_of
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.diagnostics import Refused, Report
from mkdocs_retros.model.document import Diagnostic
from mkdocs_retros.model.issue import Commit
from mkdocs_retros.model.rule import Edit, InstructionFile, ProseLine
from mkdocs_retros.settings import Settings, matcher

# "requirements-dev.txt", "CMakeLists.txt": configuration, whatever the option says
NOT_PROSE = ("*requirements*.txt", "constraints*.txt", "CMake*.txt", "robots.txt", "runtime.txt")

Version = tuple[Counter[str], int]  # a file's lines of prose, and all its words
Changes = tuple[tuple[str, ...], tuple[str, ...], int]  # the lines added, the lines removed, and the words left


def chooser(settings: Settings) -> Callable[[str], bool]:
    """The test of whether a path is an instruction file's. One person's own, such as `CLAUDE.local.md`, never is."""
    if not isinstance(settings.rules, tuple):
        is_chosen: Callable[[str], bool] = is_for_agents
    else:
        is_chosen = matcher([*settings.rules, *(f"!{glob}" for glob in NOT_PROSE)])
    return lambda path: (
        path.lower().endswith(PROSE_ENDINGS) and ".local." not in posixpath.basename(path).lower() and is_chosen(path)
    )


@dataclass(frozen=True)
class Instructions:
    """The chosen files by path, and what went wrong in reading them."""

    files: dict[str, InstructionFile]
    unreadable: list[str]  # whose old versions could not be read
    diagnostics: list[Diagnostic]


@dataclass(frozen=True)
class InstructionReader:
    """Reads the instruction files. `prose_of` is the Markdown reader, which belongs to a layer above this one."""

    settings: Settings
    tree: Tree
    history: History
    cache: Cache
    prose_of: Callable[[str], list[ProseLine]]

    def paths(self, documents: Collection[str]) -> list[str]:
        """Today's files. A link, such as `CLAUDE.md` to `AGENTS.md`, is none, and nor is one that is withheld."""
        chosen = filter(chooser(self.settings), self.tree.files - self.tree.links)
        if not isinstance(self.settings.rules, tuple):
            chosen = filter(lambda path: path not in documents or posixpath.basename(path) in INSTRUCTION_NAMES, chosen)
        return [] if self.settings.rules is False else sorted(p for p in chosen if not self.tree.withholds(p))

    def read(self, paths: Sequence[str], commit_of: Callable[[LoggedCommit], Commit]) -> Instructions:
        """Files that are gone are among them, as their rules may have moved to others."""
        diagnostics: list[Diagnostic] = []
        present = {path: file for path in paths if (file := self._present(path, diagnostics))}
        logged = self._logged(present) if present else {}
        changes, commits = self._compared(logged), self.history.log.commits
        whole = {p for p, file in logged.items() if file.added is not None and len(file.versions) <= MOST_VERSIONS}
        files = {
            path: replace(
                present.get(path) or InstructionFile(path=path, lines=(), words=0),
                edits=tuple(Edit(commit_of(commits[place]), *change) for place, change in changes.get(path) or ()),
                complete=path in whole and bool(changes[path]),
            )
            for path in sorted({*present, *logged})
        }
        return Instructions(files, [path for path in present if changes.get(path, ()) is None], diagnostics)

    def read_ahead(self, paths: Sequence[str]) -> None:
        """Put in the cache what `read` will need of these files."""
        if present := [path for path in paths if self._present(path, [])]:
            self._compared(self._logged(present))

    def _compared(self, logged: dict[str, LoggedFile]) -> dict[str, list[tuple[int, Changes]] | None]:
        comparison = Comparison(f"edits {self.settings.redact!r}", self._version, self._changes)
        found = differences(self.tree.root, list(logged.values()), comparison, self.cache)
        return dict(zip(logged, found, strict=True))

    def _logged(self, present: Collection[str]) -> dict[str, LoggedFile]:
        """What git knows of these files, and of the chosen ones that are gone."""
        logged = {path: file for path in present if (file := self.history.file(path))}
        is_chosen, withholds = chooser(self.settings), self.tree.withholds
        for file in self.history.log.files:
            if file.deleted and file.path not in self.tree.files and is_chosen(file.path) and not withholds(file.path):
                logged[file.path] = file
        # What a file said while it lay in a withheld place stays there.
        return {path: file for path, file in logged.items() if not any(map(withholds, file.former_paths))}

    def _present(self, path: str, diagnostics: list[Diagnostic]) -> InstructionFile | None:
        try:
            data = self.tree.read(path)
            key = fingerprint("instructions", path, repr(self.settings.redact), data)
            file, secrets = self.cache.get_or_make(key, lambda: self._prose(path, data))
        except Refused:
            return None
        diagnostics += secrets
        return file

    def _prose(self, path: str, data: bytes) -> tuple[InstructionFile, list[Diagnostic]]:
        text, report = decode(data, Report(path)), Report(path)
        lines = self.prose_of(mask(text, self.settings.redact, report))
        return InstructionFile(path=path, lines=tuple(lines), words=len(text.split())), report.found

    def _version(self, text: str) -> Version:
        """Masking every version in full takes seconds, so that is kept for the secrets that can span lines."""
        if marks_of(text).reason(is_retro=False):
            return Counter(), 0
        redaction = self.settings.redact
        lines = self.prose_of(mask(text, redaction) if redaction.patterns or "PRIVATE KEY" in text else text)
        return Counter(line.text for line in lines), len(text.split())

    def _changes(self, before: Version, after: Version) -> Changes:
        (old, _), (new, words) = before, after
        added, removed = (tuple(mask(line, self.settings.redact) for line in some) for some in (new - old, old - new))
        return added, removed, words
