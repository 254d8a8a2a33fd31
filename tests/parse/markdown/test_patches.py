from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.gfm import gfm_plugin

from mkdocs_retros.parse.markdown.parser import parser
from mkdocs_retros.text.vocabulary import vocabulary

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
]


@settings(max_examples=300, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
@example("Title\n---\n\n| a | b |\n| - | - |\n| `c` | d |\n")
def test_ordinary_text_is_parsed_as_by_the_stock_parser(text):
    assert parser().render(text, {"vocabulary": vocabulary()}) == STOCK.render(text)
