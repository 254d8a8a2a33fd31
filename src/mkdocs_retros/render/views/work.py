"""A piece of work in a list by date."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from mkdocs_retros.insight.ledger import Review
from mkdocs_retros.insight.wording import number
from mkdocs_retros.link.corpus import natural
from mkdocs_retros.link.issues.grouping import subject
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.common import Badge, Tally, tally, tally_of

STATES = {
    "open": Badge("open", "Open"),
    "closed": Badge("done", "Closed"),
    "not-planned": Badge("dropped", "Not planned"),
}
# the "0337" of "0337-dissolve-the-runtime.md"
PADDED = re.compile(r"(?<!\d)0\d{1,9}")
# the "057" of "057-doctrine-stack", and the "01KW2E7A" of "retry-the-sync-01KW2E7A"
MISSION_MARK = re.compile(r"^\d{1,6}(?=-)|(?<=-)[0-9A-Z]{8,26}$")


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


def state_badge(issue: Issue) -> Badge | None:
    """What the tracker says, if its list was given."""
    return STATES[issue.state] if issue.state else None


def other_names(issue: Issue, documents: Sequence[Document]) -> tuple[str, ...]:
    """What else a reader may know an issue by: its number as file names pad it, or a mission's number and id."""
    names: list[str | None] = []
    for document in documents:
        if mission := document.mission:
            folder = posixpath.basename(mission.folder)
            names += [folder, *MISSION_MARK.findall(folder), mission.number, mission.id]
        elif issue.number:
            padded = PADDED.findall(posixpath.basename(document.path))
            names += [digits for digits in padded if digits.lstrip("0") == issue.number]
    return tuple(dict.fromkeys(filter(None, names)))


def work_items(site: Site) -> list[WorkItem]:
    """All work, newest first."""
    found = [_of_issue(site, issue) for issue in site.linked.corpus.issues]
    reviews = reversed(site.ledger.all_reviews)  # which settles the order within a day
    found += [_of_retro(site, review) for review in reviews if not site.issue_of(review.document)]
    return sorted(found, key=lambda work: (work.date or "", natural(work.number)), reverse=True)


def _of_issue(site: Site, issue: Issue) -> WorkItem:
    documents = site.documents_of(issue)
    wins = sum(len(document.wins) for document in documents)
    hurt = tally_of(site, documents, site.links.issue(issue))
    return WorkItem(issue.date, number(issue), issue.title, issue.package, wins, hurt)


def _of_retro(site: Site, review: Review) -> WorkItem:
    title = subject(review.document.title)
    if review.sitting:
        title += f": {review.sitting.name}"
    is_whole = review.counted and not review.document.unread
    hurt = tally(site, site.ledger.items_in[review], site.links.review(review), reviewed=is_whole)
    return WorkItem(review.date, "", title, review.document.package, site.ledger.wins_in[review], hurt)
