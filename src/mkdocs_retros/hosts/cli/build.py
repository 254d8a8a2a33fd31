"""`retros build`: the site of the retros alone, in a folder."""

from pathlib import Path

import click

from mkdocs_retros.hosts.cli.shared import Globs, publishing, sources
from mkdocs_retros.hosts.terminal import echo


@click.command()
@sources
@click.option(
    "-d",
    "--site-dir",
    default="site",
    type=click.Path(path_type=Path),
    show_default=True,
    help="The folder to build into.",
)
@click.option("--strict", is_flag=True, help="Fail if a file cannot be read.")
@publishing
def build(root: Path, include: Globs, exclude: Globs, site_dir: Path, strict: bool, git: bool, rules: bool) -> None:
    """Build the site into a folder."""
    from mkdocs_retros.hosts.cli import standalone

    written = standalone.Project(root, include, exclude, git=git, rules=rules).build(site_dir, strict=strict)
    echo(f"Wrote {written:,} files to {site_dir}", err=True)
