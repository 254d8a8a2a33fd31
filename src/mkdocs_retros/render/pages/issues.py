"""The list of issues, and a page to choose between issues that share a number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.wording import number
from mkdocs_retros.link.corpus import natural
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.listing import Table, listing
from mkdocs_retros.render.output import Asset, Page
from mkdocs_retros.render.pages.issue import issue_page, searchable
from mkdocs_retros.render.views.common import Link, Tally, tally_of
from mkdocs_retros.render.views.work import other_names, state_badge

CHOICES = (("hurt", "With friction"), ("reviewed", "With a retro"), ("unreviewed", "No retro yet"))
# Offered only when some issue has the mark.
FURTHER_CHOICES = (
    ("planned", "Only on a roadmap"),
    ("open", "Open"),
    ("closed", "Closed"),
    ("not-planned", "Not planned"),
)


@dataclass(frozen=True)
class Row:
    """An issue in the list."""

    number: str
    title: str
    other_names: str  # for the filter to find
    date: str | None
    package: str | None
    cells: tuple[str, ...]  # of the optional columns
    tally: Tally
    marks: str
    is_planned: bool


@dataclass(frozen=True)
class Candidate:
    """One of the issues that share a number."""

    link: Link
    date: str | None
    tracker: str | None
    path: str


@dataclass(frozen=True)
class Choice:
    """The view of `choice.html`."""

    issues: tuple[Candidate, ...]


def pages(site: Site) -> Iterator[Page | Asset]:
    """The list, each issue, and each shared number."""
    issues = [*site.linked.corpus.issues, *site.linked.planned.values()]
    newest = sorted(issues, key=lambda issue: (issue.date or "", natural(issue.key)), reverse=True)
    noun = "issue" if not newest or any(issue.number for issue in site.linked.corpus.issues or issues) else "mission"
    optional = _optional_columns(site, issues)
    title, rows = f"{noun.capitalize()}s", [_row(site, issue, optional) for issue in newest]
    table = Table(
        noun, ("parts/work.html", "issue_row"), _columns(optional), _choices(rows), tuple(site.links.package_keys)
    )
    yield from listing(site, "issues/", title, "issues.html", table, rows, nav=title if rows else None)
    for issue in newest:
        yield issue_page(site, issue)
    for shared, candidates in site.linked.choices.items():
        yield _choice(site, shared, candidates)


def _optional_columns(site: Site, issues: Sequence[Issue]) -> tuple[str, ...]:
    """Those that some issue has a value for."""
    has_values = {
        "Package": bool(site.links.package_keys),
        "State": any(issue.state for issue in issues),
        "Release": any(issue.release for issue in issues),
    }
    return tuple(name for name, wanted in has_values.items() if wanted)


def _columns(optional: Sequence[str]) -> list[tuple[str, str]]:
    return [("No.", "rt-id"), ("Title", ""), *((name, "rt-wide") for name in (*optional, "Date")), ("Friction", "")]


def _choices(rows: Sequence[Row]) -> list[tuple[str, str]]:
    marks = {mark for row in rows for mark in row.marks.split()}
    return [*CHOICES, *(choice for choice in FURTHER_CHOICES if choice[0] in marks)]


def _row(site: Site, issue: Issue, optional: Sequence[str]) -> Row:
    documents, state = site.documents_of(issue), state_badge(issue)
    hurt = tally_of(site, documents, site.links.issue(issue))
    has_retro = any(document.kind == "retro" for document in documents)
    marks = {"reviewed": has_retro, "unreviewed": not has_retro, "hurt": hurt.count, "planned": not documents}
    values = {"Package": issue.package, "State": state.text if state else None, "Release": issue.release}
    names = other_names(issue, documents)
    return Row(
        number=number(issue) or next((name for name in names if name.isdecimal()), ""),
        title=issue.title,
        other_names=" ".join(names),
        date=issue.date,
        package=issue.package,
        cells=tuple(values[name] or "" for name in optional),
        tally=hurt,
        marks=" ".join(filter(None, [*(mark for mark, holds in marks.items() if holds), issue.state])),
        is_planned=not documents,
    )


def _choice(site: Site, shared: str, issues: Sequence[Issue]) -> Page:
    cited = number(issues[0])
    candidates = tuple(
        Candidate(Link(issue.title, site.links.issue(issue)), issue.date, issue.tracker, issue.documents[-1])
        for issue in issues
    )
    return site.page(
        site.links.key("issues", shared),
        f"{cited} is {len(issues)} different issues",
        "choice.html",
        Choice(candidates),
        search=searchable(f"{cited} a shared number; choose which you mean", shared),
    )
