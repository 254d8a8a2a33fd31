import pytest

from mkdocs_retros.text.fields import leading_field, named_values, short_value


def pairs(text, *known, **options):
    return [(found.name, found.value) for found in named_values(text, lambda name: name.lower() in known, **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Status: done", [("Status", "done")]),
        ("status:done", [("status", "done")]),
        ("✅ Fix (temporary) : restart it", [("Fix", "restart it")]),
        ("担当：佐藤", [("担当", "佐藤")]),
        ("Branch: main | Date: 2026-03-02\nBy: Dana", [("Branch", "main"), ("Date", "2026-03-02"), ("By", "Dana")]),
        ("https://example.com", []),
        ("std::vector", []),
        ("09:15 it broke", []),
        ("We met and then after a long talk agreed: never again", []),
    ],
)
def test_any_short_name_at_the_start_of_a_line_or_after_a_bar_is_a_field(text, expected):
    assert pairs(text) == expected


def test_only_a_known_name_opens_a_field_within_a_line():
    assert pairs("Add a test (owner: Dana, note: soon). Impact: none", "owner", "impact", others=False) == [
        ("owner", "Dana, note: soon)."),
        ("Impact", "none"),
    ]


def test_a_short_value_ends_with_its_clause():
    assert [short_value(text) for text in ("Dana, by Friday", "Dana (QA)", "a.b@c. Then")] == ["Dana", "Dana", "a.b@c"]


def test_a_leading_field_has_all_the_rest():
    assert leading_field("Rule: one\nWhy: two").value == "one\nWhy: two"
    assert leading_field("It broke. Why: two") is None
