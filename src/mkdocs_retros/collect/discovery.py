"""Which files are worth parsing, by their names or a glance at their headings. `parse` has the last word."""

import hashlib
import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.collect.decode import head_as_text
from mkdocs_retros.collect.paths import OTHER_DOCUMENTS, Clues, Hint, Paths, clues_of, lacks_its_ending
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.diagnostics import Refused, diagnose
from mkdocs_retros.model.document import Diagnostic
from mkdocs_retros.settings import Settings, matcher
from mkdocs_retros.text.markdown import split_front_matter

# "## Timeline", "**Timeline**", "<h2>Timeline", after a line end
HEADING = re.compile(r"\n(?:#|\*\*|<h[1-4])[^\n]{1,140}")
# the "-----" under a heading, in Markdown or reStructuredText
UNDERLINE = re.compile(r"""\n[=~^"*+-]{3,}+[ \t]*+(?=\n)""")
# "kind: retro" in front matter, or 'kind = "plan"'
DECLARED_KIND = re.compile(r"""(?im)^kind[ \t]*[:=][ \t]*["']?(?:retro|plan|roadmap|post-?mortem|incident)""")

CACHE_KEY = "glances"
GLANCE_BYTES = 128 * 1024
FRONT_MATTER_CHARACTERS = 4096


@dataclass(frozen=True)
class Source:
    """A file's bytes, and all else that its reading depends on."""

    path: str
    data: bytes
    clues: Clues = field(default_factory=Clues)
    package: str | None = None
    beside: tuple[tuple[str, bytes], ...] = ()  # the name and bytes of each neighbour that a format asked for


@dataclass(frozen=True)
class Found:
    """The files to parse, and those that could not be opened."""

    sources: list[Source]
    refused: list[Diagnostic]
    skipped: list[Diagnostic]  # on files of a kind that is not read, which a site may still publish
    named: set[str]  # those that their path picked out, and not their headings


def candidates(tree: Tree, settings: Settings, formats: Sequence[Paths]) -> dict[str, Clues]:
    """Every file that some format could read, in order, with what its path suggests."""
    included = matcher(settings.include)
    endings = tuple(ending for paths in formats for ending in paths.endings)
    data_files = {name for paths in formats for name in paths.data_files}
    found = {}
    for path in sorted(tree.files):
        name = path.rpartition("/")[2]
        is_text = name.lower().endswith(endings) or name in data_files
        if not (is_text or lacks_its_ending(name)) or (settings.include and not included(path)):
            continue
        clues = clues_of(path, settings.root.name, bool(settings.include))
        if is_text or clues.folder == "retro" or clues.name == "retro":
            found[path] = clues
    return found


def discover(
    tree: Tree,
    settings: Settings,
    formats: Sequence[Paths],
    cache: Cache | None = None,
    decided: Mapping[str, str] | None = None,
) -> Found:
    """Open each file that may be a document, once, however many links lead to it. `decided` has a reader's kinds."""
    readable = candidates(tree, settings, formats)
    readable |= {
        path: replace(readable[path], decided=kind) for path, kind in (decided or {}).items() if path in readable
    }
    named = {path for path, clues in readable.items() if clues.sure or any(paths.matches(path) for paths in formats)}
    found, seen = Found([], [], list(_unreadable_documents(tree.files - readable.keys(), settings)), named), set()
    hints = [hint for paths in formats for hint in paths.hints]
    listed = {path: readable[path] for path in sorted(named | _hinted(tree, readable.keys() - named, hints, cache))}
    # Real files go first, so that a link to one of them is the duplicate.
    for path in sorted(listed, key=tree.links.__contains__):
        shown = mask(path.encode(errors="replace").decode(), settings.redact)
        try:
            source = _opened(path, shown, listed[path], tree, formats)
        except Refused as refusal:
            if listed[path].sure:
                found.refused.append(refusal.at(shown))
            continue
        real = tree.behind_link(path)
        if real not in seen:
            seen.add(real)
            found.sources.append(source)
    found.sources.sort(key=lambda source: source.path)
    return found


