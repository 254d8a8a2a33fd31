"""Which rule a friction item broke. It is found by wording, so a doubtful one is left out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from mkdocs_retros.insight.ledger import FrictionRecord
from mkdocs_retros.insight.rules.likeness import RuleLikeness
from mkdocs_retros.insight.themes.fixes import known_as
from mkdocs_retros.model.rule import Rule
from mkdocs_retros.text.terms import listed
from mkdocs_retros.text.terms import words as words_of
from mkdocs_retros.text.vocabulary import tables

VIOLATION_LABEL = "instruction-violation"
# An item that says that it broke a rule must be this like the rule: with the label and the file's name, or else.
LEAST_NAMED, LEAST_UNNAMED, FEWEST_SHARED = 0.3, 0.4, 5
# Less will do for an item with the label, when one rule is this many times as like it as any other.
LEAD, LEAST_ALONE, FEWEST_SHARED_ALONE = 1.6, 0.22, 3
# So many words of a rule in a row, between quotation marks, are a quotation of it.
QUOTED_WORDS = 5
# How many words may lie between "already" and "rule".
NEAR = 3
# the words of 'the skill says "never mock the clock"'
QUOTATION = re.compile(r'(?<!\w)["“]([^"“”]{10,600})["”]')
# the 'says "' of the same
QUOTED_RULE = re.compile(r'\b(?:says|states|warns)(?: that)?:? ["“]')
# the end of a sentence in lower case
SENTENCE_END = re.compile(r"\. ")
# What an item says that a rule says must share this much of its words with the rule, if it has so many.
RETOLD_SHARE, FEWEST_RETOLD = 0.5, 3
# the words after "bans" in "AGENTS.md bans long sleeps; I forgot"
RETELLING = re.compile(r"\b(?:says|states|bans|forbids|prohibits|prescribes|mandates) (.{1,200}?)(?:[;,.] | — |$)")
# "AGENTS" in "AGENTS.md", "testing" in "the testing skill", "tdd-plan" in "/tdd-plan"
WORD = re.compile(r"[\w-]+")


def broken_rule(item: FrictionRecord, like: Sequence[RuleLikeness], rules: Sequence[Rule]) -> Rule | None:
    """The one rule, older than the item, that the item quotes, or that it admits to breaking and is much like."""
    text = item.entry.text.lower()
    if not like:
        return None
    words = WORD.findall(text)
    admits = VIOLATION_LABEL in item.entry.labels or _admits(words)
    if not (admits or QUOTATION.search(text)) or _is_excused(text):
        return None
    older = {rules[one.rule]: one for one in like if _could_break(item, rules[one.rule], admits, words)}
    if quoted := _quoted(text, _in_use_first(older, item), words, admits=admits):
        return quoted
    if not admits or QUOTED_RULE.search(text):
        return None  # the rule that it quotes is no longer there, and a neighbour must not be blamed
    has_label = VIOLATION_LABEL in item.entry.labels
    fitting = {rule: likeness for rule, likeness in older.items() if _fits_retelling(text, rule)}
    # Of the copies of a rule, the one in "the ship prompt" is that in `ship-issue.md`.
    for rule, likeness in sorted(fitting.items(), key=lambda pair: not _is_hinted(pair[0].path, words)):
        least = LEAST_NAMED if has_label and known_as(rule.path) in words else LEAST_UNNAMED
        if likeness.cosine >= least and likeness.shared >= FEWEST_SHARED:
            return rule
    if has_label and _stands_out(like) and rules[like[0].rule] in fitting:
        return rules[like[0].rule]
    return None


def _in_use_first(rules: Iterable[Rule], item: FrictionRecord) -> list[Rule]:
    """Of the copies of a rule, that in `deploy-app.md` was at hand in a retro with a stage called "Deploy"."""
    stages = {word for stage in item.document.stages for word in WORD.findall(stage.name.lower())}
    copies = defaultdict(list)
    for rule in rules:
        copies[rule.text].append(rule)
    return [
        rule
        for same in copies.values()
        for rule in sorted(same, key=lambda rule: known_as(rule.path).partition("-")[0] not in stages)
    ]


def _fits_retelling(text: str, rule: Rule) -> bool:
    """False when the item retells the rule that it broke, and this one says something else."""
    retellings = [_stems(retelling) for retelling in RETELLING.findall(text)]
    full = [retold for retold in retellings if len(retold) >= FEWEST_RETOLD]
    return not full or any(len(retold & _stems(rule.text)) >= RETOLD_SHARE * len(retold) for retold in full)


def _stems(text: str) -> set[str]:
    return {word.stem for word in words_of(text, "en")}


def _quoted(text: str, rules: Iterable[Rule], words: Sequence[str], *, admits: bool) -> Rule | None:
    """A rule that the item quotes: one whose file it names, or any if it admits to a breach."""
    quotations = {run for quotation in _quotations(text) for run in _runs(quotation)}
    quoted = [rule for rule in rules if not quotations.isdisjoint(_runs(rule.text.lower()))]
    for rule in quoted:
        if known_as(rule.path) in words:
            return rule
    return quoted[0] if quoted and admits else None


def _quotations(text: str) -> list[str]:
    """Where an item tells what a rule says, a quotation in another sentence is of something else."""
    sentences = SENTENCE_END.split(QUOTATION.sub(lambda found: found[0].replace(". ", " "), text))
    telling = [sentence for sentence in sentences if QUOTED_RULE.search(sentence)]
    return [quotation for sentence in telling or sentences for quotation in QUOTATION.findall(sentence)]


def is_later(item: FrictionRecord, rule: Rule) -> bool:
    """Known to be written after the rule, and not in the retro that brought the rule about."""
    if not (rule.added and item.date) or (rule.source and rule.source.path == item.document.path):
        return False
    if item.review.sitting:
        return item.date > rule.added.at[:10]
    # A retro tells of work that began earlier, perhaps before the rule was there.
    began = min((stage.at[:10] for stage in item.document.stages if stage.at), default=item.date)
    return began > rule.added.at[:10]


def _could_break(item: FrictionRecord, rule: Rule, admits: bool, words: Sequence[str]) -> bool:
    if rule.added is None:
        return admits and known_as(rule.path) in words  # the author's own word that the rule was there
    return is_later(item, rule) and (admits or all(place.path != item.document.path for place in rule.amendments))


def _stands_out(like: Sequence[RuleLikeness]) -> bool:
    """Whether no other rule comes near the likest."""
    best = like[0]
    is_clear = best.cosine >= LEAST_ALONE and best.shared >= FEWEST_SHARED_ALONE
    return is_clear and all(best.cosine >= LEAD * other.cosine for other in like[1:])


def _admits(words: Sequence[str]) -> bool:
    """As in "the testing skill already says" or "despite the rule", and not in "the file already existed"."""
    return any(
        word in listed("breach") and not listed("rule_nouns").isdisjoint(words[max(place - NEAR, 0) : place + NEAR + 1])
        for place, word in enumerate(words)
    )


def _is_excused(text: str) -> bool:
    spaced = " ".join(text.replace("’", "'").split())
    return any(re.search(rf"\b(?:{phrase})\b", spaced) for phrase in tables()["excuse"]["is"])


def _runs(text: str) -> set[tuple[str, ...]]:
    words = WORD.findall(text)
    return {tuple(words[start : start + QUOTED_WORDS]) for start in range(len(words) - QUOTED_WORDS + 1)}


def _is_hinted(path: str, words: Sequence[str]) -> bool:
    """Whether a file's name, or its first word, stands before a word such as "prompt" or "skill"."""
    name = known_as(path)
    return any(
        word in (name, name.partition("-")[0]) and noun in listed("rule_nouns") for word, noun in pairwise(words)
    )
