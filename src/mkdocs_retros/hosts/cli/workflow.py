"""The GitHub Pages workflow that `retros init` writes, and where it installs this package from."""

import json
import os
import re
from importlib import metadata, resources
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mkdocs_retros.collect import git
from mkdocs_retros.settings import SettingsError

VARIABLE = "${{ vars.RETROS_SOURCE }}"
REQUIREMENTS = ("docs/requirements.txt", "requirements-docs.txt", "docs-requirements.txt")
# "%branch%"
BLANK = re.compile(r"%(\w+)%")
# the "token@" of "https://token@host/…", which must not be written into a workflow
CREDENTIALS = re.compile(r"(?<=https://)[^/@]*@|(?<=http://)[^/@]*@")


def install_source(given: str | None, root: Path, top: Path) -> str | None:
    """A git URL or a path that a runner can reach; None when this copy came from somewhere that it cannot."""
    if given and "://" in given:
        is_archive = given.endswith((".whl", ".zip", ".tar.gz"))
        return CREDENTIALS.sub("", given if given.startswith("git+") or is_archive else f"git+{given}")
    if given:
        if not (source := _inside(Path(given).resolve(), root, top)):
            raise SettingsError(f"--source: {given} is neither a URL nor a path inside the repository")
        return source
    origin = json.loads(metadata.distribution("mkdocs-retros").read_text("direct_url.json") or "{}")
    url = origin.get("url", "")
    if url.startswith("file:"):
        path = Path(url2pathname(urlsplit(url).path)).resolve()
        checkout = git.checkout(path) if path.is_dir() else None
        clone = f"git+{checkout.remote}" if checkout and checkout.remote and not checkout.prefix else None
        return _inside(path, root, top) or clone
    return CREDENTIALS.sub("", f"git+{url}@{origin['vcs_info']['commit_id']}" if "vcs_info" in origin else url) or None


def _inside(path: Path, root: Path, top: Path) -> str | None:
    return f"./{Path(os.path.relpath(path, root)).as_posix()}" if path.exists() and path.is_relative_to(top) else None


def workflow(root: Path, config: Path, checkout: git.Checkout | None, source: str | None) -> str:
    values = {
        "branch": json.dumps((checkout and checkout.branch) or "main"),
        "folder": json.dumps((checkout and checkout.prefix.rstrip("/")) or "."),
        "requirements": "".join(f"-r {name} " for name in REQUIREMENTS if (root / name).is_file()),
        "source": json.dumps(source) if source else VARIABLE,
        "config": config.name,
    }
    return BLANK.sub(
        lambda blank: values[blank[1]], resources.files(__package__).joinpath("starters/pages.yml").read_text("utf-8")
    )
