"""Code in Markdown source that is not parsed yet, and changes to what lies outside it."""

import re
from collections.abc import Callable, Iterable, Iterator

# Stands for each character of code. Decoding removes it from every file.
BLANK = "\0"
# "```python", "  > ~~~", "- ```"
FENCE = re.compile(r"[ \t>]*+(?:[-*+] +|\d{1,9}[.)] +)?(`{3,}+(?=[^`]*$)|~{3,}+)(.*)")
# "`a`", "``a ` b``"
CODE_SPAN = re.compile(r"``(?:[^`]|`(?!`)){1,1000}+``|`[^`]{1,1000}+`")


def fence_after(line: str, fence: str) -> str:
    """The fence that is open after a line, given the one that was open before it. Outside code it is empty."""
    if not (found := FENCE.match(line)):
        return fence
    if not fence:
        return found[1]
    return "" if found[1].startswith(fence) and not found[2].strip() else fence


def marking_code(lines: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it belongs to a fenced code block."""
    fence = ""
    for line in lines:
        before, fence = fence, fence_after(line, fence)
        yield line, bool(before or fence)


def without_code(text: str) -> str:
    """The text at the same length and with the same lines, but with code blocks and code spans blanked."""
    return "\n".join(
        BLANK * len(line) if is_code else CODE_SPAN.sub(lambda span: BLANK * len(span[0]), line)
        for line, is_code in marking_code(text.split("\n"))
    )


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
