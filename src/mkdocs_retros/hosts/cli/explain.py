"""`retros check --explain`: why a file was or was not collected, and what each section was taken for."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mkdocs_retros.collect.discovery import candidates, discover
from mkdocs_retros.collect.privacy.secrets import mask
from mkdocs_retros.collect.privacy.visibility import REFUSED, Level
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.diagnostics import Refused
from mkdocs_retros.hosts.cli.shared import WrongUse
from mkdocs_retros.insight.wording import count
from mkdocs_retros.link.corpus import LinkedCorpus
from mkdocs_retros.link.series import beside_their_retro, named_alike
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse.document import ExplainedSection, Explanation, explain, read
from mkdocs_retros.parse.result import ReadingOptions, Series, format_paths
from mkdocs_retros.settings import Settings, matcher

OVERRULE = "To have it read, put `kind: retro`, `kind: plan` or `kind: roadmap` in its front matter."
WIDEST_TITLE = 52


def explanation_of(file: Path, linked: LinkedCorpus) -> str:
    """The answer for one file, with its diagnostics below it."""
    path = _from_root(file, linked.settings.root)
    lines = [*_lines(path, linked), *(str(found) for found in linked.corpus.diagnostics if found.path == path)]
    return mask("\n".join(lines), linked.settings.redact) + "\n"


def _from_root(file: Path, root: Path) -> str:
    """The path may be given from the current folder or from the root."""
    existing = [place for place in (Path(os.path.abspath(file)), root / file) if os.path.lexists(place)]
    if not existing:
        raise WrongUse(f"{file} does not exist")
    for place in existing:
        real = place.parent.resolve() / place.name
        if real.is_dir():
            raise WrongUse(f"{file} is a folder; name one file")
        if real.is_relative_to(root):
            return real.relative_to(root).as_posix()
    raise WrongUse(f"{file} is outside the root, {root}")


def _lines(path: str, linked: LinkedCorpus) -> Iterator[str]:
    settings, tree = linked.settings, linked.tree
    if reason := _why_not_seen(path, tree, settings):
        yield f"{path} is not collected, because {reason}."
        return
    files = {path, *(other for paths in format_paths() for other in paths.neighbours(path))}
    found = discover(
        replace(tree, files=(tree.files | {path}) & files), settings, format_paths(), decided=linked.decisions.kinds
    )
    source = next((source for source in found.sources if source.path == path), None)
    if source is None and path not in linked.withheld:
        yield f"{path} is not collected, because neither its path nor its headings are those of a document."
        yield OVERRULE
        return
    retros = [one.path for one in linked.corpus.documents if one.kind == "retro" and one.path != path]
    if source and named_alike([path], retros):
        source = replace(source, clues=replace(source.clues, sibling=True))
    rules, document = ReadingOptions(settings.labels, settings.headings, settings.redact), linked.documents.get(path)
    try:
        alone = source and read(source, rules).document
        of_incidents = bool(document and document.incident and not (alone and alone.incident))
        series = Series(of_incidents=of_incidents, has_its_retro=path in beside_their_retro([path, *retros]))
        explanation = explain(source, replace(rules, series=series)) if source else None
    except Refused:
        explanation = None
    yield from _verdict(path, explanation, linked)


def _why_not_seen(path: str, tree: Tree, settings: Settings) -> str | None:
    if (verdict := tree.verdict(path)).level is Level.WITHHELD and verdict != REFUSED:
        return verdict.reason
    if path not in tree.files and verdict != REFUSED:
        return "it lies among dependencies or build output; `include` overrules that if it names the folder"
    if settings.include and not matcher(settings.include)(path):
        return "the `include` option does not name it"
    if not candidates(replace(tree, files=frozenset([path])), settings, format_paths()):
        endings = dict.fromkeys(ending for paths in format_paths() for ending in paths.endings)
        return f"only these endings are read: {', '.join(sorted(endings))}"
    return None


def _verdict(path: str, explanation: Explanation | None, linked: LinkedCorpus) -> Iterator[str]:
    if explanation is None:
        yield f"{path} is not collected, because it cannot be read."
    elif explanation.verdict.kind is None:
        yield f"{path} is not collected, because {explanation.verdict.reason}."
        if path not in linked.withheld:
            yield OVERRULE
    elif document := linked.documents.get(path):
        yield f"{path} is a {document.kind}, because {explanation.verdict.reason}."
        if (verdict := linked.tree.verdict(path)).level is Level.LOCAL:
            yield f"A built site leaves it out, because {verdict.reason}."
        yield from _facts(document, explanation)
        yield from map(_section, explanation.sections)
        yield ""
    else:
        yield f"{path} is not collected, because it is a link to a file that is, or a copy of one."


def _facts(document: Document, explanation: Explanation) -> Iterator[str]:
    sources = {"stated": "as it states", "git": "from git"}
    yield ""
    yield f"  Format  {', '.join(dict.fromkeys((document.format, *explanation.translated_by)))}"
    yield f"  Title   {document.title}"
    yield f"  Date    {document.date}, {sources[document.date_source]}" if document.date_source else "  Date    none"
    yield f"  Issues  {', '.join(document.issues) or 'none'}"
    yield ""


def _section(section: ExplainedSection) -> str:
    title = "  " * section.depth + section.title
    if len(title) > WIDEST_TITLE:
        title = title[: WIDEST_TITLE - 1] + "…"
    counted = ", ".join(count(number, name) for name, number in section.counts.items())
    return f"{section.line:>6}  {title:<{WIDEST_TITLE}}  {counted or section.taken_for or 'nothing counted'}"
