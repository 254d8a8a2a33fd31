"""The settings of a folder, read from its `mkdocs.yml` without loading MkDocs or running any of its tags."""

import glob
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml
from yaml_env_tag import construct_env_tag

from mkdocs_retros.collect.site_rules import listed_plugins, with_site_rules
from mkdocs_retros.settings import PREFIX, READERS, Host, Settings, SettingsError, matcher, slug, validate

MOST_PARENTS = 10
DEEPEST_NAV = 20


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
    """Settings for `root`. From `more`, `include` replaces the option, and `exclude` and `ignore` add to theirs."""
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
    return settings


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
