"""The recurring themes, and for each its occurrences and changes on one time axis."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.ledger import Record
from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.insight.themes.sentences import verdict_sentence
from mkdocs_retros.model.entries import Entry
from mkdocs_retros.render.charts import label_counts
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.palette import UNLABELLED
from mkdocs_retros.render.time_axis import Axis, time_axis
from mkdocs_retros.render.views.changes import ChangeView, change_view
from mkdocs_retros.render.views.common import Badge, Chip, Link, Tab, chip
from mkdocs_retros.render.views.friction import FrictionView, friction_view
from mkdocs_retros.render.views.themes import OUTCOMES, theme_link

THEMES_PER_PAGE, ENTRIES_PER_PAGE = 50, 80
MOST_MARKS = 300
SNIPPET = """\
plugins:
  - retros:
      themes:
        - name: {name}
          id: "{id}"
          match: '{pattern}'"""


@dataclass(frozen=True)
class Summary:
    """A theme in the list, and at the top of its page."""

    id: str
    link: Link
    pinned: bool
    sentence: str
    verdict: Badge
    count: int
    retros: int
    latest: str | None
    axis: Axis | None


@dataclass(frozen=True)
class ThemesView:
    """The view of `themes.html`."""

    count: int
    held: int  # items in a theme
    all_items: int
    tabs: tuple[Tab, ...]
    has_axes: bool


@dataclass(frozen=True)
class ThemeView:
    """The view of `theme.html`."""

    theme: Summary
    all_retros: int
    labels: tuple[Chip, ...]
    typical: str | None
    has_changes: bool
    snippet: str


@dataclass(frozen=True)
class Moment:
    """An occurrence or a change."""

    item: FrictionView | None = None
    change: ChangeView | None = None


def pages(site: Site) -> Iterator[Page]:
    """The list, whole and by outcome, and each theme."""
    summaries = [_summary(site, theme) for theme in site.themes.ranked]
    yield from _lists(site, summaries)
    for theme, summary in zip(site.themes.ranked, summaries, strict=True):
        yield from site.list_pages(
            site.links.key("themes", theme.id),
            theme.name,
            "theme.html",
            _story(site, theme),
            ENTRIES_PER_PAGE,
            _view(site, theme, summary),
            search=Searchable(theme.name, f"Recurring theme. {theme.sentence}", boost=5),
        )


def _lists(site: Site, summaries: Sequence[Summary]) -> Iterator[Page]:
    lists = {"themes/": ("All", summaries)}
    for kind, name in OUTCOMES.items():
        if some := [summary for summary in summaries if summary.verdict.kind == kind]:
            lists[f"themes/outcome/{kind}"] = (name, some)
    has_axes = any(summary.axis for summary in summaries)
    nav = "Themes" if summaries else None
    for current, (_, shown) in lists.items():
        tabs = tuple(
            Tab(name, len(some), None if key == current else site.links.page(key))
            for key, (name, some) in lists.items()
            if len(lists) > 2
        )
        view = ThemesView(len(summaries), len(site.themes.of_item), len(site.ledger.items), tabs, has_axes)
        yield from site.list_pages(current, "Recurring themes", "themes.html", shown, THEMES_PER_PAGE, view, nav=nav)
        nav = None


def _summary(site: Site, theme: Theme) -> Summary:
    return Summary(
        id=theme.id,
        link=theme_link(site, theme),
        pinned=theme.pinned,
        sentence=theme.sentence,
        verdict=Badge(theme.outcome.kind, verdict_sentence(theme)),
        count=len(theme.items),
        retros=theme.retros,
        latest=theme.items[-1].date if theme.items else None,
        axis=_axis(site, theme),
    )


def _axis(site: Site, theme: Theme) -> Axis | None:
    span = site.ledger.span
    if not span or span[0] == span[1] or not any(item.date for item in theme.items):
        return None
    items, fixes = theme.items[-MOST_MARKS:], theme.fixes[-MOST_MARKS:]
    return time_axis(span, items, theme.outcome.returns, fixes, site.links.entry)


def _view(site: Site, theme: Theme, summary: Summary) -> ThemeView:
    labels = tuple(
        chip(site, label, count, href=site.links.explore(theme=theme.id, label=label))
        for label, count in label_counts(theme.items).most_common()
        if label != UNLABELLED
    )
    typical = site.links.entry(theme.typical) if theme.typical else None
    return ThemeView(summary, len(site.ledger.reviews), labels, typical, bool(theme.fixes), _snippet(theme))


def _story(site: Site, theme: Theme) -> list[Moment]:
    remarks = dict.fromkeys(theme.outcome.returns, Badge("came-back", "Came back"))
    moments: dict[Record[Entry], Moment] = {}
    for item in theme.items:
        moments[item] = Moment(item=friction_view(site, item, themes=False, remark=remarks.get(item)))
    for fix in theme.fixes:
        moments[fix] = Moment(change=change_view(site, fix, themes=False))
    # Within one retro the friction comes first, and then the change made for it.
    return [moments[record] for record in sorted(moments, key=lambda record: (record.review.order, record.entry.line))]


def _snippet(theme: Theme) -> str:
    """YAML for `mkdocs.yml`, with the id that keeps this page's URL."""
    pattern = theme.pattern.replace("'", "''")
    name = json.dumps(theme.name, ensure_ascii=False)
    return SNIPPET.format(name=name, id=theme.id, pattern=pattern)
