"""The prose of an instruction file, as statements: its bullets, its rows and its sentences, by their lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_retros.text.strings import flat, past

# "## Workflow"
HEADING = re.compile(r" {0,3}#{1,6}[ \t]+(.*)")
# "- ", "  3. ", "> - [ ] ", "> "
LEAD = re.compile(r"[ \t>]{0,40}(?P<bullet>(?:[-*+]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\] )?)?")
# "| --- | --- |", "***", "[#12]: https://…", "<details>": nothing that a reader is told to do
NO_PROSE = re.compile(r"[\s|:*_=-]*|\[[^\]]{1,200}\]: \S+|</?\w[^>]{0,200}>")
# the end of "Run the tests." or of "(See above.)", and not that of "e.g."
SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)[.!?。][)\]\"'*`_]{0,3}$")
# "[the guide](docs/guide.md)"
LINK = re.compile(r"!?\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)")
# "**Never**", and not the stars of `docs/**/*.md`
BOLD = re.compile(r"(?<![\w/`*])\*\*(?=[^\s*/])([^*]{1,300})\*\*(?!/)")


@dataclass(frozen=True)
class Statement:
    """Lines that end where a sentence does."""

    lines: tuple[int, ...]
    text: str
    section: str
    continues: bool  # the bullet or paragraph of the statement before it
    in_bullet: bool


def plain(line: str) -> str:
    """A line without its bullet, its emphasis and its links' addresses. Code spans keep their backticks."""
    text = line[past(LEAD, line) :].strip()
    if text.startswith("|"):
        text = " · ".join(cell.strip() for cell in text.strip("|").split("|"))
    return flat(BOLD.sub(r"\1", LINK.sub(r"\1", text)))


def is_prose(line: str) -> bool:
    """Not a heading, a rule across the page or the like."""
    return not (HEADING.fullmatch(line) or NO_PROSE.fullmatch(line.strip()))


def statements(text: str) -> Iterator[Statement]:
    """In the file's order."""
    for section, block in _blocks(text.split("\n")):
        start, in_bullet = 0, _is_bullet(block[0][1])
        for place, (_, line) in enumerate(block, 1):
            if place == len(block) or SENTENCE_END.search(line.rstrip()[-12:]):
                numbers, lines = zip(*block[start:place], strict=True)
                yield Statement(numbers, " ".join(map(plain, lines)), section, continues=start > 0, in_bullet=in_bullet)
                start = place


def _is_bullet(line: str) -> bool:
    lead = LEAD.match(line)
    return bool(lead and lead["bullet"])


def _blocks(lines: list[str]) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    section, block = "", list[tuple[int, str]]()
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        is_row = line.lstrip().startswith("|")
        is_text = is_prose(line) and not (is_row and "-" in following and not is_prose(following))
        if block and (not is_text or is_row or _is_bullet(line)):
            yield section, block
            block = []
        if is_text:
            block.append((number, line))
        elif heading := HEADING.fullmatch(line):
            section = plain(heading[1].rstrip("# "))
    if block:
        yield section, block
