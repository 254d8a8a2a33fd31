"""The entries that concern an issue, a package, a file, a folder or a few words."""

import re
from collections.abc import Sequence
from typing import TypeVar

from mkdocs_retros.insight.ledger import Record
from mkdocs_retros.insight.themes.terms import words_of
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Entry

N = TypeVar("N", bound=Record[Entry])

# "#337", "337", "pay-12"
ISSUE = re.compile(r"#?(\d{1,9}|[a-z][a-z0-9]{1,9}-\d{1,9})")
# "src/queue.ts", "queue.ts", "src/jobs/"
PATH = re.compile(r"\S*/\S*|[\w.-]+\.\w{1,6}")
# File names that many folders have, so that the name alone says nothing.
COMMON_NAMES = ("index.", "main.", "mod.", "__init__.", "readme.", "skill.", "types.", "utils.")


def concerning(subject: str, entries: list[N], retros: Sequence[Document]) -> list[N]:
    subject = subject.strip().lower().replace("\\", "/").removeprefix("./")
    if issue := ISSUE.fullmatch(subject):
        named = re.compile(rf"(?<![\w.-]){issue[1]}(?![\w-]|\.\d)")
        own = [record for record in entries if issue[1].upper() in record.document.issues]
        return _joined(own, [record for record in entries if named.search(record.entry.text.lower())])
    parts = subject.rstrip("/").split("/")
    if (package := _package_of(parts, retros)) is None:
        return _naming(subject, entries) if PATH.fullmatch(subject) else _worded_like(subject, entries)
    inside = [record for record in entries if (record.document.package or "").lower() == package]
    if parts[-1] == package and parts.count(package) == 1:
        return _joined(_naming(subject.rstrip("/"), entries), inside)
    # In another package's retro, a bare "src/index.ts" is that package's own.
    near = set(inside)
    return [
        record
        for record in _naming(subject, entries)
        if record in near or not record.document.package or f"{package}/" in record.entry.text.lower()
    ]


def _package_of(parts: list[str], retros: Sequence[Document]) -> str | None:
    """The folder above it must agree too: "src/api/a.ts" is not in "packages/api"."""
    homes = {retro.package.lower(): f"/{retro.path.lower()}" for retro in retros if retro.package}
    places = ((part, "/".join(parts[max(n - 1, 0) : n + 1])) for n, part in enumerate(parts))
    return next((part for part, place in places if f"/{place}/" in homes.get(part, "")), None)


def _joined(first: list[N], second: list[N]) -> list[N]:
    return list(dict.fromkeys([*first, *second]))


def _naming(path: str, entries: list[N]) -> list[N]:
    """Authors write a path from wherever they stood, so any tail of it counts, unless it ends another path."""
    parts = path.split("/")
    tails = ["/".join(parts[start:]) for start in range(1, len(parts))]
    name = parts[-1]
    if tails and ("." not in name or name.startswith(COMMON_NAMES)):
        tails.pop()
    ways = "|".join([re.escape(path), *(rf"(?<![\w-]/){re.escape(tail)}" for tail in tails)])
    named = re.compile(rf"(?<![\w.-])(?:{ways})" + (r"(?![\w-])" if name else ""))
    return [record for record in entries if named.search(record.entry.text.lower())]


def _worded_like(phrase: str, entries: list[N]) -> list[N]:
    """Those with the phrase itself, then those with all its words; failing both, those with most of them."""
    words = words_of(phrase)
    stems = {word.stem for word in words if not word.weak} or {word.stem for word in words}
    share = {}
    for record in entries:
        text = " ".join((*getattr(record.entry, "labels", ()), record.entry.text))
        known = {term for word in words_of(text) for term in (word.stem, *word.terms)}
        share[record] = 2.0 if phrase in text.lower() else len(stems & known) / max(len(stems), 1)
    least = min(max(share.values(), default=0), 1)
    return sorted((record for record in entries if share[record] >= least > 0.5), key=lambda record: -share[record])
