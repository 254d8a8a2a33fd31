"""A lesson file: a running log of mistakes and their rules, such as `tasks/lessons.md` or `.jules/bolt.md`."""

import re
from dataclasses import replace
from itertools import pairwise

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths, name_words
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Stage
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.format import Format, Recognition
from mkdocs_retros.parse.formats.lessons.listing import CALLED_A_LESSON, is_one_account, lessons_of, top_section
from mkdocs_retros.parse.formats.lessons.reader import LessonReader
from mkdocs_retros.parse.formats.retro.reader import Findings, with_findings
from mkdocs_retros.parse.formats.retro.stages import is_staged
from mkdocs_retros.parse.reading import Reading, Translation
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.fences import marking_code
from mkdocs_retros.text.headings import Vocabulary
from mkdocs_retros.text.vocabulary import has, means

# "tasks/lessons.md", "docs/learnings/cache.md", ".jules/bolt.md"
PATHS = Paths(
    TEXT_ENDINGS,
    pattern=re.compile(r"lessons|lesson[-_ ]?learn|tasks/lesson\.|learnings|mistakes|friction|(?:^|/)\.jules/"),
)
# "lessons-learned", "friction-log": no course has such a file
SURE_NAME = re.compile(r"(?:^|-)(?:lessons?-?learn(?:ed|t)|frictions?(?:-?logs?)?(?:-archive)?$)")
# "lessons", "sprint-lessons-2", "mistakes": a course may have one
LIKELY_NAME = re.compile(r"(?:^|-)(?:lessons?|learnings|mistakes)(?:-log|-archive|[-\d]*)$")
# ".jules/bolt.md", ".learnings/ERRORS.md", where agents keep their logs; not ".learnings/FEATURE_REQUESTS.md"
AGENTS_LOG = re.compile(r"(?i)(?:^|/)\.(?:jules|learnings)/(?!feature.requests\.)")
# "tasks/lessons/testing.md", a log for each topic
TOPICS_FOLDER = re.compile(r"(?i)(?:^|/)(?:lessons(?:[-_]learn(?:ed|t))?|learnings)/")
# "tasks/" or ".claude/memory/", where no course is kept
AGENTS_FOLDER = re.compile(r"(?i)(?:^|/)(?:tasks|memory|memory-bank|\.[\w-]+)/")
# a line of text with "**Action:** …" straight below it
ABOVE_A_FIELD = re.compile(r"^(?![#|`~\s])[^\n]*+(?<!\*\*)\n\*\*[^*\n]{1,30}(?::\*\*|\*\*:) \S", re.MULTILINE)
# "2026-01-05 - Ports", a heading that an agent left without its marks
BARE_TITLE = re.compile(r"^\d{4}-\d\d-\d\d [-—–] ", re.MULTILINE)
# Of the lessons in a file with a likely name, at least one in this many tells of experience.
ONE_IN = 3
FEWEST_ESSAY_CHAPTERS, FEWEST_ESSAY_SECTIONS = 3, 30


def translate(source: Source, text: str, words: Vocabulary, report: Report) -> Translation | None:
    """Mark bare titles as headings, and keep each field on its line, where Markdown would run them together."""
    if AGENTS_LOG.search(source.path) and "\n#" not in text:
        text = BARE_TITLE.sub(r"## \g<0>", text)
    elif not (PATHS.matches(source.path) and ABOVE_A_FIELD.search(text)):
        return None
    lines = (
        f"{line}  " if not is_code and ABOVE_A_FIELD.match(f"{line}\n{below}") else line
        for (line, is_code), (below, _) in pairwise(marking_code([*text.split("\n"), ""]))
    )
    return Translation("\n".join(lines))


def is_a_retro(reading: Reading) -> bool:
    """Whether the file is laid out as a retro, with its wins and its friction each in one section."""
    roles = {reading.words.entry_role(section.title) for section in (reading.heading or reading.outline.root).children}
    return is_staged(reading.outline) or {"win", "friction"} <= roles


def is_a_course(reading: Reading) -> bool:
    """Whether it has a section such as "Exercises"."""
    return any(means(section.title, "coursework") for section in reading.outline.sections)


