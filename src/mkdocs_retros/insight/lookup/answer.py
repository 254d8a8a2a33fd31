"""The answer to a question: the rules on it, and as many lessons with their remedies as fit in a number of words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.follow_through import UNSETTLED, follow_through
from mkdocs_retros.insight.ledger import Record, newest_first
from mkdocs_retros.insight.lookup.ranking import Hit, Match, Quotable, Quote, ranked, size, within_reason
from mkdocs_retros.insight.lookup.subjects import DiffSubject, RetroIndex, Subject, WordsSubject, subject_of
from mkdocs_retros.link.rules.lineage import words_of
from mkdocs_retros.model.entries import Action, Change, Entry, Friction, Place
from mkdocs_retros.model.rule import Rule

# A retro that scores under this share of the best has only a common word of the question.
FAINTEST = 0.02
# So has one that scores under the first share of the best, when its lessons fit under the second share as well.
FAINT, FAINT_FIT = 0.3, 0.2
# An action or a note with this share of its words in common with one that was told is the same, carried forward.
SAME_WORDS = 0.7
# A retro's second and third lessons are told when they score this share of its first.
NEARLY_AS_GOOD, MOST_OF_A_RETRO = 0.6, 3
# A rule or an action is told when it fits the subject this well.
CLEAR_FIT, MOST_ASIDE, MOST_REMEDIES = 0.5, 3, 2
# A diff tells of minor friction too, when this many retros had friction with the file.
FEWEST_TO_RECUR = 3
# The words around each quotation, and around each retro's.
FRAME_WORDS, TITLE_WORDS = 9, 14
# So much of a change's words, the rare counting for more, must stand in the item.
LEAST_SHARED = 0.15
# A rule is short, so it is told only when it has all the words of a question or names the file.
RULE_FIT = 0.65


@dataclass(frozen=True)
class Budget:
    """How much may be said, and from when."""

    words: int
    retros: int
    since: str | None = None


@dataclass(frozen=True)
class Remedy:
    """A change that came of a lesson."""

    quote: Quote  # the rule as it stands, where git ties one to the change
    in_force: bool | None
    is_rule: bool = False


@dataclass(frozen=True)
class QuotedLesson:
    """One lesson."""

    kind: str
    quote: Quote
    cost: str | None = None
    theme: tuple[str, int] | None = None  # its name, and how many retros have it
    in_force: bool | None = None  # of a change
    status: str | None = None  # of an action
    remedies: tuple[Remedy, ...] = ()

    @property
    def words(self) -> int:
        """What it takes of the budget."""
        return sum(FRAME_WORDS + size(quote.text) for quote in (self.quote, *(one.quote for one in self.remedies)))


@dataclass(frozen=True)
class FromRetro:
    """The lessons of one retro."""

    title: str
    date: str | None
    lessons: tuple[QuotedLesson, ...]


@dataclass(frozen=True)
class LookupResult:
    """What is known of a subject."""

    rules: tuple[Quote, ...]  # in force
    retros: tuple[FromRetro, ...]
    unsettled: tuple[QuotedLesson, ...]  # actions
    left_out: int  # retros that bear on it too
    searched: int  # retros
    unknown_words: tuple[str, ...] = ()  # of the question, that no retro has

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing to tell."""
        return not (self.rules or self.retros or self.unsettled)


def answer_question(analysis: Analysis, question: str, budget: Budget) -> LookupResult:
    """The lessons about some words, a file, a folder or an issue."""
    subject = subject_of(question, analysis)
    scores = _recent(analysis, subject, budget.since)
    read = ranked(analysis, subject, scores)
    hits = [hit for hit in read if not _is_faint(hit, read[0])]
    faint = {hit.retro.path for hit in read} - {hit.retro.path for hit in hits}
    least = FAINTEST * max(scores.values(), default=0.0)
    bearing = sum(score >= least and path not in faint for path, score in scores.items())
    unknown = subject.unknown_words() if isinstance(subject, WordsSubject) else ()
    # What is found by the rest of a question may be far from it, so a taste will do.
    quoted = hits[:MOST_ASIDE] if unknown else hits
    return replace(_answer(analysis, subject, quoted, max(bearing, len(hits)), budget), unknown_words=unknown)


