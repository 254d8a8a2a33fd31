"""A period's review, on the overview and on a month's page."""

from collections.abc import Callable
from dataclasses import dataclass

from mkdocs_retros.insight.briefing import Briefing, Finding, Topic, briefing
from mkdocs_retros.insight.ledger import Record, is_costly
from mkdocs_retros.insight.trends import Period
from mkdocs_retros.insight.wording import count, day, number, shorten
from mkdocs_retros.model.entries import Action, Entry
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.actions import actions_href
from mkdocs_retros.render.views.common import Badge, Link, source
from mkdocs_retros.render.views.incidents import table_href
from mkdocs_retros.render.views.trend import costly_href
from mkdocs_retros.text.sentences import sentences

SHOWN, SHORTEST_TITLE = 3, 15
SHORTEST_LEAD, LONGEST_LEAD, LONGEST_EVIDENCE, LONGEST_SOURCE = 40, 120, 100, 44


@dataclass(frozen=True)
class FindingView:
    """A line with its evidence."""

    badge: Badge | None
    lead: Link
    evidence: str
    response: str
    is_suggested: bool  # only likeness of words holds it together


@dataclass(frozen=True)
class TopicView:
    """One question of the review."""

    id: str
    heading: str
    lines: tuple[FindingView, ...]
    more: Link


def briefing_view(site: Site, period: Period) -> tuple[TopicView, ...]:
    """The review of a month."""
    return topic_views(site, briefing(site, period))


def topic_views(site: Site, review: Briefing, is_shown: Callable[[Finding], bool] = bool) -> tuple[TopicView, ...]:
    """The first lines of each topic."""
    views = []
    for topic in review.topics:
        if rest := list(filter(is_shown, topic.findings))[:SHOWN]:
            lines = tuple(finding_view(site, review.period, one) for one in rest)
            views.append(TopicView(topic.id, topic.heading, lines, _more(site, review.period, topic)))
    return tuple(views)


def finding_view(site: Site, period: Period, finding: Finding) -> FindingView:
    """An entry's evidence ends with where it was written, unless that is its evidence."""
    where, theme, evidence = source(site, finding.record), finding.theme, finding.evidence
    if theme:
        lead = Link(theme.name, site.links.theme(theme))
    elif finding.filters:
        lead = Link(finding.text, costly_href(site, period, **finding.filters))
    else:
        lead = Link(finding.title or _opening(finding.record), where.href)
    if not (theme or finding.response):
        issue = site.issue_of(finding.record.document)
        name = (issue and number(issue)) or shorten(where.name, LONGEST_SOURCE)
        named = day(where.date) if finding.title else f"{name}, {day(where.date)}"
        evidence = " · ".join(filter(None, (shorten(evidence, LONGEST_EVIDENCE).rstrip("."), named)))
    badge = Badge(finding.kind, finding.tag) if finding.tag else None
    return FindingView(badge, lead, evidence, finding.response, finding.is_suggested)


def _more(site: Site, period: Period, topic: Topic) -> Link:
    """A number is that of the rows that the link opens."""
    if topic.id == "cost" and topic.findings[-1].kind == "incident":
        return Link("The incidents", table_href(site, **period.dates))
    if topic.id == "cost":
        return Link(f"All {count(sum(map(is_costly, period.items)), 'item')} read as costly", costly_href(site, period))
    if topic.id == "latest":
        return Link(f"All {count(len(period.items), 'friction item')} read", site.links.explore(**period.dates))
    if topic.id == "promised":
        return Link("All that are unfinished", actions_href(site, "unsettled"))
    return Link("All themes", site.links.page("themes/"))


def _opening(record: Record[Entry]) -> str:
    """An entry's title or heading; or else its first sentence, with the next when it is too short to stand alone."""
    entry, opening = record.entry, ""
    titles = [one.text for one in record.document.paragraphs if one.line == entry.line and one.role == "heading"]
    titles += [entry.title] if isinstance(entry, Action) else []
    text = next((title for title in titles if len(title) >= SHORTEST_TITLE), entry.text)
    for sentence in sentences(text):
        if len(opening) >= SHORTEST_LEAD or sentence.startswith("Impact:"):
            break
        opening = f"{opening} {sentence}".strip()
    opening = shorten(opening or text, LONGEST_LEAD)
    first_word = opening.partition(" ")[0]
    # "vi.mock" and "pnpm-lock.yaml" are spelt as they are.
    return opening[0].upper() + opening[1:] if first_word.isalpha() and first_word.islower() else opening
