"""Where the formats look, for discovery, without the cost of importing them."""

from mkdocs_retros.collect.cache import Cache
from mkdocs_retros.collect.paths import Paths

CACHE_KEY = "format paths"


def format_paths(cache: Cache | None = None) -> tuple[Paths, ...]:
    """Each format's paths. They are cached, as the formats import the Markdown parser, which a warm run can spare."""
    if cache and (known := cache.get(CACHE_KEY)):
        return tuple(known)
    from mkdocs_retros.parse.formats.table import FORMATS

    paths = tuple(format.paths for format in FORMATS)
    if cache:
        cache.put(CACHE_KEY, paths)
    return paths
