import pytest

from mkdocs_retros.insight.themes.suggestions import Suggester


def sharing(name, likeness, terms=20):
    """So many terms of equal weight that two items which have them are so alike."""
    return {f"{name}{number}": (likeness / terms) ** 0.5 for number in range(terms)}


def apart(vectors):
    """Each filled up to length 1 with a term of its own."""
    rests = [(1 - sum(weight**2 for weight in vector.values())) ** 0.5 for vector in vectors]
    return [vector | {f"own{number}": rests[number]} for number, vector in enumerate(vectors)]


def suggested(vectors, openings=None):
    suggester = Suggester(vectors, (openings or vectors).__getitem__, range(len(vectors)), frozenset())
    return suggester.suggest(range(len(vectors)))


def firm_groups(vectors, openings=None):
    return [tuple(group.core) for group in suggested(vectors, openings) if group.firm]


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


def test_two_large_parts_that_little_but_a_tool_joins_are_two_pieces():
    both = sharing("tool", 0.2, terms=3)
    vectors = apart([*[both | sharing("one", 0.3)] * 3, *[both | sharing("other", 0.3)] * 3])
    assert [(group.core, group.piece) for group in suggested(vectors)] == [([0, 1, 2], True), ([3, 4, 5], True)]


@pytest.mark.parametrize(("likeness", "piece"), [(0.27, True), (0.4, False)])
def test_a_problem_that_is_told_in_many_ways_is_taken_for_a_piece(likeness, piece):
    vectors = apart([sharing("problem", likeness)] * 3)
    (found,) = suggested(vectors)
    assert (found.firm, found.piece) == (True, piece)
