"""MDX, Quarto, ERB and reStructuredText, turned into Markdown by the file's ending."""

from dataclasses import dataclass

from mkdocs_retros.collect.discovery import Source
from mkdocs_retros.collect.paths import Paths
from mkdocs_retros.diagnostics import Report
from mkdocs_retros.parse.format import Format
from mkdocs_retros.parse.formats.markup import dialects
from mkdocs_retros.parse.reading import Translation
from mkdocs_retros.text.headings import Vocabulary

# These leave every line where it was.
LINE_FOR_LINE = {".mdx": dialects.from_mdx, ".qmd": dialects.from_quarto, ".md.erb": dialects.from_erb}
ENDINGS = (*LINE_FOR_LINE, ".rst")
GAVE_UP = (
    "is too long or too intricate to read as reStructuredText, so it is read as Markdown and entries may be missed;"
    " split the file or its longest paragraph"
)


@dataclass(frozen=True)
class Converted:
    """Markdown, with the source line of each of its lines when they differ."""

    markdown: str
    lines: list[int] | None = None
    gave_up: bool = False  # it is the text as it was, although that is not Markdown


def to_markdown(path: str, text: str) -> Converted:
    """The text of a file, after its front matter, by the file's ending. Any other file is left as it is."""
    if path.lower().endswith(".rst"):
        from mkdocs_retros.parse.formats.markup import rst  # docutils is slow to import

        written = rst.markdown_lines(text)
        if not written:
            return Converted(text, gave_up=written is None)
        return Converted("\n".join(line.text for line in written), [line.source for line in written])
    for ending, convert in LINE_FOR_LINE.items():
        if path.lower().endswith(ending):
            return Converted(convert(text))
    return Converted(text)


def translate(source: Source, text: str, words: Vocabulary, report: Report) -> Translation | None:
    """The file as Markdown, with the lines that its parts came from."""
    converted = to_markdown(source.path, text)
    if converted.gave_up:
        report.add(1, "read-as-markdown", GAVE_UP)
    if converted.markdown == text:
        return None
    return Translation(converted.markdown, lines=converted.lines)


FORMAT = Format("markup", Paths(ENDINGS), translate=translate)
