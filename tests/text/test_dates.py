import pytest

from mkdocs_retros.text.dates import find_moment, find_period


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-23",
        "2026/3/23",
        "23rd March 2026",
        "Mar. 23, 2026",
        "23-Mar-2026",
        "03/23/26",
        "23.03.2026",
        "20260323",
        "2026年3月23日",
        "23 de marzo de 2026",
        "23. März 2026",
        "2026-03-23T00:00:00Z",
    ],
)
def test_a_day_is_read_in_any_plain_spelling(text):
    assert find_moment(text).value == "2026-03-23"


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-23T14:15:00Z",
        "2026-03-23 15:15+01:00",
        "March 23, 2026 at 3:15 pm CET",
        "2026-03-23T14:15:00.25Z",
        "2026-03-24 00:15 AEST",
        "2026-03-23 09:15-05:00",
        "2026-03-23 09:15:00 -0500",
        "2026-03-23 14:15-15:00",
        "23 mars 2026 14h15",
    ],
)
def test_a_time_is_given_in_utc(text):
    assert find_moment(text).value == "2026-03-23T14:15:00Z"


@pytest.mark.parametrize(
    ("text", "value", "code"),
    [
        ("08/12/2024", None, "ambiguous-date"),
        ("2026-02-31", None, "bad-date"),
        ("2026-03-23 25:00", "2026-03-23", "bad-date"),
        ("2026-03-23 10:00 IST", "2026-03-23", "bad-date"),
    ],
)
def test_a_doubtful_date_is_reported_and_not_guessed(text, value, code):
    moment = find_moment(text)
    assert (moment.value, moment.problem[0]) == (value, code)


@pytest.mark.parametrize(
    "text",
    [
        "v1.2.3",
        "10.0.12.2026",
        "Sprint 12",
        "March 2026",
    ],
)
def test_other_numbers_are_no_dates(text):
    assert find_moment(text) is None


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("2 March 2026 to 13 March 2026", ("2026-03-02", "2026-03-13")),
        ("Sprint 4 (2026-03-02 → 2026-03-13)", ("2026-03-02", "2026-03-13")),
        ("Monday, March 2 - Friday, March 13, 2026", ("2026-03-02", "2026-03-13")),
        ("March 2–13, 2026", ("2026-03-02", "2026-03-13")),
        ("2-13 March 2026", ("2026-03-02", "2026-03-13")),
        ("29 December to 9 January 2026", ("2025-12-29", "2026-01-09")),
        ("2026-03-02, reviewed 2026-03-13", None),
        ("Sprint 4 - 13 March 2026", None),
    ],
)
def test_a_period_has_a_first_and_a_last_day(text, days):
    period = find_period(text)
    assert (period and tuple(moment.day for moment in period)) == days
