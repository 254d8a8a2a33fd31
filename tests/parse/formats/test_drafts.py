import pytest
from parse.reading import parsed


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("specs/tides/retrospective.yaml", "draft: true\nhelped:\n  - summary: The table was public.\n"),
        ("retros/a.txt", "issue\t12\ndraft\ttrue\n\nRetro\n\nWhat went well\n\n• The table was public.\n"),
    ],
)
def test_a_draft_is_withheld_where_the_format_has_no_front_matter(path, text):
    assert parsed(text.replace("true", "false"), path).document
    assert (parsed(text, path).withheld, parsed(text, path).document) == (True, None)
