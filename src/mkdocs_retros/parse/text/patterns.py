"""The names of files and the ends of sentences in running text."""

import re

from mkdocs_retros.text.vocabulary import any_of

_ENDINGS, _FILES = any_of("changes", "endings"), any_of("changes", "files")
# "AGENTS.md", ".pi/prompts/retro.md", ".gitignore", "Makefile"; not "e.g." or "Promise.reject"
PATH = re.compile(
    rf"(?<![\w./@*<>~:-])(?:[\w.@/-]{{1,200}}\.(?:{_ENDINGS})|(?:[\w.-]{{1,60}}/){{0,8}}"
    rf"(?:\.[a-z]{{2,20}}(?:ignore|rc|rules|config|attributes)|{_FILES}))(?![\w/-]|\.\w)"
)
# the end of "one rewrite." before "Note: …", and not that of "e.g. this" or "## 4. Check"
SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<!etc\.)(?<!# \d\.)(?<!# \d[a-z]\.)\s+(?![a-z]{1,3}\b)"
)
