"""Steps joined to their issues, and roadmaps to the retros that were written about them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Literal

from mkdocs_retros.diagnostics import diagnose
from mkdocs_retros.link.actions.tracking_issues import final_retro
from mkdocs_retros.link.issues.grouping import is_about_an_issue
from mkdocs_retros.link.references import Target
from mkdocs_retros.model.document import Diagnostic, Document
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.model.roadmap import Step

State = Literal["open", "closed", "not-planned"] | None
# a folder that says what kind of file is in it, and not whose: "docs", "retros", ".planning", "2026"
GENERIC_FOLDER = re.compile(
    r"(?i).*(?:retro|road-?map|post-?mortem).*|\W?(?:doc\w*|plan\w*|architecture|history|archived?|notes|reviews?"
    r"|milestones|phases|completed|done|[\d-]+)"
)
MOST_CYCLES_NAMED = 10
FINISHED = ("done", "dropped")
Clue = tuple[str | None, ...]  # a phase, a folder or a name that a roadmap and its retro may share


def with_known_status(
    step: Step, issues: Sequence[Issue], documents: Mapping[str, Document], states: Sequence[State] = ()
) -> Step:
    """The step as the tracker has it, or else as the retros of its issues do.

    `issues` are those of its issues that have documents, and `states` has the tracker's word on each of them all.
    """
    if step.status in FINISHED:
        return step
    if states and all(state == "not-planned" for state in states):
        return replace(step, status="dropped", held=None, status_source="tracker")
    if "open" in states:
        return step if step.status else replace(step, status="open", status_source="tracker")
    if step.abandoned:
        return step
    if states and None not in states:
        return replace(step, status="done", held=None, status_source="tracker")
    if _is_unmarked(step) and _has_final_retros(step, issues, documents):
        return replace(step, status="done", status_source="retro")
    return step


def _is_unmarked(step: Step) -> bool:
    return step.status is None or (step.status, step.status_source, step.held) == ("open", "section", None)


def _has_final_retros(step: Step, issues: Sequence[Issue], documents: Mapping[str, Document]) -> bool:
    if not issues or len(issues) < len(step.issues):
        return False
    return all(final_retro(issue, documents) for issue in issues)


def cycles(document: Document) -> Iterator[Diagnostic]:
    """A diagnostic for each ring of steps that wait for each other."""
    steps = {step.id: step for step in document.steps}
    graph = {step.id: set(step.depends_on) for step in document.steps if step.depends_on}
    for _ in range(MOST_CYCLES_NAMED):
        try:
            TopologicalSorter({id: sorted(needs) for id, needs in graph.items()}).prepare()
            return
        except CycleError as error:
            cycle: list[str] = error.args[1]
        graph[cycle[1]].discard(cycle[0])
        chain = " → ".join(steps[id].name for id in cycle[:12])
        yield diagnose(
            document.path, steps[cycle[0]].line, "dependency-cycle", f"these steps wait for each other: {chain}"
        )


def retros_about(documents: Sequence[Document], targets: Mapping[str, Mapping[str, Target]]) -> dict[str, list[str]]:
    """For each roadmap, the retros of no issue that share its phase, its name or its folder, or else link to it."""
    roadmaps = {document.path: document for document in documents if document.kind == "roadmap"}
    by_clue: defaultdict[Clue, dict[frozenset[str], list[str]]] = defaultdict(dict)
    for roadmap in roadmaps.values():
        for clue in _clues(roadmap):
            by_clue[clue].setdefault(_project(roadmap), []).append(roadmap.path)
    about = defaultdict(list)
    for retro in documents:
        if retro.kind != "retro" or is_about_an_issue(retro):
            continue
        candidates = (_of_project(_project(retro), by_clue[clue]) for clue in _clues(retro) if clue in by_clue)
        matched = next(filter(None, candidates), [])
        for path in dict.fromkeys(matched or _linked_roadmaps(retro, targets[retro.path], roadmaps)):
            about[path].append(retro.path)
    return dict(about)


def _linked_roadmaps(retro: Document, targets: Mapping[str, Target], roadmaps: Mapping[str, Document]) -> list[str]:
    """A living document moves on to the next phase, so a mention of its path proves less than a phase's number."""
    if retro.phase or "roadmap" not in retro.title.lower():
        return []
    return [target.value for target in targets.values() if target.kind == "document" and target.value in roadmaps]


def _clues(document: Document) -> Iterator[Clue]:
    folder, name = posixpath.split(document.path)
    stem = posixpath.splitext(name)[0].lower()
    if document.phase:
        yield "phase", document.package, document.phase
    if stem in ("roadmap", "retrospective", "retro"):
        yield "folder", folder
    else:
        yield "name", document.package, stem


def _project(document: Document) -> frozenset[str]:
    """The folders that say whose a file is: the "billing" of "billing/docs/roadmaps/phase-1.md"."""
    return frozenset(name for name in document.path.split("/")[:-1] if not GENERIC_FOLDER.fullmatch(name))


def _of_project(project: frozenset[str], roadmaps: Mapping[frozenset[str], list[str]]) -> list[str]:
    """Those of the same project; or, when only one project has any, of one inside it or around it."""
    if project in roadmaps:
        return roadmaps[project]
    only = next(iter(roadmaps))
    return roadmaps[only] if len(roadmaps) == 1 and (only < project or project < only) else []
