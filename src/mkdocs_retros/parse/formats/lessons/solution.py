"""A solved problem: one lesson to a file, as in `docs/solutions/` or a folder of learnings."""

import re

from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.model.document import Document
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.format import Format, Recognition
from mkdocs_retros.parse.formats.lessons import format as lessons
from mkdocs_retros.parse.formats.lessons.fields import DETAIL, RULE_FIELDS, TROUBLE, field_named
from mkdocs_retros.parse.formats.lessons.lesson import Lesson
from mkdocs_retros.parse.formats.lessons.listing import LessonLister
from mkdocs_retros.parse.formats.lessons.reader import LessonReader
from mkdocs_retros.parse.formats.retro import format as retro
from mkdocs_retros.parse.formats.retro.labels import taxonomy
from mkdocs_retros.parse.reading import Reading

# "docs/solutions/logic-errors/rounding.md", "docs/lessons-learned/cache.md"
FOLDER = re.compile(r"(?:^|/)(?:(?:docs?|\.[\w-]+)/solutions|\.?learnings|\.?lessons(?P<sure>[-_]learn(?:ed|t))?)/")
# keys of front matter that only such a file has
OWN_KEYS = ("problem_type", "symptoms", "root_cause")
PATHS = Paths(TEXT_ENDINGS, pattern=FOLDER, hints=((("problem_type:",),),))
# "Troubleshooting: ", before the title of each
TITLE_PREFIX = re.compile(r"(?i)(?:troubleshooting|learning|lesson(?: learned)?|solution): ")
# "Bug 2: The cache outlives a deploy"
NUMBERED = re.compile(r"(?i)(?:problem|bug|issue|pattern|finding) #?(\d{1,2})(?:[:.]| [—–-]) ")
NO_SOLUTION = Recognition(None, "it has no headings for a problem and its solution", doubtful=True)


def recognise(reading: Reading) -> Recognition | None:
    """By its front matter, or in such a folder by the fields of a lesson."""
    folder = FOLDER.search(reading.source.path.lower())
    has_keys = "problem_type" in reading.matter.values or (folder and reading.matter.values.keys() & OWN_KEYS)
    if not (has_keys or folder) or not reading.outline.blocks or lessons.is_a_retro(reading):
        return None
    if not (has_keys or _is_a_lesson(reading, folder)):
        return NO_SOLUTION if _would_be_missed(reading, folder) else None
    if not reading.vouched_for and (objection := kinds.objection(reading, filled=False)):
        return objection
    return Recognition("retro", "it records one problem and its solution")


def _would_be_missed(reading: Reading, folder: re.Match[str] | None) -> bool:
    """Whether it is a dated page among solutions that no other format has a reason to read."""
    if not (folder and "solutions" in folder[0] and reading.date) or reading.suggested or reading.vouched_for:
        return False
    return not reading.findings.recognised


def _is_a_lesson(reading: Reading, folder: re.Match[str] | None) -> bool:
    """An exercise has a problem and a solution too, but no cause, date or rule."""
    fields = {piece.field for piece in _lesson(reading).pieces}
    if any(reading.words.means(section.title, "coursework") for section in reading.outline.sections):
        return False
    if folder and (folder["sure"] or "learnings" in folder[0]) and reading.date:
        return True
    is_particular = bool(reading.date or fields & {RULE_FIELDS[0], DETAIL})
    return TROUBLE in fields and bool(fields & set(RULE_FIELDS)) and is_particular


def _lesson(reading: Reading) -> Lesson:
    return LessonLister(reading.outline, reading.heading).whole_file()


def read(reading: Reading, document: Document) -> Document:
    """Add the problem as one friction item, and the way to prevent it as a change."""
    prefix = TITLE_PREFIX.match(document.title)
    reader = LessonReader(reading.outline, taxonomy(reading.rules.labels))
    if several := _several_problems(reading):
        return retro.with_findings(reading, document, reader.together(several))
    if numbered := _numbered_problems(reading):
        return retro.with_findings(reading, document, reader.with_one_rule(numbered, _lesson(reading)))
    found = reader.single(_lesson(reading), document.title[prefix.end() if prefix else 0 :])
    return retro.with_findings(reading, document, found)


def _several_problems(reading: Reading) -> list[Lesson]:
    """Those of a file with no solution of its own, in which each has its heading and its cure."""
    top, words = reading.heading or reading.outline.root, reading.words
    if any(field_named(child.title, words) in RULE_FIELDS for child in top.children):
        return []
    whole = []
    for lesson in LessonLister(reading.outline, reading.heading).lessons():
        fields = {piece.field for piece in lesson.pieces}
        if lesson.titled and fields & {TROUBLE, DETAIL} and fields & set(RULE_FIELDS):
            whole.append(lesson)
    return whole if len(whole) > 1 else []


def _numbered_problems(reading: Reading) -> list[Lesson]:
    """Those that the file counts off itself. Under "Root cause" or "Solution" they would be parts of one."""
    top = reading.heading or reading.outline.root
    lister = LessonLister(reading.outline, reading.heading)
    for parent in (top, *(child for child in top.children if field_named(child.title, reading.words) == TROUBLE)):
        numbered = {child: int(found[1]) for child in parent.children if (found := NUMBERED.match(child.title))}
        if len(numbered) > 1 and list(numbered.values()) == list(range(1, len(numbered) + 1)):
            return lister.one_each(numbered)
    return []


FORMAT = Format("solution", PATHS, recognise=recognise, read=read)
