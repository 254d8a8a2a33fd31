"""All the incidents: the promises that were not kept before a repeat, the figures, and a table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from mkdocs_retros.insight.follow_through import STANDINGS
from mkdocs_retros.insight.incidents.archive import Archive, RecurringCause, middle
from mkdocs_retros.insight.incidents.occurrences import Occurrence
from mkdocs_retros.insight.incidents.repeats import Recurrence, Repeat
from mkdocs_retros.insight.wording import count, duration, shorten
from mkdocs_retros.model.body import Heading
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.listing import Table, listing
from mkdocs_retros.render.output import Asset, Page
from mkdocs_retros.render.views.common import Link, headings_over
from mkdocs_retros.render.views.incident_charts import Quarters, Series, Spread
from mkdocs_retros.render.views.incidents import (
    KEY,
    FactCard,
    IncidentLine,
    actions_by_quarter,
    by_quarter,
    incident_line,
    recoveries,
    series_of,
    severity_series,
    table_href,
)
from mkdocs_retros.render.views.promises import PromiseView, promise_view, standings_phrase

__all__ = ["KEY", "pages"]

MOST_UNKEPT, MOST_REPEATS, MOST_STEPS, MOST_CAUSES, MOST_MENTIONS = 5, 20, 8, 12, 8
MOST_UNFOLDED = 12
# A median of fewer incidents than this would be taken for that of them all.
LEAST_SHARE = 0.2
LONGEST_CAUSE = 200


@dataclass(frozen=True)
class RecurrenceView:
    """An incident, what was promised after it, and how long it was until the next one like it."""

    incident: IncidentLine
    promises: tuple[PromiseView, ...]
    tally: str
    interval: str
    again: IncidentLine


@dataclass(frozen=True)
class RepeatView:
    """A group of incidents that read alike."""

    name: str
    count: Link
    shared_words: tuple[str, ...]
    steps: tuple[RecurrenceView, ...]


@dataclass(frozen=True)
class CauseView:
    """A cause that recurs."""

    text: str
    incidents: int
    mentions: tuple[tuple[IncidentLine, str], ...]


@dataclass(frozen=True)
class Row:
    """An incident in the table."""

    incident: IncidentLine
    severity_rank: str
    minutes: int | None
    computed: bool
    detect_minutes: int | None
    detection: str
    actions: int
    done: int | None  # None when nothing is known of any
    unstated: int
    repeat: bool
    marks: str


@dataclass(frozen=True)
class IncidentsView:
    """The view of `incidents.html`."""

    total: int
    span: tuple[str, str] | None
    undated: int
    unkept: tuple[RecurrenceView, ...]
    more_unkept: int
    figures: tuple[FactCard, ...]
    by_quarter: Quarters | None
    recoveries: Spread | None
    timed: Link
    computed: int
    repeats: tuple[RepeatView, ...]
    more_repeats: int
    unfolded: bool  # whether the promises between repeats are few enough to show at once
    causes: tuple[CauseView, ...]
    more_causes: int
    follow_through: Quarters | None
    actions: int
    undated_actions: int
    has_severities: bool
    has_detections: bool


def pages(site: Site) -> Iterator[Page | Asset]:
    """The page, if there are incidents."""
    archive = site.derived(Archive)
    if not archive.incidents:
        return
    severities = severity_series(site)
    view = _view(site, severities)
    marks = {one: f"repeat repeat-{n}" for n, repeat in enumerate(archive.repeats, 1) for one in repeat.incidents}
    rows = [_row(site, one, severities, marks.get(one, "")) for one in reversed(archive.incidents)]
    table = _table(archive, view, severities)
    for made in listing(site, KEY, "Incidents", "incidents.html", table, rows, view, nav="Incidents"):
        yield replace(made, toc=tuple(_toc(view))) if isinstance(made, Page) and made.nav else made


def _view(site: Site, severities: dict[str | None, Series]) -> IncidentsView:
    archive = site.derived(Archive)
    dates = [one.date for one in archive.incidents if one.date]
    unkept = [step for repeat in archive.repeats for step in repeat.recurrences if step.undone]
    unkept.sort(key=lambda step: step.later.order, reverse=True)
    unkept.sort(key=lambda step: STANDINGS.index(step.undone[0].standing))
    return IncidentsView(
        total=len(archive.incidents),
        span=(dates[0], dates[-1]) if dates else None,
        undated=len(archive.incidents) - len(dates),
        unkept=tuple(_step(site, replace(step, promises=step.undone)) for step in unkept[:MOST_UNKEPT]),
        more_unkept=len(unkept[MOST_UNKEPT:]),
        figures=tuple(_figures(site)),
        by_quarter=by_quarter(site, severities),
        recoveries=recoveries(site, severities),
        timed=Link(f"{len(archive.recoveries):,} of {len(archive.incidents):,}", table_href(site, show="timed")),
        computed=sum(one.incident.minutes_source == "computed" for one in archive.incidents),
        repeats=tuple(_repeat(site, repeat, n) for n, repeat in enumerate(archive.repeats[:MOST_REPEATS], 1)),
        more_repeats=len(archive.repeats[MOST_REPEATS:]),
        unfolded=sum(len(step.promises) for one in archive.repeats for step in one.recurrences) <= MOST_UNFOLDED,
        causes=tuple(_cause(site, cause) for cause in archive.causes[:MOST_CAUSES]),
        more_causes=len(archive.causes[MOST_CAUSES:]),
        follow_through=actions_by_quarter(site),
        actions=sum(len(one.actions) for one in archive.incidents),
        undated_actions=sum(len(one.actions) for one in archive.incidents if not one.date),
        has_severities=any(severities),
        has_detections=bool(archive.detections),
    )


def _figures(site: Site) -> Iterator[FactCard]:
    archive = site.derived(Archive)
    total = len(archive.incidents)
    yield FactCard("Incidents", f"{total:,}", href=table_href(site))
    for verb, minutes, mark in (("recover", archive.recoveries, "timed"), ("detect", archive.detections, "detected")):
        if (median := middle(minutes)) is not None and len(minutes) >= LEAST_SHARE * total:
            remark = f"{len(minutes):,} of {total:,} {'gives' if len(minutes) == 1 else 'give'} one."
            yield FactCard(f"Median time to {verb}", duration(median), remark, table_href(site, show=mark))
    if again := sum(len(repeat.recurrences) for repeat in archive.repeats):
        remark = f"{again:,} of {total:,} {'reads' if again == 1 else 'read'} like an earlier one."
        yield FactCard("Likely repeats", f"{again:,}", remark, site.links.page(KEY, "rt-repeats"))


def _step(site: Site, step: Recurrence) -> RecurrenceView:
    standings = [promise.standing for promise in step.promises]
    return RecurrenceView(
        incident=incident_line(site, step.earlier),
        promises=tuple(promise_view(site, promise) for promise in step.promises),
        tally="outcome not stated" if set(standings) == {"unknown"} else standings_phrase(standings),
        interval=_interval(step.days),
        again=incident_line(site, step.later),
    )


def _interval(days: int | None) -> str:
    if days is None:
        return "In an order that is not known"
    if days > 90:
        return f"{count(round(days / 30.4), 'month')} later"
    return f"{count(days, 'day')} later" if days else "The same day"


def _repeat(site: Site, repeat: Repeat, number: int) -> RepeatView:
    times = Link(count(len(repeat.incidents), "time"), table_href(site, show=f"repeat-{number}"))
    steps = tuple(_step(site, step) for step in repeat.recurrences[-MOST_STEPS:])
    return RepeatView(repeat.name, times, repeat.shared_words, steps)


def _cause(site: Site, cause: RecurringCause) -> CauseView:
    latest = cause.mentions[::-1][:MOST_MENTIONS]
    mentions = tuple((incident_line(site, one), shorten(own.text, LONGEST_CAUSE)) for one, own in latest)
    return CauseView(shorten(cause.typical.text, LONGEST_CAUSE), len(cause.incidents), mentions)


def _table(archive: Archive, view: IncidentsView, severities: dict[str | None, Series]) -> Table:
    columns = [("Began", "rt-wide"), ("Incident", ""), ("Severity", "rt-wide rt-severity")]
    columns += [("To detect", "rt-wide rt-number rt-detection"), ("To recover", "rt-number")]
    columns += [("Actions done", "rt-wide rt-number")]
    choices = [("timed", "With a time to recover")]
    if view.has_detections:
        choices.append(("detected", "With a time to detect"))
    if view.has_severities:
        choices += [(f"level-{n}", f"Severity: {series.name}") for n, series in enumerate(severities.values(), 1)]
    if archive.repeats:
        choices.append(("repeat", "Like another incident"))
    choices += [(f"repeat-{n}", f"Like: {shorten(repeat.name, 40)}") for n, repeat in enumerate(view.repeats, 1)]
    return Table("incident", ("parts/incidents.html", "row"), tuple(columns), tuple(choices))


def _row(site: Site, one: Occurrence, severities: dict[str | None, Series], repeat: str) -> Row:
    incident, archive = one.incident, site.derived(Archive)
    rank = list(severities.values()).index(series_of(one, severities)) + 1
    statuses = [action.status for action in one.actions]
    given = {"timed": incident.minutes, "detected": incident.detect_minutes}
    marks = [f"level-{rank}", repeat, *(mark for mark, minutes in given.items() if minutes is not None)]
    return Row(
        incident=incident_line(site, one),
        severity_rank=str(rank) if incident.severity else "",
        minutes=incident.minutes,
        computed=incident.minutes_source == "computed",
        detect_minutes=incident.detect_minutes,
        detection="" if incident.detect_minutes is None else duration(incident.detect_minutes),
        actions=len(one.actions),
        done=statuses.count("done") if any(statuses) else None,
        unstated=statuses.count(None),
        repeat=bool(repeat) and archive.repeat_of[one].incidents[0] is not one,
        marks=" ".join(filter(None, marks)),
    )


def _toc(view: IncidentsView) -> Iterator[Heading]:
    return headings_over(
        ("rt-unkept", "Not done, and it happened again", view.unkept),
        ("rt-quarters", "By quarter", view.by_quarter),
        ("rt-recovery", "Time to recover", True),
        ("rt-repeats", "Repeat incidents", view.repeats),
        ("rt-causes", "Causes that recur", view.causes),
        ("rt-follow-through", "Follow-through", view.actions),
        ("rt-all", "Every incident", True),
    )
