"""What was changed because of a friction item."""

from collections import defaultdict

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.ledger import Record
from mkdocs_retros.insight.lookup.ranking import index_of
from mkdocs_retros.model.entries import Change, Entry

# So much of a change's words, the rare counting for more, must stand in the item.
LEAST_SHARED = 0.15


def remedies_of(item: Record[Entry], analysis: Analysis) -> list[Record[Change]]:
    """The changes of its retro that are worded most like an item, where that leaves little doubt."""
    index = analysis.derived(index_of)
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
