"""The rules in force, for an answer: those on its subject, and those that came of a change."""

from collections import defaultdict

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.lookup.subjects import Subject
from mkdocs_retros.model.entries import Place
from mkdocs_retros.model.rule import Rule

# A rule is short, so it is told only when it has all the words of a question or names the file.
CLEAR_FIT = 0.65


def rules_by_change(analysis: Analysis) -> dict[Place, list[Rule]]:
    """The rules that each change added or reworded, as they stand. Ask for it through `analysis.derived`."""
    found = defaultdict(list)
    for rule in analysis.linked.rulebook.rules:
        for place in filter(None, (rule.source, *rule.amendments)):
            found[place].append(rule)
    return dict(found)


def rules_on(analysis: Analysis, subject: Subject) -> list[Rule]:
    """The best fitting first, and of those the ones that a retro brought about. Copies of one rule count once."""
    fits = {
        rule: fit
        for rule in analysis.linked.rulebook.rules
        if subject.may_be_in(rule.text.lower()) and (fit := subject.fit(rule.text)) >= CLEAR_FIT
    }
    by_text: dict[str, Rule] = {}
    for rule in sorted(fits, key=lambda rule: (-fits[rule], rule.source is None, len(rule.text))):
        by_text.setdefault(rule.text, rule)
    return list(by_text.values())
