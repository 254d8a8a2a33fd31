"""The list of themes, by cost, count, verdict and trend; and after it the page of each."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from markupsafe import Markup, escape

from mkdocs_retros.insight.ledger import Record
from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.insight.themes.fixes import DeclinedFix, FinishedAction, Fix, ReportedFix
from mkdocs_retros.insight.themes.theme import (
    VERDICTS,
    Verdict,
    VerdictKind,
    cost_counts,
    cost_phrase,
    sequel_sentence,
    verdict_evidence,
)
from mkdocs_retros.insight.trends import latest_period
from mkdocs_retros.model.entries import Statement
from mkdocs_retros.render.charts import UNLABELLED, Axis, label_counts, time_axis
from mkdocs_retros.render.context import Site, Values
from mkdocs_retros.render.output import Later, Page, Searchable
from mkdocs_retros.render.views.common import Badge, Chip, Citation, Link, chip, source, tabs
from mkdocs_retros.render.views.friction import FrictionView, friction_view, friction_views, verdict_badge

THEMES_PER_PAGE = 50
BY_COST, BY_COUNT = "themes/", "themes/by/count"
CHOSEN_BY = {"curated": "sorted by a reader", "pinned": "pinned"}
ENTRIES_PER_PAGE, MOST_MARKS, MOST_DOUBTS = 80, 300, 10
SNIPPET = """\
plugins:
  - retros:
      themes:
        - name: {name}
          id: "{id}"
          match: '{pattern}'"""


class FixView(NamedTuple):
    """A change, and what followed it."""

    badge: Badge
    source: Citation | None
    html: Markup
    sequel: str
    day: str | None = None  # of a fix that no retro records
    commit: Link | None = None


def pages(site: Site) -> Iterator[Later]:
    """The lists, and the page of each theme. Firm themes come before loose suggestions in every order."""
    ranked, firm, filtered = site.themes.ranked, site.themes.firm, _filtered(site)
    summary = cache(partial(_summary, site))
    orders = {BY_COST: ("By recent cost", ranked)}
    if len(ranked) > 1:
        orders[BY_COUNT] = ("By count", sorted(ranked, key=lambda theme: (not theme.firm, -len(theme.items))))

    def listed(key: str, themes: Sequence[Theme]) -> Iterator[Page]:
        view = {
            "firm": len(firm),
            "loose": len(ranked) - len(firm),
            "held": len({item for theme in firm for item in theme.items}),
            "all_items": len(site.ledger.items),
            "has_axes": any(summary(theme)["axis"] for theme in ranked),
            "order": "how many items they hold" if key == BY_COUNT else "what they cost lately",
            "orders": tabs(site, {other: (name, None) for other, (name, _) in orders.items()}, key),
            "verdicts": tabs(site, {other: (name, len(some)) for other, (name, some) in filtered.items()}, key),
            "since": latest_period(site.ledger).start if key.startswith("themes/trend/") else "",
        }
        nav = "Themes" if ranked and key == BY_COST else None
        rows = [summary(theme) | {"tags": _tags(theme), "detail": _detail(theme)} for theme in themes]
        return site.list_pages(key, "Recurring themes", "themes.html", rows, THEMES_PER_PAGE, view, nav=nav)

    yield from (Later(key, partial(listed, key, themes)) for key, (_, themes) in (orders | filtered).items())
    for theme in ranked:
        key = site.links.key("themes", theme.id)
        yield Later(key, partial(_theme_pages, site, key, theme, summary))


def _filtered(site: Site) -> dict[str, tuple[str, list[Theme]]]:
    """The name and the themes of each shorter list that has any, by its address."""
    firm = [theme for theme in site.themes.firm if theme.items]
    lists = {
        f"themes/verdict/{kind or 'unknown'}": (name, [theme for theme in firm if _kind(theme) == kind])
        for kind, name in (*VERDICTS.items(), (None, "Cannot tell"))
    }
    for trend in ("rising", "new"):
        lists[f"themes/trend/{trend}"] = (trend.capitalize(), [theme for theme in firm if theme.trend == trend])
    lists["themes/by/declined"] = ("Declined", [theme for theme in firm if theme.declined])
    return {key: (name, themes) for key, (name, themes) in lists.items() if themes}


def _kind(theme: Theme) -> VerdictKind | None:
    return theme.verdict.kind if theme.verdict else None


def _tags(theme: Theme) -> list[str]:
    return list(filter(None, (theme.group, CHOSEN_BY.get(theme.origin), theme.trend)))


def _detail(theme: Theme) -> str:
    """The typical sentence of a theme that a person named, or a suggestion's keywords."""
    if _adds_to_name(theme):
        return theme.sentence
    says_more = any(phrase.lower() not in theme.name.lower() for phrase in theme.keywords.split(", "))
    return theme.keywords if says_more else ""


