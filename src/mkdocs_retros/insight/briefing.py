"""The review of a period, which the overview, each month's page and the digest all give."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.follow_through import STANDING_NAMES, UNDONE, Standings
from mkdocs_retros.insight.ledger import FrictionRecord, Record, newest_first, retros_with
from mkdocs_retros.insight.themes.theme import (
    VERDICTS,
    Theme,
    cost_counts,
    cost_phrase,
    costliest,
    verdict_evidence,
    weight,
)
from mkdocs_retros.insight.trends import Period
from mkdocs_retros.insight.wording import count, day, duration
from mkdocs_retros.link.issues.grouping import subject
from mkdocs_retros.model.entries import Action, Entry

# A theme is rising when the period has it in this many retros, at this many times its earlier rate.
FEWEST_RISING, RISE = 3, 2
NO_CAUSE = "This is what followed a change, not what it caused."
NO_COST = "None of these says that it cost rework or worse."
COSTS = {"shipped": "Reached a release or users", "rework": "Cost rework"}
# What was dropped was not done either, but nobody waits for it.
OWED = tuple(standing for standing in UNDONE if standing != "dropped")


@dataclass(frozen=True)
class Finding:
    """One line of the review: an entry or a theme, and our sentence on it."""

    kind: str  # a cost, a verdict, a standing, "new" or "rising"
    tag: str
    evidence: str
    record: Record[Entry]  # for a theme, its latest item
    theme: Theme | None = None
    title: str | None = None  # of an incident, which then stands for its entry

    @property
    def text(self) -> str:
        """The author's words, or the theme's name."""
        if self.theme:
            return self.theme.name
        return self.title or self.record.entry.text


@dataclass(frozen=True)
class Topic:
    """One of the review's questions, and all its answers from the most pressing down."""

    id: str
    heading: str
    note: str
    findings: Sequence[Finding]


@dataclass(frozen=True)
class Briefing:
    """What there is to say of a period. A topic with nothing to say is left out."""

    period: Period
    leading_label: tuple[str, int] | None  # with its number of items; never `other`, which names nothing
    topics: tuple[Topic, ...]


def briefing(analysis: Analysis, period: Period) -> Briefing:
    """Themes are judged as they stood at the period's end, so that an old month does not tell the future."""
    firm = analysis.themes.firm
    themes = [analysis.themes.as_of(theme, period.end) for theme in firm] if period.end else firm
    inside = set(period.items)
    seen = {theme: [item for item in theme.sightings if item in inside] for theme in themes}
    costly = sorted((theme for theme in themes if seen[theme]), key=lambda theme: -weight(seen[theme]))
    rising = list(_rising(analysis, period, {theme: seen[theme] for theme in costly}))
    told = {finding.theme for finding in rising}
    recurring = [_recurring(theme, seen[theme]) for theme in costly if theme not in told and _is_unfixed(theme)]
    worst = _costliest(period)
    topics = (
        worst,
        Topic("recurring", "What keeps recurring", "The costliest first.", recurring),
        Topic("rising", "What is new or rising", "", rising),
        Topic("holding", "Which fixes are holding", NO_CAUSE, _holding(themes)),
        _promised(analysis, period),
        # Without costs there is no ranking, so the latest items come last and only for want of one.
        Topic("latest", "What hurt lately", NO_COST, () if worst.findings else _latest(period)),
    )
    return Briefing(period, _leading_label(period.items), tuple(topic for topic in topics if topic.findings))


def _leading_label(items: Sequence[FrictionRecord]) -> tuple[str, int] | None:
    counts = Counter(label for item in items for label in item.entry.labels if label != "other")
    return next(iter(counts.most_common(1)), None)


def _costliest(period: Period) -> Topic:
    worst_of_retro: dict[object, FrictionRecord] = {}
    for item in costliest(period.items):
        worst_of_retro.setdefault(item.review, item)
    findings = [_worst(item) for item in worst_of_retro.values()]
    if findings and all(finding.kind == "incident" for finding in findings):
        findings.sort(key=lambda finding: -_minutes(finding.record))
        order = "The longest outage first." if _minutes(findings[0].record) else "None states how long it lasted."
        return Topic("cost", "What cost most", order, findings)
    note = f"The worst item of each retro. Cost is inferred from the author’s words: {cost_phrase(period.items)}."
    return Topic("cost", "What cost most", note, findings)


