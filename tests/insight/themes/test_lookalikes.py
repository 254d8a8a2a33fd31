import pytest

from mkdocs_retros.insight.themes.lookalikes import shares_only_a_tool, tool_names

CENTRE = {"crane": 0.7, "hook": 0.5, "slip": 0.5}
MUCH_ELSE = {f"word{number}": 0.15 for number in range(25)}


def test_a_word_that_is_mostly_used_outside_a_theme_is_a_tools_name():
    holders = {"crane": set(range(12)), "hook": {0, 1, 2, 9}, "slip": {0, 1, 2}}
    assert tool_names(CENTRE, (0, 1, 2), holders) == {"crane"}


@pytest.mark.parametrize(
    ("item", "dismissed"),
    [
        (MUCH_ELSE | {"crane": 0.4}, True),
        (MUCH_ELSE | {"crane": 0.4, "hook": 0.3, "slip": 0.2}, False),
        (MUCH_ELSE | {"hook": 0.3}, False),
        ({"crane": 0.7, "again": 0.7}, False),
    ],
)
def test_only_a_long_item_that_has_nothing_but_the_tool_in_common_raises_no_doubt(item, dismissed):
    assert shares_only_a_tool(item, CENTRE, {"crane"}) is dismissed
