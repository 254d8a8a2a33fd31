"""The overview: whether things are improving, what stands out, and then the rest in short."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from statistics import multimode

from mkdocs_retros.insight.briefing import briefing
from mkdocs_retros.insight.comparison import tells_costs
from mkdocs_retros.insight.findings import Finding
from mkdocs_retros.insight.recency import last_edited, strays
from mkdocs_retros.insight.trends import latest_period
from mkdocs_retros.link.issues.grouping import grouped
from mkdocs_retros.link.series import NUMBER, named_alike
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.pages.health import reading_gaps
from mkdocs_retros.render.pages.timeline import WorkItem, work_items
from mkdocs_retros.render.views.briefing import (
    FindingView,
    TopicView,
    TrendView,
    finding_view,
    topic_views,
    trend_view,
)
from mkdocs_retros.render.views.common import Link, document_link
from mkdocs_retros.render.views.excerpt import Excerpt, LookingBack, excerpt, looking_back
from mkdocs_retros.render.views.latest import MOST_RETROS, LatestView, latest_view

KEY = "overview/"
# the "7" of "sprint-7", or the "2026-03-02" of a day
NUMBERS = re.compile(r"\d+(?:[-_.]\d+)*")
LATEST, MOST_ROADMAPS, MOST_GAPS = 3, 3, 2
# The digest has every topic. Two screens hold two of these.
TOPICS, MOST_TOPICS = ("cost", "incidents", "rising", "recurring", "promised", "holding"), 2
# A folder is named in place of the one around it when it has this share of that one's retros.
NEARLY_ALL = 0.8


@dataclass(frozen=True)
class Overview:
    """The view of `overview.html`."""

    kinds: tuple[tuple[str, int], ...]
    series: tuple[str, int] | None  # the name or the folder that most retros share, and how many
    has_lessons: bool
    left_out: int  # the files that are named like the retros, and were not read
    errors: int
    gaps: tuple[str, ...]
    trend: TrendView | None
    priorities: tuple[FindingView, ...]
    topics: tuple[TopicView, ...]
    excerpt: Excerpt | None
    looking_back: LookingBack | None
    latest: LatestView | None
    planned: tuple[WorkItem, ...]  # where there is no retro yet
    roadmaps: tuple[tuple[Link, str | None], ...]  # likewise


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
    told = {finding.theme or finding.record for finding in review.priorities}
    told |= {quote for finding in review.priorities for quote in finding.quotes}

    def is_news(finding: Finding) -> bool:
        """Not told above, and no promise or suggestion that is old or may have been settled."""
        is_current = finding.urgency or not (finding.response or finding.is_suggested)
        return bool(is_current) and (finding.theme or finding.record) not in told

    has_promises = any(finding.subject for finding in review.priorities)
    has_costs = tells_costs(review.period.items)  # otherwise any other item may have cost more
    views = {one.id: one for one in topic_views(site, review, is_news) if has_costs or one.id != "cost"}
    if has_promises:  # they are the most pressing, and the rest are a click away
        views.pop("promised", None)
    retros = [retro.path for retro in site.ledger.retros]
    usual_name = multimode(NUMBER.sub("0", path) for path in retros)[:1]
    is_full = "cost" in views  # the costliest items are quotations enough
    latest = latest_view(site, LATEST if is_full else MOST_RETROS)
    return Overview(
        kinds=tuple(pair for pair in sorted(kinds.items()) if pair[0] == "retro" or not latest),
        series=_main_name(retros, site.derived(strays)) or _main_folder(retros),
        left_out=len(named_alike(site.linked.tree.files - site.linked.documents.keys(), usual_name)),
        has_lessons=any(retro.format == "lessons" for retro in site.ledger.retros),
        errors=len({diagnostic.path for diagnostic in corpus.diagnostics if diagnostic.severity == "error"}),
        gaps=reading_gaps(site)[:MOST_GAPS],
        trend=trend_view(site, review.trend) if kinds["retro"] else None,
        priorities=tuple(finding_view(site, review.period, finding) for finding in review.priorities),
        topics=tuple(views[id] for id in TOPICS if id in views)[:MOST_TOPICS],
        excerpt=None if is_full else excerpt(site, told),
        looking_back=None if is_full else looking_back(site),
        latest=latest,
        planned=() if latest else tuple(work_items(site)[:LATEST]),
        roadmaps=() if latest else _kept_up(site),
    )


def _main_name(paths: list[str], strays: set[str]) -> tuple[str, int] | None:
    """As "notes/sprint-*.md", if most of the files that are no strays have it, and how many do."""
    for alike in grouped((NUMBERS.sub("*", path).lower(), path) for path in paths).values():
        if 2 * len(set(alike) - strays) > len(paths) - len(strays):
            name = NUMBERS.sub("*", alike[0]) if alike[1:] else alike[0]
            return name, sum(path in alike or PurePosixPath(path).match(name) for path in paths)
    return None


def _main_folder(paths: list[str]) -> tuple[str, int] | None:
    """The deepest that holds most of some files, and how many."""
    folders = Counter(f"{folder}/" for path in paths for folder in PurePosixPath(path).parents[:-1])
    most = max(folders.values(), default=0)
    holding_most = [pair for pair in folders.items() if pair[1] > max(len(paths) / 2, NEARLY_ALL * most)]
    return max(holding_most, key=lambda pair: len(pair[0]), default=None)


def _kept_up(site: Site) -> tuple[tuple[Link, str | None], ...]:
    """The roadmaps that were changed last, each with that day. Their marks are too often stale to be told here."""
    roadmaps = (one for one in site.linked.corpus.documents if one.kind == "roadmap" and one.steps)
    edited = [(last_edited(site, one.path), one) for one in roadmaps]
    latest = sorted(edited, key=lambda pair: (pair[0] or "", -pair[1].path.count("/")), reverse=True)
    return tuple((document_link(site, roadmap), day) for day, roadmap in latest[:MOST_ROADMAPS])
