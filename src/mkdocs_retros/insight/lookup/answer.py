"""The answer to a question: the rules on it, and the best lessons with their remedies, within a number of words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.follow_through import follow_through
from mkdocs_retros.insight.ledger import Record
from mkdocs_retros.insight.lookup.passages import Passage, RetroIndex, outdated, size, title_of, within_reason
from mkdocs_retros.insight.lookup.subjects import DiffSubject, Subject, subject_of
from mkdocs_retros.link.rules import words_of
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Action, Change, Friction
from mkdocs_retros.model.rule import Rule

MOST_READ = 40  # the likeliest retros, which are read passage by passage
# A retro gains this much of the score of each of the first few that name its issue, as they build on it.
CITED_SHARE, MOST_CITING = 0.15, 5
# A retro whose title fits this well is about the subject, and so is its friction where it does not say the word.
UNSAID_FIT = 0.3
RECURRENCE = 1.15  # an item of a theme counts this much more
LESSON_SHARE = 0.6  # of a retro's rank, which comes from its best passage
# A retro is left out when it scores under the first share of the best, and its passages fit under the second.
FAINT, FAINT_FIT = 0.3, 0.2
NEARLY_AS_GOOD = 0.6  # a retro's second and third lessons, beside its first
# How well an action or a further lesson must fit. A rule is short, so it must have all the words or name the file.
CLEAR_FIT, RULE_FIT = 0.5, 0.65
FEW, MOST_REMEDIES = 3, 2
FEWEST_TO_RECUR = 3  # retros with friction over one file, for a diff to tell of minor friction too
SAME_WORDS = 0.7  # of an action or a note that is carried forward from retro to retro
LEAST_SHARED = 0.15  # of a change's words, the rare counting for more, that stand in the item which it answers
FRAME_WORDS, TITLE_WORDS = 9, 14  # printed around each quotation, and around each retro's


@dataclass(frozen=True)
class Budget:
    """How much may be said, and from when."""

    words: int = 1500
    retros: int = 10
    since: str | None = None


@dataclass(frozen=True)
class Quote:
    """An author's words, where they stand, and what is known of them."""

    kind: str  # "rule", "friction", "change", "action" or "note"
    text: str
    path: str
    line: int
    outdated: str | None = None  # its author's mark, such as "stale"
    cost: str | None = None
    theme: tuple[str, int] | None = None  # its name, and how many retros have it
    in_force: bool | None = None  # of a change or a rule
    status: str | None = None  # of an action
    remedies: tuple["Quote", ...] = ()

    @property
    def words(self) -> int:
        """What it takes of the budget."""
        return sum(FRAME_WORDS + size(one.text) for one in (self, *self.remedies))


class FromRetro(NamedTuple):
    """The lessons of one retro."""

    title: str
    date: str | None
    lessons: Sequence[Quote]


