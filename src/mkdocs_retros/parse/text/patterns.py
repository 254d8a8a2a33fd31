"""The names of files in running text."""

import re

from mkdocs_retros.text.sentences import SENTENCE_BREAK
from mkdocs_retros.text.vocabulary import any_of

_ENDINGS, _FILES = any_of("changes", "endings"), any_of("changes", "files")
# "AGENTS.md", ".pi/prompts/retro.md", ".gitignore", "Makefile"; not "e.g." or "Promise.reject"
PATH = re.compile(
    rf"(?<![\w./@*<>~:-])(?:[\w.@/-]{{1,200}}\.(?:{_ENDINGS})|(?:[\w.-]{{1,60}}/){{0,8}}"
    rf"(?:\.[a-z]{{2,20}}(?:ignore|rc|rules|config|attributes)|{_FILES}))(?![\w/-]|\.\w)"
)
SENTENCE_END = SENTENCE_BREAK
