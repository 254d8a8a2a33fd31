"""Small tests of what a file is, which the formats share."""

import itertools
import posixpath
import re
from collections.abc import Callable
from functools import partial

from mkdocs_retros.collect.paths import FILE_NAMES, name_words
from mkdocs_retros.model.document import Kind
from mkdocs_retros.parse.reading import Reading, Recognition, Test
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.strings import has_digit
from mkdocs_retros.text.vocabulary import means, normal, tables

NAMES = tables()["file_names"]
# "README", "readme.fr", "_index"
ABOUT_THE_FOLDER = re.compile(rf"(?i)readme\.\w+|{'|'.join(NAMES['about_the_folder'])}")
# "_template", "retro-template", but not "0012-fix-the-template"
TEMPLATE_NAME = re.compile(r"(?i)[\W_0]*(?:[a-z]+[-_. ]){0,2}(?:template|tmpl|skeleton)(?:[-_. ][a-z]+){0,2}")
# what a template or prompt leaves blank: "$ARGUMENTS", "[FEATURE]", "YYYY-MM-DD", "{{title}}", "<issue title>"
BLANK = re.compile(r"\$ARGUMENTS|\$\d|\[[A-Z][A-Z _]{2,30}\]|YYYY|\{\{|\{[a-z_]{2,30}\}|<[A-Za-z][\w -]{0,30}>")
# "Review: $ARGUMENTS" at the end of a line, and not a sentence about it
TAKES_ARGUMENTS = re.compile(r"""\$ARGUMENTS["*. ]{0,4}$""", re.MULTILINE)
# the " guide" of "retro guide" or "retro-guide", and nothing of "retro: guide", "retro - guide" or "retro v2"
NEXT_WORD = re.compile(r"[ _-]([a-zà-ÿ]++)(?![\d.-]?\d| \d)")
BLOCKS_READ, LONGEST_NAME = 200, 200

EMPTY = Recognition(None, "it is empty")
FOLDER_PAGE = Recognition(None, "it describes its folder")
TEMPLATE = Recognition(None, "it is a template")
PROMPT = Recognition(None, "it is a prompt")
GUIDE = Recognition(None, "it is a guide")
CHAT = Recognition(None, "it is the log of a chat")
ONLY_NAMED = Recognition(None, "only its name suggests it")


def is_in_doubt(reading: Reading, verdict: Recognition) -> bool:
    """Whether a file's path and its headings disagree on its being a retro, or its format says that it may be wrong."""
    clues = reading.source.clues
    if verdict.kind == "retro" and not clues.folder:
        has_only_headings = not (clues.name or is_dated(reading)) and any(
            s.role == "win" for s in reading.outline.sections
        )
        return has_only_headings or any(found.code == "nothing-recognised" for found in reading.report.found)
    is_near = reading.suggested == "retro" and (verdict == ONLY_NAMED or (verdict == GUIDE and bool(clues.folder)))
    return verdict.doubtful or is_near


def is_vouched_for(reading: Reading) -> bool:
    """Whether the user has said that the file is a document, by `kind` or by `include`."""
    return reading.vouched_for


def objections(is_filled: Callable[[Reading], object] = lambda _: False) -> tuple[Test, ...]:
    """Why a file is no document, wherever it lies. `is_filled` says whether it has what its kind should have."""
    return (
        (lambda reading: not reading.outline.blocks, EMPTY),
        (lambda reading: describes_its_folder(reading) and not is_filled(reading), FOLDER_PAGE),
        (_is_named_a_template, TEMPLATE),
        (lambda reading: has_blank_title(reading) and not is_filled(reading), TEMPLATE),
        (is_guide, GUIDE),
        (_is_a_chat, CHAT),
    )


def _is_named_a_template(reading: Reading) -> bool:
    """Not of `mail-template-fonts.md` with its day, which is about work on a template."""
    inner_words = name_words(reading.stem).split("-")[1:-1]
    is_about_one = "template" in inner_words and is_dated(reading) and not has_blank_title(reading)
    return bool(TEMPLATE_NAME.fullmatch(reading.stem)) and not is_about_one


def describes_its_folder(reading: Reading) -> bool:
    """True of a README, but not of `incidents/2026-03-02-outage/README.md`, which is the report itself."""
    folder = posixpath.basename(posixpath.dirname(reading.source.path))
    if reading.stem.lower() in ("readme", "index") and has_digit(folder):
        return False
    is_index = reading.source.clues.folder == "retro" and name_words(reading.stem).strip("+") == name_words(folder)
    return bool(ABOUT_THE_FOLDER.fullmatch(reading.stem)) or (is_index and folder.lower().endswith("s"))


def has_blank_title(reading: Reading) -> bool:
    """True of "Retro: {{title}}", unless the file names its issue."""
    return bool(reading.heading and BLANK.search(reading.heading.title) and not reading.matter.get("issue"))


def lies_in_its_folder(reading: Reading, kind: Kind) -> bool:
    """Whether the file is in a folder of documents of this kind."""
    return reading.source.clues.folder == kind and not in_prompt_folder(reading)


