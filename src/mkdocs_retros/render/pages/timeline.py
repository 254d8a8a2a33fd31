"""All work by week, newest first, with a page for each month."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from mkdocs_retros.insight.briefing import briefing
from mkdocs_retros.insight.ledger import Review
from mkdocs_retros.insight.trends import month_period
from mkdocs_retros.insight.wording import month, number
from mkdocs_retros.link.series import natural
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.render.context import Site, Values
from mkdocs_retros.render.output import Later, Page
from mkdocs_retros.render.views.briefing import topic_views
from mkdocs_retros.render.views.common import Link, Tally, tabs, tally, tally_of

ON_FIRST_PAGE, PER_PAGE = 60, 250
KEY, UNDATED = "timeline/", "undated"
# With more weeks than this, and less work than that in each, the headings would outnumber what stands under them.
MANY_WEEKS, LEAST_PER_WEEK = 12, 1.5


class WorkItem(NamedTuple):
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


def pages(site: Site) -> Iterator[Page | Later]:
    """The latest work, and each month's."""
    every = work_items(site)
    by_month = defaultdict(list)
    by_week: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for work in every:
        key = work.date[:7] if work.date else UNDATED
        by_month[key].append(work)
        by_week[work.week][key] += 1
    months = {f"{KEY}{key}": (_name(key), len(some)) for key, some in by_month.items()}
    views = {KEY: ("Latest", None), **months} if len(months) > 1 else {}

    def of_month(key: str, some: Sequence[WorkItem]) -> Iterator[Page]:
        review = None if key == UNDATED else topic_views(site, briefing(site, month_period(site.ledger, key)))
        weeks, title = _weeks(site, some, by_week, key), f"Timeline: {_name(key)}"
        view = {"tabs": tabs(site, views, KEY + key), "total": len(some), "weeks": weeks, "review": review}
        return site.list_pages(KEY + key, title, "timeline.html", some, PER_PAGE, view)

    latest = every[:ON_FIRST_PAGE]
    weeks = _weeks(site, latest, by_week, "")
    is_thin = len(weeks) > MANY_WEEKS and len(latest) < LEAST_PER_WEEK * len(weeks)
    view = {"tabs": tabs(site, views, KEY), "total": len(every), "weeks": {} if is_thin else weeks, "review": None}
    nav = "Timeline" if every else None
    yield from site.list_pages(KEY, "Timeline", "timeline.html", latest, PER_PAGE, view, nav=nav)
    yield from (Later(KEY + key, partial(of_month, key, some)) for key, some in by_month.items())


def _weeks(site: Site, listed: Sequence[WorkItem], by_week: Mapping[str, Counter[str]], current: str) -> Values:
    """By its Monday, how much work each week has, so that a page with only part of it can lead to the rest."""
    weeks = {}
    for week, here in Counter(work.week for work in listed).items():
        months = by_week[week]
        others = [Link(_name(key), site.links.page(KEY + key)) for key in months if key != current]
        weeks[week] = {"total": months.total(), "in_list": here, "rest": others if here < months.total() else []}
    return weeks


def _name(key: str) -> str:
    return "Undated" if key == UNDATED else month(key)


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
    title = site.short_name(review.document)
    if review.meeting:
        title += f": {review.meeting.name}"
    is_whole = review.counted and not review.document.unread
    hurt = tally(site, site.ledger.items_in[review], site.links.review(review), reviewed=is_whole)
    return WorkItem(review.date, "", title, review.document.package, site.ledger.wins_in[review], hurt)
