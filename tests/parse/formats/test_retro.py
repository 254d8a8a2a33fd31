import pytest
from parse.reading import document


@pytest.mark.parametrize(
    ("fields", "day"),
    [
        ("**Period**: 2026-03-02 to 2026-03-13 (2 weeks)", "2026-03-13"),
        ("Sprint dates: March 2, 2026 – March 13, 2026", "2026-03-13"),
        ("- Sprint end: 2026-03-13", "2026-03-13"),
        ("Period: 2026-03-02 to 2026-03-13\nDate: 2026-03-16", "2026-03-16"),
        ("Period: 2026-03-02 to the release", None),
        ("Period: 02/03/2026 - 09/03/2026", None),
    ],
)
def test_a_retro_with_no_date_of_its_own_takes_the_end_of_its_period(fields, day):
    found = document(f"# Sprint 4\n\n{fields}\n\n## Problems\n\n- Builds\n")
    assert (found.date, found.stages[0].stated_at) == (day, day)
