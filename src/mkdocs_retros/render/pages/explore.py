"""The explorer's page, and the data that its script filters."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mkdocs_retros.insight.ledger import FrictionRecord, Review, newest_first
from mkdocs_retros.insight.stages import Stages
from mkdocs_retros.insight.themes.theme import Theme
from mkdocs_retros.render.addresses import address
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.exports.corpus import CSV_COLUMNS
from mkdocs_retros.render.output import Later, Page, Searchable, script
from mkdocs_retros.render.views.common import plain_text
from mkdocs_retros.render.views.friction import CATCHERS, NONE, WHO_CAUGHT, friction_views, tells_catchers

DATA, WITHOUT_SCRIPT = "explore/items.js", 30
# Stands around a code span, so that the script never has to trust HTML.
CODE_MARK = "\x02"
COSTS = (("shipped", "Reached a release"), ("rework", "Rework"), ("minor", "Minor"), (NONE, "Not stated"))
SIDES = ("agent", "team", "user")


class Facet(NamedTuple):
    """A list to choose from. One that tells nothing here is hidden, unless a link sets it."""

    parameter: str
    name: str
    options: tuple[tuple[str, str], ...]  # a value and its name
    shown: bool


def pages(site: Site) -> Iterator[Page | Later]:
    """The page, which lists the newest items for a reader without JavaScript, and a script with every item."""
    items = newest_first(site.ledger.all_items)
    yield Later(DATA, lambda: [script(DATA, _data(site, items))])
    view = {
        "total": len(items),
        "newest": friction_views(site, items[:WITHOUT_SCRIPT]),
        "swatches": site.swatches.values(),
        "costs": COSTS,
        "has_costs": any(item.entry.cost for item in items),
        "facets": _facets(site, items),
    }
    search = Searchable("Explore", "Filter every friction item")
    yield site.page("explore/", "Explore", "explore.html", view, nav="Explore" if items else None, search=search)


def _facets(site: Site, items: Sequence[FrictionRecord]) -> tuple[Facet, ...]:
    used_sides = {item.entry.side for item in items}
    sides = [(side, side.capitalize()) for side in SIDES if side in used_sides]
    packages = sorted({(item.document.package or NONE, item.document.package or "No package") for item in items})
    stages = [(name, name) for name in sorted(set(site.derived(Stages).arose_in.values()))]
    groups = [(name, name) for name in site.themes.groups()]
    themes = [(theme.id, theme.keywords) for theme in site.themes.ranked]
    return (
        Facet("arose_in", "Arose in", (*stages, (NONE, "Not stated")), bool(stages)),
        Facet("caught", "Caught by", tuple(WHO_CAUGHT.items()), tells_catchers(site)),
        Facet("side", "Side", (("counted", "All but the user"), *sides), len(sides) > 1),
        Facet("package", "Package", tuple(packages), len(packages) > 1),
        Facet("group", "Group", (*groups, (NONE, "In no group")), bool(groups)),
        Facet("theme", "Theme", (*themes, (NONE, "In no theme")), bool(themes)),
    )


def _data(site: Site, items: Sequence[FrictionRecord]) -> dict[str, object]:
    # Retros with no friction are sent too, since the count says how many of all retros have an item.
    reviews = dict.fromkeys([*site.ledger.reviews, *(item.review for item in items)])
    numbers = {review: number for number, review in enumerate(reviews)}
    site_url = site.linked.settings.host.site_url
    return {
        "columns": CSV_COLUMNS,
        "site_url": f"{site_url.rstrip('/')}/" if site_url else None,
        "catchers": CATCHERS,
        "labels": {swatch.id: {"name": swatch.name, "colour": swatch.colour} for swatch in site.swatches.values()},
        "themes": {theme.id: _theme(site, theme) for theme in site.themes.ranked},
        "retros": [_retro(site, review) for review in reviews],
        "items": [{"retro": numbers[item.review], **_item(site, item)} for item in items],
    }


def _theme(site: Site, theme: Theme) -> dict[str, object]:
    url = address(site.links.theme(theme))
    return {"name": theme.name, "keywords": theme.keywords, "group": theme.group, "url": url}


def _retro(site: Site, review: Review) -> dict[str, object]:
    document = review.document
    return {
        "name": site.short_name(document),
        "path": document.path,
        "issue": document.issue,
        "package": document.package,
        "date": review.date,
    }


def _item(site: Site, item: FrictionRecord) -> dict[str, object]:
    """Fields are named as the CSV's columns are. Empty ones are left out, for weight."""
    friction, themes = item.entry, site.themes.of_item.get(item, ())
    pieces = plain_text(friction.html, CODE_MARK).split(CODE_MARK)
    fields: dict[str, object] = {
        "id": friction.id,
        "line": friction.line,
        "url": address(site.links.entry(item)),
        "stage": item.document.stages[friction.stage].name,
        "arose_in": site.derived(Stages).arose_in.get(item),
        "labels": friction.labels,
        "inferred": friction.inferred,
        "side": friction.side,
        "caught_by": friction.caught_by,
        "cost": friction.cost,
        "impact": friction.impact,
        "themes": [theme.id for theme in themes],
        "suggested": [theme.id for theme in themes if not theme.firm or item in theme.placed],
        "pieces": pieces,
    }
    sent = {name: value for name, value in fields.items() if value}
    if friction.text != "".join(pieces):
        sent["text"] = friction.text
    return sent
