"""What the tracker's saved list says of our issues, and of the numbers that documents name."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from mkdocs_retros.link.issues import Joined, retros_of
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