def answer_diff(analysis: Analysis, paths: Sequence[str], budget: Budget) -> LookupResult:
    """What went wrong before with any of these files."""
    subject = DiffSubject(paths, analysis)
    read = ranked(analysis, subject, _recent(analysis, subject, budget.since))
    recurring = _recurring(subject, read)
    hits = []
    for hit in read:
        if warnings := tuple(match for match in hit.matches if _is_costly(match) or match.lesson in recurring):
            hits.append(Hit(hit.retro, hit.score, warnings))
    return _answer(analysis, subject, hits, len(hits), budget)


def _is_faint(hit: Hit, best: Hit) -> bool:
    if hit.score < FAINTEST * best.score:
        return True
    return hit.score < FAINT * best.score and hit.fit < FAINT_FIT * best.fit


def _is_costly(match: Match) -> bool:
    entry = match.lesson.entry
    return bool(match.fit) and isinstance(entry, Friction) and entry.cost != "minor"


def _recurring(subject: DiffSubject, hits: Sequence[Hit]) -> set[Quotable]:
    """The friction with those files that troubled several retros, however little each time."""
    by_file = defaultdict(list)
    for lesson in (match.lesson for hit in hits for match in hit.matches if match.fit):
        if isinstance(lesson.entry, Friction):
            for path in subject.files_in(lesson.text, lesson.document):
                by_file[path].append(lesson)
    often = (some for some in by_file.values() if len({one.document.path for one in some}) >= FEWEST_TO_RECUR)
    return {lesson for some in often for lesson in some}


def _recent(analysis: Analysis, subject: Subject, since: str | None) -> dict[str, float]:
    documents = analysis.linked.documents
    return {path: score for path, score in subject.retros().items() if (documents[path].date or "") >= (since or "")}


def _answer(analysis: Analysis, subject: Subject, hits: Sequence[Hit], bearing: int, budget: Budget) -> LookupResult:
    unsettled = tuple(islice(_unsettled(analysis, subject, budget.since), MOST_ASIDE))
    rules = [_quote(subject, rule.text, rule.path, rule.line) for rule in _rules_on(analysis, subject)[:MOST_ASIDE]]
    room = (
        budget.words - sum(quoted.words for quoted in unsettled) - sum(FRAME_WORDS + size(rule.text) for rule in rules)
    )
    chosen, echoes = _within(analysis, subject, hits[: budget.retros], room, {quoted.quote for quoted in unsettled})
    retros = tuple(
        FromRetro(analysis.short_name(hit.retro), hit.retro.date, tuple(chosen[hit.retro.path]))
        for hit in hits
        if hit.retro.path in chosen
    )
    remedies = {remedy.quote for lessons in chosen.values() for quoted in lessons for remedy in quoted.remedies}
    rules = [rule for rule in rules if rule not in remedies]
    left_out = bearing - len(echoes.union(chosen))
    return LookupResult(tuple(rules), retros, unsettled, left_out, len(analysis.ledger.retros))


def _within(
    analysis: Analysis, subject: Subject, hits: Sequence[Hit], room: int, earlier: set[Quote]
) -> tuple[dict[str, list[QuotedLesson]], set[str]]:
    """The lessons by retro, and the retros that only say again what is quoted, which no more room would bring out.

    Each retro's best lesson comes before any retro's second. The very first is told even when it is too long.
    """
    chosen: dict[str, list[QuotedLesson]] = {}
    with_news = set()
    for hit, match in _in_turn(hits):
        quoted = _quoted(analysis, subject, match.lesson)
        needed = quoted.words if hit.retro.path in chosen else quoted.words + TITLE_WORDS
        if quoted.quote in earlier or _is_carried_forward(quoted, earlier):
            continue
        with_news.add(hit.retro.path)
        if needed <= room or not chosen:
            chosen.setdefault(hit.retro.path, []).append(quoted)
            earlier = earlier | {quoted.quote, *(remedy.quote for remedy in quoted.remedies)}
            room -= needed
    return chosen, {hit.retro.path for hit in hits} - with_news


def _is_carried_forward(quoted: QuotedLesson, earlier: set[Quote]) -> bool:
    """Friction that comes back is news each time, but a list of debts that is copied from retro to retro is not."""
    if quoted.kind == "friction":
        return False
    own = words_of(quoted.quote.text)
    others = (words_of(quote.text) for quote in earlier)
    return any(len(own & other) > SAME_WORDS * max(len(own), len(other)) for other in others)


