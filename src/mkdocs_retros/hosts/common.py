"""What every host does on the way from settings to a site."""

import atexit
import gc
import os
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from typing import Any

from mkdocs_retros.collect.discovery import resembling_documents
from mkdocs_retros.collect.privacy.visibility import PUBLIC, Part
from mkdocs_retros.insight.wording import count
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.parse.result import format_paths
from mkdocs_retros.pipeline import Reader
from mkdocs_retros.settings import Settings

QUIET_SECONDS, REDRAW_SECONDS = 1.0, 0.1
OBJECTS_BETWEEN_COLLECTIONS, MANY_OBJECTS = 1_000_000, 100_000
PALETTE = [
    {
        "media": f"(prefers-color-scheme: {mode})",
        "scheme": scheme,
        "primary": "indigo",
        "accent": "indigo",
        "toggle": {"icon": f"material/{icon}", "name": f"Switch to {other} mode"},
    }
    for mode, scheme, icon, other in (
        ("light", "default", "weather-night", "dark"),
        ("dark", "slate", "weather-sunny", "light"),
    )
]


class Meter:
    """A line of progress on a terminal, once a task has proved long. In CI and in a pipe it says nothing."""

    def __init__(self, *, wanted: bool = True) -> None:
        self._wanted = wanted and sys.stderr.isatty() and not os.environ.get("CI")
        self._next: float | None = None
        self._drawn = False

    def __call__(self, task: str, done: int, total: int) -> None:
        if not self._wanted:
            return
        now = time.monotonic()
        if done >= total:
            if self._drawn:
                sys.stderr.write("\r\033[K")
            self._next, self._drawn = None, False
        elif self._next is None:
            self._next = now + QUIET_SECONDS
        elif now >= self._next:
            sys.stderr.write(f"\r\033[K{task} {done:,} of {total:,}")
            self._next, self._drawn = now + REDRAW_SECONDS, True
        sys.stderr.flush()


@contextmanager
def few_collections() -> Iterator[None]:
    """A build makes a great many objects that all stay alive, so looking for garbage among them is wasted time.

    Saves 0.55 s of 7.6 s when a monorepo's documents are built after an edit (7%).
    """
    thresholds, collections = gc.get_threshold(), gc.get_stats()[0]["collections"]
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS, 1000)  # what has lived through one collection is not looked at again
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)  # nor when the process ends
    try:
        yield
    finally:
        if gc.get_stats()[0]["collections"] > collections or gc.get_count()[0] > MANY_OBJECTS:
            # After a large build, this files everything as old, without the look at all of it that would now be due.
            gc.freeze()
            gc.unfreeze()
        gc.set_threshold(*thresholds)


def read(settings: Settings) -> LinkedCorpus:
    """Everything under the root, with progress on a terminal."""
    with few_collections():
        return Reader(Meter()).read(settings)


def today() -> date:
    """Honours `SOURCE_DATE_EPOCH`, as MkDocs does, for builds that must be reproducible."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH", "")
    return (datetime.fromtimestamp(int(epoch), UTC) if epoch.isdecimal() else datetime.now(UTC)).date()


def found(linked: LinkedCorpus) -> str:
    """The documents by kind, as in "229 retros, 240 plans, 11 roadmaps"."""
    kinds = Counter(document.kind for document in linked.corpus.documents)
    return ", ".join(count(kinds[kind], kind) for kind in ("retro", "plan", "roadmap"))


def summary(linked: LinkedCorpus) -> str:
    """The documents by kind and the diagnostics by severity, on one line."""
    severities = Counter(diagnostic.severity for diagnostic in linked.corpus.diagnostics)
    return f"{found(linked)}; " + ", ".join(count(severities[name], name) for name in ("error", "warning", "note"))


def undated(linked: LinkedCorpus) -> int:
    """How many retros and plans state no date, and got none from git."""
    return sum(not document.date and document.kind != "roadmap" for document in linked.documents.values())


def also_published(linked: LinkedCorpus) -> list[str]:
    """What the options add to a built site, besides the documents."""
    extras: dict[Part, str] = {"commits": "commits' subjects and file names", "rules": "the prose of instruction files"}
    return [what for part, what in extras.items() if linked.visibility.of_part(part) == PUBLIC]


def publication_notice(linked: LinkedCorpus) -> str | None:
    """The line of a build's summary that says what becomes public besides the documents."""
    extras = also_published(linked)
    return f"the site also publishes {', and '.join(extras)}" if extras and linked.documents else None


def held_back(linked: LinkedCorpus, paths: Iterable[str]) -> set[str]:
    """Of `paths`, those that look like ours and that we do not publish, whatever the reason."""
    return like_documents(
        linked, {path for path in paths if path not in linked.documents and linked.tree.withholds(path)}
    )


def like_documents(linked: LinkedCorpus, paths: set[str]) -> set[str]:
    """Of `paths`, those whose name or headings are a document's."""
    if not paths:
        return paths  # `format_paths` imports every format
    return (paths & linked.withheld) | resembling_documents(linked.tree, paths, linked.settings, format_paths())


def site_name(settings: Settings) -> str:
    """The site's own name, or else its folder's."""
    return settings.host.site_name or settings.root.name or settings.title


def material() -> dict[str, Any]:
    """The `theme` of a new `mkdocs.yml`."""
    features = [
        "navigation.sections",
        "navigation.expand",
        "navigation.top",
        "content.code.copy",
        "search.highlight",
        "toc.follow",
    ]
    return {"name": "material", "font": False, "features": features, "palette": PALETTE}
