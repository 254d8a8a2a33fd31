"""Diagnostics as `retros check` prints them."""

import json
import os
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from mkdocs_retros.hosts import common
from mkdocs_retros.hosts.cli.shared import Globs, put, read, sources
from mkdocs_retros.model.diagnostic import Diagnostic

GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def as_text(diagnostics: Sequence[Diagnostic], root: Path) -> str:
    return "".join(" ".join(str(diagnostic).splitlines()) + "\n" for diagnostic in diagnostics)


def as_json(diagnostics: Sequence[Diagnostic], root: Path) -> str:
    return json.dumps([asdict(diagnostic) for diagnostic in diagnostics], ensure_ascii=False, indent=2) + "\n"


def as_github(diagnostics: Sequence[Diagnostic], root: Path) -> str:
    """Workflow commands. GitHub wants each path from the top of the checkout, which is where a job starts."""
    top = Path(os.environ.get("GITHUB_WORKSPACE") or Path.cwd()).resolve()
    base = root.relative_to(top) if root.is_relative_to(top) else Path()
    lines = []
    for diagnostic in diagnostics:
        file = _escaped((base / diagnostic.path).as_posix()).replace(":", "%3A").replace(",", "%2C")
        where = f"file={file},line={diagnostic.line},title={diagnostic.code}"
        lines.append(f"::{GITHUB_LEVELS[diagnostic.severity]} {where}::{_escaped(diagnostic.message)}\n")
    return "".join(lines)


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


FORMATS = {"text": as_text, "json": as_json, "github": as_github}


@click.command()
@sources
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--format", "form", type=click.Choice(list(FORMATS)), default="text", show_default=True)
@click.option("--ignore", multiple=True, metavar="CODE[:GLOB]", help="Silence a code, everywhere or in some files.")
def check(root: Path, include: Globs, exclude: Globs, strict: bool, form: str, ignore: Globs) -> None:
    """Report the files that cannot be read, and what is doubtful in the rest."""
    linked = read(root, include=include, exclude=exclude, ignore=ignore)
    put(FORMATS[form](linked.corpus.diagnostics, linked.settings.root))
    click.echo(common.summary(linked), err=True)
    failing = ("error", "warning") if strict else ("error",)
    sys.exit(any(diagnostic.severity in failing for diagnostic in linked.corpus.diagnostics))
