import pytest

from mkdocs_retros.insight.themes.suggestions import Suggester


def sharing(name, likeness, terms=20):
    """So many terms of equal weight that two items which have them are so alike."""
    return {f"{name}{number}": (likeness / terms) ** 0.5 for number in range(terms)}


def apart(vectors):
    """Each filled up to length 1 with a term of its own."""
    rests = [(1 - sum(weight**2 for weight in vector.values())) ** 0.5 for vector in vectors]
    return [vector | {f"own{number}": rests[number]} for number, vector in enumerate(vectors)]


def firm_groups(vectors, openings=None):
    suggester = Suggester(vectors, openings or vectors, range(len(vectors)), frozenset())
    return [found.members for found in suggester.suggest(range(len(vectors))) if found.firm]


@pytest.mark.parametrize(("close", "firm"), [(4, [(0, 1, 2, 3)]), (2, [])])
def test_an_item_that_is_close_to_no_other_is_in_no_firm_theme_and_does_not_make_the_third(close, firm):
    setting = sharing("setting", 0.23)
    assert firm_groups([*[setting | sharing("problem", 0.2)] * close, setting]) == firm


def test_an_item_that_opens_like_a_close_one_stays():
    setting = sharing("setting", 0.23)
    vectors = [*[setting | sharing("problem", 0.2)] * 2, setting]
    assert firm_groups(vectors, [sharing("setting", 0.5)] * 3) == [(0, 1, 2)]


def test_a_part_that_is_much_alike_is_firm_though_other_items_lie_near_it():
    tool = sharing("tool", 0.2, terms=2)
    assert firm_groups([*[tool | sharing("problem", 0.25)] * 3, *[tool] * 5]) == [(0, 1, 2)]


def test_an_item_that_is_far_less_like_the_others_than_they_are_like_each_other_leaves():
    setting = sharing("setting", 0.3)
    assert firm_groups([*[setting | sharing("problem", 0.3)] * 4, setting]) == [(0, 1, 2, 3)]


@pytest.mark.parametrize(
    ("own", "found"),
    [
        (0.12, [((0, 1, 2), True), ((3, 4, 5), True)]),
        (0.3, [((0, 1, 2), True), ((3, 4, 5), True)]),
        (0.02, [((0, 1, 2, 3, 4, 5), False)]),
    ],
)
def test_two_halves_that_little_but_a_name_joins_are_two_pieces(own, found):
    both = sharing("tool", 0.2, terms=3) | sharing("setting", 0.1)
    vectors = apart([*[both | sharing("one", own)] * 3, *[both | sharing("other", own)] * 3])
    suggestions = Suggester(vectors, vectors, range(6), frozenset()).suggest(range(6))
    assert [(one.members, one.piece) for one in suggestions if one.firm] == found


@pytest.mark.parametrize(("likeness", "piece"), [(0.27, True), (0.4, False)])
def test_a_problem_that_is_told_in_many_ways_is_taken_for_a_piece(likeness, piece):
    vectors = apart([sharing("problem", likeness)] * 3)
    (found,) = Suggester(vectors, vectors, range(3), frozenset()).suggest(range(3))
    assert (found.firm, found.piece) == (True, piece)
