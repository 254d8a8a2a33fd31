"""The causes that a postmortem names."""

from collections.abc import Iterator
from dataclasses import replace

from mkdocs_retros.parse.formats.postmortem.facts import (
    LONGEST_TEXT,
    is_named,
    lists_entries,
    looks_ahead,
    mentions,
    section_kind,
)
from mkdocs_retros.parse.formats.retro.bounds import NUMBERED, is_placeholder, says_nothing
from mkdocs_retros.parse.markdown.blocks import LISTS, Block, Section
from mkdocs_retros.parse.markdown.entries import Entry, as_paragraph, block_entries, entries, in_italics
from mkdocs_retros.parse.markdown.fields import Span
from mkdocs_retros.parse.reading import Reading, once
from mkdocs_retros.text.fields import leading_field
from mkdocs_retros.text.sentences import sentences
from mkdocs_retros.text.strings import flat

MOST_PARAGRAPHS = 3
MOST_WORDS_OF_A_GROUP = 2


@once
def causes_of(reading: Reading) -> list[Entry]:
    """The causes that a file names, under a heading or a label, or else in a sentence."""
    sections = reading.outline.sections
    return listed_causes(sections, reading.heading) or cause_in_a_sentence(sections)


def listed_causes(sections: list[Section], top: Section | None) -> list[Entry]:
    """The entries under each heading or label that names causes, in order."""
    headed: list[Section] = []
    labelled: list[Entry] = []
    for section in sections:
        if looks_ahead(section, top) or any(around in headed for around in section.ancestors()):
            continue
        if section is not top and is_named(section.title, "causes", "whys"):
            headed.append(section)
        else:
            labelled += _labelled(section)
    own = [section for section in headed if is_named(section.title, "causes")]
    found = [entry for section in own for entry in _under(section)]
    # A summary's "Root cause: …" says again what a section of that name does.
    if not found or all(mentions(section.title, "contributing") for section in own):
        found = sorted(found + labelled, key=lambda entry: entry.line)
    found = found or [entry for section in headed for entry in _under(section)][-1:]
    return [entry for entry in found if not (is_placeholder(entry.text) or says_nothing(entry.text))]


def cause_in_a_sentence(sections: list[Section]) -> list[Entry]:
    """The first sentence that says "the outage was caused by …"."""
    for section in (section for section in sections if section.role not in ("action", "win")):
        for entry in _nested(entries(section, ["bullet", "paragraph"])):
            for said in filter(_names_the_cause, sentences(entry.title[:LONGEST_TEXT])):
                start = entry.title.index(said)
                return [_part_of(entry, Span(entry.blocks[0], start, start + len(said)), entry.line)]
    return []


def cause_text(entry: Entry) -> str:
    """A cause on one line, without its number or a label such as "Root cause:"."""
    text = entry.one_line()
    if entry.form == "heading" and entry.body:
        text = flat(entry.text.replace("\n\n", " — ", 1))
    if (number := NUMBERED.match(text)) and (text[0].isdecimal() or mentions(number[0], "cause")):
        text = text[number.end() :].lstrip() or text
    field = leading_field(text)
    return field.value if field and field.value and is_named(field.name, "causes") else text


def _nested(found: list[Entry]) -> Iterator[Entry]:
    for entry in found:
        yield entry
        yield from _nested(entry.children)


def _names_the_cause(sentence: str) -> bool:
    return mentions(sentence, "caused") and not mentions(sentence, "doubt") and not sentence.endswith(("?", ":"))


def _labelled(section: Section) -> Iterator[Entry]:
    """From a line, a row or a column "Root cause", or from a bullet "Causes" with a list in it."""
    for entry in entries(section, ["bullet", "paragraph", "row"]):
        if entry.form == "row":
            if len(entry.row) == 2 and is_named(entry.row[0].text, "causes"):
                yield Entry("paragraph", section, entry.head, (entry.row[1].spans[0].block,))
            elif mentions(section.title, "cause_noun") and not mentions(section.title, "not_causes"):
                cells = (cell.spans[0].block for cell in entry.row if is_named(cell.name, "causes"))
                yield from (Entry("paragraph", section, entry.head, (cell,)) for cell in cells)
        elif entry.children and is_named(entry.title, "causes") and not entry.title.partition(":")[2].strip():
            yield from entry.children
        else:
            named = (field for field in entry.fields() if is_named(field.name, "causes"))
            spans = ((field, span) for field in named for span in [s for s in field.spans if s.text][:1])
            yield from (_part_of(entry, span, field.line) for field, span in spans)


