"""Every rule with what led to it and what followed it, and the decisions that this suggests."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.collect.cache import fingerprint
from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.ledger import FrictionRecord, Record
from mkdocs_retros.insight.rules.breaches import broken_rule, is_later, similar_rules
from mkdocs_retros.link.repository import Files
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Change, Place
from mkdocs_retros.model.rule import Rule
from mkdocs_retros.text.mentions import named_issues
from mkdocs_retros.text.vocabulary import has

# A rule is long unneeded after this many retros, and this share of all, with nothing that is even faintly like it.
FEWEST_QUIET, QUIET_SHARE = 20, 0.5
# "`src/queue.ts`", "`setup.py`"
NAMED_FILE = re.compile(r"`(?:\./)?((?:[\w.@-]{1,80}/){0,12}[\w.-]{1,80}\.[a-z]{1,5})`")


@dataclass(frozen=True)
class Gone:
    """A file as a rule names it, and where it is now if it moved."""

    name: str
    now: str | None


def gone_files(text: str, files: Files, present: frozenset[str]) -> Iterator[Gone]:
    """A name that git never knew may be an example, so it is never called gone. `present` has today's paths' tails."""
    names = [name for name in dict.fromkeys(NAMED_FILE.findall(text)) if name not in present]
    if not names or has(text, "gone_file", "words"):
        return
    for name in names:
        known = [files.history.log.files[place] for place in files.named(name)]
        if len({file.path for file in known}) != 1 or not files.is_shown(known[-1].path):
            continue
        if files.is_present(known[-1].path):
            yield Gone(name, known[-1].path)
        elif known[-1].deleted:
            yield Gone(name, None)


def tails(paths: frozenset[str]) -> frozenset[str]:
    """Each path from each of its folders on: "src/a.py" and "a.py"."""
    split = (path.split("/") for path in paths)
    return frozenset("/".join(parts[start:]) for parts in split for start in range(len(parts)))


@dataclass(frozen=True, eq=False)
class AuditedRule:
    """A rule, and what the retros show of it."""

    rule: Rule
    change: Record[Change] | None  # that added it
    retro: Document | None  # that of the change, or of the issue whose commit added it
    cause: FrictionRecord | None  # the item of that retro which is worded most like it
    breaches: tuple[FrictionRecord, ...]  # oldest first
    gone: tuple[Gone, ...]
    retros_since: int
    is_unneeded: bool


class Audit:
    """Ask for it as `analysis.derived(Audit)`."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis, ledger = analysis, analysis.ledger
        self._changes = {Place(change.document.path, change.entry.line): change for change in ledger.changes}
        self._days = sorted(review.date for review in ledger.reviews if review.date)
        self._retros = _retros_by_commit(analysis)
        self._breaches: defaultdict[Rule, list[FrictionRecord]] = defaultdict(list)
        self._causes: defaultdict[Rule, list[tuple[float, FrictionRecord]]] = defaultdict(list)
        self._echoed: set[Rule] = set()
        rules = analysis.linked.rulebook.rules
        if rules:
            self._compare(rules)
        self._present = tails(analysis.linked.tree.files if rules else frozenset())
        self.rules = [self._audited(rule) for rule in rules]

    @property
    def broken(self) -> list[AuditedRule]:
        """The most often broken first, then the most lately."""
        broken = (one for one in self.rules if one.breaches)
        return sorted(broken, key=lambda one: (len(one.breaches), one.breaches[-1].review.order), reverse=True)

    @property
    def stale(self) -> list[AuditedRule]:
        """Those that name a file that is gone."""
        return [one for one in self.rules if one.gone]

    @property
    def unneeded(self) -> list[AuditedRule]:
        """The longest quiet first."""
        return sorted((one for one in self.rules if one.is_unneeded), key=lambda one: -one.retros_since)

    def _compare(self, rules: tuple[Rule, ...]) -> None:
        items = self._analysis.ledger.items
        texts, cache = (
            ([item.entry.text for item in items], [rule.text for rule in rules]),
            self._analysis.cache("rules"),
        )
        found = cache.get_or_make(fingerprint(repr(texts)), lambda: similar_rules(*texts))
        cache.save()
        for item, like in zip(items, found, strict=True):
            if broken := broken_rule(item, like, rules):
                self._breaches[broken].append(item)
            for likeness in like:
                rule = rules[likeness.rule]
                if rule.source and rule.source.path == item.document.path:
                    self._causes[rule].append((likeness.cosine, item))
                elif is_later(item, rule):
                    self._echoed.add(rule)

    def _audited(self, rule: Rule) -> AuditedRule:
        change = self._changes.get(rule.source) if rule.source else None
        since = len(self._days) - bisect_right(self._days, rule.added.at[:10]) if rule.added else 0
        is_quiet = since >= max(FEWEST_QUIET, QUIET_SHARE * len(self._days)) and rule not in self._echoed
        causes = self._causes.get(rule)
        cause = max(causes, key=lambda pair: pair[0])[1] if causes else None
        return AuditedRule(
            rule=rule,
            change=change,
            retro=change.document if change else self._retros.get(rule.added.sha if rule.added else ""),
            cause=cause,
            breaches=tuple(self._breaches.get(rule, ())),
            gone=tuple(gone_files(rule.text, self._analysis.linked.work.files, self._present)),
            retros_since=since,
            # Only a rule that answers a mishap can be seen to have had none since.
            is_unneeded=is_quiet and cause is not None and not rule.amendments,
        )


def _retros_by_commit(analysis: Analysis) -> dict[str, Document]:
    """The commits that belong to just one retro, through their issue. One from before its work only refers to it."""
    retros = defaultdict(list)
    for retro in analysis.ledger.retros:
        issues = analysis.linked.issues_of.get(retro.path, ())
        papers = (paper for issue in issues for paper in analysis.documents_of(issue) if paper.kind != "roadmap")
        began = min((added.at for paper in papers if (added := analysis.linked.work.clock.added(paper))), default="")
        commits = (commit for issue in issues for commit in issue.commits)
        for sha in {commit.sha for commit in commits if commit.at >= began or named_issues(commit.subject)}:
            retros[sha].append(retro)
    return {sha: some[0] for sha, some in retros.items() if len(some) == 1}
