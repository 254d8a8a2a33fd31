import pytest

from mkdocs_retros.parse.formats.retro.labels import read_lens


@pytest.mark.parametrize(
    ("finding", "notable"),
    [
        ("no gap.", False),
        ("tests ran after each step.", False),
        ("six calls, each of use, so no escalation was warranted.", False),
        ("two long searches; neither warranted a helper.", False),
        ("no tool would have caught it.", False),
        ("tests ran incrementally; however, lint ran last.", True),
        ("tests ran after each step, but the type check was not run, which caused the failure.", True),
        ("tests ran after each step, but lint was skipped with no harm.", False),
        ("the type check ran only at the end.", True),
    ],
)
def test_a_lens_is_notable_only_when_it_saw_something(finding, notable):
    assert read_lens(f"Feedback-loop gap — {finding}") == (("feedback-loop",), 20, notable)
