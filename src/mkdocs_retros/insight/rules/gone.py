"""The files that a rule names and that git saw go."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.link.touched import Files
from mkdocs_retros.parse.text.terms import listed

# "`src/queue.ts`", "`setup.py`"
NAMED_FILE = re.compile(r"`(?:\./)?((?:[\w.@-]{1,80}/){0,12}[\w.-]{1,80}\.[a-z]{1,5})`")
# "removed" in "was removed in #12"
WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Gone:
    """A file as a rule names it, and where it is now if it moved."""

    name: str
    now: str | None


def gone_files(text: str, files: Files, present: frozenset[str]) -> Iterator[Gone]:
    """A name that git never knew may be an example, so it is never called gone. `present` has today's paths' tails."""
    names = [name for name in dict.fromkeys(NAMED_FILE.findall(text)) if name not in present]
    if not names or not listed("of_the_past").isdisjoint(WORD.findall(text.lower())):
        return
    for name in names:
        known = [files.history.log.files[place] for place in files.named(name)]
        if len({file.path for file in known}) != 1 or not files.is_shown(known[-1].path):
            continue
        if files.is_present(known[-1].path):
            yield Gone(name, known[-1].path)
        elif known[-1].deleted:
            yield Gone(name, None)


def tails(paths: frozenset[str]) -> frozenset[str]:
    """Each path from each of its folders on: "src/a.py" and "a.py"."""
    split = (path.split("/") for path in paths)
    return frozenset("/".join(parts[start:]) for parts in split for start in range(len(parts)))
