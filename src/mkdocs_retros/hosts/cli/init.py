"""`retros init`: add the plugin and a Pages workflow. It replaces nothing, so a second run changes nothing."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import click
import yaml

from mkdocs_retros.collect.git import commands as git
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.collect.project import config_text, project_settings, published
from mkdocs_retros.collect.tree import text_of
from mkdocs_retros.hosts import common
from mkdocs_retros.hosts.cli import publicity
from mkdocs_retros.hosts.cli.config_edit import with_plugin
from mkdocs_retros.hosts.cli.deployment import (
    OPTIONS,
    PUBLIC_VARIABLE,
    Deployment,
    existing_deployment,
    install_source,
    site_config,
    without_credentials,
    workflow,
)
from mkdocs_retros.hosts.cli.writing import write_whole
from mkdocs_retros.hosts.terminal import echo
from mkdocs_retros.insight.wording import count
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.settings import Redaction

# Where a new site keeps its own pages when `docs/` has other writing, which nobody has asked to publish.
OWN_DOCS = "site-docs"
WORKFLOW = ".github/workflows/retros-pages.yml"
# "https://github.com/acme/shop"
ON_GITHUB = re.compile(r"https://github\.com/([^/]+)/([^/]+)")
HOME_PAGE = """\
# {name}

What we learned from our retros.

