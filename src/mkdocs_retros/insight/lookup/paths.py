"""The ways in which authors write a file's or a folder's name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.model.document import Document

# File names that many folders have, so that the name alone says nothing.
COMMON_NAMES = ("index.", "main.", "mod.", "__init__.", "readme.", "skill.", "types.", "utils.")
# a name of several words, which is known without its ending: "config-loader", "retry_queue"
COMPOUND = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)+")


@dataclass(frozen=True)
class PathName:
    """A path, with its former ones."""

    path: str
    package: str | None
    is_package: bool
    is_telling: bool  # its last part is not that of many other files
    words: tuple[str, ...]  # one of which any mention has, so that most texts need no search
    pattern: re.Pattern[str]

    def times_in(self, text: str, home: Document | None) -> int:
        """How often a text in lower case names it. In another package, a bare "src/app.ts" is that package's own."""
        if not any(word in text for word in self.words):
            return 0
        is_elsewhere = self.package and home and home.package and home.package.lower() != self.package
        if is_elsewhere and f"{self.package}/" not in text and not self.is_package:
            return 0
        return len(self.pattern.findall(text))

    def is_package_of(self, document: Document) -> bool:
        """Whether the path is the whole package that a document is in."""
        return self.is_package and (document.package or "").lower() == self.package


def path_name(asked: str, analysis: Analysis) -> PathName:
    """A path as it was asked for, and as git knew the file before."""
    path = asked.replace("\\", "/").removeprefix("./")
    parts = path.lower().rstrip("/").split("/")
    package = _package_of(parts, analysis.ledger.retros)
    paths = dict.fromkeys(each.lower() for each in (path, *_other_paths(path, analysis)))
    ways = "|".join(way for each in paths for way in _ways(each))
    return PathName(
        path=path,
        package=package,
        is_package=parts[-1] == package and parts.count(package) == 1,
        is_telling=not parts[-1].startswith(COMMON_NAMES),
        words=tuple(each.rstrip("/").rpartition("/")[2].lstrip(".").partition(".")[0] for each in paths),
        pattern=re.compile(rf"(?<![\w.-])(?:{ways})"),
    )


def _other_paths(path: str, analysis: Analysis) -> Iterator[str]:
    files = analysis.linked.work.files
    places = files.named(path)
    # A bare name that several files have says nothing of their former names.
    if len(places) == 1:
        file = files.history.log.files[places[0]]
        yield from filter(files.is_shown, (file.path, *file.former_paths))


def _ways(path: str) -> Iterator[str]:
    """Authors write a path from wherever they stood, so any tail of it counts, unless it ends another path."""
    parts = path.rstrip("/").split("/")
    name, end = parts[-1], "/" if path.endswith("/") else r"(?![\w-])"
    stem = name.partition(".")[0]
    is_enough = ("." in name and not name.startswith(COMMON_NAMES)) or bool(COMPOUND.fullmatch(name))
    yield re.escape("/".join(parts)) + end
    for start in range(1, len(parts) if is_enough else len(parts) - 1):
        yield r"(?<![\w-]/)" + re.escape("/".join(parts[start:])) + end
    if stem != name and COMPOUND.fullmatch(stem):
        yield re.escape(stem) + r"(?![\w/-])"


def _package_of(parts: list[str], retros: Sequence[Document]) -> str | None:
    """The folder above it must agree too: "src/api/a.ts" is not in "packages/api"."""
    homes = {retro.package.lower(): f"/{retro.path.lower()}" for retro in retros if retro.package}
    for depth, part in enumerate(parts):
        place = "/".join(parts[max(depth - 1, 0) : depth + 1])
        if f"/{place}/" in homes.get(part, ""):
            return part
    return None
