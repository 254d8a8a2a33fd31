import pytest

FIRST = "rounded invoice totals with floats, and lost a cent."
RULE = "+`AGENTS.md` — never round invoice totals with floats."
AGAIN = "rounded invoice totals with floats, which AGENTS.md forbids."


def test_two_retros_make_a_theme_when_the_later_admits_to_going_against_the_change(history, analyse):
    (theme,) = analyse(history([FIRST, RULE], [], [AGAIN])).themes.ranked
    assert (len(theme.items), len(theme.fixes), theme.verdict.kind) == (2, 1, "recurring")


@pytest.mark.parametrize(
    "later",
    [
        ["rounded invoice totals with floats once more."],
        ["rounded invoice totals with floats while editing AGENTS.md."],
        ["rounded invoice totals with floats, which the handbook forbids."],
        ["merged on a Friday, which AGENTS.md forbids."],
        [AGAIN, "+`lint.toml` — a check rejects invoice totals rounded with floats."],
    ],
)
def test_they_do_not_without_the_admission_the_file_and_the_likeness_or_once_a_new_change_follows(
    history, analyse, later
):
    assert analyse(history([FIRST, RULE], [], later)).themes.ranked == []
