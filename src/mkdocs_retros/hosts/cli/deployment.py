"""Where a repository's site is, how it is published already, and the Pages workflow that `init` writes otherwise."""

import json
import os
import posixpath
import re
from dataclasses import dataclass
from importlib import metadata, resources
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mkdocs_retros.collect.git import commands as git
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.collect.project import config_file
from mkdocs_retros.collect.tree import scan, text_of
from mkdocs_retros.settings import Redaction, Settings, SettingsError

# "mkdocs gh-deploy --force", "uses: actions/deploy-pages@v5", outside a comment
DEPLOYS = re.compile(
    r"(?m)^[^#\n]*?(?:actions/deploy-pages|gh-deploy|actions-gh-pages|pages-deploy|deploy-gh-pages|ghp-import"
    r"|ghaction-github-pages|mike deploy)"
)
# "mkdocs build", outside a comment
BUILDS = re.compile(r"(?m)^[^#\n]*?\bmkdocs (?:build|gh-deploy)")
OTHER_BUILDERS = (".gitlab-ci.yml", "netlify.toml", "vercel.json")
READ_THE_DOCS = (".readthedocs.yaml", ".readthedocs.yml")
SAMPLE_FOLDERS = {"test", "tests", "testdata", "fixtures", "example", "examples", "template", "templates", "demo"}
DEEPEST_SITE = 3
VARIABLE = "${{ vars.RETROS_SOURCE }}"
PUBLIC_VARIABLE = "RETROS_PUBLIC"
# The workflow sets one variable once it has saved the issues, and the other in a public repository. Anywhere else
# these options are then unset.
OPTIONS = ("issue_state: !ENV RETROS_ISSUE_STATE", f"git: !ENV {PUBLIC_VARIABLE}", f"rules: !ENV {PUBLIC_VARIABLE}")
REQUIREMENTS = ("docs/requirements.txt", "requirements-docs.txt", "docs-requirements.txt")
# "%branch%"
BLANK = re.compile(r"%(\w+)%")
# the "token@" of "https://token@host/", or the "user:pass/word@" of any URL, but not the "@v1" of a path
CREDENTIALS = re.compile(r"(?<=://)(?:[^/]*|[^/:@]*:(?!\d+/)[^@]*)@")


@dataclass(frozen=True)
class Deployment:
    """What publishes the site: a file, or else somebody who pushes to the branch `gh-pages`."""

    file: Path | None = None
    text: str = ""


def site_config(root: Path) -> Path | None:
    """The configuration in `root`, or else that of the only site below it, as in `website/`."""
    if own := config_file(root):
        return own
    folders = {posixpath.dirname(path) for path in scan(Settings(root)).files if path.endswith((".yml", ".yaml"))}
    configs = [config for folder in sorted(folders) if _may_be_site(folder) and (config := config_file(root / folder))]
    if len(configs) > 1:
        listed = ", ".join(config.parent.relative_to(root).as_posix() for config in configs)
        raise SettingsError(
            f"there are sites in {listed}; name one as ROOT, or for a new site here, write a mkdocs.yml first"
        )
    return configs[0] if configs else None


def _may_be_site(folder: str) -> bool:
    parts = folder.lower().split("/")
    return len(parts) <= DEEPEST_SITE and SAMPLE_FOLDERS.isdisjoint(parts) and "{" not in folder


def existing_deployment(top: Path) -> Deployment | None:
    """How the repository at `top` publishes a site, if it does."""
    marks = dict.fromkeys(sorted(top.glob(".github/workflows/*.y*ml")), DEPLOYS)
    marks |= {top / name: BUILDS for name in OTHER_BUILDERS}
    for file, mark in marks.items():
        if mark.search(text := text_of(file)):
            return Deployment(file, text)
    for file in (top / name for name in READ_THE_DOCS):
        if "mkdocs" in (text := text_of(file)):
            return Deployment(file, text)
    if git.ask(top, "for-each-ref", "refs/heads/gh-pages", "refs/remotes/origin/gh-pages"):
        return Deployment()
    return None


def without_credentials(url: str) -> str:
    """A URL that may be committed. An ssh URL keeps the name of its user, which it needs."""
    address, _, query = url.partition("?")
    if query and mask(f"?{query}", Redaction()) != f"?{query}":
        url = address
    found = CREDENTIALS.search(url)
    if not found:
        return url
    user = found[0].removesuffix("@").partition(":")[0]
    kept = f"{user}@" if url[: found.start()].lower().endswith("ssh://") else ""
    return url[: found.start()] + kept + url[found.end() :]


def install_source(given: str | None, root: Path, top: Path) -> str | None:
    """A git URL or a path that a runner can reach; None when this copy came from somewhere that it cannot."""
    if not given:
        return _source_of_this_copy(root, top)
    if "://" in given:
        url = without_credentials(given)
        return url if url.startswith("git+") or url.endswith((".whl", ".zip", ".tar.gz")) else f"git+{url}"
    if source := _inside(Path(given).resolve(), root, top):
        return source
    raise SettingsError(f"--source: {given.rpartition('@')[2]} is neither a URL nor a path inside the repository")


def _source_of_this_copy(root: Path, top: Path) -> str | None:
    origin = json.loads(metadata.distribution("mkdocs-retros").read_text("direct_url.json") or "{}")
    url = origin.get("url", "")
    if url.startswith("file:"):
        path = Path(url2pathname(urlsplit(url).path)).resolve()
        checkout = git.checkout(path) if path.is_dir() else None
        clone = f"git+{checkout.remote}" if checkout and checkout.remote and not checkout.prefix else None
        return _inside(path, root, top) or clone
    if "vcs_info" in origin:
        return f"git+{without_credentials(url)}@{origin['vcs_info']['commit_id']}"
    return without_credentials(url) or None


def _inside(path: Path, root: Path, top: Path) -> str | None:
    return f"./{Path(os.path.relpath(path, root)).as_posix()}" if path.exists() and path.is_relative_to(top) else None


def workflow(config: Path, top: Path, branch: str, source: str | None) -> str:
    """The workflow for a site in the repository at `top`, which publishes on each push to `branch`."""
    folder = config.parent
    # A site that has a folder to itself keeps its requirements there.
    names = REQUIREMENTS if folder == top else ("requirements.txt", *REQUIREMENTS)
    values = {
        "branch": json.dumps(branch),
        "folder": json.dumps(folder.relative_to(top).as_posix()),
        "requirements": "".join(f"-r {name} " for name in names if (folder / name).is_file()),
        "source": json.dumps(source) if source else VARIABLE,
        "config": config.name,
    }
    starter = resources.files(__package__).joinpath("starters/pages.yml").read_text("utf-8")
    return BLANK.sub(lambda blank: values[blank[1]], starter)
