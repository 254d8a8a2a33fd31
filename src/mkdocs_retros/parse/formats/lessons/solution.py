"""A solved problem: one lesson to a file, as in `docs/solutions/` or a folder of learnings."""

import re

from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.formats.lessons.format import LessonReader, is_a_course, is_a_retro, whole_file
from mkdocs_retros.parse.formats.lessons.lesson import DETAIL, RULE, RULES, TROUBLE, Lesson, field_kind
from mkdocs_retros.parse.formats.lessons.listing import lessons_of, top_section
from mkdocs_retros.parse.formats.retro.reader import findings, with_findings
from mkdocs_retros.parse.markdown.entries import entries
from mkdocs_retros.parse.reading import Format, Reading, Recognition, once
from mkdocs_retros.text.vocabulary import means

# "docs/solutions/logic-errors/rounding.md", "docs/lessons-learned/cache.md"
FOLDER = re.compile(r"(?:^|/)(?:(?:docs?|\.[\w-]+)/solutions|\.?learnings|\.?lessons(?:[-_]learn(?:ed|t))?)/")
# keys of front matter that only such a file has
OWN_KEYS = ("problem_type", "symptoms", "root_cause")
PATHS = Paths(TEXT_ENDINGS, pattern=FOLDER, hints=((("problem_type:",),),))
# "Bug 2: The cache outlives a deploy"
NUMBERED = re.compile(r"(?i)(?:problem|bug|issue|pattern|finding) #?(\d{1,2})(?:[:.]| [—–-]) ")


def _folder(reading: Reading) -> str:
    found = FOLDER.search(reading.source.path.lower())
    return found[0] if found else ""


@once
def _is_solved_problem(reading: Reading) -> bool:
    """By its front matter, or in such a folder by its fields. An exercise has no cause, date or rule."""
    folder, keys = _folder(reading), reading.matter.values.keys()
    if not (folder or "problem_type" in keys) or not reading.outline.blocks or is_a_retro(reading):
        return False
    if keys & OWN_KEYS:
        return True
    lesson = whole_file(reading)
    is_solved = lesson.under(TROUBLE) and lesson.under(*RULES) and (reading.date or lesson.under(RULE, DETAIL))
    return bool(is_solved or ("learn" in folder and reading.date)) and not is_a_course(reading)


def _would_be_missed(reading: Reading) -> bool:
    """Whether it is a dated page among solutions that no format has a reason to read."""
    if "solutions" not in _folder(reading) or reading.suggested or _is_solved_problem(reading):
        return False
    return bool(reading.date) and not findings(reading).recognised


def read(reading: Reading, document: Document) -> Document:
    """Add each problem as one friction item, and the way to prevent it as a change."""
    reader = LessonReader(reading)
    has_one_rule = any(field_kind(child.title) in RULES for child in top_section(reading).children)
    problems = _numbered_problems(reading) or ([] if has_one_rule else _problems_with_a_cure(reading))
    if len(problems) > 1:
        return with_findings(reading, document, reader.problems(problems, share_a_rule=has_one_rule))
    prefix, _, rest = document.title.partition(": ")  # "Troubleshooting: …"
    title = rest if rest and means(prefix, "solution_titles") else document.title
    return with_findings(reading, document, reader.account(title))


def _problems_with_a_cure(reading: Reading) -> list[Lesson]:
    return [one for one in lessons_of(reading) if one.is_headed and one.under(TROUBLE, DETAIL) and one.under(*RULES)]


def _numbered_problems(reading: Reading) -> list[Lesson]:
    """Those that the file counts off itself. Under "Root cause" or "Solution" they would be parts of one."""
    top = top_section(reading)
    for parent in (top, *(child for child in top.children if field_kind(child.title) == TROUBLE)):
        numbered = {e: int(found[1]) for e in entries(parent, ("heading",)) if (found := NUMBERED.match(e.title))}
        if len(numbered) > 1 and list(numbered.values()) == list(range(1, len(numbered) + 1)):
            return [Lesson(entry) for entry in numbered]
    return []


TESTS = (
    (_would_be_missed, Recognition(None, "it has no headings for a problem and its solution", doubtful=True)),
    (lambda reading: not _is_solved_problem(reading), None),
    *kinds.objections(),
    (_is_solved_problem, Recognition("retro", "it records one problem and its solution")),
)
FORMAT = Format("solution", PATHS, read=read, tests=TESTS)
