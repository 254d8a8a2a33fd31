"""The friction dashboards, each a period beside the one before; a page for each label; and the diagnostic lenses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from markupsafe import Markup

from mkdocs_retros.insight.comparison import Trend, compare_costs, tells_costs
from mkdocs_retros.insight.incidents import middle
from mkdocs_retros.insight.ledger import FrictionRecord, Record, is_costly, newest_first, retros_with
from mkdocs_retros.insight.stages import Stages
from mkdocs_retros.insight.trends import FEWEST_TO_COMPARE, Period, all_time, latest_period, previous_period
from mkdocs_retros.insight.wording import count, rough_duration
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.entries import Lens
from mkdocs_retros.render.charts import UNLABELLED, Swatch, labels_of
from mkdocs_retros.render.context import Site, Values
from mkdocs_retros.render.output import Later, Page, Searchable
from mkdocs_retros.render.views.briefing import costly_href, trend_view
from mkdocs_retros.render.views.common import Chip, Citation, Link, chip, source, tabs
from mkdocs_retros.render.views.friction import (
    NONE,
    WHO_CAUGHT,
    friction_chart,
    friction_views,
    tells_catchers,
    themes_among,
)

KEY, ALL_TIME = "friction/", "friction/period/all"
LATEST = 5
# With this share of at least so many labelled items, `other` is hiding a label.
OTHER_SHARE, FEWEST_LABELLED = 0.25, 12
ITEMS_PER_PAGE = 60
# A label's name must find its page before any issue with those words in its title.
LABEL_BOOST = 1000
FINDINGS_PER_PAGE, FINDINGS_SHOWN = 80, 4
LENSES = {
    "model-fit": ("Model fit", "Was each model right for the work that it was given?"),
    "escalation-delay": ("Escalation delay", "How long did the agent stay on one error before it changed course?"),
    "unused-tools": ("Unused tools", "Was a tool or helper at hand that would have prevented the friction?"),
    "feedback-loop": ("Feedback loop", "Were checks run along the way, or only at the end?"),
    "other": ("Other diagnostics", "Entries that name none of the four lenses."),
}

Items = Sequence[FrictionRecord]


class Amount(NamedTuple):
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


class Row(NamedTuple):
    """One label, stage, package, group or catcher."""

    name: Link  # with no `href` unless it has a page
    chip: Chip | None
    now: Amount
    before: Amount | None


def pages(site: Site) -> Iterator[Later]:
    """The dashboard of everything, the same for all time, and that of each package."""
    period, whole = latest_period(site.ledger), all_time(site.ledger)
    period = period if period.items else whole
    views = {KEY: (f"The latest {period.days} days", None), ALL_TIME: ("All time", None)} if period.start else {}

    def dashboard(key: str, shown: Period, package: str | None) -> Iterator[Page]:
        values = _Scope(site, shown, package).dashboard() | {"tabs": [] if package else tabs(site, views, key)}
        title, about = (package, "Friction in this package") if package else ("Friction", "Friction dashboard")
        search = None if key == ALL_TIME else Searchable(title, about, boost=100)
        nav = title if key == KEY and site.ledger.all_items else None
        yield site.page(key, title, "friction.html", values, nav=nav, search=search)

    for key, shown in zip(views or [KEY], (period, whole), strict=False):
        yield Later(key, partial(dashboard, key, shown, None))
    for name, key in site.links.package_keys.items():
        is_active = len(period.of_package(name).reviews) >= FEWEST_TO_COMPARE
        yield Later(key, partial(dashboard, key, period if is_active else whole, name))


class _Scope:
    """A period and the one before, of a package or of everything."""

    def __init__(self, site: Site, period: Period, package: str | None) -> None:
        self.site, self.package, self.stages = site, package, site.derived(Stages)
        self.now, self.before = period, previous_period(site.ledger, period)
        if package:
            self.now, self.before = period.of_package(package), self.before and self.before.of_package(package)
        if self.before and len(self.before.reviews) < FEWEST_TO_COMPARE:
            self.before = None

    def dashboard(self) -> Values:
        site, now, costs = self.site, self.now, compare_costs(self.now, self.before)
        breakdowns = dict(self._breakdowns())
        return {
            "package": self.package,
            "period": now.name,
            "days": self.before.days if self.before else None,
            "whole": self._row("", now.items, self.before.items if self.before else (), {}) if now.items else None,
            "retros_href": site.links.reviewed(package=self.package, **now.dates),
            "trend": trend_view(site, Trend(costs), self.package) if costs else None,
            "chart": None if costs else friction_chart(site, now, package=self.package),
            "breakdowns": breakdowns,
            "crossing": self._crossing(breakdowns["labels"]) if {"labels", "stages"} <= breakdowns.keys() else None,
            "durations": tuple(self._durations()),
            "other": self._other(),
            "themes": themes_among(site, now.items) if self.package else (),
            "latest": () if "labels" in breakdowns else friction_views(site, newest_first(now.items)[:LATEST]),
            "has_lenses": bool(site.ledger.lenses) and not self.package,
        }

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
            rows.append(row._replace(chip=chip(self.site, value)) if facet == "label" else row)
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

    def _crossing(self, labels: Sequence[Row]) -> Values:
        """Labels down and stages across. Each cell is a count and the link to its items."""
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
        return {"stages": [*stages[:-1], "Not stated"], "rows": rows, "most": most}

    def _durations(self) -> Iterator[tuple[str, str, str]]:
        """Two stages, and the time between them now and before."""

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


def labels(site: Site) -> Iterator[Later]:
    """A page for each label, with its items newest first."""
    for swatch in site.swatches.values():
        if swatch.id != UNLABELLED:
            key = site.links.key("friction", swatch.id)
            yield Later(key, partial(_label_pages, site, key, swatch))


def _label_pages(site: Site, key: str, swatch: Swatch) -> Iterator[Page]:
    items = [item for item in site.ledger.items if swatch.id in item.entry.labels]
    values = {
        "swatch": swatch,
        "all_items": len(site.ledger.items),
        "retros": retros_with(items),
        "all_retros": len(site.ledger.reviews),
        "inferred": sum(item.entry.inferred for item in items),
        "chart": friction_chart(site, all_time(site.ledger), label=swatch.id),
        "themes": themes_among(site, items),
    }
    # Without its colon, "other" is a stop word and is never indexed.
    search = Searchable(f"{swatch.name}: label", swatch.description, boost=LABEL_BOOST)
    views = friction_views(site, newest_first(items))
    return site.list_pages(key, swatch.name, "label.html", views, ITEMS_PER_PAGE, values, search=search)


def lenses(site: Site) -> Iterator[Page]:
    """Each diagnostic lens that has entries, with those that found nothing on a page apart; and the index."""
    views: list[Values] = []
    newest = newest_first(site.ledger.lenses)
    for id, (name, question) in LENSES.items():
        if not (every := [lens for lens in newest if id in (lens.entry.names or ("other",))]):
            continue
        found = [_finding(site, lens) for lens in every if lens.entry.notable]
        view = {"id": id, "name": name, "question": question, "total": len(every), "found": len(found)}
        views.append(view | {"preview": found[:FINDINGS_SHOWN]})
        yield from site.list_pages(f"lenses/{id}", name, "lens.html", found, FINDINGS_PER_PAGE, view)
        if clear := [_finding(site, lens) for lens in every if not lens.entry.notable]:
            title = f"{name}: all clear"
            yield from site.list_pages(f"lenses/{id}/clear", title, "lens.html", clear, FINDINGS_PER_PAGE, view)
    toc = [Heading(2, view["name"], view["id"]) for view in views]
    yield site.page("lenses/", "Diagnostic lenses", "lenses.html", {"lenses": views}, toc=toc)


def _finding(site: Site, lens: Record[Lens]) -> tuple[Citation, Markup]:
    return source(site, lens), site.prose(lens.entry.html, lens.document)
