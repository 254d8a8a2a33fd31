"""A roadmap's steps with their ids, order and status, the updates below them, and the terms beside them."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from mkdocs_retros.diagnostics import Report, quoted
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.roadmap import Step, Update
from mkdocs_retros.parse.formats.roadmap import dependencies
from mkdocs_retros.parse.formats.roadmap.dependencies import arrows, flowcharts
from mkdocs_retros.parse.formats.roadmap.lists import StepEntry
from mkdocs_retros.parse.formats.roadmap.names import StepNames
from mkdocs_retros.parse.formats.roadmap.sections import is_discussion, term_name
from mkdocs_retros.parse.formats.roadmap.shapes import Finder
from mkdocs_retros.parse.formats.roadmap.steps import read_step, texts, with_status
from mkdocs_retros.parse.formats.roadmap.updates import (
    closed_by_summary,
    own_status,
    read_terms,
    read_updates,
    updated_statuses,
)
from mkdocs_retros.parse.markdown.annotations import Annotations
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.parse.reading import Reading
from mkdocs_retros.text.statuses import Status


def with_steps(reading: Reading, document: Document, finder: Finder, found: list[StepEntry]) -> Document:
    """The document with these steps. A second list that starts again from 1 gets ids such as `1-2`."""
    if not found:
        return document
    outline, annotations = reading.outline, Annotations(reading.outline)
    reading.annotations.append(annotations)
    updates = read_updates(outline, max(each.entry.line for each in found), annotations)
    headings = {entry.head for each in found for entry in (each.entry, *each.mentions)}
    outside = [s for s in outline.sections if not any(each.heading in headings for each in s.upwards())]
    prose = [s for s in outside if not any(is_discussion(each) or term_name(each.title) for each in s.upwards())]
    word = _main_word(found)
    runs = _runs([(_named(read_step(each, finder), each, n, word), each) for n, each in enumerate(found, 1)])
    steps = []
    for number, (run, diagrams) in enumerate(zip(runs, _diagrams(outline, runs), strict=True), 1):
        read, entries = [step for step, _ in run], [each for _, each in run]
        names = StepNames([s.id for s in read], {s.issues[0]: s.id for s in read if s.issues}, word or "Step")
        read = list(_with_dependencies(read, entries, names, diagrams, outline.report))
        if number == 1:
            read = _with_later_word(read, closed_by_summary(prose, read, found[0].section), updates, names)
        else:
            read = [_in_later_run(step, number) for step in read]
        for step, each in zip(read, entries, strict=True):
            steps.append(replace(step, anchor=annotations.anchor(each.entry.head.token, f"step-{step.id.lower()}")))
    whole = own_status(prose, finder.marks)
    if whole and not (whole == "done" and document.kind == "plan"):  # a plan that is "complete" may be only written
        steps = [_within(step, whole) for step in steps]
    uncounted = finder.uncounted(found) if document.kind == "roadmap" else []
    return replace(
        document,
        steps=tuple(steps),
        updates=tuple(updates),
        terms=tuple(read_terms(outline, outside)),
        uncounted=tuple(dict.fromkeys(map(_heading, uncounted))),
    )


def _main_word(found: list[StepEntry]) -> str | None:
    """What most steps are called, "Step" rather than "Phase"; None where most have no name."""
    names = [each.name for each in found if each.name]
    steps = [name for name in names if not name.is_phase]
    if len(steps) < 2 and len(names) * 2 < len(found):
        return None
    return Counter(name.word for name in steps or names).most_common(1)[0][0]


def _named(step: Step, found: StepEntry, place: int, main_word: str | None) -> Step:
    """An id is a step's number or code. Beside steps that are called otherwise it has its word too: `phase-2`."""
    name = found.name
    if not name:
        is_usual = main_word is None
        return replace(
            step, id=f"{'' if is_usual else 'item-'}{place}", name=f"{'Step' if is_usual else 'Item'} {place}"
        )
    id = name.id if name.word in ("", main_word) else str(name).lower().replace(" ", "-")
    return replace(step, id=id, name=str(name))


def _runs(steps: list[tuple[Step, StepEntry]]) -> list[list[tuple[Step, StepEntry]]]:
    runs: list[dict[str, tuple[Step, StepEntry]]] = [{}]
    for step, found in steps:
        if step.id in runs[-1]:
            runs.append({})
        runs[-1][step.id] = step, found
    return [list(run.values()) for run in runs]