- [Overview](retros/index.md): what keeps hurting, and whether our fixes stuck
- [Timeline](retros/timeline/index.md): all work, by week
- [Friction](retros/friction/index.md): what hurt, by label and over time
"""


@dataclass(frozen=True)
class _Survey:
    """What `init` finds before it writes anything."""

    root: Path  # where the retros are looked for
    top: Path  # of the repository
    config: Path
    is_new: bool
    checkout: git.Checkout | None  # as seen from the configuration's folder
    deployment: Deployment | None  # None when it is our own workflow that publishes
    source: str | None


def adopt(root: Path, source: str | None, *, own_workflow: bool = False) -> Iterator[str]:
    """Does the work, and yields what to tell the user."""
    settings = project_settings(root)
    site = _survey(root.resolve(), source, own_workflow=own_workflow)
    if site.is_new:
        yield from _write_new_site(site, common.read(settings))
        is_added = False
    else:
        is_added = _add_plugin(site)
        told = "Added the plugin to {}." if is_added else "Kept {}: it has the plugin already."
        yield told.format(_shown(site.config))
    yield _add_workflow(site)
    if source and without_credentials(source) != source:
        yield "Left the credentials of --source out, as a workflow is no place for them."
    linked = common.read(published(project_settings(site.config.parent)))
    yield f"Found {common.summary(linked)}."
    if is_added:
        yield from publicity.changed_pages(linked, site.config)
    yield from publicity.what_is_published(linked, with_workflow=PUBLIC_VARIABLE in config_text(site.config))
    yield "\nNext:"
    yield from (f"  {number}. {step}" for number, step in enumerate(_next_steps(site, linked), 1))


def _survey(root: Path, source: str | None, *, own_workflow: bool) -> _Survey:
    existing = site_config(root)
    config = existing or root / "mkdocs.yml"
    checkout = git.checkout(config.parent)
    top = config.parents[checkout.prefix.count("/")] if checkout else root
    deployment = None if own_workflow or (top / WORKFLOW).exists() else existing_deployment(top)
    return _Survey(root, top, config, not existing, checkout, deployment, install_source(source, config.parent, top))


def _shown(path: Path) -> str:
    return os.path.relpath(path)


def _create(path: Path, text: str) -> str:
    if os.path.lexists(path):
        return f"Kept {_shown(path)}."
    write_whole(path, text.encode())
    return f"Wrote {_shown(path)}."


def _options(site: _Survey) -> list[str]:
    options = []
    if site.config.parent != site.root:
        options.append(f"root: {json.dumps(_way_up(site.config.parent, site.root))}")
    if not site.deployment:
        options += OPTIONS
    return options


def _way_up(folder: Path, above: Path) -> str:
    return Path(os.path.relpath(above, folder)).as_posix()


def _add_plugin(site: _Survey) -> bool:
    text = config_text(site.config)
    edited = with_plugin(text, site.config, _options(site))
    if edited != text:
        write_whole(site.config, edited.encode())
    return edited != text


def _write_new_site(site: _Survey, linked: LinkedCorpus) -> Iterator[str]:
    docs = OWN_DOCS if publicity.other_files(linked, site.root / "docs") else "docs"
    name = common.site_name(linked.settings)
    config: dict[str, object] = {"site_name": name}
    remote = site.checkout.remote if site.checkout else None
    if on_github := ON_GITHUB.fullmatch(remote or ""):
        host = f"{on_github[1]}.github.io".lower()
        config["site_url"] = f"https://{host}/" + ("" if on_github[2].lower() == host else f"{on_github[2]}/")
    if docs != "docs":
        config["docs_dir"] = docs
    text = yaml.safe_dump(config | {"theme": common.material()}, sort_keys=False, allow_unicode=True)
    # The home page first: once there is a configuration, a second run takes the site for finished.
    yield _create(site.root / docs / "index.md", HOME_PAGE.format(name=name))
    yield _create(site.config, with_plugin(text, site.config, _options(site)))


def _add_workflow(site: _Survey) -> str:
    if not site.deployment:
        branch = site.checkout.branch if site.checkout else None
        return _create(site.top / WORKFLOW, workflow(site.config, site.top, branch or "main", site.source))
    if site.deployment.file:
        return f"Kept {_shown(site.deployment.file)}: it publishes a site already."
    return "Wrote no workflow: a site is published from the branch gh-pages already. To have one, add --workflow."


def _next_steps(site: _Survey, linked: LinkedCorpus) -> Iterator[str]:
    if wider := _wider_root(site, linked):
        yield wider
    elif not linked.documents:
        yield 'Write the first retro: retros new "Sprint 1"'
    is_here = site.config.parent == Path.cwd().resolve() and site.config.stem == "mkdocs"
    yield "Look at the site: mkdocs serve" + ("" if is_here else f' -f "{_shown(site.config)}"')
    yield from _steps_of_theirs(site, site.deployment) if site.deployment else _steps_of_ours(site)
    yield "Commit and push"


def _steps_of_ours(site: _Survey) -> Iterator[str]:
    if missing := [option for option in OPTIONS if option.partition(" ")[0] not in config_text(site.config)]:
        yield "To use what the workflow finds out, give the plugin " + ", ".join(f"`{option}`" for option in missing)
    if "vars.RETROS_SOURCE" in text_of(site.top / WORKFLOW):
        yield "On GitHub, set the Actions variable RETROS_SOURCE to git+URL, with the URL of mkdocs-retros's repository"
    yield "On GitHub, under Settings > Pages, set Source to GitHub Actions"


def _steps_of_theirs(site: _Survey, deployment: Deployment) -> Iterator[str]:
    install = f"pip install {site.source or 'mkdocs-retros from its git URL'}"
    if site.is_new:
        yield f"A repository has one site: where yours is built, {install}, and `mkdocs build -d` into a folder of it"
    elif not deployment.file:
        yield f"Wherever you run `mkdocs gh-deploy`, first {install}"
    elif "mkdocs-retros" not in deployment.text:
        yield f"In {_shown(deployment.file)}, check out the whole history (on GitHub, `fetch-depth: 0`), and {install}"


def _wider_root(site: _Survey, linked: LinkedCorpus) -> str | None:
    """Advice, when the site lies in a folder of the repository and documents lie outside it."""
    folder = site.config.parent
    if site.top == folder or linked.settings.root != folder:
        return None
    everywhere = common.read(replace(linked.settings, root=site.top)).documents
    if not (outside := sum(not (site.top / path).is_relative_to(folder) for path in everywhere)):
        return None
    option = f"root: {_way_up(folder, site.top)}"
    return f"To publish the {count(outside, 'document')} elsewhere in the repository too, give the plugin `{option}`"


@click.command()
@click.argument("root", default=".", type=click.Path(path_type=Path))
@click.option(
    "--source",
    metavar="URL_OR_PATH",
    help="Where the workflow installs mkdocs-retros from. Default: where this copy came from.",
)
@click.option(
    "--workflow", "own_workflow", is_flag=True, help="Write the workflow even if a site is published already."
)
def init(root: Path, source: str | None, own_workflow: bool) -> None:
    """Add the plugin to mkdocs.yml, and a workflow that publishes to GitHub Pages."""
    for line in adopt(root, source, own_workflow=own_workflow):
        echo(mask(line, Redaction()))
