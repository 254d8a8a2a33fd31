"""The inline pass, kept in line with the size of text that no person would write."""

import re

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

# A paragraph's cost grows faster than its length, so a very long one is read in pieces.
LONGEST_PARAGRAPH = 20_000
# At each "[" the parser looks ahead through all those that are still open.
MOST_OPEN_BRACKETS = 6
_MARKUP = r"[\\*_~\[\]<&@]|!(?=\[)|:(?=//)|(?<=mailto):|w(?=ww\.)"
# Where the inline rules have something to look at. The autolink plugin alone would stop at every "w".
INLINE_STOP = re.compile(rf"[\n`]|{_MARKUP}")
# any of that, or the space before a line's end, which may make a hard break
NOT_PLAIN = re.compile(rf" \n|{_MARKUP}")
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
            children = _plain_tokens(piece) or state.md.inline.parse(piece, state.md, state.env, [])
            if HIDDEN in piece:
                for child in children:
                    child.content = child.content.replace(HIDDEN, "[")
            token.children += children
            start = end


def _plain_tokens(text: str) -> list[Token] | None:
    """Most paragraphs are only words and simple code spans, and need no rules. None for any other."""
    parts = text.split("`")
    words, spans = parts[::2], parts[1::2]
    if len(spans) == len(words) or "" in parts[1:-1] or NOT_PLAIN.search("\0".join(words)):
        return None
    if any("\n" in span or span[0] == " " for span in spans):
        return None
    tokens = []
    for index, part in enumerate(parts):
        if index % 2:
            tokens.append(Token("code_inline", "code", 0, content=part, markup="`"))
            continue
        for number, line in enumerate(part.split("\n")):
            tokens += [Token("softbreak", "br", 0)] if number else ()
            tokens += [Token("text", "", 0, content=line.lstrip(" \t") if number else line)] if line else ()
    return tokens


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
