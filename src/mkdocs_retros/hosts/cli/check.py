"""`retros check`: the diagnostics, as text, as JSON or for GitHub."""

import json
import os
import sys
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import click

from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.collect.privacy.visibility import DELETED, EXCLUDED, HIDDEN_BY_SITE, PUBLIC, REFUSED, Verdict
from mkdocs_retros.diagnostics import Fault, diagnose, faults
from mkdocs_retros.hosts import common
from mkdocs_retros.hosts.cli.shared import Globs, WrongUse, put, read, sources
from mkdocs_retros.hosts.terminal import echo
from mkdocs_retros.insight.wording import count
from mkdocs_retros.link.corpus import LinkedCorpus, not_silenced
from mkdocs_retros.model.document import Diagnostic

GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
FEWEST_GROUPED, MOST_PLACES = 3, 3


def as_text(diagnostics: Sequence[Diagnostic], root: Path) -> str:
    """A line for each, as editors read them. A note that recurs is given once, with its other places below it."""
    notes = faults(diagnostic for diagnostic in diagnostics if diagnostic.severity == "note")
    recurring = [fault for fault in notes if len(fault.diagnostics) >= FEWEST_GROUPED]
    grouped = {diagnostic for fault in recurring for diagnostic in fault.diagnostics}
    lines = [str(diagnostic) for diagnostic in diagnostics if diagnostic not in grouped]
    for fault in recurring:
        lines += [str(fault.first), _other_places(fault)]
    return "".join(" ".join(line.splitlines()) + "\n" for line in lines)


def _other_places(fault: Fault) -> str:
    others = fault.diagnostics[1:]
    places = ", ".join(f"{other.path}:{other.line}" for other in others[:MOST_PLACES])
    if rest := others[MOST_PLACES:]:
        places += f" and {len(rest):,} more (`--format json` lists them)"
    return f"    the same in {count(fault.files, 'file')} in all: {places}"


def as_json(diagnostics: Sequence[Diagnostic], root: Path) -> str:
    """Every diagnostic, for a script."""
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


PRINTERS = {"text": as_text, "json": as_json, "github": as_github}


@click.command()
@sources
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--format", "form", type=click.Choice(list(PRINTERS)), default="text", show_default=True)
@click.option("--ignore", multiple=True, metavar="CODE[:GLOB]", help="Silence a code, everywhere or in some files.")
@click.option(
    "--explain",
    type=click.Path(path_type=Path),
    metavar="PATH",
    help="Say why this file was or was not collected, and what each of its sections was taken for.",
)
def check(
    root: Path, include: Globs, exclude: Globs, strict: bool, form: str, ignore: Globs, explain: Path | None
) -> None:
    """Report the files that cannot be read, and what is doubtful in the rest."""
    if explain and form != "text":
        raise WrongUse(f"--explain prints text, and cannot be used with --format {form}")
    linked = read(root, include=include, exclude=exclude, ignore=ignore)
    if explain:
        from mkdocs_retros.hosts.cli.explain import explanation_of  # it imports the Markdown parser

        put(explanation_of(explain, linked))
        return
    linked = _noting_held_back(_noting_nothing_found(linked))
    put(PRINTERS[form](linked.corpus.diagnostics, linked.settings.root))
    echo(common.summary(linked), err=True)
    failing = ("error", "warning") if strict else ("error",)
    sys.exit(any(diagnostic.severity in failing for diagnostic in linked.corpus.diagnostics))


def _noting_nothing_found(linked: LinkedCorpus) -> LinkedCorpus:
    """Silence would read as a clean bill of health."""
    if linked.documents or "nothing-found" in linked.settings.ignore:
        return linked
    where = "among the files that `include` names" if linked.settings.include else "under the root"
    cause = f"no retro, plan or roadmap was found {where}; `retros check --explain PATH` says why a file was left out"
    diagnostics = (*linked.corpus.diagnostics, diagnose(".", 1, "nothing-found", cause))
    return replace(linked, corpus=replace(linked.corpus, diagnostics=diagnostics))


def _noting_held_back(linked: LinkedCorpus) -> LinkedCorpus:
    """Only `check` has these notes, since a withheld file's name is in no site and no export."""
    tree, git_files = linked.tree, linked.visibility.git_files
    ignored = git_files.tracked & git_files.ignored if git_files else frozenset()
    paths = common.held_back(linked, tree.withheld | ignored) | linked.documents.keys()
    notes = {
        diagnose(mask(path, linked.settings.redact), 1, "held-back", _why_held_back(path, verdict, linked))
        for path in paths
        if (verdict := tree.verdict(path)) not in (PUBLIC, EXCLUDED, HIDDEN_BY_SITE, REFUSED, DELETED)
    }
    diagnostics = (*linked.corpus.diagnostics, *not_silenced(notes, linked.settings))
    return replace(linked, corpus=replace(linked.corpus, diagnostics=diagnostics))


def _why_held_back(path: str, verdict: Verdict, linked: LinkedCorpus) -> str:
    docs = linked.settings.host.docs_dir
    if docs and (linked.settings.root / path).is_relative_to(docs) and not linked.visibility.marks(path).draft:
        return f"MkDocs still builds it unless `exclude_docs` names it, but it is not ours, because {verdict.reason}"
    return f"not published, because {verdict.reason}"
