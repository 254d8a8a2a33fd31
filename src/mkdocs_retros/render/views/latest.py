"""The latest retros, and some lines of one of them, in its authors' words and under their own headings."""

from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from mkdocs_retros.insight.findings import left_to_do
from mkdocs_retros.insight.ledger import Record, Review
from mkdocs_retros.insight.recency import held, last_edited
from mkdocs_retros.insight.trends import days_between
from mkdocs_retros.insight.wording import day, shorten
from mkdocs_retros.link.issues.times import is_near
from mkdocs_retros.model.entries import Passage, Statement
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.briefing import opening
from mkdocs_retros.render.views.common import Link

MOST_RETROS, MOST_TRIED, MOST_LINES, COLUMNS, LONGEST_HEADING = 5, 3, 4, 2, 70
MOST_ANSWERS, LONGEST_ANSWER = 6, 140
# A file that was committed this many days from its date may be named for its sprint's start, or be misdated.
DAYS_APART = 7
# With commits for so many days after the last retro, what it says may be out of date.
DAYS_SILENT = 30

Column = tuple[tuple[str, tuple[Link, ...]], ...]  # each heading, with the first of what stands under it


class LatestView(NamedTuple):
    """The latest retros, newest first."""

    retros: tuple[tuple[Link, str, str], ...]  # each with its date and how that is known, and an incident's summary
    heading: str
    same_day: str | None  # that of the last, if one that is not listed may be as late
    as_of: str | None  # the day that the first states
    last_commit: str | None  # its day, if that is long after


class Excerpt(NamedTuple):
    """Some lines of one retro. It names no role, so a heading that was misread makes nothing in it false."""

    retro: Link
    columns: tuple[Column, ...]


class LookingBack(NamedTuple):
    """Earlier actions as a retro quotes them, each with its answer."""

    retro: Link
    rows: tuple[tuple[Link, str], ...]
    is_cut: bool


def latest_view(site: Site, most: int = MOST_RETROS) -> LatestView | None:
    """None without a retro."""
    if not (reviews := site.derived(held)[::-1][:most]):
        return None
    cut = reviews[-1]
    tied = [one for one in site.derived(held)[: -len(reviews)] if one.date == cut.date and not cut.is_after(one)]
    last, commits = reviews[0], site.linked.work.files.history.log.commits
    written = max(last.date or "", last_edited(site, last.document.path) or "")
    is_old = commits and last.date and days_between(written, commits[-1].day) > DAYS_SILENT
    return LatestView(
        retros=tuple((_link(site, one), _kind(site, one) + _dated(site, one), _summary(site, one)) for one in reviews),
        heading=_heading(site, reviews),
        same_day=cut.date if tied else None,
        as_of=last.date if last.states_its_date else None,
        last_commit=commits[-1].day if is_old else None,
    )


def excerpt(site: Site, told: Container[object]) -> Excerpt | None:
    """Of the latest retro that has anything to quote. `told` are the entries that the page has already."""
    reviews = site.derived(held)[::-1][:MOST_TRIED]
    for review in sorted(reviews, key=lambda review: bool(_kind(site, review))):  # the team's usual kind first
        if columns := [*_entries(site, review, told)] or [*_prose(site, review, reviews)]:
            return Excerpt(_link(site, review), tuple(columns[:COLUMNS]))
    return None


def looking_back(site: Site) -> LookingBack | None:
    """What one of the latest retros answers for earlier actions. One that has only bare marks is left out."""
    for review in site.derived(held)[::-1][:MOST_TRIED]:
        path, answers = review.document.path, review.document.answers
        own = [one for one in answers if site.ledger.review_at(path, one.line) is review]
        own = [one for one in own if one.under in {other.under for other in own if other.status}]
        if own and all(one.remark for one in own):  # a part may be only the kept ones
            rows = (
                (
                    Link(shorten(one.text, LONGEST_ANSWER), site.links.entry(Record(one, review))),
                    shorten(one.remark, LONGEST_ANSWER),
                )
                for one in own[:MOST_ANSWERS]
            )
            return LookingBack(_link(site, review), tuple(rows), is_cut=bool(own[MOST_ANSWERS:]))
    return None


