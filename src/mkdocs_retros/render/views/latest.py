"""The latest retros, and some of the last one in its authors' words and under their own headings."""

from collections.abc import Container, Sequence
from itertools import groupby
from typing import NamedTuple

from mkdocs_retros.insight.findings import last_promises
from mkdocs_retros.insight.ledger import Record, Review
from mkdocs_retros.insight.trends import days_between
from mkdocs_retros.insight.wording import day, shorten
from mkdocs_retros.model.entries import Statement
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.briefing import opening
from mkdocs_retros.render.views.common import Link

MOST_RETROS, MOST_TRIED, MOST_LINES, COLUMNS, LONGEST_HEADING = 5, 3, 4, 2, 70
# A file that was committed this many days from its date may be named for its sprint's start, or be misdated.
DAYS_APART = 7
# With commits for so many days after the last retro, what it says may be out of date.
DAYS_SILENT = 30

Column = tuple[tuple[str, tuple[Link, ...]], ...]  # each heading, with the first of what stands under it


class LatestView(NamedTuple):
    """What `overview.html` draws of them."""

    retros: tuple[tuple[Link, str], ...]  # each with its date, and how that is known
    quoted: int  # the place among those of the first in which anything was read
    columns: tuple[Column, ...]
    last_commit: str | None  # its day, if that is long after


def latest_view(site: Site, told: Container[object]) -> LatestView | None:
    """None without a retro. `told` are the entries that the page has already."""
    if not (reviews := site.held[::-1][:MOST_RETROS]):
        return None
    rows = tuple((Link(site.name_of(one), site.links.review(one)), _dated(site, one)) for one in reviews)
    last, commits = reviews[0], site.linked.work.files.history.log.commits
    is_old = commits and last.date and days_between(last.date, commits[-1].day) > DAYS_SILENT
    each = ((place, _columns(site, review, told)) for place, review in enumerate(reviews[:MOST_TRIED]))
    quoted, columns = next((pair for pair in each if pair[1]), (0, ()))
    return LatestView(rows, quoted, columns, commits[-1].day if is_old else None)


def _dated(site: Site, review: Review) -> str:
    if not (review.date and review.states_its_date):
        return f"committed {day(review.date)}" if review.date else ""
    document = review.document  # a log, an issue's retro and a postmortem are all written over days
    added = None if review.meeting or document.issue or document.incident else site.linked.work.clock.added(document)
    is_apart = added and abs(days_between(review.date, added.day)) > DAYS_APART
    return f"dated {day(review.date)}, committed {day(added.day)}" if added and is_apart else day(review.date)


def _columns(site: Site, review: Review, told: Container[object]) -> tuple[Column, ...]:
    """What hurt and what is to be done, and for want of either, what went well."""
    promises = [one.record for one in last_promises(site) if not one.response]
    lists = (site.ledger.items_in.get(review, ()), promises, site.ledger.wins)
    own = ([one for one in records if one.review is review and one not in told] for records in lists)
    return tuple(_column(site, records) for records in own if records)[:COLUMNS]


def _column(site: Site, records: Sequence[Record[Statement]]) -> Column:
    return tuple(
        (shorten(under, LONGEST_HEADING), tuple(Link(opening(one), site.links.entry(one)) for one in group))
        for under, group in groupby(records[:MOST_LINES], lambda one: one.entry.under)
    )
