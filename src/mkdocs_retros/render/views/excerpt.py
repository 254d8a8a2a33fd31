"""What the latest retros say, in their authors' words and under their own headings."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from mkdocs_retros.insight.ledger import Record, Review
from mkdocs_retros.insight.recency import held
from mkdocs_retros.insight.wording import shorten
from mkdocs_retros.link.fates import SETTLED
from mkdocs_retros.model.entries import Action, Passage, Statement
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.briefing import LONGEST_LEAD, opening
from mkdocs_retros.render.views.common import Link
from mkdocs_retros.text.vocabulary import has, means

MOST_TRIED, MOST_BEFORE, MOST_LINES, COLUMNS, LONGEST_HEADING = 3, 2, 4, 4, 70
# The lines of a column share its room, so that a cause in one paragraph is not cut off after its background.
ROOM = MOST_LINES * LONGEST_LEAD
MOST_ANSWERS, LONGEST_ANSWER = 6, 140
LIST, POINT = re.compile(r"<[uo]l\b"), re.compile(r"<li>(.*?)</li>", re.DOTALL)

Column = tuple[tuple[str, tuple[Link, ...]], ...]  # each heading, with the first of what stands under it


class Excerpt(NamedTuple):
    """Some lines of one retro. It names no role, so a heading that was misread makes nothing in it false."""

    retro: Link
    summary: str
    columns: tuple[Column, ...]
    before: tuple[tuple[Link, Column], ...]  # earlier friction, in which a reader sees what recurs in other words


class LookingBack(NamedTuple):
    """Earlier actions as a retro quotes them, each with its answer."""

    retro: Link
    rows: tuple[tuple[Link, str], ...]
    is_cut: bool


def excerpt(site: Site, told: Container[object]) -> Excerpt | None:
    """Of the latest retro that has anything to quote. `told` are the entries that the page has already."""
    reviews = site.derived(held)[::-1][:MOST_TRIED]
    for review in sorted(reviews, key=lambda review: is_out_of_kind(site, review)):
        others = [one for one in reviews if one is not review]
        columns = [*_entries(site, review, told), *islice(_lessons(site, review), 1)]  # a second may be the log's
        if others and not site.ledger.items_in.get(review):  # a lone log opens with how to keep it
            columns += _prose(site, review, others)
        is_its_own = summary_of(review) not in map(summary_of, others)
        summary = summary_of(review, ROOM // 2) if is_its_own else ""
        if columns or summary:
            return Excerpt(retro_link(site, review), summary, tuple(columns[:COLUMNS]), _before(site, review, told))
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
            return LookingBack(retro_link(site, review), tuple(rows), is_cut=bool(own[MOST_ANSWERS:]))
    return None


def retro_link(site: Site, review: Review) -> Link:
    """Under the name by which the whole site knows it."""
    return Link(site.name_of(review), site.links.review(review))


def is_out_of_kind(site: Site, review: Review) -> bool:
    """True of a postmortem where most retros are none."""
    return bool(review.document.incident) and not site.ledger.is_of_incidents


def summary_of(review: Review, longest: int = LONGEST_LEAD) -> str:
    """The start of its summary, if that is in whole sentences."""
    stage = review.stages[-1]
    named = (one for one in stage.notes if means(one.name, "incident_sections", "summary"))
    summary = stage.summary or next(named, None)
    return opening(summary, longest) if summary and _is_prose(summary) else ""


def _entries(site: Site, review: Review, told: Container[object]) -> Iterator[Column]:
    """What hurt, what is to be done, what was changed, and what went well."""
    for records in (site.ledger.items, site.ledger.actions, site.ledger.changes, site.ledger.wins):
        if column := _column(site, review, records, told):
            yield column


def _before(site: Site, review: Review, told: Container[object]) -> tuple[tuple[Link, Column], ...]:
    every = site.derived(held)
    earlier = reversed(every[: every.index(review)][-MOST_BEFORE:])
    columns = ((retro_link(site, one), _column(site, one, site.ledger.items, told)) for one in earlier)
    return tuple((retro, column) for retro, column in columns if column)


def _column(site: Site, review: Review, entries: Sequence[Record[Statement]], told: Container[object]) -> Column:
    own = (one for one in entries if one.review is review and one not in told)
    quotable = [one for one in own if not opening(one.entry).endswith(":")]  # the rest is code or a table
    # A column of done actions must not hide an open one.
    chosen = sorted(quotable, key=lambda one: bool(_mark(one.entry)))[:MOST_LINES]
    records = [one for one in quotable if one in chosen]

    def line(record: Record[Statement]) -> Link:
        return Link(opening(record.entry, ROOM // len(records)) + _mark(record.entry), site.links.entry(record))

    groups = groupby(records, lambda one: one.entry.under)
    return tuple((shorten(under, LONGEST_HEADING), tuple(map(line, group))) for under, group in groups)


def _mark(entry: Statement) -> str:
    return f" [{entry.status}]" if isinstance(entry, Action) and entry.status in SETTLED else ""


def _lessons(site: Site, review: Review) -> Iterator[Column]:
    """A plain list of what was learnt. It is counted nowhere, and is often what its authors most wanted to say."""
    for passage in _notes(review):
        is_plain_list = LIST.match(passage.html) and len(LIST.findall(passage.html)) == 1
        points = [Passage("", "", html) for html in POINT.findall(passage.html)[:MOST_LINES]]  # none in a checklist
        if is_plain_list and points and has(passage.name, "learnt"):
            yield _quoted(site, review, passage, [opening(point, ROOM // len(points)) for point in points])


def _prose(site: Site, review: Review, others: Sequence[Review]) -> Iterator[Column]:
    """How the sections of a retro with no friction begin. What begins another retro's too is their template's."""
    told = {summary_of(review), *(opening(one) for other in others for one in _notes(other))}
    for passage in _notes(review):
        if _is_prose(passage) and opening(passage) not in told:
            yield _quoted(site, review, passage, [opening(passage, ROOM // 2)])


def _quoted(site: Site, review: Review, passage: Passage, lines: Sequence[str]) -> Column:
    heading = shorten(passage.name.rstrip(":"), LONGEST_HEADING)
    return ((heading, tuple(Link(text, site.links.review(review)) for text in lines)),)


def _notes(review: Review) -> Iterator[Passage]:
    for stage in review.stages:
        yield from stage.notes


def _is_prose(passage: Passage) -> bool:
    return passage.html.startswith("<p>") and passage.html.partition("</p>")[0].endswith((".", "。"))
