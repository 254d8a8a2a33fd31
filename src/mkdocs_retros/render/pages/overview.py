"""The overview: the review of the latest period, and then what is under way."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.insight.trends import latest_period
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.pages import roadmaps
from mkdocs_retros.render.views.briefing import BriefingView, briefing_view
from mkdocs_retros.render.views.common import Link, document_link
from mkdocs_retros.render.views.progress import ProgressBar, progress_bar
from mkdocs_retros.render.views.work import WorkItem, work_items

KEY = "overview/"
LATEST, MOST_ROADMAPS = 5, 5


@dataclass(frozen=True)
class StartView:
    """The view of `start.html`."""

    has_diagnostics: bool


@dataclass(frozen=True)
class Overview:
    """The view of `overview.html`."""

    kinds: tuple[tuple[str, int], ...]
    span: tuple[str, str] | None
    errors: int
    review: BriefingView | None
    uncurated: tuple[int, int] | None  # the items in firm themes, and all items, until a reader has sorted them
    has_friction: bool
    actions: int
    latest: tuple[WorkItem, ...]
    open_roadmaps: tuple[tuple[Link, ProgressBar], ...]


def pages(site: Site) -> Iterator[Page]:
    """The overview, or what stands for it when nothing was found."""
    title = site.linked.settings.title
    if not site.linked.documents:
        yield site.page(KEY, title, "start.html", StartView(bool(site.linked.corpus.diagnostics)), nav="Overview")
        return
    view, search = _view(site), Searchable(title, "Overview of the retros")
    yield site.page(KEY, title, "overview.html", view, nav="Overview", search=search)


def _view(site: Site) -> Overview:
    corpus, ledger = site.linked.corpus, site.ledger
    kinds = Counter(document.kind for document in corpus.documents)
    under_way = [progress for progress in roadmaps.in_order(site) if progress.is_open][:MOST_ROADMAPS]
    return Overview(
        kinds=tuple((kind, kinds[kind]) for kind in ("retro", "plan", "roadmap") if kinds[kind]),
        span=ledger.span,
        errors=len({diagnostic.path for diagnostic in corpus.diagnostics if diagnostic.severity == "error"}),
        review=briefing_view(site, latest_period(ledger)),
        uncurated=_uncurated(site),
        has_friction=bool(ledger.items),
        actions=len(ledger.actions),
        latest=tuple(work_items(site)[:LATEST]),
        open_roadmaps=tuple((document_link(site, one.document), progress_bar(one)) for one in under_way),
    )


def _uncurated(site: Site) -> tuple[int, int] | None:
    themes = site.themes
    if not themes.ranked or any(theme.origin == "curated" for theme in themes.ranked):
        return None
    return len({item for theme in themes.firm for item in theme.items}), len(site.ledger.items)
