"""A plan: how one piece of work is to be done."""

import re
from dataclasses import replace

from mkdocs_retros.collect.discovery import name_words
from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.format import Format, Recognition
from mkdocs_retros.parse.formats.roadmap.format import with_steps
from mkdocs_retros.parse.formats.roadmap.shapes import Shape, find_shapes
from mkdocs_retros.parse.metadata.names import calls_it, names_another_plan
from mkdocs_retros.parse.reading import Reading
from mkdocs_retros.text.vocabulary import normal

# "Retry the sync: implementation plan", a title that makes a plan of a file with any name
OWN_TITLE = "implementation plan"
# "docs/sprint-3-planning.md", "sprints/sprint3/planning.md", "sprint_planning_3.md"
SPRINT_PLANNING = re.compile(
    r"(?:sprint|iteration)(?:[-_ ]?\d{1,3}[-_ /](?:sprint[-_ ]?)?planning|[-_ ]?planning[-_ ]\d+)\."
)
# "openspec/changes/add-search/tasks.md", which is named by its folder
CHANGE_TASKS = re.compile(r"(?:^|/)openspec/changes/(?:archive/)?(?:\d{4}-\d\d-\d\d-)?(?P<name>[^/]+)/tasks\.md$")
PATHS = Paths(
    TEXT_ENDINGS, pattern=re.compile(f"{SPRINT_PLANNING.pattern}|{CHANGE_TASKS.pattern}"), hints=(((OWN_TITLE,),),)
)
# "- [ ] Add the index"
CHECKBOX = re.compile(r"^ {0,8}[-*+] \[[ xX]\] ", re.MULTILINE)
# "plan-retry-the-sync", and not "plan-review"
NAMED_FIRST = re.compile(r"(?i)plan[-_ ](?!review|check|mode|template|command)")
# "PLAN", "T01-PLAN", in capitals as no page of a site is
OWN_NAME = re.compile(r"(?:[A-Z]?\d[\d.-]{0,12}-)?PLAN")
LONGEST_PRICE_PAGE = 5000
ANOTHER_PLAN = Recognition(None, "it is no plan of work")
# "tests/import/large/plan.md"; not "tests/PLAN.md" or "tests/plans/load.md", which plan the tests themselves
IN_A_TEST_CASE = re.compile(r"(?:^|/)(?:tests?|__tests__)/(?!(?:[^/]+/)?(?:docs?|(?:\w+-)?plans?)/)[^/]+/")
TEST_INPUT = Recognition(None, "it lies in a test's folder, with no date or issue", doubtful=True, nearest="plan")
# the breaks in "Tide tables — Research" and "Research: tide tables"
TITLE_BREAK = re.compile(r"[:—–(]| - ")


def recognise(reading: Reading) -> Recognition | None:
    """A plan by its path or its title, unless its content says otherwise."""
    if reading.suggested != "plan" and not _is_called_a_plan(reading):
        return None
    if verdict := kinds.vouched(reading, "plan") or kinds.objection(reading, filled=False):
        return verdict
    if _is_another_plan(reading) or reading.words.means(reading.stem, "beside_plans") or _is_groundwork(reading):
        return ANOTHER_PLAN
    verdict = _by_name(reading)
    return TEST_INPUT if verdict.kind and _is_a_tests_input(reading) else verdict


def _by_name(reading: Reading) -> Recognition:
    if kinds.lies_in_its_folder(reading, "plan"):
        return Recognition("plan", "it lies in a folder of plans")
    if kinds.is_prompt(reading):
        return kinds.PROMPT
    if kinds.in_a_manual(reading) and not _tracks_work(reading):
        return kinds.GUIDE
    if kinds.is_titled(reading, "plan") or PATHS.matches(reading.source.path):
        return Recognition("plan", "its name or its title calls it a plan")
    if OWN_NAME.fullmatch(reading.stem):
        return Recognition("plan", "it has the name that agents give a plan")
    is_named = calls_it(reading.stem, "plan", reading.words) or NAMED_FIRST.match(reading.stem)
    if is_named and _has_a_plans_shape(reading):
        return Recognition("plan", "it has a plan's name and sections")
    return kinds.ONLY_NAMED


def _is_called_a_plan(reading: Reading) -> bool:
    if reading.suggested or reading.source.clues.included:
        return False
    if PATHS.matches(reading.source.path):
        return True
    return OWN_TITLE in reading.title.lower() and kinds.is_titled(reading, "plan") and _has_a_plans_shape(reading)


def _is_a_tests_input(reading: Reading) -> bool:
    path = reading.source.path.lower()
    return bool(IN_A_TEST_CASE.search(path)) and "docs/" not in path and not kinds.is_dated(reading)


def _is_groundwork(reading: Reading) -> bool:
    """True of "Tides — Research" in `tides-research.md`. Not of "Add deep research", which is work to be done."""
    ending = name_words(reading.stem).rpartition("-")[2]
    if not reading.words.means(ending, "groundwork") or kinds.is_titled(reading, "plan"):
        return False
    parts = (part for part in TITLE_BREAK.split(reading.title) if ending in normal(part).split())
    return any(reading.words.only(part, "groundwork_title") for part in parts)


def _is_another_plan(reading: Reading) -> bool:
    """A query plan or a price plan, unless it is the plan of some work on those."""
    if any(char.isdigit() for char in reading.stem) or reading.matter.get("issue"):
        return False
    names = (*reading.source.path.split("/")[-2:], reading.title)
    if any(names_another_plan(name, reading.words) for name in names):
        return not _tracks_work(reading)
    text = kinds.running_text(reading)
    return len(text) < LONGEST_PRICE_PAGE and reading.words.has(text, "selling") and not _has_a_plans_shape(reading)


def _has_a_plans_shape(reading: Reading) -> bool:
    headings = (section.title for section in reading.outline.sections if section is not reading.heading)
    return any(reading.words.has(title, "plan_heading") for title in headings) or _tracks_work(reading)


def _tracks_work(reading: Reading) -> bool:
    return bool(CHECKBOX.search(reading.translation.markdown) or _shapes(reading))


def read(reading: Reading, document: Document) -> Document:
    """Add the steps, where the plan tracks any."""
    change = CHANGE_TASKS.search(reading.source.path)
    has_title = reading.matter.get("title") or (reading.heading and reading.heading.level == 1)
    if change and (not has_title or document.title.lower() == "tasks"):
        document = replace(document, title=change["name"].replace("-", " ").capitalize())
    return with_steps(reading, document, _shapes(reading))


def _shapes(reading: Reading) -> list[Shape]:
    # The numbered steps of one issue's plan are its recipe, not work to be tracked.
    is_task_list = reading.source.path.endswith("tasks.md")
    return find_shapes(reading.outline, reading.heading, formal_only=not is_task_list)


FORMAT = Format("plan", PATHS, recognise=recognise, read=read)
