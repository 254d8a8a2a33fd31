import pytest

from mkdocs_retros.insight.themes.sorting import Target, Tied, tie


def tied(to_centre, answered, *, firm=True):
    """What becomes of one change, for a group of the items 0 and 1."""
    (found,) = tie([{"problem": to_centre}], [answered], [Target((0, 1), {"problem": 1.0}, firm)])
    return found


@pytest.mark.parametrize(
    ("to_centre", "answered", "found"),
    [
        (0.45, {}, Tied(changes=[0])),
        (0.3, {}, Tied(rivals=[0])),
        (0.3, {7: 0.35}, Tied()),
        (0.38, {7: 0.5}, Tied(rivals=[0])),
        (0.2, {}, Tied()),
    ],
)
def test_a_change_that_is_only_rather_like_a_group_may_be_for_it_unless_it_answers_another_item(
    to_centre, answered, found
):
    assert tied(to_centre, answered) == found


@pytest.mark.parametrize(("firm", "changes"), [(True, [0]), (False, [])])
def test_a_change_that_answers_an_item_needs_less_likeness_to_a_firm_group_than_to_a_loose_one(firm, changes):
    assert tied(0.17, {1: 0.26}, firm=firm).changes == changes
