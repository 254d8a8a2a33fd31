"""The files under the root that may be published or linked to, and the images that are copied into the site."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.etree import ElementTree

from mkdocs_retros.collect.decode import as_text
from mkdocs_retros.collect.paths import folder_kind
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.collect.privacy.visibility import LINK_TO_WITHHELD, PUBLIC, Verdict, Visibility
from mkdocs_retros.diagnostics import Refused
from mkdocs_retros.settings import Redaction, Settings

MOST_BYTES = 5 * 1024 * 1024
EXPORT_MANIFEST = ".retros-export.json"
BUILD_MANIFEST = ".retros-build.json"
# What gives away a virtual environment, an export or a built site, whatever its folder is called.
GENERATED = ({"pyvenv.cfg"}, {EXPORT_MANIFEST}, {"404.html", "sitemap.xml", "search"})
NEVER = {".git", ".hg", ".svn", ".jj"}
DEPENDENCIES = {
    *("node_modules", "bower_components", "site-packages", "__pycache__", "Pods"),
    *(".venv", ".tox", ".nox", ".cache", ".next", ".gradle", ".terraform", ".yarn", ".pnpm-store", ".worktrees"),
}
# These are also good names for a package or a section of the docs, and are not skipped there.
BUILD_OUTPUT = {"build", "_build", "dist", "out", "site", "_site", "target"}
VENDORED = {"vendor", "third_party", "venv"}
PACKAGE_HOMES = {"packages", "apps", "libs", "services", "crates", "modules"}
# Windows's tag for a junction, which is a link that passes for a folder.
JUNCTION = 0xA0000003
MOST_IMAGE_BYTES = 25 * 1024 * 1024
ACTIVE_ELEMENTS = {"script", "iframe", "frame", "embed", "object", "handler", "meta", "form"}
# "java\nscript:alert(1)", "data:text/html,…", once white space is out
ACTIVE_VALUE = re.compile(r"(?i)(?:java|vb)script:|data:(?!image/(?:png|jpe?g|gif|webp))(?:text|application/x|image)")


@dataclass(frozen=True)
class Tree:
    """The result of a scan. Paths are from the root, with forward slashes."""

    root: Path
    files: frozenset[str]
    folders: frozenset[str]
    withheld: frozenset[str]  # there, but kept back by the user, the author or the site
    visibility: Visibility = field(compare=False, repr=False)
    links: frozenset[str] = frozenset()  # the files that are symbolic links

    def withholds(self, path: str) -> bool:
        """Whether a path's name and text must stay out of what is being made."""
        return not self.visibility.allows(self.verdict(path))

    def verdict(self, path: str) -> Verdict:
        """Who may see a file, which may be one that is gone."""
        return self.visibility.of_file(path, scanned=path in self.files)

    def with_verdicts(self, verdicts: Mapping[str, Verdict]) -> "Tree":
        """The tree without the files that these keep back. `visibility` gives the same answers from now on."""
        self.visibility.recorded.update(verdicts)
        held = {path for path, verdict in verdicts.items() if not self.visibility.allows(verdict)}
        return replace(self, files=self.files - held, withheld=self.withheld | held)

    def behind_link(self, path: str) -> str:
        """The file under the root that a link such as `CLAUDE.md` leads to; any other path as it is."""
        if path not in self.links:
            return path
        target = Path(os.path.realpath(self.root / path))
        return (
            target.relative_to(self.root).as_posix() if target.is_relative_to(self.root) and target.exists() else path
        )

    def read(self, path: str, most: int = MOST_BYTES, *, head: bool = False) -> bytes:
        """The whole file, or with `head` its first `most` bytes."""
        file = os.path.join(self.root, path)  # a `Path` would cost more than the reading
        try:
            # A scan enters no linked folder, so what it found can leave the root only by its last part.
            may_leave = path not in self.files or os.path.islink(file)
            if may_leave and not Path(file).resolve().is_relative_to(self.root):
                raise Refused("outside-root", "is a link to a file outside the root, so it is not read")
            if not os.path.isfile(file):
                raise Refused("unreadable", "is not a regular file, or is a link to nothing")
            size = os.path.getsize(file)
            if size > most and not head:
                raise Refused("too-large", f"is {size / 2**20:.1f} MB, and the limit is {most // 2**20} MB")
            with open(file, "rb") as stream:
                return stream.read(min(most, size))
        except (OSError, RuntimeError) as error:  # a loop of links is a RuntimeError before Python 3.13
            raise Refused("unreadable", f"cannot be opened: {getattr(error, 'strerror', 'a loop of links')}") from None

    def read_or_nothing(self, path: str, most: int = MOST_BYTES, *, head: bool = False) -> bytes:
        """As `read`, for a file whose faults are not reported here."""
        try:
            return self.read(path, most, head=head)
        except Refused:
            return b""


