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


def _is_someone_elses(reading: Reading) -> bool:
    is_ours = PATHS.matches(reading.source.path) and not reading.vouched_for
    return not is_ours or kinds.is_prompt(reading) or kinds.has_blank_title(reading)


def _is_a_board(reading: Reading) -> bool:
    is_named_so = BOARD.search(reading.source.path.lower())
    return bool(is_named_so) and len(CHECKBOX.findall(reading.translation.markdown)) >= FEWEST_TASKS


def _lists_epics(reading: Reading) -> bool:
    epics = sum(bool(EPIC_HEADING.match(section.title)) for section in reading.outline.sections)
    return bool(EPICS.search(reading.source.path.lower())) and epics >= FEWEST_EPICS


def _is_a_digest(reading: Reading) -> bool:
    return bool(DIGEST.search(reading.source.path.lower()) and reading.outline.blocks)


def _no_roadmap(what: str) -> Recognition:
    return Recognition(None, f"it {what}, and is not called a roadmap", doubtful=True, nearest="roadmap")


TESTS = (
    (_is_someone_elses, None),
    (_is_a_board, _no_roadmap("is a list of tasks")),
    (_lists_epics, _no_roadmap("lists epics")),
    (_is_a_digest, Recognition(None, "it sums up solved problems, which would be counted twice", doubtful=True)),
)
FORMAT = Format("unread", PATHS, tests=TESTS)
