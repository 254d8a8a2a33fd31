"""A series is the retros of one folder: their order, and what they share, which says how to read each."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.paths import FILE_NAMES, NUMBERED_SPRINT, name_words
from mkdocs_retros.diagnostics import diagnose
from mkdocs_retros.link.issues.grouping import grouped, is_about_an_issue
from mkdocs_retros.model.dataclass_tools import replace
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Stage
from mkdocs_retros.parse.result import Parsed, Series
from mkdocs_retros.text.strings import has_digit

FEWEST_POSTMORTEMS = 3
# the "10" of "sprint-10"
NUMBER = re.compile(r"([0-9]{1,18})")
IN_A_SPRINTS_FOLDER = re.compile(rf"{NUMBERED_SPRINT}/([^/]+)$", re.IGNORECASE)


def series_of(path: str) -> str:
    """The name of a file's series. `reports/week3/retro.md` and `reports/week4/retro.md` are in one."""
    return "/".join("*" if has_digit(folder) else folder for folder in posixpath.dirname(path).split("/"))


def named_alike(paths: Iterable[str], retros: Iterable[str]) -> list[str]:
    """Of some paths, those that differ from a retro's only in their numbers, as `sprint8.md` does from `sprint7.md`."""
    names = {NUMBER.sub("0", path) for path in retros}
    return [path for path in paths if NUMBER.sub("0", path) in names]


def beside_their_retro(retros: Iterable[str]) -> set[str]:
    """Of the files in one sprint's folder that read as retros, the others where one is named so."""
    names = {path: found[1] for path in retros if (found := IN_A_SPRINTS_FOLDER.search(path))}
    named = {path for path, name in names.items() if FILE_NAMES["retro"].search(name_words(name))}
    folders = set(map(posixpath.dirname, named))
    return {path for path in names.keys() - named if posixpath.dirname(path) in folders}


def left_out_siblings(sources: Sequence[Source], results: Mapping[str, Parsed]) -> list[Source]:
    """The files that are no document by themselves, and may be retros by their series."""
    documents = {path: parsed.document for path, parsed in results.items() if parsed.document}
    retros = (path for path, document in documents.items() if document.kind == "retro")
    paths = set(named_alike(results.keys() - documents.keys(), retros))
    return [replace(source, clues=replace(source.clues, sibling=True)) for source in sources if source.path in paths]


def copies(sources: Sequence[Source], results: Mapping[str, Parsed]) -> dict[str, Parsed]:
    """A note in place of each document that has the name and the bytes of one nearer the root."""
    originals: dict[tuple[str, bytes], str] = {}
    notes = {}
    for source in sorted(sources, key=lambda source: (source.path.count("/"), source.path)):
        if results[source.path].document:
            original = originals.setdefault((posixpath.basename(source.path), source.data), source.path)
            if original != source.path:
                note = diagnose(source.path, 1, "not-collected", f"left out: it is a copy of {original}")
                notes[source.path] = Parsed(diagnostics=(note,))
    return notes


def to_read_again(results: Mapping[str, Parsed]) -> dict[Series, set[str]]:
    """What a series says that changes how some of its files read, and those files."""
    again: defaultdict[Series, set[str]] = defaultdict(set)
    members: defaultdict[str, dict[str, Parsed]] = defaultdict(dict)
    for path, parsed in results.items():
        if parsed.clues:
            members[series_of(path)][path] = parsed
    for files in members.values():
        shown = {parsed.clues.day_first for parsed in files.values() if parsed.clues} - {None}
        template, day_first = _template(files), shown.pop() if len(shown) == 1 else None
        among_postmortems = _among_postmortems([parsed.document for parsed in files.values() if parsed.document])
        beside = beside_their_retro(path for path, parsed in files.items() if parsed.document)
        for path, parsed in files.items():
            if document := parsed.document:
                own_order = day_first if any(stage.possible_days for stage in document.stages) else None
                series = Series(_prompts_in(parsed, template), own_order, path in among_postmortems, path in beside)
                if series != Series():
                    again[series].add(path)
    return again


def _among_postmortems(retros: Sequence[Document]) -> set[str]:
    """Where most are postmortems, the others that have a name that opens with a day or a number, and list no wins."""
    postmortems = sum(bool(retro.incident) for retro in retros)
    if postmortems < FEWEST_POSTMORTEMS or 2 * postmortems <= len(retros):
        return set()
    plain = (retro for retro in retros if retro.format == "retro" and not (retro.wins or retro.serial))
    return {retro.path for retro in plain if posixpath.basename(retro.path)[:1].isdecimal()}