def _summary(site: Site, theme: Theme) -> Values:
    """What a theme's page and its row in a list both show."""
    return {
        "theme": theme,
        "href": site.links.theme(theme),
        "count": len(theme.items),
        "badge": verdict_badge(theme),
        "evidence": verdict_evidence(theme),
        "costs": cost_phrase(theme.items) if any(cost_counts(theme.items)) else "",
        "axis": _axis(site, theme),
    }


def _theme_pages(site: Site, key: str, theme: Theme, summary: Callable[[Theme], Values]) -> Iterator[Page]:
    """Its verdict with the rates behind it, and its occurrences and changes in time."""
    view = summary(theme) | {
        "all_retros": len(site.ledger.reviews),
        "labels": _labels(site, theme),
        "sentence": theme.sentence if _adds_to_name(theme) else "",
        "typical": site.links.entry(theme.typical) if theme.typical else None,
        "rates": _rates(theme.verdict),
        "doubts": friction_views(site, theme.doubts[-MOST_DOUBTS:]),
        "command": f"retros themes {'--show' if theme.pinned else '--accept'} {theme.id}",
        "snippet": _snippet(theme),
    }
    about = f"Recurring theme: {theme.keywords}. {theme.sentence}"
    search = Searchable(theme.name, about, boost=5 if theme.firm else 1)
    return site.list_pages(key, theme.name, "theme.html", _story(site, theme), ENTRIES_PER_PAGE, view, search=search)


def _adds_to_name(theme: Theme) -> bool:
    """Whether the typical sentence is worth showing: the name of a suggestion, accepted or not, is cut from it."""
    return theme.pinned and theme.name.lower() not in theme.sentence.lower()


def _axis(site: Site, theme: Theme) -> Axis | None:
    """None unless the retros span some days."""
    span = site.ledger.span
    if not span or span[0] == span[1] or not any(item.date for item in theme.items):
        return None
    returns = theme.verdict.returns if theme.verdict else ()
    changes = {fix: theme.made[fix] for fix in theme.fixes[-MOST_MARKS:]}
    return time_axis(span, theme.items[-MOST_MARKS:], returns, changes, site.links.entry)


def _labels(site: Site, theme: Theme) -> tuple[Chip, ...]:
    return tuple(
        chip(site, label, count, href=site.links.explore(theme=theme.id, label=label))
        for label, count in label_counts(theme.items).most_common()
        if label != UNLABELLED
    )


def _rates(verdict: Verdict | None) -> list[Values]:
    """In how many retros of each stretch the problem was seen, with a width in per cent of the longer bar."""
    if not (verdict and verdict.before.seen and verdict.after.retros):
        return []
    rates = {"Up to the latest change": verdict.before, "Since": verdict.after}
    highest = max(rate.seen / rate.retros for rate in rates.values())
    return [
        {"name": name, "seen": one.seen, "retros": one.retros, "width": round(100 * one.seen / one.retros / highest)}
        for name, one in rates.items()
    ]


def _story(site: Site, theme: Theme) -> list[tuple[FrictionView | None, FixView | None]]:
    """Each occurrence or change. Within one retro the friction comes first, and then the change made for it."""
    remarks = dict.fromkeys(theme.verdict.returns if theme.verdict else (), Badge("recurring", "Came back"))
    remarks |= dict.fromkeys(set(theme.items).difference(theme.sightings), Badge("loose", "Retold"))
    remarks |= dict.fromkeys(theme.placed, Badge("loose", "Suggested"))
    moments: dict[Record[Statement], tuple[FrictionView | None, FixView | None]] = {}
    for item in theme.items:
        moments[item] = friction_view(site, item, themes=False, remark=remarks.get(item)), None
    for fix in (*theme.fixes, *theme.declined_fixes):
        moments[fix] = None, _fix_view(site, theme, fix)
    when = {record: record.review.order for record in moments}
    when.update((fix, review.order) for fix, review in theme.made.items())
    return [moments[record] for record in sorted(moments, key=when.__getitem__)]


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
