"""Small tests of what a file is, which the formats share."""

import posixpath
import re

from mkdocs_retros.collect.discovery import FILE_NAMES
from mkdocs_retros.model.document import Kind
from mkdocs_retros.parse.format import Verdict
from mkdocs_retros.parse.reading import Reading
from mkdocs_retros.parse.vocabulary import tables

NAMES = tables()["file_names"]
# "README", "readme.fr", "_index"
ABOUT_THE_FOLDER = re.compile(rf"(?i)readme\.\w+|{'|'.join(NAMES['about_the_folder'])}")
# "_template", "retro-template", but not "0012-fix-the-template"
TEMPLATE_NAME = re.compile(r"(?i)[\W_0]*(?:[a-z]+[-_. ]){0,2}(?:template|tmpl|skeleton)(?:[-_. ][a-z]+){0,2}")
# what a template or prompt leaves blank: "$ARGUMENTS", "[FEATURE]", "YYYY-MM-DD", "{{title}}", "<issue title>"
BLANK = re.compile(r"\$ARGUMENTS|\$\d|\[[A-Z][A-Z _]{2,30}\]|YYYY|\{\{|\{[a-z_]{2,30}\}|<[A-Za-z][\w -]{0,30}>")
BLOCKS_READ = 200

EMPTY = Verdict(None, "it is empty")
FOLDER_PAGE = Verdict(None, "it describes its folder")
TEMPLATE = Verdict(None, "it is a template")
PROMPT = Verdict(None, "it is a prompt")
ONLY_NAMED = Verdict(None, "only its name suggests it")


def vouched(reading: Reading, kind: Kind) -> Verdict | None:
    """The verdict on a file that the user has said is a document."""
    if reading.declared:
        return Verdict(kind, "its front matter says so")
    if reading.source.clues.included:
        return Verdict(kind, "the `include` option names it")
    return None


def objection(reading: Reading, *, filled: bool) -> Verdict | None:
    """Why a file is no document, wherever it lies. `filled` says that it has what its kind should have."""
    if not reading.outline.blocks:
        return EMPTY
    if describes_its_folder(reading) and not filled:
        return FOLDER_PAGE
    if TEMPLATE_NAME.fullmatch(reading.stem) or (has_blank_title(reading) and not filled):
        return TEMPLATE
    return None


def describes_its_folder(reading: Reading) -> bool:
    """True of a README, but not of `incidents/2026-03-02-outage/README.md`, which is the report itself."""
    folder = posixpath.basename(posixpath.dirname(reading.source.path))
    if reading.stem.lower() in ("readme", "index") and any(char.isdigit() for char in folder):
        return False
    return bool(ABOUT_THE_FOLDER.fullmatch(reading.stem))


def has_blank_title(reading: Reading) -> bool:
    """True of "Retro: {{title}}", unless the file names its issue."""
    return bool(reading.heading and BLANK.search(reading.heading.title) and not reading.matter.get("issue"))


def lies_in_its_folder(reading: Reading, kind: Kind) -> bool:
    """Whether the file is in a folder of documents of this kind."""
    return reading.source.clues.folder == kind and not in_prompt_folder(reading)


def is_prompt(reading: Reading) -> bool:
    """Whether the file is written for an agent to follow."""
    if in_prompt_folder(reading) or reading.matter.values.keys() & NAMES["prompt_keys"]:
        return True
    return "$ARGUMENTS" in running_text(reading)


def in_prompt_folder(reading: Reading) -> bool:
    """True in `.claude/commands/`, but not in `packages/agents/docs/retro/`, a package that has such a name."""
    folders = reading.source.path.lower().split("/")[:-1]
    if "docs" in folders:
        folders = folders[folders.index("docs") :]
    return any(folder in NAMES["prompt_folders"] for folder in folders[-2:])


def is_titled(reading: Reading, kind: Kind) -> bool:
    """Whether the title calls the file a document of this kind."""
    title = reading.heading.title if reading.heading else reading.matter.get("title") or reading.stem
    return bool(FILE_NAMES[kind].search(title.lower()))


def running_text(reading: Reading) -> str:
    """The start of the file, without its headings."""
    return " ".join(block.text for block in reading.outline.blocks[:BLOCKS_READ] if block.kind != "heading")
