"""Where each lesson of a file begins: at a heading, a bullet, a paragraph in bold or a table's row."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from markdown_it.token import Token

from mkdocs_retros.parse.lessons.fields import (
    FILING,
    RULE_FIELDS,
    TROUBLE,
    Piece,
    field_named,
    opening_field,
    pieces,
    pieces_of_section,
)
from mkdocs_retros.parse.markdown.blocks import KNOWN_LINE, LISTS, Block, Section, list_items
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.parse.retro.blank_entries import is_placeholder, says_nothing
from mkdocs_retros.parse.text.dates import Moment, find_moment

# "3. ", "Lesson 3: ", "L-014 — ", "[LRN-20260107-001] "
NUMBER = re.compile(r"(?:\[[A-Z]{1,6}-[\w-]{1,24}\]|(?:[^\W\d]{1,8}[\s-]?)?#?\d{1,4}(?:[.):：]|\s[—–·-]))(?:\s|$)")
# "Lesson 3: " or "F-014", which say that other headings are not lessons
CALLED_A_LESSON = re.compile(r"(?i:lesson|learning)\s#?\d|[A-Z]{1,3}-0\d")
# what a template leaves blank: "YYYY-MM-DD", "[Short title]", "<title>"
BLANK_TITLE = re.compile(r"YYYY|\[(?:[Dd]ate|DATE)\]|^[\[<{][^\d\]>}]{1,40}[\]>}]$")
# "**Pin versions.** …", "✅ **Pin versions**"
BOLD_OPENING = re.compile(r"[^\w\s*]{0,3} ?(?:\*\*|__)")
# a first line such as "**The cache outlives a deploy** (2026-03-02)"; not "**What we tried first:**"
TITLE_IN_BOLD = re.compile(r"\*\*([^\n]{1,200}?[^:\n])\*\*(?: \W{1,2}\d[^\n]{0,40})? {0,4}(?:\n|$)")
# "**I trusted a stale build.** It …"; not "**Root cause.** It …"
SENTENCE_IN_BOLD = re.compile(r"\*\*(?:[^\s*]{1,60}\s){3}[^*]{1,200}\.\*\* ")
# "(add yours here)", "No patterns seen yet", "Most common blocker: N/A"
ONLY_A_REMARK = re.compile(r"\([^()]{1,80}\)\.?|No [\w ]{1,40} yet\.?|[\w -]{1,40}: (?:N/A|TBD)")
AROUND_A_DATE = " \t—–-:：,|·[]()（）"
MOST_WORDS_IN_A_TOPIC, MOST_WORDS_IN_A_LABEL = 5, 3
LONGEST_LEAD_IN = 100
FEWEST_FORMAL = 3
FEWEST_ESSAY_CHAPTERS, FEWEST_ESSAY_PARTS = 3, 30
MOST_POINTS_OF_A_LESSON = 6
DATE_REACH = 60


@dataclass(frozen=True)
class Lesson:
    """One entry of a lesson file, before it is split into what hurt and its rule."""

    line: int
    holder: Token  # the tag that takes its anchor
    pieces: tuple[Piece, ...]
    section: Section  # its own, or the one in which it is listed
    date: Moment | None = None
    role: str = "friction"
    titled: bool = False  # the section is its own

    @property
    def has_fields(self) -> bool:
        """Whether it names what went wrong or its rule, as no topic of a course does."""
        return any(piece.field in (*RULE_FIELDS, TROUBLE) for piece in self.pieces)


@dataclass(frozen=True)
class _Above:
    """What the headings above a lesson say of it."""

    date: Moment | None = None
    role: str = "friction"


@dataclass
class LessonLister:
    """Finds the lessons under a file's title."""

    outline: Outline
    title: Section | None

    def lessons(self) -> list[Lesson]:
        """Every lesson, in the file's order."""
        found = [lesson for lesson in self._in_group(self.outline.root, _Above()) if not self._is_blank(lesson)]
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

    def _stands_beside_formal(self, lesson: Lesson) -> bool:
        """A bare topic such as "Why this stack?" does only if it speaks of experience, and a summary never."""
        words = self.outline.words
        if not lesson.titled and words.means(lesson.section.title, "lesson_recap"):
            return False
        if _is_formal(lesson) or self._role(lesson.section):
            return True
        if not lesson.titled:
            return False
        is_named = not _is_topic(lesson.section) or lesson.role != "friction"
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
        return section.role == "friction" and not section.is_stand_in and _is_topic(section)

    def _tells_of_trouble(self, lesson: Lesson) -> bool:
        is_called_one = any(self.outline.words.has(s.title, "lesson_names") for s in self._headings_over(lesson))
        return is_called_one or any(piece.field == TROUBLE for piece in lesson.pieces)

    def _headings_over(self, lesson: Lesson) -> list[Section]:
        return [section for section in lesson.section.upwards() if section is not self.title]

    def is_unmarked_essay(self, lessons: list[Lesson]) -> bool:
        """Whether these are only the many sections of a project's story, few of which are marked as a lesson."""
        top = self.title or self.outline.root
        chapters = sum(self.outline.words.has(child.title, "essay_chapters") for child in top.children)
        if chapters < FEWEST_ESSAY_CHAPTERS or len(lessons) < FEWEST_ESSAY_PARTS:
            return False
        marked = sum(bool(one.has_fields or CALLED_A_LESSON.match(one.section.title)) for one in lessons)
        dated = sum(bool(one.date) for one in lessons)
        return max(marked, dated) * 2 < len(lessons)

    def is_one_account(self) -> bool:
        """Whether the file tells of one problem and its solution, each in a section."""
        top = self.title or self.outline.root
        names = [" ".join(child.title.split()[:2]) for child in top.children if child.level < KNOWN_LINE]
        fields = [field_named(name, self.outline.words) for name in names]
        return TROUBLE in fields[:2] and fields.count(TROUBLE) <= 2 and "lesson_fix" in fields

    def whole_file(self) -> Lesson:
        """The file as one lesson."""
        top = self.title or self.outline.root
        found = tuple(pieces_of_section(top, self.outline.words))
        holder = next((piece.block for piece in found if piece.field == TROUBLE), self.outline.blocks[0])
        return Lesson(holder.line, holder.token, found, top)

    def _in_section(self, section: Section, above: _Above) -> Iterator[Lesson]:
        if section is self.title and not self._is_first_lesson(section):
            yield from self._in_group(section, above)
            return
        if self._is_preface(section):
            # Entries are often appended, one level down, to a file that ends with a section on their format.
            for child in filter(_is_dated, section.children):
                yield from self._in_section(child, above)
            return
        role = self._role(section)
        above = _Above(_day_in(section.title) or above.date, role or above.role)
        if not section.heading or role or not self._is_one_lesson(section):
            yield from self._in_group(section, above)
            return
        body = tuple(pieces_of_section(section, self.outline.words))
        date = _filed_day(body) or above.date
        found = (_title_piece(section.heading), *body)
        yield Lesson(section.line, section.heading.token, found, section, date, above.role, titled=True)

    def _in_group(self, section: Section, above: _Above) -> Iterator[Lesson]:
        below = [lesson for child in section.children for lesson in self._in_section(child, above)]
        # Above the first section of lessons, text that leads into a list says how to keep the file.
        is_top = section is self.title or section.parent is None
        is_preface = is_top and any(block.kind not in LISTS for block in section.blocks[:1])
        for lesson in self._listed(section, above):
            if not (is_preface and below) or lesson.date or lesson.has_fields or _is_bold_bullet(lesson):
                yield lesson
        yield from below

    def _is_first_lesson(self, title: Section) -> bool:
        """In a file that has no title, the first lesson's heading looks like one."""
        if not (_is_dated(title) or NUMBER.match(title.title)):
            return False
        return self._has_own_fields(title) or any(map(self._is_field, title.children[:1]))

    def _role(self, section: Section) -> str | None:
        """What a heading such as "What worked" or "Rules" makes of the entries under it."""
        if self.outline.words.means(section.title, "lesson_rule"):
            return "change" if section.parent and len(section.parent.children) > 1 else "friction"
        role = self.outline.words.entry_role(section.title.partition(",")[0])
        return role if role != "lens" else None

    def _is_preface(self, section: Section) -> bool:
        words = self.outline.words
        if words.means(section.title.partition(" & ")[0], "lesson_preface") or BLANK_TITLE.search(section.title):
            return True
        if self._is_about_upkeep(section.title):
            return True
        if _is_topic(section) and words.has(section.title, "lesson_aside") and not self._has_own_fields(section):
            return True
        # "Rules" above "Open" and "Resolved" are those for keeping a log.
        is_first = section.parent is not None and section.parent.children[0] is section
        return is_first and self._role(section) == "change" and not section.children

    def _is_about_upkeep(self, title: str) -> bool:
        """True of "How to add an entry", and not of "Add an entry to the changelog"."""
        words = self.outline.words
        return words.only(title, "log_upkeep") and all(words.has(title, "log_upkeep", k) for k in ("verbs", "objects"))

    def _is_one_lesson(self, section: Section) -> bool:
        """A heading is a lesson's title, or else the topic or the day of several."""
        headed = [child for child in section.children if child.level < KNOWN_LINE]
        if not headed:
            return not self._lists_titles(section) and (
                self._has_own_fields(section) or not self._lists_lessons(section)
            )
        if any(self._role(child) == "win" for child in headed):
            return False
        named = [child for child in headed if self._is_field(child)]
        if len(named) >= min(2, len(headed)) or (headed[0] in named and _is_dated(section)):
            return True
        return self._has_own_fields(section) and not any(map(self._has_own_fields, headed))

    def _lists_titles(self, section: Section) -> bool:
        """Whether a section is a row of paragraphs that each have a title or a first sentence in bold."""
        blocks = [*section.blocks, *(child.heading for child in section.children if child.heading)]
        titles = [self._is_title_in_bold(block) for block in blocks]
        if sum(titles) > 1 and titles[0]:
            return True
        if _is_dated(section) or NUMBER.match(section.title) or self._has_own_fields(section):
            return False
        openings = (block.lead.content for block in section.blocks if block.kind == "paragraph" and block.lead)
        return sum(bool(SENTENCE_IN_BOLD.match(opening)) for opening in openings) >= FEWEST_FORMAL

    def _is_title_in_bold(self, block: Block) -> bool:
        """Whether a paragraph opens with a line in bold that is long enough to be a lesson's title."""
        found = TITLE_IN_BOLD.match(block.lead.content) if block.kind == "paragraph" and block.lead else None
        if not found or opening_field(block, self.outline.words) or NUMBER.match(found[1]):
            return False
        return len(found[1].split()) > MOST_WORDS_IN_A_LABEL

    def _is_field(self, section: Section) -> bool:
        """Not "Problem: the app crashes" with fields of its own below it, which is a lesson."""
        if not field_named(section.title, self.outline.words) or NUMBER.match(section.title):
            return False
        return ":" not in section.title.rstrip(":") or not self._has_own_fields(section)

    def _has_own_fields(self, section: Section) -> bool:
        words = self.outline.words
        lines = [child for child in section.children if child.level >= KNOWN_LINE]
        if any(field_named(child.title, words) for child in lines) or self._forms[_form_of(section)] > 1:
            return True
        # A bold line under a topic is a lesson's title, and the fields below it are that lesson's.
        parts = [section] if _is_topic(section) and not section.blocks else [section, *lines]
        if any(opening_field(block, words) for part in parts for block in part.blocks):
            return True
        items = [item for block in section.blocks[:2] for item in _items(block)]
        named = [opening_field(item, words) for item in items]
        if not any(named) or not (named[0] or _is_label(items[0])):
            return False
        # "- Mistake: …", "- Rule: …" are one lesson's fields, and "- Rule: …", "- Rule: …" are two lessons.
        return len(named) == 1 or (len(set(named)) > 1 and (named.count(named[0]) == 1 or not _is_topic(section)))

    @cached_property
    def _forms(self) -> Counter[tuple[str, ...]]:
        """How many sections have each form. Labels that come back under several headings are fields, known or not."""
        return Counter(filter(None, map(_form_of, self.outline.sections)))

    def _lists_lessons(self, section: Section) -> bool:
        blocks = [block for block in section.blocks if block.kind not in ("hr", "html_block")]
        is_topic = _is_topic(section)
        if not blocks:
            return is_topic
        if is_topic and len(blocks) > 1 and blocks[0].kind == "paragraph":
            if _opens_in_bold(blocks[0]) and _opens_in_bold(blocks[1]):
                return True
            if len(blocks[0].text) < LONGEST_LEAD_IN:
                del blocks[0]
        items = _items(blocks[0])
        if is_topic:
            return bool(items) or blocks[0].kind == "table"
        return len(items) > 1 and not NUMBER.match(section.title) and _stand_alone(items, section)

    def _listed(self, section: Section, above: _Above) -> Iterator[Lesson]:
        tables = (block for block in section.blocks if block.kind == "table")
        if rows := [row for table in tables for row in self._rows(table, section, above)]:
            yield from rows
            return
        for head, blocks in _runs(section.blocks, self.outline):
            if found := tuple(pieces(blocks, self.outline.words)):
                date = _day_at_an_end(found[0].text) or _filed_day(found)
                yield Lesson(head.line, head.token, found, section, date or above.date, above.role)

    def _rows(self, table: Block, section: Section, above: _Above) -> Iterator[Lesson]:
        header, *body = table.rows
        fields = [field_named(cell.text, self.outline.words) for cell in header.children]
        if not {TROUBLE, *RULE_FIELDS} & set(fields):
            return
        for row in body:
            cells = zip(fields, row.children, strict=False)
            found = tuple(Piece(name, cell, row.line) for name, cell in cells if name and cell.text)
            yield Lesson(row.line, row.token, found, section, _filed_day(found) or above.date, above.role)

    def _is_blank(self, lesson: Lesson) -> bool:
        """A title can be all of a lesson, if it is a sentence."""
        if lesson.titled and len(lesson.pieces[0].text.split()) > MOST_WORDS_IN_A_TOPIC:
            return False
        body = lesson.pieces[1:] if lesson.titled else lesson.pieces
        said = [piece.text for piece in body if piece.field != FILING and piece.is_prose]
        return all(_says_nothing(text, self.outline) for text in said)