def _is_no_log(reading: Reading) -> bool:
    """A log is named as one, or lies in a folder of lessons and holds several."""
    path, name = reading.source.path, name_words(reading.stem)
    is_ticket = name.endswith("-friction") and "status" in reading.matter.values
    is_named = AGENTS_LOG.search(path) or ((SURE_NAME.search(name) or LIKELY_NAME.search(name)) and not is_ticket)
    if not (is_named or (TOPICS_FOLDER.search(path) and _holds_a_topics_lessons(reading))):
        return True
    if is_a_retro(reading) or (reading.suggested in ("plan", "roadmap") and reading.source.clues.name):
        return True
    return not lessons_of(reading) and bool(reading.suggested or reading.vouched_for)


def _holds_a_topics_lessons(reading: Reading) -> bool:
    """Most have a date or fields, as the parts of one lesson or of a course do not; or the title says "Gotchas"."""
    lessons = lessons_of(reading)
    if len(lessons) == 1:
        return bool(lessons[0].date and lessons[0].is_headed and lessons[0].entry.section is not reading.heading)
    if _has_a_logs_title(reading) and lessons and all(lesson.entry.form == "bullet" for lesson in lessons):
        return True
    apart = sum(bool(lesson.date or lesson.has_fields) for lesson in lessons)
    return apart * 2 > len(lessons) and not is_one_account(reading)


def _has_a_logs_title(reading: Reading) -> bool:
    return has(reading.title, "lesson_titles")


def _has_a_dated_lesson(reading: Reading) -> bool:
    return any(lesson.date for lesson in lessons_of(reading))


def _lies_among_templates(reading: Reading) -> bool:
    return "templates/" in reading.source.path.lower() and not _has_a_dated_lesson(reading)


def _is_surely_named(reading: Reading) -> bool:
    names = {name_words(reading.stem), name_words(reading.title)} - {"friction"}  # which physics has too
    return any(map(SURE_NAME.search, names)) or _has_a_logs_title(reading)


def _lists_only_topics(reading: Reading) -> bool:
    told = [lesson.tells_of_experience for lesson in lessons_of(reading)]
    return sum(told) * ONE_IN < len(told) and not AGENTS_FOLDER.search(reading.source.path)


def read(reading: Reading, document: Document) -> Document:
    """Add each lesson. Its rule is a change to this file."""
    reader, lessons = LessonReader(reading, targets=(document.path,)), lessons_of(reading)
    if is_one_account(reading):
        return with_findings(reading, document, reader.account(document.title))
    if _is_an_essay(reading):
        return _uncounted(reading, document)
    is_of_one_day = find_moment(f"{document.path} {document.title}") or reading.matter.get("phase")
    if is_of_one_day and not _has_a_dated_lesson(reading):
        lessons = [replace(lesson, day_above=reading.date) for lesson in lessons]
    found = reader.log(lessons)
    if not (reading.heading or reading.matter.get("title") or PATHS.matches(reading.stem)):
        document = replace(document, title=f"Lessons: {document.title}")
    return replace(with_findings(reading, document, found), stages=tuple(found.stages), serial=True)


def _is_an_essay(reading: Reading) -> bool:
    """Whether it is a project's story in many sections, few of which are marked as a lesson."""
    lessons = lessons_of(reading)
    chapters = sum(has(child.title, "essay_chapters") for child in top_section(reading).children)
    marked = sum(bool(one.date or one.has_fields or CALLED_A_LESSON.match(one.entry.title)) for one in lessons)
    is_long = chapters >= FEWEST_ESSAY_CHAPTERS and len(reading.outline.sections) >= FEWEST_ESSAY_SECTIONS
    return is_long and marked * 2 < len(lessons)


def _uncounted(reading: Reading, document: Document) -> Document:
    line = top_section(reading).line
    advice = 'begin the heading of each with "Lesson 1:", "Lesson 2:" and so on'
    reading.report.add(line, "nothing-recognised", f"it reads as an essay, so its lessons are not counted; {advice}")
    return with_findings(reading, document, Findings(stages=[Stage(name="Lessons", line=line, reviewed=False)]))


LOG = Recognition("retro", "it is a log of lessons")
TOPICS = Recognition(None, "its entries read as topics, and not as lessons from experience")
TESTS = (
    (_is_no_log, None),
    (lambda reading: not lessons_of(reading), Recognition(None, "it has no lessons yet")),
    *kinds.objections(is_filled=_has_a_dated_lesson),
    (_lies_among_templates, kinds.TEMPLATE),
    (_is_surely_named, LOG),
    (is_a_course, TOPICS),
    (_lists_only_topics, replace(TOPICS, doubtful=True)),
    (lessons_of, LOG),
)
FORMAT = Format("lessons", PATHS, translate, read=read, tests=TESTS)
