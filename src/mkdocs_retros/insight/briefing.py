"""The review of a period, which the overview, each month's page and the digest all give."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.comparison import Trend, trend
from mkdocs_retros.insight.follow_through import STANDING_NAMES, Promise, follow_through
from mkdocs_retros.insight.incidents import Archive
from mkdocs_retros.insight.ledger import FrictionRecord, Record, is_costly, newest_first, retros_with
from mkdocs_retros.insight.stages import Stages
from mkdocs_retros.insight.themes.theme import VERDICTS, Theme, costliest, sequel_sentence, verdict_evidence, weight
from mkdocs_retros.insight.trends import Period, days_before
from mkdocs_retros.insight.wording import count, day, duration, shorten
from mkdocs_retros.link.issues.grouping import subject
from mkdocs_retros.model.entries import Action, Statement

MOST_PRIORITIES, LONGEST_QUOTE = 3, 120
COSTS = {"shipped": "Reached a release", "rework": "Cost rework"}
# Urgency is on the scale of a theme's weight, where rework in one retro is 6. However often something trivial is
# raised or promised, it stays under that.
TRIVIAL, REPEATED_INCIDENT = 6, 15
# A suggestion that cost nothing, and is in fewer of the period's retros, comes after any promise.
FEWEST_TRIVIAL = 3
# A stage holds many problems, so it comes after any one of them that has this share of its cost.
SHARE_OF_A_STAGE = 1 / 6
# A promise that so many later retros no longer carry was more likely kept in silence than left undone.
SILENT_RETROS = 5
# A stage is named when it has this many of the period's costly items, and this share of them.
FEWEST_IN_A_STAGE, STAGE_SHARE = 5, 1 / 3


@dataclass(frozen=True)
class Finding:
    """One line of the review: an entry, a theme or a stage, and our sentences on it."""

    kind: str  # a cost, a verdict, a standing, "new", "rising", "incident" or "stage"
    tag: str
    evidence: str
    record: Record[Statement]  # for a theme, its latest item or change
    theme: Theme | None = None
    title: str | None = None  # where it is about more than its entry
    response: str = ""  # what has been done about it
    urgency: float = 0
    is_suggested: bool = False  # only likeness of words holds it together
    filters: Mapping[str, str] = field(default_factory=dict)  # the explorer's, where it is about many costly items

    @property
    def text(self) -> str:
        """The author's words, or the name of what it is about."""
        return self.theme.name if self.theme else self.title or self.record.entry.text


@dataclass(frozen=True)
class Topic:
    """One of the review's questions, and all its answers from the most pressing down."""

    id: str
    heading: str
    findings: Sequence[Finding]


@dataclass(frozen=True)
class Briefing:
    """What there is to say of a period. A topic with nothing to say is left out."""

    period: Period
    trend: Trend
    priorities: Sequence[Finding]
    leading_label: tuple[str, int] | None  # with its number of items; never `other`, which names nothing
    topics: tuple[Topic, ...]


def briefing(analysis: Analysis, period: Period) -> Briefing:
    """Themes are judged as they stood at the period's end, so that an old month does not tell the future."""
    is_past = _is_past(analysis, period)
    themes = [theme for theme in analysis.themes.firm if not theme.declined]
    if is_past:
        themes = [analysis.themes.as_of(theme, period.end) for theme in themes]
    recurring = _most_urgent([finding for theme in themes for finding in _recurring(analysis, period, theme)])
    holding = [theme for theme in themes if theme.verdict and theme.verdict.kind == "holding"]
    owed = [one for one in analysis.derived(follow_through).unsettled if not is_past or period.holds(one.last.date)]
    promised = _most_urgent([_promised(analysis, period, one) for one in owed])
    worst = _costliest(analysis, period)
    topics = (
        Topic("cost", "What cost most", worst),
        Topic("recurring", "What keeps recurring", [one for one in recurring if one.kind not in ("new", "rising")]),
        Topic("rising", "What is new or rising", [one for one in recurring if one.kind in ("new", "rising")]),
        Topic("holding", "Not seen since a change", [*map(_holding, holding)]),
        Topic("promised", "Promised, and not known to be done", promised),
        # Without costs there is no ranking, so the latest items come last and only for want of one.
        Topic("latest", "What hurt lately", [] if worst else [Finding("note", "", "", one) for one in _latest(period)]),
    )
    answer = trend(analysis, period)
    urgent = [*recurring, *promised, *_repeats(analysis, period), *_unanswered(analysis)]
    if answer.overall and answer.overall.measure == "cost":
        urgent += _costliest_stage(analysis, period)
    priorities = [finding for finding in _most_urgent(urgent) if finding.urgency][:MOST_PRIORITIES]
    return Briefing(period, answer, priorities, _leading_label(period.items), tuple(t for t in topics if t.findings))


