"""The friction dashboard, and the same for each package."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from mkdocs_retros.insight.ledger import FrictionRecord, Review, is_counted, newest_first
from mkdocs_retros.insight.themes.theme import cost_counts
from mkdocs_retros.model.entries import Cost
from mkdocs_retros.render import charts
from mkdocs_retros.render.charts import Bar, Bars
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.links import NO_PACKAGE
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.palette import Swatch
from mkdocs_retros.render.views.common import Link, chip
from mkdocs_retros.render.views.figures import Figures, figures, tells_catchers, wins_against_friction
from mkdocs_retros.render.views.friction import (
    NONE,
    WHO_CAUGHT,
    FrictionView,
    OtherGrowth,
    friction_views,
    label_trend,
    other_growth,
)
from mkdocs_retros.render.views.themes import ThemeShare, themes_among

LATEST, LATEST_OF_USER = 10, 3
UNSTATED = "var(--rt-unstated)"
COSTS: tuple[tuple[Cost | None, str, str], ...] = (
    ("shipped", "Reached a release or users", "var(--rt-bad)"),
    ("rework", "Rework", "var(--rt-warn)"),
    ("minor", "Minor", "var(--rt-bar)"),
    (None, "Not stated", UNSTATED),
)
# A cell's shade, in per cent, when it holds all of its package's items. A package with fewer than ten stays paler.
DARKEST, FEWEST_FOR_FULL_SHADE = 60, 10


@dataclass(frozen=True)
class Scope:
    """The retros of a package, or of all, and their entries of friction on every side."""

    package: str | None
    reviews: Sequence[Review]
    entries: Sequence[FrictionRecord]

    @property
    def items(self) -> list[FrictionRecord]:
        """Those that are counted."""
        return [item for item in self.entries if is_counted(item.entry)]


@dataclass(frozen=True)
class Cell:
    """How many of a package's items have a label."""

    label: str
    count: int
    heat: int


@dataclass(frozen=True)
class PackageRow:
    """A package in the table of labels."""

    link: Link
    filter: str
    retros: int
    count: int
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class Dashboard:
    """The view of `friction.html`."""

    package: str | None
    total: int
    retros: int
    chart: charts.Columns | None
    groups: Bars | None
    costs: Bars | None
    labels: Bars | None
    several_labels: bool  # on some item
    inferred: int
    catchers: Bars | None
    sides: Bars | None
    other: OtherGrowth | None
    candidates: tuple[ThemeShare, ...]
    columns: tuple[Swatch, ...]
    latest: tuple[FrictionView, ...]
    user_side: tuple[FrictionView, ...]
    user_total: int
    # only on a package's page
    themes: tuple[ThemeShare, ...] = ()
    # only on the page of everything
    figures: Figures | None = None
    against_wins: bool = False  # the chart has wins beside friction, for want of labels
    packages: tuple[PackageRow, ...] = ()
    lenses: int = 0  # entries that found something


def pages(site: Site) -> Iterator[Page]:
    """The dashboard of everything, and of each package."""
    ledger, packages = site.ledger, _by_package(site)
    view = _of_everything(site, packages.values())
    search = Searchable("Friction", "Friction dashboard", boost=100)
    nav = "Friction" if ledger.all_items else None
    yield site.page("friction/", "Friction", "friction.html", view, nav=nav, search=search)
    for name, key in site.links.package_keys.items():
        view = _of_package(site, packages.get(name, Scope(name, (), ())))
        yield site.page(
            key, name, "friction.html", view, search=Searchable(name, "Friction in this package", boost=100)
        )


def _by_package(site: Site) -> dict[str | None, Scope]:
    reviews, entries = defaultdict(list), defaultdict(list)
    for review in site.ledger.reviews:
        reviews[review.document.package].append(review)
    for item in site.ledger.all_items:
        entries[item.document.package].append(item)
    largest_first = sorted(reviews, key=lambda name: (-len(reviews[name]), name or ""))
    return {name: Scope(name, reviews[name], entries[name]) for name in largest_first}


