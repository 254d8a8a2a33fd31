"""From settings to a linked corpus: collect, parse what is not cached, link."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mkdocs_retros.collect import git
from mkdocs_retros.collect.cache import Cache, fingerprint
from mkdocs_retros.collect.discovery import Source, discover
from mkdocs_retros.collect.history import FileHistory, read_history
from mkdocs_retros.collect.images import read_image
from mkdocs_retros.collect.saved_issues import read_saved_issues
from mkdocs_retros.collect.tree import scan
from mkdocs_retros.link.corpus import Inputs, LinkedCorpus, link
from mkdocs_retros.link.repository import repository
from mkdocs_retros.parse.result import Parsed, Rules
from mkdocs_retros.parse.search import format_paths
from mkdocs_retros.settings import Settings
from mkdocs_retros.workers import parse_all

# Called with a task's name, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]


class Reader:
    """Reads a root, and remembers enough to read it again quickly."""

    def __init__(self, progress: Progress = lambda task, done, total: None) -> None:
        self._progress = progress
        self._cache: Cache | None = None
        self._cached_for: object = None

    def read(self, settings: Settings) -> LinkedCorpus:
        if self._cache is None or self._cached_for != settings.root or not settings.cache:
            self._cache = Cache(settings, "documents")
            self._cached_for = settings.cache and settings.root
        tree = scan(settings)
        found = discover(tree, settings, format_paths(self._cache))
        results = self._parsed(found.sources, Rules(settings.labels, settings.headings, settings.redact), self._cache)
        documents = [parsed.document for parsed in results.values() if parsed.document]
        checkout = git.checkout(settings.root)
        history = _history(settings, checkout, self._cache) if documents else {}
        saved_issues = read_saved_issues(settings, self._cache)
        self._cache.save()
        withheld = {path for path, parsed in results.items() if parsed.withheld} | {d.path for d in found.refused}
        reported = [diagnostic for parsed in results.values() for diagnostic in parsed.diagnostics]
        inputs = Inputs(
            diagnostics=[*found.refused, *reported, *saved_issues.diagnostics],
            tree=replace(tree, files=tree.files - withheld, withheld=tree.withheld | withheld),
            withheld=frozenset(withheld),
            history=history,
            saved_issues=saved_issues,
            repository=repository(settings, checkout),
            read_image=partial(read_image, tree),
        )
        return link(settings, documents, inputs)

    def _parsed(self, sources: list[Source], rules: Rules, cache: Cache) -> dict[str, Parsed]:
        settings_key = fingerprint(repr(rules))
        keys = {
            source.path: fingerprint(settings_key, source.data, repr(replace(source, data=b""))) for source in sources
        }
        missing = [source for source in sources if cache.get(keys[source.path]) is None]
        done = itertools.count(1)
        for path, parsed in parse_all(
            missing, rules, lambda: self._progress("Reading", next(done), len(missing))
        ).items():
            cache.put(keys[path], parsed)
        return {path: cache.get(key) for path, key in keys.items()}


def _history(settings: Settings, checkout: git.Checkout | None, cache: Cache) -> dict[str, FileHistory]:
    if not (settings.git and checkout and checkout.head):
        return {}
    key = fingerprint("history", checkout.head, checkout.prefix, *sorted(checkout.boundary))
    history: dict[str, FileHistory] = cache.get(key) or {}
    if not history:
        history = read_history(settings.root, checkout)
        cache.put(key, history)
    return history
