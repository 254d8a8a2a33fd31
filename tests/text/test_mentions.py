import pytest

from mkdocs_retros.text.mentions import MOST_MENTIONS, issue_numbers


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("#3, [#4] and step #337", ("3", "4", "337")),
        ("pi#47 and other/repo#3", ()),
        ("upstream #71 and #72", ()),
        ("finding #2, the #1 cause, Success Criteria #5", ()),
        ("incident #465", ()),
        ("Gotcha #5, design-principle #5 and AC #2", ()),
        ("#3b82f6", ()),
    ],
)
def test_only_our_own_issues_are_mentions(text, numbers):
    assert issue_numbers(text) == numbers


def test_a_flood_of_numbers_is_linked_only_so_far():
    assert len(issue_numbers(" ".join(f"#{n}" for n in range(1, 2 * MOST_MENTIONS)))) == MOST_MENTIONS
