"""The `retros` command. Each subcommand imports only what it needs, so that `check` and `digest` start quickly."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from mkdocs_retros.collect.project import project_settings
from mkdocs_retros.hosts import common, report
from mkdocs_retros.link.web import Web
from mkdocs_retros.settings import SettingsError

F = TypeVar("F", bound=Callable[..., Any])
Globs = Sequence[str]


class WrongUse(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SettingsError as error:
            raise WrongUse(str(error)) from None
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except OSError as error:
            raise WrongUse(
                f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error)
            ) from None


def sources(command: F) -> F:
    """The argument and options that say which files to read."""
    for option in (
        click.option("--exclude", multiple=True, metavar="GLOB", help="Leave out these files."),
        click.option(
            "--include", multiple=True, metavar="GLOB", help="Read these files, in place of those that would be found."
        ),
        click.argument("root", default=".", type=click.Path(path_type=Path)),
    ):
        command = option(command)
    return command


def read(root: Path, **options: Globs) -> Web:
    return common.read(project_settings(root, **options))


def put(text: str, output: Path | None = None) -> None:
    """Always UTF-8, whatever the console's own encoding."""
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(text.encode())
    else:
        click.echo(text.encode(), nl=False)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mkdocs-retros")
def main() -> None:
    """Turn the retros, plans and roadmaps under ROOT (default: here) into a site."""


@main.command()
@sources
@click.option(
    "-a", "--dev-addr", default="127.0.0.1:8000", metavar="IP:PORT", show_default=True, help="Where to listen."
)
@click.option("--open", "open_browser", is_flag=True, help="Open the site in a browser.")
def serve(root: Path, include: Globs, exclude: Globs, dev_addr: str, open_browser: bool) -> None:
    """Serve the site, and rebuild it when a file changes."""
    from mkdocs_retros.hosts import standalone

    project = standalone.Project(root, include, exclude)
    try:
        project.serve(dev_addr, open_browser=open_browser)
    except (OSError, OverflowError) as error:  # the latter for a port above 65535
        cause = error.strerror if isinstance(error, OSError) else error
        raise WrongUse(f"cannot serve on {dev_addr}: {cause}; choose another address with --dev-addr") from None


@main.command()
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
def build(root: Path, include: Globs, exclude: Globs, site_dir: Path, strict: bool) -> None:
    """Build the site into a folder."""
    from mkdocs_retros.hosts import standalone

    standalone.Project(root, include, exclude).build(site_dir, strict=strict)


@main.command()
@sources
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--format", "form", type=click.Choice(list(report.FORMATS)), default="text", show_default=True)
@click.option("--ignore", multiple=True, metavar="CODE[:GLOB]", help="Silence a code, everywhere or in some files.")
def check(root: Path, include: Globs, exclude: Globs, strict: bool, form: str, ignore: Globs) -> None:
    """Report the files that cannot be read, and what is doubtful in the rest."""
    web = read(root, include=include, exclude=exclude, ignore=ignore)
    put(report.FORMATS[form](web.corpus.diagnostics, web.settings.root))
    click.echo(common.summary(web), err=True)
    failing = ("error", "warning") if strict else ("error",)
    sys.exit(any(diagnostic.severity in failing for diagnostic in web.corpus.diagnostics))


@main.command()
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
    from mkdocs_retros.hosts import export as exports

    output = None if output == Path("-") else output
    if form == "markdown" and output is None:
        raise WrongUse("--format markdown writes a folder; name it with -o")
    web = read(root, include=include, exclude=exclude)
    for diagnostic in web.corpus.diagnostics:
        if diagnostic.severity == "error":
            click.echo(diagnostic, err=True)
    if form == "markdown" and output:
        click.echo(
            f"Wrote {exports.write_project(web, output):,} files. Build them with: cd {output} && zensical build",
            err=True,
        )
    else:
        put(exports.as_text(web, form), output)


@main.command()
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
    from mkdocs_retros.insight.digest import digest as write
    from mkdocs_retros.insight.ledger import Ledger
    from mkdocs_retros.insight.themes import Themes

    web = read(root, include=include, exclude=exclude)
    ledger = Ledger(web.corpus.documents)
    put(
        write(
            ledger,
            Themes(ledger, web.settings),
            since=since and since.date().isoformat(),
            about=about,
            limit=limit,
        )
    )


@main.command()
@click.argument("root", default=".", type=click.Path(path_type=Path))
@click.option(
    "--source",
    metavar="URL_OR_PATH",
    help="Where the workflow installs mkdocs-retros from. Default: where this copy came from.",
)
def init(root: Path, source: str | None) -> None:
    """Add the plugin to mkdocs.yml, and a workflow that publishes to GitHub Pages."""
    from mkdocs_retros.hosts.adopt import adopt

    for line in adopt(root, source):
        click.echo(line)


@main.command()
@click.argument("issue")
@click.argument("title", required=False)
@click.option("--stage", metavar="NAME", help="The stage to start, or to append to the issue's retro.")
@click.option("--root", default=".", type=click.Path(path_type=Path), help="The repository. Default: here.")
def new(issue: str, title: str | None, stage: str | None, root: Path) -> None:
    """Start a retro for ISSUE with the true time, or append a stage to it."""
    from mkdocs_retros.hosts.new import start_or_append

    click.echo(start_or_append(read(root), issue, title, stage))
