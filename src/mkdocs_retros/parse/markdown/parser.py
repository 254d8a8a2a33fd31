"""GitHub's Markdown, as markdown-it-py reads it, with a few rules of our own."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, lheading, paragraph, table
from mdit_py_plugins.gfm import gfm_plugin

from mkdocs_retros.parse.markdown import boxes, obsidian
from mkdocs_retros.parse.markdown.inline import INLINE_STOP, parse_inline
from mkdocs_retros.parse.vocabulary import LONGEST_HEADING

DEEPEST = 40
TOKENS_PER_CELL, SPARE_TOKENS = 3, 10_000
# "**What went well:**", "✅ __Keep__", "Start:"
HEADING_LINE = re.compile(r"[^\w\s*#>|`+-]{0,4} ?(?:(\*\*|__)(?P<bold>[^*]+?)\1[:：]?|(?P<plain>\w[^:：*`|]*)[:：])")
# "**What went well:** the demo", with the entry on the heading's own line
RUN_IN_HEADING = re.compile(r"\*\*([^*:\n]{2,40})(?::\*\*|\*\*:) ")
# the "---" or "===" straight under a line of text
UNDERLINE = re.compile(r"[^\n]\n[ \t>]*+(?:=++|-++)[ \t]*+$", re.MULTILINE)


def heading_line(line: str) -> str | None:
    """The words of a bold or colon-ended line that stands in for a heading."""
    found = HEADING_LINE.fullmatch(line.strip()) if len(line) <= LONGEST_HEADING else None
    return found and (found["bold"] or found["plain"]).strip(" :：")


def _known_heading_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line such as `Stop:` stands alone, where Markdown would join it to the list or paragraph above."""
    begin, finish = state.bMarks[start], state.eMarks[start]
    if state.sCount[start] > 0 or (begin and state.src[begin - 1] != "\n"):
        return False
    if run_in := RUN_IN_HEADING.match(state.src, begin, finish):
        # It ends the paragraph above, and opens an ordinary one.
        return bool(silent and " " in run_in[1] and state.env["vocabulary"].entry_role(run_in[1]))
    line = state.src[begin:finish]
    above_list = state.src.startswith(("- ", "* "), finish + 1) and line[:1].isupper() and not line.endswith(".")
    words = heading_line(line) or (line if above_list else None)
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


def _table_within_bounds(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Short rows are filled up with empty cells, so wide tables could make a file hundreds of times its size."""
    if state.src.find("|", state.bMarks[start], state.eMarks[start]) < 0:
        return False
    return len(state.tokens) < TOKENS_PER_CELL * len(state.src) + SPARE_TOKENS and table(state, start, end, silent)


def _underlined_heading(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """This rule reads every paragraph a second time, which is wasted on a file with no underline."""
    if "underlines" not in state.env:
        state.env["underlines"] = bool(UNDERLINE.search(state.src))
    return bool(state.env["underlines"]) and lheading(state, start, end, silent)


@cache
def parser() -> MarkdownIt:
    md = MarkdownIt("commonmark", {"maxNesting": DEEPEST + 10, "xhtmlOut": False}).use(gfm_plugin)
    md.block.ruler.before("table", "too_deep", _too_deep)
    md.block.ruler.before("paragraph", "heading_line", _known_heading_line, {"alt": ["paragraph"]})
    md.block.ruler.at("table", _table_within_bounds, {"alt": ["paragraph", "reference"]})
    md.block.ruler.at("lheading", _underlined_heading)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    md.block.ruler.before("fence", "indented_box", boxes.indented_box, {"alt": interrupts})
    md.block.ruler.before("fence", "fenced_box", boxes.fenced_box, {"alt": interrupts})
    md.core.ruler.after("block", "callouts", boxes.callouts)
    md.core.ruler.after("block", "task_marks", obsidian.task_marks)
    md.inline.ruler.before("link", "wiki_link", obsidian.wiki_link)
    md.core.ruler.at("inline", parse_inline)
    md.inline.terminator_re = INLINE_STOP
    return md
