"""The overview: whether things are improving, what to do first, and then the rest in short."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.insight.briefing import briefing
from mkdocs_retros.insight.comparison import tells_costs
from mkdocs_retros.insight.findings import Finding
from mkdocs_retros.insight.progress import Progress
from mkdocs_retros.insight.trends import days_between, latest_period
from mkdocs_retros.link.issues.grouping import grouped
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.pages.timeline import WorkItem, work_items
from mkdocs_retros.render.views.briefing import (
    FindingView,
    TopicView,
    TrendView,
    finding_view,
    reading_gaps,
    topic_views,
    trend_view,
)
from mkdocs_retros.render.views.common import Link, document_link

KEY = "overview/"
LATEST, MOST_ROADMAPS, MOST_GAPS = 3, 3, 2
# The digest has every topic. Two screens hold four of these, or two below both a chart and priorities.
TOPICS = ("cost", "incidents", "rising", "recurring", "follow-up", "latest", "promised", "holding")
# A roadmap that nobody has touched for so many days of commits may no longer be kept up.
DAYS_KEPT_UP = 30


@dataclass(frozen=True)
class Overview:
    """The view of `overview.html`."""

    kinds: tuple[tuple[str, int], ...]
    span: tuple[str, str] | None
    errors: int
    gaps: tuple[str, ...]
    trend: TrendView | None
    priorities: tuple[FindingView, ...]
    topics: tuple[TopicView, ...]
    latest: tuple[WorkItem, ...]
    open_roadmaps: tuple[tuple[Link, Progress], ...]


def pages(site: Site) -> Iterator[Page]:
    """The overview, or what stands for it when nothing was found."""
    title = site.linked.settings.title
    if not site.linked.documents:
        yield site.page(
            KEY, title, "start.html", {"has_diagnostics": bool(site.linked.corpus.diagnostics)}, nav="Overview"
        )
        return
    view, search = _view(site), Searchable(title, "Overview of the retros")
    yield site.page(KEY, title, "overview.html", vars(view), nav="Overview", search=search)


def _view(site: Site) -> Overview:
    corpus, review = site.linked.corpus, briefing(site, latest_period(site.ledger))
    kinds = Counter(document.kind for document in corpus.documents)
    under_way = list(filter(_is_tracked, _kept_up(site)))[:MOST_ROADMAPS]
    told = {finding.theme or finding.record for finding in review.priorities}
    told |= {quote for finding in review.priorities for quote in finding.quotes}

    def is_news(finding: Finding) -> bool:
        """Not told above, and no promise or suggestion that is old or may have been settled."""
        is_current = finding.urgency or not (finding.response or finding.is_suggested)
        return bool(is_current) and (finding.theme or finding.record) not in told

    # Where few items say what they cost, any of the others may have cost more.
    views = (one for one in topic_views(site, review, is_news) if one.id != "cost" or tells_costs(review.period.items))
    topics = sorted(views, key=lambda topic: TOPICS.index(topic.id))
    return Overview(
        kinds=tuple((kind, kinds[kind]) for kind in ("retro", "plan", "roadmap") if kinds[kind]),
        span=site.ledger.span if all(review.date for review in site.ledger.all_reviews) else None,
        errors=len({diagnostic.path for diagnostic in corpus.diagnostics if diagnostic.severity == "error"}),
        gaps=reading_gaps(site)[:MOST_GAPS],
        trend=trend_view(site, review.trend) if kinds["retro"] else None,
        priorities=tuple(finding_view(site, review.period, finding) for finding in review.priorities),
        topics=tuple(topics[: 2 if review.trend.overall and review.priorities else 4]),
        latest=tuple(sorted(work_items(site), key=_day_in_series, reverse=True)[:LATEST]),
        open_roadmaps=tuple((document_link(site, one.document), one) for one in under_way),
    )


def _day_in_series(work: WorkItem) -> tuple[str, tuple[int, ...]]:
    """Sprint 9 is later than sprint 8, though it has no date or was committed first."""
    order = work.review and work.review.order
    return (order.day, order.numbers if order.numbered and not order.dated else ()) if order else (work.date or "", ())


def _kept_up(site: Site) -> Iterator[Progress]:
    """Of each package, the roadmap that was changed last. The others are mostly archives and proposals."""
    history = site.linked.work.files.history
    commits = history.log.commits

    def changed(progress: Progress) -> tuple[str, int]:
        file = history.file(progress.document.path)
        return commits[file.commits[-1]].day if file and file.commits else "", -progress.document.path.count("/")

    roadmaps = (one for one in site.progress.values() if one.document.kind == "roadmap")
    for of_package in grouped((one.document.package, one) for one in roadmaps).values():
        last = max(map(changed, of_package))
        if not last[0] or days_between(last[0], commits[-1].day) <= DAYS_KEPT_UP:
            yield from (one for one in of_package if changed(one) == last)


def _is_tracked(progress: Progress) -> bool:
    """Whether its figure is sure: it was read whole, some steps are done, and none is open only by its heading."""
    is_implied = any(step.status != "done" and step.status_source == "section" for step in progress.document.steps)
    return 0 < progress.counts["done"] < progress.total and not (progress.document.uncounted or is_implied)
