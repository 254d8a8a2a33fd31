"""Diagnostics as `retros check` prints them."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from mkdocs_retros.model import Diagnostic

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
