"""What stands above the text of a postmortem."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.incidents.archive import Archive, middle
from mkdocs_retros.insight.incidents.occurrences import Occurrence
from mkdocs_retros.insight.incidents.repeats import Recurrence
from mkdocs_retros.insight.wording import count, day, duration, shorten
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.incident import Event, MinutesSource
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.actions import ActionView, action_views
from mkdocs_retros.render.views.common import Link, headings_over
from mkdocs_retros.render.views.incidents import KEY, FactCard, IncidentLine, Strip, incident_line, strip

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


@dataclass(frozen=True)
class EventView:
    """A row of the drawn timeline."""

    day: str  # on the first event of a day
    clock: str
    text: str
    milestone: str
    tag: str  # the milestone, where the text does not say it
    gap: str
    gap_size: int


@dataclass(frozen=True)
class CauseView:
    """A cause, and the other incidents that name one like it."""

    text: str
    others: Link | None


@dataclass(frozen=True)
class Earlier:
    """An earlier incident like this one, and what was promised after it."""

    incident: IncidentLine
    promises: tuple[ActionView, ...]
    undone: int


@dataclass(frozen=True)
class AccountView:
    """One incident."""

    id: str
    title: str  # empty when it has its file to itself
    figures: tuple[FactCard, ...]
    doubts: tuple[str, ...]
    zone: str
    strip: Strip | None
    events: tuple[EventView, ...]
    more_events: int
    causes: tuple[CauseView, ...]
    actions: tuple[ActionView, ...]
    earlier: tuple[Earlier, ...]
    later: tuple[IncidentLine, ...]
    shared_words: tuple[str, ...]

    @property
    def unkept(self) -> Earlier | None:
        """The last earlier one after which a promise was not kept."""
        return next((earlier for earlier in self.earlier if earlier.undone), None)


@dataclass(frozen=True)
class IncidentView:
    """The view of `incident.html`."""

    accounts: tuple[AccountView, ...]
    toc: tuple[Heading, ...]


def incident_view(site: Site, document: Document) -> IncidentView:
    """The facts, timeline, causes, actions and likes of each incident in a postmortem."""
    incidents = sorted(site.derived(Archive).in_file[document.path], key=lambda one: one.line)
    accounts = tuple(_account(site, one, f"rt-{number}") for number, one in enumerate(incidents, 1))
    return IncidentView(accounts, tuple(heading for account in accounts for heading in _toc(account)))


def _account(site: Site, one: Occurrence, id: str) -> AccountView:
    archive, events = site.derived(Archive), one.incident.events
    repeat = archive.repeat_of.get(one)
    alike = repeat.incidents if repeat else (one,)
    place = alike.index(one)
    before, after = alike[:place][::-1][:MOST_ALIKE], alike[place + 1 :][:MOST_ALIKE]
    zones = {event.zone for event in events if event.zone}
    return AccountView(
        id=id,
        title=one.title if one.anchor else "",
        figures=tuple(_figures(site, one)),
        doubts=tuple(doubt[0].upper() + doubt[1:] for doubt in one.incident.doubts),
        zone=min(zones) if len(zones) == 1 else "",
        strip=strip(events[:MOST_EVENTS]),
        events=tuple(_events(events[:MOST_EVENTS], with_zones=len(zones) > 1)),
        more_events=max(len(events) - MOST_EVENTS, 0),
        causes=tuple(_causes(site, one)),
        actions=action_views(site, one.actions),
        earlier=tuple(_earlier(site, one, earlier) for earlier in before),
        later=tuple(incident_line(site, other) for other in after),
        shared_words=repeat.shared_words if repeat else (),
    )


def _earlier(site: Site, one: Occurrence, earlier: Occurrence) -> Earlier:
    undone = Recurrence(earlier, one, site.derived(Archive).promises).undone
    return Earlier(incident_line(site, earlier), action_views(site, earlier.actions), len(undone))


def _figures(site: Site, one: Occurrence) -> Iterator[FactCard]:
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


def _events(events: Sequence[Event], *, with_zones: bool) -> Iterator[EventView]:
    last_day = ""
    for event in events:
        own_day = event.at[:10] if event.at else last_day
        yield EventView(
            day=day(own_day) if own_day != last_day else "",
            clock=f"{event.clock} {event.zone}".strip() if with_zones else event.clock,
            text=shorten(event.text, LONGEST_EVENT),
            milestone=event.milestone or "",
            tag="" if _says_its_milestone(event) else event.milestone or "",
            gap=_gap(event.gap),
            gap_size=sum((event.gap or 0) >= size for size in GAP_SIZES),
        )
        last_day = own_day


def _says_its_milestone(event: Event) -> bool:
    return len(event.text.split()) <= WORDS_IN_A_LABEL or (event.milestone or "")[:3] in event.text[:60].lower()


def _gap(minutes: int | None) -> str:
    if not minutes:
        return ""
    return f"+{duration(minutes)}" if minutes > 0 else f"{duration(-minutes)} earlier"


def _causes(site: Site, one: Occurrence) -> Iterator[CauseView]:
    recurring = site.derived(Archive).recurring_of
    for cause in one.incident.causes:
        others = None
        if group := recurring.get((one, cause.line)):
            text = f"like a cause of {count(len(group.incidents) - 1, 'other incident')}"
            others = Link(text, site.links.page(KEY, "rt-causes"))
        yield CauseView(shorten(cause.text, LONGEST_CAUSE), others)


def _toc(account: AccountView) -> Iterable[Heading]:
    if account.title:
        return [Heading(2, account.title, account.id)]
    return headings_over(
        (f"{account.id}-timeline", "What happened", account.events),
        (f"{account.id}-causes", "Its causes", account.causes),
        (f"{account.id}-actions", "What was promised", account.actions),
        (f"{account.id}-alike", "Incidents like it", account.earlier or account.later),
    )
