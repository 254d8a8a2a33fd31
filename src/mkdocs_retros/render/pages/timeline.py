"""All work by week, newest first, with a page for each month."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.insight.wording import month
from mkdocs_retros.link.corpus import natural
from mkdocs_retros.link.titles import subject
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page
from mkdocs_retros.render.templating import number

ON_FIRST_PAGE, PER_PAGE = 60, 250
UNDATED = "undated"


@dataclass(frozen=True)
class WorkItem:
    """An issue, or a retro that belongs to none."""

    date: str | None
    number: str
    title: str
    href: str
    place: str | None
    wins: int
    items: list[FrictionRecord]
    reviewed: bool

    @property
    def week(self) -> str:
        day = date.fromisoformat(self.date) if self.date else None
        return (day - timedelta(day.weekday())).isoformat() if day else ""


def work_items(site: Site) -> list[WorkItem]:
    found = []
    for issue in site.linked.corpus.issues:
        documents = site.documents_of(issue)
        wins, items = sum(len(document.wins) for document in documents), site.friction_in(*documents)
        link = site.links.issue(issue)
        found.append(
            WorkItem(
                issue.date, number(issue), issue.title, link, issue.package, wins, items, site.is_reviewed(*documents)
            )
        )
    for review in site.ledger.all_reviews:
        document = review.document
        if site.issue_of(document) is None:
            title = subject(document.title) + (f": {review.sitting.name}" if review.sitting else "")
            wins, items = site.ledger.wins_in[review], site.ledger.items_in[review]
            link = site.links.review(review)
            found.append(WorkItem(review.date, "", title, link, document.package, wins, items, review.counted))
    return sorted(found, key=lambda work_item: (work_item.date or "", natural(work_item.number)), reverse=True)


def pages(site: Site) -> Iterator[Page]:
    every = work_items(site)
    by_month = defaultdict(list)
    for work_item in every:
        by_month[work_item.date[:7] if work_item.date else UNDATED].append(work_item)
    months = [(key, "Undated" if key == UNDATED else month(key), len(group)) for key, group in by_month.items()]
    shared = {"months": months, "total": len(every)}
    nav = "Timeline" if every else None
    yield from site.list_pages(
        "timeline/", "Timeline", "timeline.html", every[:ON_FIRST_PAGE], PER_PAGE, nav=nav, **shared
    )
    for key, name, _ in months:
        yield from site.list_pages(
            f"timeline/{key}", f"Timeline: {name}", "timeline.html", by_month[key], PER_PAGE, current=key, **shared
        )
