"""Steps joined to their issues, and roadmaps to the retros that were written about them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from mkdocs_retros.diagnostics import diagnose
from mkdocs_retros.link.issues.grouping import final_retro, is_about_an_issue, with_state
from mkdocs_retros.link.references import Resolver
from mkdocs_retros.model.document import Diagnostic, Document
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.model.roadmap import Step

# a folder that says what kind of file is in it, and not whose: "docs", "retros", ".planning", "2026"
GENERIC_FOLDER = re.compile(
    r"(?i).*(?:retro|road-?map|post-?mortem).*|\W?(?:doc\w*|plan\w*|architecture|history|archived?|notes|reviews?"
    r"|milestones|phases|completed|done|[\d-]+)"
)
MOST_CYCLES_NAMED = 10
FINISHED = ("done", "dropped")
Clue = tuple[str | None, ...]  # a phase, a folder or a name that a roadmap and its retro may share


def planned_issues(documents: Iterable[Document], resolver: Resolver) -> dict[str, Issue]:
    """The issues that are only a roadmap's step so far, by their numbers. The first such step gives one its title."""
    planned: dict[str, Issue] = {}
    for roadmap, step, number in ((d, s, n) for d in documents for s in d.steps for n in s.issues):
        if number not in planned and resolver.is_planned(roadmap, number):
            target, tracked = resolver.issue(roadmap, number), resolver.state(roadmap, number)
            title, url = step.title.replace("`", ""), target.value if target else None
            issue = Issue(
                key=number, number=number, title=title, documents=(), tracker_url=url, package=roadmap.package
            )
            planned[number] = with_state(issue, tracked) if tracked else issue
    return planned


def with_known_statuses(document: Document, documents: Mapping[str, Document], resolver: Resolver) -> Document:
    """The document with each step as the tracker has it, or else as the retros of its issues do."""

    def settled(step: Step) -> Step:
        if step.status in FINISHED or not step.issues:
            return step
        states = {tracked.state if (tracked := resolver.state(document, n)) else None for n in step.issues}
        if states == {"not-planned"}:
            return replace(step, status="dropped", held=None, status_source="tracker")
        if "open" in states:
            return step if step.status else replace(step, status="open", status_source="tracker")
        if step.abandoned:
            return step
        if None not in states:
            return replace(step, status="done", held=None, status_source="tracker")
        is_unmarked = step.status is None or (step.status, step.status_source, step.held) == ("open", "section", None)
        issues = (resolver.own_issue(document, number) for number in step.issues)
        if is_unmarked and all(issue and final_retro(issue, documents) for issue in issues):
            return replace(step, status="done", status_source="retro")
        return step

    return replace(document, steps=tuple(map(settled, document.steps))) if document.steps else document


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


def retros_about(documents: Collection[Document]) -> dict[str, list[str]]:
    """For each roadmap, the retros of no issue that share its phase, its name or its folder."""
    by_clue: defaultdict[Clue, dict[frozenset[str], list[str]]] = defaultdict(dict)
    for roadmap in (document for document in documents if document.kind == "roadmap"):
        for clue in _clues(roadmap):
            by_clue[clue].setdefault(_project(roadmap), []).append(roadmap.path)
    about = defaultdict(list)
    for retro in (document for document in documents if document.kind == "retro" and not is_about_an_issue(document)):
        candidates = (_of_project(_project(retro), by_clue[clue]) for clue in _clues(retro) if clue in by_clue)
        for path in next(filter(None, candidates), []):
            about[path].append(retro.path)
    return dict(about)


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
