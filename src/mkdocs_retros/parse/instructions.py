"""The prose of an instruction file: its paragraphs, bullets and rows, without comments, code or front matter."""

import re
from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import pairwise

from markdown_it.token import Token

from mkdocs_retros.model.body import Heading
from mkdocs_retros.model.rule import ProseLine
from mkdocs_retros.parse.markdown.parser import inline_tokens, parser_for
from mkdocs_retros.text.headings import vocabulary
from mkdocs_retros.text.markdown import fence_after, remove_from_prose, split_front_matter
from mkdocs_retros.text.strings import flat

# "<!-- a -->", "<pre>a</pre>", "{/* a */}", "%% a %%", "[//]: # (a)". Markdown ends some of these at a blank line and
# shows the rest; their author meant them to go on, to the end of the file if they are never closed.
HIDDEN = re.compile(
    r"(?is)<!--.*?(?:-->|\Z)|<(pre|script|style|textarea)[\s>].*?(?:</\1>|\Z)|<code>\n.*?</code>"
    r"|\{/\*.*?\*/\}|%%.*?%%"
    r"|\[[^\]\n]{0,20}\]:[ \t]*(?:#|<>)\s(?:[^\n]*?[)\"'][ \t]*(?=\n)|.*?(?=\n\n|\Z))"
)
# the "<rules>" or "<details><summary>" that opens a line, and would make raw HTML of the prose below it
LEADING_TAGS = re.compile(r"(?m)^ {0,3}(?:</?[A-Za-z][\w-]*(?:\s[^<>\n]*)?>[ \t]*)+")
# the place before "## Testing"
HEADING_START = re.compile(r"(?<=\n)(?=#{1,6} )")
MOST_REMEMBERED = 4096


def prose_lines(text: str) -> list[ProseLine]:
    """In the file's order. Code spans keep their backticks, and a row's cells are joined by " · "."""
    block = split_front_matter(text)
    lines: list[ProseLine] = []
    lines_above = 0
    above: dict[int, str] = {}  # headings, by level
    for section in _sections(remove_from_prose(HIDDEN, block.body if block else text)):
        for line in _section_lines(section):
            if isinstance(line, Heading):
                above = {level: title for level, title in above.items() if level < line.level} | {line.level: line.text}
            else:
                lines.append(ProseLine(lines_above + line.number, line.text, tuple(above.values()), *line[3:]))
        lines_above += section.count("\n")
    return lines


def _sections(text: str) -> Iterator[str]:
    """A heading ends every block above it. A file's versions share most sections, so each is parsed once."""
    pending = ""
    for part in HEADING_START.split(text):
        pending += part
        if not _ends_in_code(pending):
            yield pending
            pending = ""
    yield pending


@lru_cache(maxsize=MOST_REMEMBERED)
def _ends_in_code(text: str) -> bool:
    return bool(reduce(lambda fence, line: fence_after(line, fence), text.split("\n"), ""))


@lru_cache(maxsize=MOST_REMEMBERED)
def _section_lines(source: str) -> tuple[ProseLine | Heading, ...]:
    tokens: list[Token] = []
    md = parser_for(source := remove_from_prose(LEADING_TAGS, source))
    md.block.parse(source, md, {"vocabulary": vocabulary()}, tokens)
    lines: list[ProseLine | Heading] = []
    lists, in_head = 0, False
    for before, token in pairwise(tokens):
        lists += {"list_item_open": 1, "list_item_close": -1}.get(before.type, 0)
        in_head = before.type == "thead_open" or (in_head and before.type != "thead_close")
        if token.type != "inline" or not token.map or in_head:
            continue
        texts, first = _plain_lines(token.content), token.map[0] + 1
        if before.type == "heading_open":
            lines.append(Heading(int(before.tag[1]), " ".join(texts), ""))
        elif before.type == "td_open" and lines and isinstance(row := lines[-1], ProseLine) and row.number == first:
            lines[-1] = row._replace(text=" · ".join((row.text, *texts)))
        else:
            lines += (ProseLine(first + n, line, (), n == 0, lists > 0) for n, line in enumerate(texts))
    return tuple(lines)


@lru_cache(maxsize=MOST_REMEMBERED)
def _plain_lines(source: str) -> tuple[str, ...]:
    text = "".join(_pieces(inline_tokens(source, {})))
    return tuple(filter(None, map(flat, text.split("\n"))))


def _pieces(tokens: list[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            yield "\n"
        elif token.type == "code_inline":
            yield f"`{token.content.strip('`')}`"
        elif not token.content.startswith("<!--"):
            yield token.content
