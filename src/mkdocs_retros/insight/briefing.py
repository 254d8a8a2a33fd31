"""The review of a period, which the overview, each month's page and the digest all give."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from mkdocs_retros.insight import findings
from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.comparison import Trend, tells_costs, trend
from mkdocs_retros.insight.findings import Finding
from mkdocs_retros.insight.follow_through import follow_through
from mkdocs_retros.insight.recency import held
from mkdocs_retros.insight.trends import Period

MOST_PRIORITIES = 3
# What is no more urgent than a promise from before the period is listed, and does not lead.
LEAST_URGENCY = 1.2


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
    leading_label: tuple[str, int] | None
    topics: tuple[Topic, ...]


def briefing(analysis: Analysis, period: Period) -> Briefing:
    """Themes are judged as they stood at the period's end, so that an old month does not tell the future."""
    is_past = period.is_past(analysis.ledger)
    themes = [theme for theme in analysis.themes.firm if not theme.declined]
    if is_past:
        themes = [analysis.themes.as_of(theme, period.end) for theme in themes]
    recurring = _most_urgent(one for theme in themes for one in findings.recurring(analysis, period, theme))
    recurring = [
        replace(one, urgency=0) if any(findings.is_told_by(one, other) for other in recurring[:n]) else one
        for n, one in enumerate(recurring)
    ]
    holding = [theme for theme in themes if theme.verdict and theme.verdict.kind == "holding"]
    owed = [one for one in analysis.derived(follow_through).unsettled if not is_past or period.holds(one.last.date)]
    last = (
        []
        if is_past
        else [one for review in analysis.derived(held)[-1:] for one in findings.left_to_do(analysis, review)]
    )
    new = {one.record for one in last}
    promised = _most_urgent(findings.promised(analysis, period, one) for one in owed if one.last not in new)
    has_costs = tells_costs(period.items)
    topics = (
        Topic("cost", "What cost most", findings.costliest_items(period)),
        Topic("incidents", "How long incidents lasted", [*findings.longest_incidents(analysis, period)]),
        Topic("recurring", "What keeps recurring", [one for one in recurring if one.kind not in ("new", "rising")]),
        Topic("rising", "What is new or rising", [one for one in recurring if one.kind in ("new", "rising")]),
        Topic("holding", "Not seen since a change", [*map(findings.holding, holding)]),
        Topic("promised", "Promised, and not known to be done", promised),
        # Without costs there is no ranking, so the latest items come last and only for want of one.
        Topic("latest", "What hurt lately", [] if has_costs else findings.last_items(period)),
        Topic("follow-up", "To follow up", last),
    )
    urgent = [*recurring, *promised]
    urgent += findings.costliest_stage(analysis, period) if has_costs else ()
    priorities = [one for one in _most_urgent(urgent) if one.urgency > LEAST_URGENCY][:MOST_PRIORITIES]
    told = tuple(topic for topic in topics if topic.findings)
    return Briefing(period, trend(analysis, period), priorities, findings.leading_label(period.items), told)


def _most_urgent(every: Iterable[Finding]) -> list[Finding]:
    """Of two findings on one entry, the more urgent."""
    first: dict[object, Finding] = {}
    for finding in sorted(every, key=lambda finding: -finding.urgency):
        first.setdefault(finding.theme or finding.subject or finding.record, finding)
    return list(first.values())
