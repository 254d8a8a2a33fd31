"""Read a repository's retros, plans and roadmaps. Only the names in `__all__` are public."""

import os

from mkdocs_retros.model.document import Corpus, Diagnostic, Document
from mkdocs_retros.model.entries import Action, Change, Friction, Lens, Stage, Win
from mkdocs_retros.model.issue import Issue
from mkdocs_retros.model.roadmap import Step, Update
from mkdocs_retros.settings import SettingsError

__all__ = [
    "Action",
    "Change",
    "Corpus",
    "Diagnostic",
    "Document",
    "Friction",
    "Issue",
    "Lens",
    "SettingsError",
    "Stage",
    "Step",
    "Update",
    "Win",
    "load",
]


def load(root: str | os.PathLike[str] = ".") -> Corpus:
    """Read everything under `root`, with the `retros` options of its `mkdocs.yml` if it has one.

    A bad file becomes a diagnostic. A missing root or a wrong option raises `SettingsError`.
    """
    # Imported here, so that importing any one layer does not load them all.
    from mkdocs_retros.collect.project import project_settings
    from mkdocs_retros.pipeline import Reader

    return Reader().read(project_settings(root)).corpus
