"""The text of `retro-themes.yml`."""

import os
from dataclasses import dataclass

from mkdocs_retros.collect.decode import decode
from mkdocs_retros.collect.secrets import mask
from mkdocs_retros.collect.tree import Tree
from mkdocs_retros.diagnostics import Refused, Report
from mkdocs_retros.model.curation import THEMES_FILE
from mkdocs_retros.model.diagnostic import Diagnostic
from mkdocs_retros.settings import Settings

MISSPELT = ("retro-themes.yaml", "retros-themes.yml", "retro_themes.yml")


@dataclass(frozen=True)
class ThemesFile:
    """Its text without secrets, which is empty when there is no file or it cannot be read."""

    text: str = ""
    diagnostics: tuple[Diagnostic, ...] = ()


def read_themes_file(tree: Tree, settings: Settings) -> ThemesFile:
    """Read the file at the root, and say so if one is there that is not used."""
    report, text = Report(THEMES_FILE), ""
    if not os.path.lexists(tree.root / THEMES_FILE):
        return ThemesFile(diagnostics=tuple(_misspelt(name) for name in MISSPELT if name in tree.files))
    if tree.withholds(THEMES_FILE):
        report.add(1, "not-collected", "is excluded or ignored, so its themes are not used")
        return ThemesFile(diagnostics=tuple(report.found))
    try:
        text = mask(decode(tree.read(THEMES_FILE), report), settings.redact, report)
    except Refused as refusal:
        report.add(refusal.line, "bad-themes", str(refusal))
    return ThemesFile(text, tuple(report.found))


def _misspelt(name: str) -> Diagnostic:
    return Refused("bad-themes", f"is not read; name it {THEMES_FILE}").at(name)
