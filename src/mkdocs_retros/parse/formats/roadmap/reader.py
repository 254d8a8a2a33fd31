"""A roadmap's steps with their order and their status, the updates below them, and the terms beside them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mkdocs_retros.diagnostics import Report, quoted
from mkdocs_retros.model.entries import Passage
from mkdocs_retros.model.roadmap import Step, Update
from mkdocs_retros.parse.formats.roadmap import dependencies, summaries
from mkdocs_retros.parse.formats.roadmap.comments import read_terms, read_updates
from mkdocs_retros.parse.formats.roadmap.diagram import arrows
from mkdocs_retros.parse.formats.roadmap.fields import texts
from mkdocs_retros.parse.formats.roadmap.names import StepNames
from mkdocs_retros.parse.formats.roadmap.shape import Shape
from mkdocs_retros.parse.formats.roadmap.status import Said, icons_are_marks
from mkdocs_retros.parse.formats.roadmap.steps import read_step, with_status
from mkdocs_retros.parse.formats.roadmap.updates import updated_statuses
from mkdocs_retros.parse.markdown.annotations import Annotations
from mkdocs_retros.parse.markdown.blocks import Section, walk_blocks
from mkdocs_retros.parse.markdown.outline import Outline


@dataclass(frozen=True)
class Roadmap:
    """All that is read around a document's steps."""

    steps: tuple[Step, ...]
    updates: tuple[Update, ...]
    terms: tuple[Passage, ...]
    annotations: Annotations


def read_roadmap(outline: Outline, shapes: list[Shape]) -> Roadmap:
    """The steps in the order of `shapes`. A second list that starts again from 1 gets ids such as `1-2`."""
    annotations = Annotations(outline)
    updates = read_updates(outline, max(shape.item.line for shape in shapes), annotations)
    sections = summaries.around(outline, shapes)
    runs = list(_runs(shapes))
    steps = []
    for number, (run, diagrams) in enumerate(zip(runs, _diagrams(outline, runs), strict=True), 1):
        read, names = _read_run(run)
        read = list(_with_dependencies(read, run, names, diagrams, outline.report))
        if number == 1:
            read = _with_later_word(outline, sections, read, run, names, updates)
        else:
            read = [_in_later_run(step, number) for step in read]
        for step, shape in zip(read, run, strict=True):
            steps.append(replace(step, anchor=annotations.anchor(shape.item.holder, f"step-{step.id.lower()}")))
    if (whole := summaries.own_status(sections)) and not (whole == "done" and shapes[0].is_formal):
        steps = [_within(step, whole) for step in steps]  # a plan that is "complete" may be only written
    terms = read_terms(outline, {item.line for shape in shapes for item in (shape.item, *shape.details)})
    return Roadmap(tuple(steps), tuple(updates), tuple(terms), annotations)


def _read_run(run: list[Shape]) -> tuple[list[Step], StepNames]:
    marked = icons_are_marks(shape.item.opening for shape in run)
    steps = [read_step(shape, icons_are_marks=marked) for shape in run]
    issues = {step.issues[0]: step.id for step in steps if step.issues}
    return steps, StepNames([step.id for step in steps], issues, run[0].word or "Step")


def _runs(shapes: list[Shape]) -> Iterator[list[Shape]]:
    if not all(shape.id for shape in shapes):
        shapes = [replace(shape, id=str(n), word="Step", title_at=0, own_name="") for n, shape in enumerate(shapes, 1)]
    run: dict[str | None, Shape] = {}
    for shape in shapes:
        if shape.id in run:
            yield list(run.values())
            run = {}
        run[shape.id] = shape
    if run:
        yield list(run.values())


def _diagrams(outline: Outline, runs: list[list[Shape]]) -> list[list[str]]:
    """The Mermaid diagrams that belong to each list of steps."""
    starts = [run[0].item.line for run in runs]
    diagrams: list[list[str]] = [[] for _ in runs]
    for block in walk_blocks(outline.blocks):
        if block.kind == "fence" and block.token.info.strip().lower().startswith("mermaid"):
            diagrams[max(bisect_right(starts, block.line) - 1, 0)].append(block.text)
    return diagrams


def _with_dependencies(
    steps: list[Step], shapes: list[Shape], names: StepNames, diagrams: list[str], report: Report
) -> Iterator[Step]:
    drawn: defaultdict[tuple[str, bool], set[str]] = defaultdict(set)
    for arrow in (arrow for diagram in diagrams for arrow in arrows(diagram, names)):
        if arrow.source != arrow.target:
            drawn[arrow.target, arrow.solid].add(arrow.source)
    place = {id: number for number, id in enumerate(names.ids)}.__getitem__
    for step, shape in zip(steps, shapes, strict=True):
        needed = drawn[step.id, True] | _stated_needs(step, shape, names, report)
        after = drawn[step.id, False] - needed
        step = replace(step, depends_on=tuple(sorted(needed, key=place)), better_after=tuple(sorted(after, key=place)))
        yield with_status(step, "blocked", "mark") if _is_blocked_from_outside(step, names) else step


def _stated_needs(step: Step, shape: Shape, names: StepNames, report: Report) -> set[str]:
    needed: set[str] = set()
    stated = [line for text in texts(step.fields, "depends") for line in text.split("\n\n")]
    for text in stated or dependencies.remarks(shape.item.text):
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


def _with_later_word(
    outline: Outline,
    sections: list[Section],
    steps: list[Step],
    shapes: list[Shape],
    names: StepNames,
    updates: list[Update],
) -> list[Step]:
    """A list of statuses, a summary and the comments each overrule what came before."""
    listed = summaries.listed_statuses(outline, sections, names)
    closed = summaries.closed_by_summary(sections, steps, shapes[0].section)
    updated = updated_statuses(updates, names)
    settled = []
    for step in steps:
        if (said := listed.get(step.id)) and _is_news(step, said) and (said != "open" or step.status is None):
            step = with_status(step, said, "mark")
        if step.id in closed and _is_news(step, "done") and not (step.held == "deferred" or step.abandoned):
            step = with_status(step, "done", "update")
        if (said := updated.get(step.id)) and _is_news(step, said):
            step = with_status(step, said, "update")
        settled.append(step)
    return settled


def _is_news(step: Step, said: Said) -> bool:
    """Nothing revives a dropped step, and only "reverted" or "dropped" takes back one that is done."""
    if said == (step.held or step.status) or step.status == "dropped":
        return False
    return step.status != "done" or said in ("open", "dropped")


def _within(step: Step, whole: Said) -> Step:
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
