"""A glance at a file's headings, which costs far less than parsing it."""

import hashlib
import os
import re
from collections.abc import Iterable, Sequence

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.collect.marks import as_text
from mkdocs_retros.collect.paths import Hint
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.diagnostics import Refused

# "## Timeline", "**Timeline**", "<h2>Timeline", after a line end
HEADING = re.compile(rb"\n(?:#|\*\*|<h[1-4])[^\n]{1,140}")
# the "-----" under a heading, in Markdown or reStructuredText
UNDERLINE = re.compile(rb"""\n[=~^"*+-]{3,}+[ \t]*+(?=\n)""")
# "kind: retro" in front matter, or 'kind = "plan"'
DECLARED_KIND = re.compile(rb"""(?im)^kind[ \t]*[:=][ \t]*["']?(?:retro|plan|roadmap|post-?mortem|incident)""")


CACHE_KEY = "glances"
GLANCE_BYTES = 128 * 1024
FRONT_MATTER_FENCES = (b"---", b"+++")
FRONT_MATTER_BYTES = 4096


def hinted(tree: Tree, paths: Iterable[str], hints: Sequence[Hint], cache: Cache | None) -> set[str]:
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
    try:
        data = tree.read(path, GLANCE_BYTES, head=True)
    except Refused:
        return False
    if DECLARED_KIND.search(data[:FRONT_MATTER_BYTES].replace(b"\0", b"")):
        return True
    return _fits(_headings(data), hints)


def _headings(data: bytes) -> str:
    """The lines that may be headings or front matter, in lower case."""
    text = as_text(data).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    data = b"\n" + text.encode()
    lines = HEADING.findall(data)
    for underline in UNDERLINE.finditer(data):
        end = underline.start()
        lines.append(b"\n" + data[max(end - 140, 0) : end].rpartition(b"\n")[2])
    lines.append(b"\n" + _front_matter(data))
    return b"".join(lines).decode(errors="replace").lower().replace("’", "'")


def _fits(headings: str, hints: Iterable[Hint]) -> bool:
    """Whether the headings hold a word of every group of some hint."""
    return any(all(any(word in headings for word in group) for group in hint) for hint in hints)


def _front_matter(data: bytes) -> bytes:
    top = data[:FRONT_MATTER_BYTES].lstrip()
    if not top.startswith(FRONT_MATTER_FENCES):
        return b""
    return top[3:].partition(b"\n" + top[:3])[0]
