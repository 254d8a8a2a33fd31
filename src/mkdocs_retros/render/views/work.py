"""A piece of work in a list by date."""

from dataclasses import dataclass
from datetime import date, timedelta

from mkdocs_retros.insight.ledger import Review
from mkdocs_retros.insight.wording import number
from mkdocs_retros.link.corpus import natural
from mkdocs_retros.link.titles import subject
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.common import Tally, tally


@dataclass(frozen=True)
class WorkItem:
    """An issue, or a retro that belongs to none."""

    date: str | None
    number: str
    title: str
    place: str | None
    wins: int
    tally: Tally

    @property
    def week(self) -> str:
        """Its Monday, or nothing."""
        if not self.date:
            return ""
        day = date.fromisoformat(self.date)
        return (day - timedelta(day.weekday())).isoformat()


def work_items(site: Site) -> list[WorkItem]:
    """All work, newest first."""
    found = [_of_issue(site, issue) for issue in site.linked.corpus.issues]
    found += [_of_retro(site, review) for review in site.ledger.all_reviews if not site.issue_of(review.document)]
    return sorted(found, key=lambda work: (work.date or "", natural(work.number)), reverse=True)


def _of_issue(site: Site, issue: Issue) -> WorkItem:
    documents = site.documents_of(issue)
    wins = sum(len(document.wins) for document in documents)
    hurt = tally(site, site.friction_in(*documents), site.links.issue(issue), reviewed=site.is_reviewed(*documents))
    return WorkItem(issue.date, number(issue), issue.title, issue.package, wins, hurt)


def _of_retro(site: Site, review: Review) -> WorkItem:
    title = subject(review.document.title)
    if review.sitting:
        title += f": {review.sitting.name}"
    hurt = tally(site, site.ledger.items_in[review], site.links.review(review), reviewed=review.counted)
    return WorkItem(review.date, "", title, review.document.package, site.ledger.wins_in[review], hurt)
