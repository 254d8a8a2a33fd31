"""`retros export`: the data as text, or the site as a Markdown project."""

import os
import re
import shlex
from pathlib import Path

import click

from mkdocs_retros.collect import git
from mkdocs_retros.hosts import common
from mkdocs_retros.hosts.cli.shared import Globs, WrongUse, put, read, sources
from mkdocs_retros.link.corpus import LinkedCorpus

BOM = "\ufeff"
# how an export begins: '{\n  "schema_version": 1' or "path,line,url,"
EARLIER_EXPORT = re.compile(rb'(?:\xef\xbb\xbf)?(?:\{\s*"schema_version"|path,line,url,)')


@click.command()
@sources
@click.option("--format", "form", type=click.Choice(["json", "csv", "markdown"]), default="json", show_default=True)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="A file, or for markdown a folder. Default: standard output.",
)
@click.option("--bom", is_flag=True, help="Start the CSV with the mark that Excel needs to read it as UTF-8.")
def export(root: Path, include: Globs, exclude: Globs, form: str, output: Path | None, bom: bool) -> None:
    """Export everything as JSON, the friction as CSV, or the site as a Markdown project for Zensical."""
    from mkdocs_retros.hosts.cli import markdown_project as exports

    if output == Path("-"):
        output = None
    if form == "markdown" and output is None:
        raise WrongUse("--format markdown writes a folder; name it with -o")
    if bom and form != "csv":
        raise WrongUse("--bom is for --format csv")
    linked = read(root, include=include, exclude=exclude)
    for diagnostic in linked.corpus.diagnostics:
        if diagnostic.severity == "error" or diagnostic.code == "secret":
            click.echo(diagnostic, err=True)
    if form == "markdown" and output:
        written = exports.write_project(linked, output)
        click.echo(f"Wrote {written:,} files. Build them with: cd {_for_shell(output)} && zensical build", err=True)
        if notice := common.publication_notice(linked):
            click.echo(f"Note that {notice}.", err=True)
        return
    if output and not _may_replace(output, form, linked):
        raise WrongUse(f"{output} is not an earlier export, and would be replaced; name another file")
    text = exports.as_text(linked, form)
    put(BOM + text if bom else text, output)


def _may_replace(output: Path, form: str, linked: LinkedCorpus) -> bool:
    """An earlier export may go, and so may another file of the format's own ending, unless we read it or git has it."""
    if not output.is_file():
        return True
    with output.open("rb") as stream:
        start = stream.read(64)
    if not start or EARLIER_EXPORT.match(start):
        return True
    real, settings = output.resolve(), linked.settings
    if git.ask(real.parent, "ls-files", "--error-unmatch", "--", f":(literal){real.name}"):
        return False
    is_tracker_list = settings.issue_state and real == (settings.root / settings.issue_state).resolve()
    return real.suffix.lower() == f".{form}" and real.name != "meta.json" and not is_tracker_list


def _for_shell(folder: Path) -> str:
    name = os.fspath(folder)
    if name.startswith("-"):
        name = os.path.join(".", name)
    return f'"{name}"' if os.name == "nt" else shlex.quote(name)
