"""The overview: whether the fixes stuck, the headline figures, the trend, and what is new."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.insight.ledger import newest_first
from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.insight.themes.sentences import verdict_sentence
from mkdocs_retros.insight.trends import Period, latest_against_previous, trend
from mkdocs_retros.insight.wording import count, percent, shorten
from mkdocs_retros.render import charts
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.pages import actions, roadmaps
from mkdocs_retros.render.palette import Swatch
from mkdocs_retros.render.views.actions import action_view
from mkdocs_retros.render.views.common import Badge, Link, document_link
from mkdocs_retros.render.views.friction import FrictionView, OtherGrowth, friction_views, label_trend, other_growth
from mkdocs_retros.render.views.progress import ProgressBar, progress_bar
from mkdocs_retros.render.views.themes import theme_link
from mkdocs_retros.render.views.work import WorkItem, work_items

LATEST = 6
WINS = Swatch("wins", "wins", "#009e73", initials="W")
FRICTION = Swatch("friction", "friction", "#d55e00", initials="F")
CARDS = (
    ("came-back", "came back after a change", "Nothing has come back after a change."),
    ("no-change", "recurring with no change", "Every theme has had a change."),
    ("quiet", "quiet since a change", "No theme has gone quiet after a change."),
)


@dataclass(frozen=True)
class Figure:
    """A large number, and what it rests on."""

    name: str
    value: str
    basis: str
    href: str


@dataclass(frozen=True)
class Card:
    """The themes with one outcome."""

    kind: str
    name: str
    nothing: str
    count: int
    first: tuple[tuple[Link, str], ...]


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
    themes: int
    cards: tuple[Card, ...]
    recurring: tuple[tuple[Link, str, Link], ...]
    window: tuple[int, str] | None  # days, and the last of them
    figures: list[Figure]
    before: dict[str, Figure]
    chart: charts.Columns | None
    labelled: bool
    other: OtherGrowth | None
    latest: list[WorkItem]
    newest_items: tuple[FrictionView, ...]
    all_items: int
    open_roadmaps: tuple[tuple[Link, ProgressBar], ...]
    open_actions: tuple[tuple[str | None, Link, Badge], ...]
    undone: int
    all_actions: int


def pages(site: Site) -> Iterator[Page]:
    """The overview, or what stands for it when nothing was found."""
    title = site.linked.settings.title
    if not site.linked.documents:
        yield site.page("", title, "start.html", StartView(bool(site.linked.corpus.diagnostics)), nav="Overview")
        return
    search = Searchable(title, "Overview of the retros")
    yield site.page("", title, "overview.html", _view(site), nav="Overview", search=search)


def _view(site: Site) -> Overview:
    linked, ledger, themes = site.linked, site.ledger, site.themes.ranked
    compared = latest_against_previous(ledger.reviews, ledger.items)
    whole = Period("", "", ledger.reviews, ledger.items)
    labelled = any(item.entry.labels for item in ledger.items)
    kinds = Counter(document.kind for document in linked.corpus.documents)
    chart = label_trend(site, ledger.reviews, ledger.items) if labelled else _wins_against_friction(site)
    undone = [action for action in actions.in_order(site) if not action.entry.done]
    shown = 0 if chart and themes else 3 if chart or themes else LATEST
    return Overview(
        kinds=tuple((kind, kinds[kind]) for kind in ("retro", "plan", "roadmap") if kinds[kind]),
        span=ledger.span,
        errors=sum(diagnostic.severity == "error" for diagnostic in linked.corpus.diagnostics),
        themes=len(themes),
        cards=tuple(_card(site, *card) for card in CARDS if any(theme.fixes for theme in themes)),
        recurring=tuple((theme_link(site, theme), theme.sentence, _extent(site, theme)) for theme in themes[:LATEST]),
        window=(compared[0], compared[1].end) if compared else None,
        figures=_figures(site, compared[1] if compared else whole) if ledger.reviews else [],
        before={figure.name: figure for figure in _figures(site, compared[2])} if compared else {},
        chart=chart,
        labelled=labelled,
        other=other_growth(site, ledger.items),
        latest=work_items(site)[:LATEST],
        newest_items=friction_views(site, newest_first(ledger.items)[:shown]),
        all_items=len(ledger.items),
        open_roadmaps=tuple(
            (document_link(site, progress.document), progress_bar(progress))
            for progress in roadmaps.in_order(site)
            if progress.is_open
        )[:5],
        open_actions=tuple(
            (one.date, Link(shorten(one.entry.text, 100), site.links.entry(one)), action_view(site, one).badge)
            for one in undone[:5]
        ),
        undone=len(undone),
        all_actions=len(ledger.actions),
    )


def _extent(site: Site, theme: Theme) -> Link:
    return Link(f"{len(theme.items)} in {count(theme.retros, 'retro')}", site.links.explore(theme=theme.id))


def _card(site: Site, kind: str, name: str, nothing: str) -> Card:
    def told(theme: Theme) -> str:
        return (
            f"{len(theme.items)} times, in {count(theme.retros, 'retro')}."
            if kind == "no-change"
            else verdict_sentence(theme)
        )

    some = [theme for theme in site.themes.ranked if theme.outcome.kind == kind]
    return Card(kind, name, nothing, len(some), tuple((theme_link(site, theme), told(theme)) for theme in some[:3]))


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
