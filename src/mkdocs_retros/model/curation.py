"""A reader's decisions: themes in `retro-themes.yml`; files, headings and actions in `retro-decisions.yml`."""

from dataclasses import dataclass

from mkdocs_retros.model.document import Diagnostic

THEMES_FILE, DECISIONS_FILE = "retro-themes.yml", "retro-decisions.yml"
UNKNOWN = "unknown"
# For each list of the decisions file: the key that names an entry's subject, and what the subject may be.
LISTS = {
    "files": ("path", ("retro", "plan", "roadmap", "none", UNKNOWN)),
    "headings": ("heading", ("win", "friction", "action", "change", "review", "other", UNKNOWN)),
    "actions": ("id", ("done", "partly", "not-done", "dropped", "not-an-action", UNKNOWN)),
}


@dataclass(frozen=True)
class ListedId:
    """The id of a friction item or of a change, and the line of the file that it stands on."""

    id: str
    line: int


@dataclass(frozen=True, kw_only=True)
class CuratedTheme:
    """A theme that a reader named."""

    id: str
    name: str
    line: int = 1
    group: str | None = None
    match: str | None = None  # a regular expression that adds items and changes
    items: tuple[ListedId, ...] = ()
    changes: tuple[ListedId, ...] | None = None  # None leaves them to be found
    fixed: str | None = None  # the day of a fix that no retro records
    commit: str | None = None  # of that fix
    declined: str = ""  # why the team will not fix it
    seen: tuple[str, ...] | None = None  # the possible fixes that a reader was shown; None if none was asked


@dataclass(frozen=True)
class Curation:
    """The whole of the themes file. It is empty when there is none."""

    themes: tuple[CuratedTheme, ...] = ()
    one_offs: tuple[ListedId, ...] = ()
    unsure: tuple[ListedId, ...] = ()  # items that a reader could not place, which are left to their wording
    diagnostics: tuple[Diagnostic, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Decision:
    """What a reader says that a file, a heading or an action is."""

    subject: str  # a path, a heading or an id
    answer: str
    line: int
    place: int  # its index in its list
    opening: str | None = None  # a hash of a file's first lines, by which it is found after a rename
    commit: str | None = None
    date: str | None = None  # when it was decided
    seen: tuple[str, ...] = ()  # the commits that the reader was shown


@dataclass(frozen=True)
class Decisions:
    """The whole of the decisions file. It is empty when there is none."""

    files: tuple[Decision, ...] = ()
    headings: tuple[Decision, ...] = ()
    actions: tuple[Decision, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()

    @property
    def kinds(self) -> dict[str, str]:
        """By path, what each decided file is."""
        return {file.subject: file.answer for file in self.files if file.answer != UNKNOWN}

    @property
    def roles(self) -> tuple[tuple[str, str], ...]:
        """Pairs of role and heading, as the `headings` option has them."""
        return tuple((heading.answer, heading.subject) for heading in self.headings if heading.answer != UNKNOWN)


@dataclass(frozen=True)
class DoubtfulFile:
    """A file that was read or left out on weak grounds."""

    path: str
    kind: str  # what it was taken for, or "none"
    reason: str
    outline: str  # its title, its first headings and its opening words
