"""Follow-ups: open, not stated, then done."""

from collections import Counter
from collections.abc import Iterator

from mkdocs_retros.insight.ledger import Record, newest_first
from mkdocs_retros.model.entries import Action
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.listing import listing
from mkdocs_retros.render.output import Asset, Page

ORDER = (False, None, True)


def in_order(site: Site) -> list[Record[Action]]:
    return sorted(newest_first(site.ledger.actions), key=lambda action: ORDER.index(action.entry.done))


def pages(site: Site) -> Iterator[Page | Asset]:
    actions = in_order(site)
    counts = Counter(action.entry.done for action in actions)
    yield from listing(
        site, "actions/", "Actions", "actions.html", actions, nav="Actions" if actions else None, counts=counts
    )
