"""The plugin's options as MkDocs sees them, and the settings that they give."""

from pathlib import Path
from typing import Any

from mkdocs.config import base
from mkdocs.config import config_options as c
from mkdocs.config.defaults import MkDocsConfig

from mkdocs_retros.collect.project import config_text, parse_config, project_settings, published, with_site_rules
from mkdocs_retros.settings import READERS, Host, Settings, SettingsError, validate

# Under this key of `extra`, `retros serve` and `retros build` say which folder they were given.
COMMAND_KEY = "retros_command"


class Checked(base.BaseConfigOption[Any]):
    """An option that `settings.py` checks, so that the plugin and the command accept the same values."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name

    def run_validation(self, value: object) -> object:
        try:
            if value is not None:
                READERS[self.name](value, self.name)
        except SettingsError as error:
            raise base.ValidationError(str(error).removeprefix(f"{self.name}: ")) from None
        return value


# Made from `Settings`, where each option is typed and described.
RetrosConfig: type[base.Config] = type(
    "RetrosConfig", (base.Config,), {"root": c.Optional(c.Type(str)), **{name: Checked(name) for name in READERS}}
)


def as_written(config: MkDocsConfig) -> dict[str, Any]:
    """The configuration file's own values, without the defaults that MkDocs fills in."""
    file = Path(config.config_file_path or "")
    return parse_config(config_text(file), file) if file.is_file() else {}


def settings_of(options: base.Config, config: MkDocsConfig) -> Settings:
    """The settings of a build, before any other plugin has swapped `docs_dir`."""
    if command := config.extra.get(COMMAND_KEY):
        settings = project_settings(command["root"], include=command["include"], exclude=command["exclude"])
        return published(settings, git=command["git"], rules=command["rules"])
    folder = Path(config.config_file_path or "mkdocs.yml").resolve().parent
    written = as_written(config)
    host = Host(
        folder=folder,
        site_name=config.site_name,
        site_url=config.site_url,
        repo_url=config.repo_url,
        # MkDocs makes up an `edit_uri` on the branch "master", and git knows better.
        edit_uri=config.edit_uri if "edit_uri" in written else None,
        edit_uri_template=str(config.edit_uri_template) if config.edit_uri_template else None,
        docs_dir=Path(config.docs_dir).resolve(),
        site_dir=Path(config.site_dir).resolve(),
        custom_dir=Path(config.theme.custom_dir) if config.theme.custom_dir else None,
    )
    return validate(options, folder, with_site_rules(host, written))