def _says_nothing(text: str, outline: Outline) -> bool:
    return bool(ONLY_A_REMARK.fullmatch(text)) or is_placeholder(text) or says_nothing(text, outline.words)


def _runs(blocks: list[Block], outline: Outline) -> list[tuple[Block, list[Block]]]:
    """The block with which each lesson begins, and all of its blocks. What follows words in bold explains them."""
    runs: list[tuple[Block, list[Block]]] = []
    in_bold = False
    for before, block in zip([None, *blocks], blocks, strict=False):
        if _opens_in_bold(block) and not opening_field(block, outline.words) and not _is_label(block):
            runs.append((block, [block]))
            in_bold = True
        elif in_bold or (block.kind == "bullet_list" and before and before.kind == "ordered_list"):
            runs[-1][1].append(block)
        else:
            _add_bullets(runs, block, outline)
    return runs


def _add_bullets(runs: list[tuple[Block, list[Block]]], block: Block, outline: Outline) -> None:
    """A bullet such as "Rule: …" belongs to the one above it, unless that began in the same way."""
    for index, item in enumerate(_items(block)):
        name = opening_field(item, outline.words)
        if index and name and name != opening_field(runs[-1][0], outline.words):
            runs[-1][1].extend(item.children)
        else:
            runs.append((item, [*item.children]))


