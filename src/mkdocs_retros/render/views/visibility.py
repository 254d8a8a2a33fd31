"""What a page says of the parts of the repository that are for local use only."""

from dataclasses import dataclass

from mkdocs_retros.collect.privacy.visibility import Level, Part
from mkdocs_retros.link.corpus import LinkedCorpus

SUBJECTS: dict[Part, str] = {
    "commits": "commits’ subjects, the names of their files, and links to the repository",
    "rules": "the rules of instruction files",
}


@dataclass(frozen=True)
class VisibilityNote:
    """A view that `layout.html` draws on any page that has it."""

    preview_note: str = ""  # above the page, in a preview: what a built site will lack
    private_note: str = ""  # below it, in a built site: what it lacks, and how to get that


def is_preview_only(linked: LinkedCorpus, part: Part) -> bool:
    """Whether this is a preview, and a built site will not have this part."""
    return linked.settings.audience == "preview" and linked.visibility.of_part(part).level is Level.LOCAL


def parts_note(linked: LinkedCorpus, *, commits: bool = False, rules: bool = False) -> VisibilityNote:
    """The note of a page that has, or could have, these parts."""
    wanted: dict[Part, bool] = {"commits": commits, "rules": rules}
    local = [part for part in wanted if wanted[part] and linked.visibility.of_part(part).level is Level.LOCAL]
    if not local:
        return VisibilityNote()
    what = "; ".join(SUBJECTS[part] for part in local)
    options = " and ".join("`git: true`" if part == "commits" else "`rules: true`" for part in local)
    if linked.settings.audience == "preview":
        return VisibilityNote(preview_note=f"{what}. To publish them, set {options}.")
    return VisibilityNote(
        private_note=f"Not published: {what}. `retros serve` shows them; to publish them, set {options}."
    )


def document_note(linked: LinkedCorpus, path: str) -> VisibilityNote:
    """The note of a document's page."""
    verdict = linked.tree.verdict(path)
    return VisibilityNote(preview_note=f"this page, because {verdict.reason}." if verdict.level is Level.LOCAL else "")
