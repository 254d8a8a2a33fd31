"""The entries that concern a file, a folder or a few words."""

import re
from typing import TypeVar

from mkdocs_retros.insight.ledger import Noted
from mkdocs_retros.insight.terms import words_of
from mkdocs_retros.model import Entry

N = TypeVar("N", bound=Noted[Entry])

# "src/queue.ts", "queue.ts", "src/jobs/"
PATH = re.compile(r"\S*/\S*|[\w.-]+\.\w{1,6}")
# File names that many folders have, so that the name alone says nothing.
COMMON_NAMES = ("index.", "main.", "mod.", "__init__.", "readme.", "skill.", "types.", "utils.")


def concerning(subject: str, entries: list[N]) -> list[N]:
    subject = subject.strip().lower().replace("\\", "/")
    return _naming(subject, entries) if PATH.fullmatch(subject) else _worded_like(subject, entries)


def _naming(path: str, entries: list[N]) -> list[N]:
    """Authors write a path from wherever they stood, so any tail of it counts."""
    parts = path.removeprefix("./").split("/")
    tails = ["/".join(parts[start:]) for start in range(len(parts))]
    name = parts[-1]
    if len(tails) > 1 and ("." not in name or name.startswith(COMMON_NAMES)):
        tails.pop()
    named = re.compile(rf"(?<![\w.-])(?:{'|'.join(map(re.escape, tails))})" + (r"(?![\w-])" if name else ""))
    return [noted for noted in entries if named.search(noted.entry.text.lower())]


def _worded_like(phrase: str, entries: list[N]) -> list[N]:
    """Those with the phrase itself, then those with all its words; failing both, those with most of them."""
    words = words_of(phrase)
    stems = {word.stem for word in words if not word.weak} or {word.stem for word in words}
    share = {}
    for noted in entries:
        text = " ".join((*getattr(noted.entry, "labels", ()), noted.entry.text))
        known = {term for word in words_of(text) for term in (word.stem, *word.terms)}
        share[noted] = 2.0 if phrase in text.lower() else len(stems & known) / max(len(stems), 1)
    least = min(max(share.values(), default=0), 1)
    return sorted((noted for noted in entries if share[noted] >= least > 0.5), key=lambda noted: -share[noted])