def _items(block: Block) -> list[Block]:
    return block.children if block.kind in LISTS else []


def _opens_in_bold(block: Block) -> bool:
    return bool(block.kind in ("paragraph", "list_item") and block.lead and BOLD_OPENING.match(block.lead.content))


def _stand_alone(items: list[Block], section: Section) -> bool:
    """Whether bullets are lessons of their own, though their heading is long enough to be one."""
    if all(map(_opens_in_bold, items)) or sum(bool(_day_at_an_end(item.text)) for item in items) * 2 > len(items):
        return True
    return len(items) > MOST_POINTS_OF_A_LESSON and not _is_dated(section)


def _is_beside(lesson: Lesson, other: Lesson) -> bool:
    return lesson.section.level == other.section.level or bool(CALLED_A_LESSON.match(lesson.section.title))


def _is_formal(lesson: Lesson) -> bool:
    if lesson.titled and NUMBER.match(lesson.section.title):
        return True
    return bool(lesson.date or lesson.has_fields or (not lesson.titled and _opens_in_bold(lesson.pieces[0].block)))


def _is_bold_bullet(lesson: Lesson) -> bool:
    return lesson.holder.type == "list_item_open" and _opens_in_bold(lesson.pieces[0].block)


def _form_of(section: Section) -> tuple[str, ...]:
    """The labels of its first two bullets, where each bullet has one of its own: "Bad: …", "Good: …"."""
    items = list_items(section.blocks[:2])
    labels = tuple(item.text.partition(":")[0] for item in items if _is_label(item))
    return labels[:2] if len(set(labels)) == len(items) > 1 else ()


