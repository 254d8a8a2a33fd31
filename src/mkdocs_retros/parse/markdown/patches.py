"""Our patches of markdown-it's own rules. Each bounds the cost of text that no person would write.

None is a short cut for ordinary files: those that we tried saved 3% of a build between them. The times are CPU seconds
on markdown-it-py 4.4. If a rule that one of them names is ever gone, the parser works without that patch.
"""

import re
from contextlib import suppress

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph, table
from markdown_it.rules_core import StateCore

from mkdocs_retros.diagnostics import Refused

DEEPEST = 40
# A cell takes 3 KB while it is read. The most in 17,000 files of real repositories was under 19,000, and generated.
MOST_CELLS = 100_000
MOST_OPEN_BRACKETS = 6
# either end of "[text]"
BRACKET = re.compile(r"[\[\]]")
# Stands in for a "[" that must not open a link. Decoding removes it from every file.
HIDDEN = "\ufffe"


def patch(md: MarkdownIt) -> None:
    """Put each patch in place of, or before, the rule that it is for."""
    md.options["maxNesting"] = DEEPEST + 10
    with suppress(KeyError):
        md.block.ruler.before("table", "too_deep", _too_deep)
    with suppress(KeyError):
        md.block.ruler.at("table", _table_within_bounds, {"alt": ["paragraph", "reference"]})
    with suppress(KeyError):
        md.core.ruler.before("inline", "hide_brackets", _hide_bracket_floods)
        md.core.ruler.after("inline", "show_brackets", _show_brackets)


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Saves text, not time: past its own limit of nesting, the parser drops the rest of the file."""
    return state.level >= DEEPEST and paragraph(state, start, end, silent)


def _table_within_bounds(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Counts a file's cells, with those that fill up short rows. A document with too many is refused unread."""
    if not (is_table := table(state, start, end, True)) or silent:
        return is_table
    last = start + 2
    while last < end and "|" in state.src[state.bMarks[last] : state.eMarks[last]]:
        last += 1
    columns = state.src[state.bMarks[start + 1] : state.eMarks[start + 1]].strip("| \t").count("|") + 1
    before = state.env.get("cells", 0)
    if before + columns * (last - start - 1) <= MOST_CELLS and table(state, start, end, False):
        state.env["cells"] = before + columns * (max(last, state.line) - start - 1)
        return True
    if state.env.get("is_document"):
        raise Refused("too-large", f"its tables have more than {MOST_CELLS:,} cells; split the file", start + 1)
    state.line = last
    return True


def _hide_bracket_floods(state: StateCore) -> None:
    """At each "[" the parser looks ahead through all that are still open. Saves 0.74 of 0.77 s on 20 KB of "!["."""
    for token in state.tokens:
        if token.type == "inline" and token.content.count("[") > MOST_OPEN_BRACKETS:
            token.content = _with_floods_hidden(token.content)


def _show_brackets(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline" and HIDDEN in token.content:
            for part in (token, *(token.children or ())):
                part.content = part.content.replace(HIDDEN, "[")


def _with_floods_hidden(text: str) -> str:
    """Whenever too many brackets are open at once, they are all hidden, so the links around them still work."""
    characters = list(text)
    opened: list[int] = []
    for bracket in BRACKET.finditer(text):
        if bracket[0] == "]":
            del opened[-1:]
            continue
        if len(opened) == MOST_OPEN_BRACKETS:
            while opened:
                characters[opened.pop()] = HIDDEN
        opened.append(bracket.start())
    return "".join(characters)
