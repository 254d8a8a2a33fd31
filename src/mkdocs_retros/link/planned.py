"""Issues that are only a step of a roadmap so far. They have no document, and are not in the corpus or its export."""

from collections.abc import Iterable, Mapping

from mkdocs_retros.link.issue_states import with_state
from mkdocs_retros.link.references import Resolver
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.issue import Issue, TrackedIssue


def planned_issues(
    documents: Iterable[Document], resolver: Resolver, saved: Mapping[str, TrackedIssue]
) -> dict[str, Issue]:
    """By their numbers, which are their keys. The first step that names one gives it its title."""
    planned: dict[str, Issue] = {}
    steps = ((roadmap, step) for roadmap in documents if roadmap.kind == "roadmap" for step in roadmap.steps)
    for roadmap, step in steps:
        for number in step.issues:
            if number in planned or not is_planned(resolver, roadmap, number):
                continue
            target = resolver.issue(roadmap, number)
            issue = Issue(
                key=number,
                number=number,
                title=step.title.replace("`", ""),
                documents=(),
                tracker_url=target.value if target else None,
                package=roadmap.package,
            )
            planned[number] = with_state(issue, saved[number]) if number in saved else issue
    return planned


def is_planned(resolver: Resolver, roadmap: Document, number: str) -> bool:
    """Whether a step's number is surely an issue of the own tracker, and one that no document is about."""
    if roadmap.kind != "roadmap" or number in resolver.by_number or resolver.is_doubtful(roadmap, number):
        return False
    is_issue = number.isdecimal() or resolver.issue(roadmap, number) is not None
    return is_issue and resolver.in_own_tracker(roadmap, number)
