"""What a roadmap's headings say of their sections, and how a title or a checkbox is marked with a status."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache

from mkdocs_retros.parse.formats.roadmap.names import STEP_NAME, Name, counted_name, name_of
from mkdocs_retros.parse.markdown.blocks import Section, list_items, walk_blocks
from mkdocs_retros.parse.markdown.entries import Entry
from mkdocs_retros.parse.markdown.fields import Field
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.fields import leading_field, short_value
from mkdocs_retros.text.sentences import without_remark
from mkdocs_retros.text.statuses import BACKLOG, GRAMMAR, ICONS, Phrase, Status, icon_status, step_phrases, step_status
from mkdocs_retros.text.vocabulary import has, means, normal, opens, tables

LONGEST_READ = 1000
ICON = r"[\u2190-\u21ff\u2300-\u2bff\U0001f000-\U0001faff]"
# a remark that is set apart in a title: "— completed 2026-03-03", "(superseded by #591)", "✓ complete", "… DONE"
REMARK = re.compile(
    rf"(?:^(?=[\w ]{{1,20}}:)|(?:[(\[（—–]|{ICON}|: | --? | · )\ufe0f? ?| (?=[A-Z]{{4}}[A-Z ]*+\W*$))"
    rf"(?=(?P<words>\w(?:(?!{ICON}| --? |\.\s)[^()\[\]（）—–·,;:]){{0,80}}))"
)
# "🚧 Planned" or "🟢 = shipped", in a legend
EXPLAINED_ICON = re.compile(rf"({ICON})\ufe0f?[\s:=—–-]*(\w[\w ]{{0,40}})")
# A heading's box is only text.
TICKED = {"[x] ": True, "[X] ": True, "[ ] ": False}
# "(merged; was IC-01+IC-02)", "(merged into Step 3)": two steps were made one
JOINED = re.compile(r"(?i)\(merged(?:[;,:]? (?:was|from|with)| into (?!main|master))[^()]*\)")
# "v2.0", "Release 1.4", "0.3.0", "Q3", "H1 2026", "2026"
RELEASE = re.compile(r"(?i)\W{0,5}(?:(?:v|version |release )\d|\d+\.\d+\.[\dx]|\d+\.[0x]\b|[qh][1-4]\b|20\d\d\b)")
ROLE_OF_FIELD = {name: role for role, names in tables()["step_field"].items() for name in names}
WORDS = tables()
MOST_WORDS_IN_A_LABEL = 4


class Marks:
    """The marks of one file."""

    def __init__(self, outline: Outline) -> None:
        self.words, self.prose = outline.words, outline.prose
        legend = dict(_legend(outline))
        self.icons = ICONS | legend
        self._doubtful = GRAMMAR["doubtful_icons"] - legend.keys() if _has_topic_icons(outline) else frozenset()
        self.of_entry = cache(self._of_entry)
        self.of_title = cache(self._of_title)
        self.of_section = cache(self._of_section)

    def _of_entry(self, entry: Entry) -> Status | None:
        """The status by an entry's checkbox, strike-through, title or "Status" field."""
        stated = self.of_title(_without_code(entry)) or next(
            filter(None, map(self.of_field, _status_texts(entry))), None
        )
        ticked = TICKED.get(entry.title[:4], entry.checked)
        if ticked:
            return "dropped" if stated == "dropped" else "done"
        if _is_struck(entry):
            return "done" if stated == "done" or icon_status(entry.title) == "done" else "dropped"
        if ticked is None:
            return stated
        mark: Status | None = entry.head.token.meta.get("mark")
        return mark or (stated if stated and stated != "done" else "open")

    def of_field(self, text: str) -> Status | None:
        """The status in a "Status" field or cell."""
        return step_status(text, self.icons)

    def _of_title(self, title: str) -> Status | None:
        """Words say what an icon beside them means, as in "❌ Planned". A tick is overruled only by "in progress"."""
        title = JOINED.sub("", title)
        icon = icon_status(title[1:] if title[:1] in self._doubtful else title, self.icons)
        stated = [status for _, status in remarks(title)]
        if icon == "done" and not {"in-progress", "dropped"}.intersection(stated):
            return icon
        return "dropped" if "dropped" in stated else next(iter(stated), icon)

    def _of_section(self, section: Section) -> Status | None:
        """The status that a section gives all that is listed in it, by its heading or by a field below that."""
        if phrase := heading_phrase(section):
            return phrase.status
        paragraphs = (Entry.of(block, section) for block in section.blocks[:2] if block.kind == "paragraph")
        stated = (self.of_field(text) for paragraph in paragraphs for text in _status_texts(paragraph))
        return self.of_title(section.title) or next(stated, None)

    def says_when(self, section: Section) -> bool:
        """Whether a heading is a status or a time, and so names no step itself: "Done", "Short term"."""
        return bool(heading_phrase(section) or opens(section.title, "horizon"))


