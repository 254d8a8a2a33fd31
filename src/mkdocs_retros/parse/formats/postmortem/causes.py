"""The causes that a postmortem names."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import filterfalse, pairwise, takewhile

from mkdocs_retros.parse.formats.postmortem.fields import PAIR
from mkdocs_retros.parse.formats.postmortem.lines import Line
from mkdocs_retros.parse.formats.postmortem.measures import SENTENCE_BREAK
from mkdocs_retros.parse.formats.postmortem.words import (
    LONGEST_TEXT,
    is_named,
    lists_entries,
    mentions,
    named,
    section_kind,
)
from mkdocs_retros.parse.formats.retro.raw_entry import RawEntry, is_blank
from mkdocs_retros.parse.formats.retro.tables import rows
from mkdocs_retros.parse.markdown.blocks import LISTS, Block, Section, list_items
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.parse.markdown.prose import between
from mkdocs_retros.text.strings import flat

MOST_PARAGRAPHS = 3
# "1. A full disk", "Factor 2: No alert"
NUMBERED = re.compile(r"\W{0,3}(?:[A-Za-z]{1,12}[ -]?)?#?\d{1,2}[.):： ]")


def read_causes(outline: Outline, lines: list[Line], top: Section | None) -> list[RawEntry]:
    """The entries under each heading or label that names causes, in order."""
    found: list[RawEntry] = []
    chains: list[RawEntry] = []
    taken: set[Section] = set()
    for line in lines:
        section = line.section
        if section in taken or (section is not top and section.role == "action"):
            continue
        if line.form != "heading":
            found += _labelled(outline, line)
        elif section is not top and is_named(section.title, "causes", "whys"):
            entries = list(_under(outline, section))
            if is_named(section.title, "whys"):
                chains += entries
            else:
                found += entries[-1:] if mentions(section.title, "whys") else entries
            taken.update(section.walk())
    # The steps of "Five whys" are one line of thought, which the causes beside it sum up.
    found = found or chains[-1:] or list(_in_a_column(outline, lines)) or _among_fields(outline, lines)
    return [entry for entry in found if not is_blank(entry)]


def cause_in_a_sentence(outline: Outline, lines: list[Line]) -> list[tuple[RawEntry, str]]:
    """The first paragraph or item that says "the outage was caused by …", with that sentence."""
    for line in lines:
        if line.opens and line.form in ("item", "prose") and line.section.role not in ("action", "win"):
            entry = RawEntry.of(outline, line.block)
            sentences = SENTENCE_BREAK.split(flat(entry.blocks[0].text[:LONGEST_TEXT]))
            if said := next(filter(_names_the_cause, sentences), None):
                return [(entry, said)]
    return []


def _names_the_cause(sentence: str) -> bool:
    return mentions(sentence, "caused") and not mentions(sentence, "doubt") and not sentence.endswith(("?", ":"))


def _labelled(outline: Outline, line: Line) -> list[RawEntry]:
    """From "Root cause: a full disk", or from a bullet "Causes" with a list in it."""
    if not line.opens or line.form not in ("item", "prose") or line.parent:
        return []
    pair = PAIR.match(line.text)
    if named(pair[1] if pair else line.text, "incident_sections") != "causes":
        return []
    if pair and pair[2]:
        return [RawEntry.of(outline, line.block)]
    if nested := list_items(line.block.children):
        return [RawEntry.of(outline, item) for item in nested]
    return [RawEntry.of(outline, line.block)] if line.block.text.strip() != line.text else []


def _among_fields(outline: Outline, lines: list[Line]) -> list[RawEntry]:
    """From a line "Root cause: a full disk" that stands below other fields in one paragraph."""
    for line in lines:
        if line.opens or line.form != "prose" or line.parent or line.section.role == "action":
            continue
        pair = PAIR.match(line.text)
        if pair and pair[2] and line.block.kind == "paragraph" and named(pair[1], "incident_sections") == "causes":
            return [RawEntry.of(outline, _field_at(line))]
    return []


def _field_at(line: Line) -> Block:
    """This line and those that it wraps onto, as a paragraph of their own."""
    block, index = line.block, line.number - line.block.line
    rows = block.text.split("\n")
    text = "\n".join([rows[index], *takewhile(lambda row: not PAIR.match(row), rows[index + 1 :])])
    start = sum(len(row) + 1 for row in rows[:index])
    inline = block.children[0]
    words = between(inline.token.children or [], start, start + len(text))
    token = inline.token.copy(children=words, meta={**inline.token.meta, "text": text})
    return replace(block, line=line.number, children=[replace(inline, token=token)])


def _under(outline: Outline, section: Section) -> Iterator[RawEntry]:
    parts = list(filter(_may_hold_causes, section.children))
    kinds = {child for child in parts if is_named(child.title, "causes")}
    if kinds:
        kinds |= {child for child in parts if mentions(child.title, "main_causes")}
    numbered = {child for child in parts if NUMBERED.match(child.title)} - kinds
    if not (kinds or numbered) or section.opens_with_list:
        own = _own(outline, section)
        yield from own
        numbered = set() if own else set(parts) - kinds
    elif not numbered:
        # Prose above "Contributing factors" is the root cause itself, unless it only leads into them.
        yield from filterfalse(_leads_in, _own(outline, section))
    for child in parts:
        if child in kinds:
            yield from _under(outline, child)
        elif child in numbered:
            yield from _headed(outline, child)


def _leads_in(entry: RawEntry) -> bool:
    return entry.text.rstrip().endswith((":", "："))


def _headed(outline: Outline, section: Section) -> Iterator[RawEntry]:
    """The causes under a sub-heading that groups some, or else the one that it is."""
    if _is_group(section) and not _is_bold_cause(outline, section):
        yield from _under(outline, section)
    elif section.heading:
        yield _whole(outline, section, section.heading)


def _is_bold_cause(outline: Outline, section: Section) -> bool:
    """Whether a bold line is a cause with its details below it, as "No alert on the disk" is and "Process" is not."""
    title = section.title
    is_a_kind = outline.words.only(title, "group_names") or mentions(title, "causes") or len(title.split()) < 3
    is_alone = section.parent is not None and len(section.parent.children) == 1  # and so only leads into its list
    return section.is_stand_in and not (is_a_kind or is_alone)


def _may_hold_causes(section: Section) -> bool:
    if mentions(section.title, "false_leads"):
        return False
    return not lists_entries(section) and section_kind(section.title) in ("causes", None)


def _is_group(section: Section) -> bool:
    """Whether a sub-heading only sorts causes, as "Technical" does above a list or above further headings."""
    has_parts = bool(section.children) and not any(block.kind == "paragraph" for block in section.blocks)
    return (section.opens_with_list or has_parts) and not NUMBERED.match(section.title)


def _whole(outline: Outline, section: Section, heading: Block) -> RawEntry:
    return RawEntry.headed(outline, heading, [block for block in section.blocks if block.kind == "paragraph"][:1])


def _own(outline: Outline, section: Section) -> list[RawEntry]:
    """A list is of causes when it comes first or is announced as such. Otherwise the section is one account."""
    blocks = [block for block in section.blocks if block.kind in (*LISTS, "paragraph", "table")]
    if blocks and _is_a_prompt(blocks[0]):
        blocks = blocks[1:]
    for index, block in enumerate(blocks):
        if block.kind != "paragraph" and (not index or _announces(section, blocks[index - 1], index)):
            return [*_above_its_factors(outline, blocks[:index]), *_listed(outline, blocks[index:])]
    pair = PAIR.match(section.title)
    if pair and pair[2] and section.heading and not section.is_stand_in:
        return [_whole(outline, section, section.heading)]  # "Root cause: a full disk"
    return _in_prose(outline, [block for block in blocks if block.kind == "paragraph" and block.text.strip()])


def _above_its_factors(outline: Outline, before: list[Block]) -> list[RawEntry]:
    """Prose above a line such as "Contributing factors were:" is the root cause itself."""
    if len(before) < 2 or not mentions(before[-1].text, "contributing"):
        return []
    return list(filterfalse(_leads_in, _in_prose(outline, [b for b in before[:-1] if b.kind == "paragraph"])))


def _is_a_prompt(block: Block) -> bool:
    """Whether it is a paragraph all in italics, as the question that a template leaves above its answer is."""
    tokens = (block.lead.children or []) if block.kind == "paragraph" and block.lead else []
    marks = [token.type for token in tokens if token.content or token.type != "text"]
    return marks[:1] == ["em_open"] and marks[-1] == "em_close" and marks.count("em_open") == 1


def _in_prose(outline: Outline, paragraphs: list[Block]) -> list[RawEntry]:
    if not paragraphs:
        return []
    numbered = [block for block in paragraphs if NUMBERED.match(block.text)]
    if len(numbered) > 1:
        return [RawEntry.of(outline, block) for block in numbered]
    first = paragraphs[0]
    return [RawEntry(outline, first.line, first.token, first.lead, paragraphs[:MOST_PARAGRAPHS])]


def _announces(section: Section, before: Block, index: int) -> bool:
    if before.kind != "paragraph" or index > MOST_PARAGRAPHS:
        return False
    last = SENTENCE_BREAK.split(before.text[-200:])[-1]
    if mentions(" ".join(last.split()[:3]), "several") and last.endswith(":") and not mentions(last, "sequence"):
        return True
    if index == 1 and (mentions(section.title, "causes") or _counts_causes(section.title)):
        return True
    return mentions(before.text[-200:], "causes")


def _counts_causes(title: str) -> bool:
    """True of "Root cause (three layers)"."""
    return mentions(title, "several") and not mentions(title, "sequence") and not mentions(title, "whys")


def _listed(outline: Outline, blocks: list[Block]) -> list[RawEntry]:
    if blocks[0].kind == "table":
        return list(rows(outline, blocks[0]))
    later = (block for before, block in pairwise(blocks) if block.kind == blocks[0].kind and not _gives_proof(before))
    return [RawEntry.of(outline, item) for block in (blocks[0], *later) for item in block.children]


def _gives_proof(block: Block) -> bool:
    last = SENTENCE_BREAK.split(block.text[-200:])[-1] if block.kind == "paragraph" else ""
    return last.endswith(":") and mentions(last, "proof") and not mentions(last, "causes")


def _in_a_column(outline: Outline, lines: list[Line]) -> Iterator[RawEntry]:
    """The cells of a column "Root cause", under a heading of any length that speaks of root causes."""
    for section in (line.section for line in lines if line.form == "heading"):
        tables = [block for block in section.blocks if block.kind == "table"]
        if not tables or not mentions(section.title, "cause_noun") or mentions(section.title, "not_causes"):
            continue
        header, *body = tables[0].rows
        column = next((n for n, name in enumerate(header.cells) if is_named(name, "causes")), None)
        if column is not None:
            cells = ((row, row.children[column]) for row in body)
            yield from (RawEntry(outline, row.line, row.token, cell.lead, [cell]) for row, cell in cells)
