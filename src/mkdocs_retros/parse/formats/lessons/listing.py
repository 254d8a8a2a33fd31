"""Where each lesson of a file begins: at a heading, a bullet, a paragraph in bold or a table's row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from mkdocs_retros.parse.formats.lessons.fields import (
    RULE_FIELDS,
    TROUBLE,
    Piece,
    field_named,
    opening_field,
    pieces,
    pieces_of_section,
)
from mkdocs_retros.parse.formats.lessons.lesson import Lesson
from mkdocs_retros.parse.formats.lessons.runs import is_label, items_of, opens_in_bold, runs_of
from mkdocs_retros.parse.formats.lessons.sifting import CALLED_A_LESSON, FEWEST_FORMAL, LessonSifter
from mkdocs_retros.parse.formats.lessons.titles import (
    MOST_WORDS_IN_A_LABEL,
    NUMBER,
    day_at_an_end,
    day_in,
    filed_day,
    is_dated,
    is_topic,
    role_of,
    title_piece,
)
from mkdocs_retros.parse.markdown.blocks import KNOWN_LINE, LISTS, Block, Section, list_items
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.dates import Moment

# what a template leaves blank: "YYYY-MM-DD", "[Short title]", "<title>"
BLANK_TITLE = re.compile(r"YYYY|\[(?:[Dd]ate|DATE)\]|^[\[<{][^\d\]>}]{1,40}[\]>}]$")
# a first line such as "**The cache outlives a deploy** (2026-03-02)"; not "**What we tried first:**"
TITLE_IN_BOLD = re.compile(r"\*\*([^\n]{1,200}?[^:\n])\*\*(?: \W{1,2}\d[^\n]{0,40})? {0,4}(?:\n|$)")
# "**I trusted a stale build.** It …"; not "**Root cause.** It …"
SENTENCE_IN_BOLD = re.compile(r"\*\*(?:[^\s*]{1,60}\s){3}[^*]{1,200}\.\*\* ")
LONGEST_LEAD_IN = 100
MOST_POINTS_OF_A_LESSON = 6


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
        return LessonSifter(self.outline, self.title).kept(list(self._in_group(self.outline.root, _Above())))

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

    def one_each(self, sections: Iterable[Section]) -> list[Lesson]:
        """Each of these sections as one lesson."""
        return [self._titled(section, section.heading, _Above()) for section in sections if section.heading]

    def _in_section(self, section: Section, above: _Above) -> Iterator[Lesson]:
        if section is self.title and not self._is_first_lesson(section):
            yield from self._in_group(section, above)
            return
        if self._is_preface(section):
            # Entries are often appended, one level down, to a file that ends with a section on their format.
            for child in filter(is_dated, section.children):
                yield from self._in_section(child, above)
            return
        role = role_of(section, self.outline.words)
        above = _Above(day_in(section.title) or above.date, role or above.role)
        if not section.heading or role or not self._is_one_lesson(section):
            yield from self._in_group(section, above)
            return
        yield self._titled(section, section.heading, above)

    def _titled(self, section: Section, heading: Block, above: _Above) -> Lesson:
        body = tuple(pieces_of_section(section, self.outline.words))
        date = filed_day(body) or above.date
        found = (title_piece(heading), *body)
        return Lesson(section.line, heading.token, found, section, date, above.role, titled=True)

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
        if not (is_dated(title) or NUMBER.match(title.title)):
            return False
        return self._has_own_fields(title) or any(map(self._is_field, title.children[:1]))

    def _is_preface(self, section: Section) -> bool:
        words = self.outline.words
        if words.means(section.title.partition(" & ")[0], "lesson_preface") or BLANK_TITLE.search(section.title):
            return True
        if self._is_about_upkeep(section.title.partition("(")[0]):
            return True
        if is_topic(section) and words.has(section.title, "lesson_aside") and not self._has_own_fields(section):
            return True
        # "Rules" above "Open" and "Resolved" are those for keeping a log.
        is_first = section.parent is not None and section.parent.children[0] is section
        return is_first and role_of(section, self.outline.words) == "change" and not section.children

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
        if any(role_of(child, self.outline.words) == "win" for child in headed):
            return False
        if CALLED_A_LESSON.match(section.title) and not any(NUMBER.match(child.title) for child in headed):
            return True
        named = [child for child in headed if self._is_field(child)]
        if len(named) >= min(2, len(headed)) or (headed[0] in named and is_dated(section)):
            return True
        return self._has_own_fields(section) and not any(map(self._has_own_fields, headed))

    def _lists_titles(self, section: Section) -> bool:
        """Whether a section is a row of paragraphs that each have a title or a first sentence in bold."""
        blocks = [*section.blocks, *(child.heading for child in section.children if child.heading)]
        titles = [self._is_title_in_bold(block) for block in blocks]
        if sum(titles) > 1 and titles[0]:
            return True
        if is_dated(section) or NUMBER.match(section.title) or self._has_own_fields(section):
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
        parts = [section] if is_topic(section) and not section.blocks else [section, *lines]
        if any(opening_field(block, words) for part in parts for block in part.blocks):
            return True
        items = [item for block in section.blocks[:2] for item in items_of(block)]
        named = [opening_field(item, words) for item in items]
        if not any(named) or not (named[0] or is_label(items[0])):
            return False
        # "- Mistake: …", "- Rule: …" are one lesson's fields, and "- Rule: …", "- Rule: …" are two lessons.
        return len(named) == 1 or (len(set(named)) > 1 and (named.count(named[0]) == 1 or not is_topic(section)))

    @cached_property
    def _forms(self) -> Counter[tuple[str, ...]]:
        """How many sections have each form. Labels that come back under several headings are fields, known or not."""
        return Counter(filter(None, map(_form_of, self.outline.sections)))

    def _lists_lessons(self, section: Section) -> bool:
        blocks = [block for block in section.blocks if block.kind not in ("hr", "html_block")]
        topical = is_topic(section)
        if not blocks:
            return topical
        if topical and len(blocks) > 1 and blocks[0].kind == "paragraph":
            if opens_in_bold(blocks[0]) and opens_in_bold(blocks[1]):
                return True
            if len(blocks[0].text) < LONGEST_LEAD_IN:
                del blocks[0]
        items = items_of(blocks[0])
        if topical:
            return bool(items) or blocks[0].kind == "table"
        return len(items) > 1 and not NUMBER.match(section.title) and _stand_alone(items, section)

    def _listed(self, section: Section, above: _Above) -> Iterator[Lesson]:
        tables = (block for block in section.blocks if block.kind == "table")
        if rows := [row for table in tables for row in self._rows(table, section, above)]:
            yield from rows
            return
        for head, blocks in runs_of(section.blocks, self.outline):
            if found := tuple(pieces(blocks, self.outline.words)):
                date = day_at_an_end(found[0].text) or filed_day(found)
                yield Lesson(head.line, head.token, found, section, date or above.date, above.role)

    def _rows(self, table: Block, section: Section, above: _Above) -> Iterator[Lesson]:
        header, *body = table.rows
        fields = [field_named(cell.text, self.outline.words) for cell in header.children]
        if not {TROUBLE, *RULE_FIELDS} & set(fields):
            return
        for row in body:
            cells = zip(fields, row.children, strict=False)
            found = tuple(Piece(name, cell, row.line) for name, cell in cells if name and cell.text)
            yield Lesson(row.line, row.token, found, section, filed_day(found) or above.date, above.role)


def _stand_alone(items: list[Block], section: Section) -> bool:
    """Whether bullets are lessons of their own, though their heading is long enough to be one."""
    if all(map(opens_in_bold, items)) or sum(bool(day_at_an_end(item.text)) for item in items) * 2 > len(items):
        return True
    return len(items) > MOST_POINTS_OF_A_LESSON and not is_dated(section)


def _is_bold_bullet(lesson: Lesson) -> bool:
    return lesson.holder.type == "list_item_open" and opens_in_bold(lesson.pieces[0].block)


def _form_of(section: Section) -> tuple[str, ...]:
    """The labels of its first two bullets, where each bullet has one of its own: "Bad: …", "Good: …"."""
    items = list_items(section.blocks[:2])
    labels = tuple(item.text.partition(":")[0] for item in items if is_label(item))
    return labels[:2] if len(set(labels)) == len(items) > 1 else ()
