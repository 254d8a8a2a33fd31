"""From bytes, as any editor saves them, to text. Every file of a user's is decoded here."""

import logging
import re
from contextlib import suppress

from mkdocs_retros.diagnostics import Refused, Report

# Memory goes by the line, and 5 MB can hold millions of tiny ones.
MOST_LINES = 200_000
SAMPLE = 4096
# "\x1b[32m", pasted from a terminal
COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
# the no-break space after "##", "-" or "issue:", where only a plain one would make a heading, a bullet or a key
MARK_AND_SPACE = re.compile(r"^([ \t]{0,40}(?:#{1,6}|[-*+]|\d{1,3}[.)]|\w{1,40}:))\xa0", re.MULTILINE)
# a NUL, or an old editor's end-of-file mark
CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufeff\ufffe\uffff]")
# We report a bad encoding ourselves, with its file and line.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)
NOT_ASCII = bytes(range(0x80, 0x100))


def text_and_encoding(data: bytes) -> tuple[str, str]:
    """The characters of `data`, without a byte order mark, and the name of the encoding that they were in."""
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig"), "utf-8"
    from bs4 import UnicodeDammit  # late, since importing it would be a tenth of a warm `retros check`

    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    return decoded.unicode_markup or "", decoded.original_encoding or "utf-8"


def as_text(data: bytes) -> str:
    """Any bytes as text with plain line ends and no control characters. It refuses and reports nothing."""
    return _plain(text_and_encoding(data)[0])


def head_as_text(head: bytes) -> str:
    """The same for the start of a file, which may have been cut in the middle of a character."""
    is_wide = b"\0" in head  # UTF-16 is cut between two characters
    return as_text(head if is_wide else head.rstrip(NOT_ASCII))


def decode(data: bytes, report: Report) -> str:
    """The text of a document. Raises `Refused` if it is binary or has too many lines."""
    text, encoding = text_and_encoding(data)
    sample = COLOUR.sub("", text[:SAMPLE])
    if text.count("\0") > max(len(text) / 1000, 2) or len(CONTROL.findall(sample)) > max(len(sample) / 20, 4):
        raise Refused("binary-file", "is a binary file; if it is meant as text, save it as UTF-8")
    text = _plain(text)
    if (lines := text.count("\n")) > MOST_LINES:
        raise Refused("too-large", f"has {lines:,} lines, and the limit is {MOST_LINES:,}")
    if not encoding.replace("_", "-").startswith("utf-"):
        line = next((number for number, line in enumerate(data.splitlines(), 1) if not _is_utf8(line)), 1)
        if encoding == "windows-1252":
            report.add(line, "guessed-encoding", "is not UTF-8, and was read as Windows-1252")
        else:
            report.add(line, "bad-encoding", f"is not UTF-8, and may be garbled as {encoding}; save it as UTF-8")
    return text


def _is_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line


def _plain(text: str) -> str:
    # YAML would count these as line ends, which no editor does.
    text = text.replace("\u2028", " ").replace("\u2029", " ").replace("\x85", " ")
    if CONTROL.search(text):  # which a colour code begins with
        text = CONTROL.sub("", COLOUR.sub("", text))
    # Windows tools that convert twice write "\r\r\n".
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return MARK_AND_SPACE.sub(r"\1 ", text) if "\xa0" in text else text
