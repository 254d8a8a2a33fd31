"""Follow-ups: open, not stated, then done."""

from collections import Counter
from collections.abc import Iterator

from mkdocs_retros.insight.ledger import newest_first
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.listing import listing
from mkdocs_retros.render.output import Asset, Page

ORDER = (False, None, True)


def pages(site: Site) -> Iterator[Page | Asset]:
    actions = [action for done in ORDER for action in newest_first(site.ledger.actions) if action.entry.done is done]
    counts = Counter(action.entry.done for action in actions)
    yield from listing(
        site, "actions/", "Actions", "actions.html", actions, nav="Actions" if actions else None, counts=counts
    )
