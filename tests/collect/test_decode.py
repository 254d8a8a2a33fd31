import pytest

from mkdocs_retros.collect.decode import decode
from mkdocs_retros.diagnostics import Refused, Report

TEXT = "# Retro\n\nThe café — closed.\n"


def decoded(data):
    report = Report("retro.md")
    return decode(data, report), [(found.code, found.line) for found in report.found]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_any_unicode_encoding_and_line_end_gives_the_same_text(encoding, end):
    assert decoded(TEXT.replace("\n", end).encode(encoding)) == (TEXT, [])


def test_windows_1252_is_read_with_a_note():
    assert decoded(TEXT.encode("cp1252")) == (TEXT, [("guessed-encoding", 3)])


def test_one_bad_byte_does_not_garble_the_rest():
    assert decoded(TEXT.encode() + b"\xff") == (TEXT + "\ufffd", [("bad-encoding", 4)])


def test_an_encoding_that_is_not_western_is_a_warning():
    assert decoded("振り返りの記録".encode("shift-jis"))[1] == [("bad-encoding", 1)]


@pytest.mark.parametrize("stray", [b"\x1a", b"\0", b"\x1b[32m"])
def test_stray_control_characters_and_terminal_colours_are_dropped(stray):
    assert decoded(stray + TEXT.encode()) == (TEXT, [])


def test_a_no_break_space_is_made_plain_only_where_it_would_break_the_markup():
    assert decoded("#\xa0A\n-\xa0B\xa0C".encode())[0] == "# A\n- B\xa0C"


def test_a_binary_file_is_refused():
    with pytest.raises(Refused, match="binary"):
        decoded(bytes(range(256)) * 4)


def test_a_flood_of_tiny_lines_is_refused():
    with pytest.raises(Refused, match="has 200,001 lines"):
        decoded(b"#\n" * 200_001)
