"""`retros serve` and `retros build`: a whole Material site for a folder that has no configuration."""

import logging
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import yaml
from mkdocs.commands.build import build as mkdocs_build
from mkdocs.commands.serve import serve as mkdocs_serve
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

from mkdocs_retros.collect.project import project_settings
from mkdocs_retros.hosts import theme
from mkdocs_retros.hosts.mkdocs.options import COMMAND_KEY
from mkdocs_retros.render.site import STYLESHEET
from mkdocs_retros.settings import Settings, SettingsError


class Project:
    def __init__(self, root: Path, include: Sequence[str], exclude: Sequence[str]) -> None:
        self.settings = project_settings(root, include=include, exclude=exclude)
        self._command = {"root": os.fspath(root.resolve()), "include": list(include), "exclude": list(exclude)}

    def serve(self, address: str, *, open_browser: bool) -> None:
        with self._config_file() as config_file:
            mkdocs_serve(config_file, dev_addr=address, open_in_browser=open_browser)

    def build(self, site_dir: Path, *, strict: bool) -> None:
        _check_disposable(site_dir.resolve(), self.settings)
        with self._config_file() as config_file:
            config = load_config(config_file, site_dir=os.fspath(site_dir.resolve()), strict=strict)
            config.plugins.on_startup(command="build", dirty=False)
            try:
                mkdocs_build(config)
            finally:
                config.plugins.on_shutdown()

    @contextmanager
    def _config_file(self) -> Iterator[str]:
        """The path of a `mkdocs.yml` that lasts as long as the command, with MkDocs's log on the terminal meanwhile."""
        logger, handler = logging.getLogger("mkdocs"), logging.StreamHandler()
        handler.setFormatter(logging.Formatter("%(levelname)-8s-  %(message)s"))
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        config = {
            "site_name": theme.site_name(self.settings),
            "site_url": self.settings.host.site_url,
            "use_directory_urls": self.settings.host.directory_urls,
            "theme": theme.material(),
            "plugins": ["search", "retros"],
            "extra": {COMMAND_KEY: self._command},
        }
        try:
            with tempfile.TemporaryDirectory(prefix="retros-") as scratch:
                Path(scratch, "docs").mkdir()
                Path(scratch, "mkdocs.yml").write_text(yaml.safe_dump(config), "utf-8")
                yield os.path.join(scratch, "mkdocs.yml")
        except Abort as error:
            # MkDocs ends with status 1 on both, and a wrong address or template is a matter of configuration.
            if "strict mode" in error.message:
                raise
            raise SettingsError("the site was not built; the cause is above") from None
        finally:
            logger.removeHandler(handler)


def _check_disposable(site_dir: Path, settings: Settings) -> None:
    """MkDocs empties the folder that it builds into, so that must not be one with anyone's work in it."""
    if not site_dir.exists():
        return
    if not site_dir.is_dir():
        raise SettingsError(f"{site_dir} is a file; name a folder to build into")
    is_empty = all(entry.name.startswith(".") for entry in site_dir.iterdir())
    was_built = (site_dir / settings.prefix / STYLESHEET).is_file() or (site_dir / "sitemap.xml.gz").is_file()
    if settings.root.is_relative_to(site_dir) or not (is_empty or was_built):
        raise SettingsError(f"{site_dir} holds files that a build would delete; name a new or empty folder")
