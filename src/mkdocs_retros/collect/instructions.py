"""Instruction files: which they are, their prose today, and the lines that each commit added and removed."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from mkdocs_retros.collect.cache import Cache, fingerprint
from mkdocs_retros.collect.decode import decode
from mkdocs_retros.collect.git_log import PROSE_ENDINGS, LoggedCommit, LoggedFile
from mkdocs_retros.collect.history import History
from mkdocs_retros.collect.marks import marks_of
from mkdocs_retros.collect.secrets import mask
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.collect.versions import MOST_VERSIONS, Comparison, differences
from mkdocs_retros.diagnostics import Refused, Report
from mkdocs_retros.model.diagnostic import Diagnostic
from mkdocs_retros.model.history import Edit, InstructionFile
from mkdocs_retros.model.issue import Commit
from mkdocs_retros.settings import Redaction, Settings, matcher

# In lower case, "agents.md" is more often a page of the docs.
KNOWN_NAMES = {
    *("AGENTS.md", "AGENT.md", "CLAUDE.md", "GEMINI.md", "copilot-instructions.md"),
    *(".cursorrules", ".windsurfrules", ".clinerules"),
}
# "README.md", "CHANGELOG.md", "notes.txt": changed by retros too, and no rules unless the option says so
NOT_RULES = re.compile(r"(?i)(?:readme|changelog|changes|history|news|licen[cs]e)\.|.*\.txt$")
# "requirements-dev.txt", "CMakeLists.txt": configuration, whatever the option says
NOT_PROSE = re.compile(r"(?i)(?:.*requirements.*|constraints.*|cmake.*|robots|runtime)\.txt")
# "<!-- not for the site -->", not in a code span, and to the end of the file if it is never closed
COMMENT = re.compile(r"<!--(?<![^\n ]<!--).*?(?:-->|\Z)", re.DOTALL)
# "```sh", "  ~~~", "- ```"
FENCE = re.compile(r"[ \t>]{0,40}(?:[-*+] |\d{1,3}[.)] )?(`{3,}(?!.*`)|~{3,})")

FRONT_MATTER = 4096  # characters that are searched for a mark of a draft

Lines = tuple[tuple[int, str], ...]


class Visibility(Protocol):
    """What of the history may be published."""

    def is_shown(self, path: str) -> bool:
        """A file's name, which may be of the past."""

    def may_show(self, commit: LoggedCommit) -> bool:
        """A commit's subject."""


@dataclass(frozen=True)
class Instructions:
    """The chosen files by path, and what went wrong in reading them."""

    files: dict[str, InstructionFile]
    unreadable: list[str]  # whose old versions could not be read
    diagnostics: list[Diagnostic]


