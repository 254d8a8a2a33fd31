"""One source in, one document out: translate it, classify it, and let its format read it."""

import posixpath
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mkdocs_retros.collect.decode import decode
from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.diagnostics import Refused, Report, diagnose, quoted
from mkdocs_retros.model.curation import DECISIONS_FILE, DoubtfulFile
from mkdocs_retros.model.document import Diagnostic, Document, Kind
from mkdocs_retros.parse import front_matter, kinds, metadata
from mkdocs_retros.parse.formats.retro.friction import with_costs
from mkdocs_retros.parse.formats.retro.sections import is_staged
from mkdocs_retros.parse.formats.table import FORMATS
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.markdown.body import read_body
from mkdocs_retros.parse.reading import Format, Reading, Recognition, Translation
from mkdocs_retros.parse.result import Parsed, ReadingOptions, SeriesClues
from mkdocs_retros.text.headings import ENTRY_ROLES, vocabulary
from mkdocs_retros.text.markdown import marking_code
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import means, normal

LONGEST_PROMPT = 400
# "```markdown" on the first line
MARKDOWN_FENCE = re.compile(r"(`{3,5})(?:markdown|md)(?=\n)")
DATA_FILES = {name for format in FORMATS for name in format.paths.data_files}


def series_clues(reading: Reading, *, is_template: bool) -> SeriesClues:
    """In a template every line is a prompt. In a retro, only one that could not be a complaint."""
    sections = [section for section in reading.outline.sections if section is not reading.heading]
    points = {section: _points(section) for section in sections}
    if is_template:
        return SeriesClues(tuple(text for texts in points.values() for text in texts), is_template=True)
    listing = [section for section in sections if section.role in ENTRY_ROLES]
    roles = Counter(text for text, _ in {(text, section.role) for section in listing for text in points[section]})
    prompts = [text for texts in points.values() for text in texts if roles[text] > 1 or _asks_for_text(text)]
    with_lead_in = (section for section in listing if len(section.blocks) > 1 and section.blocks[0].kind == "paragraph")
    prompts += [text for section in with_lead_in for text in points[section][:1]]
    return SeriesClues(tuple(dict.fromkeys(prompts)), day_first=reading.dating.shows_day_first)


def _points(section: Section) -> list[str]:
    parts = (part for block in section.blocks for part in block.points if part.kind in ("paragraph", "list_item"))
    return [flat(part.text) for part in parts if 0 < len(part.text) <= LONGEST_PROMPT]


def _asks_for_text(text: str) -> bool:
    """True of "What slowed you down?", "List up to three." and "Owner: [name]"."""
    first, second, *_ = [*text.split(maxsplit=2), "", ""]
    is_an_order = means(first, "prompts", "opens") or means(f"{first} {second}", "prompts", "opens")
    return is_an_order or text.endswith(("?", "？", "]", ">", "…", "..."))


def parse(source: Source, rules: ReadingOptions) -> Parsed:
    """Read one file. Whatever its bytes, the answer is a result and never an exception."""
    try:
        return read(source, rules)
    except Exception as error:  # a fault of ours must not cost the other files their pages
        cause = f"could not be read ({type(error).__name__}: {quoted(str(error))}); this is a bug in mkdocs-retros"
        return Parsed(diagnostics=(Refused("parse-failed", cause).at(source.path),), withheld=True)


def read(source: Source, rules: ReadingOptions) -> Parsed:
    """As `parse`, with no net under it: what the fuzzer and the property tests call."""
    try:
        return parsed(start_reading(source, rules))
    except Refused as refusal:
        if not source.clues.sure:
            return Parsed()
        return Parsed(diagnostics=(refusal.at(source.path),), withheld=True)


def start_reading(source: Source, rules: ReadingOptions) -> Reading:
    """Decode a file, and translate it to Markdown."""
    report = Report(source.path)
    text = _unfenced(mask(decode(source.data, report), rules.redact, report))
    matter = front_matter.FrontMatter()
    _report_conflicts(text, report)
    if posixpath.basename(source.path) not in DATA_FILES:
        matter, text = front_matter.split(text, report)
    translation, names = Translation(text, matter), []
    for format in FORMATS:
        if further := format.translate(source, translation.markdown, vocabulary(rules.headings), report):
            translation = translation.then(further)
            names.append(format.name)
    return Reading(source, rules, translation, report, tuple(names))


def classify(reading: Reading) -> tuple[Format | None, Recognition]:
    """The first format that has a view of the file, and that view."""
    if reading.source.clues.decided == "none":
        return None, Recognition(None, f"{DECISIONS_FILE} says so")
    if (stated := reading.matter.get("kind")) and not reading.declared:
        return None, Recognition(None, f"its front matter says kind: {quoted(stated.lower())}")
    if not reading.vouched_for and (foreign := kinds.not_the_teams(reading)):
        return None, foreign
    for format in FORMATS:
        verdict = format.verdict(reading)
        if verdict and reading.declared in (None, verdict.kind):
            return format, verdict
    return None, Recognition(None, "neither its path nor its content is that of a retro, a plan or a roadmap")


def parsed(reading: Reading) -> Parsed:
    """Classify a file, and let its format read it."""
    format, verdict = classify(reading)
    if not (format and verdict.kind):
        is_template = verdict == kinds.TEMPLATE and reading.suggested == "retro"
        clues = series_clues(reading, is_template=True) if is_template else None
        return Parsed(diagnostics=_notes_on_leaving_out(reading, verdict), clues=clues, doubt=_doubt(reading, verdict))
    document = format.read(reading, _identified(reading, format, verdict.kind))
    _, urls = reading.stated_issues
    body = read_body(reading.outline, reading.heading, urls, *reading.annotations, quotable=document.kind == "retro")
    document = replace(document, body=body)
    clues = series_clues(reading, is_template=False) if document.kind == "retro" else None
    return Parsed(
        with_costs(document), tuple(dict.fromkeys(reading.report.found)), clues=clues, doubt=_doubt(reading, verdict)
    )


