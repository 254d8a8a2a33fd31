"""Every rule with what led to it and what followed it, and the decisions that this suggests."""

import json
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from posixpath import basename, splitext
from typing import TypeVar

from mkdocs_retros.collect.cache import fingerprint
from mkdocs_retros.collect.paths import INSTRUCTION_NAMES
from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.ledger import FrictionRecord, Record
from mkdocs_retros.insight.rules.breaches import VIOLATION_LABEL, ItemText, RuleText, broken_rule, compare, is_later
from mkdocs_retros.link.issues.grouping import grouped
from mkdocs_retros.link.repository import Files
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Change
from mkdocs_retros.model.rule import InstructionFile, Rule
from mkdocs_retros.text.index import Index, Neighbours
from mkdocs_retros.text.mentions import named_issues
from mkdocs_retros.text.terms import language_of, terms
from mkdocs_retros.text.vocabulary import has, normal, tables

T = TypeVar("T")

# A shorter rule is a step such as "Run the tests.", and a pointer to another file would be as long.
FEWEST_IN_A_COPY = 10
# Below this likeness, a rule that has all of another's terms is mostly about something else.
LEAST_LIKENESS = 0.75
# A rule is long quiet after this many retros, and this share of all, with no friction like it or like its cause.
FEWEST_QUIET, QUIET_SHARE = 20, 0.5


def words_by_day(files: Iterable[InstructionFile]) -> dict[str, int]:
    """The words of some files together, at the end of each day on which a commit changed one."""
    change: Counter[str] = Counter()
    for file in files:
        day, words = "", 0
        for edit in file.edits:
            day = max(day, edit.commit.day)  # a rebased commit keeps its older date
            change[day] += edit.words - words
            words = edit.words
    days = sorted(change)
    return dict(zip(days, accumulate(change[day] for day in days), strict=True))


def find_copies(rules: Sequence[tuple[str, str]]) -> dict[int, list[int]]:
    """For a rule to keep, the rules that add nothing to it. Each is a path and a text, and is known by its place."""
    language = language_of(text for _, text in rules)
    long = ((place, text) for place, (_, text) in enumerate(rules) if len(text.split()) >= FEWEST_IN_A_COPY)
    by_wording = grouped(((tuple(terms(text, language, numbers=True)), _qualifiers(text)), n) for n, text in long)
    wordings = list(by_wording)
    vectors = Index(own for own, _ in wordings).vectors()
    neighbours = Neighbours(vectors)
    within: dict[int, tuple[int, ...]] = {}
    for wording, vector in zip(wordings, vectors, strict=True):
        near = (wordings[other] for _, other in neighbours.near(vector, LEAST_LIKENESS))
        said = (other for other in near if other[1] == wording[1] and _is_subsequence(other[0], wording[0]))
        within |= dict.fromkeys(by_wording[wording], tuple(place for other in said for place in by_wording[other]))
    copies: dict[int, list[int]] = {}
    taken: set[int] = set()
    # The one to keep is in a file that every agent reads, or else it is the fullest.
    for kept in sorted(within, key=lambda place: (_audience(rules[place][0]), -len(rules[place][1]), place)):
        if kept not in taken:
            taken.add(kept)
            own = [one for one in within[kept] if one not in taken and _also_reads(rules[one][0], rules[kept][0])]
            taken.update(own)
            copies[kept] = sorted(own)
    return {kept: own for kept, own in copies.items() if own}


def _qualifiers(text: str) -> tuple[str, ...]:
    """Words such as "not" and "before", which are no terms and yet turn a rule round."""
    return tuple(word for word in normal(text).split() if word in tables()["rule_qualifiers"]["words"])


def _is_subsequence(part: Sequence[str], whole: Sequence[str]) -> bool:
    rest = iter(whole)
    return all(term in rest for term in part)


def _also_reads(path: str, other: str) -> bool:
    """Whether whoever reads one file can do with the other. A copy for another agent or another package is needed."""
    (agent, folder), (other_agent, other_folder) = _audience(path), _audience(other)
    return folder.startswith(other_folder) and (agent == other_agent or (not other_agent and path.startswith(".")))


