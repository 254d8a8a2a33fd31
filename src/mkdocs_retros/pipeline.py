"""From settings to a linked corpus: collect, parse what is not cached, link."""

import itertools
import pickle
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial

from mkdocs_retros.collect.cache import Cache, fingerprint
from mkdocs_retros.collect.decode import decode
from mkdocs_retros.collect.discovery import Found, Source, declares_its_kind, discover
from mkdocs_retros.collect.git import commands as git
from mkdocs_retros.collect.git.history import History, file_histories, read_history
from mkdocs_retros.collect.instructions import InstructionReader
from mkdocs_retros.collect.privacy.history import HistoryVisibility, commits_of_drafts, deleted_private_files
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.collect.privacy.visibility import DELETED, REFUSED, UNTRACKED, Verdict, withheld
from mkdocs_retros.collect.tree import Tree, read_image, scan
from mkdocs_retros.collect.user_files import read_readers_file, read_saved_issues
from mkdocs_retros.diagnostics import Refused, Report
from mkdocs_retros.link.corpus import Inputs, LinkedCorpus, link
from mkdocs_retros.link.curation import read_decisions
from mkdocs_retros.link.repository import Repository, repository
from mkdocs_retros.link.series import copies, left_out_siblings, to_read_again
from mkdocs_retros.model.curation import THEMES_FILE
from mkdocs_retros.model.rule import ProseLine
from mkdocs_retros.parse.changelog import Changelog, is_changelog, read_changelog
from mkdocs_retros.parse.result import Parsed, ReadingOptions, format_paths
from mkdocs_retros.settings import Settings
from mkdocs_retros.workers import parse_all

# Called with a task's name, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]
FromGit = tuple[git.Checkout | None, History]


class Reader:
    """Reads a root, and remembers enough to read it again quickly."""

    def __init__(self, progress: Progress = lambda task, done, total: None) -> None:
        self._progress = progress
        self._caches: tuple[Cache, Cache] | None = None
        self._cached_for: object = None

    def read(self, settings: Settings) -> LinkedCorpus:
        """The corpus under `settings.root`, as it is now."""
        cache, git_cache = self._caches_for(settings)
        from_git = lru_cache(partial(_from_git, settings, git_cache))  # first asked for while the workers parse
        tree = scan(settings)
        formats = format_paths(cache)
        decisions = read_decisions(tree, settings)
        settings = replace(settings, headings=(*decisions.roles, *settings.headings))
        found = discover(tree, settings, formats, cache, decisions.kinds)
        for source in found.sources:
            tree.visibility.has_read(source.path, source.data, cache)
        unmarked = [source for source in found.sources if not tree.withholds(source.path)]
        rules = ReadingOptions(settings.labels, settings.headings, settings.redact)
        results = self._parsed(
            unmarked, rules, cache, lambda: _read_ahead(settings, tree, unmarked, from_git(), git_cache)
        )
        siblings = {source.path: source for source in left_out_siblings(unmarked, results)}
        results |= self._parsed(list(siblings.values()), rules, cache)
        unmarked = [siblings.get(source.path, source) for source in unmarked]
        verdicts = dict(_verdicts(tree, found, results))
        tree = tree.with_verdicts(verdicts)
        shown = [source for source in unmarked if source.path in tree.files or verdicts[source.path] == REFUSED]
        visible = self._as_series(shown, results, rules, cache)
        documents = [parsed.document for parsed in visible if parsed.document]
        reported = [diagnostic for parsed in visible for diagnostic in parsed.diagnostics]
        saved_issues = read_saved_issues(settings, cache)
        cache.save()
        checkout, history = from_git()
        hints = [hint for paths in formats for hint in paths.hints]
        tree = tree.with_verdicts(dict.fromkeys(deleted_private_files(tree, history, hints, git_cache), DELETED))
        drafts = commits_of_drafts(tree, history, {document.path: document.kind for document in documents}, git_cache)
        instructions = InstructionReader(settings, tree, history, git_cache, _prose_lines)
        has_headings = {document.path: any(stage.heading for stage in document.stages) for document in documents}
        inputs = Inputs(
            diagnostics=[*found.refused, *found.skipped, *reported, *saved_issues.diagnostics],
            tree=tree,
            withheld=frozenset(verdicts.keys() - tree.files),
            history=history,
            history_visibility=HistoryVisibility(tree, history, drafts, settings.redact),
            file_histories=file_histories(settings.root, history, has_headings, git_cache),
            changelogs=_changelogs(tree, settings, git_cache, repository(settings, checkout)),
            instructions=instructions,
            instruction_paths=instructions.paths({document.path for document in documents}),
            saved_issues=saved_issues,
            themes_file=read_readers_file(THEMES_FILE, tree, settings),
            decisions=decisions,
            doubtful=[parsed.doubt for parsed in visible if parsed.doubt],
            repository=repository(settings, checkout, with_remote=tree.visibility.shows("commits")),
            read_image=partial(read_image, tree),
            cache=git_cache,
        )
        linked = link(settings, documents, inputs)
        git_cache.save()
        return linked

    def _caches_for(self, settings: Settings) -> tuple[Cache, Cache]:
        """Two, so that neither an edit nor a commit writes both again."""
        if self._caches is None or self._cached_for != settings.root or not settings.cache:
            self._caches = Cache(settings, "documents"), Cache(settings, "history")
            self._cached_for = settings.cache and settings.root
        return self._caches

    def _as_series(
        self, sources: list[Source], alone: Mapping[str, Parsed], rules: ReadingOptions, cache: Cache
    ) -> list[Parsed]:
        """The results without copies, and read again where their siblings say more than they do alone."""
        results = {source.path: alone[source.path] for source in sources}
        results |= copies(sources, results)
        for series, paths in to_read_again(results).items():
            results |= self._parsed([s for s in sources if s.path in paths], replace(rules, series=series), cache)
        return list(results.values())

    def _parsed(
        self, sources: list[Source], rules: ReadingOptions, cache: Cache, meanwhile: Callable[[], None] = lambda: None
    ) -> dict[str, Parsed]:
        settings_key = fingerprint(repr(rules))
        keys = {
            source.path: fingerprint(settings_key, source.data, repr(replace(source, data=b""))) for source in sources
        }
        missing = [source for source in sources if cache.get(keys[source.path]) is None]
        done = itertools.count(1)
        for path, parsed in parse_all(
            missing, rules, lambda: self._progress("Reading", next(done), len(missing)), meanwhile
        ).items():
            cache.put(keys[path], pickle.loads(parsed), parsed)
        return {path: cache.get(key) for path, key in keys.items()}


