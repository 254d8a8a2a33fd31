"""`retros new`: start a retro, or append a stage, with the time read from the clock."""

import codecs
import json
import os
import posixpath
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from mkdocs_retros.hosts.cli.shared import read
from mkdocs_retros.insight.wording import cited
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse.metadata.identity import ISSUE_VALUE
from mkdocs_retros.settings import SettingsError, slug

DEFAULT_FOLDER, DEFAULT_STAGE = "docs/retro", "Final Retrospective"
STAGE = "## Stage: {name} ({time})\n\n### Session summary\n\n### Observations\n"
HINT = """\
<!--
Write each piece of friction as a bullet: `label` (self-identified or user-caught) — what happened. Impact: its cost.
{labels}
-->"""
REVIEW = """
#### What went well

#### What caused friction (agent side)

{hint}

#### What caused friction (user side)

### Changes made

### Follow-ups
"""


def start_or_append(linked: LinkedCorpus, written: str, title: str | None, stage: str | None) -> str:
    found = ISSUE_VALUE.fullmatch(written.strip())
    if not found or found["number"] == "0":
        raise SettingsError(f"'{written}' is not an issue number, such as 42, or a key, such as PAY-12")
    issue = found["number"] or found["key"].upper()
    known = _documents_of(linked, issue, title)
    retros = [document for document in known if document.kind == "retro"]
    stage_text = _stage(linked, " ".join((stage or "").split()) or DEFAULT_STAGE)
    if not retros:
        path = _new_path(linked, issue, title, known)
        title = " ".join((title or next(filter(None, (document.issue_title for document in known)), "")).split())
        _write_new(path, issue, title, stage_text)
        return f"Started {os.path.relpath(path)}"
    named = [retro for retro in retros if title and slug(title) == slug(retro.issue_title or "")]
    paths = [retro.path for retro in named or [retro for retro in retros if _is_here(linked, retro.path)] or retros]
    if not stage:
        raise SettingsError(f"{paths[0]} is the retro of {issue} already; append to it with --stage NAME")
    if len(paths) > 1:
        raise SettingsError(f"{issue} has several retros: {', '.join(paths)}; give the TITLE of the one that you mean")
    _append(linked.settings.root / paths[0], stage_text)
    return f"Appended a stage to {os.path.relpath(linked.settings.root / paths[0])}"


def _documents_of(linked: LinkedCorpus, number: str, title: str | None) -> list[Document]:
    """Where issues share a number, the title or the current folder has to say which is meant."""
    issues = [issue for issue in linked.corpus.issues if issue.number == number]
    named = [issue for issue in issues if title and slug(title) == slug(issue.title)]
    here = [issue for issue in issues if any(_is_here(linked, path) for path in issue.documents)]
    if len(meant := named or here or issues) > 1:
        listed = "".join(f"\n  {issue.title} ({issue.documents[0]})" for issue in meant)
        raise SettingsError(f"{number} is {len(meant)} different issues; give the TITLE of the one you mean:{listed}")
    return [linked.documents[path] for issue in meant for path in issue.documents]


def _is_here(linked: LinkedCorpus, path: str) -> bool:
    return (linked.settings.root / path).is_relative_to(Path.cwd().resolve())


def _stage(linked: LinkedCorpus, name: str) -> str:
    now = datetime.now(UTC)
    # A whole minute would be taken for a guess.
    time = (now + timedelta(seconds=now.second == 0)).strftime("%Y-%m-%dT%H:%M:%SZ")
    labels = "\n".join(
        f"  {label.name}: {label.description}".replace("-->", "->").rstrip(": ") for label in linked.settings.labels
    )
    hint = HINT.format(labels=labels)
    return STAGE.format(name=name, time=time) + (REVIEW.format(hint=hint) if "retro" in name.lower() else f"\n{hint}\n")


def _new_path(linked: LinkedCorpus, issue: str, title: str | None, known: list[Document]) -> Path:
    """Where the team keeps its retros: in the package of the issue's plan, if it has one."""
    retros = [document for document in linked.corpus.documents if document.kind == "retro" and not document.mission]
    package = known[0].package if known else None
    usual = Counter(
        posixpath.dirname(d.path) for d in [retro for retro in retros if retro.package == package] or retros
    )
    folder = usual.most_common(1)[0][0] if usual else DEFAULT_FOLDER
    stem = "-".join(filter(None, (issue.zfill(4), slug(title or ""))))
    if known and not title and posixpath.basename(known[0].path).startswith(stem):
        stem = Path(known[0].path).stem
    # Outside a folder named for retros, it is the file's own name that gets it found.
    is_named = "retro" in (folder or linked.settings.root.name).lower()
    return linked.settings.root / folder / (f"{stem}.md" if is_named else f"{stem}-retro.md")


def _write_new(path: Path, issue: str, title: str, stage: str) -> None:
    matter = f"issue: {issue}\n" + (f"issue_title: {json.dumps(title, ensure_ascii=False)}\n" if title else "")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(
            f"---\n{matter}---\n\n# Retro: {' — '.join(filter(None, (cited(issue), title)))}\n\n{stage}".encode()
        )


def _append(path: Path, stage: str) -> None:
    """In the file's own encoding and line ends, and without touching a byte that is there."""
    data = path.read_bytes()
    marks = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
    encoding = marks.get(data[:2], "utf-8")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text, encoding = data.decode("cp1252", "replace"), "cp1252"
    if "\0" in text or not any(line.startswith("#") for line in text.splitlines()):
        raise SettingsError(f"{path} is not Markdown that a stage can be appended to; add the stage by hand")
    newline = "\r\n" if "\r\n" in text else "\n"
    with path.open("ab") as file:
        file.write(
            (("\n" if text.endswith("\n") else "\n\n") + stage).replace("\n", newline).encode(encoding, "replace")
        )


@click.command()
@click.argument("issue")
@click.argument("title", required=False)
@click.option("--stage", metavar="NAME", help="The stage to start, or to append to the issue's retro.")
@click.option("--root", default=".", type=click.Path(path_type=Path), help="The repository. Default: here.")
def new(issue: str, title: str | None, stage: str | None, root: Path) -> None:
    """Start a retro for ISSUE with the true time, or append a stage to it."""
    click.echo(start_or_append(read(root), issue, title, stage))
