"""Finding the lessons of a file. A heading is one lesson's title, or the topic or day of several."""

import re
from dataclasses import replace

from mkdocs_retros.parse.formats.lessons.lesson import (
    AROUND_A_DATE,
    FILING,
    FIX,
    NUMBER,
    RULE,
    RULES,
    TROUBLE,
    Lesson,
    day_in,
    field_kind,
    field_name,
    marked_day,
)
from mkdocs_retros.parse.formats.retro.bounds import is_placeholder, says_nothing
from mkdocs_retros.parse.markdown.blocks import Block, Section, list_items
from mkdocs_retros.parse.markdown.entries import Entry, bold_opening, entries, opens_in_bold
from mkdocs_retros.parse.reading import Reading, once
from mkdocs_retros.text.dates import Moment, find_moment
from mkdocs_retros.text.fields import leading_field
from mkdocs_retros.text.strings import has_digit
from mkdocs_retros.text.vocabulary import has, means

# what a template leaves blank: "YYYY-MM-DD", "[Short title]", "<title>"
BLANK_TITLE = re.compile(r"YYYY|(?i:\[date\])|^[\[<{][^\d\]>}]{1,40}[\]>}]$")
# "(add yours here)", "No patterns seen yet"
ONLY_A_REMARK = re.compile(r"\([^()]{1,400}\)\.?|No [\w ]{1,40} yet\.?")
# "Lesson 3: " or "F-014", which say that other headings are not lessons
CALLED_A_LESSON = re.compile(r"(?i:lesson|learning)\s#?\d|[A-Z]{1,3}-0\d")
MOST_WORDS_IN_A_TOPIC, MOST_WORDS_IN_A_LABEL = 5, 2
LONGEST_LEAD_IN = 100
MOST_POINTS_OF_A_LESSON = 6
# So many lessons that are marked in one way show how the file marks all of them.
FEWEST_MARKED = 3


@once
def lessons_of(reading: Reading) -> list[Lesson]:
    """Every lesson, in the file's order."""
    listed = _Lister(reading).under(reading.outline.root, "friction", None)
    found = [lesson for lesson in listed if not _is_blank(lesson, reading)]
    marked = [lesson for lesson in found if lesson.is_headed and _is_marked(lesson)]
    called = [lesson for lesson in marked if CALLED_A_LESSON.match(lesson.entry.title)]
    if len(called) >= FEWEST_MARKED:
        levels = {lesson.entry.section.level for lesson in called}
        return [lesson for lesson in marked if lesson.entry.section.level in levels]
    if len(marked) >= FEWEST_MARKED:
        return [lesson for lesson in found if _stands_beside_marked(lesson, reading)]
    return found


def top_section(reading: Reading) -> Section:
    """The section that holds the whole file. A first heading with others of its rank holds only a part."""
    title = reading.heading
    is_repeated = title and any(s.level == title.level and s is not title for s in reading.outline.sections)
    return title if title and not is_repeated else reading.outline.root


def is_one_account(reading: Reading) -> bool:
    """Whether the file tells of one problem and its solution, each in a section."""
    chapters = [child for child in top_section(reading).children if not child.is_stand_in]
    kinds = [field_kind(" ".join(chapter.title.split()[:2])) for chapter in chapters]
    return TROUBLE in kinds[:2] and kinds.count(TROUBLE) <= 2 and FIX in kinds


