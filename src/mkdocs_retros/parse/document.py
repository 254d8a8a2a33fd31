"""One source in, one document out."""

import re
from dataclasses import dataclass, replace

from mkdocs_retros.collect.decode import decode
from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.secrets import mask
from mkdocs_retros.diagnostics import Refused, Report, quoted
from mkdocs_retros.model.document import Document, Kind
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.formats import Translation, dialects
from mkdocs_retros.parse.markdown.body import read_body
from mkdocs_retros.parse.markdown.outline import Outline, Section
from mkdocs_retros.parse.metadata import front_matter, identity
from mkdocs_retros.parse.metadata.mission import read_mission
from mkdocs_retros.parse.result import Parsed, Rules
from mkdocs_retros.parse.retro.labels import taxonomy
from mkdocs_retros.parse.retro.reader import Findings, RetroReader
from mkdocs_retros.parse.roadmap.comments import read_terms, read_updates
from mkdocs_retros.parse.roadmap.shapes import Shape, find_shapes
from mkdocs_retros.parse.roadmap.steps import read_steps
from mkdocs_retros.parse.text.dates import Moment
from mkdocs_retros.parse.vocabulary import vocabulary

MOST_HEADINGS_LISTED = 12
# "```markdown" on the first line
MARKDOWN_FENCE = re.compile(r"(`{3,5})(?:markdown|md)(?=\n)")


def parse(source: Source, rules: Rules) -> Parsed:
    """Read one file. Whatever its bytes, the answer is a result and never an exception."""
    try:
        return read(source, rules)
    except Exception as error:  # a fault of ours must not cost the other files their pages
        cause = f"could not be read ({type(error).__name__}: {quoted(str(error))}); this is a bug in mkdocs-retros"
        return Parsed(diagnostics=(Refused("parse-failed", cause).at(source.path),), withheld=True)


def read(source: Source, rules: Rules) -> Parsed:
    """As `parse`, with no net under it: what the fuzzer and the property tests call."""
    report = Report(source.path)
    try:
        translation = _translate(source, rules, report)
        if translation.matter.draft:
            return Parsed(withheld=True)
        document = _Reading(source, rules, translation, report).document()
        found = report.found if document else [d for d in report.found if d.code == "not-collected"]
    except Refused as refusal:
        return Parsed(diagnostics=(refusal.at(source.path),) * source.clues.sure, withheld=source.clues.sure)
    return Parsed(document, tuple(dict.fromkeys(found)))


def _translate(source: Source, rules: Rules, report: Report) -> Translation:
    text = _unfenced(mask(decode(source.data, report), rules.redact, report))
    is_yaml = source.path.endswith((".yaml", ".yml"))
    matter, text = (front_matter.FrontMatter(), text) if is_yaml else front_matter.split(text, report)
    for dialect in dialects():
        if translation := dialect(source, text, vocabulary(rules.headings), report):
            return replace(translation, matter=matter) if matter.values else translation
    return Translation(text, matter)


def _unfenced(text: str) -> str:
    """A file saved from a chat may still be wrapped, whole, in the code block that it came in."""
    fence = MARKDOWN_FENCE.match(text)
    if fence and text.rstrip().endswith(f"\n{fence[1]}"):
        return text.rstrip()[fence.end() : -len(fence[1])]
    return text


