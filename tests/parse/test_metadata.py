import pytest
from parse.reading import codes, document


@pytest.mark.parametrize(
    ("name", "top", "issues"),
    [
        ("0012-a.md", "---\nissue: 3\n---\n# Retro: #4", ("3",)),
        ("a.md", "---\nissues: [3, pay-4]\n---", ("3", "PAY-4")),
        ("0012-a.md", "# Retro: #4 and #5 — follow-up to #2", ("4", "5")),
        ("a.md", "# PAY-12: Retry", ("PAY-12",)),
        ("0012-a.md", "# Retry", ("12",)),
        ("issue-004/retro.md", "# Retry", ("4",)),
        ("0012-a.md", "---\nphase: 4\n---", ()),
        ("2026-03-02-a.md", "# Retry", ()),
        ("sprint-1.md", "# Retro #3", ()),
    ],
)
def test_the_issue_is_in_the_front_matter_or_else_the_title_or_else_the_name(name, top, issues):
    assert document(f"{top}\n## Wins\n- A\n", f"retros/{name}").issues == issues


@pytest.mark.parametrize(
    ("name", "top"),
    [
        ("a.md", "---\ndate: 2026-03-02\n---"),
        ("a.md", "# R\n**Date:** 2 March 2026"),
        ("a.md", "# R\n| Date | 2026-03-02 |\n|-|-|"),
        ("a.md", "# R\n| Date | Team |\n|-|-|\n| 2026-03-02 | Web |"),
        ("a.md", "# R\nMarch 2, 2026"),
        ("a.md", "# R\n## 2026-03-02"),
        ("a.md", "Retro of 2 March 2026\n\nWins:\n- B"),
        ("2026/03/02.md", "# R"),
        ("2026-03-02.md", "# Retro 03/02/2026"),
    ],
)
def test_the_date_is_in_a_field_the_title_or_the_path(name, top):
    text = f"{top}\n\n**Wins**\n- A\n"
    assert (document(text, f"retros/{name}").date, codes(text, f"retros/{name}")) == ("2026-03-02", [])


@pytest.mark.parametrize(
    ("top", "day"),
    [
        ("# Sprint 4 retro (2026-03-02 ~ 2026-03-13)", "2026-03-13"),
        ("# Retro — 2 March 2026 to 13 March 2026", "2026-03-13"),
        ("# Retro (2026-03-02–2026-03-13)\nDate: 2026-03-16", "2026-03-16"),
        ("# Retro 2026-03-02 — before the launch on 2026-03-13", "2026-03-02"),
        ("---\ndate_encountered: 2026-03-04\n---", "2026-03-04"),
    ],
)
def test_a_retro_of_a_period_is_dated_at_its_end_unless_it_states_its_own_day(top, day):
    assert document(f"{top}\n## Wins\n- A\n").date == day