def first_line(entry: Entry) -> str:
    """Where an entry has its name, its marks and its issue."""
    return entry.title[:LONGEST_READ].partition("\n")[0]


def _without_code(entry: Entry) -> str:
    """Its first line. The `(skipped)` that a program prints is no mark, though a `done` by itself may be."""
    line = first_line(entry)
    for code in (token.content for token in entry.tokens if token.type == "code_inline"):
        line = line.replace(code, "_") if " " in code and not is_only_a_status(code) else line
    return line


def remarks(title: str) -> Iterator[tuple[int, Status]]:
    """Each status that is set apart in a title, with the place at which its remark begins."""
    for found in REMARK.finditer(title):
        phrase = next(iter(step_phrases(found["words"])), None)
        if phrase and phrase.stands_alone:
            yield found.start(), phrase.status


def heading_phrase(section: Section) -> Phrase | None:
    """The status that a heading leads with: "Completed in 3.x", "Wish list"; not "Open source" or "Phase 2: done"."""
    if STEP_NAME.match(section.title) or RELEASE.match(section.title):
        return None
    phrase = next(iter(step_phrases(without_remark(section.title))), None)
    return phrase if phrase and (phrase.stands_alone or (phrase.leads and not phrase.is_ambiguous)) else None


def is_backlog(section: Section) -> bool:
    """Whether a heading puts its work off until some day."""
    return any(phrase.words in BACKLOG for phrase in step_phrases(section.title))


def is_only_a_status(text: str) -> bool:
    """True of a legend's "✅ Done", which is no step."""
    phrase = next(iter(step_phrases(text)), None)
    return bool(phrase and phrase.words == normal(text))


def field_role(name: str) -> str | None:
    """What a step's field is about: `depends`, `status`, `issue`, `landed` or `usual`."""
    return ROLE_OF_FIELD.get(name.lower())


def status_cells(row: Entry) -> list[Field]:
    """A row's cells under "Status" or "Done?", or else those that are an icon and its status: "✅ Shipped"."""
    named = [cell for cell in row.row[1:] if _names_a_status(normal(cell.name))]
    named = named or [cell for cell in row.row[:1] if _names_a_status(normal(cell.name)) and len(row.row) > 2]
    return named or [cell for cell in row.row if cell.text[:1] in ICONS and (not cell.name or any(remarks(cell.text)))]


def _names_a_status(column: str) -> bool:
    """True of "Current status" and "Status/Comments"."""
    ends = (column.partition(" ")[0], column.rpartition(" ")[2])
    return "status" in map(field_role, ends) or column in ("done", "progress")


def _status_texts(entry: Entry) -> list[str]:
    if entry.row:
        return [cell.text for cell in status_cells(entry)]
    return [field.value for field in entry.fields(field_role, others=False) if field_role(field.name) == "status"][:1]


def _is_struck(entry: Entry) -> bool:
    opening = next((n for n, token in enumerate(entry.tokens[:4]) if token.type == "s_open"), None)
    return opening is not None and sum(len(token.content) for token in entry.tokens[:opening]) < 12


def _legend(outline: Outline) -> Iterator[tuple[str, Status]]:
    """What icons mean, by a block that is called a legend or that has nothing but icons and their statuses."""
    for section in outline.sections:
        for block in section.blocks:
            pairs = EXPLAINED_ICON.findall(block.text[:LONGEST_READ])
            name = f"{section.title} {short_value(block.text[:30])}"
            if len(pairs) > 1 and (has(name, "legend") or all(is_only_a_status(words) for _, words in pairs)):
                yield from ((icon, status) for icon, words in pairs if (status := step_status(words)))


