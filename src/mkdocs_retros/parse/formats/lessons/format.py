"""A lesson file: a running log of mistakes and their rules, such as `tasks/lessons.md` or `.jules/bolt.md`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.paths import TEXT_ENDINGS, Paths, name_words
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.model.document import Document
from mkdocs_retros.model.entries import Action, Change, Friction, Stage, Win
from mkdocs_retros.parse import kinds
from mkdocs_retros.parse.formats.lessons.lesson import RULES, TROUBLE, Lesson
from mkdocs_retros.parse.formats.lessons.listing import CALLED_A_LESSON, is_one_account, lessons_of, top_section
from mkdocs_retros.parse.formats.retro.labels import taxonomy
from mkdocs_retros.parse.formats.retro.reader import Findings, with_findings
from mkdocs_retros.parse.formats.retro.sections import is_staged
from mkdocs_retros.parse.markdown.blocks import Block
from mkdocs_retros.parse.markdown.entries import Entry, bold_opening
from mkdocs_retros.parse.markdown.fields import Span
from mkdocs_retros.parse.markdown.outline import Annotations
from mkdocs_retros.parse.reading import Format, Reading, Recognition, Translation, once
from mkdocs_retros.text.dates import find_moment
from mkdocs_retros.text.headings import Vocabulary
from mkdocs_retros.text.markdown import marking_code
from mkdocs_retros.text.mentions import issue_numbers
from mkdocs_retros.text.sentences import first_sentence, joined
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import has, means

LONGEST_STAGE_NAME = 80
# Of a long account, so many paragraphs state the problem.
OPENING = 2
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
# Of the lessons in a file with a likely name, at least one in this many tells of experience.
ONE_IN = 3
FEWEST_ESSAY_CHAPTERS, FEWEST_ESSAY_SECTIONS = 3, 30


@once
def whole_file(reading: Reading) -> Lesson:
    """All that stands below the title, as one lesson."""
    top = top_section(reading)
    blocks = tuple(block for block in top.content() if block is not (reading.heading and reading.heading.heading))
    return Lesson(Entry("paragraph", top, reading.outline.blocks[0], blocks))


class LessonReader:
    """Gathers the findings of one file. `targets` are the files in which its rules stand."""

    def __init__(self, reading: Reading, targets: tuple[str, ...] = ()) -> None:
        self._reading, self._outline, self._targets = reading, reading.outline, targets
        self._annotations = Annotations(reading.outline)
        self._found = Findings(annotations=self._annotations, answered=True)

    def log(self, lessons: Sequence[Lesson]) -> Findings:
        """Many lessons. A stage is those of one day, or else of one heading, so that git can date each."""
        for _, group in groupby(lessons, lambda lesson: lesson.date.day if lesson.date else lesson.entry.section):
            together = list(group)
            self._found.stages.append(self._stage(together[0]))
            for lesson in together:
                self._add(lesson)
        return self._found

    def account(self, title: str) -> Findings:
        """A file that is one lesson. Its title and the statement of its problem are the friction item."""
        lesson = whole_file(self._reading)
        self._found.stages.append(Stage(name="Lesson", line=lesson.entry.section.line, reviewed=True))
        problem = lesson.under(TROUBLE)
        told = _opening(problem) or _opening(lesson.apart_from())
        self._add_friction(problem[0].block if problem else lesson.entry.head, told, title)
        self._add_change(lesson.under(lesson.rule_kind))
        return self._found

    def problems(self, problems: Sequence[Lesson], *, share_a_rule: bool) -> Findings:
        """Several problems of one piece of work, each with its rule, or else with that of the whole file."""
        self._found.stages.append(Stage(name="Lessons", line=problems[0].entry.line, reviewed=True))
        for problem in problems:
            self._add_friction(problem.entry.head, _opening(problem.apart_from(*RULES)))
        for lesson in [whole_file(self._reading)] if share_a_rule else problems:
            self._add_change(lesson.under(lesson.rule_kind))
        return self._found

    def _stage(self, first: Lesson) -> Stage:
        section, source = first.entry.section, self._outline.source
        return Stage(
            name=section.title[:LONGEST_STAGE_NAME] or "Lessons",
            line=first.entry.line,
            stated_at=first.date.value if first.date else None,
            reviewed=True,
            anchor=section.anchor,
            heading=source[section.line - 1] if section.heading and section.line <= len(source) else "",
        )

    def _add(self, lesson: Lesson) -> None:
        found, head = self._found, lesson.entry.head
        if lesson.role == "win":
            found.wins.append(Win(**self._entry(head, lesson.apart_from(), f"win-{len(found.wins) + 1}")))
        elif lesson.role == "change":
            self._add_change(lesson.apart_from())
        elif lesson.role == "action":
            entry = self._entry(head, lesson.apart_from(), f"action-{len(found.actions) + 1}")
            found.actions.append(Action(**entry, done=lesson.entry.checked, issues=issue_numbers(entry["text"])))
        else:
            rule = lesson.under(lesson.rule_kind)
            self._add_friction(head, lesson.apart_from(lesson.rule_kind) or rule)
            self._add_change(rule or self._order(lesson))

    def _order(self, lesson: Lesson) -> list[Span]:
        """With no field for it, the rule is a heading or a bold opening that gives an order: "Pin versions."."""
        title = lesson.parts[0][1]
        if not means(title.text.partition(" ")[0].partition("n'")[0], "order"):
            return []
        if lesson.is_headed:
            return [title]
        end = title.start + len(first_sentence(title.text))
        return [replace(title, end=end)] if bold_opening(lesson.entry.lead) else []

    def _add_friction(self, head: Block, told: Sequence[Span], title: str = "") -> None:
        number = len(self._found.frictions)
        entry = self._entry(head, told, f"friction-{number + 1}")
        labels = taxonomy(self._reading.rules.labels).inferred(entry["text"])
        entry["text"] = joined([text for text in (title, entry["text"]) if text])
        self._annotations.mark(
            next((s.block.lead for s in told if s.block.kind == "paragraph"), None), (), labels, number
        )
        self._found.frictions.append(Friction(**entry, labels=labels, inferred=bool(labels)))

    def _add_change(self, rule: Sequence[Span]) -> None:
        if rule:
            entry = self._entry(rule[0].block, rule, f"change-{len(self._found.changes) + 1}")
            entry["line"] = rule[0].line
            self._found.changes.append(Change(**entry, targets=self._targets))

    def _entry(self, head: Block, spans: Sequence[Span], anchor: str) -> dict[str, Any]:
        """What every kind of entry has. Code is in its text only if there is nothing else."""
        prose, title = self._outline.prose, self._reading.heading
        texts = [span.text for span in spans if span.is_prose] or [span.text for span in spans]
        return {
            "text": flat(joined(texts)),
            "html": prose.excerpt("".join(span.html(prose) for span in spans)),
            "stage": len(self._found.stages) - 1,
            "line": head.line,
            # The page draws the title itself, with an anchor of its own.
            "anchor": title.anchor if title and head is title.heading else self._annotations.anchor(head.token, anchor),
        }


def _opening(spans: Sequence[Span]) -> list[Span]:
    return [span for span in spans if span.is_prose][:OPENING]


def translate(source: Source, text: str, words: Vocabulary, report: Report) -> Translation | None:
    """Keep each field on its line, where Markdown would run them together."""
    if not (PATHS.matches(source.path) and ABOVE_A_FIELD.search(text)):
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
