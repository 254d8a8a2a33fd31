"""What a site's configuration keeps out of it, known without running MkDocs or its plugins."""

import fnmatch
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mkdocs_retros.settings import READERS, Host, SettingsError, composed, matcher

# MkDocs leaves these out of every site, unless `exclude_docs` lets them back in.
ALWAYS_EXCLUDED = (".*", "/templates/")
MOST_NESTED_GROUPS = 10

# Given a path in `docs_dir`.
Rule = Callable[[str], bool]


def listed_plugins(config: Mapping[str, Any], depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Each plugin's name and options, with those in Material's groups, whether or not a group is switched on."""
    plugins = config.get("plugins")
    for entry in _as_list(plugins):
        for written, options in entry.items() if isinstance(entry, dict) else [(entry, None)]:
            name = str(written).removeprefix("material/")
            yield name, options or {}
            if name == "group" and isinstance(options, dict) and depth < MOST_NESTED_GROUPS:
                yield from listed_plugins(options, depth + 1)


def with_site_rules(host: Host, config: Mapping[str, Any], included: Iterable[tuple[str, Path]] = ()) -> Host:
    """`host`, with what the configuration keeps back. `included` has the place and folder of sites inside it."""
    if host.docs_dir is None:
        return host
    plugins = [(name, options) for name, options in listed_plugins(config) if isinstance(options, dict)]
    rules = [matcher([*ALWAYS_EXCLUDED, *_globs(config, "exclude_docs")]), matcher(_globs(config, "draft_docs"))]
    rules += [PLUGIN_RULES[name](options, host.docs_dir) for name, options in plugins if name in PLUGIN_RULES]
    folders = [(place, f"{folder.as_posix()}/") for place, folder in [("", host.docs_dir), *included]]

    def hides(path: str) -> bool:
        in_site = (place + path.removeprefix(folder) for place, folder in folders if path.startswith(folder))
        return any(rule(src_uri) for src_uri in in_site for rule in rules)

    return replace(
        host,
        hides=hides,
        encrypts="encryptcontent" in dict(plugins),
        meta_file=str(dict(plugins).get("meta", {}).get("meta_file") or host.meta_file),
    )


def _globs(config: Mapping[str, Any], key: str) -> tuple[str, ...]:
    text = config.get(key)
    return READERS["exclude"](text, key) if isinstance(text, str) and text.strip() else ()


def _as_list(value: object) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _excluded(options: Mapping[str, Any], docs_dir: Path) -> Rule:
    """mkdocs-exclude's `glob` and `regex`."""
    written = [
        *(fnmatch.translate(str(glob)) for glob in _as_list(options.get("glob"))),
        *_as_list(options.get("regex")),
    ]
    try:
        patterns = [re.compile(composed(str(pattern))) for pattern in written]
    except re.error as error:
        raise SettingsError(
            f"plugins.exclude.regex: '{error.pattern!s}' is not a regular expression: {error}"
        ) from None
    return lambda path: any(pattern.match(composed(path)) for pattern in patterns)


def _encrypted(options: Mapping[str, Any], docs_dir: Path) -> Rule:
    """One password may lock every page. It is often given by `!ENV`, so being named is enough."""
    inventory = options.get("password_inventory")
    whole_site = "global_password" in options or (isinstance(inventory, dict) and "_global" in inventory)
    return lambda path: whole_site


def _translated(options: Mapping[str, Any], docs_dir: Path) -> Rule:
    """A translation is the same retro again, and must not be counted twice."""
    languages = [language for language in _as_list(options.get("languages")) if isinstance(language, dict)]
    default = next((language.get("locale") for language in languages if language.get("default")), "")
    others = [str(language.get("locale")) for language in languages if not language.get("default")]

    def originals(path: str) -> Iterator[str]:
        for locale in others:
            if path.startswith(f"{locale}/"):
                yield f"{default}{path.removeprefix(locale)}"
            if path.endswith(f".{locale}.md"):
                yield from (path.removesuffix(f".{locale}.md") + ending for ending in (".md", f".{default}.md"))

    return lambda path: any((docs_dir / original).is_file() for original in originals(path))


PLUGIN_RULES: dict[str, Callable[[Mapping[str, Any], Path], Rule]] = {
    "exclude": _excluded,
    "encryptcontent": _encrypted,
    "i18n": _translated,
}
