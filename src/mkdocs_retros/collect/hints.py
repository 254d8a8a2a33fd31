"""A glance at a file's headings, which costs far less than parsing it."""

import re
from collections.abc import Iterable

from mkdocs_retros.collect.paths import Hint

# "## Timeline", "**Timeline**", "<h2>Timeline", after a line end
HEADING = re.compile(rb"\n(?:#|\*\*|<h[1-4])[^\n]{1,140}")
# the "-----" under a heading, in Markdown or reStructuredText
UNDERLINE = re.compile(rb"""\n[=~^"*+-]{3,}+[ \t\r]*+(?=\n)""")
FRONT_MATTER_FENCES = (b"---", b"+++")
FRONT_MATTER_BYTES = 4096


def headings_of(data: bytes) -> str:
    """The lines that may be headings or front matter, in lower case."""
    data = b"\n" + data.replace(b"\0", b"")  # enough to read the ASCII of UTF-16
    lines = HEADING.findall(data[:1] + data[1:].lstrip(b"\xef\xbb\xbf\xff\xfe"))
    for underline in UNDERLINE.finditer(data):
        end = underline.start()
        lines.append(b"\n" + data[max(end - 140, 0) : end].rpartition(b"\n")[2])
    lines.append(b"\n" + _front_matter(data))
    return b"".join(lines).decode(errors="replace").lower().replace("’", "'")


def is_hinted(headings: str, hints: Iterable[Hint]) -> bool:
    """Whether the headings hold a word of every group of some hint."""
    return any(all(any(word in headings for word in group) for group in hint) for hint in hints)


def _front_matter(data: bytes) -> bytes:
    top = data[:FRONT_MATTER_BYTES].lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if not top.startswith(FRONT_MATTER_FENCES):
        return b""
    return top[3:].partition(b"\n" + top[:3])[0]