def _diagrams(outline: Outline, runs: list[list[tuple[Step, StepEntry]]]) -> list[list[str]]:
    """The Mermaid diagrams that belong to each list of steps."""
    starts = [run[0][0].line for run in runs]
    diagrams: list[list[str]] = [[] for _ in runs]
    for block in flowcharts(outline.blocks):
        diagrams[max(bisect_right(starts, block.line) - 1, 0)].append(block.text)
    return diagrams


def _with_dependencies(
    steps: list[Step], run: list[StepEntry], names: StepNames, diagrams: list[str], report: Report
) -> Iterator[Step]:
    drawn: defaultdict[tuple[str, bool], set[str]] = defaultdict(set)
    for arrow in (arrow for diagram in diagrams for arrow in arrows(diagram, names)):
        if arrow.source != arrow.target:
            drawn[arrow.target, arrow.solid].add(arrow.source)
    place = {id: number for number, id in enumerate(names.ids)}.__getitem__
    for step, found in zip(steps, run, strict=True):
        needed = drawn[step.id, True] | _stated_needs(step, found, names, report)
        after = drawn[step.id, False] - needed
        step = replace(step, depends_on=tuple(sorted(needed, key=place)), better_after=tuple(sorted(after, key=place)))
        yield with_status(step, "blocked", "mark") if _is_blocked_from_outside(step, names) else step


def _stated_needs(step: Step, found: StepEntry, names: StepNames, report: Report) -> set[str]:
    needed: set[str] = set()
    stated = [line for text in texts(step.fields, "depends") for line in text.split("\n\n")]
    for text in stated or dependencies.remarks(found.entry.text):
        needs = dependencies.read_needs(text, names, step.id)
        needed.update(id for id in needs.found if id != step.id or len(needs.found) == 1)
        for missing in needs.missing:
            if not _is_archived(missing, names):
                cause = f"{step.name} depends on {quoted(missing)}, which is not a step of this document"
                report.add(step.line, "unknown-dependency", cause)
    return needed


def _is_archived(missing: str, names: StepNames) -> bool:
    """A list that begins at Phase 9 goes on from one that had Phase 8."""
    return missing.isdecimal() and names.ids[0].isdecimal() and 0 < int(missing) < int(names.ids[0])


def _is_blocked_from_outside(step: Step, names: StepNames) -> bool:
    """Whether a field "Blocked by" names something that is no step of this list."""
    if step.status not in (None, "open") or step.held:
        return False
    causes = (field.text for field in step.fields if field.name.lower() == "blocked by")
    return any(
        not (dependencies.NO_DEPENDENCY.match(text) or dependencies.read_needs(text, names, step.id).found)
        for text in causes
    )


def _with_later_word(steps: list[Step], closed: set[str], updates: list[Update], names: StepNames) -> list[Step]:
    """A summary and the comments each overrule what came before."""
    updated = updated_statuses(updates, names)
    settled = []
    for step in steps:
        if step.id in closed and _is_news(step, "done") and not (step.held == "deferred" or step.abandoned):
            step = with_status(step, "done", "update")
        if (status := updated.get(step.id)) and _is_news(step, status):
            step = with_status(step, status, "update")
        settled.append(step)
    return settled


def _is_news(step: Step, status: Status) -> bool:
    """Nothing revives a dropped step, and only "reverted" or "dropped" takes back one that is done."""
    if status == (step.held or step.status) or step.status == "dropped":
        return False
    return step.status != "done" or status in ("open", "dropped")


def _within(step: Step, whole: Status) -> Step:
    """The status of a whole document is that of each step with none, unless it is "in progress"."""
    if step.status is not None or whole == "in-progress" or (whole == "done" and step.abandoned):
        return step
    return with_status(step, whole, "section")


def _in_later_run(step: Step, run: int) -> Step:
    def renamed(*ids: str) -> tuple[str, ...]:
        return tuple(f"{id}-{run}" for id in ids)

    return replace(
        step, id=renamed(step.id)[0], depends_on=renamed(*step.depends_on), better_after=renamed(*step.better_after)
    )


def _heading(section: Section) -> Heading:
    """A bold line has no anchor, so the real heading above it stands for it."""
    real = next((each for each in section.upwards() if each.anchor), section)
    return Heading(real.level, real.title, real.anchor)
