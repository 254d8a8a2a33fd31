from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.gfm import gfm_plugin

from mkdocs_retros.parse.markdown.parser import MOST_OPEN_BRACKETS, parser_for
from mkdocs_retros.text.headings import vocabulary

STOCK = MarkdownIt("commonmark", {"xhtmlOut": False}).use(gfm_plugin)
PIECES = [
    "a",
    "b c",
    " ",
    "  ",
    "\t",
    "`",
    "`x`",
    "``",
    "\n",
    "\n\n",
    "*",
    "_",
    "www.a.org",
    "!",
    "|",
    "---",
    "=",
    "> ",
    "- ",
    "[",
    "]",
    "](u)",
    "[t](u)",
    "![",
    *("<b>", "&amp;", "\\", "~", "a@b.org", "https://a.org", "[^1]", "**", "\n---\n", "\n  ==", "# "),
]


@settings(max_examples=600, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
@example("[a [b] c](u) ![d](v) [e] " * 4)
@example("Title\n---\n\n| a | b |\n| - | - |\n| `c` | d |\n")
def test_ordinary_text_is_parsed_as_by_the_stock_parser(text):
    assume("[[" not in text and text.count("[") - text.count("]") < MOST_OPEN_BRACKETS)  # a wiki link, or a flood
    assert parser_for(text).render(text, {"vocabulary": vocabulary()}) == STOCK.render(text)
