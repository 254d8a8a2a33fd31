"""`retros serve`: the site of the retros alone, rebuilt as they change."""

from pathlib import Path

import click

from mkdocs_retros.hosts.cli.shared import Globs, WrongUse, sources


@click.command()
@sources
@click.option(
    "-a", "--dev-addr", default="127.0.0.1:8000", metavar="IP:PORT", show_default=True, help="Where to listen."
)
@click.option("--open", "open_browser", is_flag=True, help="Open the site in a browser.")
def serve(root: Path, include: Globs, exclude: Globs, dev_addr: str, open_browser: bool) -> None:
    """Serve the site, and rebuild it when a file changes."""
    from mkdocs_retros.hosts.cli import standalone

    project = standalone.Project(root, include, exclude)
    try:
        project.serve(dev_addr, open_browser=open_browser)
    except (OSError, OverflowError) as error:  # the latter for a port above 65535
        cause = error.strerror if isinstance(error, OSError) else error
        raise WrongUse(f"cannot serve on {dev_addr}: {cause}; choose another address with --dev-addr") from None
