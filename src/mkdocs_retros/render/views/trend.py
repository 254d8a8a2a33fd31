"""Whether things are improving: the answer, its chart, and how much of the retros it rests on."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.insight.comparison import HEADLINES, Comparison, Figure, Trend
from mkdocs_retros.insight.incidents.archive import Archive
from mkdocs_retros.insight.trends import UNITS, Period, all_time, history
from mkdocs_retros.insight.wording import count
from mkdocs_retros.link.series import series_of
from mkdocs_retros.model.document import Document
from mkdocs_retros.render.charts import Columns, Series, columns
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.actions import actions_href
from mkdocs_retros.render.views.common import Badge, Link
from mkdocs_retros.render.views.incidents import incidents_chart, promises_chart, table_href

COSTLY = ("shipped", "rework")
COST_SERIES = (Series("reached a release", "shipped"), Series("cost rework", "rework"))
MOST_PACKAGES = 4
# A gap in the reading is told when it touches this share of a series, and this share of all retros.
SHARE_OF_SERIES, SHARE_OF_ALL = 0.2, 0.05


@dataclass(frozen=True)
class PackageTrend:
    """One package's costly items per retro."""

    package: Link
    before: Link
    latest: Link
    badge: Badge


@dataclass(frozen=True)
class TrendView:
    """What `answer` of `parts/briefing.html` draws."""

    badge: Badge
    sentences: tuple[str, ...]
    measure: str | None
    chart: Columns | None
    basis: tuple[tuple[Link, Link | None], ...]  # of the latest period and the one before: a count, and its whole
    packages: tuple[PackageTrend, ...]


def trend_view(site: Site, trend: Trend, package: str | None = None) -> TrendView:
    """The answer for everything, or for one package."""
    badge, overall = Badge(trend.direction, trend.headline), trend.overall
    if not overall:
        return TrendView(badge, trend.sentences, None, None, (), ())
    basis = tuple(_basis(site, overall, one, package) for one in (overall.latest, overall.previous) if one)
    packages = tuple(
        PackageTrend(
            Link(name, site.links.package(name)),
            _rate(site, one.previous, name),
            _rate(site, one.latest, name),
            Badge(one.direction, HEADLINES[one.direction]),
        )
        for name, one in list(trend.packages.items())[:MOST_PACKAGES]
        if one.previous
    )
    return TrendView(badge, trend.sentences, overall.measure, _chart(site, overall, package), basis, packages)


def costly_href(site: Site, period: Period, package: str | None = None, **filters: str) -> str:
    """The explorer on a period's costly items, the worst first."""
    return site.links.explore(cost=COSTLY, package=package, sort="cost", **period.dates | filters)


def _chart(site: Site, overall: Comparison, package: str | None) -> Columns | None:
    whole, latest = all_time(site.ledger), overall.latest.period
    if overall.measure == "incidents":
        days = (one.date for one in site.derived(Archive).incidents)
        drawn = history(whole, days, latest, ["quarter"] if latest.start and latest.days > 90 else UNITS)
        return incidents_chart(site, drawn, overall)
    whole = whole.of_package(package) if package else whole
    drawn = history(whole, (review.date for review in whole.reviews), latest)
    if overall.measure == "promises":
        return promises_chart(site, drawn, overall)

    def measure(period: Period, series: Series) -> tuple[int, str]:
        href = site.links.explore(cost=series.shade, package=package, **period.dates)
        return sum(item.entry.cost == series.shade for item in period.items), href

    return columns(drawn, COST_SERIES, measure, per_retro=True, compared=overall)


def _basis(site: Site, compared: Comparison, figure: Figure, package: str | None) -> tuple[Link, Link | None]:
    dates = figure.period.dates
    if compared.measure == "incidents":
        return Link(count(figure.count, "incident"), table_href(site, **dates)), None
    if compared.measure == "promises":
        kept = Link(f"{figure.count:,} kept", actions_href(site, "done", **dates))
        return kept, Link(f"{figure.total:,} with a known fate", "")
    retros = Link(count(figure.total or 0, "retro"), site.links.reviewed(package=package, **dates))
    return Link(count(figure.count, "costly item"), costly_href(site, figure.period, package)), retros


def _rate(site: Site, figure: Figure, package: str) -> Link:
    title = f"{count(figure.count, 'costly item')} in {count(figure.total or 0, 'retro')}"
    return Link(figure.text, costly_href(site, figure.period, package), title)


def reading_gaps(site: Site) -> tuple[str, ...]:
    """A sentence for each large gap in what was read, the largest first."""
    by_series = defaultdict(list)
    for retro in site.ledger.retros:
        by_series[series_of(retro.path)].append(retro)
    total = len(site.ledger.retros)
    fewest = max(SHARE_OF_ALL * total, min(2, total))
    gaps = [gap for name, retros in by_series.items() for gap in _gaps(name, retros) if gap[0] >= fewest]
    return tuple(sentence for _, sentence in sorted(gaps, key=lambda gap: (-gap[0], gap[1])))


def _gaps(series: str, retros: list[Document]) -> Iterator[tuple[int, str]]:
    among, fewest = f"of the {count(len(retros), 'retro')} in `{series or '.'}/`", SHARE_OF_SERIES * len(retros)
    if (empty := sum(map(_gave_nothing, retros))) >= fewest:
        yield empty, f"{empty:,} {among} gave no entries."
    # What a postmortem states, it lists under any heading, and that is read.
    plain = [retro for retro in retros if not retro.incident]
    lacking = [retro for retro in plain if retro.unread and not retro.frictions and not _gave_nothing(retro)]
    if len(lacking) * 2 > len(retros):
        yield len(lacking), f"No friction was read in {len(lacking):,} {among}, which have headings that are not known."
    uses = Counter(title for retro in plain for title in {one.title for one in retro.unread if one.likely})
    for title, files in uses.items():
        if files > 1 and files >= fewest:
            yield files, f"In {files:,} {among}, a list under “{title}” is not counted."


def _gave_nothing(retro: Document) -> bool:
    """One that says "None.", or whose stages have only begun, was understood."""
    is_understood = any(stage.reviewed or (stage.heading and stage.summary) for stage in retro.stages)
    return not (is_understood or retro.wins or retro.frictions or retro.actions or retro.changes or retro.incident)
