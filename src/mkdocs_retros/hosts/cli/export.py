"""`retros export`: the data as text, or the site as a Markdown project."""

import contextlib
import os
import shlex
from pathlib import Path

import click
import platformdirs

from mkdocs_retros.collect.cache import fingerprint
from mkdocs_retros.collect.project import project_settings, published
from mkdocs_retros.hosts import common
from mkdocs_retros.hosts.cli.shared import Globs, WrongUse, publishing, put, sources
from mkdocs_retros.hosts.cli.writing import refuse_git_folder, write_whole
from mkdocs_retros.hosts.terminal import echo

BOM = "\ufeff"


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
@click.option("--force", is_flag=True, help="Replace the output file even if it is not an unchanged export.")
@publishing
def export(
    root: Path,
    include: Globs,
    exclude: Globs,
    form: str,
    output: Path | None,
    bom: bool,
    force: bool,
    git: bool,
    rules: bool,
) -> None:
    """Export everything as JSON, the friction as CSV, or the site as a Markdown project for Zensical."""
    from mkdocs_retros.hosts.cli import markdown_project as exports

    if output == Path("-"):
        output = None
    if form == "markdown" and output is None:
        raise WrongUse("--format markdown writes a folder; name it with -o")
    if bom and form != "csv":
        raise WrongUse("--bom is for --format csv")
    if force and form == "markdown":
        raise WrongUse("--force is for one file, of JSON or CSV")
    if (git or rules) and form != "markdown":
        raise WrongUse("--git and --rules are for --format markdown; JSON and CSV have everything")
    settings = project_settings(root, include=include, exclude=exclude)
    linked = common.read(published(settings, git=git, rules=rules) if form == "markdown" else settings)
    for diagnostic in linked.corpus.diagnostics:
        if diagnostic.severity == "error" or diagnostic.code == "secret":
            echo(diagnostic, err=True)
    if form == "markdown" and output:
        written = exports.write_project(linked, output)
        echo(f"Wrote {written:,} files. Build them with: cd {_for_shell(output)} && zensical build", err=True)
        if notice := common.publication_notice(linked):
            echo(f"Note that {notice}.", err=True)
        return
    text = (BOM if bom else "") + exports.as_text(linked, form)
    if output:
        _write(output, text.encode(), force=force)
    else:
        put(text)


def _write(output: Path, data: bytes, *, force: bool) -> None:
    refuse_git_folder(output)
    record = _record_of(output)
    if output.is_file() and not force:
        present = output.read_bytes()
        is_unchanged = record.is_file() and record.read_bytes() == _hash(present)
        if present not in (b"", data) and not is_unchanged:
            cause = "is not an earlier export, or has changed since"
            raise WrongUse(f"{output} {cause}; name another file, or replace it with --force")
    write_whole(output, data)
    if record.is_absolute() and output.is_file():  # for a user with no home, it would be inside the repository
        with contextlib.suppress(OSError):  # then the next export asks for --force
            write_whole(record, _hash(data))


def _record_of(output: Path) -> Path:
    """Where the hash of the last export to `output` is kept. A CSV has no place for one, and the cache may go."""
    folder = platformdirs.user_state_path("mkdocs-retros", appauthor=False)
    return folder / "exports" / fingerprint(os.path.realpath(output))


def _hash(data: bytes) -> bytes:
    # Git may change the line ends of an export that is committed.
    return fingerprint(data.replace(b"\r\n", b"\n")).encode()


def _for_shell(folder: Path) -> str:
    name = os.fspath(folder)
    if name.startswith("-"):
        name = os.path.join(".", name)
    return f'"{name}"' if os.name == "nt" else shlex.quote(name)