@dataclass
class _Reading:
    source: Source
    rules: Rules
    translation: Translation
    report: Report

    def document(self) -> Document | None:
        source, matter = self.source, self.translation.matter
        declared = (matter.get("kind") or "").lower()
        if declared and declared not in kinds.DECLARED:
            self._left_out(f"its front matter says kind: {quoted(declared)}", matter.line("kind"))
            return None
        kind = kinds.DECLARED.get(declared) or kinds.suggested_kind(source)
        lowered = self.translation.markdown.lower()
        if not (
            kind
            or source.clues.included
            or (source.clues.architecture and ("roadmap" in lowered or "# phase" in lowered))
        ):
            return None
        outline = Outline(
            self.translation.markdown, self.translation.lines, vocabulary(self.rules.headings), self.report
        )
        heading = identity.title_section(outline)
        by_name_only = not (declared or source.clues.folder == kind or source.mission)
        shapes = [] if kind == "retro" else self._shapes(outline, heading, kind)
        in_roadmap = kinds.roadmap_heading(outline, heading, shapes[0].section) if shapes else None
        if in_roadmap and (kind is None or (kind == "plan" and by_name_only and source.clues.architecture)):
            kind = "roadmap"
        elif kind is None and not source.clues.included:
            return None
        found = None
        if kind in ("retro", None):
            labels = taxonomy(self.rules.labels)
            found = RetroReader(outline, heading, labels, any_label=self.translation.own_labels).read()
        beyond_doubt = declared or source.clues.included or (shapes and kind == "roadmap" and source.clues.architecture)
        if kind is None:
            kind = "roadmap" if shapes and not (found and found.roles & {"win", "friction"}) else "retro"
        elif not beyond_doubt and (
            reason := kinds.why_not(source, kind, outline, heading, matter, found, has_steps=bool(shapes))
        ):
            self._left_out(reason, 1)
            return None
        title = identity.title_of(outline, heading, matter, source.path)
        stated = identity.stated_date(outline, heading, matter, title, source.path)
        issues, urls = identity.stated_issues(matter, self.report)
        if not (issues or source.mission):
            staged = bool(found and found.staged)
            issues = identity.implied_issues(title, source.path, has_front_matter=bool(matter.values), staged=staged)
        document = self._identified(kind, title, issues, stated)
        if kind == "retro" and found:
            document = self._with_findings(document, outline, heading, found, stated)
        elif shapes:
            document = _with_steps(document, outline, shapes, in_roadmap if in_roadmap is not heading else None)
        return replace(document, body=read_body(outline, heading, urls))

    def _left_out(self, reason: str, line: int) -> None:
        # Prompts and READMEs are everywhere. Only where someone would look for the file's page is it worth a note.
        if self.source.clues.folder and reason != "it describes its folder":
            self.report.add(
                line,
                "not-collected",
                f"left out: {reason}; `kind: {self.source.clues.folder}` in front matter overrules this",
            )

    def _shapes(self, outline: Outline, heading: Section | None, kind: Kind | None) -> list[Shape]:
        # The numbered steps of one issue's plan are its recipe, not work to be tracked.
        is_task_list = self.source.path.endswith("tasks.md")
        return find_shapes(outline, heading, formal_only=kind == "plan" and not is_task_list)

    def _identified(self, kind: Kind, title: str, issues: tuple[str, ...], stated: Moment | None) -> Document:
        source, matter = self.source, self.translation.matter
        phase = matter.get("phase")
        return Document(
            path=source.path,
            kind=kind,
            title=title,
            package=source.package or matter.get("package"),
            issues=issues,
            issue_title=matter.get("issue_title"),
            date=stated.day if stated else None,
            date_source="stated" if stated else None,
            phase=identity.phase_of(phase and f"phase {phase}", title, source.path.rpartition("/")[2]),
            mission=None if issues else read_mission(source, self.report),
        )

    def _with_findings(
        self, document: Document, outline: Outline, heading: Section | None, found: Findings, stated: Moment | None
    ) -> Document:
        stages = found.stages
        if not stages[0].heading:
            stages = [replace(stages[0], stated_at=stated.value if stated else None)]
        if not found.recognised:
            seen = [section.title for section in outline.sections[1:] if section is not heading]
            listed = ", ".join(quoted(title, 40) for title in list(dict.fromkeys(seen))[:MOST_HEADINGS_LISTED])
            advice = (
                f"headings seen: {listed}; name yours under the `headings` option" if seen else "it has no headings"
            )
            self.report.add(
                stages[0].line, "nothing-recognised", f"no wins, friction or actions were recognised; {advice}"
            )
        return replace(
            document,
            stages=tuple(stages),
            wins=tuple(found.wins),
            frictions=tuple(found.frictions),
            changes=tuple(found.changes),
            actions=tuple(found.actions),
            lenses=tuple(found.lenses),
            serial=not found.staged and len(stages) > 1,
        )


def _with_steps(document: Document, outline: Outline, shapes: list[Shape], part: Section | None) -> Document:
    updates = read_updates(outline, shapes[-1].item.line)
    steps = read_steps(outline, shapes, updates)
    return replace(
        document,
        steps=tuple(steps),
        updates=tuple(updates),
        terms=tuple(read_terms(outline, {step.line for step in steps})),
        roadmap_title=part.title if part else None,
        phase=identity.phase_of(part.title if part else None) or document.phase,
    )
