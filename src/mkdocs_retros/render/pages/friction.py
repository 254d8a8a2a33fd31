"""The friction dashboard, the same for each package, and a page for each label."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from mkdocs_retros.insight.ledger import FrictionRecord, Review, newest_first
from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.insight.trends import growth_of_other, trend
from mkdocs_retros.render import charts
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.palette import UNLABELLED, labels_of

ITEMS_PER_PAGE = 60
MOST_THEMES = 8
# A label's name must find its page before any issue with those words in its title.
LABEL_BOOST = 1000


def pages(site: Site) -> Iterator[Page]:
    ledger = site.ledger
    reviews: defaultdict[str | None, list[Review]] = defaultdict(list)
    items: defaultdict[str | None, list[FrictionRecord]] = defaultdict(list)
    for review in ledger.reviews:
        reviews[review.document.package].append(review)
    for item in ledger.all_items:
        items[item.document.package].append(item)
    packages = [
        (name, len(reviews[name]), len(counted), charts.label_counts(counted))
        for name in sorted(reviews, key=lambda name: (-len(reviews[name]), name or ""))
        for counted in [_counted(items[name])]
    ]
    nav = "Friction" if ledger.all_items else None
    yield _dashboard(site, "friction/", "Friction", ledger.reviews, ledger.all_items, nav=nav, packages=packages)
    for name, key in site.links.package_keys.items():
        yield _dashboard(site, key, name, reviews[name], items[name], package=name)
    yield from _labels(site)


def _counted(items: Sequence[FrictionRecord]) -> list[FrictionRecord]:
    return [item for item in items if item.entry.side != "user"]


def label_trend(
    site: Site,
    reviews: Sequence[Review],
    items: Sequence[FrictionRecord],
    package: str | None = None,
    only: str | None = None,
) -> charts.Columns | None:
    measure = charts.by_label(
        lambda period, swatch: site.links.explore(label=swatch.id, package=package, from_=period.start, to=period.end),
        shared=only is None,
    )
    series = [swatch for swatch in site.swatches.values() if only in (None, swatch.id)]
    return charts.columns(trend(reviews, items), series, measure) if items else None


def themes_among(site: Site, items: Sequence[FrictionRecord]) -> list[tuple[Theme, int]]:
    counts = Counter(theme for item in reversed(items) for theme in site.themes.of_item.get(item, ()))
    return [(theme, count) for theme, count in counts.most_common(MOST_THEMES) if count > 1]


def _dashboard(
    site: Site,
    key: str,
    title: str,
    reviews: Sequence[Review],
    every: Sequence[FrictionRecord],
    *,
    nav: str | None = None,
    package: str | None = None,
    packages: Sequence[object] = (),
) -> Page:
    items = _counted(every)
    return site.page(
        key,
        title,
        "friction.html",
        nav=nav,
        search=Searchable(title, "Friction in this package" if package else "Friction dashboard", boost=100),
        package=package,
        packages=packages if len(packages) > 1 else (),
        retros=len(reviews),
        items=newest_first(items),
        labels=charts.label_counts(items).most_common(),
        catchers=Counter(item.entry.caught_by or "-" for item in items),
        sides=Counter(item.entry.side for item in every),
        user_side=[item for item in newest_first(every) if item.entry.side == "user"],
        chart=label_trend(site, reviews, items, package),
        other=growth_of_other(items),
        candidates=themes_among(site, [item for item in items if "other" in item.entry.labels]),
        themes=themes_among(site, items) if package else [],
    )


def _labels(site: Site) -> Iterator[Page]:
    by_label = defaultdict(list)
    for item in site.ledger.items:
        for label in labels_of(item):
            by_label[label].append(item)
    for swatch in site.swatches.values():
        if swatch.id != UNLABELLED:
            items = by_label[swatch.id]
            yield from site.list_pages(
                site.links.key("friction", swatch.id),
                swatch.name,
                "label.html",
                newest_first(items),
                ITEMS_PER_PAGE,
                # Without its colon, "other" is a stop word and is never indexed.
                search=Searchable(f"{swatch.name}: label", swatch.description, boost=LABEL_BOOST),
                swatch=swatch,
                retros=len({item.review for item in items}),
                inferred=sum(item.entry.inferred for item in items),
                chart=label_trend(site, site.ledger.reviews, items, only=swatch.id),
                other=growth_of_other(site.ledger.items) if swatch.id == "other" else None,
                themes=themes_among(site, items),
            )
