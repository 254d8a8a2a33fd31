"""Steps joined to their issues, and roadmaps to the retros that were written about them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from mkdocs_retros.diagnostics import diagnose
from mkdocs_retros.link.references import Target
from mkdocs_retros.model.diagnostic import Diagnostic
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.model.roadmap import Step

# "Final Retrospective", "Retro", "Final review"
FINAL_STAGE = re.compile(r"(?i)\bretro|\bfinal\b")
# "the commit was reverted", "Reverted the ADR", "closed as not planned"; not "one reverted commit"
UNDONE = re.compile(
    r"(?i)\b(?:was|were|been|is|be|then|and|later|now|fully) reverted\b|(?:^|\. )reverted\b|\bnot[ _-]planned\b"
)
MOST_CYCLES_NAMED = 10


def with_known_status(step: Step, issues: Sequence[Issue], documents: Mapping[str, Document]) -> Step:
    """An unmarked step is done when each of its issues has a final retrospective that does not take the work back."""
    unmarked = step.status is None or (step.status, step.status_source) == ("open", "section")
    if not unmarked or step.abandoned or not issues or len(issues) < len(step.issues):
        return step
    for issue in issues:
        retros = [documents[path] for path in issue.documents if documents[path].kind == "retro"]
        if not any(map(_is_final, retros)) or any(map(_takes_it_back, retros)):
            return step
    return replace(step, status="done", status_source="retro")


def _is_final(retro: Document) -> bool:
    """A stage that was only just started, with nothing in it yet, is not."""
    return any(FINAL_STAGE.search(s.name) and (s.reviewed or (s.heading and s.summary)) for s in retro.stages)


def _takes_it_back(retro: Document) -> bool:
    return any(UNDONE.search(text) for _, _, text in retro.body.sections)


def cycles(document: Document) -> Iterator[Diagnostic]:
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
    by_mark = defaultdict(list)
    for roadmap in roadmaps.values():
        for mark in _marks(roadmap):
            by_mark[mark].append(roadmap.path)
    about = defaultdict(list)
    for retro in documents:
        if retro.kind != "retro" or retro.issues or retro.mission:
            continue
        matched = next((by_mark[mark] for mark in _marks(retro) if mark in by_mark), [])
        # A living document moves on to the next phase, so a mention of its path proves less than a phase's number.
        if not matched and not retro.phase and "roadmap" in retro.title.lower():
            matched = [t.value for t in targets[retro.path].values() if t.kind == "document" and t.value in roadmaps]
        for path in dict.fromkeys(matched):
            about[path].append(retro.path)
    return dict(about)


def _marks(document: Document) -> list[tuple[str | None, ...]]:
    folder, name = posixpath.split(document.path)
    stem = posixpath.splitext(name)[0].lower()
    marks: list[tuple[str | None, ...]] = [("phase", document.package, document.phase)] if document.phase else []
    return [
        *marks,
        ("folder", folder) if stem in ("roadmap", "retrospective", "retro") else ("name", document.package, stem),
    ]
