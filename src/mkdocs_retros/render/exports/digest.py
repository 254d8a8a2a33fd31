"""A period's review as short Markdown with `path:line` citations, or as JSON: for a meeting, or for an agent."""

from collections.abc import Iterator
from typing import Any

from mkdocs_retros.insight.briefing import Briefing, Finding
from mkdocs_retros.insight.lookup.passages import within_reason
from mkdocs_retros.insight.wording import count
from mkdocs_retros.render.exports.text import QUOTATION_NOTICE, citation, plain, quotation

DEFAULT_LIMIT = 5


def digest_as_markdown(review: Briefing, limit: int = DEFAULT_LIMIT) -> str:
    """At most `limit` lines under each heading, which says how many there are."""
    return "\n".join(_lines(review, limit)).rstrip() + "\n"


def digest_as_data(review: Briefing, limit: int = DEFAULT_LIMIT) -> dict[str, Any]:
    """The same, for a program."""
    period = review.period
    return {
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


def _data(finding: Finding) -> dict[str, Any]:
    return {
        "kind": finding.kind,
        "text": finding.text,
        "evidence": finding.evidence,
        "theme": finding.theme and finding.theme.id,
        "path": finding.record.document.path,
        "line": finding.record.entry.line,
    }


def _lines(review: Briefing, limit: int) -> Iterator[str]:
    period = review.period
    yield f"# Lessons from {period.start} to {period.end}" if period.start else "# Lessons"
    yield ""
    yield f"From {count(len(period.items), 'friction item')} in {count(len(period.reviews), 'retro')}."
    if review.leading_label:
        label, items = review.leading_label
        yield f"The leading named label is {plain(label)}, on {items:,} of them."
    yield QUOTATION_NOTICE if review.topics else "Nothing was found."
    yield ""
    for topic in review.topics:
        shown = topic.findings[:limit]
        more = f" ({len(shown)} of {len(topic.findings)})" if len(shown) < len(topic.findings) else ""
        yield from (f"## {topic.heading}{more}", "")
        if topic.note:
            yield from (topic.note, "")
        for finding in shown:
            yield from _finding(finding)


def _finding(finding: Finding) -> Iterator[str]:
    record = finding.record
    path, line = record.document.path, record.entry.line
    if finding.theme:
        what = "Latest change" if finding.kind == "holding" else "Last seen"
        yield f"{finding.tag}. {finding.evidence} {what} at {citation(path, line)}. The theme:"
        yield from (f"> “{plain(finding.text)}”", "")
        return
    lead = ", ".join(filter(None, (finding.tag, record.date))) or "Undated"
    if finding.title:
        lead = f"{lead}. {finding.evidence}".rstrip(". ")
    yield from quotation(lead, within_reason(finding.text, lambda sentence: 0), path, line)
