"""Lists of work and digests that no format reads. Each gets a note, since someone may look for its page."""

import re

from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.format import Format, Recognition
from mkdocs_retros.parse.formats.plan import CHECKBOX
from mkdocs_retros.parse.reading import Reading

# "TASKS.md", "docs/backlog.md", "tasks/todo.md"; not those of one feature, further down
BOARD = re.compile(r"^(?:docs?/|tasks/)?(?:tasks|backlog|todos?)\.\w+$")
# "planning/epics.md"
EPICS = re.compile(r"(?:^|/)epics\.\w+$")
# "Epic 2: Search"
EPIC_HEADING = re.compile(r"(?i)\W{0,3}epic \d")
# "docs/solutions/patterns/critical-patterns.md"
DIGEST = re.compile(r"(?:^|/)solutions/(?:patterns/[^/]*|[\w-]*-)patterns\.\w+$")
PATHS = Paths(TEXT_ENDINGS, pattern=re.compile(f"{BOARD.pattern}|{EPICS.pattern}|{DIGEST.pattern}"))
FEWEST_TASKS, FEWEST_EPICS = 3, 2


def recognise(reading: Reading) -> Recognition | None:
    """Why such a file is left out."""
    path = reading.source.path.lower()
    if not PATHS.matches(path) or reading.vouched_for or kinds.is_prompt(reading) or kinds.has_blank_title(reading):
        return None
    if BOARD.search(path) and len(CHECKBOX.findall(reading.translation.markdown)) >= FEWEST_TASKS:
        return Recognition(None, "it is a list of tasks, and is not called a roadmap", doubtful=True, nearest="roadmap")
    epics = sum(bool(EPIC_HEADING.match(section.title)) for section in reading.outline.sections)
    if EPICS.search(path) and epics >= FEWEST_EPICS:
        return Recognition(None, "it lists epics, and is not called a roadmap", doubtful=True, nearest="roadmap")
    if DIGEST.search(path) and reading.outline.blocks:
        return Recognition(None, "it sums up solved problems, which would be counted twice", doubtful=True)
    return None


FORMAT = Format("unread", PATHS, recognise=recognise)