class _Lister:
    """Walks the sections once, and hands down the role and the day that a heading states."""

    def __init__(self, reading: Reading) -> None:
        self._words, self._title, self._top = reading.words, reading.heading, top_section(reading)

    def under(self, section: Section, role: str, day: Moment | None) -> list[Lesson]:
        """The lessons that a title, a topic or a day holds."""
        found = [Lesson(entry, role, day) for entry in _listed(section)]
        own = len(found)
        for child in self._chapters(section):
            if found and child.heading and child.is_stand_in and _is_field(child):
                found[-1] = replace(found[-1], entry=found[-1].entry.extended([child.heading, *child.content()]))
            else:
                found += self._in_section(child, role, day)
        # Above the first section of lessons, text that leads into a list says how to keep the file.
        if (section is self._title or not section.parent) and not section.opens_with_list and found[own:]:
            return [*filter(_is_no_preface, found[:own]), *found[own:]]
        return found

    def _chapters(self, section: Section) -> list[Section]:
        """Beside chapters of "Lessons" and "Surprises", those of decisions and patterns hold none."""
        named = [child for child in section.children if means(child.title, "lesson_chapters")]
        return named if len({chapter.title for chapter in named}) > 1 else section.children

    def _in_section(self, section: Section, role: str, day: Moment | None) -> list[Lesson]:
        if section is self._title and not self._is_first_lesson(section):
            return self.under(section, role, day)
        if self._is_aside(section):
            # Entries are often appended, one level down, to a file that ends with a section on their format.
            dated = (child for child in section.children if day_in(child.title))
            return [lesson for child in dated for lesson in self._in_section(child, role, day)]
        own_role = self._role(section)
        if own_role or not section.heading or not self._is_one_lesson(section):
            return self.under(section, own_role or role, day_in(section.title) or day)
        return [Lesson(Entry.headed(section, section.heading), role, day)]

    def _role(self, section: Section) -> str | None:
        """What a heading such as "What worked" or "Rules" makes of the entries under it."""
        if means(section.title, RULE):
            return "change" if section.parent and len(section.parent.children) > 1 else "friction"
        role = self._words.entry_role(section.title.partition(",")[0])
        return role if role != "lens" else None

    def _is_first_lesson(self, title: Section) -> bool:
        """In a file that has no title, the first lesson's heading looks like one."""
        is_one_of_many = title is not self._top or _is_marked_title(title.title)
        return is_one_of_many and (_has_own_fields(title) or any(map(_is_field, title.children[:1])))

    def _is_aside(self, section: Section) -> bool:
        """Whether it is a blank entry, a list of contents, a checklist or a note on how to keep the file."""
        title = section.title.partition(" & ")[0].partition(" (")[0]
        if means(title, "lesson_preface") or BLANK_TITLE.search(section.title):
            return True
        if _is_topic(title) and has(title, "lesson_aside") and not _has_own_fields(section):
            return True
        # "Rules" above "Open" and "Resolved" are those for keeping a log.
        is_first = section.parent is not None and section.parent.children[0] is section
        return is_first and self._role(section) == "change" and not section.children

    def _is_one_lesson(self, section: Section) -> bool:
        headed = [child for child in section.children if not child.is_stand_in]
        if not headed:
            return not _lists_bold_titles(section) and (_has_own_fields(section) or not _lists_lessons(section))
        if any(self._role(child) == "win" for child in headed):
            return False
        named = list(filter(_is_field, headed))
        if len(named) >= min(2, len(headed)) or (headed[0] in named and day_in(section.title)):
            return True
        if CALLED_A_LESSON.match(section.title):
            return not any(NUMBER.match(child.title) for child in headed)
        if any(map(_has_own_fields, headed)):
            return False
        # Short sub-headings under a long title with a number or a day are the parts of one lesson.
        is_marked = NUMBER.match(section.title) or marked_day(section.title)
        is_title = is_marked and len(section.title.split()) > MOST_WORDS_IN_A_TOPIC
        are_parts = sum(_is_topic(child.title) for child in headed) * 2 >= len(headed)
        return _has_own_fields(section) or bool(is_title and are_parts)


def _is_field(section: Section) -> bool:
    """True of "Problem". Not of "Problem: the app crashes" with fields of its own, which is a lesson."""
    if not field_kind(section.title) or NUMBER.match(section.title):
        return False
    return ":" not in section.title.rstrip(":") or not _has_own_fields(section)


def _has_own_fields(section: Section) -> bool:
    """Whether it has one set of fields, as lines, paragraphs or bullets."""
    lines = [child for child in section.children if child.is_stand_in]
    if any(field_kind(line.title) for line in lines):
        return True
    is_topic = _is_topic(section.title)
    # A bold line straight under a topic is a lesson's title, and the fields below it are that lesson's.
    parts = [section] if is_topic and not section.blocks else [section, *lines]
    points = [block for part in parts for block in part.blocks if block.kind == "paragraph"]
    items = list_items(section.blocks[:2])
    points += items if items and (_label(items[0]) or field_name(items[0].text)) else []
    names = [name for point in points if (name := field_name(point.text))]
    # Under a topic, each "Mistake: …" begins another lesson.
    return bool(names) and not (is_topic and names.count(names[0]) > 1)


def _listed(section: Section) -> list[Entry]:
    """The rows of a table of lessons, or else the bullets and bold openings, each with the fields that follow it."""
    if rows := [row for row in entries(section, ("row",)) if Lesson(row).has_fields]:
        return rows
    found: list[Entry] = []
    for entry in entries(section, ("bullet", "bold")):
        is_label = entry.form == "bold" and _label(entry.head)
        if found and _goes_on(entry, found[-1]):
            found[-1] = found[-1].extended(entry.blocks)
        elif is_label and field_kind(field_name(entry.title)) != TROUBLE and not Lesson(entry).under(*RULES):
            found += entry.children  # "**Project:** Ferry" is about the file, and a list below it is not its own
        else:
            found.append(entry)
    return found


