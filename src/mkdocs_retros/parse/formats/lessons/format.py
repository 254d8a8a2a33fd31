"""A lesson file: a running log of mistakes and their rules, such as `tasks/lessons.md` or `.jules/bolt.md`."""

import itertools
import re
from dataclasses import replace

from mkdocs_retros.collect.discovery import Source, name_words
from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Stage
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.format import Format, Recognition
from mkdocs_retros.parse.formats.lessons.lesson import Lesson
from mkdocs_retros.parse.formats.lessons.listing import LessonLister
from mkdocs_retros.parse.formats.lessons.reader import LessonReader
from mkdocs_retros.parse.formats.lessons.sifting import LessonSifter
from mkdocs_retros.parse.formats.retro import format as retro
from mkdocs_retros.parse.formats.retro.labels import taxonomy
from mkdocs_retros.parse.formats.retro.reader import Findings
from mkdocs_retros.parse.formats.retro.stages import is_staged
from mkdocs_retros.parse.reading import Reading, Translation
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.vocabulary import Vocabulary

# "tasks/lessons.md", "docs/learnings/cache.md", ".jules/bolt.md"
PATHS = Paths(
    TEXT_ENDINGS,
    pattern=re.compile(r"lessons|lesson[-_ ]?learn|tasks/lesson\.|learnings|mistakes|friction|(?:^|/)\.jules/"),
)
# "lessons-learned", "agent-learnings", "friction-log": no course has such a file
SURE_NAME = re.compile(r"(?:^|-)(?:lessons?-?learn(?:ed|t)|frictions?(?:-?logs?)?(?:-archive)?$)")
# "lessons", "sprint-lessons-2", "mistakes": a course may have one
LIKELY_NAME = re.compile(r"(?:^|-)(?:lessons?|learnings|mistakes)(?:-log|-archive|[-\d]*)$")
# "014-login-friction"
TICKET_NAME = re.compile(r"(?:[a-z]{1,5}-?)?\d{2,5}-.+-friction")
# the folders in which agents keep their logs
LOG_FOLDER = re.compile(r"(?i)(?:^|/)\.(?:jules|learnings)/")
# a line of text with "**Action:** …" straight below it
ABOVE_A_FIELD = re.compile(r"^(?![#|`~\s])[^\n]*+(?<!\*\*)\n\*\*[^*\n]{1,30}(?::\*\*|\*\*:) \S", re.MULTILINE)
# "tasks/lessons/testing.md", a log for each topic
TOPICS_FOLDER = re.compile(r"(?i)(?:^|/)(?:lessons(?:[-_]learn(?:ed|t))?|learnings)/")
# "tasks/" or ".claude/memory/", where no course is kept
AGENTS_FOLDER = re.compile(r"(?i)(?:^|/)(?:tasks|memory|memory-bank|\.[\w-]+)/")
# "2026-01-05 - Ports", a heading that an agent left without its marks
BARE_TITLE = re.compile(r"^\d{4}-\d\d-\d\d [-—–] ", re.MULTILINE)
NOT_LESSONS = ("feature-requests",)
# Of the lessons in a file with a likely name, at least one in this many tells of experience.
ONE_IN = 3


def translate(source: Source, text: str, words: Vocabulary, report: Report) -> Translation | None:
    """Mark bare titles as headings, and keep each field on its line, where Markdown would run them together."""
    if LOG_FOLDER.search(source.path) and "\n#" not in text:
        text = BARE_TITLE.sub(r"## \g<0>", text)
    elif not (PATHS.matches(source.path) and ABOVE_A_FIELD.search(text)):
        return None
    lines, in_code = text.split("\n"), False
    for number, (line, following) in enumerate(itertools.pairwise(text.split("\n"))):
        in_code ^= line.lstrip().startswith(("```", "~~~"))
        if not in_code and ABOVE_A_FIELD.match(f"{line}\n{following}"):
            lines[number] = f"{line}  "
    return Translation("\n".join(lines))


def recognise(reading: Reading) -> Recognition | None:
    """A file that is named as a log of lessons, or lies in a folder of them, and whose entries read as such."""
    is_named = _is_named_a_log(reading)
    if not (is_named or TOPICS_FOLDER.search(reading.source.path)) or is_a_retro(reading):
        return None
    if reading.suggested in ("plan", "roadmap") and reading.source.clues.name:
        return None
    lessons = _lessons(reading)
    if not (is_named or _are_written_apart(reading, lessons) or _is_a_titled_list(reading, lessons)):
        return None
    if not lessons:
        return None if reading.suggested or reading.vouched_for else Recognition(None, "it has no lessons yet")
    if not reading.vouched_for and (objection := _objection(reading, lessons)):
        return objection
    return Recognition("retro", "it is a log of lessons")


