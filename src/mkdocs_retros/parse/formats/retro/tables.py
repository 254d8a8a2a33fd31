"""The rows of a table as entries."""

import re
from collections.abc import Iterable, Iterator

from mkdocs_retros.parse.formats.retro.blanks import is_placeholder
from mkdocs_retros.parse.formats.retro.raw_entry import RawEntry
from mkdocs_retros.parse.markdown.blocks import Block
from mkdocs_retros.parse.markdown.outline import Outline
from mkdocs_retros.text.headings import Vocabulary
from mkdocs_retros.text.strings import flat

# a cell that only numbers its row: "3", "AI-2", "#4"
ROW_NUMBER = re.compile(r"(?:[A-Za-z]{0,3}-?|#)\d{1,4}(?:[.-]\d{1,3})?\.?")


def rows(outline: Outline, table: Block, without: int | None = None, role: str | None = None) -> Iterator[RawEntry]:
    """Each row as an entry of this `role`, leaving out the column numbered `without`."""
    header, *body = table.rows
    names = {n: name for n, name in enumerate(header.cells) if n != without}
    columns = {n: name for n, name in names.items() if not _is_about_the_entry(name, outline.words)}
    subjects = _subject_columns(columns, role, outline.words)
    for row in body:
        cells = row.children
        main = _main_column(cells, columns, subjects)
        if main is not None:
            others = {name: flat(cells[n].text) for n, name in names.items() if n != main and name != "#"}
            yield RawEntry(outline, row.line, row.token, cells[main].lead, [cells[main]], others)


def _is_about_the_entry(column: str, words: Vocabulary) -> bool:
    return any(words.means(column, kind) for kind in ("owner", "status", "date"))


def _subject_columns(columns: dict[int, str], role: str | None, words: Vocabulary) -> list[int]:
    """Of "Problem | Action", each is the subject in its own kind of section."""
    if role and (own := [n for n, name in columns.items() if words.entry_role(name) == role]):
        return own
    return [n for n, name in columns.items() if words.means(name, "subject")]


def _main_column(cells: list[Block], columns: Iterable[int], subjects: list[int]) -> int | None:
    """The column named for the entry itself, or else the first that holds more than a category."""
    if subjects and not any(cells[n].text for n in subjects):
        return None
    wordy = [n for n in columns if not (ROW_NUMBER.fullmatch(cells[n].text) or is_placeholder(cells[n].text))]
    return min(wordy, key=lambda n: (n not in subjects, len(cells[n].text.split()) <= 2), default=None)
