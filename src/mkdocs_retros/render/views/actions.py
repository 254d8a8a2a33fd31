"""An action in a list."""

from dataclasses import dataclass

from markupsafe import Markup

from mkdocs_retros.insight.ledger import Record
from mkdocs_retros.model.entries import Action
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.views.common import Badge

BADGES = {True: Badge("done", "Done"), False: Badge("open", "Open"), None: Badge("unknown", "Not stated")}


@dataclass(frozen=True)
class ActionView:
    """One follow-up."""

    badge: Badge
    owner: str | None
    html: Markup


def action_view(site: Site, action: Record[Action]) -> ActionView:
    """An action and its state."""
    entry = action.entry
    return ActionView(BADGES[entry.done], entry.owner, site.prose(entry.html, action.document))