def _in_turn(hits: Sequence[Hit]) -> Iterator[tuple[Hit, Match]]:
    for turn in range(MOST_OF_A_RETRO):
        for hit in hits:
            for match in hit.matches[turn : turn + 1]:
                is_clear = match.fit >= max(CLEAR_FIT, NEARLY_AS_GOOD * hit.fit)
                if turn == 0 or (is_clear and match.score >= NEARLY_AS_GOOD * hit.matches[0].score):
                    yield hit, match


def _quote(subject: Subject, text: str, path: str, line: int) -> Quote:
    return Quote(within_reason(text, subject.fit), path, line)


def _quoted(analysis: Analysis, subject: Subject, lesson: Quotable) -> QuotedLesson:
    entry, path = lesson.entry, lesson.document.path
    quote = _quote(subject, lesson.text, path, lesson.line)
    if isinstance(entry, Change):
        return QuotedLesson("change", quote, in_force=entry.in_force)
    if isinstance(entry, Action):
        return QuotedLesson("action", quote, status=entry.status)
    if not isinstance(entry, Friction):
        return QuotedLesson("note", quote)
    item = analysis.record(entry)
    themes = [(theme.keywords, theme.retros) for theme in analysis.themes.of_item.get(item, ()) if theme.firm]
    changes = _remedies_of(item, analysis)[:MOST_REMEDIES]
    remedies = tuple(_remedy(analysis, subject, change) for change in changes)
    return QuotedLesson("friction", quote, entry.cost, next(iter(themes), None), remedies=remedies)


def _remedy(analysis: Analysis, subject: Subject, change: Record[Change]) -> Remedy:
    entry, path = change.entry, change.document.path
    rules = analysis.derived(_rules_by_change).get(Place(path, entry.line))
    if not rules:
        return Remedy(_quote(subject, entry.text, path, entry.line), entry.in_force)
    text = " ".join(rule.text for rule in rules if rule.path == rules[0].path)
    return Remedy(_quote(subject, text, rules[0].path, rules[0].line), in_force=True, is_rule=True)


def _unsettled(analysis: Analysis, subject: Subject, since: str | None) -> Iterator[QuotedLesson]:
    """One that was promised again is told once, as it was last."""
    again = analysis.derived(follow_through).again
    for action in newest_first(analysis.ledger.actions):
        entry = action.entry
        is_due = entry.status in UNSETTLED and (action.date or "") >= (since or "")
        is_last = action.place not in again
        if is_due and is_last and subject.fit(entry.text, action.document) > CLEAR_FIT:
            yield QuotedLesson(
                "action", _quote(subject, entry.text, action.document.path, entry.line), status=entry.status
            )


def _remedies_of(item: Record[Entry], analysis: Analysis) -> list[Record[Change]]:
    """The changes of its retro that are worded most like an item, where that leaves little doubt."""
    index = analysis.derived(RetroIndex)
    terms = set(index.terms(item.entry.text))
    return [
        change
        for change in analysis.derived(_changes_by_item).get(item, ())
        if sum(weight for term, weight in index.weights(change.entry.text).items() if term in terms) >= LEAST_SHARED
    ]


def _changes_by_item(analysis: Analysis) -> dict[Record[Entry], list[Record[Change]]]:
    found: defaultdict[Record[Entry], list[Record[Change]]] = defaultdict(list)
    for fix, items in analysis.themes.answers.items():
        if items:
            found[items[0]].append(fix)
    return dict(found)


def _rules_by_change(analysis: Analysis) -> dict[Place, list[Rule]]:
    """The rules that each change added or reworded, as they stand."""
    found = defaultdict(list)
    for rule in analysis.linked.rulebook.rules:
        for place in filter(None, (rule.source, *rule.amendments)):
            found[place].append(rule)
    return dict(found)


def _rules_on(analysis: Analysis, subject: Subject) -> list[Rule]:
    """The best fitting first, and of those the ones that a retro brought about. Copies of one rule count once."""
    fits = {
        rule: fit
        for rule in analysis.linked.rulebook.rules
        if subject.may_be_in(rule.text.lower()) and (fit := subject.fit(rule.text)) >= RULE_FIT
    }
    by_text: dict[str, Rule] = {}
    for rule in sorted(fits, key=lambda rule: (-fits[rule], rule.source is None, len(rule.text))):
        by_text.setdefault(rule.text, rule)
    return list(by_text.values())
