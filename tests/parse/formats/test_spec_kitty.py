import pytest
from parse.reading import codes


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("helped: []\ngaps: a: b\n", 2),
        ("- a\n", 1),
        ("helped: []\ngaps: {a: b}\n", 2),
    ],
)
def test_a_record_that_cannot_be_read_is_an_error_at_its_line(text, line):
    assert codes(text, "specs/sync/retrospective.yaml") == [("bad-yaml", line)]