def _most_urgent(findings: Sequence[Finding]) -> list[Finding]:
    """Of two findings on one entry, the more urgent."""
    first: dict[object, Finding] = {}
    for finding in sorted(findings, key=lambda finding: -finding.urgency):
        first.setdefault(finding.theme or finding.record, finding)
    return list(first.values())


def _leading_label(items: Sequence[FrictionRecord]) -> tuple[str, int] | None:
    counts = Counter(label for item in items for label in item.entry.labels if label != "other")
    return next(iter(counts.most_common(1)), None)


def _latest(period: Period) -> list[FrictionRecord]:
    return [item for item in newest_first(period.items) if item.entry.text.strip() and not item.document.incident]


def _costliest(analysis: Analysis, period: Period) -> list[Finding]:
    """The worst item of each retro. Of a postmortem, what cost is the incident, more than any one of its causes."""
    worst: dict[object, Finding] = {}
    for item in costliest([item for item in period.items if not item.document.incident]):
        cost, impact = item.entry.cost or "", item.entry.impact
        worst.setdefault(item.review, Finding(cost, COSTS[cost], f"Impact: {impact}" if impact else "", item))
    timed = [one for one in analysis.derived(Archive).within(period) if one.incident.minutes]
    incidents, reviews = [], {review.document.path: review for review in analysis.ledger.all_reviews}
    for one in sorted(timed, key=lambda one: -(one.incident.minutes or 0)):
        start = Record(Statement(line=one.line, text=one.title, anchor=one.anchor), reviews[one.document.path])
        lasted = f"It took {duration(one.incident.minutes or 0)} to recover."
        incidents.append(Finding("incident", "Incident", lasted, start, title=one.subject or one.title))
    return [*incidents, *worst.values()]


def _recurring(analysis: Analysis, period: Period, theme: Theme) -> Iterator[Finding]:
    lately = [item for item in theme.sightings if period.holds(item.date)]
    kind = theme.verdict.kind if theme.verdict else None
    if not lately or theme.occasions < 2 or kind == "holding":
        return
    costly = list(filter(is_costly, lately))
    earlier = [item for item in theme.sightings if is_costly(item) and not period.holds(item.date)]
    trivial = weight(item for item in lately if not is_costly(item))
    urgency = weight(costly) + weight(earlier) / 3 + TRIVIAL * trivial / (trivial + 4)
    if not (theme.pinned or costly or earlier) and retros_with(lately) < FEWEST_TRIVIAL:
        urgency = min(urgency, 1)
    # A problem that was not seen since its fix can wait. A reader's broad theme is always just after some fix.
    if theme.fixes and kind != "recurring" and not (theme.pinned and theme.fixes[1:]):
        urgency = min(urgency, 2) if kind else urgency / 2
    # Of a suggestion, only the likeness of words is a fact.
    evidence = "Raised in" if theme.pinned else "Items worded like this are in"
    evidence += f" {retros_with(lately):,} of the {count(len(period.reviews), 'retro')} counted"
    if period.start:
        evidence += " in that period" if _is_past(analysis, period) else f" since {day(period.start)}"
    evidence += f", last on {day(lately[-1].date)}" if lately[-1].date else ""
    evidence += f"; it cost rework or worse in {retros_with(costly):,}." if costly else "."
    tag = VERDICTS[kind] if kind and (theme.pinned or theme.fixes) else "Recurs"
    finding = Finding(kind or "undated", tag, evidence, lately[-1], theme)
    if theme.trend and kind != "too-early" and not _is_past(analysis, period):
        finding = replace(finding, kind=theme.trend, tag=theme.trend.capitalize())
    yield replace(finding, response=_tried(theme), urgency=urgency, is_suggested=not theme.pinned)


def _tried(theme: Theme) -> str:
    """What has been done about a theme."""
    if not (theme.fixes or theme.pinned or theme.declined_fixes):
        return "Not known. Only lists of changes and of finished actions were searched, with no fix found."
    if not theme.fixes:
        return verdict_evidence(theme) if theme.verdict else "A change may be for it, which a reader should check."
    fix = theme.fixes[-1]
    made = "A change" if len(theme.fixes) == 1 else f"{len(theme.fixes)} changes, the latest"
    made += f" by {day(theme.made[fix].date)}" if theme.made[fix].date else ""
    return f"{made}: {_quoted(_title(fix.entry))} {sequel_sentence(theme, fix) if theme.verdict else ''}".strip()


def _holding(theme: Theme) -> Finding:
    evidence = verdict_evidence(theme)
    return Finding("holding", VERDICTS["holding"], evidence, theme.fixes[-1], theme, is_suggested=not theme.pinned)