@dataclass(frozen=True)
class LookupResult:
    """What is known of a subject."""

    rules: Sequence[Quote]
    retros: Sequence[FromRetro]
    unsettled: Sequence[Quote]  # actions
    left_out: int  # of the retros that were read, those that bear on it too
    searched: int  # retros
    unknown_words: tuple[str, ...]  # of the question, that no retro has
    is_far: bool = False  # no lesson has more than a stray word of the question

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing to tell."""
        return not (self.rules or self.retros or self.unsettled)


class Match(NamedTuple):
    """A passage, and how well it answers."""

    passage: Passage
    fit: float  # 0 when it does not name the subject
    score: float


def answer_question(analysis: Analysis, question: str, budget: Budget) -> LookupResult:
    """The lessons about some words, a file, a folder or an issue."""
    subject = subject_of(question, analysis)
    lookup = _Lookup(analysis, subject, budget)
    read = lookup.ranked()
    if near := [hit for hit in read if _is_near(subject, hit)]:
        return lookup.answer(near, FEW if subject.unknown_words else budget.retros)
    return replace(lookup.answer(read, FEW), is_far=True)


def answer_diff(analysis: Analysis, paths: Sequence[str], budget: Budget) -> LookupResult:
    """What went wrong before with any of these files: what was costly, and what troubled several retros."""
    subject = DiffSubject(paths, analysis)
    lookup = _Lookup(analysis, subject, budget)
    read = lookup.ranked()
    told, by_file = set(), defaultdict(list)
    for passage, fit, _ in (match for hit in read for match in hit):
        if fit and isinstance(passage.entry, Friction):
            if passage.entry.cost != "minor":
                told.add(passage)
            for path in subject.files_in(passage.text, passage.retro):
                by_file[path].append(passage)
    told.update(*(some for some in by_file.values() if len({one.retro.path for one in some}) >= FEWEST_TO_RECUR))
    warnings = ([match for match in hit if match.passage in told] for hit in read)
    return lookup.answer(list(filter(None, warnings)), budget.retros)


class _Lookup:
    """One question. A hit is the matches of one retro, the best first."""

    def __init__(self, analysis: Analysis, subject: Subject, budget: Budget) -> None:
        self._analysis, self._subject, self._budget = analysis, subject, budget
        self._index, self._since = analysis.derived(RetroIndex), budget.since or ""

    def ranked(self) -> list[list[Match]]:
        """The best hits, preferring the costly and the recurring, and of equals the newer."""
        scores, retros = self._scores(), self._index.retros
        likeliest = sorted(scores, key=lambda path: (scores[path], retros[path].date or ""), reverse=True)[:MOST_READ]
        hits = []
        for path in likeliest:
            share = scores[path] / scores[likeliest[0]]
            if matches := sorted(self._matches(path, share), key=lambda match: -match.score):
                rank = share * (1 - LESSON_SHARE + LESSON_SHARE * matches[0].score)
                hits.append((rank, max(match.fit for match in matches), self._to_quote(retros[path], matches)))
        hits.sort(key=lambda hit: -hit[0])
        return [matches for rank, fit, matches in hits if rank >= FAINT * hits[0][0] or fit >= FAINT_FIT * hits[0][1]]

    def answer(self, hits: Sequence[Sequence[Match]], most: int) -> LookupResult:
        """Each retro's best lesson comes before any retro's second. The very first is told even when it is too long."""
        rules, unsettled = self._rules(), self._unsettled()
        told, room = list(unsettled), self._budget.words - sum(quote.words for quote in (*rules, *unsettled))
        shown = hits[: min(most, self._budget.retros)]
        chosen: dict[str, list[Quote]] = {hit[0].passage.retro.path: [] for hit in shown}
        too_long = set()
        for passage in _in_turn(shown):
            quote = self._lesson(passage)
            needed = quote.words + (0 if chosen[quote.path] else TITLE_WORDS)
            if any(_repeats(quote, earlier) for earlier in told):
                continue
            if needed <= room or not any(chosen.values()):
                chosen[quote.path].append(quote)
                told += (quote, *quote.remedies)
                room -= needed
            else:
                too_long.add(quote.path)
        retros = [(self._index.retros[path], lessons) for path, lessons in chosen.items() if lessons]
        return LookupResult(
            rules=[rule for rule in rules if rule not in told],
            retros=[FromRetro(self._analysis.short_name(retro), retro.date, lessons) for retro, lessons in retros],
            unsettled=unsettled,
            left_out=len(hits) - len(shown) + sum(not chosen[path] for path in too_long),
            searched=len(self._index.retros),
            unknown_words=self._subject.unknown_words,
        )

    def _scores(self) -> dict[str, float]:
        linked, retros, scores = self._analysis.linked, self._index.retros, self._subject.scores
        own = {path: scores[path] for path in scores if (retros[path].date or "") >= self._since}
        scores = dict(own)
        for path in sorted(own, key=lambda path: (-own[path], path))[:MOST_CITING]:
            keys = {target.value for target in linked.targets[path].values() if target.kind == "issue"}
            for cited in {other for key in keys for other in linked.issues[key].documents} & own.keys() - {path}:
                scores[cited] += CITED_SHARE * own[path]
        return scores

    def _matches(self, path: str, share: float) -> Iterator[Match]:
        for passage in self._index.passages(path):
            bearing = fit = self._subject.fit(passage.searched, passage.retro)
            if isinstance(passage.entry, Friction):
                is_of_a_theme = self._analysis.themes.of_item.get(self._analysis.record(passage.entry))
                bearing = max(fit, UNSAID_FIT * share) * (RECURRENCE if is_of_a_theme else 1)
            elif passage.kind == "summary":
                bearing = max(fit, UNSAID_FIT * share / 4)
            if bearing:
                yield Match(passage, fit, bearing * passage.worth)

    def _to_quote(self, retro: Document, matches: list[Match]) -> list[Match]:
        """A retro that is about the subject is quoted at its best. Any other is quoted where it speaks of it."""
        matches = [match for match in matches if not match.passage.is_a_name] or matches
        fit = self._subject.fit(title_of(retro), retro)
        if fit >= UNSAID_FIT or (fit and self._subject.may_be_in(title_of(retro))):
            return matches
        best = max(match.fit for match in matches)
        return sorted(matches, key=lambda match: match.fit < NEARLY_AS_GOOD * best)

    def _rules(self) -> list[Quote]:
        """The best fitting first, and of those the ones that a retro brought about. Copies of one rule count once."""
        rules = (rule for rule in self._analysis.linked.rulebook.rules if self._subject.may_be_in(rule.text))
        fits = {rule: fit for rule in rules if (fit := self._subject.fit(rule.text)) >= RULE_FIT}
        by_text: dict[str, Rule] = {}
        for rule in sorted(fits, key=lambda rule: (-fits[rule], rule.source is None, len(rule.text))):
            by_text.setdefault(rule.text, rule)
        return [self._rule(rule, rule.text) for rule in list(by_text.values())[:FEW]]

    def _unsettled(self) -> list[Quote]:
        actions = (promise.last for promise in self._analysis.derived(follow_through).unsettled)
        due = (action for action in actions if (action.date or "") >= self._since)
        on_it = [action for action in due if self._subject.fit(action.entry.text, action.document) > CLEAR_FIT]
        return [self._lesson(Passage(a.document, a.entry.line, "action", a.entry.text, a.entry)) for a in on_it[:FEW]]

    def _rule(self, rule: Rule, text: str) -> Quote:
        return Quote("rule", within_reason(text, self._subject.fit), rule.path, rule.line, in_force=True)

    def _lesson(self, passage: Passage) -> Quote:
        entry, retro, line = passage.entry, passage.retro, passage.line
        text = within_reason(passage.text, self._subject.fit)
        quote = Quote(passage.kind if entry else "note", text, retro.path, line, outdated(retro, line))
        if isinstance(entry, Change):
            return replace(quote, in_force=entry.in_force)
        if isinstance(entry, Action):
            return replace(quote, status=entry.status)
        if not isinstance(entry, Friction):
            return quote
        item, themes = self._analysis.record(entry), self._analysis.themes
        theme = next(((one.keywords, one.retros) for one in themes.of_item.get(item, ()) if one.firm), None)
        nearest = (change for change, items in themes.answers.items() if items and items[0] is item)
        changes = [change for change in nearest if self._answers(change, entry)]
        return replace(quote, cost=entry.cost, theme=theme, remedies=tuple(map(self._remedy, changes[:MOST_REMEDIES])))

    def _answers(self, change: Record[Change], item: Friction) -> bool:
        weights = self._index.index.shares(self._index.terms(change.entry.text))
        return sum(weights[term] for term in sorted(weights.keys() & self._index.terms(item.text))) >= LEAST_SHARED

    def _remedy(self, change: Record[Change]) -> Quote:
        """The rule that a change added or reworded, as it stands today; or else the change."""
        place, entry = change.place, change.entry
        rules = [rule for rule in self._analysis.linked.rulebook.rules if place in (rule.source, *rule.amendments)]
        if rules:
            return self._rule(rules[0], " ".join(rule.text for rule in rules if rule.path == rules[0].path))
        return self._lesson(Passage(change.document, entry.line, "change", entry.text, entry))


def _is_near(subject: Subject, hit: Sequence[Match]) -> bool:
    """Words of the question that are strewn over a retro are chance. They must meet in one passage, or its title."""
    title = title_of(hit[0].passage.retro)
    return any(subject.is_covered_by(f"{title} {match.passage.searched}") for match in hit)


def _in_turn(hits: Sequence[Sequence[Match]]) -> Iterator[Passage]:
    yield from (hit[0].passage for hit in hits)
    for turn in range(1, FEW):
        for hit in (hit for hit in hits if len(hit) > turn):
            passage, fit, score = hit[turn]
            is_clear = fit >= max(CLEAR_FIT, NEARLY_AS_GOOD * max(match.fit for match in hit))
            if is_clear and score >= NEARLY_AS_GOOD * hit[0].score:
                yield passage


def _repeats(quote: Quote, earlier: Quote) -> bool:
    """Friction that comes back is news each time, but a list of debts that is copied from retro to retro is not."""
    if quote.kind == "friction":
        return False
    own, other = words_of(quote.text), words_of(earlier.text)
    return len(own & other) > SAME_WORDS * max(len(own), len(other))
