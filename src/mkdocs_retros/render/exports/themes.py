"""A theme in the JSON export."""

from typing import Any

from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.exports.values import address, pick, places


def exported_theme(site: Site, theme: Theme) -> dict[str, Any]:
    """The keys of one theme."""
    return pick(theme, "id name pinned sentence") | {
        "url": address(site.links.theme(theme)),
        "outcome": theme.outcome.kind,
        "items": places(theme.items),
        "changes": places(theme.fixes),
        "returns": places(theme.outcome.returns),
    }
