"""Which rule a friction item broke. It is found by wording, so a doubtful one is left out."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.model.rule import Rule
from mkdocs_retros.text.index import Index, Neighbours
from mkdocs_retros.text.sentences import sentences
from mkdocs_retros.text.terms import language_of, terms
from mkdocs_retros.text.vocabulary import any_of, normal, tables

VIOLATION_LABEL = "instruction-violation"
# The least likeness at which a rule is considered for an item, and by how many of its terms a rule is found.
FAINTEST, TERMS_PER_RULE = 0.14, 60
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


@dataclass(frozen=True)
class RuleLikeness:
    """How like one item a rule is."""

    rule: int  # its place among the rules
    cosine: float
    shared: int  # terms


def similar_rules(items: Sequence[str], rules: Sequence[str]) -> list[list[RuleLikeness]]:
    """For each item, the few rules that are at all like it, the nearest first."""
    language = language_of(rules)
    vectors = Index(terms(text, language, numbers=True) for text in (*rules, *items)).vectors()
    neighbours = Neighbours(vectors[: len(rules)], terms_each=TERMS_PER_RULE)
    return [
        [
            RuleLikeness(rule, cosine, len(item.keys() & vectors[rule]))
            for cosine, rule in neighbours.near(item, FAINTEST)
        ]
        for item in vectors[len(rules) :]
    ]


def broken_rule(item: FrictionRecord, like: Sequence[RuleLikeness], rules: Sequence[Rule]) -> Rule | None:
    """The one rule, older than the item, that the item quotes, or that it admits to breaking and is much like."""
    if not like:
        return None
    text = item.entry.text.lower()
    words = WORD.findall(text)
    has_label = VIOLATION_LABEL in item.entry.labels
    admits = has_label or _admits(words)
    if not (admits or QUOTATION.search(text)) or _is_excused(text):
        return None
    older = {rules[one.rule]: one for one in like if _could_break(item, rules[one.rule], admits, words)}
    retellings = RETOLD_RULE.findall(text)
    candidates = _hinted_first(older, item)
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
    if nearest in older and _fits(retellings, nearest):
        return nearest
    return _under_quoted_heading(text, candidates)


def _under_quoted_heading(text: str, rules: Iterable[Rule]) -> Rule | None:
    """As in 'despite the "Queue order" rule'. A heading finds its rules in whichever file they are now."""
    quotations = {normal(quotation) for quotation in QUOTATION.findall(text)}
    return next((rule for rule in rules if not quotations.isdisjoint(map(normal, rule.headings))), None)


def _nearest_in_named_file(item: FrictionRecord, like: Mapping[Rule, RuleLikeness]) -> Rule | None:
    """As in "the testing skill already warns of this". The nearest may be the rule that this very retro added."""
    told = (WORD.findall(sentence.lower()) for sentence in sentences(item.entry.text))
    names = {word for words in told if _admits(words) for word in words}
    known = [r for r in like if _known_as(r.path) in names and not (r.added and r.added.at[:10] > (item.date or ""))]
    if not known:
        return None
    first = like[known[0]]
    second = max((like[rule].cosine for rule in known[1:] if rule.path == known[0].path), default=0)
    return known[0] if first.cosine >= max(LEAST_IN_FILE, LEAD * second) and first.shared >= FEWEST_IN_FILE else None


def is_later(item: FrictionRecord, rule: Rule) -> bool:
    """Whether an item is known to be written after a rule, and not in the retro that brought the rule about."""
    if not (rule.added and item.date) or (rule.source and rule.source.path == item.document.path):
        return False
    if item.review.sitting:
        return item.date > rule.added.at[:10]
    # A retro tells of work that began earlier, perhaps before the rule was there.
    began = min((stage.at[:10] for stage in item.document.stages if stage.at), default=item.date)
    return began > rule.added.at[:10]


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
    quoted = [rule for rule in rules if not quotations.isdisjoint(_runs(rule.text.lower()))]
    for rule in quoted:
        if _known_as(rule.path) in words:
            return rule
    return quoted[0] if quoted and admits else None


def _runs(text: str) -> set[tuple[str, ...]]:
    words = WORD.findall(text)
    return {tuple(words[start : start + QUOTED_WORDS]) for start in range(len(words) - QUOTED_WORDS + 1)}


def _admits(words: Sequence[str]) -> bool:
    """As in "the testing skill already says" or "despite the rule", and not in "the file already existed"."""
    signs, nouns = (set(tables()["broken_rule"][key]) for key in ("words", "nouns"))
    return any(
        word in signs and not nouns.isdisjoint(words[max(place - NEAR, 0) : place + NEAR + 1])
        for place, word in enumerate(words)
    )


def _is_excused(text: str) -> bool:
    plain = " ".join(word for word in normal(text).split() if word in ("only", "apply") or not word.endswith("ly"))
    return any(f" {phrase} " in f" {plain} " for phrase in tables()["broken_rule"]["excuses"])


def _known_as(path: str) -> str:
    """A file's name in running text: "agents" for `AGENTS.md`, and its folder for `testing/SKILL.md`."""
    folder, name = posixpath.split(path.lower())
    stem = name.lstrip(".").partition(".")[0]
    return posixpath.basename(folder) if stem in ("skill", "readme", "index") else stem
