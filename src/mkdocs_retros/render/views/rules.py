"""A rule, with its past and what followed it."""

from dataclasses import dataclass

from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.insight.rules.audit import AuditedRule, Gone
from mkdocs_retros.insight.wording import shorten
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.commits import commit_link
from mkdocs_retros.render.views.common import Citation, Link, file_slugs, source

LONGEST_ITEM, LONGEST_NAME, MOST_BREACHES = 200, 64, 10


@dataclass(frozen=True)
class Item:
    """A friction item, in short."""

    text: str
    source: Citation


@dataclass(frozen=True)
class RuleView:
    """One rule."""

    anchor: str
    text: str
    section: str
    place: Link  # on its file's page
    added: str | None
    commit: Link | None
    retro: Link | None
    cause: Item | None
    breaches: tuple[Item, ...]  # the latest
    breach_count: int
    gone: tuple[Gone, ...]
    quiet_for: int | None  # retros, when it is long unneeded


def file_keys(site: Site) -> dict[str, str]:
    """The key of the page of each instruction file that has rules."""
    paths = dict.fromkeys(rule.path for rule in site.linked.rulebook.rules)
    slugs = file_slugs(paths)
    return {path: f"rules/file/{slug}" for path, slug in slugs.items()}


def rule_view(site: Site, audited: AuditedRule, key: str) -> RuleView:
    """`key` is that of its file's page."""
    rule, anchor = audited.rule, f"line-{audited.rule.line}"
    return RuleView(
        anchor=anchor,
        text=rule.text,
        section=rule.section,
        place=Link(f"{rule.path}:{rule.line}", site.links.page(key, anchor)),
        added=rule.added.at if rule.added else None,
        commit=commit_link(site, rule.added.sha, rule.added.subject) if rule.added else None,
        retro=_retro(site, audited),
        cause=_item(site, audited.cause) if audited.cause else None,
        breaches=tuple(_item(site, item) for item in audited.breaches[::-1][:MOST_BREACHES]),
        breach_count=len(audited.breaches),
        gone=audited.gone,
        quiet_for=audited.retros_since if audited.is_unneeded else None,
    )


def _retro(site: Site, audited: AuditedRule) -> Link | None:
    if audited.retro is None:
        return None
    href = site.links.entry(audited.change) if audited.change else site.links.document(audited.retro)
    return Link(shorten(site.short_name(audited.retro), LONGEST_NAME), href)


def _item(site: Site, item: FrictionRecord) -> Item:
    return Item(shorten(item.entry.text, LONGEST_ITEM), source(site, item))
