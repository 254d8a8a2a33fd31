"""MDX, Quarto, ERB and reStructuredText, which `parse/markup/` turns into Markdown."""

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.paths import Paths
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.parse.format import Format
from mkdocs_retros.parse.markup import ENDINGS, to_markdown
from mkdocs_retros.parse.reading import Translation
from mkdocs_retros.text.headings import Vocabulary

GAVE_UP = (
    "is too long or too intricate to read as reStructuredText, so it is read as Markdown and entries may be missed;"
    " split the file or its longest paragraph"
)


def translate(source: Source, text: str, words: Vocabulary, report: Report) -> Translation | None:
    """The file as Markdown, with the lines that its parts came from."""
    converted = to_markdown(source.path, text)
    if converted.gave_up:
        report.add(1, "read-as-markdown", GAVE_UP)
    if converted.markdown == text:
        return None
    return Translation(converted.markdown, lines=converted.lines)


FORMAT = Format("markup", Paths(ENDINGS), translate=translate)
