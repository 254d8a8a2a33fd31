import pytest

from mkdocs_retros.collect.decode import as_text, decode, head_as_text
from mkdocs_retros.diagnostics import Refused, Report

TEXT = "# Retro\n\nThe café — closed.\n"


def decoded(data):
    report = Report("retro.md")
    return decode(data, report), [(found.code, found.line) for found in report.found]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_any_unicode_encoding_and_line_end_gives_the_same_text(encoding, end):
    assert decoded(TEXT.replace("\n", end).encode(encoding)) == (TEXT, [])


def test_windows_1252_is_read_with_a_note():
    assert decoded(TEXT.encode("cp1252")) == (TEXT, [("guessed-encoding", 3)])


def test_an_encoding_that_is_not_western_is_a_warning():
    assert decoded("振り返り、記録。".encode("shift-jis"))[1] == [("bad-encoding", 1)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_caller_gets_the_same_word(encoding):
    data = TEXT.encode(encoding)
    assert as_text(data) == head_as_text(data) == decoded(data)[0] == TEXT


def test_a_character_that_is_cut_in_half_does_not_garble_the_start_of_a_file():
    assert head_as_text("# 振り返り\n記録".encode()[:-1]) == "# 振り返り\n"


def test_utf_16_without_a_mark_is_refused_with_the_remedy():
    with pytest.raises(Refused, match="save it as UTF-8"):
        decoded(TEXT.encode("utf-16-le"))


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
