"""The page of all incidents and of each quarter's, and what stands above the text of a postmortem."""

from collections.abc import Iterable, Iterator, Sequence

from mkdocs_retros.insight.follow_through import FollowThrough, follow_through
from mkdocs_retros.insight.incidents import (
    Archive,
    Occurrence,
    Recurrence,
    RecurringCause,
    Repeat,
    middle,
    unkept,
)
from mkdocs_retros.insight.trends import History, all_time, history
from mkdocs_retros.insight.wording import count, day, duration, shorten
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.incident import Event, MinutesSource
from mkdocs_retros.render.charts import period_names
from mkdocs_retros.render.context import Site, Table, Values
from mkdocs_retros.render.output import Asset, Page
from mkdocs_retros.render.views.actions import action_views, fates_phrase
from mkdocs_retros.render.views.common import Badge, Link, headings_over, tabs
from mkdocs_retros.render.views.incidents import (
    KEY,
    FactCard,
    Severities,
    incident_line,
    incidents_chart,
    promises_chart,
    quarter_key,
    recoveries,
    strip,
    table_href,
)

MOST_UNKEPT, MOST_REPEATS, MOST_STEPS, MOST_CAUSES, MOST_MENTIONS = 5, 20, 8, 12, 8
MOST_UNFOLDED, MOST_QUARTERS = 12, 48
# A median of fewer incidents than this would be taken for that of them all.
LEAST_SHARE = 0.2
LONGEST_MENTION = 200
LONGEST_EVENT, LONGEST_CAUSE = 240, 400
MOST_EVENTS, MOST_ALIKE = 200, 5
FEWEST_FOR_A_MEDIAN = 5
WORDS_IN_A_LABEL = 3
# A gap is drawn taller from each of these lengths on, in minutes.
GAP_SIZES = (1, 30, 180, 1440)
BASES: dict[MinutesSource | None, str] = {
    "stated": "As stated.",
    "computed": "Computed from its stated times.",
    None: "",
}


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
    views = {key: (name, len(incidents)) for key, (name, incidents, _) in shown.items()}
    table, patterns = _table(archive, severities), _patterns(site, History("quarter", quarters[-MOST_QUARTERS:]))
    for key, (name, incidents, earlier) in shown.items():
        view = _view(site, key, incidents, earlier, severities)
        view |= {"quarters": tabs(site, views, key), "patterns": patterns if key == KEY else None}
        rows = [_row(site, one, severities, marks.get(one, "")) for one in reversed(incidents)]
        title = "Incidents" if key == KEY else f"Incidents of {name}"
        nav, toc = (title, _toc(patterns)) if key == KEY else (None, ())
        yield from site.table_pages(key, title, "incidents.html", table, rows, view, nav=nav, toc=toc)


def _view(
    site: Site, key: str, incidents: Sequence[Occurrence], earlier: Sequence[Occurrence] | None, severities: Severities
) -> Values:
    dates = [one.date for one in incidents if one.date]
    timed = sum(one.incident.minutes is not None for one in incidents)
    figures = _figures(site, key, incidents)
    before = {card.name: card.value for card in _figures(site, key, earlier)} if earlier is not None else {}
    for number, card in enumerate(figures):
        if card.name in before:
            figures[number] = card._replace(remark=f"{card.remark} The quarter before: {before[card.name]}.")
    return {
        "total": len(incidents),
        "span": (dates[0], dates[-1]) if dates else None,
        "figures": tuple(figures),
        "recoveries": recoveries(site, incidents, severities),
        "timed": Link(f"{timed:,} of {len(incidents):,}", table_href(site, key, show="timed")),
        "computed": sum(one.incident.minutes_source == "computed" for one in incidents),
        "has_severities": severities.are_stated,
        "has_detections": bool(site.derived(Archive).detections),
    }


def _patterns(site: Site, quarters: History) -> Values:
    """What only the whole archive shows."""
    archive, every = site.derived(Archive), site.derived(follow_through)
    promises = every.where(lambda action: action.document.incident).promises
    steps = unkept(archive.incidents, archive.repeats, every)
    return {
        "by_quarter": incidents_chart(site, quarters),
        "undated": sum(not one.date for one in archive.incidents),
        "unkept": tuple(_unkept(site, step) for step in steps[:MOST_UNKEPT]),
        "more_unkept": len(steps[MOST_UNKEPT:]),
        "repeats": tuple(_repeat(site, repeat, n) for n, repeat in enumerate(archive.repeats[:MOST_REPEATS], 1)),
        "more_repeats": len(archive.repeats[MOST_REPEATS:]),
        "unfolded": sum(len(step.earlier.actions) for one in archive.repeats for step in one.recurrences)
        <= MOST_UNFOLDED,
        "causes": tuple(_cause(site, cause) for cause in archive.causes[:MOST_CAUSES]),
        "more_causes": len(archive.causes[MOST_CAUSES:]),
        "follow_through": promises_chart(site, quarters) if site.ledger.is_of_incidents else None,
        "actions": len(promises),
        "undated_actions": sum(not promise.last.date for promise in promises),
    }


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