def _doubt(reading: Reading, verdict: Recognition) -> DoubtfulFile | None:
    """What a reader needs to decide a file that the rules may have got wrong."""
    if reading.vouched_for or reading.source.clues.decided or not kinds.is_in_doubt(reading, verdict):
        return None
    headings = [section.title for section in reading.outline.sections[1:9] if section is not reading.heading]
    outline = f"{reading.title} [{' | '.join(headings)[:200]}] {flat(kinds.running_text(reading))[:200]}"
    return DoubtfulFile(reading.source.path, verdict.kind or "none", verdict.reason, outline)


def _unfenced(text: str) -> str:
    """A file saved from a chat may still be wrapped, whole, in the code block that it came in."""
    fence = MARKDOWN_FENCE.match(text)
    if fence and text.rstrip().endswith(f"\n{fence[1]}"):
        return text.rstrip()[fence.end() : -len(fence[1])]
    return text


def _report_conflicts(text: str, report: Report) -> None:
    """Warn of the first merge conflict that is not quoted in a code block."""
    if "<<<<<<<" not in text:
        return
    marks = [line.partition(" ")[0] if not is_code else "" for line, is_code in marking_code(text.split("\n"))]
    if "<<<<<<<" in marks and ">>>>>>>" in marks[marks.index("<<<<<<<") :]:
        cause = "has an unresolved merge conflict, so both sides are counted; resolve it"
        report.add(marks.index("<<<<<<<") + 1, "merge-conflict", cause)


def _notes_on_leaving_out(reading: Reading, verdict: Recognition) -> tuple[Diagnostic, ...]:
    # Prompts and READMEs are everywhere. Only where someone would look for the file's page is it worth a note.
    clues = reading.source.clues
    if not (clues.folder or clues.included or verdict.doubtful) or verdict == kinds.FOLDER_PAGE or clues.decided:
        return ()
    kind = verdict.nearest or clues.folder or "retro"
    cause = f"left out: {verdict.reason}; `kind: {kind}` in front matter overrules this"
    return (diagnose(reading.source.path, reading.matter.line("kind"), "not-collected", cause),)


def _identified(reading: Reading, format: Format, kind: Kind) -> Document:
    source, matter, phase = reading.source, reading.matter, reading.matter.get("phase")
    issues, _ = reading.stated_issues
    if not issues:
        staged = kind == "retro" and is_staged(reading.outline)
        issues = metadata.implied_issues(
            reading.title, source.path, has_front_matter=bool(matter.values), staged=staged
        )
    return Document(
        path=source.path,
        kind=kind,
        format=format.name,
        title=reading.title,
        package=source.package or matter.get("package"),
        issues=issues,
        issue_title=matter.get("issue_title"),
        date=reading.date.day if reading.date else None,
        date_source="stated" if reading.date else None,
        outdated=_outdated(matter),
        phase=metadata.phase_of(phase and f"phase {phase}", reading.title, posixpath.basename(source.path)),
    )


def _outdated(matter: front_matter.FrontMatter) -> str | None:
    if means(status := matter.get("status") or "", "outdated"):
        return normal(status)
    return "superseded" if matter.get("superseded_by") not in (None, "", "null", "~") else None


@dataclass(frozen=True)
class ExplainedSection:
    """A heading, and what was counted directly under it."""

    line: int
    depth: int
    title: str
    counts: Counter[str]  # by the name of one, such as "win"
    taken_for: str | None  # in the retro reader's words, where that read the file


@dataclass(frozen=True)
class Explanation:
    """All that was decided about a file that discovery passed on."""

    verdict: Recognition
    translated_by: tuple[str, ...] = ()
    sections: tuple[ExplainedSection, ...] = ()


def explain(source: Source, rules: ReadingOptions) -> Explanation:
    """Read the file again, and keep the reasons. Raises `Refused` as reading does."""
    reading = start_reading(source, rules)
    _, verdict = classify(reading)
    document = parsed(reading).document
    return Explanation(verdict, reading.translated_by, tuple(_sections(reading, document)) if document else ())


def _sections(reading: Reading, document: Document) -> Iterator[ExplainedSection]:
    sections = sorted(reading.outline.sections, key=lambda section: section.line)
    lines = [section.line for section in sections]
    counts: dict[Section, Counter[str]] = {section: Counter() for section in sections}
    for name, line in _counted(document):
        counts[sections[max(bisect_right(lines, line) - 1, 0)]][name] += 1
    for section in sections:
        if section.heading or counts[section]:
            depth = max(len(list(section.ancestors())) - 1, 0)
            taken_for = "the title" if section is reading.heading else reading.taken_for.get(section)
            yield ExplainedSection(section.line, depth, section.title or "(no heading)", counts[section], taken_for)


def _counted(document: Document) -> Iterator[tuple[str, int]]:
    parts: dict[str, Sequence[Any]] = {
        "win": document.wins,
        "friction item": document.frictions,
        "change": document.changes,
        "action": document.actions,
        "lens": document.lenses,
        "earlier action": document.answers,
        "step": document.steps,
        "event": document.incident.events if document.incident else (),
    }
    return ((name, part.line) for name, found in parts.items() for part in found)