@dataclass(frozen=True)
class InstructionReader:
    """Reads instruction files, once it is known which files the retros change."""

    settings: Settings
    tree: Tree
    history: History
    cache: Cache

    def read(self, changed: Collection[str], documents: Collection[str], visibility: Visibility) -> Instructions:
        """Files that are gone are among them, as their rules may have moved to others."""
        if not self.settings.rules:
            return Instructions({}, [], [])
        is_chosen = _chooser(self.settings.rules, changed, documents)
        diagnostics: list[Diagnostic] = []
        texts = {}
        for path in sorted(filter(is_chosen, self.tree.files)):
            if visibility.is_shown(path) and (text := self._present(path, diagnostics)) is not None:
                texts[path] = text
        logged = self._logged(texts, is_chosen, visibility.is_shown)
        edits = self._edits(logged, visibility)
        files = {
            path: InstructionFile(
                path=path,
                text=texts.get(path),
                edits=edits.get(path) or (),
                complete=bool(edits.get(path)) and _is_complete(logged[path]),
            )
            for path in sorted({*texts, *logged})
        }
        return Instructions(files, [path for path in texts if edits.get(path, ()) is None], diagnostics)

    def _logged(
        self, present: Collection[str], is_chosen: Callable[[str], bool], is_shown: Callable[[str], bool]
    ) -> dict[str, LoggedFile]:
        """What git knows of these files, and of the chosen ones that are gone."""
        logged = {path: file for path in present if (file := self.history.file(path))}
        for file in self.history.log.files:
            is_gone = file.deleted and file.path not in self.tree.files
            if is_gone and is_chosen(file.path) and is_shown(file.path):
                logged[file.path] = file
        # What a file said while it lay in a withheld place stays there.
        return {path: file for path, file in logged.items() if all(map(is_shown, file.former_paths))}

    def _present(self, path: str, diagnostics: list[Diagnostic]) -> str | None:
        """None for a draft, for a file that cannot be read, and for a link, such as `CLAUDE.md` to `AGENTS.md`."""
        if path in self.tree.links:
            return None
        try:
            data = self.tree.read(path)
            key = fingerprint("instructions", path, repr(self.settings.redact), data)
            prose, secrets = self.cache.get_or_make(key, lambda: self._prose(path, data))
        except Refused:
            return None
        diagnostics += secrets
        return prose

    def _prose(self, path: str, data: bytes) -> tuple[str | None, list[Diagnostic]]:
        text, report = decode(data, Report(path)), Report(path)
        if marks_of(text).private:
            return None, []
        return "\n".join(prose_lines(mask(text, self.settings.redact, report))), report.found

    def _edits(self, logged: dict[str, LoggedFile], visibility: Visibility) -> dict[str, tuple[Edit, ...] | None]:
        redaction = self.settings.redact
        comparison = Comparison(f"edits {redaction!r}", self._version, partial(_changed_lines, redaction))
        found = differences(self.tree.root, list(logged.values()), comparison, self.cache)
        edits: dict[str, tuple[Edit, ...] | None] = dict.fromkeys(logged)
        for path, changes in zip(logged, found, strict=True):
            if changes is not None:
                edits[path] = tuple(self._edit(place, visibility, *change) for place, change in changes)
        return edits

    def _version(self, text: str) -> list[str]:
        """Masking every version in full takes seconds, so that is kept for the secrets that can span lines."""
        if marks_of(text[:FRONT_MATTER]).private:
            return []
        redaction = self.settings.redact
        return prose_lines(mask(text, redaction) if redaction.patterns or "PRIVATE KEY" in text else text)

    def _edit(self, place: int, visibility: Visibility, added: Lines, removed: Lines, words: int) -> Edit:
        logged = self.history.log.commits[place]
        commit = Commit(sha=logged.sha, at=logged.at, subject=logged.subject if visibility.may_show(logged) else "")
        return Edit(commit=commit, added=added, removed=removed, words=words)


def _chooser(
    rules: bool | Sequence[str], changed: Collection[str], documents: Collection[str]
) -> Callable[[str], bool]:
    by_option = None if isinstance(rules, bool) else matcher(rules)

    def is_chosen(path: str) -> bool:
        if not path.lower().endswith(PROSE_ENDINGS):
            return False
        name = posixpath.basename(path)
        if by_option:
            return by_option(path) and not NOT_PROSE.fullmatch(name)
        if name in KNOWN_NAMES:
            return True
        return path in changed and path not in documents and not NOT_RULES.match(name)

    return is_chosen


def _is_complete(file: LoggedFile) -> bool:
    return file.added is not None and len(file.versions) <= MOST_VERSIONS


def prose_lines(text: str) -> list[str]:
    """A file's lines, those of front matter and of fenced code made blank, and comments taken out."""
    lines = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text).split("\n")
    length = _front_matter_length(lines)
    lines[:length] = [""] * length
    start, opening = 0, ""
    for n in [n for n, line in enumerate(lines) if "```" in line or "~~~" in line]:
        fence = FENCE.match(lines[n])
        if fence and not opening:
            start, opening = n, fence[1]
        elif fence and fence[1].startswith(opening) and not lines[n][fence.end() :].strip():
            lines[start : n + 1], opening = [""] * (n + 1 - start), ""
    if opening:
        lines[start:] = [""] * (len(lines) - start)
    return lines


def _front_matter_length(lines: list[str]) -> int:
    if lines[0].rstrip() != "---":
        return 0
    return next((number for number, line in enumerate(lines[1:], 2) if line.rstrip() in ("---", "...")), 0)


def _changed_lines(redaction: Redaction, old: list[str], new: list[str]) -> tuple[Lines, Lines, int]:
    before, after = Counter(old), Counter(new)
    words = len(" ".join(new).split())
    return _surplus(new, after, before, redaction), _surplus(old, before, after, redaction), words


def _surplus(lines: list[str], here: Counter[str], there: Counter[str], redaction: Redaction) -> Lines:
    """The lines that occur more often here than there."""
    extra = {line: count - there[line] for line, count in here.items() - there.items() if line.strip()}
    found = []
    for n in reversed([n for n, line in enumerate(lines) if line in extra]):
        if extra[lines[n]] > 0:
            extra[lines[n]] -= 1
            found.append(n)
    return tuple((n + 1, mask(lines[n], redaction).rstrip()) for n in reversed(found))
