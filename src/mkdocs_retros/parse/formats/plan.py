"""A plan: how one piece of work is to be done."""

import re
from dataclasses import replace

from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.formats.roadmap.format import whole_file, with_steps
from mkdocs_retros.parse.formats.roadmap.names import FORMAL_CODE
from mkdocs_retros.parse.formats.roadmap.shapes import StepEntry
from mkdocs_retros.parse.reading import Format, Reading, Recognition, once
from mkdocs_retros.text.strings import has_digit
from mkdocs_retros.text.vocabulary import has

# "Retry the sync: implementation plan", a title that makes a plan of a file with any name
OWN_TITLE = "implementation plan"
# "docs/sprint-3-planning.md", "sprints/sprint3/planning.md", "sprint_planning_3.md"
SPRINT_PLANNING = r"(?:sprint|iteration)(?:[-_ ]?\d{1,3}[-_ /](?:sprint[-_ ]?)?planning|[-_ ]?planning[-_ ]\d+)\."
# "openspec/changes/add-search/tasks.md", which is named by its folder
CHANGE_TASKS = re.compile(r"(?:^|/)openspec/changes/(?:archive/)?(?:\d{4}-\d\d-\d\d-)?(?P<name>[^/]+)/tasks\.md$")
PATHS = Paths(TEXT_ENDINGS, pattern=re.compile(f"{SPRINT_PLANNING}|{CHANGE_TASKS.pattern}"), hints=(((OWN_TITLE,),),))
# "- [ ] Add the index"
CHECKBOX = re.compile(r"^ {0,8}[-*+] \[[ xX]\] ", re.MULTILINE)
# "plan-retry-the-sync", and not "plan-review"
NAMED_FIRST = re.compile(r"(?i)plan[-_ ](?!review|check|mode|template|command)")
# "PLAN", "T01-PLAN", in capitals as no page of a site is
OWN_NAME = re.compile(r"(?:[A-Z]?\d[\d.-]{0,12}-)?PLAN")
# "## T9: Pay", "- [ ] T9 Pay"
NINTH = re.compile(r"(?m)^[\Wx]{0,12}T9\b")
# what a plan with steps has somewhere: "WP03", "PR 2"
A_CODE = re.compile(rf"\b(?:{FORMAL_CODE.pattern}|PR ?\d)")


def _is_called_a_plan(reading: Reading) -> bool:
    """By its path, or by a title that ends in "implementation plan"."""
    if reading.suggested or reading.source.clues.included:
        return reading.suggested == "plan"
    if PATHS.matches(reading.source.path):
        return True
    return OWN_TITLE in reading.title.lower() and kinds.is_titled(reading, "plan") and _has_a_plans_shape(reading)


def _is_a_manuals_page(reading: Reading) -> bool:
    return kinds.in_a_manual(reading) and not _tracks_work(reading)


def _has_a_plans_title(reading: Reading) -> bool:
    return kinds.is_titled(reading, "plan") or PATHS.matches(reading.source.path)


def _has_an_agents_name(reading: Reading) -> bool:
    return bool(OWN_NAME.fullmatch(reading.stem))


def _has_a_plans_name_and_shape(reading: Reading) -> bool:
    is_named = kinds.calls_it(reading.stem, "plan") or NAMED_FIRST.match(reading.stem)
    return bool(is_named) and _has_a_plans_shape(reading)


def _is_another_plan(reading: Reading) -> bool:
    """A query plan or a price plan, unless it is the plan of some work on those."""
    if has_digit(reading.stem) or reading.matter.get("issue"):
        return False
    names = (*reading.source.path.split("/")[-2:], reading.title)
    return any(map(kinds.names_another_plan, names)) and not _tracks_work(reading)


def _has_a_plans_shape(reading: Reading) -> bool:
    headings = (section.title for section in reading.outline.sections if section is not reading.heading)
    return any(has(title, "plan_heading") for title in headings) or _tracks_work(reading)


def _tracks_work(reading: Reading) -> bool:
    return bool(CHECKBOX.search(reading.translation.markdown) or _steps(reading))


def read(reading: Reading, document: Document) -> Document:
    """Add the steps, where the plan tracks any."""
    change = CHANGE_TASKS.search(reading.source.path)
    has_title = reading.matter.get("title") or (reading.heading and reading.heading.level == 1)
    if change and (not has_title or document.title.lower() == "tasks"):
        document = replace(document, title=change["name"].replace("-", " ").capitalize())
    return with_steps(reading, document, whole_file(reading), steps) if (steps := _steps(reading)) else document


@once
def _steps(reading: Reading) -> list[StepEntry]:
    """Those with a tool's codes, since the numbered steps of one issue's plan are its recipe. A task list has any."""
    is_task_list = reading.source.path.endswith("tasks.md")
    if not (is_task_list or A_CODE.search(reading.translation.markdown)):
        return []
    found = whole_file(reading).steps()
    # After "T9", "T10" is the author's own count and no tool's code. To keep it would count only the last few.
    has_own_count = bool(NINTH.search(reading.translation.markdown))
    named = [(step, step.name) for step in found if step.name and not (has_own_count and step.name.id[0] == "T")]
    headed = [step for step, name in named if step.entry.form == "heading" and (name.is_formal or name.word == "PR")]
    boxed = [step for step, name in named if step.has_a_box and name.is_formal]
    return headed or boxed or (found if is_task_list else [])


TESTS = (
    (lambda reading: not _is_called_a_plan(reading), None),
    (kinds.is_vouched_for, Recognition("plan", "its front matter or the `include` option says so")),
    *kinds.objections(),
    (_is_another_plan, Recognition(None, "it is no plan of work")),
    kinds.by_its_folder("plan"),
    (kinds.is_prompt, kinds.PROMPT),
    (_is_a_manuals_page, kinds.GUIDE),
    (_has_a_plans_title, Recognition("plan", "its name or its title calls it a plan")),
    (_has_an_agents_name, Recognition("plan", "it has the name that agents give a plan")),
    (_has_a_plans_name_and_shape, Recognition("plan", "it has a plan's name and sections")),
    (lambda _: True, kinds.ONLY_NAMED),
)
FORMAT = Format("plan", PATHS, tests=TESTS, read=read)
