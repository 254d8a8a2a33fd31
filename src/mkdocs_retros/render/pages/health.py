"""What there is to fix, and how much of the data is labelled, dated and linked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mkdocs_retros.diagnostics import Fault, faults
from mkdocs_retros.insight.follow_through import follow_through
from mkdocs_retros.insight.recency import strays
from mkdocs_retros.insight.wording import count
from mkdocs_retros.link.issues.grouping import grouped
from mkdocs_retros.link.series import series_of
from mkdocs_retros.model.document import Diagnostic, Document
from mkdocs_retros.render.charts import UNLABELLED
from mkdocs_retros.render.context import Site, Values
from mkdocs_retros.render.output import Page
from mkdocs_retros.render.views.common import Badge, Link, parts_note
from mkdocs_retros.render.views.friction import NONE, tells_catchers

PER_PAGE, MOST_PLACES = 200, 200
# The path of a diagnostic that is about no one file.
ROOT = "."
SEVERITIES = ("error", "warning", "note")
# A gap in the reading is told when it touches this share of a series, and this share of all retros.
SHARE_OF_SERIES, SHARE_OF_ALL = 0.2, 0.05
FEWEST_WITH_A_HEADING = 3


def pages(site: Site) -> Iterator[Page]:
    """The gravest faults come first, and of those the most widespread."""
    linked = site.linked
    found = faults(linked.corpus.diagnostics)
    found.sort(key=lambda fault: (SEVERITIES.index(fault.first.severity), -fault.files))
    rows = [_row(site, fault) for fault in found]
    codes = Counter(Badge(one.severity, one.code) for fault in found for one in fault.diagnostics)
    values = {
        "files": len(linked.documents),
        "gaps": reading_gaps(site),
        "coverage": [row for row in _coverage(site) if row["total"]],
        "history": _history(site),
        "codes": codes.items(),
        **parts_note(linked, commits=linked.has_history, rules=linked.has_instructions),
    }
    nav = "Health" if linked.documents or rows else None
    yield from site.list_pages("health/", "Health", "health.html", rows, PER_PAGE, values, nav=nav)


def _history(site: Site) -> tuple[str, ...]:
    """What git gave, or why it gave less."""
    limits = [one.message for one in site.linked.corpus.diagnostics if one.code == "no-history" and one.path == ROOT]
    if limits:
        return tuple(f"Git: {message}." for message in limits)
    if site.linked.has_history:
        return ("Git history stands in for rounded and missing times.",)
    return ("No git history was used, so every time is as its author stated it.",)


def _row(site: Site, fault: Fault) -> Values:
    """One thing to fix, and the first of the places where it occurs."""
    first = fault.first
    return {
        "badge": Badge(first.severity, f"{first.severity} {first.code}"),
        "code": Badge(first.severity, first.code),
        "message": first.message,
        "files": fault.files,
        "places": [_place(site, diagnostic) for diagnostic in fault.diagnostics[:MOST_PLACES]],
        "more": len(fault.diagnostics[MOST_PLACES:]),
    }


def _place(site: Site, diagnostic: Diagnostic) -> Link:
    if diagnostic.path == ROOT:
        return Link("The whole repository", "")
    document = site.linked.documents.get(diagnostic.path)
    return Link(f"{diagnostic.path}:{diagnostic.line}", site.links.document(document) if document else "")


def _coverage(site: Site) -> Iterator[Values]:
    """A measure that means nothing for this team, such as labels where it writes none, is left out."""
    link, retros = site.links, site.ledger.retros
    items = [item.entry for item in site.ledger.items]
    if any(item.labels for item in items):
        yield _share("Friction items with a label", [item.labels for item in items], link.explore(label=UNLABELLED))
    yield _share("Friction items whose cost could be inferred", [item.cost for item in items], link.explore(cost=NONE))
    if tells_catchers(site):
        catchers = [item.caught_by for item in items]
        yield _share("Friction items that say who caught them", catchers, link.explore(caught=NONE))
    fates = [promise.standing != "unknown" for promise in site.derived(follow_through).promises]
    yield _share("Actions whose fate is known", fates, link.filtered("actions/", {"show": "unknown"}))
    reviewed = [site.is_reviewed(retro) for retro in retros]
    yield _share("Retro files with wins or friction written up", reviewed, link.documents(show="unreviewed"))
    yield _share("Retro files with a date", [retro.date for retro in retros], link.documents(show="undated"))
    if site.linked.issues:
        yield _share("Retro files linked to an issue", [*map(site.issue_of, retros)], link.documents(show="unlinked"))
        exact = [stage.precision == "exact" for retro in retros for stage in retro.stages]
        yield _share("Stages with an exact time", exact, link.documents(show="inexact"), "the files with the rest")


def _share(name: str, values: Sequence[object], href: str, shows: str = "the rest") -> Values:
    """How many of some things have what a figure needs, and the link to those that lack it."""
    return {"name": name, "have": sum(map(bool, values)), "total": len(values), "href": href, "shows": shows}


def reading_gaps(site: Site) -> tuple[str, ...]:
    """A sentence for each kind of gap that is large in some series, the largest first. It counts all the files."""
    every = site.ledger.retros
    series = grouped((series_of(retro.path), retro) for retro in every).values()
    own = (retros for retros in series if not site.derived(strays) >= {one.path for one in retros})
    fewest = max(SHARE_OF_ALL * len(every), min(2, len(every)))
    large = {gap for retros in own for gap in _large_gaps(retros) if _having(retros, gap) >= fewest}
    files = {gap: _having(every, gap) for gap in large}
    told: dict[str, str] = {}  # by kind: one heading is enough for an example
    for gap in sorted(large, key=lambda gap: (-files[gap], gap)):
        told.setdefault(gap.told, gap.told.format(heading=gap.heading, files=count(files[gap], "file")))
    return tuple(told.values())


class _Gap(NamedTuple):
    told: str
    heading: str = ""


NO_ENTRIES = _Gap("No entries were recognised in {files}.")
NO_FRICTION = _Gap("No friction was recognised in {files}, and some headings are not known.")
UNKNOWN_HEADING = "What stands under unknown headings is left out, such as “{heading}” in at least {files}."


def _having(retros: Sequence[Document], gap: _Gap) -> int:
    # What a postmortem states, it lists under any heading, and that is read.
    plain = [retro for retro in retros if not retro.incident]
    if gap.heading:
        return sum(gap.heading.casefold() in {one.title.casefold() for one in retro.unread} for retro in plain)
    return sum(_gave_nothing(retro) if gap == NO_ENTRIES else not retro.frictions for retro in plain)


def _large_gaps(retros: list[Document]) -> Iterator[_Gap]:
    fewest, plain = SHARE_OF_SERIES * len(retros), [retro for retro in retros if not retro.incident]
    if _having(retros, NO_ENTRIES) >= fewest:
        yield NO_ENTRIES
    if sum(bool(one.unread) and not (one.frictions or _gave_nothing(one)) for one in plain) * 2 > len(retros):
        yield NO_FRICTION
    likely = Counter(title for retro in plain for title in {one.title for one in retro.unread if one.likely})
    for title, uses in sorted(likely.items(), key=lambda pair: (-pair[1], pair[0]))[:1]:
        gap = _Gap(UNKNOWN_HEADING, title)
        if uses > 1 and _having(retros, gap) >= max(fewest, min(FEWEST_WITH_A_HEADING, len(retros))):
            yield gap


def _gave_nothing(retro: Document) -> bool:
    """One that says "None.", or whose stages have only begun, was understood."""
    is_understood = any(stage.reviewed or (stage.heading and stage.summary) for stage in retro.stages)
    return not (is_understood or retro.wins or retro.frictions or retro.actions or retro.changes or retro.incident)
