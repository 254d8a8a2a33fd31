"""The prose of an instruction file: its paragraphs, bullets and rows, without comments, code or front matter."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from markdown_it.token import Token

from mkdocs_retros.model.rule import ProseLine
from mkdocs_retros.parse.markdown.parser import parser
from mkdocs_retros.text.fences import remove_from_prose
from mkdocs_retros.text.front_matter import split_front_matter
from mkdocs_retros.text.strings import flat
from mkdocs_retros.text.vocabulary import vocabulary

# "<!-- a -->", "<pre>a</pre>", "{/* a */}", "[//]: # (a)". Markdown ends some of these at a blank line, and shows the
# rest; their author meant them to go on, to the end of the file if they are never closed.
HIDDEN = re.compile(
    r"(?is)<!--.*?(?:-->|\Z)|<(pre|script|style|textarea)[\s>].*?(?:</\1>|\Z)|\{/\*.*?\*/\}"
    r"|\[[^\]\n]{0,20}\]:[ \t]*(?:#|<>)\s(?:[^\n]*?[)\"'][ \t]*(?=\n)|.*?(?=\n\n|\Z))"
)
# the "<rules>" or "<details><summary>" that opens a line, and would make raw HTML of the prose below it
LEADING_TAGS = re.compile(r"(?m)^ {0,3}(?:</?[A-Za-z][\w-]*(?:\s[^<>\n]*)?>[ \t]*)+")


def prose_lines(text: str) -> list[ProseLine]:
    """In the file's order. Code spans keep their backticks, and a row's cells are joined by " · "."""
    lines: list[ProseLine] = []
    section, lists, in_head = "", 0, False
    for before, token in pairwise(_block_tokens(text)):
        lists += {"list_item_open": 1, "list_item_close": -1}.get(before.type, 0)
        in_head = before.type == "thead_open" or (in_head and before.type != "thead_close")
        if token.type != "inline" or not token.map or in_head:
            continue
        texts, first = _plain_lines(token.content), token.map[0] + 1
        if before.type == "heading_open":
            section = " ".join(texts)
        elif before.type == "td_open" and lines and lines[-1].number == first:
            lines[-1] = lines[-1]._replace(text=" · ".join((lines[-1].text, *texts)))
        else:
            lines += (ProseLine(first + n, line, section, n == 0, lists > 0) for n, line in enumerate(texts))
    return lines


def _block_tokens(text: str) -> list[Token]:
    block = split_front_matter(text)
    source = remove_from_prose(LEADING_TAGS, remove_from_prose(HIDDEN, block.body if block else text))
    tokens: list[Token] = []
    parser().block.parse(source, parser(), {"vocabulary": vocabulary()}, tokens)
    return tokens


@lru_cache(maxsize=8192)  # a file's many versions share most of their paragraphs
def _plain_lines(source: str) -> tuple[str, ...]:
    text = "".join(_pieces(parser().inline.parse(source, parser(), {"vocabulary": vocabulary()}, [])))
    return tuple(filter(None, map(flat, text.split("\n"))))


def _pieces(tokens: list[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            yield "\n"
        elif token.type == "code_inline":
            yield f"`{token.content}`"
        elif not token.content.startswith("<!--"):
            yield token.content
