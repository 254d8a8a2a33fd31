"""`retros digest`: the lessons as short Markdown."""

from pathlib import Path
from typing import Any

import click

from mkdocs_retros.hosts.cli.shared import Globs, put, read, sources


@click.command()
@sources
@click.option(
    "--since", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="Only retros from this day on, as 2026-03-02."
)
@click.option("--about", metavar="TEXT_OR_PATH", help="Only what concerns a file, a folder, an issue or a few words.")
@click.option(
    "--limit", type=click.IntRange(min=1), default=8, show_default=True, help="The most entries in each section."
)
def digest(root: Path, include: Globs, exclude: Globs, since: Any, about: str | None, limit: int) -> None:
    """Print the lessons as short Markdown, with path:line citations."""
    from mkdocs_retros.collect.caches import Caches
    from mkdocs_retros.insight.analysis import Analysis
    from mkdocs_retros.insight.digest import digest as write

    linked = read(root, include=include, exclude=exclude)
    analysis = Analysis(linked, Caches(linked.settings))
    put(write(analysis.ledger, analysis.themes, since=since and since.date().isoformat(), about=about, limit=limit))
