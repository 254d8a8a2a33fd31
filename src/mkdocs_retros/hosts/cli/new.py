"""`retros new`: start a retro or a postmortem, or append a stage, with the time read from the clock."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import click
import filelock

from mkdocs_retros.collect.decode import as_text
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.collect.project import config_file
from mkdocs_retros.hosts.cli.drafting import issue_retro, review
from mkdocs_retros.hosts.cli.shared import WrongUse, read
from mkdocs_retros.hosts.cli.writing import write_whole
from mkdocs_retros.hosts.terminal import echo
from mkdocs_retros.insight.wording import count
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.settings import Redaction

LOCK, LONGEST_WAIT_SECONDS = ".retros-new.lock", 120


def start_or_append(linked: LinkedCorpus, issue: str, title: str | None, stage: str | None, now: datetime) -> str:
    """Start an issue's retro, or append a stage to the one that it has. Gives what to tell the user."""
    known = issue_retro.documents_of(linked, issue, title)
    paths = issue_retro.existing_retros(linked, issue, title, known)
    stage_text = issue_retro.stage_text(linked, stage, now)
    if not paths:
        path = issue_retro.new_path(linked, issue, title, known, now)
        title = title or next(filter(None, (document.issue_title for document in known)), "")
        return _start(linked, path, issue_retro.new_text(issue, _one_line(title), stage_text, now))
    if not stage:
        raise WrongUse(f"{paths[0]} is the retro of {issue} already; append to it with --stage NAME")
    if len(paths) > 1:
        raise WrongUse(f"{issue} has several retros: {', '.join(paths)}; give the TITLE of the one that you mean")
    file = linked.settings.root / paths[0]
    write_whole(file, issue_retro.with_stage(file, stage_text))
    return f"Appended a stage to {os.path.relpath(file)}"


def start_review(linked: LinkedCorpus, title: str, now: datetime, *, incident: bool) -> str:
    """Start the next retro of a team, or a postmortem. Gives what to tell the user."""
    draft = review.draft_review(linked, title, now, incident=incident)
    told = _start(linked, draft.path, draft.text)
    if draft.listed:
        told += f"\nIt lists {count(draft.listed, 'earlier action')} for an answer."
    if draft.left_out:
        told += f" The actions page has {draft.left_out:,} more."
    return told


def _start(linked: LinkedCorpus, path: str, text: str) -> str:
    file = linked.settings.root / path
    if os.path.lexists(file):
        raise WrongUse(f"{os.path.relpath(file)} is there already")
    write_whole(file, text.encode(errors="replace"))
    return f"Started {os.path.relpath(file)}"


def _one_line(text: str) -> str:
    return " ".join(mask(text, Redaction()).split())


def _repository() -> Path:
    """The nearest folder, from here upwards, that has a site with the plugin or is the top of a checkout."""
    folders = (Path.cwd(), *Path.cwd().parents)
    for folder in folders:
        config = config_file(folder)
        if (folder / ".git").exists() or (config and "retros" in as_text(config.read_bytes())):
            return folder
    return next(filter(config_file, folders), folders[0])


@contextmanager
def _one_at_a_time(root: Path) -> Iterator[None]:
    """Runs take turns from reading to writing, or one would replace the file that another has just changed.

    The lock is in the repository, the one place that all of them share and may write to.
    """
    if not root.is_dir():
        raise WrongUse(f"{root} is not a folder")
    try:
        with filelock.SoftFileLock(root / LOCK, timeout=LONGEST_WAIT_SECONDS):
            yield
    except filelock.Timeout:
        raise WrongUse(f"another `retros new` is still at work; if none is, delete {root / LOCK}") from None


def _check_title(name: str, title: str | None, stage: str | None) -> None:
    if title:
        raise WrongUse(f'"{name}" is no issue, such as 42 or PAY-12; for a title alone, quote it: "{name} {title}"')
    if stage:
        raise WrongUse("--stage is for the retro of an issue; give its number first")
    if not any(char.isalnum() for char in name):
        raise WrongUse('give an issue, such as 42, or a title, such as "Sprint 14"')


@click.command()
@click.argument("name", metavar="ISSUE_OR_TITLE")
@click.argument("title", required=False)
@click.option("--incident", is_flag=True, help="Start a postmortem with this title.")
@click.option("--stage", metavar="NAME", help="The stage to start, or to append to the issue's retro.")
@click.option("--root", type=click.Path(path_type=Path), help="The repository. Default: the one that you are in.")
def new(name: str, title: str | None, incident: bool, stage: str | None, root: Path | None) -> None:
    """Start a retro, for an issue (42) or with a title ("Sprint 14"), or append a stage to an issue's."""
    issue = issue_retro.issue_named(name)
    if issue == "0":
        raise WrongUse(f"'{name}' is not an issue number, such as 42, or a key, such as PAY-12")
    if incident and (title or stage):
        raise WrongUse('--incident takes one title, in quotes, and no --stage: retros new --incident "Disk full"')
    if incident or not issue:
        _check_title(name, title, stage)
    root = root or _repository()
    with _one_at_a_time(root):
        linked, now = read(root), datetime.now().astimezone()
        if issue and not incident:
            echo(start_or_append(linked, issue, title and _one_line(title), stage, now))
        else:
            echo(start_review(linked, _one_line(name), now, incident=incident))
