"""All work by week, newest first, with a page for each month."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.wording import month
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page
from mkdocs_retros.render.views.common import Tab
from mkdocs_retros.render.views.work import WorkItem, work_items

ON_FIRST_PAGE, PER_PAGE = 60, 250
UNDATED = "undated"


@dataclass(frozen=True)
class TimelineView:
    """The view of `timeline.html`."""

    tabs: tuple[Tab, ...]
    total: int  # of this month, or of all


def pages(site: Site) -> Iterator[Page]:
    """The latest work, and each month's."""
    every = work_items(site)
    by_month = defaultdict(list)
    for work in every:
        by_month[work.date[:7] if work.date else UNDATED].append(work)
    view = TimelineView(_tabs(site, by_month, ""), len(every))
    nav = "Timeline" if every else None
    yield from site.list_pages("timeline/", "Timeline", "timeline.html", every[:ON_FIRST_PAGE], PER_PAGE, view, nav=nav)
    for key, some in by_month.items():
        view = TimelineView(_tabs(site, by_month, key), len(some))
        yield from site.list_pages(f"timeline/{key}", f"Timeline: {_name(key)}", "timeline.html", some, PER_PAGE, view)


def _name(key: str) -> str:
    return "Undated" if key == UNDATED else month(key)


def _tabs(site: Site, by_month: Mapping[str, Sequence[WorkItem]], current: str) -> tuple[Tab, ...]:
    if len(by_month) < 2:
        return ()

    def href(key: str) -> str | None:
        return None if key == current else site.links.page(f"timeline/{key}")

    return (Tab("Latest", None, href("")), *(Tab(_name(key), len(some), href(key)) for key, some in by_month.items()))
