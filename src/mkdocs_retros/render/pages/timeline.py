"""All work by week, newest first, with a page for each month."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.trends import month_period
from mkdocs_retros.insight.wording import month
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page
from mkdocs_retros.render.views.briefing import TopicView, briefing_view
from mkdocs_retros.render.views.common import Link, Tab
from mkdocs_retros.render.views.work import WorkItem, work_items

ON_FIRST_PAGE, PER_PAGE = 60, 250
UNDATED = "undated"
# With more weeks than this, and less work than that in each, the headings would outnumber what stands under them.
MANY_WEEKS, LEAST_PER_WEEK = 12, 1.5


@dataclass(frozen=True)
class Week:
    """How much work a week has, so that a page with only part of it can say so."""

    total: int
    in_list: int  # on all the pages of this list
    rest: tuple[Link, ...]  # the months that have the others


@dataclass(frozen=True)
class TimelineView:
    """The view of `timeline.html`."""

    tabs: tuple[Tab, ...]
    total: int  # of this month, or of all
    weeks: Mapping[str, Week]  # by their Mondays; none for a list that is too thin to go by week
    review: tuple[TopicView, ...] | None = None  # of a month


def pages(site: Site) -> Iterator[Page]:
    """The latest work, and each month's."""
    every = work_items(site)
    by_month = defaultdict(list)
    by_week: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for work in every:
        key = work.date[:7] if work.date else UNDATED
        by_month[key].append(work)
        by_week[work.week][key] += 1
    latest = every[:ON_FIRST_PAGE]
    weeks = _weeks(site, latest, by_week, "")
    is_thin = len(weeks) > MANY_WEEKS and len(latest) < LEAST_PER_WEEK * len(weeks)
    view = TimelineView(_tabs(site, by_month, ""), len(every), {} if is_thin else weeks)
    nav = "Timeline" if every else None
    yield from site.list_pages("timeline/", "Timeline", "timeline.html", latest, PER_PAGE, view, nav=nav)
    for key, some in by_month.items():
        review = None if key == UNDATED else briefing_view(site, month_period(site.ledger, key))
        view = TimelineView(_tabs(site, by_month, key), len(some), _weeks(site, some, by_week, key), review)
        yield from site.list_pages(f"timeline/{key}", f"Timeline: {_name(key)}", "timeline.html", some, PER_PAGE, view)


def _weeks(
    site: Site, listed: Sequence[WorkItem], by_week: Mapping[str, Counter[str]], current: str
) -> dict[str, Week]:
    weeks = {}
    for week, here in Counter(work.week for work in listed).items():
        months = by_week[week]
        others = tuple(Link(_name(key), site.links.page(f"timeline/{key}")) for key in months if key != current)
        weeks[week] = Week(months.total(), here, others if here < months.total() else ())
    return weeks


def _name(key: str) -> str:
    return "Undated" if key == UNDATED else month(key)


def _tabs(site: Site, by_month: Mapping[str, Sequence[WorkItem]], current: str) -> tuple[Tab, ...]:
    if len(by_month) < 2:
        return ()

    def href(key: str) -> str | None:
        return None if key == current else site.links.page(f"timeline/{key}")

    return (Tab("Latest", None, href("")), *(Tab(_name(key), len(some), href(key)) for key, some in by_month.items()))