def _part_of(entry: Entry, span: Span, line: int) -> Entry:
    """A stretch of an entry's text, as an entry of its own."""
    block = as_paragraph(span.tokens, span.block) if span.block.kind == "paragraph" else span.block
    return replace(entry, head=replace(entry.head, line=line), blocks=(block,))


def _under(section: Section) -> list[Entry]:
    """The causes of a section. The steps of "Five whys" are one line of thought, and give their last answer."""
    parts = list(filter(_may_hold_causes, section.children))
    kinds = [part for part in parts if is_named(part.title, "causes") or mentions(part.title, "main_causes")]
    numbered = [part for part in parts if NUMBERED.match(part.title)]
    own = _own(section)
    if (kinds or numbered) and not section.opens_with_list:
        # Prose above "Contributing factors" is the root cause itself, unless it only leads into them.
        own = [] if numbered else [entry for entry in own if not entry.text.endswith((":", "："))]
    elif not own:
        own = _in_sub_headings(section, [part for part in parts if part not in kinds])
    for part in parts:
        if part in numbered and (part not in kinds or part.title.partition(":")[2]) and not section.opens_with_list:
            own.append(_headed(part))
        elif part in kinds:
            own += _under(part)
    return own[-1:] if mentions(section.title, "whys") else own


def _in_sub_headings(section: Section, parts: list[Section]) -> list[Entry]:
    """Under "Causes", each sub-heading is one or groups some. Under "Root cause", they explain a single one."""
    if len(parts) > 1 and all(part.title.endswith(("?", "？")) for part in parts):
        return [_headed(parts[-1])]
    groups = [part for part in parts if _is_a_group(part)]
    if not (groups or mentions(section.title, "causes")):
        telling = [part for part in parts if not mentions(part.title, "background")] or parts
        return [_headed(part) for part in telling[:1]]
    parts = parts if mentions(section.title, "causes") else groups
    return [entry for part in parts for entry in (_under(part) if part in groups else [_headed(part)])]


def _is_a_group(part: Section) -> bool:
    """Whether a sub-heading only sorts causes, as "Technical" or "Gaps in testing" does above a list."""
    has_parts = bool(part.children) and not any(block.kind == "paragraph" for block in part.blocks)
    if has_parts or not part.opens_with_list or mentions(part.title, "background"):
        return has_parts
    is_alone = part.parent is not None and len(part.parent.children) == 1
    is_plural = mentions(part.title, "causes") or mentions(part.title, "faults")
    return is_alone or is_plural or len(part.title.split()) <= MOST_WORDS_OF_A_GROUP


def _may_hold_causes(section: Section) -> bool:
    is_another_part = lists_entries(section) or section_kind(section.title) not in ("causes", None)
    return not (is_another_part or mentions(section.title, "false_leads"))


def _headed(section: Section) -> Entry:
    """The cause that a heading is, with its first paragraph or else its list."""
    heading = section.heading or section.blocks[0]
    body = [block for kind in ("paragraph", *LISTS) for block in section.blocks if block.kind == kind]
    return Entry("heading", section, heading, (heading, *body[:1]))


def _own(section: Section) -> list[Entry]:
    """A list is of causes when it comes first or is announced as such. Otherwise the section is one account."""
    blocks = [block for block in section.blocks if block.kind in (*LISTS, "paragraph", "table") and block.text.strip()]
    blocks = blocks[1:] if blocks and blocks[0].kind == "paragraph" and in_italics(blocks[0].lead) else blocks
    for index, block in enumerate(blocks[: MOST_PARAGRAPHS + 1]):
        if block.kind != "paragraph" and (not index or _announces(blocks[index - 1], section, index)):
            lists = [each for each in blocks[index:] if each.kind == block.kind] if block.kind in LISTS else [block]
            return [entry for each in lists for entry in block_entries(each, section, ["bullet", "row"])]
    if (field := leading_field(section.title)) and field.value and not section.is_stand_in:
        return [_headed(section)]  # "Root cause: a full disk"
    paragraphs = [Entry.of(block, section) for block in blocks if block.kind == "paragraph"]
    numbered = [entry for entry in paragraphs if NUMBERED.match(entry.title)]
    if len(numbered) > 1 or not paragraphs:
        return numbered
    return [paragraphs[0].extended(entry.head for entry in paragraphs[1:MOST_PARAGRAPHS])]


def _announces(before: Block, section: Section, index: int) -> bool:
    """True of "Two things went wrong:" and "The reasons:", and of any one paragraph under "Causes"."""
    if before.kind != "paragraph":
        return False
    last = sentences(before.text[-200:])[-1]
    counts = last.endswith(":") and mentions(" ".join(last.split()[:3]), "several") and not mentions(last, "sequence")
    return counts or mentions(before.text[-200:], "causes") or (index == 1 and mentions(section.title, "causes"))
