"""The incidents: their figures, the promises that were not kept before a repeat, and a table. Each quarter too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mkdocs_retros.insight.follow_through import FollowThrough, follow_through
from mkdocs_retros.insight.incidents.archive import Archive, RecurringCause, middle
from mkdocs_retros.insight.incidents.occurrences import Occurrence
from mkdocs_retros.insight.incidents.repeats import Recurrence, Repeat, unkept
from mkdocs_retros.insight.trends import History, all_time, history
from mkdocs_retros.insight.wording import count, duration, shorten
from mkdocs_retros.model.body import Heading
from mkdocs_retros.render.charts import Columns, period_names
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.listing import Table, listing
from mkdocs_retros.render.output import Asset, Page
from mkdocs_retros.render.views.actions import ActionView, action_views, fates_phrase
from mkdocs_retros.render.views.common import Badge, Link, Tab, headings_over, offered
from mkdocs_retros.render.views.incidents import (
    KEY,
    FactCard,
    IncidentLine,
    Severities,
    Spread,
    incident_line,
    incidents_chart,
    promises_chart,
    quarter_key,
    recoveries,
    table_href,
)

__all__ = ["KEY", "pages"]

MOST_UNKEPT, MOST_REPEATS, MOST_STEPS, MOST_CAUSES, MOST_MENTIONS = 5, 20, 8, 12, 8
MOST_UNFOLDED, MOST_QUARTERS = 12, 48
# A median of fewer incidents than this would be taken for that of them all.
LEAST_SHARE = 0.2
LONGEST_CAUSE = 200


@dataclass(frozen=True)
class RecurrenceView:
    """An incident, what was promised after it, and how long it was until the next one like it."""

    incident: IncidentLine
    promises: tuple[ActionView, ...]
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
class Patterns:
    """What only the whole archive shows."""

    by_quarter: Columns | None
    undated: int
    unkept: tuple[RecurrenceView, ...]
    more_unkept: int
    repeats: tuple[RepeatView, ...]
    more_repeats: int
    unfolded: bool  # whether the promises between repeats are few enough to show at once
    causes: tuple[CauseView, ...]
    more_causes: int
    follow_through: Columns | None
    actions: int
    undated_actions: int


@dataclass(frozen=True)
class IncidentsView:
    """The view of `incidents.html`, for all incidents or for a quarter's."""

    total: int
    span: tuple[str, str] | None
    quarters: tuple[Tab, ...]
    figures: tuple[FactCard, ...]
    recoveries: Spread | None
    timed: Link
    computed: int
    has_severities: bool
    has_detections: bool
    patterns: Patterns | None = None


def pages(site: Site) -> Iterator[Page | Asset]:
    """The page of all incidents, if there are any, and one for each quarter that had some."""
    archive, whole = site.derived(Archive), all_time(site.ledger)
    if not archive.incidents:
        return
    severities = Severities(archive.incidents)
    quarters = history(whole, (one.date for one in archive.incidents), whole, ["quarter"]).periods
    marks = {one: f"repeat repeat-{n}" for n, repeat in enumerate(archive.repeats, 1) for one in repeat.incidents}
    shown: dict[str, tuple[str, list[Occurrence], list[Occurrence] | None]] = {KEY: ("All", archive.incidents, None)}
    for before, quarter in reversed(list(zip([None, *quarters], quarters, strict=False))):
        if incidents := archive.within(quarter):
            name = period_names(quarter, "quarter")[1]
            shown[quarter_key(quarter.start)] = (name, incidents, archive.within(before) if before else None)
    for key, (name, incidents, earlier) in shown.items():
        tabs = (Tab(one[0], len(one[1]), None if to == key else site.links.page(to)) for to, one in shown.items())
        view = replace(_view(site, key, incidents, earlier, severities), quarters=tuple(tabs))
        rows = [_row(site, one, severities, marks.get(one, "")) for one in reversed(incidents)]
        table = _table(archive, severities, rows)
        if key != KEY:
            yield from listing(site, key, f"Incidents of {name}", "incidents.html", table, rows, view)
            continue
        patterns = _patterns(site, History("quarter", quarters[-MOST_QUARTERS:]))
        view = replace(view, patterns=patterns)
        for made in listing(site, KEY, "Incidents", "incidents.html", table, rows, view, nav="Incidents"):
            yield replace(made, toc=tuple(_toc(patterns))) if isinstance(made, Page) and made.nav else made


def _view(
    site: Site, key: str, incidents: Sequence[Occurrence], earlier: Sequence[Occurrence] | None, severities: Severities
) -> IncidentsView:
    dates = [one.date for one in incidents if one.date]
    timed = sum(one.incident.minutes is not None for one in incidents)
    figures = _figures(site, key, incidents)
    before = {card.name: card.value for card in _figures(site, key, earlier)} if earlier is not None else {}
    for number, card in enumerate(figures):
        if card.name in before:
            figures[number] = replace(card, remark=f"{card.remark} The quarter before: {before[card.name]}.")
    return IncidentsView(
        total=len(incidents),
        span=(dates[0], dates[-1]) if dates else None,
        quarters=(),
        figures=tuple(figures),
        recoveries=recoveries(site, incidents, severities),
        timed=Link(f"{timed:,} of {len(incidents):,}", table_href(site, key, show="timed")),
        computed=sum(one.incident.minutes_source == "computed" for one in incidents),
        has_severities=severities.are_stated,
        has_detections=bool(site.derived(Archive).detections),
    )