def _dashboard(site: Site, scope: Scope) -> Dashboard:
    """What is shown of every scope."""
    items, package = scope.items, scope.package
    labels = []
    if any(item.entry.labels for item in items):
        labels = charts.label_counts(items).most_common()
    chart = label_trend(site, scope.reviews, items, package)
    user_side = [item for item in newest_first(scope.entries) if not is_counted(item.entry)]
    return Dashboard(
        package=package,
        total=len(items),
        retros=len(scope.reviews),
        chart=chart,
        groups=_group_bars(site, scope),
        costs=_cost_bars(site, scope),
        labels=_label_bars(site, scope, labels),
        several_labels=any(len(item.entry.labels) > 1 for item in items),
        inferred=sum(item.entry.inferred for item in items),
        catchers=_catcher_bars(site, scope),
        sides=_side_bars(site, scope),
        other=other_growth(site, items, package),
        candidates=themes_among(site, [item for item in items if "other" in item.entry.labels]),
        columns=tuple(site.swatches[label] for label, _ in labels),
        latest=() if labels and chart else friction_views(site, newest_first(items)[:LATEST]),
        user_side=friction_views(site, user_side[:LATEST_OF_USER]),
        user_total=len(user_side),
    )


def _of_everything(site: Site, packages: Collection[Scope]) -> Dashboard:
    ledger = site.ledger
    view = _dashboard(site, Scope(None, ledger.reviews, ledger.all_items))
    if not view.columns and (against_wins := wins_against_friction(site)):
        view = replace(view, chart=against_wins, against_wins=True)
    if len(packages) > 1 and view.total:
        view = replace(view, packages=tuple(_package_row(site, one, view.columns) for one in packages))
    return replace(view, figures=figures(site), lenses=sum(lens.entry.notable for lens in ledger.lenses))


def _of_package(site: Site, scope: Scope) -> Dashboard:
    return replace(_dashboard(site, scope), themes=themes_among(site, scope.items))


def _label_bars(site: Site, scope: Scope, labels: Sequence[tuple[str, int]]) -> Bars | None:
    rows = []
    for label, count in labels:
        href = site.links.explore(label=label, package=scope.package)
        rows.append(Bar(label, count, href, site.swatches[label].colour, chip(site, label)))
    return Bars(tuple(rows), len(scope.items)) if rows else None


def _group_bars(site: Site, scope: Scope) -> Bars | None:
    """The families of `retro-themes.yml`, which are the taxonomy of a team that writes no labels."""
    items = set(scope.items)
    held = {
        name: items.intersection(item for theme in themes for item in theme.items)
        for name, themes in site.themes.groups().items()
    }
    if not any(held.values()):
        return None
    rows = [
        Bar(name, len(some), site.links.explore(group=name, package=scope.package))
        for name, some in sorted(held.items(), key=lambda pair: -len(pair[1]))
        if some
    ]
    rest = items.difference(*held.values())
    rows.append(Bar("In no group", len(rest), site.links.explore(group=NONE, package=scope.package), UNSTATED))
    return Bars(tuple(rows), len(items))


def _cost_bars(site: Site, scope: Scope) -> Bars | None:
    """None for postmortems alone: each of their causes reached users, so the bars would tell nothing apart."""
    counts = cost_counts(scope.items)
    if counts.keys() <= {None} or all(item.document.incident for item in scope.items):
        return None
    rows = (
        Bar(name, counts.get(cost, 0), site.links.explore(cost=cost or NONE, package=scope.package), colour)
        for cost, name, colour in COSTS
    )
    return Bars(tuple(rows), len(scope.items))


def _catcher_bars(site: Site, scope: Scope) -> Bars | None:
    counts = Counter[str](item.entry.caught_by or NONE for item in scope.items)
    if counts.keys() <= {NONE} or not tells_catchers(site):
        return None
    rows = []
    for who, name in WHO_CAUGHT.items():
        colour = UNSTATED if who == NONE else "var(--rt-bar)"
        rows.append(Bar(name, counts[who], site.links.explore(caught=who, package=scope.package), colour))
    return Bars(tuple(rows), counts.total())


def _side_bars(site: Site, scope: Scope) -> Bars | None:
    counts = Counter(item.entry.side for item in scope.entries)
    if len(counts) < 2:
        return None
    rows = (
        Bar(side.capitalize(), count, site.links.explore(side=side, package=scope.package))
        for side, count in counts.most_common()
    )
    return Bars(tuple(rows), counts.total())


def _package_row(site: Site, scope: Scope, columns: Sequence[Swatch]) -> PackageRow:
    items = scope.items
    counts, whole = charts.label_counts(items), max(len(items), FEWEST_FOR_FULL_SHADE)
    cells = tuple(Cell(column.id, counts[column.id], round(DARKEST * counts[column.id] / whole)) for column in columns)
    link = Link(scope.package or "No package", site.links.package(scope.package))
    return PackageRow(link, scope.package or NO_PACKAGE, len(scope.reviews), len(items), cells)