def _step(site: Site, step: Recurrence) -> Values:
    """An incident, what was promised after it, and how long it was until the next one like it."""
    return {
        "incident": incident_line(site, step.earlier),
        "promises": action_views(site, step.earlier.actions),
        "tally": fates_phrase(FollowThrough([step.promises.of(action) for action in step.earlier.actions])),
        "interval": _interval(step.days),
        "again": incident_line(site, step.later),
    }


def _unkept(site: Site, step: Recurrence) -> Values:
    """As they stood at the later incident, whatever became of them since."""
    then = Badge("not-done", "Not done then")
    undone = (view._replace(badge=then, as_of=None, is_decided=False) for view in action_views(site, step.undone))
    return _step(site, step) | {"promises": list(undone)}


def _interval(days: int | None) -> str:
    if days is None:
        return "In an order that is not known"
    if days > 90:
        return f"{count(round(days / 30.4), 'month')} later"
    return f"{count(days, 'day')} later" if days else "The same day"


def _repeat(site: Site, repeat: Repeat, number: int) -> Values:
    times = Link(count(len(repeat.incidents), "time"), table_href(site, show=f"repeat-{number}"))
    steps = tuple(_step(site, step) for step in repeat.recurrences[-MOST_STEPS:])
    return {"name": repeat.name, "count": times, "shared_words": repeat.shared_words, "steps": steps}


def _cause(site: Site, cause: RecurringCause) -> Values:
    latest = cause.mentions[::-1][:MOST_MENTIONS]
    mentions = tuple((incident_line(site, one), shorten(own.text, LONGEST_MENTION)) for one, own in latest)
    return {
        "text": shorten(cause.typical.text, LONGEST_MENTION),
        "incidents": len(cause.incidents),
        "mentions": mentions,
    }


def _table(archive: Archive, severities: Severities) -> Table:
    columns = [("Began", "rt-wide"), ("Incident", ""), ("Severity", "rt-wide rt-severity")]
    columns += [("To detect", "rt-wide rt-number rt-detection"), ("To recover", "rt-number")]
    columns += [("Actions done", "rt-wide rt-number")]
    choices = [("timed", "With a time to recover"), ("detected", "With a time to detect")]
    choices += [(severities.mark(one), f"Severity: {one.name}") for one in severities.series if severities.are_stated]
    choices += [("again", "Like an earlier incident"), ("repeat", "Like another incident")]
    choices += [(f"repeat-{n}", f"Like: {shorten(one.name, 40)}") for n, one in enumerate(archive.repeats, 1)]
    return Table("incident", ("parts/incidents.html", "row"), columns, dict(choices))


def _row(site: Site, one: Occurrence, severities: Severities, repeat: str) -> Values:
    incident, level, is_again = one.incident, severities.mark(severities.of(one)), _is_a_repeat(site, one)
    statuses = [action.status for action in one.actions]
    given = {"timed": incident.minutes, "detected": incident.detect_minutes}
    marks = [level, repeat, "again" * is_again, *(mark for mark, minutes in given.items() if minutes is not None)]
    return {
        "incident": incident_line(site, one),
        "severity_rank": level if incident.severity else "",
        "minutes": incident.minutes,
        "computed": incident.minutes_source == "computed",
        "detect_minutes": incident.detect_minutes,
        "detection": "" if incident.detect_minutes is None else duration(incident.detect_minutes),
        "actions": len(one.actions),
        "done": statuses.count("done") if any(statuses) else None,
        "unstated": statuses.count(None),
        "repeat": is_again,
        "marks": " ".join(filter(None, marks)),
    }


def _toc(view: Values) -> Iterator[Heading]:
    return headings_over(
        ("rt-unkept", "Not done by the next incident", view["unkept"]),
        ("rt-quarters", "By quarter", view["by_quarter"]),
        ("rt-recovery", "Time to recover", True),
        ("rt-repeats", "Repeat incidents", view["repeats"]),
        ("rt-causes", "Causes that recur", view["causes"]),
        ("rt-follow-through", "Follow-through", view["actions"]),
        ("rt-all", "Every incident", True),
    )


def accounts(site: Site, document: Document) -> list[Values]:
    """Above a postmortem's text: the facts, timeline, causes, actions and likes of each incident in it."""
    incidents = sorted(site.derived(Archive).in_file[document.path], key=lambda one: one.line)
    return [_account(site, one, f"rt-{number}") for number, one in enumerate(incidents, 1)]


