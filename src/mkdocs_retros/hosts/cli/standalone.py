"""`retros serve` and `retros build`: a whole Material site for a folder that has no configuration."""

import logging
import mimetypes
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
from mkdocs_retros.collect.tree import BUILD_MANIFEST
from mkdocs_retros.hosts import common
from mkdocs_retros.hosts.cli import writing
from mkdocs_retros.hosts.mkdocs.options import COMMAND_KEY
from mkdocs_retros.settings import SettingsError

# What MkDocs says of the scratch folder that it builds into, which would only mislead.
ABOUT_SCRATCH = ("Cleaning site directory", "Building documentation to directory")


class Project:
    """The site that `serve` and `build` make of a root."""

    def __init__(
        self, root: Path, include: Sequence[str], exclude: Sequence[str], *, git: bool = False, rules: bool = False
    ) -> None:
        self.settings = project_settings(root, include=include, exclude=exclude)
        self._command = {
            "root": os.fspath(root.resolve()),
            "include": list(include),
            "exclude": list(exclude),
            "git": git,
            "rules": rules,
        }

    def serve(self, address: str, *, open_browser: bool) -> None:
        """Serve it until interrupted."""
        # The server sends the type as it finds it, and without a charset a browser garbles the digest.
        mimetypes.add_type("text/plain; charset=utf-8", ".md")
        with self._config_file() as config_file:
            mkdocs_serve(config_file, dev_addr=address, open_in_browser=open_browser)

    def build(self, site_dir: Path, *, strict: bool) -> int:
        """Build it into a folder, and give the number of files. MkDocs empties its folder, so it gets another."""
        listed = writing.replaceable_files(site_dir.resolve(), self.settings)
        with self._config_file() as config_file:
            scratch = Path(config_file).with_name("site")
            config = load_config(config_file, site_dir=os.fspath(scratch), strict=strict)
            config.plugins.on_startup(command="build", dirty=False)
            try:
                mkdocs_build(config)
            finally:
                config.plugins.on_shutdown()
            files = {path.relative_to(scratch).as_posix(): path for path in scratch.rglob("*") if path.is_file()}
            writing.fill(site_dir / BUILD_MANIFEST, files, listed)
        return len(files)

    @contextmanager
    def _config_file(self) -> Iterator[str]:
        """The path of a `mkdocs.yml` that lasts as long as the command, with MkDocs's log on the terminal meanwhile."""
        logger, handler = logging.getLogger("mkdocs"), logging.StreamHandler()
        handler.setFormatter(logging.Formatter("%(levelname)-8s-  %(message)s"))
        handler.addFilter(lambda record: not record.getMessage().startswith(ABOUT_SCRATCH))
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
        config = {
            "site_name": common.site_name(self.settings),
            "site_url": self.settings.host.site_url,
            "use_directory_urls": self.settings.host.directory_urls,
            "theme": common.material(),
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
