"""Which links are safe, and which code spans may name a file."""

import re

SCHEMES = {"http", "https", "mailto", "tel"}
EMBEDDED = tuple(f"data:image/{kind};base64," for kind in ("png", "jpeg", "gif", "webp"))
# "https:", "javascript:"
SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):")
# what a browser leaves out of a URL before it reads the scheme, such as the tab in "java\tscript:"
URL_NOISE = re.compile(r"[\x00-\x1f]")
# a code span that may name a file: "docs/plans/0012-retry.md", "src/queue.ts:40"
FILE_NAME = re.compile(r"(?=.{3,200}$)([\w.@/-]+\.[A-Za-z]\w{0,8})(?::\d+(?:[-–]\d+)?)?")


def safe_url(url: str) -> str | None:
    """The URL as a browser would read it, or None when following it could run something."""
    url = URL_NOISE.sub("", url).strip()
    scheme = SCHEME.match(url)
    if scheme and scheme[1].lower() not in SCHEMES:
        return None
    return url


def safe_image_url(url: str) -> str | None:
    """As `safe_url`, but a picture may also be embedded, as Google Docs exports it."""
    return url if url.startswith(EMBEDDED) else safe_url(url)


def file_named(code: str) -> str | None:
    """The path in a code span, without a line number."""
    found = FILE_NAME.fullmatch(code) if "." in code else None
    return found[1] if found else None