def _worst(item: FrictionRecord) -> Finding:
    """Of a postmortem, what cost is the incident, more than any one of its causes."""
    document, entry = item.document, item.entry
    if document.incident and not document.incident.parts:
        lasted = f"It took {duration(minutes)} to recover." if (minutes := _minutes(item)) else ""
        return Finding("incident", "Incident", lasted, item, title=subject(document.title))
    impact = f"Impact: {entry.impact}" if entry.impact else ""
    return Finding(entry.cost or "", COSTS[entry.cost or ""], impact, item)


def _minutes(record: Record[Entry]) -> int:
    incident = record.document.incident
    return (incident and incident.minutes) or 0


def _latest(period: Period) -> list[Finding]:
    return [Finding("note", "", "", item) for item in newest_first(period.items)]


def _is_unfixed(theme: Theme) -> bool:
    return theme.occasions > 1 and theme.verdict is not None and theme.verdict.kind in ("recurring", "no-change")


def _recurring(theme: Theme, items: Sequence[FrictionRecord]) -> Finding:
    kind = theme.verdict.kind if theme.verdict else "no-change"
    tag = "Despite a change" if kind == "recurring" else VERDICTS[kind]
    evidence = verdict_evidence(theme)
    if len(items) < len(theme.sightings):
        evidence = f"{_lately(items)}. {evidence}"
    return Finding(kind, tag, evidence, items[-1], theme)


def _lately(items: Sequence[FrictionRecord]) -> str:
    told = f"In {count(retros_with(items), 'retro')} of this period"
    if cost_counts(items).keys() == {None}:
        return told
    return f"{told} ({cost_phrase(items)})"


def _rising(analysis: Analysis, period: Period, seen: dict[Theme, list[FrictionRecord]]) -> Iterator[Finding]:
    before = sum(bool(review.date and review.date < period.start) for review in analysis.ledger.reviews)
    if before < FEWEST_RISING:
        return  # with no past, everything would be new
    for theme, items in seen.items():
        if theme.verdict and theme.verdict.kind == "holding":
            continue
        now, then = retros_with(items), theme.occasions - retros_with(items)
        rates = (
            f"In {now} of this period’s {count(len(period.reviews), 'retro')}, against {then} of the {before:,} before."
        )
        if theme.verdict and theme.fixes:
            rates += f" {VERDICTS[theme.verdict.kind]}: {count(len(theme.fixes), 'change')} made."
        elif theme.verdict:
            rates += " No fix found in the retros."
        if not then and now > 1:
            yield Finding("new", "New", rates, items[-1], theme)
        elif now >= FEWEST_RISING and now / len(period.reviews) >= RISE * then / before:
            yield Finding("rising", "Rising", rates, items[-1], theme)


def _holding(themes: Sequence[Theme]) -> list[Finding]:
    expected = {theme: theme.verdict.expected for theme in themes if theme.verdict and theme.verdict.kind == "holding"}
    return [
        Finding("holding", "Holding", verdict_evidence(theme), theme.fixes[-1], theme)
        for theme in sorted(expected, key=lambda theme: -expected[theme])
    ]


def _promised(analysis: Analysis, period: Period) -> Topic:
    """Of a period that is over, its own promises. Of the latest, also the earlier ones that still stand."""
    standings, span = analysis.derived(Standings), analysis.ledger.span
    is_latest = not (span and period.end) or period.end >= span[1]
    made = [one for one in newest_first(analysis.ledger.actions) if is_latest or period.holds(one.date)]
    standing = {one: standings.of(one.document, one.entry) for one in made}
    undone = sorted((one for one in made if standing[one] in OWED), key=lambda one: OWED.index(standing[one]))
    findings = [Finding(standing[one], STANDING_NAMES[standing[one]], _promise(one), one) for one in undone]
    unknown = sum(state == "unknown" for state in standing.values())
    note = f"{len(undone):,} of {count(len(made), 'action')}, as things stand today."
    if unknown:
        note += f" Nothing says what became of {unknown:,} more."
    return Topic("promised", "What was promised and not done", note, findings)


def _promise(action: Record[Action]) -> str:
    entry = action.entry
    facts = []
    if entry.repeats:
        facts.append(f"Promised in {len(entry.repeats) + 1} retros.")
    if entry.due:
        facts.append(f"Due on {day(entry.due)}.")
    if entry.owner:
        facts.append(f"Owner: {entry.owner}.")
    return " ".join(facts)
