"""A period's review, on the overview and on a month's page."""

from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.insight.briefing import Finding, Topic, briefing
from mkdocs_retros.insight.ledger import Record
from mkdocs_retros.insight.trends import Period
from mkdocs_retros.insight.wording import day, shorten
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.entries import Entry
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.common import Badge, Chip, Citation, Link, chip, source
from mkdocs_retros.text.sentences import sentences

SHOWN = 4
SHORTEST_LEAD, LONGEST_LEAD, LONGEST_EVIDENCE = 60, 220, 260


@dataclass(frozen=True)
class FindingView:
    """A sentence with its evidence."""

    badge: Badge | None
    lead: Link
    evidence: str
    source: Citation | None  # of an entry; a theme has many


@dataclass(frozen=True)
class TopicView:
    """One question of the review."""

    id: str
    heading: str
    note: str
    lines: tuple[FindingView, ...]
    more: Link | None


@dataclass(frozen=True)
class BriefingView:
    """What `parts/briefing.html` draws."""

    start: str
    end: str
    retros: int
    items: int
    leading_label: Chip | None
    topics: tuple[TopicView, ...]

    @property
    def toc(self) -> Iterator[Heading]:
        """The headings that the template writes."""
        return (Heading(2, topic.heading, topic.id) for topic in self.topics)


def briefing_view(site: Site, period: Period) -> BriefingView | None:
    """None when there is nothing to say of the period."""
    review = briefing(site, period)
    if not review.topics:
        return None
    leading = None
    if review.leading_label:
        label, items = review.leading_label
        leading = chip(site, label, items, href=site.links.explore(label=label, from_=period.start, to=period.end))
    topics = tuple(_topic(site, period, topic) for topic in review.topics)
    return BriefingView(period.start, period.end, len(period.reviews), len(period.items), leading, topics)


def _topic(site: Site, period: Period, topic: Topic) -> TopicView:
    lines = tuple(_line(site, finding) for finding in topic.findings[:SHOWN])
    more = None
    if len(topic.findings) > SHOWN:
        rest = _rest(site, period, topic)
        more = Link(f"The first {SHOWN} of {len(topic.findings):,}. {rest.text}", rest.href)
    return TopicView(topic.id, topic.heading, topic.note, lines, more)


def _rest(site: Site, period: Period, topic: Topic) -> Link:
    if topic.id in ("cost", "latest"):
        return Link("Explore the items", site.links.explore(from_=period.start, to=period.end))
    if topic.id == "promised":
        return Link("See all actions", site.links.page("actions/"))
    return Link("See all themes", site.links.page("themes/"))


def _line(site: Site, finding: Finding) -> FindingView:
    badge = Badge(finding.kind, finding.tag) if finding.tag else None
    if finding.theme:
        return FindingView(badge, Link(finding.text, site.links.theme(finding.theme)), finding.evidence, None)
    where = source(site, finding.record)
    if finding.title:
        lead = Link(finding.title, site.links.document(finding.record.document))
        return FindingView(badge, lead, f"{day(where.date)}. {finding.evidence}", None)
    return FindingView(
        badge,
        Link(_opening(_heading(finding.record) or finding.text), where.href),
        shorten(finding.evidence, LONGEST_EVIDENCE),
        where,
    )


def _heading(record: Record[Entry]) -> str | None:
    """That of an entry which is a sub-section, and whose text runs on from it."""
    paragraphs = record.document.paragraphs
    return next((one.text for one in paragraphs if one.line == record.entry.line and one.role == "heading"), None)


def _opening(text: str) -> str:
    """The first sentence, with the next when it is too short to stand alone."""
    opening = ""
    for sentence in sentences(text):
        if len(opening) >= SHORTEST_LEAD or sentence.startswith("Impact:"):
            break
        opening = f"{opening} {sentence}".strip()
    opening = shorten(opening or text, LONGEST_LEAD)
    first_word = opening.partition(" ")[0]
    # "vi.mock" and "pnpm-lock.yaml" are spelt as they are.
    return opening[0].upper() + opening[1:] if first_word.isalpha() and first_word.islower() else opening
