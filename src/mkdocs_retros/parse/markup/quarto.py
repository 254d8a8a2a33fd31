"""Quarto's Markdown, which is Pandoc's. Its `:::` blocks are read by the parser itself, and no cell is run."""

import re

from mkdocs_retros.text.fences import remove_from_prose, without_code

_ATTRIBUTES = r"\{(?:[#.]\w|\w{1,20}=|-(?=\}))[^{}\n]{0,300}\}"
# the "{#sec-causes .unnumbered}" that ends a heading, and the "{width=50%}" after an image or a code span
ATTRIBUTES = re.compile(rf"(?<=[)`\0]){_ATTRIBUTES}|(?<![:\s]) {_ATTRIBUTES}[ \t]*$", re.MULTILINE)
# "[requests]{.title-ref}"
SPAN = re.compile(rf"\[([^\[\]]{{1,300}})\]{_ATTRIBUTES}")
# "```{python}", "```{r, echo=FALSE}", "``` {.bash}"
CELL = re.compile(r"^([ \t>]*+`{3,}+) ?\{\.?(\w+)[^{}\n]*\}[ \t]*$", re.MULTILINE)


def to_markdown(text: str) -> str:
    """The text without Pandoc's attributes, and with cells as plain code blocks."""
    return remove_from_prose(ATTRIBUTES, _without_spans(CELL.sub(r"\1\2", text)))


def _without_spans(text: str) -> str:
    out, position = [], 0
    for span in SPAN.finditer(without_code(text)):
        out += [text[position : span.start()], text[span.start(1) : span.end(1)]]
        position = span.end()
    return "".join(out) + text[position:]
