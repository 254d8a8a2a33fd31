"""The overview: whether things are improving, what to do first, and then the rest in short."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.insight.briefing import Finding, briefing
from mkdocs_retros.insight.progress import Progress
from mkdocs_retros.insight.trends import latest_period
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.pages import roadmaps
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
# The digest has every topic. Two screens hold these, and two of them where there is an answer to draw.
TOPICS = ("cost", "rising", "promised", "recurring", "holding", "latest")


@dataclass(frozen=True)
class Overview:
    """The view of `overview.html`."""

    kinds: tuple[tuple[str, int], ...]
    has_logs: bool  # files that hold several retros
    span: tuple[str, str] | None
    has_undated: bool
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
    under_way = [one for one in roadmaps.in_order(site) if one.is_open and _is_tracked(one)][:MOST_ROADMAPS]
    told = {finding.theme or finding.record for finding in review.priorities}

    def is_news(finding: Finding) -> bool:
        """Not told above, and no promise that is old or was only ever open in its own retro."""
        return (finding.theme or finding.record) not in told and bool(finding.urgency or not finding.response)

    topics = sorted(topic_views(site, review, is_news), key=lambda topic: TOPICS.index(topic.id))
    return Overview(
        has_logs=len(site.ledger.all_reviews) > kinds["retro"],
        kinds=tuple((kind, kinds[kind]) for kind in ("retro", "plan", "roadmap") if kinds[kind]),
        span=site.ledger.span,
        has_undated=not all(review.date for review in site.ledger.all_reviews),
        errors=len({diagnostic.path for diagnostic in corpus.diagnostics if diagnostic.severity == "error"}),
        gaps=reading_gaps(site)[:MOST_GAPS],
        trend=trend_view(site, review.trend) if kinds["retro"] else None,
        priorities=tuple(finding_view(site, review.period, finding) for finding in review.priorities),
        topics=tuple(topics[: 2 if review.trend.overall else 4]),
        latest=tuple(work_items(site)[:LATEST]),
        open_roadmaps=tuple((document_link(site, one.document), one) for one in under_way),
    )


def _is_tracked(progress: Progress) -> bool:
    """Whether its figure is sure: it was read whole, some step is done, and none is open only by its heading."""
    is_implied = any(step.status != "done" and step.status_source == "section" for step in progress.document.steps)
    return bool(progress.counts["done"]) and not (progress.document.uncounted or is_implied)
