"""GitHub's Markdown, as markdown-it-py reads it, with three rules of our own."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_core import StateCore
from mdit_py_plugins.gfm import gfm_plugin

from mkdocs_retros.parse.vocabulary import LONGEST_HEADING

DEEPEST = 40
# A paragraph's cost grows faster than its length, so one that no person would write is read in pieces.
LONGEST_PARAGRAPH = 20_000
# "**What went well:**", "✅ __Keep__", "Start:"
HEADING_LINE = re.compile(r"[^\w\s*#>|`+-]{0,4} ?(?:(\*\*|__)(?P<bold>[^*]+?)\1[:：]?|(?P<plain>\w[^:：*`|]*)[:：])")
# Where the inline rules have something to look at. The autolink plugin alone would stop at every "w".
INLINE_STOP = re.compile(r"[\n\\`*_~\[\]<&@]|!(?=\[)|:(?=//)|(?<=mailto):|w(?=ww\.)")


def heading_line(line: str) -> str | None:
    """The words of a bold or colon-ended line that stands in for a heading."""
    found = HEADING_LINE.fullmatch(line.strip()) if len(line) <= LONGEST_HEADING else None
    return found and (found["bold"] or found["plain"]).strip(" :：")


def _known_heading_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line such as `Stop:` stands alone, where Markdown would join it to the list or paragraph above."""
    begin, finish = state.bMarks[start], state.eMarks[start]
    if state.sCount[start] > 0 or (begin and state.src[begin - 1] != "\n") or finish - begin > LONGEST_HEADING:
        return False
    line = state.src[begin:finish]
    words = heading_line(line)
    meaning = words and state.env["vocabulary"].meaning(words)
    if not (meaning and meaning.whole):
        return False
    if not silent:
        state.line = start + 1
        state.push("paragraph_open", "p", 1).map = [start, start + 1]
        inline = state.push("inline", "", 0)
        inline.content, inline.map, inline.children = line.strip(), [start, start + 1], []
        state.push("paragraph_close", "p", -1)
    return True


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Past its own limit the parser drops the rest of the file, so deep nesting becomes plain text before that."""
    return state.level >= DEEPEST and paragraph(state, start, end, silent)


def _inline(state: StateCore) -> None:
    for token in state.tokens:
        if token.type != "inline":
            continue
        token.children, text, start = [], token.content, 0
        while start < len(text):
            end = start + LONGEST_PARAGRAPH
            if end < len(text):
                end = max(text.rfind("\n", start + LONGEST_PARAGRAPH // 2, end), 0) or end
            token.children += state.md.inline.parse(text[start:end], state.md, state.env, [])
            start = end


@cache
def parser() -> MarkdownIt:
    md = MarkdownIt("commonmark", {"maxNesting": DEEPEST + 10, "xhtmlOut": False}).use(gfm_plugin)
    md.block.ruler.before("table", "too_deep", _too_deep)
    md.block.ruler.before("paragraph", "heading_line", _known_heading_line, {"alt": ["paragraph"]})
    md.core.ruler.at("inline", _inline)
    md.inline.terminator_re = INLINE_STOP
    return md