def _is_label(block: Block) -> bool:
    """True of "**Areas**: docs | ci", a field that we do not know."""
    name, colon, _ = block.text.partition(":")
    return bool(colon) and len(name.split()) <= 2 and not any(char.isdigit() for char in name)


def _is_topic(section: Section) -> bool:
    """True of "Testing" and "Session 2026-02-04". Not of "3. Slow CI" or "2026-02-04: the cache was stale"."""
    if NUMBER.match(section.title) and not _is_dated(section):
        return False
    if date := find_moment(section.title):
        return len(section.title.replace(date.written, "").strip(AROUND_A_DATE).split()) <= 1
    return len(section.title.split()) <= MOST_WORDS_IN_A_TOPIC


def _is_dated(section: Section) -> bool:
    return _day_in(section.title) is not None


def _day_in(text: str) -> Moment | None:
    moment = find_moment(text)
    return moment if moment and moment.value else None


def _day_at_an_end(text: str) -> Moment | None:
    """A date that opens the text or stands in brackets. One in the middle of a sentence may be any day."""
    for part in (text, text[-DATE_REACH:]):
        if moment := _day_in(part):
            before = " ".join(part.split()).partition(moment.written)[0]
            if before.endswith(("(", "[", "（")) or (part is text and not before.strip(AROUND_A_DATE + "0123456789.")):
                return moment
    return None


def _filed_day(found: tuple[Piece, ...]) -> Moment | None:
    """The date in a field such as "Logged", or at the start of the text."""
    filed = (_day_in(piece.text) for piece in found if piece.field == FILING and piece.text[:1].isalnum())
    opening = _day_at_an_end(found[0].text[:DATE_REACH]) if found else None
    return opening or next((day for day in filed if day and len(day.written) >= len("2026-3-2")), None)


def _title_piece(heading: Block) -> Piece:
    """The heading without its number, or a date at either end."""
    text = heading.text
    start, end = 0, len(text)
    if (date := find_moment(text)) and not NUMBER.match(text):
        before, _, after = text.partition(date.written)
        if not before.strip(AROUND_A_DATE):
            start = len(text) - len(after.lstrip(AROUND_A_DATE))
        elif not after.strip(AROUND_A_DATE):
            end = len(before.rstrip(" —–-:,|·[(（"))
    if number := NUMBER.match(text, start):
        # After an id in brackets, one word is a category.
        start = end if text.startswith("[") and " " not in text[number.end() :] else number.end()
    return Piece(None, heading, heading.line, start, max(start, end))
