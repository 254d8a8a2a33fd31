"""What is known of an issue apart from its documents: its state in the tracker, or its step in a roadmap."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from mkdocs_retros.link.issues.grouping import Joined, retros_of
from mkdocs_retros.link.references import Resolver
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.issue import Issue, TrackedIssue
from mkdocs_retros.settings import slug

# An issue may be filed a little after its work, and clocks differ.
FILED_LATE = timedelta(days=7)


@dataclass(frozen=True)
class IssueStates:
    """Looks up a number as one document means it."""

    by_number: Mapping[str, TrackedIssue]
    issues: Mapping[str, Issue]
    resolver: Resolver

    def issue(self, document: Document, number: str) -> Issue | None:
        """The issue, if it has a document of its own."""
        target = self.resolver.issue(document, number)
        return self.issues[target.value] if target and target.kind == "issue" else None

    def of(self, document: Document, number: str) -> TrackedIssue | None:
        """What the saved list says. None when it lacks the number, or when the number may be another tracker's."""
        tracked = self.by_number.get(number)
        if tracked is None:
            return None
        if issue := self.issue(document, number):
            return tracked if issue.state else None
        if self.resolver.is_doubtful(document, number) or not self.resolver.in_own_tracker(document, number):
            return None
        return tracked


def with_states(joined: Joined, saved: Mapping[str, TrackedIssue], documents: Mapping[str, Document]) -> Joined:
    """Issues with the state, the times and the title that the tracker gives them."""
    claims = defaultdict(list)
    for issue in joined.issues:
        if issue.tracker is None and issue.number and issue.number in saved:
            claims[issue.number].append(issue)
    settled = {}
    for number, claimants in claims.items():
        if rightful := _rightful(claimants, saved[number], documents):
            settled[rightful.key] = with_state(rightful, saved[number])
    return replace(joined, issues=[settled.get(issue.key, issue) for issue in joined.issues])


def _rightful(claimants: Sequence[Issue], tracked: TrackedIssue, documents: Mapping[str, Document]) -> Issue | None:
    """Where packages once had trackers of their own, a number alone does not say which issue is in the list."""
    namesakes = [issue for issue in claimants if tracked.title and slug(issue.title, 400) == slug(tracked.title, 400)]
    possible = namesakes or [issue for issue in claimants if not _ended_before(issue, tracked, documents)]
    return possible[0] if len(possible) == 1 else None


def _ended_before(issue: Issue, tracked: TrackedIssue, documents: Mapping[str, Document]) -> bool:
    if not (issue.date and tracked.opened_at and retros_of(issue, documents)):
        return False
    return issue.date < (date.fromisoformat(tracked.opened_at[:10]) - FILED_LATE).isoformat()


def with_state(issue: Issue, tracked: TrackedIssue) -> Issue:
    """The issue as the tracker has it."""
    return replace(
        issue,
        title=tracked.title.replace("`", "") or issue.title,
        state=tracked.state,
        opened_at=tracked.opened_at,
        closed_at=tracked.closed_at,
    )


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
