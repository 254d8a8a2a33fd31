"""A reader's decisions on which friction items are one problem, as `retro-themes.yml` holds them."""

from dataclasses import dataclass

from mkdocs_retros.model.document import Diagnostic

THEMES_FILE = "retro-themes.yml"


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


@dataclass(frozen=True)
class Curation:
    """The whole file. It is empty when there is none."""

    themes: tuple[CuratedTheme, ...] = ()
    one_offs: tuple[ListedId, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
