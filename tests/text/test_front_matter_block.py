import pytest

from mkdocs_retros.text.markdown import split_front_matter


@pytest.mark.parametrize(
    ("text", "block", "first_line", "closed"),
    [
        ("---\nissue: 12\n---\n\n# Body\n", "issue: 12", 2, True),
        ("<!-- lint -->\n\n+++\nissue = 12\n+++\n# Body", "issue = 12", 4, True),
        ("---\na: 1\n\n## a comment\nb: 2\n...\n# Body\n", "a: 1\n\n## a comment\nb: 2", 2, True),
        ("---\n---\n# Body\n", "", 2, True),
        ("---\nissue: 12\n\n# Body\n", "issue: 12", 2, False),
        ("---\nissue: 12\n# Body\n\n## Wins\n\n- The demo.\n\n---\n", "issue: 12", 2, False),
    ],
)
def test_front_matter_is_split_off_and_the_body_keeps_its_line_numbers(text, block, first_line, closed):
    found = split_front_matter(text)
    assert (found.text, found.first_line, found.closed) == (block, first_line, closed)
    assert found.body.lstrip("\n") == text[text.index("# Body") :]
    assert found.body.split("\n").index("# Body") == text.split("\n").index("# Body")


@pytest.mark.parametrize(
    "text", ["# Body\n---\na: 1\n---\n", "---\n\nA rule came first.\n\n---\n", "---\n# Body\n", ""]
)
def test_a_horizontal_rule_opens_no_front_matter(text):
    assert split_front_matter(text) is None
