"""Which of the entries that a file lists are lessons."""

import re
from dataclasses import dataclass

from mkdocs_retros.parse.formats.lessons.fields import (
    FILING,
    TROUBLE,
)
from mkdocs_retros.parse.formats.lessons.lesson import Lesson
from mkdocs_retros.parse.formats.lessons.runs import opens_in_bold
from mkdocs_retros.parse.formats.lessons.titles import (
    MOST_WORDS_IN_A_TOPIC,
    NUMBER,
    is_topic,
    role_of,
)
from mkdocs_retros.parse.formats.retro.blank_entries import is_placeholder, says_nothing
from mkdocs_retros.parse.markdown.blocks import Section
from mkdocs_retros.parse.markdown.outline import Outline

# "Lesson 3: " or "F-014", which say that other headings are not lessons
CALLED_A_LESSON = re.compile(r"(?i:lesson|learning)\s#?\d|[A-Z]{1,3}-0\d")
# "(add yours here)", "No patterns seen yet", "Most common blocker: N/A"
ONLY_A_REMARK = re.compile(r"\([^()]{1,400}\)\.?|No [\w ]{1,40} yet\.?|[\w -]{1,40}: (?:N/A|TBD)")
FEWEST_FORMAL = 3
FEWEST_ESSAY_CHAPTERS, FEWEST_ESSAY_PARTS = 3, 30


@dataclass
class LessonSifter:
    """Leaves out what is blank, and the reminders and essays that stand beside a file's lessons."""

    outline: Outline
    title: Section | None

    def kept(self, listed: list[Lesson]) -> list[Lesson]:
        """The entries that are lessons, in the file's order."""
        found = [lesson for lesson in listed if not self._is_blank(lesson)]
        found = self._without_the_essay(found)
        called = [lesson for lesson in found if lesson.titled and CALLED_A_LESSON.match(lesson.section.title)]
        if len(called) >= FEWEST_FORMAL:
            return [
                lesson for lesson in found if lesson.titled and _is_formal(lesson) and _is_beside(lesson, called[0])
            ]
        formal = sum(lesson.titled and _is_formal(lesson) for lesson in found)
        if formal < FEWEST_FORMAL:
            return found
        # Beside lessons that are written up in full, plain lists are checklists and reminders.
        return [lesson for lesson in found if self._stands_beside_formal(lesson)]

    def is_unmarked_essay(self, lessons: list[Lesson]) -> bool:
        """Whether these are only the many sections of a project's story, few of which are marked as a lesson."""
        top = self.title or self.outline.root
        chapters = sum(self.outline.words.has(child.title, "essay_chapters") for child in top.children)
        if chapters < FEWEST_ESSAY_CHAPTERS or len(lessons) < FEWEST_ESSAY_PARTS:
            return False
        marked = sum(bool(one.has_fields or CALLED_A_LESSON.match(one.section.title)) for one in lessons)
        dated = sum(bool(one.date) for one in lessons)
        return max(marked, dated) * 2 < len(lessons)

    def _stands_beside_formal(self, lesson: Lesson) -> bool:
        """A bare topic such as "Why this stack?" does only if it speaks of experience, and a summary never."""
        words = self.outline.words
        if not lesson.titled and words.means(lesson.section.title, "lesson_recap"):
            return False
        if _is_formal(lesson) or role_of(lesson.section, self.outline.words):
            return True
        if not lesson.titled:
            return False
        is_named = not is_topic(lesson.section) or lesson.role != "friction"
        return is_named or any(words.has(piece.text, "experience") for piece in lesson.pieces[:3])

    def _without_the_essay(self, found: list[Lesson]) -> list[Lesson]:
        """A report that has a chapter of its problems tells of other things in the rest: its design, its plans."""
        top = self.title or self.outline.root
        chapters = {section for section in top.children if self._names_problems(section)}
        in_chapter = [not chapters.isdisjoint(lesson.section.upwards()) for lesson in found]
        if sum(in_chapter) < FEWEST_FORMAL:
            return found
        return [
            lesson
            for lesson, is_problem in zip(found, in_chapter, strict=True)
            if is_problem or lesson.role != "friction" or lesson.date or self._tells_of_trouble(lesson)
        ]

    def _names_problems(self, section: Section) -> bool:
        """True of "Critical issues encountered". Not of "Build issues", which is one topic among others."""
        return section.role == "friction" and not section.is_stand_in and is_topic(section)

    def _tells_of_trouble(self, lesson: Lesson) -> bool:
        is_called_one = any(self.outline.words.has(s.title, "lesson_names") for s in self._headings_over(lesson))
        return is_called_one or any(piece.field == TROUBLE for piece in lesson.pieces)

    def _headings_over(self, lesson: Lesson) -> list[Section]:
        return [section for section in lesson.section.upwards() if section is not self.title]

    def _is_blank(self, lesson: Lesson) -> bool:
        """A title can be all of a lesson, if it is a sentence."""
        if lesson.titled and len(lesson.pieces[0].text.split()) > MOST_WORDS_IN_A_TOPIC:
            return False
        body = lesson.pieces[1:] if lesson.titled else lesson.pieces
        said = [piece.text for piece in body if piece.field != FILING and piece.is_prose]
        return all(_says_nothing(text, self.outline) for text in said)


def _says_nothing(text: str, outline: Outline) -> bool:
    return bool(ONLY_A_REMARK.fullmatch(text)) or is_placeholder(text) or says_nothing(text, outline.words)


def _is_beside(lesson: Lesson, other: Lesson) -> bool:
    return lesson.section.level == other.section.level or bool(CALLED_A_LESSON.match(lesson.section.title))


def _is_formal(lesson: Lesson) -> bool:
    if lesson.titled and NUMBER.match(lesson.section.title):
        return True
    return bool(lesson.date or lesson.has_fields or (not lesson.titled and opens_in_bold(lesson.pieces[0].block)))