def _account(site: Site, one: Occurrence, id: str) -> Values:
    archive, events = site.derived(Archive), one.incident.events
    repeat = archive.repeat_of.get(one)
    alike = repeat.incidents if repeat else (one,)
    place = alike.index(one)
    before, after = alike[:place][::-1][:MOST_ALIKE], alike[place + 1 :][:MOST_ALIKE]
    earlier = [_earlier(site, one, other) for other in before]
    zones = {event.zone for event in events if event.zone}
    return {
        "id": id,
        "title": one.title if one.anchor else "",  # none when it has its file to itself
        "figures": tuple(_facts(site, one)),
        "doubts": tuple(doubt[0].upper() + doubt[1:] for doubt in one.incident.doubts),
        "zone": min(zones) if len(zones) == 1 else "",
        "strip": strip(events[:MOST_EVENTS]),
        "events": tuple(_events(events[:MOST_EVENTS], with_zones=len(zones) > 1)),
        "more_events": max(len(events) - MOST_EVENTS, 0),
        "causes": tuple(_causes(site, one)),
        "actions": action_views(site, one.actions),
        "earlier": earlier,
        "unkept": next((other for other in earlier if other["undone"]), None),
        "later": tuple(incident_line(site, other) for other in after),
        "shared_words": repeat.shared_words if repeat else (),
    }


def _earlier(site: Site, one: Occurrence, earlier: Occurrence) -> Values:
    """An earlier incident like this one, and what was promised after it."""
    undone = Recurrence(earlier, one, site.derived(Archive).promises).undone
    return {
        "incident": incident_line(site, earlier),
        "promises": action_views(site, earlier.actions),
        "undone": len(undone),
    }


def _facts(site: Site, one: Occurrence) -> Iterator[FactCard]:
    archive, incident = site.derived(Archive), one.incident
    if incident.severity:
        yield FactCard("Severity", incident.severity)
    if began := incident.started_at:
        zone = next((event.zone for event in incident.events if event.at == began), began[19:])
        yield FactCard("Began", day(began), f"At {began[11:16]} {zone}".strip() + "." if began[11:] else "")
    if incident.detect_minutes is not None:
        remark = _remark(incident.detect_source, archive.detections)
        yield FactCard("Time to detect", duration(incident.detect_minutes), remark)
    if incident.minutes is None:
        yield FactCard("Time to recover", "Not stated")
    else:
        yield FactCard(
            "Time to recover", duration(incident.minutes), _remark(incident.minutes_source, archive.recoveries)
        )


def _remark(basis: MinutesSource | None, everyone: list[int]) -> str:
    if len(everyone) < FEWEST_FOR_A_MEDIAN:
        return BASES[basis]
    median = duration(middle(everyone) or 0).replace(" ", "\N{NO-BREAK SPACE}")
    return f"{BASES[basis]} The median of {len(everyone):,} incidents is {median}."


def _events(events: Sequence[Event], *, with_zones: bool) -> Iterator[Values]:
    last_day = ""
    for event in events:
        own_day = event.at[:10] if event.at else last_day
        yield {
            "day": day(own_day) if own_day != last_day else "",
            "clock": f"{event.clock} {event.zone}".strip() if with_zones else event.clock,
            "text": shorten(event.text, LONGEST_EVENT),
            "milestone": event.milestone or "",
            "tag": "" if _says_its_milestone(event) else event.milestone or "",
            "gap": _gap(event.gap),
            "gap_size": sum((event.gap or 0) >= size for size in GAP_SIZES),
        }
        last_day = own_day


def _says_its_milestone(event: Event) -> bool:
    return len(event.text.split()) <= WORDS_IN_A_LABEL or (event.milestone or "")[:3] in event.text[:60].lower()


def _gap(minutes: int | None) -> str:
    if not minutes:
        return ""
    return f"+{duration(minutes)}" if minutes > 0 else f"{duration(-minutes)} earlier"


def _causes(site: Site, one: Occurrence) -> Iterator[Values]:
    recurring = site.derived(Archive).recurring_of
    for cause in one.incident.causes:
        others = None
        if group := recurring.get((one, cause.line)):
            text = f"like a cause of {count(len(group.incidents) - 1, 'other incident')}"
            others = Link(text, site.links.page(KEY, "rt-causes"))
        yield {"text": shorten(cause.text, LONGEST_CAUSE), "others": others}


def account_headings(account: Values) -> Iterable[Heading]:
    """The headings that the template writes for it."""
    id = account["id"]
    if account["title"]:
        return [Heading(2, account["title"], id)]
    return headings_over(
        (f"{id}-timeline", "What happened", account["events"]),
        (f"{id}-causes", "Its causes", account["causes"]),
        (f"{id}-actions", "What was promised", account["actions"]),
        (f"{id}-alike", "Incidents like it", account["earlier"] or account["later"]),
    )
