"""Changing Markdown source outside its code, and without moving a line."""

import re
from collections.abc import Callable

# Stands for each character of code. Decoding removes it from every file.
BLANK = "\0"
# "```python", "  > ~~~", "- ```"
FENCE = re.compile(r"[ \t>]*+(?:[-*+] +|\d{1,9}[.)] +)?(`{3,}+(?=[^`]*$)|~{3,}+)(.*)")
# "`a`", "``a ` b``"
CODE_SPAN = re.compile(r"``(?:[^`]|`(?!`)){1,1000}+``|`[^`]{1,1000}+`")


def without_code(text: str) -> str:
    """The text at the same length and with the same lines, but with code blocks and code spans blanked."""
    lines, fence = [], ""
    for line in text.split("\n"):
        found = FENCE.match(line)
        if fence or found:
            lines.append(BLANK * len(line))
        else:
            lines.append(CODE_SPAN.sub(lambda span: BLANK * len(span[0]), line))
        if found and not fence:
            fence = found[1]
        elif found and found[1].startswith(fence) and not found[2].strip():
            fence = ""
    return "\n".join(lines)


def replace_in_prose(pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str], text: str) -> str:
    """As `pattern.sub`, outside code. Each replacement is followed by the line ends of what it replaces."""
    if not pattern.search(text):
        return text
    out, position = [], 0
    for found in pattern.finditer(without_code(text)):
        out += [text[position : found.start()], replace(found).replace(BLANK, ""), "\n" * found[0].count("\n")]
        position = found.end()
    return "".join(out) + text[position:]


def remove_from_prose(pattern: re.Pattern[str], text: str) -> str:
    """The text without what matches outside code."""
    return replace_in_prose(pattern, lambda _: "", text)
