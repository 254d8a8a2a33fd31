"""Whether an issue's own retros say that its work was finished."""

import re
from collections.abc import Mapping

from mkdocs_retros.link.issues import retros_of
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.issue import Issue

# "Final Retrospective", "Retro", "Final review"
FINAL_STAGE = re.compile(r"(?i)\bretro|\bfinal\b")
# "the commit was reverted", "Reverted the ADR", "closed as not planned"; not "one reverted commit"
UNDONE = re.compile(
    r"(?i)\b(?:was|were|been|is|be|then|and|later|now|fully) reverted\b|(?:^|\. )reverted\b|\bnot[ _-]planned\b"
)


def final_retro(issue: Issue, documents: Mapping[str, Document]) -> tuple[Document, int] | None:
    """The retro and the index of the stage that close an issue. None when any of its retros takes the work back."""
    retros = retros_of(issue, documents)
    if any(_takes_back(text) for retro in retros for _, _, text in retro.body.sections):
        return None
    # A stage that was only just started, with nothing in it yet, closes nothing.
    finals = [
        (retro, index)
        for retro in retros
        for index, stage in enumerate(retro.stages)
        if FINAL_STAGE.search(stage.name) and (stage.reviewed or (stage.heading and stage.summary))
    ]
    return finals[-1] if finals else None


def _takes_back(text: str) -> bool:
    lowered = text.lower()  # most texts have neither word, and the search is slow
    return ("reverted" in lowered or "planned" in lowered) and bool(UNDONE.search(text))
