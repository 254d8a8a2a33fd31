"""A roadmap: steps to be tracked, in a file of their own or in one section of an architecture document."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.diagnostics import Report, quoted
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.roadmap import Step, Update
from mkdocs_retros.parse import kinds, metadata
from mkdocs_retros.parse.formats.roadmap import dependencies
from mkdocs_retros.parse.formats.roadmap.dependencies import arrows, flowcharts
from mkdocs_retros.parse.formats.roadmap.marks import Marks, is_discussion, term_name
from mkdocs_retros.parse.formats.roadmap.names import StepNames
from mkdocs_retros.parse.formats.roadmap.shapes import Finder, StepEntry
from mkdocs_retros.parse.formats.roadmap.steps import read_step, texts, with_status
from mkdocs_retros.parse.formats.roadmap.updates import (
    closed_by_summary,
    own_status,
    read_terms,
    read_updates,
    updated_statuses,
)
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.markdown.outline import Annotations, Outline
from mkdocs_retros.parse.metadata import date_field
from mkdocs_retros.parse.reading import Format, Reading, Recognition, once
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.statuses import Status
from mkdocs_retros.text.vocabulary import means

# "docs/architecture/history/phase-3.md", "MILESTONES.md"
PATHS = Paths(TEXT_ENDINGS, pattern=re.compile(r"architecture|(?:^|/)milestones\.\w+$"), hints=((("roadmap",),),))
# "Improvement roadmap — Phase 11"
ROADMAP_HEADING = re.compile(r"(?i)\broad ?map\b")
LONGEST_STUB = 1000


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


@once
def whole_file(reading: Reading) -> Finder:
    """The finder of steps in all of a file."""
    title = reading.heading
    is_all_below = title and reading.outline.root.children == [title]
    return Finder(Marks(reading.outline), title if title and is_all_below else reading.outline.root)


@once
def _steps(reading: Reading) -> list[StepEntry]:
    return whole_file(reading).steps()


def _any_steps(reading: Reading) -> list[StepEntry]:
    """Plain bullets count only where the file itself is called a roadmap, and does not just lie among them."""
    is_called_so = reading.declared or reading.source.clues.name or kinds.is_titled(reading, "roadmap")
    return _steps(reading) or (whole_file(reading).plain_steps() if is_called_so else [])


@once
def _part(reading: Reading) -> tuple[Finder, list[StepEntry]] | None:
    """The section that is the roadmap of an architecture document, or of a file that `include` names."""
    clues = reading.source.clues
    is_only_named_plan = reading.suggested == "plan" and not reading.declared and clues.folder != "plan"
    is_architecture = "architecture" in reading.source.path.lower() and (not reading.suggested or is_only_named_plan)
    if not (is_architecture or (clues.included and not reading.suggested)):
        return None
    sections = [section for section in reading.outline.sections if ROADMAP_HEADING.search(section.title)]
    if reading.heading and metadata.PHASE.match(reading.heading.title):
        sections.append(reading.heading)
    finders = (Finder(whole_file(reading).marks, section) for section in sections)
    return max(((finder, steps) for finder in finders if (steps := finder.steps())), key=_is_fuller, default=None)


def _is_fuller(part: tuple[Finder, list[StepEntry]]) -> tuple[int, int, int]:
    """The section with the most named steps, or else the most steps; of two with the same, the inner one."""
    finder, steps = part
    named = sum(bool(step.name) for step in steps)
    return named, 0 if named else len(steps), finder.top.level


def _is_called_a_roadmap(reading: Reading) -> bool:
    """By its path; or, with steps, by its title, as a README may be, or by the name `MILESTONES.md`."""
    if reading.suggested:
        return reading.suggested == "roadmap"
    if reading.stem.lower() == "milestones":
        return bool(_steps(reading))
    has_the_word = "roadmap" in f"{reading.translation.markdown[:LONGEST_STUB]} {reading.matter.get('title')}".lower()
    return has_the_word and kinds.is_titled(reading, "roadmap") and bool(_any_steps(reading))


def _is_included_with_steps(reading: Reading) -> bool:
    if reading.suggested or not reading.source.clues.included:
        return False
    return bool(_steps(reading)) and not any(s.role in ("win", "friction") for s in reading.outline.sections)


def _is_filled(reading: Reading) -> bool:
    """The plain bullets of a README in a folder of roadmaps only list that folder."""
    steps = _steps(reading) if reading.source.clues.folder else _any_steps(reading)
    return bool(steps) and not kinds.has_blank_title(reading)


def _has_just_the_name(reading: Reading) -> bool:
    """True of a `roadmap.md` with plain bullets, whatever the language of its title."""
    return reading.stem.lower() == "roadmap" and bool(_any_steps(reading))


def _is_a_stub(reading: Reading) -> bool:
    """Whether it has nothing below its title, or only words such as "Coming soon"."""
    below = [block.text for block in reading.outline.root.content() if block.kind != "hr"]
    text = " ".join(below[1:] if reading.heading else below)
    return not text.strip() or (len(text) < LONGEST_STUB and means(text, "stub"))


TESTS = (
    (_part, Recognition("roadmap", "it has steps under a heading that calls them a roadmap")),
    (_is_included_with_steps, Recognition("roadmap", "the `include` option names it, and it has steps")),
    (lambda reading: not _is_called_a_roadmap(reading), None),
    (kinds.is_vouched_for, Recognition("roadmap", "its front matter or the `include` option says so")),
    *kinds.objections(_is_filled),
    (_is_a_stub, Recognition(None, "it is not written yet")),
    kinds.by_its_folder("roadmap"),
    (kinds.is_prompt, kinds.PROMPT),
    (_steps, Recognition("roadmap", "it is called a roadmap, and has steps")),
    (_has_just_the_name, Recognition("roadmap", "it has a roadmap's name, and lists work")),
    (lambda reading: kinds.is_titled(reading, "roadmap"), Recognition("roadmap", "its title calls it a roadmap")),
    (lambda _: True, kinds.ONLY_NAMED),
)


def read(reading: Reading, document: Document) -> Document:
    """Add the steps. A roadmap inside a longer file has the title, phase and date of its own section."""
    finder, steps = _part(reading) or (whole_file(reading), _any_steps(reading))
    document = with_steps(reading, document, finder, steps)
    if not _part(reading) or finder.top is reading.heading:
        return document
    title, date = finder.top.title, _own_date(reading, finder.top)
    return replace(
        document,
        roadmap_title=title,
        phase=metadata.phase_of(title) or document.phase,
        date=date,
        date_source="stated" if date else None,
    )


def _own_date(reading: Reading, section: Section) -> str | None:
    """The day in a section's heading or date field, or else in the first of its sub-headings that has one."""
    field = date_field([section])
    moments = (field[0] if field else None, *(find_moment(each.title) for each in section.walk()))
    return next((moment.day for moment in moments if moment and moment.day), None)


FORMAT = Format("roadmap", PATHS, tests=TESTS, read=read)
