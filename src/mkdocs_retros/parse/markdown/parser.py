"""GitHub's Markdown, as markdown-it-py reads it, with a few rules of our own."""

import re
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from mdit_py_plugins.gfm import gfm_plugin

from mkdocs_retros.parse.markdown import boxes, obsidian
from mkdocs_retros.parse.markdown.patches import patch
from mkdocs_retros.text.headings import Vocabulary
from mkdocs_retros.text.vocabulary import LONGEST_HEADING

# "**What went well:**", "✅ __Keep__", "Start:"
HEADING_LINE = re.compile(r"[^\w\s*#>|`+-]{0,4} ?(?:(\*\*|__)(?P<bold>[^*]+?)\1[:：]?|(?P<plain>\w[^:：*`|]*)[:：])")
# "**What went well:** the demo", with the entry on the heading's own line
RUN_IN_HEADING = re.compile(r"\*\*([^*:\n]{2,40})(?::\*\*|\*\*:) ")
# the " {#jam}" or " { #jam }" that ends a heading from Google Docs, Pandoc or MkDocs
HEADING_ID = re.compile(r" *\{:? ?#([^\s{}]+) ?\}$")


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
    if not _is_known(line, state.env["vocabulary"], above_list=state.src.startswith(("- ", "* "), finish + 1)):
        return False
    if not silent:
        state.line = start + 1
        state.push("paragraph_open", "p", 1).map = [start, start + 1]
        inline = state.push("inline", "", 0)
        inline.content, inline.map, inline.children = line.strip(), [start, start + 1], []
        state.push("paragraph_close", "p", -1)
    return True


def _is_known(line: str, vocabulary: Vocabulary, *, above_list: bool) -> bool:
    """Straight above a list, a heading needs no bold and no colon."""
    words = heading_line(line)
    if not words and above_list and not line[:1].islower() and not line.endswith("."):
        words = line
    meaning = vocabulary.meaning(words) if words else None
    return bool(meaning and meaning.whole)


def _heading_ids(state: StateCore) -> None:
    """The core rule that takes a heading's own id out of its words, and leaves it in its `meta`."""
    for heading, words in pairwise(state.tokens if "{" in state.src else ()):
        if heading.type == "heading_open" and (found := HEADING_ID.search(words.content[-LONGEST_HEADING:])):
            words.content = words.content.removesuffix(found[0])
            heading.meta["id"] = found[1]


@cache
def parser() -> MarkdownIt:
    """The one parser. Its `env` must hold the `vocabulary`."""
    md = MarkdownIt("commonmark", {"xhtmlOut": False}).use(gfm_plugin).use(patch)
    md.block.ruler.before("paragraph", "heading_line", _known_heading_line, {"alt": ["paragraph"]})
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    md.block.ruler.before("fence", "indented_box", boxes.indented_box, {"alt": interrupts})
    md.block.ruler.before("fence", "fenced_box", boxes.fenced_box, {"alt": interrupts})
    md.core.ruler.after("block", "callouts", boxes.callouts)
    md.core.ruler.after("block", "task_marks", obsidian.task_marks)
    md.core.ruler.after("block", "heading_ids", _heading_ids)
    md.inline.ruler.before("link", "wiki_link", obsidian.wiki_link)
    return md
