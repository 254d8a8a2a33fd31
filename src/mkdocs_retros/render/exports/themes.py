"""A theme in the JSON export."""

from typing import Any

from mkdocs_retros.insight.themes.catalogue import Theme
from mkdocs_retros.render.context import Site
from mkdocs_retros.render.exports.values import address, pick, places


def exported_theme(site: Site, theme: Theme) -> dict[str, Any]:
    """The keys of one theme."""
    return pick(theme, "id name pinned sentence firm group") | {
        "url": address(site.links.theme(theme)),
        "verdict": theme.verdict.kind if theme.verdict else None,
        "items": places(theme.items),
        "suggested_items": places(item for item in theme.items if item in theme.placed),
        "changes": places(theme.fixes),
    }
