"""A period's review, whether things are improving, and how much of the retros that rests on."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from mkdocs_retros.insight.briefing import Briefing, Topic
from mkdocs_retros.insight.comparison import HEADLINES, Comparison, Figure, Trend
from mkdocs_retros.insight.findings import Finding
from mkdocs_retros.insight.follow_through import follow_through
from mkdocs_retros.insight.incidents import Archive
from mkdocs_retros.insight.ledger import Review, is_costly
from mkdocs_retros.insight.trends import UNITS, Period, all_time, history
from mkdocs_retros.insight.wording import count, day, number, shorten
from mkdocs_retros.model.entries import Passage, Statement
from mkdocs_retros.render.charts import Columns, Series, columns
from mkdocs_retros.render.context import Site, Values
from mkdocs_retros.render.views.actions import actions_href, brief
from mkdocs_retros.render.views.common import Badge, Link, plain_text
from mkdocs_retros.render.views.incidents import incidents_chart, promises_chart, table_href
from mkdocs_retros.text.sentences import sentences

COSTLY = ("shipped", "rework")
COST_SERIES = (Series("reached a release", "shipped"), Series("cost rework", "rework"))
MOST_PACKAGES = 4
SHOWN, SHORTEST_TITLE = 3, 15
SHORTEST_LEAD, LONGEST_LEAD, LONGEST_EVIDENCE = 70, 180, 100
# where a block of an entry's HTML ends: "</p>", a list within it, or the line of its "Impact:"
BLOCK_END = re.compile(r'</(?:p|li)>|<[uo]l\b[^>]*>|<br>(?=<b class="rt-impact")')


class TrendView(NamedTuple):
    """What `answer` of `parts/briefing.html` draws."""

    badge: Badge
    sentences: tuple[str, ...]
    measure: str | None
    chart: Columns | None
    basis: tuple[tuple[Link, Link | None], ...]  # of the latest period and the one before: a count, and its whole
    packages: tuple[Values, ...]  # each one's costly items per retro


def trend_view(site: Site, trend: Trend, package: str | None = None) -> TrendView:
    """The answer for everything, or for one package."""
    badge, overall = Badge(trend.direction, trend.headline), trend.overall
    if not overall:
        return TrendView(badge, trend.sentences, None, None, (), ())
    basis = tuple(_basis(site, overall, one, package) for one in (overall.latest, overall.previous) if one)
    packages = tuple(
        {
            "package": Link(name, site.links.package(name)),
            "before": _rate(site, one.previous, name),
            "latest": _rate(site, one.latest, name),
            "badge": Badge(one.direction, HEADLINES[one.direction]),
        }
        for name, one in list(trend.packages.items())[:MOST_PACKAGES]
        if one.previous
    )
    return TrendView(badge, trend.sentences, overall.measure, _chart(site, overall, package), basis, packages)


def costly_href(site: Site, period: Period, package: str | None = None, **filters: str) -> str:
    """The explorer on a period's costly items, the worst first."""
    return site.links.explore(cost=COSTLY, package=package, sort="cost", **period.dates | filters)


def _chart(site: Site, overall: Comparison, package: str | None) -> Columns | None:
    whole, latest = all_time(site.ledger), overall.latest.period
    if overall.measure == "incidents":
        days = (one.date for one in site.derived(Archive).incidents)
        drawn = history(whole, days, latest, ["quarter"] if latest.start and latest.days > 90 else UNITS)
        return incidents_chart(site, drawn, overall)
    whole = whole.of_package(package) if package else whole
    drawn = history(whole, (review.date for review in whole.reviews), latest)
    if overall.measure == "promises":
        return promises_chart(site, drawn, overall)

    def measure(period: Period, series: Series) -> tuple[int, str]:
        href = site.links.explore(cost=series.shade, package=package, **period.dates)
        return sum(item.entry.cost == series.shade for item in period.items), href

    return columns(drawn, COST_SERIES, measure, per_retro=True, compared=overall)


def _basis(site: Site, compared: Comparison, figure: Figure, package: str | None) -> tuple[Link, Link | None]:
    dates = figure.period.dates
    if compared.measure == "incidents":
        return Link(count(figure.count, "incident"), table_href(site, **dates)), None
    if compared.measure == "promises":
        kept = Link(f"{figure.count:,} kept", actions_href(site, "done", **dates))
        made = len(site.derived(follow_through).where(lambda action: figure.period.holds(action.date)).promises)
        return kept, Link(f"{figure.total:,} whose fate was recognised, out of {made:,} made", "")
    retros = Link(count(figure.total or 0, "retro"), site.links.reviewed(package=package, **dates))
    return Link(count(figure.count, "costly item"), costly_href(site, figure.period, package)), retros


