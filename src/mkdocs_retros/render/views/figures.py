"""How much was written per retro: large figures, and wins beside friction."""

from dataclasses import dataclass, replace

from mkdocs_retros.insight.ledger import retros_with
from mkdocs_retros.insight.trends import Period, latest_against_previous, trend
from mkdocs_retros.insight.wording import count, day, percent
from mkdocs_retros.render import charts
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.palette import Swatch

WINS = Swatch("wins", "wins", "#009e73", initials="W")
FRICTION = Swatch("friction", "friction", "#d55e00", initials="F")
# Who caught things, and what went well, are shown only for a team that says so of this share of its items or retros.
TELLING_SHARE = 0.25


@dataclass(frozen=True)
class Figure:
    """A large number, and what it rests on."""

    name: str
    value: str
    basis: str
    href: str
    before: "Figure | None" = None


@dataclass(frozen=True)
class Figures:
    """Those of the latest period, or of all retros when there is no earlier period to compare."""

    heading: str
    days: int | None
    figures: tuple[Figure, ...]


def figures(site: Site) -> Figures | None:
    """None when no retro is written up."""
    ledger = site.ledger
    if not ledger.reviews:
        return None
    compared = latest_against_previous(ledger.reviews, ledger.items)
    if not compared:
        return Figures("So far", None, tuple(_of_period(site, Period("", "", ledger.reviews, ledger.items))))
    days, latest, previous = compared
    before = {figure.name: figure for figure in _of_period(site, previous)}
    both = tuple(replace(figure, before=before.get(figure.name)) for figure in _of_period(site, latest))
    return Figures(f"The {days} days to {day(latest.end)}", days, both)


def tells_catchers(site: Site) -> bool:
    """Whether the team says who caught its friction. In a postmortem, "the user" is a customer."""
    items = site.ledger.items
    told = sum(bool(item.entry.caught_by) and not item.document.incident for item in items)
    return told > 0 and told >= TELLING_SHARE * len(items)


def wins_against_friction(site: Site) -> charts.Columns | None:
    """None for a team that does not write its wins down."""

    def measure(period: Period, swatch: Swatch) -> tuple[int, float, str]:
        if swatch is FRICTION:
            return len(period.items), len(period.items), site.links.explore(from_=period.start, to=period.end)
        wins = _wins(site, period)
        return wins, wins, site.links.reviewed(from_=period.start, to=period.end)

    if not _tells_wins(site):
        return None
    return charts.columns(trend(site.ledger.reviews, site.ledger.items), [WINS, FRICTION], measure, stacked=False)


def _tells_wins(site: Site) -> bool:
    reviews = site.ledger.reviews
    told = sum(bool(site.ledger.wins_in[review]) and not review.document.incident for review in reviews)
    return told > 0 and told >= TELLING_SHARE * len(reviews)


def _wins(site: Site, period: Period) -> int:
    return sum(site.ledger.wins_in[review] for review in period.reviews)


def _of_period(site: Site, period: Period) -> list[Figure]:
    span = {"from_": period.start, "to": period.end}
    retros, items, listed = len(period.reviews), period.items, site.links.reviewed(**span)
    written = "with wins or friction written up"
    if any(review.sitting for review in period.reviews):
        written += "; each sitting in a file is one"
    found = [
        Figure("Retros", f"{retros:,}", written, listed),
        Figure("Friction per retro", f"{period.rate:.1f}", _spread(period), site.links.explore(**span)),
    ]
    if items and tells_catchers(site):
        found.append(_caught_by_user(period, site.links.explore(caught="user", **span)))
    if _tells_wins(site):
        wins = _wins(site, period)
        basis = f"{count(wins, 'win')} in {count(retros, 'retro')}"
        found.append(Figure("Wins per retro", f"{wins / retros:.1f}", basis, listed))
    return found


def _spread(period: Period) -> str:
    """The explorer counts the retros that have an item, so both numbers are given where they differ."""
    having, retros = retros_with(period.items), len(period.reviews)
    if having in (0, retros):
        return f"{count(len(period.items), 'item')} in {count(retros, 'retro')}"
    return f"{count(len(period.items), 'item')}, in {having:,} of the {count(retros, 'retro')}"


def _caught_by_user(period: Period, href: str) -> Figure:
    catchers = [item.entry.caught_by for item in period.items]
    basis = f"{catchers.count('user')} of {count(len(catchers), 'item')}"
    if None in catchers:
        basis += f"; {catchers.count(None)} not stated"
    return Figure("Caught by the user", percent(catchers.count("user"), len(catchers)), basis, href)
