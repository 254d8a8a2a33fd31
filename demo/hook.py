"""A MkDocs hook that gives the demo its fictional history, in a temporary repository."""

import tempfile
from pathlib import Path

from history import build_repository
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.files import Files

EXAMPLE = "example/"
# It lasts as long as the process, so `mkdocs serve` shows the example as it was at the start.
_repository = tempfile.TemporaryDirectory(prefix="tidepool-")


@event_priority(100)
def on_config(config: MkDocsConfig) -> None:
    """Points the plugin at the repository, before it reads its options."""
    root = Path(_repository.name)
    if not (root / ".git").exists():
        build_repository(Path(config.docs_dir, EXAMPLE), root)
    config.plugins["retros"].config.update(root=str(root), git=True, rules=True, issue_state="issues.json")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """The example's own files would otherwise be published a second time, as pages of the manual."""
    return Files(file for file in files if not file.src_uri.startswith(EXAMPLE))