def _rate(site: Site, figure: Figure, package: str) -> Link:
    title = f"{count(figure.count, 'costly item')} in {count(figure.total or 0, 'retro')}"
    return Link(figure.text, costly_href(site, figure.period, package), title)


@dataclass(frozen=True)
class FindingView:
    """A line with its evidence."""

    badge: Badge | None
    lead: Link
    evidence: str
    response: str
    is_suggested: bool  # only likeness of words holds it together
    quotes: tuple[tuple[Link, str], ...]  # where each was written, and its words


@dataclass(frozen=True)
class TopicView:
    """One question of the review."""

    id: str
    heading: str
    scope: str  # what its lines are taken from
    lines: tuple[FindingView, ...]
    more: Link


def topic_views(site: Site, review: Briefing, is_shown: Callable[[Finding], bool] = bool) -> tuple[TopicView, ...]:
    """The first lines of each topic."""
    views = []
    for topic in review.topics:
        if shown := list(filter(is_shown, topic.findings))[:SHOWN]:
            lines = tuple(finding_view(site, review.period, one) for one in shown)
            scope, more = _scope(review.period, topic), _more(site, review.period, topic)
            views.append(TopicView(topic.id, topic.heading, scope, lines, more))
    return tuple(views)


def finding_view(site: Site, period: Period, finding: Finding) -> FindingView:
    """An entry's evidence ends with where it was written, unless that is its evidence."""
    record, theme, evidence = finding.record, finding.theme, finding.evidence
    if theme:
        lead = Link(theme.name, site.links.theme(theme))
    elif finding.filters:
        lead = Link(finding.text, costly_href(site, period, **finding.filters))
    else:
        lead = Link(finding.title or opening(record.entry), site.links.entry(record))
    if not (theme or finding.response):
        where = day(record.date) if finding.title else _cited(site, record.review)
        evidence = " · ".join(filter(None, (shorten(evidence, LONGEST_EVIDENCE).rstrip("."), where)))
    badge = Badge(finding.kind, finding.tag) if finding.tag else None
    quotes = tuple(
        (Link(_cited(site, one.review), site.links.entry(one)), opening(one.entry)) for one in finding.quotes
    )
    return FindingView(badge, lead, evidence, finding.response, finding.is_suggested, quotes)


def _cited(site: Site, review: Review) -> str:
    """As "#12, 3 Mar 2026" or "Sprint 4"."""
    issue = site.issue_of(review.document)
    name = (issue and number(issue)) or brief(site.name_of(review))
    return f"{name}, {day(review.date)}" if review.states_its_date else name


def _scope(period: Period, topic: Topic) -> str:
    is_ranked = topic.id == "incidents"
    return f"The longest of {count(len(topic.findings), 'incident')}{_dates(period)}." if is_ranked else ""


def _more(site: Site, period: Period, topic: Topic) -> Link:
    """A number is that of the rows that the link opens."""
    if topic.id == "incidents":
        return Link("The incidents", table_href(site, **period.dates))
    if topic.id == "cost":
        costly = count(sum(map(is_costly, period.items)), "item")
        return Link(f"All {costly} read as costly{_dates(period)}", costly_href(site, period))
    if topic.id == "latest":
        return Link(
            f"All {count(len(period.items), 'friction item')} read{_dates(period)}", site.links.explore(**period.dates)
        )
    if topic.id in ("promised", "follow-up"):
        return Link("All that are unfinished", actions_href(site, "unsettled"))
    return Link("All themes", site.links.page("themes/"))


def _dates(period: Period) -> str:
    return f" from {day(period.start)} to {day(period.end)}" if period.start else ""


def opening(entry: Statement | Passage, longest: int = LONGEST_LEAD) -> str:
    """Its first paragraph, or as many of its sentences as fit. One that only leads in has what follows too."""
    before_code = entry.html.partition("<pre")[0]
    blocks = filter(None, (plain_text(block, "") for block in BLOCK_END.split(before_code)))
    text, start = next(blocks, entry.text), ""
    if (len(text) < SHORTEST_TITLE or text.endswith(":")) and (more := next(blocks, None)):
        listed = [more, *blocks] if text.endswith(":") else [more]  # a list's first point alone may say the opposite
        text = f"{text.rstrip(':')}: {' · '.join(listed)}"
    for sentence in sentences(text):
        if len(start) >= SHORTEST_LEAD and len(start) + len(sentence) >= longest:
            start += " …"  # the next may begin with "However"
            break
        start = f"{start} {sentence}".strip()
    start = shorten(start or text, longest)
    first_word = start.partition(" ")[0]
    # "vi.mock" and "pnpm-lock.yaml" are spelt as they are.
    return start[0].upper() + start[1:] if first_word.isalpha() and first_word.islower() else start