def text_of(file: Path) -> str:
    """A file's text, or nothing if it cannot be read."""
    try:
        return as_text(file.read_bytes()) if file.is_file() else ""
    except OSError:
        return ""


def scan(settings: Settings) -> Tree:
    """Everything under the root but dependencies, build output and what git ignores."""
    root, visibility = settings.root, Visibility(settings)
    files, folders, links, verdicts = set(), set(), set(), {}
    for path, entry in _walk(settings, visibility):
        if _is_folder(entry):
            folders.add(path)
        elif (verdict := visibility.of_place(path)) != PUBLIC:
            verdicts[path] = verdict
        else:
            files.add(path)
            if entry.is_symlink():
                links.add(path)
    for path in links:
        # A link must not publish an ignored or excluded file under another name.
        target = Path(os.path.realpath(root / path))
        if target.is_relative_to(root) and target.exists() and target.relative_to(root).as_posix() not in files:
            verdicts[path] = LINK_TO_WITHHELD
    tree = Tree(root, frozenset(files), frozenset(folders), frozenset(), visibility, frozenset(links))
    return tree.with_verdicts(verdicts)


def _walk(settings: Settings, visibility: Visibility) -> Iterator[tuple[str, os.DirEntry[str]]]:
    named = {part for glob in settings.include for part in glob.split("/")}
    site_dir = os.fspath(settings.host.site_dir or "")
    pending, built = [("", False, False)], set()
    while pending:
        folder, nested, folder_ignored = pending.pop()
        entries = _entries(settings.root, folder)
        if BUILD_MANIFEST in entries:
            built.add(f"{folder}{settings.prefix}/digest.md")
        nested = nested or bool(folder and ".git" in entries)
        for name, entry in entries.items():
            path = folder + name
            if not _is_folder(entry):
                ignored = folder_ignored or visibility.is_ignored(path, nested=nested)
                if path not in built and (not ignored or visibility.is_included(path)):
                    yield path, entry
                continue
            if name in NEVER or entry.path == site_dir or (name not in named and _is_not_ours(name, folder)):
                continue
            ignored = folder_ignored or visibility.is_ignored(f"{path}/", nested=nested)
            if settings.include or not ignored:
                pending.append((f"{path}/", nested, ignored))
                yield path, entry


def _entries(root: Path, folder: str) -> dict[str, os.DirEntry[str]]:
    """What a folder holds, or nothing if it is generated or cannot be listed."""
    try:
        with os.scandir(root / folder) as listing:
            entries = {entry.name: entry for entry in listing if not _is_junction(entry)}
    except OSError:
        return {}
    if BUILD_MANIFEST in entries:
        return entries  # `retros build` may share a folder with somebody's own files
    return {} if folder and any(marks <= entries.keys() for marks in GENERATED) else entries


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir(follow_symlinks=False)


def _is_junction(entry: os.DirEntry[str]) -> bool:
    return os.name == "nt" and getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == JUNCTION


def _is_not_ours(name: str, parent: str) -> bool:
    above = parent.split("/")[:-1]
    if name in BUILD_OUTPUT | VENDORED and any(map(folder_kind, above)):
        return False  # "retros/build/" and "postmortems/vendor/" are named for their subject
    if name in BUILD_OUTPUT:
        return not (above and (above[-1] in PACKAGE_HOMES or "docs" in above))
    return name in DEPENDENCIES or name in VENDORED or (name == "worktrees" and parent.startswith("."))


def read_image(tree: Tree, path: str) -> bytes:
    """An image's bytes, unless it could act on its own or give a secret away."""
    data = tree.read(path, MOST_IMAGE_BYTES)
    if not path.lower().endswith(".svg"):
        return data
    if not _is_inert(data):
        raise Refused("unsafe-image", "holds a script or is not well-formed SVG")
    text = as_text(data)
    if mask(text, Redaction()) != text:  # as a recording of a terminal may
        raise Refused("unsafe-image", "holds a secret")
    return data


def _is_inert(svg: bytes) -> bool:
    """An SVG opened on its own runs its scripts with the site's rights."""
    if any(mark in svg.replace(b"\0", b"") for mark in (b"<!ENTITY", b"<?xml-stylesheet")):
        return False
    try:
        root = ElementTree.fromstring(svg)
    except (ElementTree.ParseError, ValueError, LookupError):
        return False
    for element in root.iter():
        if _local(element.tag) in ACTIVE_ELEMENTS:
            return False
        for name, value in element.attrib.items():
            if _local(name).startswith("on") or ACTIVE_VALUE.search("".join(value.split())):
                return False
    return True


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()