def by_its_folder(kind: Kind) -> Test:
    """The test that takes a file for what its folder holds."""
    return partial(lies_in_its_folder, kind=kind), Recognition(kind, f"it lies in a folder of {kind}s")


def is_prompt(reading: Reading) -> bool:
    """Whether the file is written for an agent to follow."""
    if in_prompt_folder(reading) or reading.matter.values.keys() & NAMES["prompt_keys"]:
        return True
    opening = next((block.text for block in reading.outline.blocks if block.kind == "paragraph"), "")
    gives_orders = means(" ".join(opening.split()[:3]), "prompts", "to_an_agent")
    return (gives_orders or bool(TAKES_ARGUMENTS.search(reading.translation.markdown))) and not is_dated(reading)


def _is_a_chat(reading: Reading) -> bool:
    speakers = {section.title for section in reading.outline.sections if means(section.title, "speakers")}
    return len(speakers) > 1


def in_prompt_folder(reading: Reading) -> bool:
    """True in `agents/` and `commands/git/`. Not of a file with a date in its name, nor of a report with its date."""
    if find_moment(reading.stem) or (reading.source.clues.folder == "retro" and reading.date):
        return False
    return any(map(_holds_prompts, _folders(reading)[-2:]))


def in_a_manual(reading: Reading) -> bool:
    """Whether the file lies among guides or reference pages, or is a decision record."""
    places = [*_folders(reading)[-3:], name_words(reading.stem).partition("-")[0]]
    return any(place in NAMES["manual_folders"] for place in places)


def _holds_prompts(folder: str) -> bool:
    return folder in NAMES["prompt_folders"] or folder.endswith("-templates")


def not_the_teams(reading: Reading) -> Recognition | None:
    """The verdict on a file that came with a tool, or that a test reads, whatever it looks like."""
    folders = _folders(reading)
    if any(folder in NAMES["fixture_folders"] for folder in reading.source.path.lower().split("/")[:-1]):
        return Recognition(None, "it lies among a test's fixtures")
    if find_moment(reading.stem) or "memory" in folders[-1:]:
        return None
    if any(folder in NAMES["tool_folders"] or folder.startswith(tuple(NAMES["tool_prefixes"])) for folder in folders):
        return Recognition(None, "it is part of a tool's prompts")
    # A team writes its own rules, and may keep its lessons among them.
    below_hidden = set(itertools.dropwhile(lambda folder: not folder.startswith("."), folders)) - {"rules"}
    return PROMPT if reading.stem.lower() in NAMES["prompt_names"] or any(map(_holds_prompts, below_hidden)) else None


def _folders(reading: Reading) -> list[str]:
    """Those from `docs/` down: `packages/agents/docs/retro/` is a package that happens to have such a name."""
    folders = reading.source.path.lower().split("/")[:-1]
    return folders[folders.index("docs") :] if "docs" in folders else folders


def is_dated(reading: Reading) -> bool:
    """Whether the file belongs to one day or one issue, as no guide or prompt does."""
    return bool(reading.date or reading.matter.get("issue"))


def is_guide(reading: Reading) -> bool:
    """Whether the file is about retros or incidents in general."""
    if find_moment(reading.source.path) or reading.matter.get("issue"):
        return False
    return _names_a_guide(reading.stem) or _names_a_guide(reading.title)


def is_titled(reading: Reading, kind: Kind) -> bool:
    """Whether the title calls the file a document of this kind."""
    return calls_it(reading.title, kind)


def calls_it(name: str, kind: Kind) -> bool:
    """True of "Sprint 3 retro" and "Postmortem: disk full". Not of "Retro gaming", "Query plan" or "Incidents"."""
    lowered = name[:LONGEST_NAME].lower()
    for found in FILE_NAMES[kind].finditer(lowered):
        after = NEXT_WORD.match(lowered, found.end())
        may_follow = not after or means(after[1], "after_kind") or (kind == "retro" and means(after[1], "after_retro"))
        is_another = kind == "plan" and names_another_plan(lowered[: found.end()])
        if may_follow and not found[0].endswith("s") and not is_another:
            return True
    return False


def names_another_plan(name: str) -> bool:
    """True of "query-plans" and "Pro plan", which are no plans of work."""
    lowered = name[:LONGEST_NAME].lower()
    before = (normal(lowered[: found.start()]).rpartition(" ")[2] for found in FILE_NAMES["plan"].finditer(lowered))
    return any(means(word, "other_plan") for word in before)


def _names_a_guide(name: str) -> bool:
    """True of "incident-response" and "How to run a retro". Not of "slow-response", which says more than that."""
    rest, kinds = FILE_NAMES["retro"].subn(" ", name_words(name[:LONGEST_NAME]))
    others = [word for word in normal(rest).split() if not means(word, "guide_filler")]
    return bool(kinds and others) and not has_digit(rest) and all(means(word, "guide") for word in others)


def running_text(reading: Reading) -> str:
    """The start of the file, without its headings."""
    return " ".join(block.text for block in reading.outline.blocks[:BLOCKS_READ] if block.kind != "heading")