def _is_named_a_log(reading: Reading) -> bool:
    name = name_words(reading.stem)
    if LOG_FOLDER.search(reading.source.path):
        return name not in NOT_LESSONS
    return bool(SURE_NAME.search(name) or LIKELY_NAME.search(name)) and not _is_a_ticket(reading)


def _is_a_ticket(reading: Reading) -> bool:
    """True of `014-login-friction.md`, where the word is only a part of one numbered problem's name."""
    if not TICKET_NAME.fullmatch(name_words(reading.stem)) or find_moment(reading.stem):
        return False
    is_tracked = "status" in reading.matter.values
    return is_tracked or LessonLister(reading.outline, reading.heading).is_one_account()


def _are_written_apart(reading: Reading, lessons: list[Lesson]) -> bool:
    """Whether most have a date or fields of their own, as the parts of one lesson or of a course do not."""
    apart = sum(bool(lesson.date or lesson.has_fields) for lesson in lessons)
    is_one_dated_entry = len(lessons) == 1 and lessons[0].date and lessons[0].section is not reading.heading
    if is_one_dated_entry and lessons[0].titled:
        return True
    return apart > max(1, len(lessons) // 2) and not LessonLister(reading.outline, reading.heading).is_one_account()


def _is_a_titled_list(reading: Reading, lessons: list[Lesson]) -> bool:
    """Whether it is only bullets, under a title such as "Build gotchas"."""
    are_bullets = len(lessons) > 1 and all(lesson.holder.type == "list_item_open" for lesson in lessons)
    return are_bullets and reading.words.has(reading.title, "lesson_titles")


def is_a_retro(reading: Reading) -> bool:
    """Whether the file is laid out as a retro, with its wins and its friction each in one section."""
    top = reading.heading or reading.outline.root
    roles = {reading.words.entry_role(section.title) for section in top.children}
    return is_staged(reading.outline) or {"win", "friction"} <= roles


def _objection(reading: Reading, lessons: list[Lesson]) -> Recognition | None:
    if verdict := kinds.objection(reading, filled=any(lesson.date for lesson in lessons)):
        return verdict
    if "templates/" in reading.source.path.lower() and not any(lesson.date for lesson in lessons):
        return kinds.TEMPLATE
    names = {name_words(reading.stem), name_words(reading.title)} - {"friction"}  # which physics has too
    if any(map(SURE_NAME.search, names)) or _is_a_titled_list(reading, lessons):
        return None
    is_course = any(reading.words.means(section.title, "coursework") for section in reading.outline.sections)
    told = sum(_tells_of_experience(reading, lesson) for lesson in lessons)
    if is_course or (told * ONE_IN < len(lessons) and not AGENTS_FOLDER.search(reading.source.path)):
        return Recognition(
            None, "its entries read as topics, and not as lessons from experience", doubtful=not is_course
        )
    return None


def _tells_of_experience(reading: Reading, lesson: Lesson) -> bool:
    if lesson.date or lesson.has_fields:
        return True
    return any(reading.words.has(piece.text, "experience") for piece in lesson.pieces[:3])


def _lessons(reading: Reading) -> list[Lesson]:
    return LessonLister(reading.outline, reading.heading).lessons()


def read(reading: Reading, document: Document) -> Document:
    """Add each lesson. Its rule is a change to this file."""
    reader = LessonReader(reading.outline, taxonomy(reading.rules.labels), targets=(document.path,))
    lister = LessonLister(reading.outline, reading.heading)
    if lister.is_one_account():
        return retro.with_findings(reading, document, reader.single(lister.whole_file(), document.title))
    lessons = lister.lessons()
    if LessonSifter(reading.outline, reading.heading).is_unmarked_essay(lessons):
        return _uncounted(reading, document)
    if reading.date and find_moment(f"{document.path} {document.title}") and not any(one.date for one in lessons):
        lessons = [replace(lesson, date=reading.date) for lesson in lessons]  # the lessons of one day
    found = reader.log(lessons)
    if not (reading.heading or reading.matter.get("title") or PATHS.matches(reading.stem)):
        document = replace(document, title=f"Lessons: {document.title}")
    return replace(retro.with_findings(reading, document, found), stages=tuple(found.stages), serial=True)


def _uncounted(reading: Reading, document: Document) -> Document:
    line = reading.heading.line if reading.heading else 1
    advice = 'begin the heading of each with "Lesson 1:", "Lesson 2:" and so on'
    reading.report.add(line, "nothing-recognised", f"it reads as an essay, so its lessons are not counted; {advice}")
    return retro.with_findings(reading, document, Findings(stages=[Stage(name="Lessons", line=line, reviewed=False)]))


FORMAT = Format("lessons", PATHS, translate, recognise, read)
