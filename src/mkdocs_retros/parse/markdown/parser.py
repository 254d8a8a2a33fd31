"""GitHub's Markdown, as markdown-it-py reads it, with a few rules of our own and bounds on what a text may cost."""

import re
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph, table
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markdown_it.utils import EnvType
from mdit_py_plugins.gfm import gfm_plugin

from mkdocs_retros.diagnostics import Refused
from mkdocs_retros.parse.markdown import extensions
from mkdocs_retros.text.headings import Vocabulary
from mkdocs_retros.text.vocabulary import LONGEST_HEADING

# What a text must have for a rule to find anything in it.
BLOCK_SIGNS = {
    "table": ("|",),
    "html_block": ("<",),
    "footnote_def": ("[^",),
    "indented_box": ("!!!", "???", "==="),
    "fenced_box": (":::", "///"),
}
BEYOND_EMPHASIS = ("[", "<", "\\", "&", "~", "@", "://", "www.")
# the "---" or "===" straight below a line of text
UNDERLINE = re.compile(r"\n(?<!\n\n)[ \t>]*+(?:=++|-++)[ \t]*+$", re.MULTILINE)
DEEPEST = 40
# A cell takes 3 KB while it is read. The most in 17,000 files of real repositories was under 19,000, and generated.
MOST_CELLS = 100_000
MOST_OPEN_BRACKETS = 6
# Stands in for a "[" that must not open a link. Decoding removes it from every file.
HIDDEN = "\ufffe"
# "**What went well:**", "✅ __Keep__", "Start:"
HEADING_LINE = re.compile(r"[^\w\s*#>|`+-]{0,4} ?(?:(\*\*|__)(?P<bold>[^*]+?)\1[:：]?|(?P<plain>\w[^:：*`|]*)[:：])")
ALONE_IN_ITS_LIST = re.compile(r"\d[^\n]*+\n*+(?:[-*] |\Z)")
# "**What went well:** the demo", with the entry on the heading's own line
RUN_IN_HEADING = re.compile(r"\*\*([^*:\n]{2,40})(?::\*\*|\*\*:) ")
# the " {#jam}" or " { #jam }" that ends a heading from Google Docs, Pandoc or MkDocs
HEADING_ID = re.compile(r" *\{:? ?#([^\s{}]+) ?\}$")


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Saves text, not time: past its own limit of nesting, the parser drops the rest of the file."""
    return state.level >= DEEPEST and paragraph(state, start, end, silent)


def _table_within_bounds(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Counts a file's cells, with those that fill up short rows. A document with too many is refused unread."""
    is_table = "|" in state.src[state.bMarks[start] : state.eMarks[start]] and table(state, start, end, True)
    if silent or not is_table:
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


def _with_floods_hidden(text: str) -> str:
    """Whenever too many brackets are open at once, they are all hidden, so the links around them still work."""
    characters = list(text)
    opened: list[int] = []
    for place, character in enumerate(text):
        if character == "]":
            del opened[-1:]
        elif character == "[":
            if len(opened) == MOST_OPEN_BRACKETS:
                while opened:
                    characters[opened.pop()] = HIDDEN
            opened.append(place)
    return "".join(characters)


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


def _numbered_heading_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """So does `1. Start:` above bullets that are not indented, where Markdown would make it a list of one."""
    is_a_list_of_one = ALONE_IN_ITS_LIST.match(state.src, state.bMarks[start])
    return bool(is_a_list_of_one) and _known_heading_line(state, start, end, silent)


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


def inline_tokens(text: str, env: EnvType) -> list[Token]:
    """The tokens of one run of text."""
    md = parser() if any(map(text.__contains__, BEYOND_EMPHASIS)) else _emphasis_parser()
    if text.count("[") <= MOST_OPEN_BRACKETS:
        return md.inline.parse(text, md, env, [])
    # At each "[" the parser looks ahead through all that are still open: 0.8 s for 20 KB of "![".
    tokens = md.inline.parse(_with_floods_hidden(text), md, env, [])
    for token in tokens:
        token.content = token.content.replace(HIDDEN, "[")
    return tokens


def _inlines(state: StateCore) -> None:
    for token in state.tokens:
        if token.type == "inline":
            token.children = inline_tokens(token.content, state.env)


@cache
def _emphasis_parser() -> MarkdownIt:
    """For the many runs that have only code and emphasis. The rule for "www." alone stops at every "w"."""
    return MarkdownIt("zero").enable(["newline", "backticks", "emphasis"])


def parser_for(text: str) -> MarkdownIt:
    """The parser without the block rules that this text has no use for, since each is tried on every line."""
    unused = [rule for rule, signs in BLOCK_SIGNS.items() if not any(sign in text for sign in signs)]
    return parser(*unused) if UNDERLINE.search(text) else parser(*unused, "lheading")


@cache
def parser(*unused: str) -> MarkdownIt:
    """The parser, without these rules. Its `env` must hold the `vocabulary`."""
    md = MarkdownIt("commonmark", {"xhtmlOut": False, "maxNesting": DEEPEST + 10}).use(gfm_plugin)
    md.block.ruler.before("table", "too_deep", _too_deep)
    md.block.ruler.at("table", _table_within_bounds, {"alt": ["paragraph", "reference"]})
    md.block.ruler.before("list", "numbered_heading_line", _numbered_heading_line)
    md.block.ruler.before("paragraph", "heading_line", _known_heading_line, {"alt": ["paragraph"]})
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    md.block.ruler.before("fence", "indented_box", extensions.indented_box, {"alt": interrupts})
    md.block.ruler.before("fence", "fenced_box", extensions.fenced_box, {"alt": interrupts})
    md.core.ruler.after("block", "callouts", extensions.callouts)
    md.core.ruler.after("block", "task_marks", extensions.task_marks)
    md.core.ruler.after("block", "heading_ids", _heading_ids)
    md.core.ruler.at("inline", _inlines)
    md.inline.ruler.before("link", "wiki_link", extensions.wiki_link)
    return md.disable(unused)
