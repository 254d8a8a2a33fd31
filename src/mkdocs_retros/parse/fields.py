"""Dates that a document states in a field, such as "**Date:** 2026-01-11"."""

import re

from mkdocs_retros.parse.dates import Moment, find_moment
from mkdocs_retros.parse.outline import Outline, Section

# "Date: 2026-07-11" at the start of a line, or after a bar as in "Branch: x | Date: 2026-07-11"
FIELD = re.compile(r"(?:^|[|·•] ?)\W{0,3}(\w[\w ]{0,24}?) ?[:：] ?([^|·•\n]{1,80})", re.MULTILINE)
BLOCKS_READ = 8


def date_field(outline: Outline, sections: list[Section]) -> tuple[Moment, int] | None:
    """The first date field near the top of these sections, and its line."""
    for section in sections:
        for block in section.blocks[:BLOCKS_READ]:
            if outline.words.means(section.title, "date") and (moment := find_moment(block.text)):
                return moment, block.line
            for part in block.walk():
                if part.kind == "tr" and len(part.children) == 2:
                    pairs = [(part.children[0].text, part.children[1].text, part.line)]
                elif part.kind == "inline":
                    text = part.text[:2000]
                    pairs = [(f[1], f[2], part.line + text.count("\n", 0, f.end(1))) for f in FIELD.finditer(text)]
                else:
                    continue
                for name, value, line in pairs:
                    if outline.words.means(name, "date") and (moment := find_moment(value)):
                        return moment, min(line, len(outline.source))
    return None