def _template(files: Mapping[str, Parsed]) -> set[str]:
    """The lines of a template beside the retros, and the prompts that stand in most of them."""
    clues = [parsed.clues for parsed in files.values() if parsed.clues]
    retros = [each for each in clues if not each.is_template]
    counts = Counter(prompt for each in retros for prompt in each.prompts)
    shared = {prompt for prompt, count in counts.items() if count > max(1, len(retros) // 2)}
    return shared.union(*(each.prompts for each in clues if each.is_template))


def _prompts_in(parsed: Parsed, template: set[str]) -> tuple[str, ...]:
    """Those that were read as an entry, or as the start of one."""
    document = parsed.document
    if not (document and template):
        return ()
    causes = document.incident.causes if document.incident else ()
    texts = [entry.text for entry in (*document.wins, *document.frictions, *document.actions, *document.changes)]
    texts += [cause.text for cause in causes]
    return tuple(sorted(prompt for prompt in template if any(text.startswith(prompt) for text in texts)))


@dataclass(frozen=True, order=True)
class Position:
    """Where a retro stands among the others. Positions sort oldest first."""

    day: str  # an undated retro borrows that of the one before it in its series, so never show this
    time: str = ""  # only when it can be trusted
    series: str = ""
    numbers: tuple[int, ...] = ()
    path: str = ""
    stage: int = 0
    dated: bool = field(default=True, compare=False)  # the day is its own
    numbered: bool = field(default=False, compare=False)  # its numbers count retros, and are not those of an issue

    def is_after(self, other: "Position") -> bool:
        """Known to be later. Of two retros on one day neither is, unless their times or their numbers say so."""
        if self.dated and other.dated:
            if self.time and other.time and self.time != other.time:
                return self.time > other.time
            if self.day != other.day:
                return self.day > other.day
        return self.numbered and other.numbered and self.series == other.series and self.numbers > other.numbers


class Order:
    """The position of every retro. In a serial file, each stage is a retro."""

    def __init__(self, documents: Iterable[Document]) -> None:
        own = (pair for document in documents if document.kind == "retro" for pair in _own_positions(document))
        by_series = grouped((pair[0].series, pair) for pair in own)
        self._positions = {(one.path, one.stage): one for series in by_series.values() for one in _in_step(series)}

    def of(self, retro: Document, stage: int | None = None) -> Position:
        """Of a whole retro, or of the stage with this index."""
        if retro.serial:
            return self._positions[retro.path, stage or 0]
        whole = self._positions[retro.path, 0]
        if stage is None:
            return whole
        part = retro.stages[stage]
        if len(retro.stages) == 1 or not part.day:
            return replace(whole, stage=stage)
        return replace(whole, day=part.day, time=_exact_time(part), stage=stage)


def natural(text: str) -> list[str | int]:
    """A sort key under which Phase 2 comes before Phase 10."""
    return [int(part) if index % 2 else part for index, part in enumerate(NUMBER.split(text.lower()))]


@lru_cache(maxsize=4096)
def folder_of(path: str) -> str:
    """What the retros of one team share: their folder, without the numbers of "sprint-3/" or "2026/"."""
    return NUMBER.sub("", posixpath.dirname(path).lower())


def _own_positions(retro: Document) -> Iterator[tuple[Position, bool]]:
    """Each with whether its author stated its date."""
    path = retro.path
    if retro.serial:
        for index, stage in enumerate(retro.stages):
            day, numbers = stage.day or "", _numbers(stage.name)
            position = Position(day, _exact_time(stage), path, numbers, path, index, bool(day), bool(numbers))
            yield position, stage.at_source == "stated"
        return
    last = max(retro.stages, key=lambda stage: stage.at or "", default=None)
    day, time = retro.date or "", _exact_time(last) if last and last.day == retro.date else ""
    series = posixpath.join(folder_of(path), NUMBER.split(posixpath.basename(path).lower())[0])
    numbers = _numbers(path)
    numbered = bool(numbers) and not is_about_an_issue(retro)
    yield Position(day, time, series, numbers, path, 0, bool(day), numbered), retro.date_source == "stated"


def _exact_time(stage: Stage) -> str:
    return stage.at if stage.at and stage.precision == "exact" else ""


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(int(number) for number in NUMBER.findall(text))


def _in_step(series: list[tuple[Position, bool]]) -> Iterator[Position]:
    """A retro that states no date comes after the one numbered before it, whenever it was committed."""
    before: Position | None = None
    for own, stated in sorted(series, key=lambda pair: (pair[0].numbers, pair[0].path, pair[0].stage)):
        position = own
        if own.numbered and not stated and before and own < before:
            position = replace(own, day=before.day, time=before.time, dated=False)
        if own.numbered:
            before = position
        yield position
