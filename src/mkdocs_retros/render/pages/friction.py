"""The friction dashboard: one period, for everything or for a package, with the period before beside it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from mkdocs_retros.insight.comparison import Trend, compare_costs, tells_costs
from mkdocs_retros.insight.incidents.archive import middle
from mkdocs_retros.insight.ledger import FrictionRecord, is_costly, newest_first
from mkdocs_retros.insight.stages import Stages
from mkdocs_retros.insight.trends import FEWEST_TO_COMPARE, Period, all_time, latest_period, previous_period
from mkdocs_retros.insight.wording import count, rough_duration
from mkdocs_retros.render.charts import Columns
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.palette import labels_of
from mkdocs_retros.render.views.common import Chip, Link, Tab, chip
from mkdocs_retros.render.views.friction import (
    NONE,
    WHO_CAUGHT,
    FrictionView,
    friction_chart,
    friction_views,
    tells_catchers,
)
from mkdocs_retros.render.views.themes import ThemeShare, themes_among
from mkdocs_retros.render.views.trend import TrendView, costly_href, trend_view

KEY, ALL_TIME = "friction/", "friction/period/all"
LATEST = 5
# With this share of at least so many labelled items, `other` is hiding a label.
OTHER_SHARE, FEWEST_LABELLED = 0.25, 12

Items = Sequence[FrictionRecord]


@dataclass(frozen=True)
class Amount:
    """Some of a period's items."""

    items: int
    costly: int
    retros: int
    href: str
    costly_href: str

    @property
    def rate(self) -> float:
        """Items per retro."""
        return self.items / self.retros


@dataclass(frozen=True)
class Row:
    """One label, stage, package, group or catcher."""

    name: Link  # with no `href` unless it has a page
    chip: Chip | None
    now: Amount
    before: Amount | None


@dataclass(frozen=True)
class Crossing:
    """Labels down and stages across. Each cell is a count and the link to its items."""

    stages: tuple[str, ...]
    rows: tuple[tuple[Chip, tuple[tuple[int, str], ...]], ...]
    most: int


@dataclass(frozen=True)
class Dashboard:
    """The view of `friction.html`."""

    package: str | None
    tabs: tuple[Tab, ...]
    period: str
    days: int | None  # of the period before
    whole: Row | None
    retros_href: str
    trend: TrendView | None
    chart: Columns | None  # of all friction, for want of costs
    breakdowns: Mapping[str, tuple[Row, ...]]  # by their anchors
    crossing: Crossing | None
    durations: tuple[tuple[str, str, str], ...]  # two stages, and the time between them now and before
    other: Link | None
    themes: tuple[ThemeShare, ...]
    latest: tuple[FrictionView, ...]
    has_lenses: bool


def pages(site: Site) -> Iterator[Page]:
    """The dashboard of everything, the same for all time, and that of each package."""
    ledger, tabs = site.ledger, {}
    period, whole = latest_period(ledger), all_time(ledger)
    if not period.items:
        period = whole
    if period.start:
        tabs = {KEY: f"The latest {period.days} days", ALL_TIME: "All time"}
    for key, shown in zip(tabs or [KEY], (period, whole), strict=False):
        choices = tuple(Tab(name, None, None if one == key else site.links.page(one)) for one, name in tabs.items())
        view = replace(_Scope(site, shown, None).dashboard(), tabs=choices)
        search = Searchable("Friction", "Friction dashboard", boost=100) if key == KEY else None
        nav = "Friction" if search and ledger.all_items else None
        yield site.page(key, "Friction", "friction.html", view, nav=nav, search=search)
    for name, key in site.links.package_keys.items():
        is_active = len(period.of_package(name).reviews) >= FEWEST_TO_COMPARE
        view = _Scope(site, period if is_active else whole, name).dashboard()
        search = Searchable(name, "Friction in this package", boost=100)
        yield site.page(key, name, "friction.html", view, search=search)


