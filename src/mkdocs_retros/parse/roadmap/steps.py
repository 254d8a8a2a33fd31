"""Steps with their titles, issues, fields, status and dependencies."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from itertools import islice

from mkdocs_retros.diagnostics import quoted
from mkdocs_retros.model.entries import Passage
from mkdocs_retros.model.roadmap import Status, Step, Update
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.parse.markdown.prose import between, flat, text_of
from mkdocs_retros.parse.retro.entries import RawEntry
from mkdocs_retros.parse.roadmap.dependencies import StepNames, diagram_edges, read_needs
from mkdocs_retros.parse.roadmap.shapes import STEPS_HEADING, Shape
from mkdocs_retros.parse.roadmap.status import ABANDONED, MARK, SYMBOLS, marked_status, said_status, updated_statuses
from mkdocs_retros.parse.text.mentions import issue_numbers, mentions
from mkdocs_retros.parse.vocabulary import normal

LONGEST_TITLE = 200
MOST_FIELDS = 30  # in one paragraph
_DEPENDS = r"(?:Sequencing ?/ ?)?[Dd]epends?[- ][Oo]n|Dependenc(?:y|ies)|Blocked [Bb]y|Requires|Prerequisites?|After"
# "Target: " or any short name at the start of a line, and the usual names in the middle of one
FIELD = re.compile(
    rf"(?:^(?P<any>[A-Z][\w/-]{{1,24}}(?: [\w/-]{{1,20}}){{0,2}})(?: \([^()\n]{{1,40}}\))?"
    rf"|(?<=[.)] )(?P<usual>{_DEPENDS}|Targets?|Outcome|Risks?|Validation|Requirements|Cause|Status)):\s",
    re.MULTILINE,
)
DEPENDS_FIELD = re.compile(rf"(?i){_DEPENDS}")
# "…; depends on Step 1)", "(depends on T012, T013)"
DEPENDS_IN_PROSE = re.compile(
    r"(?i)(?:^|[(;,.—] ?)(?:depends on|blocked by|requires) "
    r"(?=steps? \d|pr ?\d|phase \d|t\d|ic-|wp|#\d)([^()\n]{1,200})",
    re.MULTILINE,
)
# "(depends on T012, T013)"
DEPENDS_REMARK = re.compile(r"(?i)\(depends on [^()]{1,100}\)")
# "(#337)", "(#581 → superseded by #591)", "(PAY-12)"
ISSUE_REMARK = re.compile(
    r"\(\[?(?:issues? )?(?:#\d|(?!FR-|NFR-|SC-|WP-|IC-|C-|US-|ADR-|RFC-)[A-Z]{2,10}-\d)[^()]{0,100}\)"
)
# the "[P] [US1] " of a spec-kit task
TASK_TAGS = re.compile(r"(?:\[\w{1,6}\] ){1,4}")
ALL_SYMBOLS = "".join(SYMBOLS.values()) + "\ufe0f"


def read_steps(outline: Outline, shapes: list[Shape], updates: list[Update]) -> list[Step]:
    """Steps in document order. A second list that starts again from 1 gets ids such as `1-2`."""
    runs = list(_runs(shapes))
    starts = [run[0].item.line for run in runs]
    diagrams: list[list[str]] = [[] for _ in runs]
    for block in outline.blocks:
        if block.kind == "fence" and block.token.info.strip().lower().startswith("mermaid"):
            diagrams[max(bisect_right(starts, block.line) - 1, 0)].append(block.text)
    planned = any(
        normal(section.title) in ("status", "current status")
        and section.blocks
        and said_status(section.blocks[0].text) == "open"
        for section in outline.sections
    )
    steps: list[Step] = []
    for number, run in enumerate(runs, 1):
        read = [_step(shape, planned) for shape in run]
        issues = {step.issues[0]: step.id for step in read if step.issues}
        names = StepNames([step.id for step in read], issues, run[0].word or "Step")
        read = _with_dependencies(outline, read, run, names, diagrams[number - 1])
        said = updated_statuses(updates, names) if number == 1 else {}
        for step, shape in zip(read, run, strict=True):
            step = _updated(step, said.get(step.id))
            step = _in_later_run(step, number) if number > 1 else step
            steps.append(replace(step, anchor=shape.item.anchor(f"step-{step.id.lower()}")))
    return steps


def _runs(shapes: list[Shape]) -> Iterator[list[Shape]]:
    if not all(shape.id for shape in shapes):
        shapes = [replace(shape, id=str(n), word="Step", title_at=0) for n, shape in enumerate(shapes, 1)]
    run: dict[str | None, Shape] = {}
    for shape in shapes:
        if shape.id in run:
            yield list(run.values())
            run = {}
        run[shape.id] = shape
    if run:
        yield list(run.values())


def _in_later_run(step: Step, run: int) -> Step:
    def renamed(*ids: str) -> tuple[str, ...]:
        return tuple(f"{id}-{run}" for id in ids)

    return replace(
        step, id=renamed(step.id)[0], depends_on=renamed(*step.depends_on), better_after=renamed(*step.better_after)
    )


def _updated(step: Step, said: Status | None) -> Step:
    """An update overrules a stale mark, but "started" does not reopen what is marked done, nor "all landed" revive."""
    if (
        said is None
        or said == step.status
        or step.status == "dropped"
        or (step.status, said) == ("done", "in-progress")
    ):
        return step
    return replace(step, status=said, status_source="update")


def _step(shape: Shape, planned: bool) -> Step:
    item = shape.item
    first_line, _, rest = item.opening[:1000].partition("\n")
    second_line = rest or (item.blocks[1].text if len(item.blocks) > 1 else "")
    fields = tuple(field for part in (item, shape.details) if part for field in _fields(part, len(first_line)))
    named = {normal(field.name): field.text for field in reversed(fields)}
    remark = ISSUE_REMARK.search(first_line) or ISSUE_REMARK.match(second_line)
    about = (
        remark[0].partition("→")[0].partition("superseded")[0]
        if remark
        else named.get("issue") or named.get("issues") or ""
    )
    issues = tuple(dict.fromkeys(mention.id for mention in mentions(about))) or issue_numbers(first_line)
    marks = first_line + (f" {remark[0]}" if remark else "")
    status = marked_status(marks) or said_status(named.get("status", ""))
    if _is_struck(item) and item.checked is not True:
        status = "done" if status == "done" else "dropped"
    if item.checked is not None and status != "dropped":
        status = "done" if item.checked else status or "open"
    elif status is None and _all_ticked(item):
        status = "done"
    by_section = None if status else _section_status(shape) or ("open" if planned else None)
    plain_group = shape.section.level < 2 or STEPS_HEADING.match(normal(shape.section.title))
    return Step(
        id=shape.id or "",
        line=item.line,
        title=_title(shape, first_line),
        name=f"{shape.word} {shape.id}".strip(),
        group="" if plain_group else shape.section.title,
        issues=issues,
        status=status or by_section,
        status_source="mark" if status else "section" if by_section else None,
        abandoned=bool(ABANDONED.search(item.text)),
        fields=fields,
    )


def _section_status(shape: Shape) -> Status | None:
    title = shape.section.title
    return (
        (said_status(title) if len(title.split()) <= 4 else marked_status(title)) if shape.section.level > 1 else None
    )


def _all_ticked(item: RawEntry) -> bool:
    boxes = [
        block.token.meta["checked"] for top in item.blocks for block in top.walk() if "checked" in block.token.meta
    ]
    return bool(boxes) and all(boxes)


def _is_struck(item: RawEntry) -> bool:
    children = (item.lead and item.lead.children) or []
    opening = next((n for n, token in enumerate(children[:4]) if token.type == "s_open"), None)
    return opening is not None and len(text_of(children[:opening])) < 12


def _title(shape: Shape, first_line: str) -> str:
    children = (shape.item.lead and shape.item.lead.children) or []
    opening = next((n for n, token in enumerate(children[:2]) if token.type == "strong_open"), None)
    closing = next((n for n, token in enumerate(children) if token.type == "strong_close"), 0)
    bold = text_of(children[:closing]) if opening is not None else ""
    title = flat((bold if len(bold) > shape.title_at + 3 else first_line)[shape.title_at :])
    title = DEPENDS_REMARK.sub("", ISSUE_REMARK.sub("", title))
    if (mark := MARK.search(title)) and mark.start() > 3:
        title = title[: mark.start()]
    tags = TASK_TAGS.match(title)
    title = flat(title[tags.end() if tags else 0 :].strip(f" .:—–-{ALL_SYMBOLS}"))
    return (title if len(title) <= LONGEST_TITLE else title[:LONGEST_TITLE].rpartition(" ")[0] + "…") or flat(
        first_line
    )


def _fields(item: RawEntry, title_length: int) -> Iterator[Passage]:
    yield from (Passage(name, value, escape(value)) for name, value in item.cells.items() if value)
    prose = item.outline.prose
    for block in (part for top in item.blocks for part in top.walk() if part.kind == "inline"):
        start = title_length if block.token is item.lead else 0
        found = list(islice(FIELD.finditer(block.text, start), MOST_FIELDS))
        for field, following in zip(found, [*found[1:], None], strict=False):
            children = between(block.token.children or [], field.end(), following and following.start())
            if text := flat(text_of(children)):
                yield Passage(field["any"] or field["usual"], text, prose.excerpt(prose.inline(children, block.line)))


def _with_dependencies(
    outline: Outline, steps: list[Step], shapes: list[Shape], names: StepNames, diagrams: list[str]
) -> list[Step]:
    arrows: dict[tuple[str, bool], list[str]] = {}
    for diagram in diagrams:
        for source, target, solid in diagram_edges(diagram, names):
            arrows.setdefault((target, solid), []).append(source)
    place = {id: number for number, id in enumerate(names.ids)}
    done = []
    for step, shape in zip(steps, shapes, strict=True):
        texts = [field.text for field in step.fields if DEPENDS_FIELD.fullmatch(field.name)]
        needed = set(arrows.get((step.id, True), ()))
        for text in texts or DEPENDS_IN_PROSE.findall(shape.item.text):
            needs = read_needs(text, names)
            needed.update(id for id in needs.found if id != step.id or len(needs.found) == 1)
            for missing in needs.missing:
                cause = f"{step.name} depends on {quoted(missing)}, which is not a step of this document"
                outline.report.add(step.line, "unknown-dependency", cause)
        after = set(arrows.get((step.id, False), ())) - needed - {step.id}
        in_order = [tuple(sorted(ids, key=place.__getitem__)) for ids in (needed, after)]
        done.append(replace(step, depends_on=in_order[0], better_after=in_order[1]))
    return done
