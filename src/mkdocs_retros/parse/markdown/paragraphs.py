"""All of a document's text, in the pieces that can be quoted and cited."""

from collections.abc import Iterator

from mkdocs_retros.model.body import Paragraph
from mkdocs_retros.parse.markdown.outline import LISTS, Block, Outline, Section
from mkdocs_retros.parse.markdown.prose import flat


def read_paragraphs(outline: Outline) -> tuple[Paragraph, ...]:
    """Each heading, paragraph, bullet, row and code block, with its line."""
    return tuple(paragraph for section in outline.sections for paragraph in _of_section(section) if paragraph.text)


def _of_section(section: Section) -> Iterator[Paragraph]:
    upwards = (section, *section.ancestors())
    role = next((each.role for each in upwards if each.role), "other")
    anchor = next((each.anchor for each in upwards if each.anchor), "")
    yield Paragraph(section.line, section.title, "heading", anchor)
    for block in section.blocks:
        for piece in _pieces(block):
            yield Paragraph(piece.line, _text(piece), role, anchor)


def _pieces(block: Block) -> list[Block]:
    if block.kind in LISTS:
        return block.children
    if block.kind == "table":
        return block.rows
    return [block]


def _text(piece: Block) -> str:
    if piece.kind == "tr":
        return " · ".join(filter(None, (flat(cell.text) for cell in piece.children)))
    return flat(piece.text)
