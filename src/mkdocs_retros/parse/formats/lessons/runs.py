"""A section's blocks, grouped into the runs that are one lesson each."""

import re

from mkdocs_retros.parse.formats.lessons.fields import (
    opening_field,
)
from mkdocs_retros.parse.markdown.blocks import LISTS, Block
from mkdocs_retros.parse.markdown.outline import Outline

# "**Pin versions.** …", "✅ **Pin versions**"
BOLD_OPENING = re.compile(r"[^\w\s*]{0,3} ?(?:\*\*|__)")


def runs_of(blocks: list[Block], outline: Outline) -> list[tuple[Block, list[Block]]]:
    """The block with which each lesson begins, and all of its blocks. What follows words in bold explains them."""
    runs: list[tuple[Block, list[Block]]] = []
    in_bold = False
    for before, block in zip([None, *blocks], blocks, strict=False):
        if opens_in_bold(block) and not opening_field(block, outline.words) and not is_label(block):
            runs.append((block, [block]))
            in_bold = True
        elif in_bold or (block.kind == "bullet_list" and before and before.kind == "ordered_list"):
            runs[-1][1].append(block)
        else:
            _add_bullets(runs, block, outline)
    return runs


def _add_bullets(runs: list[tuple[Block, list[Block]]], block: Block, outline: Outline) -> None:
    """A bullet such as "Rule: …" belongs to the one above it, unless that began in the same way."""
    for index, item in enumerate(items_of(block)):
        name = opening_field(item, outline.words)
        if index and name and name != opening_field(runs[-1][0], outline.words):
            runs[-1][1].extend(item.children)
        else:
            runs.append((item, [*item.children]))


def items_of(block: Block) -> list[Block]:
    """Those of a list. Any other block has none."""
    return block.children if block.kind in LISTS else []


def opens_in_bold(block: Block) -> bool:
    """Whether a paragraph or a bullet begins with words in bold."""
    return bool(block.kind in ("paragraph", "list_item") and block.lead and BOLD_OPENING.match(block.lead.content))


def is_label(block: Block) -> bool:
    """True of "**Areas**: docs | ci", a field that we do not know."""
    name, colon, _ = block.text.partition(":")
    return bool(colon) and len(name.split()) <= 2 and not any(char.isdigit() for char in name)
