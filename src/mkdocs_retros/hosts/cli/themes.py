"""`retros themes`: the review's questions on friction items, and showing, accepting or declining one theme."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

import click

from mkdocs_retros.hosts.cli.review import report_stale, review_command
from mkdocs_retros.hosts.cli.shared import Globs, WrongUse, put, read, sources
from mkdocs_retros.hosts.review import ReadersFiles, next_task
from mkdocs_retros.hosts.terminal import echo
from mkdocs_retros.insight.analysis import Analysis
from mkdocs_retros.insight.review.task import as_text, theme_in_full
from mkdocs_retros.insight.themes.theme import Theme
from mkdocs_retros.model.curation import THEMES_FILE


@click.command()
@sources
@click.option("--limit", type=click.IntRange(min=1), default=60, show_default=True, help="The most items in the task.")
@click.option("--show", metavar="ID", help="Print one theme: its verdict, and its items and changes with their ids.")
@click.option("--accept", multiple=True, metavar="ID", help=f"Write this suggested theme into {THEMES_FILE}.")
@click.option("--decline", nargs=2, metavar="ID REASON", help="Record that the team will not fix this theme, and why.")
def themes(
    root: Path,
    include: Globs,
    exclude: Globs,
    limit: int,
    show: str | None,
    accept: Sequence[str],
    decline: tuple[str, str] | None,
) -> None:
    """Print a task, for a person or an agent: sort the next friction items into themes."""
    if sum(map(bool, (show, accept, decline))) > 1:
        raise WrongUse("give only one of --show, --accept and --decline")
    analysis = Analysis(read(root, include=include, exclude=exclude))
    report_stale(analysis)
    if show:
        put(theme_in_full(_theme_with(show, analysis)))
    elif accept:
        _accept([_theme_with(id, analysis) for id in dict.fromkeys(accept)], ReadersFiles(analysis))
    elif decline:
        files = ReadersFiles(analysis)
        files.decline(_theme_with(decline[0], analysis), decline[1])
        files.save()
        echo(f"Declined {decline[0]} in {THEMES_FILE}.")
    else:
        put(as_text(next_task(analysis, limit, ["item"]), review_command(root, include, exclude)))


def _theme_with(id: str, analysis: Analysis) -> Theme:
    by_id = {theme.id: theme for theme in analysis.themes.ranked}
    if id in by_id:
        return by_id[id]
    close = get_close_matches(id, by_id, n=1)
    advice = f"did you mean {close[0]}?" if close else "a theme's id is the end of its page's address"
    raise WrongUse(f"no theme has the id {id!r}; {advice}")


def _accept(themes: Sequence[Theme], files: ReadersFiles) -> None:
    """Write all of them or none."""
    for theme in themes:
        if theme.pinned:
            where = THEMES_FILE if theme.origin == "curated" else "the `themes` option"
            raise WrongUse(f"{theme.id} is not a suggestion: it is already in {where}")
        files.accept(theme)
    files.save()
    for theme in themes:
        echo(f"Added {theme.id}, with {len(theme.items):,} items, to {THEMES_FILE}.")
    echo("Reword its name there, give it a group, and remove any item that does not belong.")
