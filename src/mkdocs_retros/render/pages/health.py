"""Diagnostics by file, and how much of the data is labelled, dated and linked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_retros.model.diagnostic import Diagnostic
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page
from mkdocs_retros.render.palette import UNLABELLED
from mkdocs_retros.render.views.common import Badge

PER_PAGE = 400
SEVERITIES = ("error", "warning", "note")


@dataclass(frozen=True)
class Coverage:
    """How many of some things have what a figure needs."""

    name: str
    have: int
    total: int
    href: str  # of those that lack it
    shows: str = "the rest"


@dataclass(frozen=True)
class Row:
    """A diagnostic, and its file's page if that has one."""

    diagnostic: Diagnostic
    badge: Badge
    href: str | None


@dataclass(frozen=True)
class HealthView:
    """The view of `health.html`."""

    files: int
    coverage: tuple[Coverage, ...]
    has_history: bool
    codes: tuple[tuple[Badge, int], ...]


def pages(site: Site) -> Iterator[Page]:
    """The files with the worst diagnostics come first."""
    linked = site.linked
    diagnostics = linked.corpus.diagnostics
    worst: dict[str, int] = {}
    for diagnostic in diagnostics:
        worst[diagnostic.path] = min(SEVERITIES.index(diagnostic.severity), worst.get(diagnostic.path, len(SEVERITIES)))
    rows = [_row(site, diagnostic) for diagnostic in sorted(diagnostics, key=lambda found: worst[found.path])]
    counts = Counter(Badge(row.diagnostic.severity, row.diagnostic.code) for row in rows)
    codes = sorted(counts.items(), key=lambda pair: (SEVERITIES.index(pair[0].kind), -pair[1]))
    coverage = tuple(row for row in _coverage(site) if row.total)
    view = HealthView(len(linked.documents), coverage, linked.has_history, tuple(codes))
    nav = "Health" if linked.documents or diagnostics else None
    yield from site.list_pages("health/", "Health", "health.html", rows, PER_PAGE, view, nav=nav)


def _row(site: Site, diagnostic: Diagnostic) -> Row:
    document = site.linked.documents.get(diagnostic.path)
    badge = Badge(diagnostic.severity, f"{diagnostic.severity} {diagnostic.code}")
    return Row(diagnostic, badge, site.links.document(document) if document else None)


def _coverage(site: Site) -> Iterator[Coverage]:
    link, retros = site.links, site.ledger.retros
    items = [item.entry for item in site.ledger.items]
    yield _share("Friction items with a label", [item.labels for item in items], link.explore(label=UNLABELLED))
    yield _share(
        "Friction items that say who caught them", [item.caught_by for item in items], link.explore(caught="-")
    )
    reviewed = [site.is_reviewed(retro) for retro in retros]
    yield _share("Retro files with wins or friction written up", reviewed, link.documents(show="unreviewed"))
    yield _share("Retro files with a date", [retro.date for retro in retros], link.documents(show="undated"))
    yield _share("Retro files linked to an issue", [*map(site.issue_of, retros)], link.documents(show="unlinked"))
    exact = [stage.precision == "exact" for retro in retros for stage in retro.stages]
    yield _share("Stages with an exact time", exact, link.documents(show="inexact"), "the files with the rest")


def _share(name: str, values: Sequence[object], href: str, shows: str = "the rest") -> Coverage:
    return Coverage(name, sum(map(bool, values)), len(values), href, shows)
