"""All of a document's text, in the pieces that can be quoted and cited."""

from collections.abc import Iterator

from mkdocs_retros.model.body import Paragraph
from mkdocs_retros.parse.markdown.blocks import Block, Section
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.strings import flat


def read_paragraphs(outline: Outline) -> tuple[Paragraph, ...]:
    """Each heading, paragraph, bullet, row and code block, with its line."""
    return tuple(paragraph for section in outline.sections for paragraph in _of_section(section) if paragraph.text)


def _of_section(section: Section) -> Iterator[Paragraph]:
    upwards = section.upwards()
    role = next((each.role for each in upwards if each.role), "other")
    anchor = next((each.anchor for each in upwards if each.anchor), "")
    yield Paragraph(section.line, section.title, "heading", anchor)
    for block in section.blocks:
        for piece in _pieces(block):
            yield Paragraph(piece.line, _text(piece), role, anchor)


def _pieces(block: Block) -> list[Block]:
    return block.rows if block.kind == "table" else block.points


def _text(piece: Block) -> str:
    if piece.kind == "tr":
        return " · ".join(filter(None, piece.cells))
    return flat(piece.text)
