"""What was changed because of a friction item."""

from collections import defaultdict

from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.ledger import Record
from mkdocs_retros.model.entries import Change, Entry


def changes_by_item(analysis: Analysis) -> dict[Record[Entry], list[Record[Change]]]:
    """For each item, the changes of its retro that are worded most like it. Ask through `analysis.derived`."""
    found: defaultdict[Record[Entry], list[Record[Change]]] = defaultdict(list)
    for fix, items in analysis.themes.answers.items():
        if items:
            found[items[0]].append(fix)
    return dict(found)
