"""The latest retros, each with its date and how that is known."""

from collections.abc import Sequence
from typing import NamedTuple

from mkdocs_retros.insight.ledger import Review
from mkdocs_retros.insight.recency import held, last_edited, timeline_end
from mkdocs_retros.insight.trends import days_between
from mkdocs_retros.insight.wording import day, duration
from mkdocs_retros.link.issues.times import is_near
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.common import Link
from mkdocs_retros.render.views.excerpt import is_out_of_kind, retro_link, summary_of

MOST_RETROS = 5
# A file that was committed this many days from its date may be named for its sprint's start, or be misdated.
DAYS_APART = 7
# With commits for so many days after the last retro, what it says may be out of date.
DAYS_SILENT = 30


class LatestView(NamedTuple):
    """The latest retros, newest first."""

    retros: tuple[tuple[Link, str, str], ...]  # each with its date and how that is known, and an incident's summary
    heading: str
    leaves_out: bool  # files of that time which may be no retros, or are of no one time
    same_day: str | None  # that of the last, if one that is not listed may be as late
    as_of: str | None  # the day that the first states
    last_commit: str | None  # its day, if that is long after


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
        retros=tuple(_row(site, one) for one in reviews),
        heading=_heading(site, reviews),
        leaves_out=any(
            (one.date or "") > (cut.date or "") for one in {*site.ledger.all_reviews} - {*site.derived(held)}
        ),
        same_day=cut.date if tied else None,
        as_of=last.date if last.states_its_date else None,
        last_commit=commits[-1].day if is_old else None,
    )


def _heading(site: Site, reviews: Sequence[Review]) -> str:
    if reviews[1:] and not (reviews[0].date or reviews[0].order.numbered):
        return "Some retros, in no known order"
    are_incidents = site.ledger.is_of_incidents and all(review.document.incident for review in reviews)
    return "Latest incidents, by the dates in their reports" if are_incidents else "Latest retros"


def _row(site: Site, review: Review) -> tuple[Link, str, str]:
    """A report's title is often only a day, or the name of a service."""
    kind = "read as a postmortem · " if is_out_of_kind(site, review) else ""
    incident = review.document.incident
    lasted = ""
    if incident and incident.minutes_source == "stated" and not review.meeting:
        lasted = f"stated length {duration(incident.minutes or 0)} · "
    end = timeline_end(review)
    until = f", timeline to {day(end)}" if end and review.date and end > review.date else ""
    return (
        retro_link(site, review),
        kind + lasted + _dated(site, review) + until,
        summary_of(review) if incident else "",
    )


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
        return (
            f"first committed {day(review.date)}, though it gives {day(stated)}" if is_overruled else day(review.date)
        )
    is_of_a_day = not (document.issue or document.incident)  # an issue's retro and a postmortem take days
    apart = max(days_between(review.date, added.day), days_between(added.last_day, review.date)) if added else 0
    if added and is_of_a_day and apart > DAYS_APART:
        return f"dated {day(review.date)}, first committed {day(added.day)}"
    return day(review.date)
