"""The causes that a postmortem names."""

import re
from collections.abc import Iterator

from mkdocs_retros.parse.incident.fields import PAIR
from mkdocs_retros.parse.incident.lines import Line
from mkdocs_retros.parse.incident.words import is_named, mentions, named, section_kind
from mkdocs_retros.parse.markdown.outline import KNOWN_LINE, LISTS, Block, Outline, Section
from mkdocs_retros.parse.retro.entries import RawEntry, is_blank, rows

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
    return [entry for entry in found or chains[-1:] if not is_blank(entry)]


def _labelled(outline: Outline, line: Line) -> list[RawEntry]:
    """From "Root cause: a full disk", or from a bullet "Causes" with a list in it."""
    if not line.opens or line.form not in ("item", "prose") or line.parent:
        return []
    pair = PAIR.match(line.text)
    if named(pair[1] if pair else line.text, "incident_sections") != "causes":
        return []
    if pair and pair[2]:
        return [RawEntry.of(outline, line.block)]
    nested = [item for block in line.block.children if block.kind in LISTS for item in block.children]
    if nested:
        return [RawEntry.of(outline, item) for item in nested]
    return [RawEntry.of(outline, line.block)] if line.block.text.strip() != line.text else []


def _under(outline: Outline, section: Section) -> Iterator[RawEntry]:
    parts = [child for child in section.children if _may_hold_causes(child)]
    kinds = {child for child in parts if is_named(child.title, "causes")}
    numbered = {child for child in parts if NUMBERED.match(child.title)} - kinds
    if not (kinds or numbered) or any(block.kind in LISTS for block in section.blocks[:1]):
        own = _own(outline, section)
        yield from own
        numbered = set() if own else set(parts) - kinds
    elif not numbered:
        # Prose above "Contributing factors" is the root cause itself, unless it only leads into them.
        yield from (entry for entry in _own(outline, section) if not entry.text.rstrip().endswith((":", "：")))
    for child in parts:
        if child in kinds or (child in numbered and _is_group(child)):
            yield from _under(outline, child)
        elif child in numbered and child.heading:
            yield _whole(outline, child, child.heading)


def _may_hold_causes(section: Section) -> bool:
    is_other = section.meaning and section.meaning.whole and section.role in ("win", "friction", "action")
    return not is_other and section_kind(section.title) in ("causes", None)


def _is_group(section: Section) -> bool:
    """Whether a sub-heading only sorts causes, as "Technical" does above a list or above further headings."""
    has_list = any(block.kind in LISTS for block in section.blocks[:1])
    has_parts = bool(section.children) and not any(block.kind == "paragraph" for block in section.blocks)
    return (has_list or has_parts) and not NUMBERED.match(section.title)


def _whole(outline: Outline, section: Section, heading: Block) -> RawEntry:
    said = [block for block in section.blocks if block.kind == "paragraph"][:1]
    return RawEntry(outline, section.line, heading.token, heading.lead, [heading, *said])


def _own(outline: Outline, section: Section) -> list[RawEntry]:
    """A list is of causes when it comes first or is announced as such. Otherwise the section is one account."""
    blocks = [block for block in section.blocks if block.kind in (*LISTS, "paragraph", "table")]
    for index, block in enumerate(blocks):
        if block.kind != "paragraph" and (not index or _announces(section, blocks[index - 1], index)):
            return _listed(outline, blocks[index:])
    said = [block for block in blocks if block.kind == "paragraph" and block.text.strip()]
    if (pair := PAIR.match(section.title)) and pair[2] and section.heading and section.level < KNOWN_LINE:
        return [_whole(outline, section, section.heading)]
    if sum(bool(NUMBERED.match(block.text)) for block in said) > 1:
        return [RawEntry.of(outline, block) for block in said if NUMBERED.match(block.text)]
    return [RawEntry(outline, first.line, first.token, first.lead, said[:MOST_PARAGRAPHS]) for first in said[:1]]


def _announces(section: Section, before: Block, index: int) -> bool:
    if before.kind != "paragraph" or index > MOST_PARAGRAPHS:
        return False
    return mentions(before.text[-200:], "causes") or (index == 1 and mentions(section.title, "causes"))


def _listed(outline: Outline, blocks: list[Block]) -> list[RawEntry]:
    if blocks[0].kind == "table":
        return list(rows(outline, blocks[0]))
    return [RawEntry.of(outline, item) for block in blocks if block.kind == blocks[0].kind for item in block.children]
