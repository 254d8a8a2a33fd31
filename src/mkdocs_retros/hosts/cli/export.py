"""`retros export`: the data as text, or the site as a Markdown project."""

from pathlib import Path

import click

from mkdocs_retros.hosts.cli.shared import Globs, WrongUse, put, read, sources


@click.command()
@sources
@click.option("--format", "form", type=click.Choice(["json", "csv", "markdown"]), default="json", show_default=True)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="A file, or for markdown a folder. Default: standard output.",
)
def export(root: Path, include: Globs, exclude: Globs, form: str, output: Path | None) -> None:
    """Export everything as JSON, the friction as CSV, or the site as a Markdown project for Zensical."""
    from mkdocs_retros.hosts.cli import markdown_project as exports

    output = None if output == Path("-") else output
    if form == "markdown" and output is None:
        raise WrongUse("--format markdown writes a folder; name it with -o")
    linked = read(root, include=include, exclude=exclude)
    for diagnostic in linked.corpus.diagnostics:
        if diagnostic.severity == "error":
            click.echo(diagnostic, err=True)
    if form == "markdown" and output:
        click.echo(
            f"Wrote {exports.write_project(linked, output):,} files. Build them with: cd {output} && zensical build",
            err=True,
        )
    else:
        put(exports.as_text(linked, form), output)