def _patterns(site: Site, quarters: History) -> Patterns:
    archive, every = site.derived(Archive), site.derived(follow_through)
    promises = every.where(lambda action: action.document.incident).promises
    steps = unkept(archive.incidents, archive.repeats, every)
    return Patterns(
        by_quarter=incidents_chart(site, quarters),
        undated=sum(not one.date for one in archive.incidents),
        unkept=tuple(_unkept(site, step) for step in steps[:MOST_UNKEPT]),
        more_unkept=len(steps[MOST_UNKEPT:]),
        repeats=tuple(_repeat(site, repeat, n) for n, repeat in enumerate(archive.repeats[:MOST_REPEATS], 1)),
        more_repeats=len(archive.repeats[MOST_REPEATS:]),
        unfolded=sum(len(step.earlier.actions) for one in archive.repeats for step in one.recurrences) <= MOST_UNFOLDED,
        causes=tuple(_cause(site, cause) for cause in archive.causes[:MOST_CAUSES]),
        more_causes=len(archive.causes[MOST_CAUSES:]),
        follow_through=promises_chart(site, quarters) if site.ledger.is_of_incidents else None,
        actions=len(promises),
        undated_actions=sum(not promise.last.date for promise in promises),
    )


def _figures(site: Site, key: str, incidents: Sequence[Occurrence]) -> list[FactCard]:
    total, facts = len(incidents), [one.incident for one in incidents]
    cards = [FactCard("Incidents", f"{total:,}", href=table_href(site, key))]
    for verb, mark, times in (
        ("recover", "timed", [fact.minutes for fact in facts]),
        ("detect", "detected", [fact.detect_minutes for fact in facts]),
    ):
        minutes = [time for time in times if time is not None]
        if (median := middle(minutes)) is not None and len(minutes) >= LEAST_SHARE * total:
            remark = f"{len(minutes):,} of {total:,} {'gives' if len(minutes) == 1 else 'give'} one."
            cards.append(FactCard(f"Median time to {verb}", duration(median), remark, table_href(site, key, show=mark)))
    if again := sum(_is_a_repeat(site, one) for one in incidents):
        remark = f"{again:,} of {total:,} {'reads' if again == 1 else 'read'} like an earlier one."
        cards.append(FactCard("Likely repeats", f"{again:,}", remark, table_href(site, key, show="again")))
    return cards


def _is_a_repeat(site: Site, one: Occurrence) -> bool:
    repeat = site.derived(Archive).repeat_of.get(one)
    return bool(repeat and repeat.incidents[0] is not one)


def _step(site: Site, step: Recurrence) -> RecurrenceView:
    return RecurrenceView(
        incident=incident_line(site, step.earlier),
        promises=action_views(site, step.earlier.actions),
        tally=fates_phrase(FollowThrough([step.promises.of(action) for action in step.earlier.actions])),
        interval=_interval(step.days),
        again=incident_line(site, step.later),
    )


def _unkept(site: Site, step: Recurrence) -> RecurrenceView:
    """As they stood at the later incident, whatever became of them since."""
    then = Badge("not-done", "Not done then")
    undone = (replace(view, badge=then, as_of=None, is_decided=False) for view in action_views(site, step.undone))
    return replace(_step(site, step), promises=tuple(undone))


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


def _table(archive: Archive, severities: Severities, rows: Sequence[Row]) -> Table:
    columns = [("Began", "rt-wide"), ("Incident", ""), ("Severity", "rt-wide rt-severity")]
    columns += [("To detect", "rt-wide rt-number rt-detection"), ("To recover", "rt-number")]
    columns += [("Actions done", "rt-wide rt-number")]
    choices = [("timed", "With a time to recover"), ("detected", "With a time to detect")]
    choices += [(severities.mark(one), f"Severity: {one.name}") for one in severities.series if severities.are_stated]
    choices += [("again", "Like an earlier incident"), ("repeat", "Like another incident")]
    choices += [(f"repeat-{n}", f"Like: {shorten(one.name, 40)}") for n, one in enumerate(archive.repeats, 1)]
    return Table("incident", ("parts/incidents.html", "row"), tuple(columns), offered(choices, (r.marks for r in rows)))


def _row(site: Site, one: Occurrence, severities: Severities, repeat: str) -> Row:
    incident, level, is_again = one.incident, severities.mark(severities.of(one)), _is_a_repeat(site, one)
    statuses = [action.status for action in one.actions]
    given = {"timed": incident.minutes, "detected": incident.detect_minutes}
    marks = [level, repeat, "again" * is_again, *(mark for mark, minutes in given.items() if minutes is not None)]
    return Row(
        incident=incident_line(site, one),
        severity_rank=level if incident.severity else "",
        minutes=incident.minutes,
        computed=incident.minutes_source == "computed",
        detect_minutes=incident.detect_minutes,
        detection="" if incident.detect_minutes is None else duration(incident.detect_minutes),
        actions=len(one.actions),
        done=statuses.count("done") if any(statuses) else None,
        unstated=statuses.count(None),
        repeat=is_again,
        marks=" ".join(filter(None, marks)),
    )


def _toc(view: Patterns) -> Iterator[Heading]:
    return headings_over(
        ("rt-unkept", "Not done by the next incident", view.unkept),
        ("rt-quarters", "By quarter", view.by_quarter),
        ("rt-recovery", "Time to recover", True),
        ("rt-repeats", "Repeat incidents", view.repeats),
        ("rt-causes", "Causes that recur", view.causes),
        ("rt-follow-through", "Follow-through", view.actions),
        ("rt-all", "Every incident", True),
    )
