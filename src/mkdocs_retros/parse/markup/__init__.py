"""Other markup languages, each turned into Markdown so that there is still one parser."""

from dataclasses import dataclass

from mkdocs_retros.parse.markup import erb, mdx, quarto

# These leave every line where it was.
LINE_FOR_LINE = {".mdx": mdx.to_markdown, ".qmd": quarto.to_markdown, ".md.erb": erb.to_markdown}
ENDINGS = (*LINE_FOR_LINE, ".rst")


@dataclass(frozen=True)
class Converted:
    """Markdown, with the source line of each of its lines when they differ."""

    markdown: str
    lines: list[int] | None = None
    gave_up: bool = False  # it is the text as it was, although that is not Markdown


def to_markdown(path: str, text: str) -> Converted:
    """The text of a file, after its front matter, by the file's ending. Any other file is left as it is."""
    if path.lower().endswith(".rst"):
        from mkdocs_retros.parse.markup import rst  # docutils is slow to import

        written = rst.markdown_lines(text)
        if not written:
            return Converted(text, gave_up=written is None)
        return Converted("\n".join(line.text for line in written), [line.source for line in written])
    for ending, convert in LINE_FOR_LINE.items():
        if path.lower().endswith(ending):
            return Converted(convert(text))
    return Converted(text)
