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
from mkdocs_retros.render.views.common import Link, Tally, tally

CHOICES = (("hurt", "With friction"), ("reviewed", "With a retro"), ("unreviewed", "No retro yet"))


@dataclass(frozen=True)
class Row:
    """An issue in the list."""

    number: str
    title: str
    date: str | None
    package: str | None
    shows_package: bool
    tally: Tally
    marks: str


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
    issues = site.linked.corpus.issues
    newest = sorted(issues, key=lambda issue: (issue.date or "", natural(issue.key)), reverse=True)
    noun = "issue" if not newest or any(issue.number for issue in newest) else "mission"
    title, rows = f"{noun.capitalize()}s", [_row(site, issue) for issue in newest]
    yield from listing(site, "issues/", title, "issues.html", _table(site, noun), rows, nav=title if rows else None)
    for issue in newest:
        yield issue_page(site, issue)
    for shared, candidates in site.linked.choices.items():
        yield _choice(site, shared, candidates)


def _table(site: Site, noun: str) -> Table:
    packages = tuple(site.links.package_keys)
    columns = [("No.", "rt-id"), ("Title", ""), ("Date", "rt-wide"), ("Friction", "")]
    if packages:
        columns.insert(2, ("Package", "rt-wide"))
    return Table(noun, ("parts/work.html", "issue_row"), columns, CHOICES, packages)


def _row(site: Site, issue: Issue) -> Row:
    documents = site.documents_of(issue)
    hurt = tally(site, site.friction_in(*documents), site.links.issue(issue), reviewed=site.is_reviewed(*documents))
    marks = "reviewed" if hurt.reviewed else "unreviewed"
    if hurt.count:
        marks += " hurt"
    return Row(number(issue), issue.title, issue.date, issue.package, bool(site.links.package_keys), hurt, marks)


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