def _has_topic_icons(outline: Outline) -> bool:
    """Whether titles open with more different pictures than they do with sure marks."""
    texts = (block.text for block in walk_blocks(outline.blocks) if block.kind == "inline" and block.text)
    icons = [text[0] for text in texts if unicodedata.category(text[0]) == "So"]
    sure = sum(icon in ICONS and icon not in GRAMMAR["doubtful_icons"] for icon in icons)
    return sure < len(set(icons) - ICONS.keys())


def heading_names(top: Section) -> dict[Section, Name]:
    """The headings that name a step or a phase. An unknown word, as in "Wave 1", must have several numbers."""
    sections = [section for section in top.walk() if section is not top]
    names = {section: name for section in sections if (name := name_of(section.title))}
    steps = {section for section, name in names.items() if not name.is_phase}
    others = (section for section in sections if section not in names and steps.isdisjoint(section.ancestors()))
    counted = {section: name for section in others if (name := counted_name(section.title))}
    series = Counter(word for word, _ in {name.key for name in counted.values()})
    names |= {section: name for section, name in counted.items() if series[name.key[0]] > 1}
    # A bold line that repeats a real heading's "Phase 2" only speaks of it.
    real = {name.key for section, name in names.items() if not section.is_stand_in}
    return {section: name for section, name in names.items() if not (section.is_stand_in and name.key in real)}


def term_name(title: str) -> str | None:
    """Which of the terms of the work a heading stands over: "Acceptance", "Constraints" or "Non-goals"."""
    return next((name for name in WORDS["roadmap_terms"] if has(title, "roadmap_terms", name)), None)


def is_discussion(section: Section) -> bool:
    """Whether a section holds comments or updates."""
    return normal(section.title) in WORDS["step_comments"]["headings"]


def heads_steps(section: Section) -> bool:
    """True of "Steps" and "Dependency-ordered PR plan", and not of "Next steps"."""
    return _is_a_label(section, "steps_heading") and not normal(section.title).startswith("next")


def holds_no_work(section: Section) -> bool:
    """Whether not even a checkbox in a section is a step, as under "Known risks" or "Acceptance criteria"."""
    return _is_a_label(section, "no_work") or is_discussion(section) or bool(term_name(section.title))


def is_commentary(section: Section) -> bool:
    """Whether a section talks about the work, so that its bullets are no steps: "Notes", "How to contribute"."""
    title = section.title.partition("(")[0]
    is_a_question = section.title.endswith(("?", "？")) and not heading_phrase(section)
    return is_a_question or holds_no_work(section) or means(title, "commentary") or has(title, "commentary", "has")


def describes_one_thing(section: Section) -> bool:
    """Whether a heading is numbered or has prose or fields below it, and so is no group of the lists in it."""
    if section.is_stand_in or any(not child.is_stand_in and lists_things(child) for child in section.children[:1]):
        return False
    opens_with_things = section.blocks and (
        section.blocks[0].kind == "table" or (section.opens_with_list and lists_things(section))
    )
    has_prose = section.blocks or any(field_role(child.title) for child in section.children)
    return section.title[:1].isdigit() or bool(has_prose and not opens_with_things)


def lists_things(section: Section) -> bool:
    """Whether a section has a list, and not one of fields such as "Risk:" and "Status:"."""
    items = list_items(section.blocks)
    return bool(items) and not any(is_a_field(item.text) for item in items)


def is_a_field(text: str) -> bool:
    """True of "Status: done" and "Depends on: Step 1"."""
    named = leading_field(text)
    return bool(named and field_role(named.name))


def _is_a_label(section: Section, endings: str) -> bool:
    words = normal(section.title.partition("(")[0])
    is_short = section.level > 1 and len(words.split()) <= MOST_WORDS_IN_A_LABEL
    return is_short and f" {words}".endswith(tuple(f" {ending}" for ending in WORDS[endings]["is"]))
