"""Every rule with what led to it and what followed it, and the decisions that this suggests."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from posixpath import basename
from typing import TypeVar

from mkdocs_retros.collect.cache import fingerprint
from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.ledger import FrictionRecord, Record
from mkdocs_retros.insight.rules.breaches import RuleLikeness, broken_rule, is_later, similar_rules
from mkdocs_retros.insight.rules.budget import find_copies
from mkdocs_retros.link.repository import Files
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Change
from mkdocs_retros.model.rule import Rule
from mkdocs_retros.text.mentions import named_issues
from mkdocs_retros.text.vocabulary import has

T = TypeVar("T")

# A rule is long quiet after this many retros, and this share of all, with no friction like it or like its cause.
FEWEST_QUIET, QUIET_SHARE = 20, 0.5
# How like a rule the item must be to count as its cause, and how like either of them a later item to break the quiet.
CLEAR_CAUSE, ECHO = 0.25, 0.18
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
        if files.is_present(now := known[-1].path):
            if basename(now) == basename(name) or basename(now) not in text:  # else it tells of the move
                yield Gone(name, now)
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
    cause_likeness: float
    breaches: tuple[FrictionRecord, ...]  # oldest first
    gone: tuple[Gone, ...]
    retros_since: int


class Audit:
    """Ask for it as `analysis.derived(Audit)`."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis, ledger, rules = analysis, analysis.ledger, analysis.linked.rulebook.rules
        self._changes = {change.place: change for change in ledger.changes}
        self._days = sorted(review.date for review in ledger.reviews if review.date)
        self._retros = _retros_by_commit(analysis)
        self._breaches: defaultdict[Rule, list[FrictionRecord]] = defaultdict(list)
        self._causes: defaultdict[Rule, list[tuple[float, FrictionRecord]]] = defaultdict(list)
        self._echoed: set[Rule] = set()
        for item, like in self._similar("rules", [rule.text for rule in rules]):
            if broken := broken_rule(item, like, rules):
                self._breaches[broken].append(item)
            for likeness in like:
                rule = rules[likeness.rule]
                if rule.source and rule.source.path == item.document.path:
                    self._causes[rule].append((likeness.cosine, item))
                elif is_later(item, rule):
                    self._echoed.add(rule)
        self._present = tails(analysis.linked.tree.files if rules else frozenset())
        self.rules = [self._audited(rule) for rule in rules]

    @property
    def broken(self) -> list[AuditedRule]:
        """The most lately broken first."""
        broken = (one for one in self.rules if one.breaches)
        return sorted(broken, key=lambda one: one.breaches[-1].review.order, reverse=True)

    @property
    def stale(self) -> list[AuditedRule]:
        """Those that name a file that is gone."""
        return [one for one in self.rules if one.gone]

    @cached_property
    def copies(self) -> dict[AuditedRule, list[AuditedRule]]:
        """For a rule to keep, those that only say it again."""
        found = self._kept("copies of rules", find_copies, [(one.rule.path, one.rule.text) for one in self.rules])
        return {self.rules[kept]: [self.rules[place] for place in places] for kept, places in found.items()}

    @cached_property
    def quiet(self) -> list[AuditedRule]:
        """Only a rule that answers a mishap can be seen to have had none since."""
        least = max(FEWEST_QUIET, QUIET_SHARE * len(self._days))
        old = [one for one in self.rules if one.retros_since >= least and one.cause_likeness >= CLEAR_CAUSE]
        old = [one for one in old if not one.rule.amendments and one.rule not in self._echoed]
        # An item finds only its few nearest texts, so these are compared again without all the other rules.
        texts = [(one, text) for one in old if one.cause for text in (one.rule.text, one.cause.entry.text)]
        echoed = {
            texts[likeness.rule][0]
            for item, like in self._similar("quiet rules", [text for _, text in texts])
            for likeness in like
            if likeness.cosine >= ECHO and is_later(item, texts[likeness.rule][0].rule)
        }
        return [one for one in old if one not in echoed]

    def _similar(self, purpose: str, texts: Sequence[str]) -> Iterator[tuple[FrictionRecord, list[RuleLikeness]]]:
        if texts:
            items = self._analysis.ledger.items
            found = self._kept(purpose, similar_rules, [item.entry.text for item in items], texts)
            yield from zip(items, found, strict=True)

    def _kept(self, purpose: str, work: Callable[..., T], *inputs: object) -> T:
        cache = self._analysis.cache(purpose)
        found = cache.get_or_make(fingerprint(repr(inputs)), lambda: work(*inputs))
        cache.save()
        return found

    def _audited(self, rule: Rule) -> AuditedRule:
        change = self._changes.get(rule.source) if rule.source else None
        likeness, cause = max(self._causes.get(rule, ()), key=lambda pair: pair[0], default=(0.0, None))
        return AuditedRule(
            rule=rule,
            change=change,
            retro=change.document if change else self._retros.get(rule.added.sha if rule.added else ""),
            cause=cause,
            cause_likeness=likeness,
            breaches=tuple(self._breaches.get(rule, ())),
            gone=tuple(gone_files(rule.text, self._analysis.linked.work.files, self._present)),
            retros_since=len(self._days) - bisect_right(self._days, rule.added.at[:10]) if rule.added else 0,
        )


def _retros_by_commit(analysis: Analysis) -> dict[str, Document]:
    """The commits whose subject names the issue of just one retro. One that only fell among its work proves nothing."""
    retros = defaultdict(list)
    for retro in analysis.ledger.retros:
        commits = (commit for issue in analysis.linked.issues_of.get(retro.path, ()) for commit in issue.commits)
        for sha in {commit.sha for commit in commits if set(retro.issues) & set(named_issues(commit.subject))}:
            retros[sha].append(retro)
    return {sha: some[0] for sha, some in retros.items() if len(some) == 1}
