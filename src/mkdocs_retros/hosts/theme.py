"""The Material set-up that `retros serve`, `retros build`, `retros init` and the Markdown export all start from."""

from typing import Any

from mkdocs_retros.settings import Settings

PALETTE = [
    {
        "media": f"(prefers-color-scheme: {mode})",
        "scheme": scheme,
        "primary": "indigo",
        "accent": "indigo",
        "toggle": {"icon": f"material/{icon}", "name": f"Switch to {other} mode"},
    }
    for mode, scheme, icon, other in (
        ("light", "default", "weather-night", "dark"),
        ("dark", "slate", "weather-sunny", "light"),
    )
]


def site_name(settings: Settings) -> str:
    """The site's own name, or else its folder's."""
    return settings.host.site_name or settings.root.name or settings.title


def material() -> dict[str, Any]:
    """The `theme` of a new `mkdocs.yml`."""
    features = [
        "navigation.sections",
        "navigation.expand",
        "navigation.top",
        "content.code.copy",
        "search.highlight",
        "toc.follow",
    ]
    return {"name": "material", "font": False, "features": features, "palette": PALETTE}
