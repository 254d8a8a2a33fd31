"""A period's review as short Markdown with `path:line` citations, or as JSON: for a meeting, or for an agent."""

from collections.abc import Iterator
from typing import Any

from mkdocs_retros.insight.briefing import Briefing, Finding, Topic
from mkdocs_retros.insight.comparison import Comparison, Figure, Trend
from mkdocs_retros.insight.lookup.passages import within_reason
from mkdocs_retros.insight.wording import count
from mkdocs_retros.render.exports.text import QUOTATION_NOTICE, plain, quotation

DEFAULT_LIMIT = 5


def digest_as_markdown(review: Briefing, limit: int = DEFAULT_LIMIT) -> str:
    """At most `limit` lines under each heading, which says how many there are."""
    return "\n".join(_lines(review, limit)).rstrip() + "\n"


def digest_as_data(review: Briefing, limit: int = DEFAULT_LIMIT) -> dict[str, Any]:
    """The same, for a program."""
    period = review.period
    return {
        "trend": trend_as_data(review.trend),
        "priorities": [*map(_data, review.priorities)],
        "from": period.start or None,
        "to": period.end or None,
        "retros": len(period.reviews),
        "friction_items": len(period.items),
        "leading_label": review.leading_label and review.leading_label[0],
        "topics": [
            {"id": topic.id, "total": len(topic.findings), "findings": [*map(_data, topic.findings[:limit])]}
            for topic in review.topics
        ],
    }


def trend_as_data(trend: Trend) -> dict[str, Any]:
    """The `trend` of the digest and of the export."""
    return _comparison(trend.overall) | {
        "direction": trend.direction,
        "summary": f"{trend.headline}. {' '.join(trend.sentences)}",
        "recovery": trend.recovery and _comparison(trend.recovery),
        "packages": [{"name": name} | _comparison(one) for name, one in trend.packages.items()],
    }


def _comparison(compared: Comparison | None) -> dict[str, Any]:
    return {
        "direction": compared.direction if compared else "unclear",
        "measure": compared and compared.measure,
        "latest": compared and _figure(compared.latest),
        "previous": compared and compared.previous and _figure(compared.previous),
    }


def _figure(figure: Figure) -> dict[str, Any]:
    dates = {name: day or None for name, day in figure.period.dates.items()}
    return dates | {"count": figure.count, "total": figure.total, "value": round(figure.value or 0, 3)}


def _data(finding: Finding) -> dict[str, Any]:
    return {
        "kind": finding.kind,
        "text": finding.text,
        "evidence": finding.evidence,
        "response": finding.response,
        "theme": finding.theme and finding.theme.id,
        "path": finding.record.document.path,
        "line": finding.record.entry.line,
    }


def _lines(review: Briefing, limit: int) -> Iterator[str]:
    period = review.period
    yield f"# Lessons from {period.start} to {period.end}" if period.start else "# Lessons"
    yield ""
    yield from (f"**{review.trend.headline}.** {' '.join(review.trend.sentences)}", "")
    yield f"From {count(len(period.items), 'friction item')} in {count(len(period.reviews), 'retro')}."
    if review.leading_label:
        label, items = review.leading_label
        yield f"The leading named label is {plain(label)}, on {items:,} of them."
    yield from (QUOTATION_NOTICE if review.topics or review.priorities else "Nothing was found.", "")
    for topic in (Topic("first", "What to do first", review.priorities), *review.topics):
        if shown := topic.findings[:limit]:
            more = f" ({len(shown)} of {len(topic.findings)})" if len(shown) < len(topic.findings) else ""
            yield from (f"## {topic.heading}{more}", "")
        for finding in shown:
            yield from _finding(finding)


def _finding(finding: Finding) -> Iterator[str]:
    """Where our sentences quote an author, they go inside the quotation."""
    record, ours = finding.record, f"{finding.evidence} {finding.response}".strip()
    lead, text = (
        ", ".join(filter(None, (finding.tag, record.date))) or "Undated",
        within_reason(finding.text, lambda _: 0),
    )
    if finding.theme or finding.filters or (finding.response and "“" in ours):
        lead, text = finding.tag, f"“{text}” — {ours}"
    elif finding.response or finding.title:
        lead = f"{lead}. {ours}".rstrip(". ")
    yield from quotation(lead, text, record.document.path, record.entry.line)
