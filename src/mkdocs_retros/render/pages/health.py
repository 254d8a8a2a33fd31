"""Diagnostics by file, and how much of the data is labelled, dated and linked."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page
from mkdocs_retros.render.palette import UNLABELLED

PER_PAGE = 400
SEVERITIES = ("error", "warning", "note")


class Coverage(NamedTuple):
    name: str
    have: int
    total: int
    href: str  # of those that lack it
    shows: str = "the rest"


def pages(site: Site) -> Iterator[Page]:
    linked, link = site.linked, site.links
    items, retros = site.ledger.items, site.ledger.retros
    stages = [stage for retro in retros for stage in retro.stages]
    coverage = [
        Coverage(
            "Friction items with a label",
            sum(bool(i.entry.labels) for i in items),
            len(items),
            link.explore(label=UNLABELLED),
        ),
        Coverage(
            "Friction items that say who caught them",
            sum(bool(i.entry.caught_by) for i in items),
            len(items),
            link.explore(caught="-"),
        ),
        Coverage(
            "Retro files with wins or friction written up",
            sum(map(site.is_reviewed, retros)),
            len(retros),
            link.documents(show="unreviewed"),
        ),
        Coverage(
            "Retro files with a date",
            sum(bool(retro.date) for retro in retros),
            len(retros),
            link.documents(show="undated"),
        ),
        Coverage(
            "Retro files linked to an issue",
            sum(r.path in linked.issues_of for r in retros),
            len(retros),
            link.documents(show="unlinked"),
        ),
        Coverage(
            "Stages with an exact time",
            sum(s.precision == "exact" for s in stages),
            len(stages),
            link.documents(show="inexact"),
            "the files with the rest",
        ),
    ]
    worst: dict[str, int] = {}
    for diagnostic in linked.corpus.diagnostics:
        worst[diagnostic.path] = min(SEVERITIES.index(diagnostic.severity), worst.get(diagnostic.path, len(SEVERITIES)))
    diagnostics = sorted(linked.corpus.diagnostics, key=lambda diagnostic: worst[diagnostic.path])
    yield from site.list_pages(
        "health/",
        "Health",
        "health.html",
        diagnostics,
        PER_PAGE,
        nav="Health" if linked.documents or diagnostics else None,
        coverage=[row for row in coverage if row.total],
        codes=sorted(
            Counter((d.severity, d.code) for d in diagnostics).items(),
            key=lambda pair: (SEVERITIES.index(pair[0][0]), -pair[1]),
        ),
    )
