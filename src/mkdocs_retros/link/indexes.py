"""The look-ups of a linked corpus: from each of its parts to the others."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from mkdocs_retros.link.planned import is_planned
from mkdocs_retros.link.references import Resolver, Target
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.model.roadmap import Step

Documents = Mapping[str, Document]  # by path
Issues = Mapping[str, Issue]  # by key
Targets = Mapping[str, Mapping[str, Target]]  # by document, then by a reference's key
StepTargets = Mapping[tuple[str, str], Sequence[tuple[str, Target | None]]]  # by document and step: its issues


def targets_of(documents: Documents, resolver: Resolver) -> Targets:
    """Where each reference leads."""
    return {
        path: {ref.key: target for ref in document.body.references if (target := resolver.resolve(document, ref))}
        for path, document in documents.items()
    }


def step_targets_of(documents: Documents, resolver: Resolver) -> StepTargets:
    """Where the issues of each step are."""
    return {
        (path, step.id): [(number, resolver.issue(document, number)) for number in step.issues]
        for path, document in documents.items()
        for step in document.steps
    }


def issue_keys(named: Sequence[tuple[str, Target | None]]) -> list[str]:
    """The keys of those of a step's issues that have documents."""
    return [target.value for _, target in named if target and target.kind == "issue"]


def steps_by_issue(
    documents: Documents, step_targets: StepTargets, resolver: Resolver
) -> dict[str, list[tuple[Document, Step]]]:
    """The steps that name each issue."""
    steps = defaultdict(list)
    for path, document in documents.items():
        for step in document.steps:
            planned = [number for number in step.issues if is_planned(resolver, document, number)]
            for key in (*issue_keys(step_targets[path, step.id]), *planned):
                steps[key].append((document, step))
    return dict(steps)


def issues_by_document(issues: Issues) -> dict[str, list[Issue]]:
    """The issues that each document is about."""
    by_document = defaultdict(list)
    for issue in issues.values():
        for path in issue.documents:
            by_document[path].append(issue)
    return dict(by_document)


def _named(targets: Mapping[str, Target], kind: str) -> Iterable[str]:
    return dict.fromkeys(target.value for target in targets.values() if target.kind == kind)


def mentions_by_issue(documents: Documents, targets: Targets, issues: Issues) -> dict[str, list[Document]]:
    """The documents of other issues that name each."""
    mentions = defaultdict(list)
    for path, document in documents.items():
        for key in _named(targets[path], "issue"):
            if path not in issues[key].documents:
                mentions[key].append(document)
    return dict(mentions)


def backlinks_by_document(documents: Documents, targets: Targets) -> dict[str, list[Document]]:
    """The other documents that link to each."""
    backlinks = defaultdict(list)
    for path, document in documents.items():
        for other in _named(targets[path], "document"):
            if other != path:
                backlinks[other].append(document)
    return dict(backlinks)
