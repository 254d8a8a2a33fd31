"""The list of themes, by cost, count, verdict and trend; and after it the page of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.insight.themes.theme import VERDICTS, cost_counts, cost_phrase, verdict_evidence
from mkdocs_retros.insight.themes.verdicts import VerdictKind
from mkdocs_retros.insight.trends import latest_period
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page
from mkdocs_retros.render.pages.theme import adds_to_name, axis_of, theme_pages
from mkdocs_retros.render.time_axis import Axis
from mkdocs_retros.render.views.common import Badge, Link, Tab
from mkdocs_retros.render.views.themes import theme_link, verdict_badge

THEMES_PER_PAGE = 50
BY_COST, BY_COUNT = "themes/", "themes/by/count"
CHOSEN_BY = {"curated": "sorted by a reader", "pinned": "pinned"}


@dataclass(frozen=True)
class Row:
    """A theme in the list."""

    link: Link
    firm: bool
    tags: tuple[str, ...]  # its group, who chose it, and whether it is new or rising
    detail: str  # a suggestion's keywords, or the typical sentence of a theme that a person named
    badge: Badge
    evidence: str
    declined: str
    count: int
    retros: int
    latest: str | None
    costs: str
    axis: Axis | None
    opens_loose: bool = False  # the heading of the loose suggestions stands above it


@dataclass(frozen=True)
class ThemesView:
    """The view of `themes.html`."""

    firm: int
    loose: int
    held: int  # items in a firm theme
    all_items: int
    order: str
    orders: tuple[Tab, ...]
    verdicts: tuple[Tab, ...]
    has_axes: bool
    since: str = ""  # the start of the period in which the listed themes are new or rising


def pages(site: Site) -> Iterator[Page]:
    """Firm themes come before loose suggestions in every order."""
    ranked = site.themes.ranked
    rows = {theme: _row(site, theme) for theme in ranked}
    orders = {BY_COST: ("By recent cost", ranked)}
    if len(ranked) > 1:
        orders[BY_COUNT] = ("By count", sorted(ranked, key=lambda theme: (not theme.firm, -len(theme.items))))
    filtered = _filtered(site)
    whole = _whole_view(site, has_axes=any(row.axis for row in rows.values()))
    for key, (_, themes) in (orders | filtered).items():
        view = replace(
            whole,
            order="how many items they hold" if key == BY_COUNT else "what they cost lately",
            orders=tuple(_tab(site, key, other, name, None) for other, (name, _) in orders.items()),
            since=latest_period(site.ledger).start if key.startswith("themes/trend/") else "",
            verdicts=tuple(_tab(site, key, other, name, len(some)) for other, (name, some) in filtered.items()),
        )
        nav = "Themes" if ranked and key == BY_COST else None
        shown = _with_headings([rows[theme] for theme in themes])
        yield from site.list_pages(key, "Recurring themes", "themes.html", shown, THEMES_PER_PAGE, view, nav=nav)
    for theme in ranked:
        yield from theme_pages(site, theme)


def _filtered(site: Site) -> dict[str, tuple[str, list[Theme]]]:
    """The name and the themes of each shorter list that has any, by its address."""
    firm = [theme for theme in site.themes.firm if theme.items]
    lists = {
        f"themes/verdict/{kind or 'unknown'}": (name, [theme for theme in firm if _kind(theme) == kind])
        for kind, name in (*VERDICTS.items(), (None, "Cannot tell"))
    }
    for trend in ("rising", "new"):
        lists[f"themes/trend/{trend}"] = (trend.capitalize(), [theme for theme in firm if theme.trend == trend])
    lists["themes/by/declined"] = ("Declined", [theme for theme in firm if theme.declined])
    return {key: (name, themes) for key, (name, themes) in lists.items() if themes}


def _kind(theme: Theme) -> VerdictKind | None:
    return theme.verdict.kind if theme.verdict else None


def _whole_view(site: Site, *, has_axes: bool) -> ThemesView:
    firm = site.themes.firm
    held = len({item for theme in firm for item in theme.items})
    return ThemesView(
        len(firm), len(site.themes.ranked) - len(firm), held, len(site.ledger.items), "", (), (), has_axes
    )


def _tab(site: Site, current: str, key: str, name: str, count: int | None) -> Tab:
    return Tab(name, count, None if key == current else site.links.page(key))


def _with_headings(rows: Sequence[Row]) -> list[Row]:
    """Each page says where its loose suggestions begin."""
    marked = list(rows)
    for number, row in enumerate(rows):
        if not row.firm and (number % THEMES_PER_PAGE == 0 or rows[number - 1].firm):
            marked[number] = replace(row, opens_loose=True)
    return marked


def _detail(theme: Theme) -> str:
    if adds_to_name(theme):
        return theme.sentence
    says_more = any(phrase.lower() not in theme.name.lower() for phrase in theme.keywords.split(", "))
    return theme.keywords if says_more else ""


def _row(site: Site, theme: Theme) -> Row:
    return Row(
        link=theme_link(site, theme),
        firm=theme.firm,
        tags=tuple(filter(None, (theme.group, CHOSEN_BY.get(theme.origin), theme.trend))),
        detail=_detail(theme),
        badge=verdict_badge(theme),
        evidence=verdict_evidence(theme),
        declined=theme.declined,
        count=len(theme.items),
        retros=theme.retros,
        latest=theme.items[-1].date if theme.items else None,
        costs=cost_phrase(theme.items) if any(cost_counts(theme.items)) else "",
        axis=axis_of(site, theme),
    )
