"""`retros init`: add the plugin and a Pages workflow. It replaces nothing, so a second run changes nothing."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click
import yaml

from mkdocs_retros.collect import git
from mkdocs_retros.collect.project import config_file, config_text, project_settings
from mkdocs_retros.hosts import common, theme
from mkdocs_retros.hosts.cli.config_edit import with_plugin
from mkdocs_retros.hosts.cli.workflow import install_source, workflow
from mkdocs_retros.insight.wording import count
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.settings import Settings

# Where a new site keeps its own pages when `docs/` has other writing, which nobody has asked to publish.
OWN_DOCS = "site-docs"
# a workflow that already publishes to Pages
DEPLOYS = re.compile(r"actions/deploy-pages|gh-deploy|actions-gh-pages|github-pages-deploy|mike deploy")
# "https://github.com/acme/shop"
ON_GITHUB = re.compile(r"https://github\.com/([^/]+)/([^/]+)")
MOST_FOLDERS_NAMED = 6
HOME_PAGE = """\
# {name}

What we learned from our retros.

- [Overview](retros/index.md): what keeps hurting, and whether our fixes stuck
- [Timeline](retros/timeline/index.md): all work, by week
- [Friction](retros/friction/index.md): what hurt, by label and over time
"""


def adopt(root: Path, source: str | None) -> Iterator[str]:
    """Does the work, and yields what to tell the user."""
    settings = project_settings(root)
    folder = root.resolve()
    checkout = git.checkout(folder)
    top = folder.joinpath(*[".."] * checkout.prefix.count("/")).resolve() if checkout else folder
    source = install_source(source, folder, top)
    linked = common.read(settings)
    yield f"Found {common.summary(linked)}."

    config = config_file(folder)
    if config is None:
        config = folder / "mkdocs.yml"
        for path, text in _new_site(linked, checkout):
            yield _create(folder / path, text)
    elif (edited := with_plugin(text := config_text(config), config)) != text:
        config.write_bytes(edited.encode())
        yield f"Added the plugin to {_shown(config)}."
    else:
        yield f"Kept {_shown(config)}: it has the plugin already."

    workflows = top / ".github/workflows"
    deploying = next(
        (file for file in sorted(workflows.glob("*.y*ml")) if DEPLOYS.search(file.read_text("utf-8", "replace"))), None
    )
    if deploying:
        yield f"Kept {_shown(deploying)}: it publishes to Pages already."
    else:
        yield _create(workflows / "retros-pages.yml", workflow(folder, config, checkout, source))
    yield from _what_is_published(linked, project_settings(root))
    yield from _next_steps(linked, source, deploying, _wider_root(linked, folder, top))


def _shown(path: Path) -> str:
    return os.path.relpath(path)


def _create(path: Path, text: str) -> str:
    if os.path.lexists(path):
        return f"Kept {_shown(path)}."
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return f"Wrote {_shown(path)}."


def _own_files(linked: LinkedCorpus, docs: Path) -> list[Path]:
    """The files in a docs folder that are not ours, and that MkDocs would publish all the same."""
    ours = {linked.settings.root / path for path in (*linked.documents, *linked.images, *linked.withheld)}
    return [file for file in docs.rglob("*") if file.is_file() and file not in ours and not file.name.startswith(".")]


def _new_site(linked: LinkedCorpus, checkout: git.Checkout | None) -> Iterator[tuple[str, str]]:
    docs = OWN_DOCS if _own_files(linked, linked.settings.root / "docs") else "docs"
    remote, name = checkout and checkout.remote, theme.site_name(linked.settings)
    config: dict[str, object] = {"site_name": name}
    if on_github := ON_GITHUB.fullmatch(remote or ""):
        host = f"{on_github[1]}.github.io".lower()
        config["site_url"] = f"https://{host}/" + ("" if on_github[2].lower() == host else f"{on_github[2]}/")
    config |= {"repo_url": remote} if remote else {}
    config |= {"docs_dir": docs} if docs != "docs" else {}
    material = theme.material()
    material["features"].append("navigation.sections")
    config |= {"theme": material, "plugins": ["search", "retros"]}
    yield "mkdocs.yml", yaml.safe_dump(config, sort_keys=False, allow_unicode=True)
    yield f"{docs}/index.md", HOME_PAGE.format(name=name)


def _what_is_published(linked: LinkedCorpus, settings: Settings) -> Iterator[str]:
    folders = Counter(posixpath.dirname(path) or "." for path in linked.documents)
    yield "\nThe site will publish, in full:"
    yield "  its home page"
    for folder, number in folders.most_common(MOST_FOLDERS_NAMED):
        yield f"  {count(number, 'document')} in {folder}/"
    if len(folders) > MOST_FOLDERS_NAMED:
        yield f"  the documents in {count(len(folders) - MOST_FOLDERS_NAMED, 'more folder')}"
    if (docs := settings.host.docs_dir) and (own := set(_own_files(linked, docs)) - {docs / "index.md"}):
        yield f"  {count(len(own), 'other file')} in {_shown(docs)}/"
    yield "A Pages site is usually public, even for a private repository."
    yield "Keep a file out with `draft: true`, or with the `exclude` option (in the docs folder, `exclude_docs`)."


def _wider_root(linked: LinkedCorpus, folder: Path, top: Path) -> str | None:
    """Advice, when the site lies in a folder of the repository and documents lie outside it."""
    if top == folder or linked.settings.root != folder:
        return None
    everywhere = common.read(replace(linked.settings, root=top)).documents
    if not (outside := sum(not (top / path).is_relative_to(folder) for path in everywhere)):
        return None
    option = f"retros: {{root: {Path(os.path.relpath(top, folder)).as_posix()}}}"
    return f"To publish the {count(outside, 'document')} elsewhere in the repository too, list the plugin as `{option}`"


def _next_steps(linked: LinkedCorpus, source: str | None, deploying: Path | None, wider: str | None) -> Iterator[str]:
    first = None if linked.documents else 'Write the first retro: retros new 1 "The issue\'s title"'
    steps = [step] if (step := wider or first) else []
    steps.append("Look at the site: mkdocs serve")
    if deploying and "mkdocs-retros" not in deploying.read_text("utf-8", "replace"):
        steps.append(
            f"In {_shown(deploying)}, check out with `fetch-depth: 0`, and pip install"
            f" {source or 'mkdocs-retros from its git URL'}"
        )
    elif source is None:
        steps.append(
            "On GitHub, set the Actions variable RETROS_SOURCE to git+URL, with the URL of mkdocs-retros's repository"
        )
    steps += ["On GitHub, under Settings > Pages, set Source to GitHub Actions", "Commit and push"]
    yield "\nNext:"
    yield from (f"  {number}. {step}" for number, step in enumerate(steps, 1))


@click.command()
@click.argument("root", default=".", type=click.Path(path_type=Path))
@click.option(
    "--source",
    metavar="URL_OR_PATH",
    help="Where the workflow installs mkdocs-retros from. Default: where this copy came from.",
)
def init(root: Path, source: str | None) -> None:
    """Add the plugin to mkdocs.yml, and a workflow that publishes to GitHub Pages."""
    for line in adopt(root, source):
        click.echo(line)