def _goes_on(entry: Entry, above: Entry) -> bool:
    """A field belongs to the entry above, unless that began with the same. So do bullets below a numbered point."""
    if name := field_name(entry.title):
        return name != field_name(above.title)
    if entry.form == "bold":
        return above.form == "bold" and bool(_label(entry.head))
    return above.head.token.info.isdecimal() and not entry.head.token.info


def _lists_lessons(section: Section) -> bool:
    """A topic's list does. So does that of a longer heading, if its bullets are bold, dated or many."""
    blocks = [block for block in section.blocks if block.kind not in ("hr", "html_block")]
    if not _is_topic(section.title) or section.title.endswith("?"):
        items = list_items(blocks[:1])
        if len(items) < 2 or NUMBER.match(section.title):
            return False
        are_dated = sum(bool(marked_day(item.text)) for item in items) * 2 > len(items)
        are_many = len(items) > MOST_POINTS_OF_A_LESSON and not day_in(section.title)
        return are_dated or are_many or all(bold_opening(item.lead) for item in items)
    if len(blocks) > 1 and blocks[0].kind == "paragraph":
        if all(map(opens_in_bold, blocks[:2])):
            return True
        blocks = blocks[len(blocks[0].text) < LONGEST_LEAD_IN :]
    return not blocks or bool(blocks[0].items) or blocks[0].kind == "table"


def _lists_bold_titles(section: Section) -> bool:
    """Whether its paragraphs open with titles in bold: dated ones, or several that are too long for a label."""
    blocks = [block for block in section.content() if opens_in_bold(block)]
    openings = [bold_opening(block.lead) or "" for block in blocks]
    if sum(map(bool, map(marked_day, openings))) > (0 if _is_topic(section.title) else 1):
        return True
    titles = [bold for bold in openings if len(bold.split()) > MOST_WORDS_IN_A_LABEL + 1 and not bold.endswith(":")]
    if len(titles) < 2 or titles[0] != openings[0] or field_name(titles[0]):
        return False
    return blocks[0] is section.content()[0] or (len(titles) >= FEWEST_MARKED and not _is_marked_title(section.title))


def _is_marked_title(title: str) -> bool:
    return bool(NUMBER.match(title) or day_in(title))


def _is_topic(title: str) -> bool:
    """True of "Testing" and "Session 2026-02-04". Not of "3. Slow CI" or "2026-02-04: the cache was stale"."""
    if date := find_moment(title):
        return len(title.replace(date.written, "").strip(AROUND_A_DATE).split()) <= 1
    return not NUMBER.match(title) and len(title.split()) <= MOST_WORDS_IN_A_TOPIC


def _label(block: Block) -> str:
    """The "Areas" of "**Areas**: docs", whether or not we know it. Empty if the block opens with none."""
    found = leading_field(block.text)
    return (
        found.name if found and len(found.name.split()) <= MOST_WORDS_IN_A_LABEL and not has_digit(found.name) else ""
    )


def _is_no_preface(lesson: Lesson) -> bool:
    is_bold_bullet = lesson.entry.form == "bullet" and bold_opening(lesson.entry.lead)
    return bool(is_bold_bullet or lesson.date or lesson.entry.row or lesson.under(*RULES))


def _is_marked(lesson: Lesson) -> bool:
    """Whether it has fields, a day, a number in its heading, or a bold opening that is more than a label."""
    entry = lesson.entry
    if lesson.is_headed:
        return bool(lesson.has_fields or lesson.date or NUMBER.match(entry.title))
    is_bold = bold_opening(entry.lead) and not leading_field(entry.title)
    return bool(lesson.has_fields or marked_day(entry.title) or day_in(entry.section.title) or is_bold)


def _stands_beside_marked(lesson: Lesson, reading: Reading) -> bool:
    """Beside lessons that are written up in full, a summary, a plain list and a bare topic are none."""
    title = lesson.entry.section.title
    if lesson.is_headed:
        return _is_marked(lesson) or not _is_topic(title) or lesson.role != "friction" or lesson.tells_of_experience
    has_role = lesson.role == "change" or reading.words.entry_role(title)
    return bool(has_role or _is_marked(lesson)) and not means(title, "lesson_recap")


def _is_blank(lesson: Lesson, reading: Reading) -> bool:
    """A line of the contents is. A heading can be all of a lesson, if it is a sentence."""
    if lesson.entry.links_within_page and lesson.entry.tokens[-1].type == "link_close":
        return True
    texts = [span.text for kind, span in lesson.parts[lesson.is_headed :] if kind != FILING and span.is_prose]
    if lesson.is_headed and len(lesson.parts[0][1].text.split()) > MOST_WORDS_IN_A_TOPIC:
        return False
    return all(ONLY_A_REMARK.fullmatch(text) or is_placeholder(text) or says_nothing(text) for text in texts)
