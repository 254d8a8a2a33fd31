"""From bytes as any editor saves them to text with plain line ends."""

import codecs
import re

from mkdocs_retros.diagnostics import Refused, Report

# UTF-32 goes first: its little-endian mark begins with that of UTF-16.
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
SAMPLE = 4096
# Memory goes by the line, and 5 MB can hold millions of tiny ones.
MOST_LINES = 200_000
# "\x1b[32m", pasted from a terminal
COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
# the no-break space after "##", "-" or "issue:", where only a plain one would make a heading, a bullet or a key
MARK_AND_SPACE = re.compile(r"^([ \t]{0,40}(?:#{1,6}|[-*+]|\d{1,3}[.)]|\w{1,40}:))\xa0", re.MULTILINE)
# a NUL, or an old editor's end-of-file mark
CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufeff\ufffe\uffff]")
# "é" or "日" in UTF-8
MULTIBYTE = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
# four bytes outside ASCII in a row: usual in Shift JIS or Cyrillic, and not in Western text
HIGH_RUN = re.compile(rb"[\x80-\xff]{4}")


def decode(data: bytes, report: Report) -> str:
    """The text of a file, without control characters. Raises `Refused` if it is binary or has too many lines."""
    text = COLOUR.sub("", _text(data, report))
    sample = text[:SAMPLE]
    if text.count("\0") > max(len(text) / 1000, 2) or len(CONTROL.findall(sample)) > max(len(sample) / 20, 4):
        raise Refused("binary-file", "is a binary file, not text")
    # YAML would count these as line ends, which no editor does.
    text = text.replace("\u2028", " ").replace("\u2029", " ").replace("\x85", " ")
    # Windows tools that convert twice write "\r\r\n".
    text = CONTROL.sub("", text).replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if (lines := text.count("\n")) > MOST_LINES:
        raise Refused("too-large", f"has {lines:,} lines, and the limit is {MOST_LINES:,}")
    return MARK_AND_SPACE.sub(r"\1 ", text) if "\xa0" in text else text


def _text(data: bytes, report: Report) -> str:
    marked = next((name for mark, name in MARKS if data.startswith(mark)), None) or _unmarked_utf16(data)
    encoding = marked or "utf-8"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
    damaged = data.decode(encoding, "replace")
    if marked or len(MULTIBYTE.findall(data)) > damaged.count("\ufffd"):
        name = encoding.upper().removesuffix("-SIG")
        report.add(line, "bad-encoding", f"has bytes that are not valid {name}; they are shown as \ufffd")
        return damaged
    if HIGH_RUN.search(data):
        report.add(line, "bad-encoding", "is not UTF-8, and may be garbled when read as Windows-1252; save it as UTF-8")
    else:
        report.add(line, "guessed-encoding", "is not UTF-8, and was read as Windows-1252")
    return data.decode("cp1252", "replace")


def _unmarked_utf16(data: bytes) -> str | None:
    """Mostly-ASCII text in UTF-16 has a zero in every second byte."""
    even, odd = data[:SAMPLE:2], data[1:SAMPLE:2]
    for zeros, rest, name in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) > len(zeros) / 2 and rest.count(0) <= len(rest) / 50:
            return name
    return None
