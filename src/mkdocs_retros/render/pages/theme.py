"""One theme: its verdict with the rates behind it, and its occurrences and changes in time."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup, escape

from mkdocs_retros.insight.ledger import FrictionRecord, Record
from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.insight.themes.fixes import DeclinedFix, FinishedAction, Fix, ReportedFix
from mkdocs_retros.insight.themes.theme import cost_counts, cost_phrase, sequel_sentence, verdict_evidence
from mkdocs_retros.insight.themes.verdicts import Verdict
from mkdocs_retros.model.entries import Entry
from mkdocs_retros.render.charts import label_counts
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.palette import UNLABELLED
from mkdocs_retros.render.time_axis import Axis, time_axis
from mkdocs_retros.render.views.common import Badge, Chip, Citation, Link, chip, source
from mkdocs_retros.render.views.friction import FrictionView, friction_view
from mkdocs_retros.render.views.themes import verdict_badge

ENTRIES_PER_PAGE, MOST_MARKS, MOST_DOUBTS = 80, 300, 10
SNIPPET = """\
plugins:
  - retros:
      themes:
        - name: {name}
          id: "{id}"
          match: '{pattern}'"""


@dataclass(frozen=True)
class RateBar:
    """In how many retros of a stretch the problem was seen."""

    name: str
    seen: int
    retros: int
    width: int  # per cent of the longer bar


@dataclass(frozen=True)
class ThemeView:
    """The view of `theme.html`."""

    id: str
    origin: str
    firm: bool
    group: str | None
    count: int
    placed: int
    retros: int
    all_retros: int
    labels: tuple[Chip, ...]
    costs: str
    sentence: str  # empty when the name says as much
    typical: str | None
    badge: Badge
    evidence: str
    declined: str
    rates: tuple[RateBar, ...]
    axis: Axis | None
    has_changes: bool
    doubts: tuple[FrictionView, ...]
    command: str
    snippet: str


@dataclass(frozen=True)
class FixView:
    """A change, and what followed it."""

    badge: Badge
    source: Citation | None
    html: Markup
    sequel: str
    day: str | None = None  # of a fix that no retro records
    commit: Link | None = None


@dataclass(frozen=True)
class StoryEntry:
    """An occurrence or a change."""

    item: FrictionView | None = None
    change: FixView | None = None


def theme_pages(site: Site, theme: Theme) -> Iterator[Page]:
    """As many as its occurrences need."""
    search = Searchable(
        theme.name, f"Recurring theme: {theme.keywords}. {theme.sentence}", boost=5 if theme.firm else 1
    )
    key, view = site.links.key("themes", theme.id), _view(site, theme)
    return site.list_pages(key, theme.name, "theme.html", _story(site, theme), ENTRIES_PER_PAGE, view, search=search)


def adds_to_name(theme: Theme) -> bool:
    """Whether the typical sentence is worth showing: the name of a suggestion, accepted or not, is cut from it."""
    return theme.pinned and theme.name.lower() not in theme.sentence.lower()


def axis_of(site: Site, theme: Theme) -> Axis | None:
    """None unless the retros span some days."""
    span = site.ledger.span
    if not span or span[0] == span[1] or not any(item.date for item in theme.items):
        return None
    returns = theme.verdict.returns if theme.verdict else ()
    changes = {fix: theme.made[fix] for fix in theme.fixes[-MOST_MARKS:]}
    return time_axis(span, theme.items[-MOST_MARKS:], returns, changes, site.links.entry)


def _view(site: Site, theme: Theme) -> ThemeView:
    doubts = theme.doubts[-MOST_DOUBTS:]
    flag = "--show" if theme.pinned else "--accept"
    return ThemeView(
        id=theme.id,
        origin=theme.origin,
        firm=theme.firm,
        group=theme.group,
        count=len(theme.items),
        placed=len(theme.placed),
        retros=theme.retros,
        all_retros=len(site.ledger.reviews),
        labels=_labels(site, theme),
        costs=cost_phrase(theme.items) if any(cost_counts(theme.items)) else "",
        sentence=theme.sentence if adds_to_name(theme) else "",
        typical=site.links.entry(theme.typical) if theme.typical else None,
        badge=verdict_badge(theme),
        evidence=verdict_evidence(theme),
        declined=theme.declined,
        rates=_rates(theme.verdict),
        axis=axis_of(site, theme),
        has_changes=bool(theme.made),
        doubts=tuple(friction_view(site, item) for item in doubts),
        command=f"retros themes {flag} {theme.id}",
        snippet=_snippet(theme),
    )


def _labels(site: Site, theme: Theme) -> tuple[Chip, ...]:
    return tuple(
        chip(site, label, count, href=site.links.explore(theme=theme.id, label=label))
        for label, count in label_counts(theme.items).most_common()
        if label != UNLABELLED
    )


def _rates(verdict: Verdict | None) -> tuple[RateBar, ...]:
    if not (verdict and verdict.before.seen and verdict.after.retros):
        return ()
    rates = {"Up to the latest change": verdict.before, "Since": verdict.after}
    highest = max(rate.seen / rate.retros for rate in rates.values())
    return tuple(
        RateBar(name, rate.seen, rate.retros, round(100 * rate.seen / rate.retros / highest))
        for name, rate in rates.items()
    )


def _story(site: Site, theme: Theme) -> list[StoryEntry]:
    """Within one retro the friction comes first, and then the change made for it."""
    returns = frozenset(theme.verdict.returns if theme.verdict else ())
    sightings = frozenset(theme.sightings)
    moments: dict[Record[Entry], StoryEntry] = {}
    for item in theme.items:
        moments[item] = StoryEntry(
            item=friction_view(site, item, themes=False, remark=_remark(item, theme, sightings, returns))
        )
    for fix in (*theme.fixes, *theme.declined_fixes):
        moments[fix] = StoryEntry(change=_fix_view(site, theme, fix))
    when = {record: record.review.order for record in moments}
    when.update((fix, review.order) for fix, review in theme.made.items())
    return [moments[record] for record in sorted(moments, key=when.__getitem__)]


def _remark(
    item: FrictionRecord, theme: Theme, sightings: frozenset[FrictionRecord], returns: frozenset[FrictionRecord]
) -> Badge | None:
    if item in theme.placed:
        return Badge("loose", "Suggested")
    if item not in sightings:
        return Badge("loose", "Retold")
    return Badge("recurring", "Came back") if item in returns else None


def _fix_view(site: Site, theme: Theme, fix: Fix) -> FixView:
    if isinstance(fix.entry, DeclinedFix):
        return FixView(Badge("dropped", "Fix declined"), source(site, fix), escape(fix.entry.text), "")
    if isinstance(fix.entry, ReportedFix):
        url = fix.entry.commit and site.linked.commit_url(fix.entry.commit)
        commit = Link("See the commit", url) if url else None
        return FixView(
            Badge("change", "Fix"), None, Markup(fix.entry.html), sequel_sentence(theme, fix), fix.entry.day, commit
        )
    badge = Badge("change", "Action done" if isinstance(fix.entry, FinishedAction) else "Change")
    return FixView(badge, source(site, fix), site.prose(fix.entry.html, fix.document), sequel_sentence(theme, fix))


def _snippet(theme: Theme) -> str:
    """YAML for `mkdocs.yml`, with the id that keeps this page's URL."""
    if theme.origin == "curated":
        return ""
    name = json.dumps(theme.name, ensure_ascii=False)
    return SNIPPET.format(name=name, id=theme.id, pattern=theme.pattern.replace("'", "''"))
