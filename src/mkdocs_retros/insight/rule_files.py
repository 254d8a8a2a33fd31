"""The history of each file that the retros say they changed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_retros.insight.themes.fixes import Fix, changed_files

# instructions, prompts and configuration: "AGENTS.md", ".pi/prompts/retro.md", "skills/x/SKILL.md", "ci.yml"
RULE_FILE = re.compile(
    r"(?i)(?:^|/)(?:\.\w|(?:prompts|skills|rules|commands|agents|instructions|hooks)/"
    r"|(?:agents|claude|gemini|skill|contributing|conventions|style\w*|copilot-instructions)\.md$"
    r"|(?:Makefile|Dockerfile|Justfile|CODEOWNERS)$)|\.(?:ya?ml|toml|json[c5]?|ini|cfg|conf|mdc)$|\.config\.\w+$"
)


@dataclass(frozen=True)
class ChangedFile:
    """A file, and the changes that retros made to it."""

    path: str
    changes: list[Fix]  # oldest first

    @property
    def is_rule(self) -> bool:
        """Whether it tells people or tools how to work, and is not the product's own code."""
        return bool(RULE_FILE.search(self.path))


def changed_file_histories(changes: Sequence[Fix]) -> list[ChangedFile]:
    """The most often changed first."""
    by_path = defaultdict(list)
    for change in changes:
        for path in changed_files(change.entry):
            by_path[path].append(change)
    return sorted((ChangedFile(*pair) for pair in by_path.items()), key=lambda file: (-len(file.changes), file.path))