class _Scope:
    """A period and the one before, of a package or of everything."""

    def __init__(self, site: Site, period: Period, package: str | None) -> None:
        self.site, self.package, self.stages = site, package, site.derived(Stages)
        self.now, self.before = period, previous_period(site.ledger, period)
        if package:
            self.now, self.before = period.of_package(package), self.before and self.before.of_package(package)
        if self.before and len(self.before.reviews) < FEWEST_TO_COMPARE:
            self.before = None

    def dashboard(self) -> Dashboard:
        site, now, costs = self.site, self.now, compare_costs(self.now, self.before)
        breakdowns = dict(self._breakdowns())
        return Dashboard(
            package=self.package,
            tabs=(),
            period=now.name,
            days=self.before.days if self.before else None,
            whole=self._row("", now.items, self.before.items if self.before else (), {}) if now.items else None,
            retros_href=site.links.reviewed(package=self.package, **now.dates),
            trend=trend_view(site, Trend(costs), self.package) if costs else None,
            chart=None if costs else friction_chart(site, now, package=self.package),
            breakdowns=breakdowns,
            crossing=self._crossing(breakdowns["labels"]) if {"labels", "stages"} <= breakdowns.keys() else None,
            durations=tuple(self._durations()),
            other=self._other(),
            themes=themes_among(site, now.items) if self.package else (),
            latest=() if "labels" in breakdowns else friction_views(site, newest_first(now.items)[:LATEST]),
            has_lenses=bool(site.ledger.lenses) and not self.package,
        )

    def _breakdowns(self) -> Iterator[tuple[str, tuple[Row, ...]]]:
        site, arose_in = self.site, self.stages.arose_in

        def groups_of(item: FrictionRecord) -> set[str]:
            return {theme.group for theme in site.themes.of_item.get(item, ()) if theme.group}

        found = {
            "labels": self._rows("label", lambda item: item.entry.labels, {}),
            "groups": self._rows("group", groups_of, {NONE: "In no group"}),
            "stages": self._rows("arose_in", lambda item: [arose_in.get(item, NONE)], {NONE: "Not stated"}),
            "packages": self._packages(),
        }
        if tells_catchers(site):
            found["caught"] = self._rows("caught", lambda item: [item.entry.caught_by or NONE], WHO_CAUGHT)
        return ((anchor, rows) for anchor, rows in found.items() if rows)

    def _rows(
        self, facet: str, values_of: Callable[[FrictionRecord], Iterable[str]], names: Mapping[str, str]
    ) -> tuple[Row, ...]:
        """The costliest first, and "not stated" last. None at all when no item states any."""
        now: defaultdict[str, list[FrictionRecord]] = defaultdict(list)
        before: defaultdict[str, list[FrictionRecord]] = defaultdict(list)
        for by_value, items in ((now, self.now.items), (before, self.before.items if self.before else ())):
            for item in items:
                for value in values_of(item) or [NONE]:
                    by_value[value].append(item)
        if now.keys() <= {NONE}:
            return ()
        rows = []
        for value in sorted({*now, *before}, key=lambda value: (value == NONE, *_rank(now[value]), value)):
            row = self._row(names.get(value, value), now[value], before[value], {facet: value})
            rows.append(replace(row, chip=chip(self.site, value)) if facet == "label" else row)
        return tuple(rows)

    def _packages(self) -> tuple[Row, ...]:
        """Each rate is of the package's own retros."""
        names = Counter(review.document.package for review in self.now.reviews)
        rows = []
        for name, retros in names.most_common() if len(names) > 1 else ():
            now, before = self.now.of_package(name), self.before and self.before.of_package(name)
            filters = {"package": name or NONE}
            href = self.site.links.package(name) if name else ""
            earlier = self._amount(before, before.items, filters) if before and before.reviews else None
            link = Link(name or "No package", href, count(retros, "retro"))
            rows.append(Row(link, None, self._amount(now, now.items, filters), earlier))
        return tuple(rows)

    def _row(self, name: str, now: Items, before: Items, filters: dict[str, str]) -> Row:
        earlier = self._amount(self.before, before, filters) if self.before else None
        return Row(Link(name, ""), None, self._amount(self.now, now, filters), earlier)

    def _amount(self, period: Period, items: Items, filters: dict[str, str]) -> Amount:
        filters = {"package": self.package or ""} | filters
        href, costly = self.site.links.explore(**filters | period.dates), costly_href(self.site, period, **filters)
        number = sum(map(is_costly, items)) if tells_costs(period.items) else 0
        return Amount(len(items), number, len(period.reviews), href, costly)

    def _crossing(self, labels: Sequence[Row]) -> Crossing:
        staged = [(item, self.stages.arose_in.get(item, NONE)) for item in self.now.items]
        counts = Counter((label, stage) for item, stage in staged for label in labels_of(item))
        stages = [*(name for name, _ in Counter(stage for _, stage in staged).most_common() if name != NONE), NONE]

        def cell(label: str, stage: str) -> tuple[int, str]:
            href = self.site.links.explore(label=label, arose_in=stage, package=self.package, **self.now.dates)
            return counts[label, stage], href

        rows = tuple(
            (row.chip, tuple(cell(row.name.text, stage) for stage in stages))
            for row in labels
            if row.chip and row.now.items
        )
        most = max(number for (_, stage), number in counts.items() if stage != NONE)
        return Crossing((*stages[:-1], "Not stated"), rows, most)

    def _durations(self) -> Iterator[tuple[str, str, str]]:
        def told(minutes: list[int]) -> str:
            median = rough_duration(middle(minutes) or 0)
            return f"{median} ({count(len(minutes), 'time')})" if len(minutes) >= FEWEST_TO_COMPARE else ""

        before = self.stages.minutes_between(self.before.reviews if self.before else ())
        now = self.stages.minutes_between(self.now.reviews)
        for names, minutes in sorted(now.items(), key=lambda one: -len(one[1])):
            if told(minutes):
                yield " → ".join(names), told(minutes), told(before.get(names, []))

    def _other(self) -> Link | None:
        labelled = [item.entry.labels for item in self.now.items if item.entry.labels]
        other = sum("other" in labels for labels in labelled)
        if len(labelled) < FEWEST_LABELLED or other < OTHER_SHARE * len(labelled):
            return None
        href = self.site.links.explore(label="other", package=self.package, **self.now.dates)
        return Link(f"{other:,} of the {count(len(labelled), 'labelled item')}", href)


def _rank(items: Items) -> tuple[int, int]:
    return -sum(map(is_costly, items)), -len(items)