def _heading(site: Site, reviews: Sequence[Review]) -> str:
    if reviews[1:] and not (reviews[0].date or reviews[0].order.numbered):
        return "Some retros, in no known order"
    are_incidents = site.ledger.is_of_incidents and all(review.document.incident for review in reviews)
    return "Latest incidents, by the dates in their reports" if are_incidents else "Latest retros"


def _link(site: Site, review: Review) -> Link:
    return Link(site.name_of(review), site.links.review(review))


def _kind(site: Site, review: Review) -> str:
    return "read as a postmortem · " if review.document.incident and not site.ledger.is_of_incidents else ""


def _summary(site: Site, review: Review) -> str:
    """A report's title is often only a day, or the name of a service."""
    summary = (review.meeting or review.document.stages[0]).summary
    return opening(summary) if review.document.incident and summary and _is_prose(summary) else ""


def _dated(site: Site, review: Review) -> str:
    document, clock = review.document, site.linked.work.clock
    if not (review.date and review.states_its_date):
        edited = None if review.meeting else last_edited(site, document.path)  # it may be a log that we did not divide
        is_added_to = review.date and edited and len(site.ledger.retros) == 1 and edited != review.date
        later = f", last changed {day(edited)}" if is_added_to else ""
        return f"first committed {day(review.date)}{later}" if review.date else ""
    stated, added = (review.meeting or document.stages[0]).stated_at, None if review.meeting else clock.added(document)
    if stated and (review.meeting.at_source if review.meeting else document.date_source) == "git":
        is_overruled = not is_near(stated, review.date)
        return f"dated {day(stated)}, first committed {day(review.date)}" if is_overruled else day(review.date)
    is_of_a_day = not (document.issue or document.incident)  # an issue's retro and a postmortem take days
    if added and is_of_a_day and abs(days_between(review.date, added.day)) > DAYS_APART:
        return f"dated {day(review.date)}, first committed {day(added.day)}"
    return day(review.date)


def _entries(site: Site, review: Review, told: Container[object]) -> Iterator[Column]:
    """What hurt, what is to be done, and what went well."""
    promises = [one.record for one in left_to_do(site, review) if not one.response]
    for records in (site.ledger.items_in.get(review, ()), promises, site.ledger.wins):
        own = [one for one in records if one.review is review and one not in told]
        if own := [one for one in own if not opening(one.entry).endswith(":")]:  # the rest is code or a table
            yield _column(site, own[:MOST_LINES])


def _column(site: Site, records: Sequence[Record[Statement]]) -> Column:
    return tuple(
        (shorten(under, LONGEST_HEADING), tuple(Link(opening(one.entry), site.links.entry(one)) for one in group))
        for under, group in groupby(records, lambda one: one.entry.under)
    )


def _prose(site: Site, review: Review, others: Sequence[Review]) -> Iterator[Column]:
    """How the sections of a retro with no entries begin. What begins another retro's too is their template's."""
    template = {text for other in others if other is not review for _, text in _openings(other)}
    for heading, text in _openings(review) if others[1:] else ():  # a lone log opens with how to keep it
        if text not in template:
            yield ((shorten(heading, LONGEST_HEADING), (Link(text, site.links.review(review)),)),)


def _openings(review: Review) -> Iterator[tuple[str, str]]:
    """The heading and the start of each section that opens with whole sentences."""
    for stage in [review.meeting] if review.meeting else review.document.stages:
        for passage in filter(None, (stage.summary, *stage.notes)):
            if _is_prose(passage):
                yield passage.name.rstrip(":"), opening(passage)


def _is_prose(passage: Passage) -> bool:
    return passage.html.startswith("<p>") and passage.html.partition("</p>")[0].endswith((".", "。"))