def _promised(analysis: Analysis, period: Period, promise: Promise) -> Finding:
    """One that was only open in its own retro asks for nothing yet, and an old one may since have been kept."""
    last, name = promise.last, STANDING_NAMES[promise.standing]
    evidence = f"Promised in like words in {promise.times} retros, last" if promise.times > 1 else "Promised"
    evidence += f" {_when(last)}." if last.date else " in a retro with no date."
    response = "Not known. No list of actions marks it as done."
    if promise.standing != "promised-again" and promise.as_of:
        evidence += f" {name} as of {day(promise.as_of)}."
        response = "No later list of actions gives it a status."
    firmness = promise.times + 2 * (promise.standing == "not-done")
    latest = [one for one in analysis.ledger.all_reviews[-SILENT_RETROS:] if not one.document.incident]
    silent = sum((one.date or "") > (promise.as_of or "") for one in latest)
    is_pressing = promise.is_followed_up and _is_recent(period, promise.as_of) and silent < SILENT_RETROS
    urgency = is_pressing * TRIVIAL * firmness / (firmness + 2) / (1 if period.holds(promise.as_of) else 3)
    finding = Finding(promise.standing, name, evidence, last, response=response, urgency=urgency)
    return replace(finding, is_suggested=promise.times > 1)


def _repeats(analysis: Analysis, period: Period) -> Iterator[Finding]:
    """Incidents that came again while a promise stood unkept."""
    promises = analysis.derived(follow_through)
    for repeat in analysis.derived(Archive).repeats:
        for step in repeat.recurrences:
            owed = (promises.of(action) for action in step.undone)
            if promise := next((one for one in owed if one in promises.unsettled), None):
                finding = _promised(analysis, period, promise)
                again = f"{_quoted(step.later.subject or step.later.title)} of {day(step.later.date)}"
                evidence = f"Promised after the incident of {day(step.earlier.date)}. {again} reads like it."
                urgency = REPEATED_INCIDENT if _is_recent(period, step.later.date) else 0
                yield replace(finding, evidence=evidence, urgency=urgency, is_suggested=True)


def _unanswered(analysis: Analysis) -> Iterator[Finding]:
    """With nothing more pressing, the next step is to ask after the last retro's promises."""
    promises, reviews = analysis.derived(follow_through).promises, analysis.ledger.all_reviews
    last = [one for one in promises if one.last.review is reviews[-1] and one.last.date and not one.is_followed_up]
    if last:
        first = last[0].last
        name = first.review.meeting.name if first.review.meeting else subject(first.document.title)
        evidence = f"Promised {_when(first)}{', among others' if last[1:] else ''}, in {_quoted(name)}."
        response = "No retro of a later day has asked."
        yield Finding(
            "open", "To follow up", evidence, first, title=_title(first.entry), response=response, urgency=1.2
        )


def _costliest_stage(analysis: Analysis, period: Period) -> Iterator[Finding]:
    costly, arose_in = list(filter(is_costly, period.items)), analysis.derived(Stages).arose_in
    counts = Counter(arose_in[item] for item in costly if item in arose_in)
    for stage, number in counts.most_common(1):
        if number < max(FEWEST_IN_A_STAGE, STAGE_SHARE * len(costly)):
            return
        items = [item for item in costly if arose_in.get(item) == stage]
        evidence = f"{number:,} of the {len(costly):,} costly items say that they arose there"
        label = _leading_label(items)
        evidence += f", and {label[1]:,} of those are labelled {label[0]}." if label else "."
        retros = {item.review for item in items}
        changes = [one for one in analysis.ledger.changes if one.review in retros and one.entry.made]
        response = f"{retros_with(changes):,} of their {count(len(retros), 'retro')} list a change"
        targets = Counter(target for one in changes for target in one.entry.targets).most_common(1)
        response += f", most often to {targets[0][0]}." if targets else "."
        urgency = weight(items) * SHARE_OF_A_STAGE
        title, filters = f"More rework starts in {stage} than in any other stage", {"arose_in": stage}
        yield Finding("stage", "Costliest stage", evidence, items[-1], None, title, response, urgency, filters=filters)


def _is_past(analysis: Analysis, period: Period) -> bool:
    return bool(analysis.ledger.span and period.end and period.end < analysis.ledger.span[1])


def _is_recent(period: Period, when: str | None) -> bool:
    """In the period, or in the one before it."""
    return not period.start or (when or "") >= days_before(period.start, period.days)


def _when(promise: Record[Action]) -> str:
    """A postmortem is dated by its incident, and may have been written later."""
    return f"{'after the incident of' if promise.document.incident else 'on'} {day(promise.date)}"


def _title(entry: Statement) -> str:
    return (isinstance(entry, Action) and entry.title) or entry.text.partition(" · ")[0]


def _quoted(text: str) -> str:
    return f"“{shorten(' '.join(text.split()), LONGEST_QUOTE)}”"
