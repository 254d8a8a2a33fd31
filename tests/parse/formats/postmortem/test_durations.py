import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_retros.parse.formats.postmortem.facts import lengths


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("48 minutes", 48),
        ("0h 07m", 7),
        ("1d 5h 47m", 1787),
        ("1 hour and 48 minutes", 108),
        ("1h30", 90),
        ("1.5 hours", 90),
        ("1,5 Stunden", 90),
        ("1,440 min", 1440),
        ("11 Days", 15840),
        ("three hours", 180),
        ("4m 40s", 5),
        ("約 7 時間 21 分", 441),
    ],
)
def test_a_length_is_read_in_any_usual_spelling(text, minutes):
    assert [(found.minutes, found.exact) for found in lengths(text)] == [(minutes, True)]


@pytest.mark.parametrize(
    "text",
    [
        "2-3 hours",
        "2 to 3 hours",
        "< 5 min",
        "at least 2 days",
        "9+ hours",
        "2 hours+",
        "half an hour",
        "30 ms",
        "3 months",
    ],
)
def test_a_range_a_bound_or_another_unit_is_no_length(text):
    assert not any(found.exact for found in lengths(text))


@given(
    st.tuples(st.integers(0, 40), st.integers(0, 23), st.integers(1, 59)),
    st.sampled_from([("d", "h", "m"), (" days", " hours", " minutes"), (" Day", " HRS", " mins")]),
    st.sampled_from([" ", ", ", " and "]),
)
def test_a_length_that_is_written_out_reads_back(parts, units, joint):
    text = joint.join(f"{number}{unit}" for number, unit in zip(parts, units, strict=True) if number)
    assert [found.minutes for found in lengths(text)] == [parts[0] * 1440 + parts[1] * 60 + parts[2]]
