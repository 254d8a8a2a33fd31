import pytest

from mkdocs_retros.insight.themes.sorting import tie
from mkdocs_retros.insight.themes.suggestions import Group


def tied(to_centre, answered, *, firm=True):
    """What one change is to a group of the items 0 and 1."""
    group = Group([0, 1], firm)
    tie([({"problem": to_centre}, answered)], [group], [{"problem": 1.0}])
    return "change" if group.changes else "rival" if group.rivals else None


@pytest.mark.parametrize(
    ("to_centre", "answered", "found"),
    [
        (0.45, {}, "change"),
        (0.3, {}, "rival"),
        (0.3, {7: 0.35}, None),
        (0.38, {7: 0.5}, "rival"),
        (0.2, {}, None),
    ],
)
def test_a_change_that_is_only_rather_like_a_group_may_be_for_it_unless_it_answers_another_item(
    to_centre, answered, found
):
    assert tied(to_centre, answered) == found


@pytest.mark.parametrize(("firm", "found"), [(True, "change"), (False, None)])
def test_a_change_that_answers_an_item_needs_less_likeness_to_a_firm_group_than_to_a_loose_one(firm, found):
    assert tied(0.17, {1: 0.26}, firm=firm) == found
