"""A folder's settings and what its site keeps back, read from `mkdocs.yml` without running MkDocs or any plugin."""

import fnmatch
import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml
from yaml_env_tag import construct_env_tag

from mkdocs_retros.settings import PREFIX, READERS, Host, Settings, SettingsError, composed, matcher, slug, validate

MOST_PARENTS = 10
DEEPEST_NAV = 20
# MkDocs leaves these out of every site, unless `exclude_docs` lets them back in.
ALWAYS_EXCLUDED = (".*", "/templates/")
MOST_NESTED_GROUPS = 10

# Given a path in `docs_dir`.
Rule = Callable[[str], bool]


class _Loader(yaml.SafeLoader):
    """Reads `!ENV`, and passes over the tags that only MkDocs can build."""


_Loader.add_constructor("!ENV", construct_env_tag)
_Loader.add_multi_constructor("", lambda loader, tag, node: None)


def config_file(folder: Path) -> Path | None:
    """The site's configuration in `folder`, if it has one."""
    names = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")
    return next((folder / name for name in names if os.path.isfile(folder / name)), None)


def parse_config(text: str, file: Path, depth: int = 0) -> dict[str, Any]:
    """A configuration with everything that it inherits."""
    try:
        config = yaml.load(text, _Loader) or {}
    except yaml.MarkedYAMLError as error:
        raise SettingsError(
            f"{file}:{error.problem_mark.line + 1 if error.problem_mark else 1}: {error.problem}"
        ) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise SettingsError(f"{file}: {error}") from None
    if not isinstance(config, dict):
        raise SettingsError(f"{file}:1: expected a mapping of 'key: value'")
    if not (parent := config.pop("INHERIT", None)):
        return config
    if depth > MOST_PARENTS:
        raise SettingsError(f"{file}: INHERIT goes round in a circle")
    parent_file = file.parent / str(parent)
    return _merged(parse_config(config_text(parent_file), parent_file, depth + 1), config)


def config_text(file: Path) -> str:
    """A configuration file's text, with its line ends as they are."""
    try:
        return file.read_bytes().decode("utf-8")
    except (OSError, UnicodeDecodeError) as error:
        raise SettingsError(f"{file}: cannot be read: {error}") from None


def _merged(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    shared = (key for key in child if isinstance(child[key], dict) and isinstance(parent.get(key), dict))
    return parent | child | {key: _merged(parent[key], child[key]) for key in shared}


def plugin_options(config: dict[str, Any]) -> Any:
    """The options under `retros`, in a group of plugins too, or None when the plugin is not listed."""
    return next((options for name, options in listed_plugins(config) if name == "retros"), None)


def project_settings(root: str | os.PathLike[str], **more: Sequence[str]) -> Settings:
    """Settings for local use. From `more`, `include` replaces the option, and `exclude` and `ignore` add to theirs."""
    folder = Path(root).resolve()
    if not folder.is_dir():
        raise SettingsError(
            f"{os.fspath(root)} is not a folder" if folder.exists() else f"{os.fspath(root)}: no such folder"
        )
    file = config_file(folder)
    settings = _configured(file) if file else _configured_nearby(folder)
    for option, values in more.items():
        if values:
            kept = () if option == "include" else getattr(settings, option)
            settings = replace(settings, **{option: kept + READERS[option](values, f"--{option}")})
    return replace(settings, audience="local")


def published(settings: Settings, *, git: bool = False, rules: bool = False) -> Settings:
    """The settings for a site that is built. `git` and `rules` are the flags that stand for those options."""
    return replace(
        settings, audience="public", git=git or settings.git, rules=settings.rules or rules or settings.rules
    )


def _configured(file: Path) -> Settings:
    config = parse_config(config_text(file), file)
    try:
        return validate(plugin_options(config) or {}, file.parent, _host(config, file.parent))
    except SettingsError as error:
        raise SettingsError(f"{file}: {error}") from None


def _configured_nearby(folder: Path) -> Settings:
    """A site that lists the plugin may lie one folder down, as in `config/`, or above. What it withholds holds here."""
    for file in filter(None, map(config_file, _nearby(folder))):
        if not _lists_plugin(file):
            continue
        site = _configured(file)
        if site.root == folder and file.is_relative_to(folder):
            return site
        if site.root.is_relative_to(folder) or folder.is_relative_to(site.root):
            host = Host(hides=_kept_back_by(site), encrypts=site.host.encrypts, meta_file=site.host.meta_file)
            return Settings(folder, redact=site.redact, host=host)
    return Settings(folder)


def _nearby(folder: Path) -> list[Path]:
    """The folders in `folder`, then those above it in the same repository."""
    try:
        with os.scandir(folder) as listing:
            below = sorted(Path(entry.path) for entry in listing if entry.is_dir(follow_symlinks=False))
    except OSError:
        below = []
    upwards = [folder, *folder.parents]
    top = next((steps for steps, place in enumerate(upwards) if os.path.exists(place / ".git")), 0)
    return [*below, *upwards[1 : top + 1]]


def _lists_plugin(file: Path) -> bool:
    try:
        return plugin_options(parse_config(config_text(file), file)) is not None
    except SettingsError:
        return False  # it may be anybody's, such as a template


def _kept_back_by(site: Settings) -> Callable[[str], bool]:
    root, excluded, hides = f"{site.root.as_posix()}/", matcher(site.exclude), site.host.hides
    return lambda path: bool(hides and hides(path)) or (path.startswith(root) and excluded(path.removeprefix(root)))


def _host(config: dict[str, Any], folder: Path) -> Host:
    def text(source: object, key: str) -> str | None:
        value = source.get(key) if isinstance(source, dict) else None
        return value if isinstance(value, str) else None

    custom_dir = text(config.get("theme"), "custom_dir")
    host = Host(
        folder=folder,
        site_name=text(config, "site_name"),
        site_url=text(config, "site_url"),
        repo_url=text(config, "repo_url"),
        edit_uri=text(config, "edit_uri"),
        edit_uri_template=text(config, "edit_uri_template"),
        directory_urls=config.get("use_directory_urls") is not False,
        docs_dir=(folder / (text(config, "docs_dir") or "docs")).resolve(),
        site_dir=(folder / (text(config, "site_dir") or "site")).resolve(),
        custom_dir=folder / custom_dir if custom_dir else None,
    )
    return with_site_rules(host, config, list(_included_sites(config.get("nav"), folder)))


def _included_sites(nav: object, folder: Path, depth: int = 0) -> Iterator[tuple[str, Path]]:
    """The place and the `docs_dir` of each site that `nav:` takes in through the monorepo plugin."""
    if depth > DEEPEST_NAV:
        return
    if isinstance(nav, dict | list):
        for entry in nav.values() if isinstance(nav, dict) else nav:
            yield from _included_sites(entry, folder, depth + 1)
    elif isinstance(nav, str) and nav.startswith(("!include ", "*include ")):
        for file in map(folder.joinpath, sorted(glob.glob(nav.partition(" ")[2].strip(), root_dir=folder))):
            site = parse_config(config_text(file), file)
            name = str(site.get("site_name"))
            place = name if PREFIX.fullmatch(name) else slug(name)
            yield f"{place}/", (file.parent / str(site.get("docs_dir", "docs"))).resolve()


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
