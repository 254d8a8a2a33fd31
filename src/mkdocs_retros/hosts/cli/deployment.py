"""Where a repository's site is, and how it is published already, so that `init` adds no second one."""

import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

from mkdocs_retros.collect import git
from mkdocs_retros.collect.decode import as_text
from mkdocs_retros.collect.project import config_file
from mkdocs_retros.collect.tree import scan
from mkdocs_retros.settings import Settings, SettingsError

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
        if mark.search(text := _text(file)):
            return Deployment(file, text)
    for file in (top / name for name in READ_THE_DOCS):
        if "mkdocs" in (text := _text(file)):
            return Deployment(file, text)
    if git.ask(top, "for-each-ref", "refs/heads/gh-pages", "refs/remotes/origin/gh-pages"):
        return Deployment()
    return None


def _text(file: Path) -> str:
    return as_text(file.read_bytes()) if file.is_file() else ""
