"""The inline pass, kept in line with the size of text that no person would write."""

import re

from markdown_it.rules_core import StateCore

# A paragraph's cost grows faster than its length, so a very long one is read in pieces.
LONGEST_PARAGRAPH = 20_000
# At each "[" the parser looks ahead through all those that are still open.
MOST_OPEN_BRACKETS = 6
# either end of "[text]"
BRACKET = re.compile(r"[\[\]]")
# Stands in for a "[" that must not open a link. Decoding removes it from every file.
HIDDEN = "\ufffe"


def parse_inline(state: StateCore) -> None:
    for token in state.tokens:
        if token.type != "inline":
            continue
        token.children, text, start = [], token.content, 0
        while start < len(text):
            end = start + LONGEST_PARAGRAPH
            if end < len(text):
                end = max(text.rfind("\n", start + LONGEST_PARAGRAPH // 2, end), 0) or end
            piece = _without_bracket_floods(text[start:end])
            children = state.md.inline.parse(piece, state.md, state.env, [])
            if HIDDEN in piece:
                for child in children:
                    child.content = child.content.replace(HIDDEN, "[")
            token.children += children
            start = end


def _without_bracket_floods(text: str) -> str:
    """Whenever too many brackets are open at once, they are all hidden, so the links around them still work."""
    if text.count("[") <= MOST_OPEN_BRACKETS:
        return text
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
