"""Whether a file is a retro, a plan or a roadmap, when its name and its content are put together."""

import posixpath
import re

from mkdocs_retros.collect.discovery import FILE_NAMES, Source
from mkdocs_retros.model.document import Kind
from mkdocs_retros.parse.markdown.outline import Outline, Section
from mkdocs_retros.parse.metadata.front_matter import FrontMatter
from mkdocs_retros.parse.retro.reader import Findings
from mkdocs_retros.parse.text.dates import find_moment

DECLARED: dict[str, Kind] = {"retro": "retro", "plan": "plan", "roadmap": "roadmap"}
DECLARED |= dict.fromkeys(("retrospective", "postmortem", "post-mortem", "incident"), "retro")
# "README", "index", "_template", "retro-template", but not "0012-fix-the-template"
ABOUT_THE_FOLDER = re.compile(
    r"(?i)readme(?:\.\w+)?|_?index|agents|claude|contributing|changelog|licen[cs]e|requirements"
)
TEMPLATE_NAME = re.compile(r"(?i)[\W_0]*(?:[a-z]+[-_. ]){0,2}(?:template|tmpl|skeleton)(?:[-_. ][a-z]+){0,2}")
PROMPT_FOLDERS = {
    "prompts",
    "commands",
    "skills",
    "agents",
    "workflows",
    "templates",
    "rules",
    "instructions",
    "issue_template",
}
PROMPT_KEYS = {"allowed_tools", "argument_hint", "applyto", "alwaysapply", "globs"}
# how a prompt begins: "You are …", "Write a retro for …"
ORDERS = re.compile(
    r"(?i)(?:you are|you will|your (?:task|job)|please|use this|copy this|fill in|write|run|review|conduct"
    r"|create|generate"
    r"|analy[sz]e|reflect|summari[sz]e|facilitate|produce|perform|draft|read)\b"
)
# an opening that no retro has, whatever stands in its sections
ADDRESSES_AN_AGENT = re.compile(r"(?i)you are (?:an?|the) |you will |your (?:task|job) ")
# what a template or prompt leaves blank: "$ARGUMENTS", "[FEATURE]", "YYYY-MM-DD", "{{title}}", "<issue title>"
BLANK = re.compile(r"\$ARGUMENTS|\$\d|\[[A-Z][A-Z _]{2,30}\]|YYYY|\{\{|\{[a-z_]{2,30}\}|<[A-Za-z][\w -]{0,30}>")
# "Improvement roadmap — Phase 11"
ROADMAP_HEADING = re.compile(r"(?i)\broad ?map\b|^phase \d")
FEWEST_WORDS = 25


def suggested_kind(source: Source) -> Kind | None:
    """What the path says. The folder wins, unless the file's whole name is that of another kind: `plans/ROADMAP.md`."""
    clues = source.clues
    if clues.name and (source.mission or FILE_NAMES[clues.name].fullmatch(_stem(source).lower())):
        return clues.name
    return clues.folder or clues.name


def roadmap_heading(outline: Outline, title: Section | None, first_step: Section) -> Section | None:
    """The heading that calls a list of steps a roadmap."""
    above = (first_step, *first_step.ancestors())
    named = [section for section in above if ROADMAP_HEADING.search(section.title)]
    return next((section for section in named if "road" in section.title.lower() or section is title), None)


def why_not(
    source: Source,
    kind: Kind,
    outline: Outline,
    title: Section | None,
    matter: FrontMatter,
    found: Findings | None,
    *,
    has_steps: bool,
) -> str | None:
    """Why a file whose path suggests `kind` is not one, or None when it is."""
    stem, filled = _stem(source), bool(found and found.answered)
    if not outline.blocks:
        return "it is empty"
    if (
        ABOUT_THE_FOLDER.fullmatch(stem)
        and not filled
        and not (stem.lower() in ("readme", "index") and _has_own_folder(source))
    ):
        return "it describes its folder"
    if TEMPLATE_NAME.fullmatch(stem) or (title and BLANK.search(title.title) and not (filled or matter.get("issue"))):
        return "it is a template"
    if found and found.roles and not filled and not _is_started(source, title, matter, found):
        return "its sections are blank, as in a template"
    if source.clues.folder == kind and not _in_prompt_folder(source):
        return None
    text = " ".join(block.text for block in outline.blocks[:200] if block.kind != "heading")
    opening = next((block.text for block in outline.blocks if block.kind == "paragraph"), "")
    gives_orders = ORDERS.match(opening) and kind == "retro" and not (found and any(s.stated_at for s in found.stages))
    if (
        _in_prompt_folder(source)
        or PROMPT_KEYS & matter.values.keys()
        or "$ARGUMENTS" in text
        or (gives_orders and (not filled or ADDRESSES_AN_AGENT.match(opening)))
    ):
        return "it is a prompt"
    named_so = FILE_NAMES[kind].search((title.title if title else matter.get("title") or stem).lower())
    says_enough = kind != "retro" or len(text.split()) >= FEWEST_WORDS
    return None if filled or has_steps or source.mission or (named_so and says_enough) else "only its name suggests it"


def _is_started(source: Source, title: Section | None, matter: FrontMatter, found: Findings) -> bool:
    """A retro with empty sections already has its issue, its date or its summary. A template has none."""
    dated = find_moment(source.path) or (title and find_moment(title.title))
    numbered = (matter.get("issue") or "").lstrip("#0").isdecimal()
    return bool(dated or numbered or any(stage.stated_at or stage.summary for stage in found.stages))


def _stem(source: Source) -> str:
    return posixpath.splitext(posixpath.basename(source.path))[0]


def _has_own_folder(source: Source) -> bool:
    """`incidents/2026-03-02-outage/README.md` is the report itself."""
    return any(char.isdigit() for char in posixpath.basename(posixpath.dirname(source.path)))


def _in_prompt_folder(source: Source) -> bool:
    folders = source.path.lower().split("/")[:-1]
    # `packages/agents/docs/retro/` is a package that happens to have such a name.
    below_docs = folders[folders.index("docs") :] if "docs" in folders else folders
    return bool(PROMPT_FOLDERS.intersection(below_docs[-2:]))