def _audience(path: str) -> tuple[str, str]:
    """A file's agent and folder: ("claude", "api/") for `api/CLAUDE.md` and `api/.claude/a.md`. Empty for any."""
    folder, dot, rest = f"/{path}".partition("/.")
    if dot:
        return rest.partition("/")[0].removesuffix("rules"), f"{folder}/"[1:]
    name = path.rpartition("/")[2]
    if name == "SKILL.md" or name not in INSTRUCTION_NAMES:
        return "", ""
    return "" if name.startswith("AGENT") else name.partition(".")[0].lower(), path.removesuffix(name)


@dataclass(frozen=True)
class Gone:
    """A file as a rule names it, and where it is now if it moved."""

    name: str
    now: str | None


def gone_files(text: str, files: Files, present: frozenset[str]) -> Iterator[Gone]:
    """A name that git never knew may be an example, so it is never called gone. `present` has today's paths' tails."""
    spans = dict.fromkeys(code.removeprefix("./") for code in text.split("`")[1::2])
    names = [name for name in spans if splitext(name)[1] and name.lstrip("/") not in present]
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
    is_quiet: bool  # it is old and clearly answers its cause, and no later item is like either
    breaches: tuple[FrictionRecord, ...]  # oldest first
    gone: tuple[Gone, ...]
    retros_since: int


class Audit:
    """Ask for it as `analysis.derived(Audit)`."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis, ledger, linked = analysis, analysis.ledger, analysis.linked
        rules, changes = linked.rulebook.rules, {change.place: change for change in ledger.changes}
        items, present = (ledger.items, tails(linked.tree.files)) if rules else ([], frozenset[str]())
        days = sorted(review.date for review in ledger.reviews if review.date)
        since = [len(days) - bisect_right(days, rule.added.day) if rule.added else 0 for rule in rules]
        least = max(FEWEST_QUIET, QUIET_SHARE * len(days))
        written = [
            RuleText(rule.text, rule.source.path if rule.source else "", retros >= least and not rule.amendments)
            for rule, retros in zip(rules, since, strict=True)
        ]
        told = [ItemText(item.entry.text, item.document.path, VIOLATION_LABEL in item.entry.labels) for item in items]
        found = self._kept("rules", compare, told, written)
        breaches = grouped((broken_rule(items[n], like, rules), items[n]) for n, like in found.suspects.items())
        retros = _retros_by_commit(analysis, {rule.added.sha for rule in rules if rule.added})
        self.rules = [
            AuditedRule(
                rule=rule,
                change=(change := changes.get(rule.source) if rule.source else None),
                retro=change.document if change else retros.get(rule.added.sha if rule.added else ""),
                cause=items[found.causes[place]] if place in found.causes else None,
                is_quiet=place in found.echoes and not any(is_later(items[n], rule) for n in found.echoes[place]),
                breaches=tuple(breaches.get(rule, ())),
                gone=tuple(gone_files(rule.text, linked.work.files, present)),
                retros_since=since[place],
            )
            for place, rule in enumerate(rules)
        ]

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

    @property
    def quiet(self) -> list[AuditedRule]:
        """Only a rule that answers a mishap can be seen to have had none since."""
        return [one for one in self.rules if one.is_quiet]

    def _kept(self, purpose: str, work: Callable[..., T], *inputs: object) -> T:
        cache = self._analysis.cache(purpose)
        found = cache.get_or_make(fingerprint(json.dumps(inputs)), lambda: work(*inputs))
        cache.save()
        return found


def _retros_by_commit(analysis: Analysis, shas: set[str]) -> dict[str, Document]:
    """The commits whose subject names the issue of just one retro. One that only fell among its work proves nothing."""
    retros = grouped(
        (commit.sha, retro)
        for retro in analysis.ledger.retros
        for issue in analysis.linked.issues_of.get(retro.path, ())
        for commit in issue.commits
        if commit.sha in shas and set(retro.issues) & set(named_issues(commit.subject))
    )
    return {sha: some[0] for sha, some in retros.items() if some[0] is some[-1]}
