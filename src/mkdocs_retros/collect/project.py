"""The settings of a folder, read from its `mkdocs.yml` without loading MkDocs or running any of its tags."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml
from yaml_env_tag import construct_env_tag

from mkdocs_retros.settings import READERS, Host, Settings, SettingsError, matcher, validate

MOST_PARENTS = 10


class _Loader(yaml.SafeLoader):
    """Reads `!ENV`, and passes over the tags that only MkDocs can build."""


_Loader.add_constructor("!ENV", construct_env_tag)
_Loader.add_multi_constructor("", lambda loader, tag, node: None)


def config_file(folder: Path) -> Path | None:
    names = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")
    return next((folder / name for name in names if (folder / name).is_file()), None)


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
    try:
        return file.read_bytes().decode("utf-8")
    except (OSError, UnicodeDecodeError) as error:
        raise SettingsError(f"{file}: cannot be read: {error}") from None


def _merged(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    shared = (key for key in child if isinstance(child[key], dict) and isinstance(parent.get(key), dict))
    return parent | child | {key: _merged(parent[key], child[key]) for key in shared}


def plugin_options(config: dict[str, Any]) -> Any:
    """The options under `retros`, or None when the plugin is not listed."""
    plugins = config.get("plugins")
    for entry in plugins if isinstance(plugins, list) else [plugins]:
        if entry == "retros":
            return {}
        if isinstance(entry, dict) and "retros" in entry:
            return entry["retros"] or {}
    return None


def project_settings(root: str | os.PathLike[str], **more: Sequence[str]) -> Settings:
    """Settings for `root`. From `more`, `include` replaces the option, and `exclude` and `ignore` add to theirs."""
    folder = Path(root).resolve()
    if not folder.is_dir():
        raise SettingsError(
            f"{os.fspath(root)} is not a folder" if folder.exists() else f"{os.fspath(root)}: no such folder"
        )
    file = config_file(folder)
    config = parse_config(config_text(file), file) if file else {}
    try:
        settings = validate(plugin_options(config) or {}, folder, _host(config, folder) if file else Host())
    except SettingsError as error:
        raise SettingsError(f"{file}: {error}") from None
    for option, values in more.items():
        if values:
            kept = () if option == "include" else getattr(settings, option)
            settings = replace(settings, **{option: kept + READERS[option](values, f"--{option}")})
    return settings


def _host(config: dict[str, Any], folder: Path) -> Host:
    def text(source: object, key: str) -> str | None:
        value = source.get(key) if isinstance(source, dict) else None
        return value if isinstance(value, str) else None

    custom_dir = text(config.get("theme"), "custom_dir")
    specs = [
        matcher(READERS["exclude"](globs, key))
        for key in ("exclude_docs", "draft_docs")
        if (globs := (text(config, key) or "").strip())
    ]
    return Host(
        folder=folder,
        site_name=text(config, "site_name"),
        site_url=text(config, "site_url"),
        repo_url=text(config, "repo_url"),
        edit_uri=text(config, "edit_uri"),
        directory_urls=config.get("use_directory_urls") is not False,
        docs_dir=(folder / (text(config, "docs_dir") or "docs")).resolve(),
        site_dir=(folder / (text(config, "site_dir") or "site")).resolve(),
        custom_dir=folder / custom_dir if custom_dir else None,
        withheld=lambda path: any(spec(path) for spec in specs),
    )
