"""Every format, in the order in which they are asked, and the lists of work and digests that none of them reads."""

import re

from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.formats import gsd, markup, pasted, plan, spec_kitty
from mkdocs_retros.parse.formats.lessons import format as lessons
from mkdocs_retros.parse.formats.lessons import solution
from mkdocs_retros.parse.formats.postmortem import format as postmortem
from mkdocs_retros.parse.formats.retro import format as retro
from mkdocs_retros.parse.formats.roadmap import format as roadmap
from mkdocs_retros.parse.reading import Format, Reading, Recognition
from mkdocs_retros.text.vocabulary import opens

# Each of these gets a note, since someone may look for its page.
NEAR_MISS = re.compile(
    r"(?:^(?P<board>(?:docs?/|tasks/)?(?:tasks|backlog|todos?))"  # "TASKS.md"; not those of one feature, further down
    r"|(?:^|/)(?P<epics>epics)"  # "planning/epics.md"
    r"|(?:^|/)(?P<digest>solutions/(?:patterns/[^/]*|[\w-]*-)patterns)"  # "docs/solutions/critical-patterns.md"
    r")\.\w+$"
)
FEWEST_TASKS, FEWEST_EPICS = 3, 2


def _near_miss(reading: Reading) -> str | None:
    found = NEAR_MISS.search(reading.source.path.lower())
    if not found or reading.vouched_for or kinds.is_prompt(reading) or kinds.has_blank_title(reading):
        return None
    return found.lastgroup


def _is_a_board(reading: Reading) -> bool:
    return _near_miss(reading) == "board" and len(plan.CHECKBOX.findall(reading.translation.markdown)) >= FEWEST_TASKS


def _lists_epics(reading: Reading) -> bool:
    epics = (section for section in reading.outline.sections if opens(section.title, "epic_names", "is"))
    return _near_miss(reading) == "epics" and len(list(epics)) >= FEWEST_EPICS


def _is_a_digest(reading: Reading) -> bool:
    return _near_miss(reading) == "digest" and bool(reading.outline.blocks)


NO_ROADMAP = "and is not called a roadmap"
UNREAD = (
    (_is_a_board, Recognition(None, f"it is a list of tasks, {NO_ROADMAP}", doubtful=True, nearest="roadmap")),
    (_lists_epics, Recognition(None, f"it lists epics, {NO_ROADMAP}", doubtful=True, nearest="roadmap")),
    (_is_a_digest, Recognition(None, "it sums up solved problems, which would be counted twice", doubtful=True)),
)
# Each may translate what the one above gave. Then the first that recognises the Markdown reads it, so a narrow format
# stands above a broad one.
FORMATS = (
    markup.FORMAT,
    spec_kitty.FORMAT,
    gsd.FORMAT,
    pasted.FORMAT,
    pasted.TYPED_BULLETS,
    postmortem.FORMAT,
    lessons.FORMAT,
    solution.FORMAT,
    roadmap.FORMAT,
    plan.FORMAT,
    retro.FORMAT,
    Format("unread", Paths(TEXT_ENDINGS, pattern=NEAR_MISS), tests=UNREAD),
)
