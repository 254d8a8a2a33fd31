"""What there is to fix, and how much of the data is labelled, dated and linked."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from mkdocs_retros.diagnostics import Fault, faults
from mkdocs_retros.insight.follow_through import follow_through
from mkdocs_retros.insight.recency import strays
from mkdocs_retros.insight.wording import count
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
    """A sentence for each large gap in what was read, the largest first."""
    by_series = defaultdict(list)
    for retro in site.ledger.retros:
        by_series[series_of(retro.path)].append(retro)
    total = len(site.ledger.retros)
    fewest = max(SHARE_OF_ALL * total, min(2, total))
    own = (retros for retros in by_series.values() if not site.derived(strays) >= {one.path for one in retros})
    gaps = [gap for retros in own for gap in _gaps(retros) if gap[0] >= fewest]
    return tuple(sentence for _, sentence in sorted(gaps, key=lambda gap: (-gap[0], gap[1])))


def _gaps(retros: list[Document]) -> Iterator[tuple[int, str]]:
    levels = zip(*(retro.path.split("/")[:-1] for retro in retros), strict=True)
    series = "/".join(names[0] if len(set(names)) == 1 else "*" for names in levels)
    fewest = SHARE_OF_SERIES * len(retros)

    def among(some: int) -> str:
        return f"at least {count(some, 'file')} in `{series or '.'}/`" if retros[1:] else f"`{retros[0].path}`"

    if (empty := sum(map(_gave_nothing, retros))) >= fewest:
        yield empty, f"No entries were recognised in {among(empty)}."
    # What a postmortem states, it lists under any heading, and that is read.
    plain = [retro for retro in retros if not retro.incident]
    lacking = [retro for retro in plain if not retro.frictions]
    if sum(bool(retro.unread) and not _gave_nothing(retro) for retro in lacking) * 2 > len(retros):
        yield len(lacking), f"No friction was recognised in {among(len(lacking))}, and some headings are not known."
    likely = Counter(title for retro in plain for title in {one.title for one in retro.unread if one.likely})
    uses = Counter(title for retro in plain for title in {one.title for one in retro.unread})
    for title, _ in likely.most_common(1):
        if uses[title] >= max(fewest, min(FEWEST_WITH_A_HEADING, len(retros))) and likely[title] > 1:
            where = f"in {among(uses[title])}"
            yield uses[title], f"The heading “{title}”, {where}, is not known, so what stands under it is left out."


def _gave_nothing(retro: Document) -> bool:
    """One that says "None.", or whose stages have only begun, was understood."""
    is_understood = any(stage.reviewed or (stage.heading and stage.summary) for stage in retro.stages)
    return not (is_understood or retro.wins or retro.frictions or retro.actions or retro.changes or retro.incident)
