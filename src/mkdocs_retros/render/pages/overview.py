"""The overview: whether the fixes stuck, the headline figures, the trend, and what is new."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.insight.ledger import newest_first
from mkdocs_retros.insight.trends import Period, growth_of_other, latest_against_previous, trend
from mkdocs_retros.insight.wording import count
from mkdocs_retros.render import charts
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.pages import actions, friction, roadmaps, timeline
from mkdocs_retros.render.palette import Swatch
from mkdocs_retros.render.templating import percent

LATEST = 6
WINS, FRICTION = (
    Swatch("wins", "wins", "#009e73", initials="W"),
    Swatch("friction", "friction", "#d55e00", initials="F"),
)


@dataclass(frozen=True)
class Figure:
    name: str
    value: str
    basis: str
    href: str


def pages(site: Site) -> Iterator[Page]:
    linked, ledger = site.linked, site.ledger
    title = linked.settings.title
    if not linked.documents:
        yield site.page("", title, "start.html", nav="Overview")
        return
    compared = latest_against_previous(ledger.reviews, ledger.items)
    whole = Period("", "", ledger.reviews, ledger.items)
    labelled = any(item.entry.labels for item in ledger.items)
    dates = [review.date for review in ledger.all_reviews if review.date]
    yield site.page(
        "",
        title,
        "overview.html",
        nav="Overview",
        search=Searchable(title, "Overview of the retros"),
        kinds=Counter(document.kind for document in linked.corpus.documents),
        span=(dates[0], dates[-1]) if dates else None,
        compared=compared,
        figures=_figures(site, compared[1] if compared else whole) if ledger.reviews else [],
        before={figure.name: figure for figure in _figures(site, compared[2])} if compared else {},
        chart=friction.label_trend(site, ledger.reviews, ledger.items) if labelled else _wins_against_friction(site),
        labelled=labelled,
        other=growth_of_other(ledger.items),
        newest_items=newest_first(ledger.items)[:LATEST],
        latest=timeline.work_items(site)[:LATEST],
        open_actions=[action for action in actions.in_order(site) if not action.entry.done],
        open_roadmaps=[progress for progress in roadmaps.in_order(site) if progress.is_open],
    )


def _figures(site: Site, period: Period) -> list[Figure]:
    link, retros, items = site.links, len(period.reviews), period.items
    span = {"from_": period.start, "to": period.end}
    wins = _wins(site, period)
    serial = any(review.stage is not None for review in period.reviews)
    listed = link.reviewed(**span)
    figures = [
        Figure(
            "Retros",
            str(retros),
            "with wins or friction written up" + "; each sitting in a file is one" * serial,
            listed,
        ),
        Figure(
            "Friction per retro",
            f"{period.rate:.1f}",
            f"{count(len(items), 'item')} in {count(retros, 'retro')}",
            link.explore(**span),
        ),
    ]
    if any(item.entry.caught_by for item in site.ledger.items) and items:
        by_user, unstated = (sum(item.entry.caught_by == who for item in items) for who in ("user", None))
        basis = f"{by_user} of {count(len(items), 'item')}" + (f"; {unstated} not stated" if unstated else "")
        figures.append(
            Figure("Caught by the user", percent(by_user, len(items)), basis, link.explore(caught="user", **span))
        )
    figures.append(
        Figure("Wins per retro", f"{wins / retros:.1f}", f"{count(wins, 'win')} in {count(retros, 'retro')}", listed)
    )
    return figures


def _wins(site: Site, period: Period) -> int:
    return sum(site.ledger.wins_in[review] for review in period.reviews)


def _wins_against_friction(site: Site) -> charts.Columns | None:
    def measure(period: Period, swatch: Swatch) -> tuple[int, float, str]:
        span = {"from_": period.start, "to": period.end}
        if swatch is FRICTION:
            return len(period.items), len(period.items), site.links.explore(**span)
        number = _wins(site, period)
        return number, number, site.links.reviewed(**span)

    return charts.columns(trend(site.ledger.reviews, site.ledger.items), [WINS, FRICTION], measure, stacked=False)