def _verdicts(tree: Tree, found: Found, results: Mapping[str, Parsed]) -> Iterator[tuple[str, Verdict]]:
    """Each of the opened files that is not public. Some of them only the parser could tell."""
    visibility = tree.visibility
    for refusal in found.refused:
        yield refusal.path, REFUSED
    for source in found.sources:
        path, parsed = source.path, results.get(source.path)
        if parsed is None:
            yield path, tree.verdict(path)
            continue
        kind = parsed.document.kind if parsed.document else source.clues.folder or source.clues.name
        if parsed.withheld:
            yield path, REFUSED
        elif reason := visibility.marks(path).reason(is_retro=kind == "retro"):
            yield path, withheld(reason)
        elif (
            path not in found.named
            and visibility.is_untracked(path)
            and not declares_its_kind(visibility.head_of(path))
        ):
            yield path, UNTRACKED


def _read_ahead(settings: Settings, tree: Tree, sources: list[Source], from_git: FromGit, cache: Cache) -> None:
    """While workers parse, fill the cache with the old versions that linking will ask for. The results are dropped."""
    (checkout, history), paths = from_git, dict.fromkeys(source.path for source in sources)
    commits_of_drafts(tree, history, paths, cache)
    _changelogs(tree, settings, cache, repository(settings, checkout))
    if tree.visibility.shows("rules"):
        instructions = InstructionReader(settings, tree, history, cache, _prose_lines)
        likely_documents = {source.path for source in sources if source.clues.folder}
        instructions.read_ahead(instructions.paths(likely_documents))


def _prose_lines(text: str) -> list[ProseLine]:
    from mkdocs_retros.parse.instructions import prose_lines  # a warm run is spared the Markdown parser

    return prose_lines(text)


def _from_git(settings: Settings, cache: Cache) -> FromGit:
    checkout = git.checkout(settings.root)
    return checkout, read_history(settings, checkout, cache)


def _changelogs(tree: Tree, settings: Settings, cache: Cache, web: Repository | None) -> dict[str, Changelog]:
    """The repository's address is only compared with their links, and never shown."""
    changelogs, url = {}, web.url if web else None
    for path in sorted(path for path in filter(is_changelog, tree.files) if not tree.withholds(path)):
        try:
            data = tree.read(path)
            key = fingerprint("changelog", repr((settings.redact, url)), data)
            changelogs[path] = cache.get_or_make(key, partial(_changelog, path, data, settings, url))
        except Refused:
            continue  # it is not one of our documents, so its faults are not ours to report
    return changelogs


def _changelog(path: str, data: bytes, settings: Settings, url: str | None) -> Changelog:
    return read_changelog(mask(decode(data, Report(path)), settings.redact), url)
