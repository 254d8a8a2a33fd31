"""The rules of the instruction files: first those that ask for a decision, then each file in full."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.insight.rules.audit import Audit, AuditedRule, Gone
from mkdocs_retros.insight.wording import shorten
from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.rule import Edit
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.output import Page, Searchable
from mkdocs_retros.render.views.commits import commit_link
from mkdocs_retros.render.views.common import Citation, Link, file_slugs, source
from mkdocs_retros.render.views.visibility import VisibilityNote, parts_note

LONGEST_ITEM, LONGEST_NAME, MOST_BREACHES = 200, 64, 10
PREVIEW, DECISIONS_PER_PAGE, MOST_FILES = 5, 60, 300
BROKEN = (
    "Broken again since it was written",
    "Writing it down did not stop it, so consider a lint rule, a hook or a test. "
    "A breach is suggested by wording: the item quotes the rule, or admits to breaking one that is much like it.",
)
STALE = ("Names a file that is gone", "Git saw the file deleted or renamed, so correct the rule or delete it.")
UNNEEDED = (
    "Long unneeded, as far as the retros show",
    "It answered one mishap, and no retro since has anything like it. "
    "That may be because the rule works, so read it before you delete it.",
)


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


@dataclass(frozen=True)
class Decision:
    """The rules that ask for one kind of decision, and the view of `rule-list.html`."""

    id: str
    heading: str
    advice: str
    count: int
    first: tuple[RuleView, ...]


@dataclass(frozen=True)
class Growth:
    """A file's words, as a line that steps at each day with a commit. Both axes run from 0 to 100."""

    points: str
    start: str
    end: str
    first: int  # words
    most: int
    last: int


@dataclass(frozen=True)
class FileView:
    """An instruction file in the index, and the view of `rule-file.html`."""

    path: str
    key: str
    count: int
    from_retros: int
    broken: int
    words: int
    growth: Growth | None
    complete: bool  # its history goes back to its first version
    url: str | None


@dataclass(frozen=True)
class RulesView:
    """The view of `rules.html`."""

    count: int
    from_retros: int
    has_history: bool
    decisions: tuple[Decision, ...]
    files: tuple[FileView, ...]
    more_files: int


def pages(site: Site) -> Iterator[Page]:
    """Nothing when there is no rule. Where the rules are private, their address says how to publish them."""
    if site.linked.has_instructions and not site.linked.visibility.shows("rules"):
        yield site.page("rules/", "Rules", "layout.html", _note(site))
    audit, keys = site.derived(Audit), file_keys(site)
    if not audit.rules:
        return
    views = {one: rule_view(site, one, keys[one.rule.path]) for one in audit.rules}
    decisions = []
    for id, (heading, advice), some in (
        ("broken", BROKEN, audit.broken),
        ("stale", STALE, audit.stale),
        ("unneeded", UNNEEDED, audit.unneeded),
    ):
        if some:
            rules = [views[one] for one in some]
            decision = Decision(id, heading, advice, len(rules), tuple(rules[:PREVIEW]))
            decisions.append(decision)
            yield from site.list_pages(
                f"rules/{id}", heading, "rule-list.html", rules, DECISIONS_PER_PAGE, decision, _note(site)
            )
    by_file = defaultdict(list)
    for one in audit.rules:
        by_file[one.rule.path].append(one)
    files = _files(site, by_file, keys)
    for file in files:
        yield _file_page(site, file, [views[one] for one in by_file[file.path]])
    yield _index(site, audit, decisions, files)


def _note(site: Site) -> VisibilityNote:
    linked = site.linked
    return parts_note(linked, commits=linked.has_history and linked.visibility.shows("rules"), rules=True)


def _files(site: Site, by_file: Mapping[str, Sequence[AuditedRule]], keys: Mapping[str, str]) -> list[FileView]:
    instructions = site.linked.instructions
    days = [edit.commit.at[:10] for path in by_file for edit in instructions[path].edits]
    span = (min(days, default=""), max(days, default=""))
    files = [
        FileView(
            path=path,
            key=keys[path],
            count=len(rules),
            from_retros=sum(bool(one.retro) for one in rules),
            broken=sum(bool(one.breaches) for one in rules),
            words=sum(len(line.text.split()) for line in instructions[path].lines),
            growth=_growth(instructions[path].edits, span),
            complete=instructions[path].complete,
            url=site.linked.file_url(path),
        )
        for path, rules in by_file.items()
    ]
    return sorted(files, key=lambda file: (-file.from_retros, -file.count, file.path))


@dataclass(frozen=True)
class Sections:
    """What gives `rule-file.html` its rules, under the file's own headings."""

    sections: tuple[tuple[Heading, tuple[RuleView, ...]], ...]


def _file_page(site: Site, file: FileView, rules: Sequence[RuleView]) -> Page:
    by_section = defaultdict(list)
    for rule in rules:
        by_section[rule.section or "At the top"].append(rule)
    sections = tuple(
        (Heading(2, name.replace("`", ""), f"from-{some[0].anchor}"), tuple(some)) for name, some in by_section.items()
    )
    search = Searchable(file.path, "The rules of this file, and what came of each")
    toc = [heading for heading, _ in sections]
    return site.page(
        file.key, file.path, "rule-file.html", file, Sections(sections), _note(site), search=search, toc=toc
    )


def _index(site: Site, audit: Audit, decisions: Sequence[Decision], files: Sequence[FileView]) -> Page:
    view = RulesView(
        count=len(audit.rules),
        from_retros=sum(file.from_retros for file in files),
        has_history=any(one.rule.added for one in audit.rules),
        decisions=tuple(decisions),
        files=tuple(files[:MOST_FILES]),
        more_files=max(len(files) - MOST_FILES, 0),
    )
    search = Searchable("Rules", "The rules of AGENTS.md and other instruction files", boost=100)
    return site.page("rules/", "Rules", "rules.html", view, _note(site), nav="Rules", search=search)


def _growth(edits: Sequence[Edit], span: tuple[str, str]) -> Growth | None:
    """Over the days of `span`, so that files can be compared. None when there is only one day to show."""
    by_day = dict(sorted({edit.commit.at[:10]: edit.words for edit in edits}.items()))
    if len(by_day) < 2:
        return None
    start, end = map(date.fromisoformat, span)
    counts = list(by_day.values())
    points, height = [], 100.0
    for day, words in by_day.items():
        x = round(100 * (date.fromisoformat(day) - start).days / max((end - start).days, 1), 1)
        points.append(f"{x:g},{height:g}")
        height = round(100 - 100 * words / max(*counts, 1), 1)
        points.append(f"{x:g},{height:g}")
    return Growth(" ".join([*points, f"100,{height:g}"]), *span, counts[0], max(counts), counts[-1])
