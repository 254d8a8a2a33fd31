"""Which rule a friction item broke. It is found by wording, so a doubtful one is left out."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.link.issues.grouping import grouped
from mkdocs_retros.link.issues.times import is_before
from mkdocs_retros.model.rule import Rule
from mkdocs_retros.text.index import Index, Neighbours, dot
from mkdocs_retros.text.sentences import sentences
from mkdocs_retros.text.terms import language_of, terms
from mkdocs_retros.text.vocabulary import any_of, normal, tables

VIOLATION_LABEL = "instruction-violation"
# The least likeness at which a rule is considered for an item, and by how many of its terms a text is found.
FAINTEST, TERMS_EACH = 0.14, 60
# How like a rule an item must be to count as its cause, and how like that cause another item to be its echo.
CLEAR_CAUSE, ECHO, MOST_ECHOES = 0.25, 0.18, 30
# An item that says that it broke a rule must be this like the rule: with the label and the file's name, or else.
LEAST_NAMED, LEAST_UNNAMED, FEWEST_SHARED = 0.3, 0.4, 5
# One that says so of a file by name need only be this like the nearest rule there, when that is well ahead of the next.
LEAST_IN_FILE, FEWEST_IN_FILE, LEAD = 0.2, 4, 1.25
# So many words of a rule in a row, between quotation marks, are a quotation of it.
QUOTED_WORDS = 5
# How many words may lie between "already" and "rule".
NEAR = 3
# the words of 'the skill says "never mock the clock"'
QUOTATION = re.compile(r'(?<!\w)["“]([^"“”]{10,600})["”]')
# what an item says that a rule says: "long sleeps" in "AGENTS.md bans long sleeps; I forgot", or a quotation
RETOLD_RULE = re.compile(
    rf'\b(?:{any_of("broken_rule", "retells")})(?: that)?:? (["“][^"“”]{{1,600}}["”]|.{{1,200}}?(?=[;,.] | — |$))'
)
# A rule must have this share of the terms of such a retelling, if that has so many.
RETOLD_SHARE, FEWEST_RETOLD = 2 / 3, 3
# "AGENTS" in "AGENTS.md", "testing" in "the testing skill", "tdd-plan" in "/tdd-plan"
WORD = re.compile(r"[\w-]+")


class RuleLikeness(NamedTuple):
    """How like one item a rule is."""

    rule: int  # its place among the rules
    cosine: float
    shared: int  # terms


class ItemText(NamedTuple):
    """What a comparison needs of a friction item."""

    text: str
    retro: str  # its path
    has_label: bool


class RuleText(NamedTuple):
    """What a comparison needs of a rule."""

    text: str
    retro: str  # the path of the one that added it, if any
    is_old: bool  # enough to be called quiet


class Comparisons(NamedTuple):
    """What the words of rules and items show. Each is known by its place."""

    suspects: dict[int, list[RuleLikeness]]  # for an item that may tell of a breach, the few nearest rules
    causes: dict[int, int]  # for a rule, the item of its own retro that is worded most like it
    echoes: dict[int, list[int]]  # for an old rule whose cause is clear, the items that are like either


def compare(items: Sequence[ItemText], rules: Sequence[RuleText]) -> Comparisons:
    """Only the items that tell of a rule are compared with all the rules, and only old rules with all the items."""
    texts = [rule.text for rule in rules] + [item.text for item in items]
    language = language_of(texts[: len(rules)])
    vectors = Index(terms(text, language, numbers=True) for text in texts).vectors()
    of_rules, of_items = vectors[: len(rules)], vectors[len(rules) :]
    found, nearest = Comparisons({}, {}, {}), Neighbours(of_rules, terms_each=TERMS_EACH)
    for place, (text, _, has_label) in enumerate(items):
        if (has_label or _tells_of_a_rule(text)) and not _is_excused(text):
            near = nearest.near(vector := of_items[place], FAINTEST)
            found.suspects[place] = [RuleLikeness(rule, c, len(vector.keys() & of_rules[rule])) for c, rule in near]
    items_in = grouped((item.retro, place) for place, item in enumerate(items))
    nearest = Neighbours(of_items, terms_each=TERMS_EACH)
    for rule, (_, source, is_old) in enumerate(rules):
        own = ((dot(of_rules[rule], of_items[place]), place) for place in items_in.get(source, ()))
        likeness, cause = max(own, key=lambda pair: pair[0], default=(0.0, 0))
        if likeness >= FAINTEST:
            found.causes[rule] = cause
        if is_old and likeness >= CLEAR_CAUSE:
            echoes = [(of_rules[rule], FAINTEST), (of_items[cause], ECHO)]
            found.echoes[rule] = [n for like, least in echoes for _, n in nearest.near(like, least, MOST_ECHOES)]
    return found


def broken_rule(item: FrictionRecord, like: Sequence[RuleLikeness], rules: Sequence[Rule]) -> Rule | None:
    """The one rule, older than a suspect item, that the item quotes, or that it admits to breaking and is much like."""
    text = item.entry.text.lower()
    words, has_label = WORD.findall(text), VIOLATION_LABEL in item.entry.labels
    admits = has_label or _admits(words)
    older = {rules[one.rule]: one for one in like if _could_break(item, rules[one.rule], admits, words)}
    if not older:
        return None
    retellings, candidates = RETOLD_RULE.findall(text), _hinted_first(older, item)
    # Where an item quotes what a rule says, its other quotations are of something else.
    rule_words = " ".join(retelling for retelling in retellings if retelling[0] in '"“')
    if quoted := _quoted(rule_words or text, candidates, words, admits=admits):
        return quoted
    if not admits or rule_words:
        return None  # the rule that it quotes is no longer there, and a neighbour must not be blamed
    for rule in candidates:
        least = LEAST_NAMED if has_label and _known_as(rule.path) in words else LEAST_UNNAMED
        if older[rule].cosine >= least and older[rule].shared >= FEWEST_SHARED and _fits(retellings, rule):
            return rule
    nearest = _nearest_in_named_file(item, {rules[one.rule]: one for one in like})
    return nearest if nearest in older and _fits(retellings, nearest) else _under_quoted_heading(text, candidates)


def _under_quoted_heading(text: str, rules: Iterable[Rule]) -> Rule | None:
    """As in 'despite the "Queue order" rule'. A heading finds its rules in whichever file they are now."""
    quotations = {normal(quotation) for quotation in QUOTATION.findall(text)}
    return next((rule for rule in rules if not quotations.isdisjoint(map(normal, rule.headings))), None)


def _nearest_in_named_file(item: FrictionRecord, like: Mapping[Rule, RuleLikeness]) -> Rule | None:
    """As in "the testing skill already warns of this". The nearest may be the rule that this very retro added."""
    told = (WORD.findall(sentence.lower()) for sentence in sentences(item.entry.text))
    names = {word for words in told if _admits(words) for word in words}
    known = [r for r in like if _known_as(r.path) in names and not (r.added and r.added.day > (item.date or ""))]
    if not known:
        return None
    first = like[known[0]]
    second = max((like[rule].cosine for rule in known[1:] if rule.path == known[0].path), default=0)
    return known[0] if first.cosine >= max(LEAST_IN_FILE, LEAD * second) and first.shared >= FEWEST_IN_FILE else None


def is_later(item: FrictionRecord, rule: Rule) -> bool:
    """Whether an item is known to be written after a rule, and not in the retro that brought the rule about."""
    if not (rule.added and item.date) or (rule.source and rule.source.path == item.document.path):
        return False
    # A retro tells of work that began earlier, perhaps before the rule was there. A time in UTC may be a day ahead.
    times = [(stage.day, stage.at) for stage in item.review.stages if stage.day and stage.at] or [
        (item.date, item.date)
    ]
    return all(day > rule.added.day and not is_before(at, rule.added.at) for day, at in times)


def _could_break(item: FrictionRecord, rule: Rule, admits: bool, words: Sequence[str]) -> bool:
    if rule.added is None:
        return admits and _known_as(rule.path) in words  # the author's own word that the rule was there
    return is_later(item, rule) and (admits or all(place.path != item.document.path for place in rule.amendments))


def _hinted_first(rules: Iterable[Rule], item: FrictionRecord) -> list[Rule]:
    """Of the copies of a rule, that in `ship-issue.md` leads if the item, or a stage of its retro, says "ship"."""
    hints = WORD.findall(" ".join([item.entry.text, *(stage.name for stage in item.document.stages)]).lower())
    return sorted(rules, key=lambda rule: _known_as(rule.path).partition("-")[0] not in hints)


def _fits(retellings: Sequence[str], rule: Rule) -> bool:
    """False when an item retells the rule that it broke, and this one says something else."""
    full = [retold for retelling in retellings if len(retold := set(terms(retelling))) >= FEWEST_RETOLD]
    return not full or any(len(retold & set(terms(rule.text))) >= RETOLD_SHARE * len(retold) for retold in full)


def _quoted(text: str, rules: Iterable[Rule], words: Sequence[str], *, admits: bool) -> Rule | None:
    """A rule that the item quotes: one whose file it names, or any if it admits to a breach."""
    quotations = {run for quotation in QUOTATION.findall(text) for run in _runs(quotation)}
    quoted = [rule for rule in rules if quotations and not quotations.isdisjoint(_runs(rule.text.lower()))]
    return next((rule for rule in quoted if _known_as(rule.path) in words), quoted[0] if quoted and admits else None)


def _runs(text: str) -> set[tuple[str, ...]]:
    words = WORD.findall(text)
    return {tuple(words[start : start + QUOTED_WORDS]) for start in range(len(words) - QUOTED_WORDS + 1)}


@lru_cache(maxsize=20_000)
def _tells_of_a_rule(text: str) -> bool:
    """Under `serve`, nearly every item has been asked about before."""
    return any(map(_runs, QUOTATION.findall(text))) or _admits(WORD.findall(text.lower()))


def _admits(words: Sequence[str]) -> bool:
    """As in "the testing skill already says" or "despite the rule", and not in "the file already existed"."""
    signs, nouns = (set(tables()["broken_rule"][key]) for key in ("words", "nouns"))
    return any(
        word in signs and not nouns.isdisjoint(words[max(place - NEAR, 0) : place + NEAR + 1])
        for place, word in enumerate(words)
    )


@lru_cache(maxsize=20_000)
def _is_excused(text: str) -> bool:
    plain = " ".join(word for word in normal(text).split() if word in ("only", "apply") or not word.endswith("ly"))
    return any(f" {phrase} " in f" {plain} " for phrase in tables()["broken_rule"]["excuses"])


def _known_as(path: str) -> str:
    """A file's name in running text: "agents" for `AGENTS.md`, and its folder for `testing/SKILL.md`."""
    folder, name = posixpath.split(path.lower())
    stem = name.lstrip(".").partition(".")[0]
    return posixpath.basename(folder) if stem in ("skill", "readme", "index") else stem