def resembling_documents(tree: Tree, paths: Iterable[str], settings: Settings, formats: Sequence[Paths]) -> set[str]:
    """Those of `paths` that would be opened as documents if nothing kept them back."""
    found = discover(replace(tree, files=frozenset(paths)), replace(settings, include=()), formats)
    return {source.path for source in found.sources} | {refusal.path for refusal in found.refused}


def package_of(path: str) -> str | None:
    """The folder that owns the `docs/` in which a file lies."""
    folders = path.split("/")[:-1]
    return next((folders[i - 1] for i, name in enumerate(folders) if i and name.lower() in ("docs", "doc")), None)


def _unreadable_documents(paths: Iterable[str], settings: Settings) -> Iterator[Diagnostic]:
    """A note for each document that no format reads, where someone would look for its page."""
    included = matcher(settings.include)
    for path in sorted(path for path in paths if path.lower().endswith(OTHER_DOCUMENTS)):
        clues = clues_of(path, settings.root.name, False)
        if included(path) if settings.include else clues.folder == "retro":
            cause = f"left out: {posixpath.splitext(path)[1]} files are not read; save it as Markdown"
            yield diagnose(mask(path.encode(errors="replace").decode(), settings.redact), 1, "not-collected", cause)


def _opened(path: str, shown: str, clues: Clues, tree: Tree, formats: Sequence[Paths]) -> Source:
    data = tree.read(path)
    if path.encode(errors="replace").decode() != path:
        raise Refused("unreadable", "its name is not valid UTF-8")
    if shown != path:
        raise Refused("secret", "its name holds a secret or a redacted word, so it is left out; rename it")
    neighbours = (other for paths in formats for other in paths.neighbours(path) if other in tree.files)
    beside = tuple((posixpath.basename(other), tree.read_or_nothing(other)) for other in neighbours)
    return Source(path, data, clues, package_of(path), beside)


def _hinted(tree: Tree, paths: Iterable[str], hints: Sequence[Hint], cache: Cache | None) -> set[str]:
    """The files that declare a kind, or whose headings fit a hint. One that is unchanged is not opened again."""
    known: dict[bytes, bool] = (cache.get(CACHE_KEY) if cache else None) or {}
    stamps = {path: _stamp(tree, path) for path in paths}
    glances = {stamp: known[stamp] if stamp in known else _glance(tree, path, hints) for path, stamp in stamps.items()}
    if cache and glances != known:
        cache.put(CACHE_KEY, glances)
    return {path for path, stamp in stamps.items() if glances[stamp]}


def _stamp(tree: Tree, path: str) -> bytes:
    """Changes with any edit, and does not give away the file's name."""
    try:
        stat = os.stat(os.path.join(tree.root, path))
        state = f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
    except OSError:
        state = "absent"
    return hashlib.blake2b(f"{path} {state}".encode(errors="surrogatepass"), digest_size=12).digest()


def _glance(tree: Tree, path: str, hints: Sequence[Hint]) -> bool:
    text = head_as_text(tree.read_or_nothing(path, GLANCE_BYTES, head=True))
    return declares_its_kind(text) or fits_a_hint(text, hints)


def declares_its_kind(text: str) -> bool:
    """Whether a file opens with `kind: retro` or the like."""
    return bool(DECLARED_KIND.search(text, 0, FRONT_MATTER_CHARACTERS))


def fits_a_hint(text: str, hints: Iterable[Hint]) -> bool:
    """Whether a file's headings and front matter hold a word of every group of some hint. Far cheaper than parsing."""
    text = "\n" + text
    lines = HEADING.findall(text)
    for end in (underline.start() for underline in UNDERLINE.finditer(text)):
        lines.append("\n" + text[max(end - 140, 0) : end].rpartition("\n")[2])
    if block := split_front_matter(text[:FRONT_MATTER_CHARACTERS]):
        lines.append(f"\n\n{block.text}")
    headings = "".join(lines).lower().replace("’", "'")
    return any(all(any(word in headings for word in group) for group in hint) for hint in hints)
