"""What the commands share: the options that choose files, reading them, and printing."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.collect.project import project_settings
from mkdocs_retros.hosts import common
from mkdocs_retros.hosts.cli.writing import write_whole
from mkdocs_retros.hosts.terminal import printable
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.settings import Redaction

F = TypeVar("F", bound=Callable[..., Any])
Globs = Sequence[str]


class WrongUse(click.ClickException):
    """Ends a command with a message and status 2. The message may quote an argument or an option, so it is masked."""

    exit_code = 2

    def __init__(self, message: str) -> None:
        super().__init__(printable(mask(message, Redaction())))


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


def publishing(command: F) -> F:
    """The flags that publish more of the repository than its documents."""
    rules = click.option("--rules", is_flag=True, help="Also publish the prose of instruction files such as AGENTS.md.")
    git = click.option(
        "--git", is_flag=True, help="Also publish commits' subjects, file names and the remote's address."
    )
    return git(rules(command))


def read(root: Path, **options: Globs) -> LinkedCorpus:
    """Everything under a root, read with its own settings and these flags."""
    linked = common.read(project_settings(root, **options))
    # Held in a cycle, it is left for the system to free. Taking it apart as a command ends is 3% of a warm run.
    cycle: list[object] = [linked]
    cycle.append(cycle)
    return linked


def put(text: str, output: Path | None = None) -> None:
    """Always UTF-8, whatever the console's own encoding."""
    if output:
        write_whole(output, text.encode())
    else:
        click.echo(printable(text).encode(), nl=False)  # noqa: TID251
